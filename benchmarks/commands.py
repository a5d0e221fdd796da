"""Whole commands: the slowest experiments, and a first `train` that has to compile.

`python -m benchmarks.commands` times every shipped experiment that runs no DQN or PPO.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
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


def experiment_rows(names: list[str]) -> list[tuple[str, str, str]]:
    usual = sorted(experiment_seconds("cliff-curves") for _ in range(3))[1]
    return [
        (
            f"The experiment {name}",
            f"{experiment_seconds(name) / usual:.1f} times cliff-curves' {usual:.1f} s",
            "at most 5",
        )
        for name in names
    ]


def first_train_row(agent: str) -> tuple[str, str, str]:
    words = "train", "cliff-walk", "--agent", agent, "--runs", "100"
    with tempfile.TemporaryDirectory() as cache:
        first, said = run_command(*words, NUMBA_CACHE_DIR=cache)
        second, said_again = run_command(*words, NUMBA_CACHE_DIR=cache)
    assert said and not said_again
    measured = f"{first / second:.1f} times the second's {second:.1f} s"
    return f"The first `train --runs 100` of {agent}, with an empty cache", measured, "at most 3"


def measure() -> list[tuple[str, str, str]]:
    firsts = map(first_train_row, ("q-learning", "expected-sarsa", "dyna-q"))
    return [*experiment_rows(list(SLOWEST)), *firsts]


if __name__ == "__main__":
    shipped = sorted(file.stem for file in (ROOT / "levels" / "experiments").glob("*.yaml"))
    for row in experiment_rows([name for name in shipped if not name.startswith(("dqn", "ppo"))]):
        print(*row[:2], sep=": ")
