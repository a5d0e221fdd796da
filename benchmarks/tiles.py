"""Steps per second of tile-coded Sarsa on mountain car, against the loop that tutorials write."""

import time
from typing import Any

import gymnasium
import numpy as np

from playground.agents.registry import AGENTS
from playground.runs.run import Run
from playground.worlds.mountain_car import MountainCar

TILINGS = TILES = 8


def gymnasium_sarsa(steps: int) -> float:
    env, rng = gymnasium.make("MountainCar-v0", max_episode_steps=1000), np.random.default_rng(0)
    weights, alpha, epsilon = np.zeros((3, TILINGS * (TILES + 1) ** 2)), 0.5 / TILINGS, 0.1
    low, span, tilings = np.array([-1.2, -0.07]), np.array([1.8, 0.14]), np.arange(TILINGS)
    shifts = np.outer(tilings, (1, 3)) % TILINGS / TILINGS

    def choose(observation: Any) -> tuple[Any, int]:
        cells = ((observation - low) / span * TILES + shifts).astype(int)
        active = (tilings * (TILES + 1) + cells[:, 1]) * (TILES + 1) + cells[:, 0]
        if rng.random() < epsilon:
            return active, int(rng.integers(3))
        return active, int(np.argmax(weights[:, active].sum(axis=1)))

    active, action = choose(env.reset(seed=0)[0])
    began = time.process_time()
    for _ in range(steps):
        observation, reward, terminated, truncated, _ = env.step(action)
        next_active, next_action = choose(observation)
        future = 0.0 if terminated else weights[next_action, next_active].sum()
        weights[action, active] += alpha * (float(reward) + future - weights[action, active].sum())
        active, action = next_active, next_action
        if terminated or truncated:
            active, action = choose(env.reset()[0])
    return steps / (time.process_time() - began)


def playground_sarsa(episodes: int) -> float:
    run = Run(MountainCar(), AGENTS["semi-gradient-sarsa"], {})
    run.compile()
    began = time.process_time()
    run.train(episodes)
    return run.steps / (time.process_time() - began)


def measure() -> list[tuple[str, str, str]]:
    rates = [(playground_sarsa(20_000), gymnasium_sarsa(15_000)) for _ in range(3)]
    ours, theirs = np.max(rates, axis=0)
    measured = f"{ours / theirs:.0f} times ({ours:,.0f} against {theirs:,.0f} steps a second)"
    return [("Tile-coded Sarsa on mountain car", measured, "200 times Gymnasium and NumPy")]
