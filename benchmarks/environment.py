"""Steps a second of our Gymnasium environment, against Gymnasium's own for the same worlds."""

import time
from typing import Any

import gymnasium
import numpy as np

from benchmarks.reference import TURNS, median_and_range

PAIRS = {"cliff-walk-book": "CliffWalking-v1", "taxi": "Taxi-v4", "cartpole": "CartPole-v1"}


def seconds(env: gymnasium.Env[Any, Any]) -> float:
    """Return the processor time of 20,000 random steps."""
    actions = np.random.default_rng(0).integers(2, size=20_000)
    env.reset(seed=0)
    began = time.process_time()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return time.process_time() - began


def measure() -> list[tuple[str, str, str]]:
    rows = []
    for level, env_id in PAIRS.items():
        ours = gymnasium.make("playground.gym:playground/Level-v0", level=level)
        gains = [seconds(gymnasium.make(env_id)) / seconds(ours) for _ in range(TURNS)]
        measured = f"{median_and_range(gains, '.1f')} times {env_id}"
        rows.append((f"Stepping {level} as an environment", measured, "2 times"))
    return rows
