"""Whole commands: the slowest experiments, and a first `train` that has to compile.

`python -m benchmarks.commands` times every shipped experiment that runs no DQN or PPO.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
TRIES = 3
# These are the slowest that take under 20 million steps, and run no deep or plain-Python agent.
SLOWEST = ("approximators", "figure-7.2", "figure-12.6", "figure-9.2", "mc-vs-td")


def run_command(*words: str, **variables: str) -> tuple[float, bool]:
    """Return a command's processor time, and whether it said that it was compiling."""
    before = sum(os.times()[2:4])
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | variables
    command = [sys.executable, str(ROOT / "main.py"), *words]
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    return sum(os.times()[2:4]) - before, b"Compiling" in done.stderr


def experiment_seconds(name: str) -> float:
    """Return the time that an experiment takes once its loops are in the cache."""
    with tempfile.TemporaryDirectory() as folder:
        seconds, compiled = run_command("experiment", name, "--out", folder)
        return run_command("experiment", name, "--out", folder)[0] if compiled else seconds


def experiment_row(name: str) -> tuple[str, str, str]:
    pairs = [(experiment_seconds(name), experiment_seconds("cliff-curves")) for _ in range(TRIES)]
    return f"The experiment {name}", _ratio(pairs, "cliff-curves'"), "at most 5"


def first_and_second_train(agent: str) -> tuple[float, float]:
    """Return the times of a command with an empty cache, and of the same command again."""
    words = "train", "cliff-walk", "--agent", agent, "--runs", "100"
    with tempfile.TemporaryDirectory() as cache:
        first, said = run_command(*words, NUMBA_CACHE_DIR=cache)
        second, said_again = run_command(*words, NUMBA_CACHE_DIR=cache)
    assert said and not said_again
    return first, second


def first_train_row(agent: str) -> tuple[str, str, str]:
    pairs = [first_and_second_train(agent) for _ in range(TRIES)]
    work = f"The first `train --runs 100` of {agent}, with an empty cache"
    return work, _ratio(pairs, "the second's"), "at most 3"


def _ratio(pairs: list[tuple[float, float]], whose: str) -> str:
    ratio, usual = median(one / other for one, other in pairs), median(o for _, o in pairs)
    return f"{ratio:.1f} times {whose} {usual:.1f} s"


def measure() -> list[tuple[str, str, str]]:
    firsts = map(first_train_row, ("q-learning", "expected-sarsa", "dyna-q", "dyna-q-plus"))
    return [*map(experiment_row, SLOWEST), *firsts]


if __name__ == "__main__":
    shipped = sorted(file.stem for file in (ROOT / "levels" / "experiments").glob("*.yaml"))
    for name in (name for name in shipped if not name.startswith(("dqn", "ppo"))):
        print(*experiment_row(name)[:2], sep=": ")
