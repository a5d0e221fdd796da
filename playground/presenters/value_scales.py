"""The colour scale of a world's values.

It comes from the world's rules and the discount alone, and never from a run, so one colour means
one value at every step, in every view and for every agent.
"""

import math
from weakref import WeakKeyDictionary

import numpy as np

from playground.core.arrays import Floats, best_values
from playground.core.tasks import raise_if_cancelled
from playground.presenters.scales import Scale, rounded_up
from playground.solvers.backup import action_values
from playground.worlds.world import FiniteWorld, World

SWEEPS, MOST_SWEPT_OUTCOMES = 200, 4000  # these keep the estimate of the values within a frame
CONTINUOUS_STEPS = 30  # the steps to go from a typical state, in a world that has no table

_VALUE_SCALES: WeakKeyDictionary[World, dict[float, Scale]] = WeakKeyDictionary()


def value_scale(world: World, gamma: float) -> Scale:
    """Return the scale of a world's values, which spans roughly its optimal values."""
    known = _VALUE_SCALES.setdefault(world, {})
    if gamma not in known:
        known[gamma] = _scale_around(_expected_values(world, gamma))
    return known[gamma]


def _scale_around(values: Floats) -> Scale:
    """Return a scale for these values. A few that are far below the rest do not widen it."""
    lowest = max(values.min(), 1.5 * np.quantile(values, 0.1))
    low, high = -rounded_up(-lowest), rounded_up(values.max())
    if low == high:
        return Scale(-1, 1)
    reach = max(-low, high)
    middle = np.median(np.abs(values)) / reach if np.ptp(values) > reach / 100 else 0.5
    return Scale(low, high, middle=float(np.clip(middle, 0.1, 0.75)))


def _expected_values(world: World, gamma: float) -> Floats:
    """Return a quick estimate of the numbers that a world's optimal values range over."""
    if known := world.value_range(gamma):
        return np.linspace(*known)
    if not world.finite:
        to_go = world.max_steps if world.success == "survive" else CONTINUOUS_STEPS
        steps = _discounted_steps(min(world.max_steps, to_go), gamma)
        return _spread(0, -steps if world.lowest_return(gamma) < 0 else steps)
    if world.outcome_count <= MOST_SWEPT_OUTCOMES:
        return _swept_values(world.finite, gamma)
    table = world.finite.table
    route = sum(world.shape) if world.shape else 2 * math.sqrt(len(table.action_counts))
    steps, best = _discounted_steps(route, gamma), table.reward.argmax()
    usual = np.median(table.reward[:: len(table.reward) // 1000 | 1]) * steps
    return _spread(usual, table.reward[best] * (1 if world.finite.one_off[best] else steps))


def _spread(one_end: float, other_end: float) -> Floats:
    """Return values from 0 to each end, with more of them near 0, where learning begins."""
    ends = [end for end in (one_end, other_end) if end] or [0.0]
    return np.outer(ends, np.linspace(0, 1) ** 1.5).ravel()


def _swept_values(world: FiniteWorld, gamma: float) -> Floats:
    """Return the values of the states that have actions, after some sweeps of value iteration."""
    counts = world.action_counts
    values = change = np.zeros(len(counts))
    for _ in range(SWEEPS):
        raise_if_cancelled()
        change = best_values(action_values(world.table, gamma, values), counts) - values
        values = values + change
        if np.abs(change).max() <= 1e-9 * np.abs(values).max():
            break
    if gamma < 1:  # the sweeps that are left out would add about this much
        values = values + change * _discounted_steps(world.max_steps, gamma)
    return np.asarray(values[counts > 0])


def _discounted_steps(steps: float, gamma: float) -> float:
    """Return the discounted sum of a reward of 1 on each of so many steps."""
    return steps if gamma == 1 else float((1 - gamma**steps) / (1 - gamma))
