"""Many sweeps of value iteration, in the order that spreads news fastest."""

import itertools
from collections.abc import Iterator

import numpy as np

from playground.arrays import Floats, Ints
from playground.jobs import check_in
from playground.kernels import compiled
from playground.planning.backup import ROUNDING, back_up, error_bound
from playground.worlds.table import Table

LARGE = 20_000  # outcomes, from which compiling pays
REPEATS = 30


def run_sweeps(
    table: Table,
    gamma: float,
    values: Floats,
    policy: Ints,
    sweeps: int,
    fast: bool,
    synchronous: bool = False,
) -> bool:
    """Update `values` and `policy`. True if the values are then provably within 1e-7."""
    run = compiled(back_up) if fast else back_up
    states, q = np.flatnonzero(table.action_counts), np.zeros(table.available.shape)
    orders = itertools.repeat(states) if synchronous else _orders(states, values)
    for order in itertools.islice(orders, sweeps):
        check_in()
        source = values.copy() if synchronous else values
        change = run(table, gamma, order, source, values, q, policy, True)
        if len(order) == len(states):
            if error_bound(gamma, change, values) <= 1e-7:
                return True
            if change <= ROUNDING * np.abs(values).max():
                break
    return False


def _orders(states: Ints, values: Floats) -> Iterator[Ints]:
    """Forwards, backwards, then whichever gained more, over the states that are still rising."""
    backwards = states[::-1].copy()
    while True:
        start = values.copy()
        yield states
        middle = values.copy()
        yield backwards
        better = states if (middle - start).sum() > (values - middle).sum() else backwards
        rising = better[(values - start)[better] > 1e-9]
        if len(rising):
            yield from itertools.repeat(rising, REPEATS)
