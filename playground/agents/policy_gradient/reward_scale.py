"""How large a world's rewards and returns are, which sets the policy gradients' defaults.

A step along the gradient is in proportion to a return or a TD error. A step size that suits
returns of 1 therefore makes the policy collapse where they are -1,000.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from playground.worlds.table import Outcome
from playground.worlds.world import World

SAMPLE_STEPS = 5000
MOST_TRAINING_STEPS = 50_000_000


class RewardScale(NamedTuple):
    """The extremes of a world's rewards, and what a sample of random play meets there."""

    highest: float
    lowest: float
    median: float
    mean_size: float  # the mean of the absolute rewards
    episode_length: float  # with no step limit; infinite if no episode of the sample ended


_SCALES: WeakKeyDictionary[World, RewardScale] = WeakKeyDictionary()


def reward_scale(world: World) -> RewardScale:
    """Return the world's scale. It is measured once, and is the same for every run and seed."""
    if world not in _SCALES:
        outcomes = list(_random_play(world))
        sample = np.array([outcome.reward for outcome in outcomes])
        endings = sum(bool(outcome.terminated) for outcome in outcomes)
        rewards = world.finite.table.reward if world.finite else sample
        _SCALES[world] = RewardScale(
            highest=float(rewards.max()),
            lowest=float(rewards.min()),
            median=float(np.median(sample)),
            mean_size=float(np.abs(sample).mean()),
            episode_length=SAMPLE_STEPS / endings if endings else math.inf,
        )
    return _SCALES[world]


def step_size_for(*sizes: float) -> float:
    """Return 1 over the largest of the sizes, to one digit, and at most 1."""
    return float(f"{1 / max(1, *sizes):.1g}")


def affordable_episodes(world: World, wanted: int) -> int:
    """Return `wanted`, or fewer where episodes are so long that training would take minutes."""
    length = min(reward_scale(world).episode_length, world.max_steps)
    return min(wanted, max(1000, int(float(f"{MOST_TRAINING_STEPS / length:.1g}"))))


def _random_play(world: World) -> Iterator[Outcome]:
    init, reset, step = world.dynamics
    rng, action_counts = np.random.default_rng(0), world.action_counts
    own = init(rng)
    state, observation = reset(own, rng)
    for _ in range(SAMPLE_STEPS):
        outcome = step(own, state, observation, int(rng.random() * action_counts[state]), rng)
        yield outcome
        state, observation = reset(own, rng) if outcome.terminated else outcome[:2]
