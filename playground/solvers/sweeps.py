"""Many sweeps of value iteration, in the order that spreads the values fastest."""

import itertools
from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.kernels import compiled, kernel
from playground.core.tasks import raise_if_cancelled
from playground.solvers.backup import ROUNDING, action_value, back_up, error_bound
from playground.worlds.table import Table

LARGE = 20_000  # outcomes, from which compiling pays
REPEATS = 36


def run_sweeps(
    table: Table,
    gamma: float,
    values: Floats,
    policy: Ints,
    sweeps: int,
    fast: bool,
    synchronous: bool = False,
    sizes: Floats | None = None,
) -> bool:
    """Update `values` and `policy`, and return whether the values are provably within 1e-7.

    With `sizes`, it goes on until no value changes by more than the rounding of its own size.
    """
    run, follow = (compiled(back_up), compiled(_follow)) if fast else (back_up, _follow)
    states, q = np.flatnonzero(table.action_counts), np.zeros(table.available.shape)
    least = 1e-9 if sizes is None else ROUNDING * sizes
    plan = itertools.repeat((states, True)) if synchronous else _plan(states, values, least)
    for order, improve in itertools.islice(plan, sweeps):
        raise_if_cancelled()
        if not improve:
            follow(table, gamma, order, values, policy)
            continue
        source = values.copy() if synchronous else values
        change = run(table, gamma, order, source, values, q, policy, True)
        if sizes is None and len(order) == len(states):
            if error_bound(gamma, change, values) <= 1e-7:
                return True
            if change <= ROUNDING * np.abs(values).max():
                break
    return False


@kernel
def _follow(table: Table, gamma: float, states: Ints, values: Floats, policy: Ints) -> None:
    """Sweep with the policy's actions alone, since the best action seldom changes."""
    for state in states:
        values[state] = action_value(table, gamma, values, state, policy[state])


def _plan(states: Ints, values: Floats, least: Floats | float) -> Iterator[tuple[Ints, bool]]:
    """Yield the states of each sweep, and whether to compare their actions anew.

    Forwards, backwards, then whichever gained more, over the states that still rise by more than
    `least`. Where each state has its own, it ends when none does.
    """
    backwards = states[::-1].copy()
    while True:
        start = values.copy()
        yield states, True
        middle = values.copy()
        yield backwards, True
        better = states if (middle - start).sum() > (values - middle).sum() else backwards
        rising = better[(values - start > least)[better]]
        if len(rising):
            yield from ((rising, repeat % 6 == 0) for repeat in range(1, REPEATS))
        elif isinstance(least, np.ndarray):
            return
