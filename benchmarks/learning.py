"""Steps per second of `train`, against the same algorithm in C."""

import time

from benchmarks.reference import TURNS, median_and_range, share_of_c
from playground.agents.registry import AGENTS
from playground.levels.edits import blank_grid
from playground.runs import many
from playground.runs.run import Run
from playground.worlds.load import compile_level, load_world


def train(episodes: int, runs: int, cores: int) -> float:
    """Steps a second of what the `train` command calls."""
    world, many.CORES = load_world("cliff-walk-book"), cores
    began = time.perf_counter()
    steps = many.train_many(world, AGENTS["q-learning"], {}, episodes, runs).steps.sum()
    return float(steps / (time.perf_counter() - began))


def step_seconds(agent: str, side: int) -> float:
    """Episodes are cut at 45 steps, so that the run is the same on both grids."""
    world = compile_level(blank_grid(side, side))
    return _million_steps(Run(world, AGENTS[agent], {"max_steps": 45}))


def cliff_seconds(agent: str) -> float:
    return _million_steps(Run(load_world("cliff-walk"), AGENTS[agent], {}))


def _million_steps(run: Run) -> float:
    run.compile()
    began = time.process_time()
    run.advance(1_000_000)
    return time.process_time() - began


def measure() -> list[tuple[str, str, str]]:
    train(1, 2, 1)  # compiles
    share = share_of_c("q_learning", "cliff-walk-book", "q-learning", episodes=300_000)
    gains = [train(10_000, 40, 2) / train(10_000, 40, 1) for _ in range(TURNS)]
    two_cores = f"{median_and_range(gains, '.2f')} times one core"
    rows = [
        ("Q-learning on cliff-walk-book, one core", share, "40% of C"),
        ("40 runs of 10,000 episodes, two cores", two_cores, "1.7 times"),
    ]
    for agent in ("td", "actor-critic"):
        costs = [cliff_seconds(agent) / cliff_seconds("q-learning") for _ in range(TURNS)]
        measured = f"{median_and_range(costs, '.2f')} steps of Q-learning"
        rows.append((f"A step of {agent}", measured, "at most 3"))
    for agent in ("dyna-q", "sarsa-lambda"):
        # Where the arrays happen to lie in memory can slow any one size by half.
        costs = [step_seconds(agent, 500 - k) / step_seconds(agent, 50 - k) for k in range(5)]
        measured = f"{median_and_range(costs, '.2f')} times 50 x 50"
        rows.append((f"A step of {agent} on 500 x 500", measured, "about 1"))
    return rows
