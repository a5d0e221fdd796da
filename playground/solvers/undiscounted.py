"""Gamma 1, where never ending is a choice too.

Each loop that is worth a finite amount becomes an extra action, which ends at once and pays that
amount. Then some best policy is sure to end, which is all that policy iteration needs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.solvers.chains import chain_of, expected_rewards, loops
from playground.solvers.improve import advantages, iterate_policies
from playground.solvers.paths import any_outcome, destinations, endless, head_for_end, steps_to_end
from playground.solvers.sweeps import LARGE, run_sweeps
from playground.solvers.totals import NEARLY_ONE, NoFiniteSolution, loop_totals, plain_drift
from playground.worlds.table import Table, build_table

TRIES = 24


class BestLoops(NamedTuple):
    """The best way to circle for ever in each state, and what it is worth."""

    worth: Floats  # -inf where there is none
    action: Ints
    swinging: Floats  # the middle of a total that has no limit; -inf where there is none


def find_best_loops(table: Table) -> BestLoops:
    """Return the best loop in each state. Raises `NoFiniteSolution` if some loop gains reward."""
    reward = expected_rewards(table)
    lasting = table.available & ~any_outcome(table, destinations(table) == len(reward))
    free = endless(table, lasting & (reward == 0))
    worth = np.where(free.any(axis=1), 0.0, -np.inf)
    best_loops = BestLoops(worth, free.argmax(axis=1), np.full(len(worth), -np.inf))
    if (reward[lasting] > 0).any():
        lasting = endless(table, lasting)
    if (reward[lasting] > 0).any():
        if len(table.reward) > LARGE:
            _try_richest_loop(table, lasting)
        return _with_balanced_loops(table, lasting, best_loops)
    return best_loops


def sure_to_finish(table: Table, best_loops: BestLoops) -> Table:
    """Return the table with its best loops as endings.

    Raises `NoFiniteSolution` where a state can reach neither.
    """
    table = _with_exits(table, np.maximum(best_loops.worth, best_loops.swinging))
    trapped = (steps_to_end(table, table.available)[:-1] < 0) & (table.action_counts > 0)
    if trapped.any():
        raise NoFiniteSolution("below", int(trapped.argmax()))
    return table


def _with_exits(table: Table, worth: Floats) -> Table:
    """Add an action, after the others, that ends and pays `worth` wherever that is finite."""
    exits = np.isfinite(worth) & (table.action_counts > 0)
    if not exits.any():
        return table
    counts, states = table.action_counts + exits, np.flatnonzero(exits)
    width, rows = int(counts.max()), table.first[(states + 1) * table.width]
    pairs = table.pairs + table.pairs // table.width * (width - table.width)
    return build_table(
        counts,
        np.insert(pairs, rows, states * width + table.action_counts[states]),
        np.insert(table.probability, rows, 1.0),
        np.insert(table.next_state, rows, states),
        np.insert(table.reward, rows, worth[states]),
        np.insert(table.terminated, rows, True),
        start_weights=np.ones(len(counts)),
    )


def _try_richest_loop(table: Table, lasting: Bools) -> None:
    """Find out most unbounded levels early: head for where sweeps rise most, and stay there."""
    height, greedy = np.zeros(len(lasting)), table.action_counts.copy()
    reward = np.where(lasting.ravel()[table.pairs], table.reward, -np.inf)
    may_quit = _with_exits(table._replace(reward=reward), height)
    run_sweeps(may_quit, 1.0, height, greedy, sweeps=64, fast=True)
    del may_quit
    peak = int(height.argmax())
    to_peak = table._replace(terminated=table.next_state == peak)
    policy = head_for_end(to_peak, lasting, lasting.argmax(axis=1))
    chain = chain_of(table, np.where(greedy < table.action_counts, greedy, policy))
    gaining = plain_drift(chain, loops(chain))[:-1] == np.inf
    if gaining.any():
        raise NoFiniteSolution("above", int(np.where(gaining, height, -1).argmax()))


def _with_balanced_loops(table: Table, lasting: Bools, best_loops: BestLoops) -> BestLoops:
    """Add the loops whose gains and losses cancel.

    A state's height is its value to someone who may quit at any time. A loop loses nothing only
    if each of its actions pays as much as it descends, so it earns most by ending up low.
    """
    may_quit = _with_exits(table, np.zeros(len(lasting)))
    heights = iterate_policies(may_quit, 1.0, table.action_counts)
    advantage, error = advantages(table, 1.0, heights)
    height = heights.values[:-1]
    level = endless(table, lasting & (advantage >= -100 * error - 1e-13 * height[:, None]))
    if not expected_rewards(table)[level].any():
        return best_loops
    for action in _lowest_loops(table, level, height):
        chain = chain_of(table, action).stopped_at(np.append(~level.any(axis=1), True))
        labels = loops(chain)
        middle, swings = loop_totals(chain, labels)
        if (middle == np.inf).any():
            raise NoFiniteSolution("above", int(middle.argmax()))
        steady = np.where((labels >= 0) & ~swings, middle, -np.inf)[:-1]
        best_loops = BestLoops(
            np.maximum(best_loops.worth, steady),
            np.where(steady > best_loops.worth + 1e-9, action, best_loops.action),
            np.maximum(best_loops.swinging, np.where(swings, middle, -np.inf)[:-1]),
        )
        if not np.isfinite(best_loops.swinging).any():
            break
    return best_loops


def _lowest_loops(table: Table, level: Bools, height: Floats) -> Iterator[Ints]:
    """Yield a policy of `level` actions with the least mean height, then those that tie.

    Of two loops that are equally good, one may swing while the other settles.
    """
    allowed = level.ravel()[table.pairs]
    depth = (height[level.any(axis=1)].max() - height)[table.pairs // table.width]
    descent = table._replace(reward=np.where(allowed, depth, -1.0), terminated=~allowed)
    best = iterate_policies(descent, NEARLY_ONE, level.argmax(axis=1))
    yield best.policy
    tied = level & (advantages(descent, NEARLY_ONE, best)[0] >= -1e-7 * depth.max())
    if (tied.sum(axis=1) > 1).any():
        rng = np.random.default_rng(0)
        for _ in range(TRIES):
            yield (tied * rng.random(tied.shape)).argmax(axis=1)


def earning_policy(
    table: Table, best_loops: BestLoops, values: Floats, tied: Bools, policy: Ints
) -> Ints:
    """Turn the best policy of `sure_to_finish` back into the table's own actions."""
    staying = best_loops.worth >= values - 1e-9
    if np.isfinite(best_loops.swinging).any():
        # A loop that swings is harmless only where some other way is as good.
        steady = _with_exits(table, np.where(staying, best_loops.worth, -np.inf))
        allowed = np.arange(steady.width) >= table.action_counts[:, None]
        allowed[:, : table.width] |= tied
        policy = head_for_end(steady, allowed, np.full(len(values), -1))
        if (lost := (policy < 0) & np.isfinite(best_loops.swinging)).any():
            raise NoFiniteSolution("oscillating", int(lost.argmax()))
    return np.where(staying, best_loops.action, np.maximum(policy, 0))
