"""The Bellman backup, which every planner repeats (Sutton and Barto, chapter 4)."""

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.kernels import kernel
from playground.worlds.table import Table

ROUNDING = 1e-14  # the share of a sum that may be nothing but rounding


@kernel
def action_value(table: Table, gamma: float, values: Floats, state: int, action: int) -> float:
    """Return the reward plus the discounted value of what follows, averaged over the outcomes."""
    pair = state * table.width + action
    total = 0.0
    # Compiled code is much faster with indices that cannot be negative.
    for row in range(np.uint64(table.first[pair]), np.uint64(table.first[pair + 1])):
        future = 0.0 if table.terminated[row] else values[table.next_state[row]]
        total += table.probability[row] * (table.reward[row] + gamma * future)
    return total


@kernel
def back_up(
    table: Table,
    gamma: float,
    states: Ints,
    source: Floats,
    values: Floats,
    q: Floats,
    policy: Ints,
    improve: bool,
) -> float:
    """Give each of `states` the value of its best action, or without `improve` its policy's.

    Next values are read from `source`: `values` itself for a sweep in place, or a copy of it
    for a synchronous one. Returns the largest change.
    """
    change = 0.0
    for state in states:
        best, highest = 0, -np.inf
        for action in range(table.action_counts[state]):
            q[state, action] = value = action_value(table, gamma, source, state, action)
            if value > highest:
                best, highest = action, value
        value = q[state, policy[state]]
        if improve:
            # A tie keeps the old action, or the policy could flip for ever.
            if highest > value + ROUNDING * abs(value):
                policy[state] = best
            value = highest
        change = max(change, abs(value - values[state]))
        values[state] = value
    return change


@kernel
def back_up_policy(
    table: Table,
    gamma: float,
    states: Ints,
    source: Floats,
    values: Floats,
    q: Floats,
    policy: Floats,
) -> float:
    """Give each of `states` the mean of its actions' values under the policy."""
    change = 0.0
    for state in states:
        value = 0.0
        for action in range(table.action_counts[state]):
            q[state, action] = action_value(table, gamma, source, state, action)
            value += policy[state, action] * q[state, action]
        change = max(change, abs(value - values[state]))
        values[state] = value
    return change


def error_bound(gamma: float, change: float, values: Floats) -> float:
    """Return how far from optimal the values can be after a sweep that made this change."""
    if gamma == 1:
        return np.inf
    return float(gamma * (change + np.spacing(np.abs(values).max())) / (1 - gamma))


def action_values(table: Table, gamma: float, values: Floats) -> Floats:
    """Return the `action_value` of every state and action at once."""
    future = np.where(table.terminated, 0.0, values[table.next_state])
    return expectation(table, table.reward + gamma * future)


def expectation(table: Table, per_outcome: Floats) -> Floats:
    """Return the mean over each action's outcomes, as states x width."""
    sums = np.bincount(table.pairs, table.probability * per_outcome, len(table.first) - 1)
    return sums.astype(np.float64, copy=False).reshape(-1, table.width)
