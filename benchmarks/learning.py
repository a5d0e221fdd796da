"""Steps per second of `train`, against the loop that most tutorials write."""

import time

import gymnasium
import numpy as np

from playground.agents.registry import AGENTS
from playground.levels.edits import blank_grid
from playground.runs import many
from playground.runs.run import Run
from playground.worlds.load import compile_level, load_world


def gymnasium_q_learning(steps: int) -> float:
    env, rng = gymnasium.make("CliffWalking-v1"), np.random.default_rng(0)
    q, alpha, gamma, epsilon = np.zeros((48, 4)), 0.5, 1.0, 0.1
    state, _ = env.reset(seed=0)
    began = time.perf_counter()
    for _ in range(steps):
        action = env.action_space.sample() if rng.random() < epsilon else np.argmax(q[state])
        next_state, reward, terminated, truncated, _ = env.step(action)
        future = 0.0 if terminated else np.max(q[next_state])
        q[state, action] += alpha * (float(reward) + gamma * future - q[state, action])
        state = env.reset()[0] if terminated or truncated else next_state
    return steps / (time.perf_counter() - began)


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
    began = time.perf_counter()
    run.advance(1_000_000)
    return time.perf_counter() - began


def measure() -> list[tuple[str, str, str]]:
    train(1, 2, 1)  # compiles
    rates = [(train(200_000, 2, 1), gymnasium_q_learning(30_000)) for _ in range(5)]
    ours, theirs = np.max(rates, axis=0)
    one, two = np.max([(train(10_000, 40, 1), train(10_000, 40, 2)) for _ in range(20)], axis=0)
    speed = f"{ours / theirs:.0f} times ({ours:,.0f} against {theirs:,.0f} steps a second)"
    rows = [
        ("Q-learning on cliff-walk-book, one core", speed, "450 times Gymnasium and NumPy"),
        ("40 runs of 10,000 episodes, two cores", f"{two / one:.2f} times one core", "1.7 times"),
    ]
    for agent in ("td", "actor-critic"):
        own, usual = np.min(
            [(cliff_seconds(agent), cliff_seconds("q-learning")) for _ in range(5)], axis=0
        )
        rows.append((f"A step of {agent}", f"{own / usual:.2f} steps of Q-learning", "at most 3"))
    for agent in ("dyna-q", "sarsa-lambda"):
        # Where the arrays happen to lie in memory can slow any one size by half.
        sides = range(496, 501), range(46, 51)
        large, small = (np.median([step_seconds(agent, side) for side in near]) for near in sides)
        rows.append(
            (f"A step of {agent} on 500 x 500", f"{large / small:.2f} times 50 x 50", "about 1")
        )
    return rows
