"""Where actions can lead, however unlikely. "The end" counts as one more state, after the last."""

from typing import Any

import numpy as np

from playground.core.arrays import Bools, Ints
from playground.core.tasks import raise_if_cancelled
from playground.solvers.backup import expectation
from playground.worlds.table import Table


def destinations(table: Table) -> Ints:
    """Return, for each outcome, the next state or the end."""
    ends = table.terminated | (table.action_counts == 0)[table.next_state]
    return np.where(ends, len(table.action_counts), table.next_state)


def edges(table: Table, allowed: Bools) -> tuple[Ints, Ints]:
    """Return the state and the destination of every outcome of the allowed actions."""
    pairs = table.pairs
    rows = allowed.ravel()[pairs]
    return pairs[rows] // table.width, destinations(table)[rows]


def any_outcome(table: Table, per_outcome: Bools) -> Bools:
    """Return the actions that have one of these outcomes, as states x width."""
    found = np.zeros(len(table.first) - 1, np.bool_)
    found[table.pairs[per_outcome]] = True
    return found.reshape(-1, table.width)


def steps_to(goals: Bools, source: Ints, target: Ints) -> Ints:
    """Return the fewest edges from each state to one of the goals, or -1 where there is no way."""
    from scipy.sparse.csgraph import dijkstra

    if not goals.any():
        return np.full(len(goals), -1)
    graph = _graph(len(goals), target, source)
    steps = dijkstra(graph, indices=np.flatnonzero(goals), unweighted=True, min_only=True)
    return np.where(np.isfinite(steps), steps, -1).astype(np.int64)


def steps_to_end(table: Table, allowed: Bools) -> Ints:
    end = len(table.action_counts)
    return steps_to(np.arange(end + 1) == end, *edges(table, allowed))


def components(size: int, source: Ints, target: Ints) -> Ints:
    """Return a label per state, shared by states that can each reach the other."""
    from scipy.sparse.csgraph import connected_components

    _, labels = connected_components(_graph(size, source, target), connection="strong")
    return np.asarray(labels, np.int64)


def last_states(table: Table, allowed: Bools) -> Bools:
    """Return where the allowed actions lead at last: the end, and sets never to be left."""
    source, target = edges(table, allowed)
    labels = components(len(allowed) + 1, source, target)
    return np.asarray(~np.isin(labels, labels[source[labels[source] != labels[target]]]))


def head_for_end(table: Table, allowed: Bools, otherwise: Ints) -> Ints:
    return head_for(table, np.arange(len(allowed) + 1) == len(allowed), allowed, otherwise)


def head_for(table: Table, goals: Bools, allowed: Bools, otherwise: Ints) -> Ints:
    """Return, for each state, an allowed action that can come a step nearer a goal, if any."""
    steps = steps_to(goals, *edges(table, allowed))
    steps[steps < 0] = len(steps)
    ahead = steps[destinations(table)]
    nearer = allowed & any_outcome(table, ahead < steps[table.pairs // table.width])
    # A slip can come nearer too, so take the action that does best on average.
    remaining = np.where(nearer, expectation(table, ahead.astype(np.float64)), np.inf)
    return np.where(nearer.any(axis=1), remaining.argmin(axis=1), otherwise)


def sure_to_end(table: Table, allowed: Bools) -> Bools:
    """Return the allowed actions after which the end can still be made certain."""
    while True:
        hopeless = steps_to_end(table, allowed) < 0
        risky = allowed & any_outcome(table, hopeless[destinations(table)])
        if not risky.any():
            return allowed
        allowed = _without_dead_ends(table, allowed & ~risky)


def endless(table: Table, allowed: Bools) -> Bools:
    """Return the allowed actions that can be repeated for ever (the end components)."""
    source, target = table.pairs // table.width, destinations(table)
    while allowed.any():
        labels = components(len(allowed) + 1, *edges(table, allowed))
        leaving = allowed & any_outcome(table, labels[source] != labels[target])
        if not leaving.any():
            break
        allowed = _without_dead_ends(table, allowed & ~leaving)
    return allowed


def _without_dead_ends(table: Table, allowed: Bools) -> Bools:
    """Drop actions that can lead to a state with none left, and so on backwards."""
    allowed = allowed.copy()
    leads_here = _graph(max(allowed.size, len(allowed) + 1), destinations(table), table.pairs)
    dead = np.flatnonzero(~allowed.any(axis=1))
    while len(dead):
        raise_if_cancelled()
        pairs = leads_here[dead].indices
        states, actions = np.divmod(pairs[allowed.ravel()[pairs]], table.width)
        allowed[states, actions] = False
        dead = np.unique(states[~allowed[states].any(axis=1)])
    return allowed


def _graph(size: int, source: Ints, target: Ints) -> Any:
    from scipy.sparse import csr_array

    raise_if_cancelled()
    places = source.astype(np.int32), target.astype(np.int32)
    return csr_array((np.ones(len(source)), places), shape=(size, size))
