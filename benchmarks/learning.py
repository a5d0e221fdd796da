"""Steps per second of `train`, against the same algorithm in C."""

import time

import numpy as np

from benchmarks.reference import TURNS, median_and_range, share_of_c
from playground.agents.registry import AGENTS
from playground.levels.edits import blank_grid
from playground.runs import many
from playground.runs.run import Run
from playground.runs.training import train_many
from playground.worlds.load import compile_level, load_world


def train(episodes: int, runs: int, cores: int) -> float:
    """Steps a second of what the `train` command calls."""
    world, many.CORES = load_world("cliff-walk-book"), cores
    began = time.perf_counter()
    steps = train_many(world, AGENTS["q-learning"], {}, episodes, runs).steps.sum()
    return float(steps / (time.perf_counter() - began))


def many_runs(level: str, runs: int, episodes: int, **settings: int) -> tuple[float, int]:
    """Return the processor time and the steps of what the `train` command calls, on one core."""
    world, many.CORES = load_world(level), 1
    began = time.process_time()
    trained = train_many(world, AGENTS["q-learning"], settings, episodes, runs)
    return time.process_time() - began, trained.total_steps


def setting_up(seed: int, runs: int = 5000) -> float:
    """Return the time of a run of one step, over that of making its random generator."""
    began = time.process_time()
    for index in range(runs):
        np.random.default_rng([seed, index])
    generators = time.process_time() - began
    return many_runs("cliff-walk-book", runs, 1, max_steps=1, seed=seed)[0] / generators


def share_of_cliff(level: str, seed: int) -> float:
    """Return a level's steps a second over the cliff's, in 200 runs of 5,000 episodes."""
    seconds, steps = many_runs(level, 200, 5000, seed=seed)
    cliff_time, cliff_steps = many_runs("cliff-walk-book", 200, 5000, seed=seed)
    return (steps / seconds) / (cliff_steps / cliff_time)


def many_runs_rows() -> list[tuple[str, str, str]]:
    costs = median_and_range([setting_up(seed) for seed in range(6)][1:], ".1f")
    rows = [("Setting up one of many runs", f"{costs} times making its generator", "at most 8")]
    for level in ("bandit", "maximization-bias", "blackjack"):
        many_runs(level, 2, 1)  # compiles
        shares = median_and_range([share_of_cliff(level, seed) for seed in range(5)], ".0%")
        rows.append((f"Short episodes: {level}", f"{shares} of the cliff's steps a second", "25%"))
    return rows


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
        ("Q-learning on cliff-walk-book, one core", share, "45% of C"),
        ("40 runs of 10,000 episodes, two cores", two_cores, "1.7 times"),
        *many_runs_rows(),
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
