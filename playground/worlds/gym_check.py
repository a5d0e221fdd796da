"""The check that an environment's table agrees with what its `step` really does.

A wrapper can change rewards, actions or states, and an environment can keep secrets from its own
table. So real episodes are played, steered by the table toward the moves that were tried least.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.tasks import raise_if_cancelled
from playground.worlds.table import Table

STEPS = 60_000  # real ones, at least; a large table gets STEPS_PER_MOVE for each of its actions
STEPS_PER_MOVE = 10
ROUNDS = 30  # the way to the least tried moves is planned so many times
LONGEST = 2000  # steps of one episode
SIGNIFICANCE = 1e-9  # how seldom a true table may fail one comparison of frequencies


class Mismatch(ValueError):
    """A difference between an environment's table and what its `step` does."""

    def __init__(self, difference: str) -> None:
        super().__init__(f"its table P is not what its step does: {difference}")


class CheckedEnvironment(NamedTuple):
    """The findings of playing an environment against its table."""

    max_steps: int | None  # where its episodes were truncated, if they were
    untried: int  # moves that can be reached, and that no episode came to


def check_steps(env: Any, table: Table) -> CheckedEnvironment:
    """Play the environment, and raise `Mismatch` at its first difference from the table."""
    rows = _rows_by_outcome(table)
    seen, rng = np.zeros(len(table.reward), np.int64), np.random.default_rng(0)
    steps = max(STEPS, STEPS_PER_MOVE * int(table.action_counts.sum())) // ROUNDS
    state = state_of(env.reset(seed=0)[0], table)
    time = longest = 0
    limits = set()  # the times at which episodes were truncated
    for _ in range(ROUNDS):
        raise_if_cancelled()
        tries = _per_action(table, seen)
        ahead = _novelty_ahead(table, tries).tolist()
        novelty = np.where(table.available, 1 / (1 + tries) ** 2, -np.inf).tolist()
        for uniform in rng.random(steps).tolist():
            worth = [now + later for now, later in zip(novelty[state], ahead[state], strict=True)]
            action = worth.index(max(worth))
            if uniform < 0.1:
                action = int(uniform * 10 * table.action_counts[state])
            observation, reward, terminated, truncated, _ = env.step(action)
            after = None if terminated else state_of(observation, table)
            seen[_matching_row(table, rows, state, action, after, float(reward))] += 1
            novelty[state][action] /= 2
            ahead[state][action] *= 0.9  # or it could follow a stale plan round in circles
            time += 1
            if truncated and not terminated:
                limits.add(time)
            if after is None or truncated or time == LONGEST:
                longest = max(longest, time)
                state, time = state_of(env.reset()[0], table), 0
            else:
                state = after
    if limits and longest > min(limits):
        raise Mismatch(f"it cut one episode short at step {min(limits):,}, and let others go on")
    _check_frequencies(table, rows, seen)
    onward = np.where(table.terminated, table.starts[0], table.next_state)
    visited = table._replace(next_state=onward).reachable()
    untried = table.available & (_per_action(table, seen) == 0) & visited[:, None]
    return CheckedEnvironment(min(limits, default=None), int(untried.sum()))


def state_of(observation: Any, table: Table) -> int:
    counts = table.action_counts
    whole = np.ndim(observation) == 0 and np.asarray(observation).dtype.kind in "iu"
    if not (whole and 0 <= observation < len(counts) and counts[observation]):
        raise Mismatch(f"it gave the observation {observation!r:.60}, where P has no such state")
    return int(observation)


Rows = dict[tuple[int, int | None], list[int]]


def _rows_by_outcome(table: Table) -> Rows:
    """Return the table's rows by pair and next state. All endings count as one state."""
    rows: Rows = defaultdict(list)
    outcomes = zip(table.pairs.tolist(), table.next_state.tolist(), table.terminated, strict=True)
    for row, (pair, after, ends) in enumerate(outcomes):
        rows[pair, None if ends else after].append(row)
    return dict(rows)


def _matching_row(
    table: Table, rows: Rows, state: int, action: int, after: int | None, reward: float
) -> int:
    candidates = rows.get((state * table.width + action, after), [])
    for row in candidates:
        if abs(table.reward[row] - reward) <= 1e-7 * abs(reward):  # as a 32-bit float may round
            return row
    move = f"action {action} in state {state}"
    if candidates:
        raise Mismatch(f"{move} paid {reward:.9g}, where P says {table.reward[candidates[0]]:.9g}")
    what = "ended the episode" if after is None else f"led on to state {after}"
    raise Mismatch(f"{move} {what}, which P does not allow")


def _per_action(table: Table, per_outcome: Floats | Ints) -> Floats:
    """Return the sums of a number over each action's outcomes, as states x actions."""
    sums = np.bincount(table.pairs, per_outcome, len(table.first) - 1)
    return sums.astype(np.float64).reshape(-1, table.width)


def _novelty_ahead(table: Table, tries: Floats) -> Floats:
    """Return, for each action, how much that has seldom been tried can be reached after it."""
    novelty = np.where(table.available, 1 / (1 + tries) ** 2, 0.0)
    weight = 0.98 * table.probability * ~table.terminated
    ahead = np.zeros(novelty.shape)
    for _ in range(100):
        best = np.maximum(novelty, ahead).max(axis=1)
        ahead = _per_action(table, weight * best[table.next_state])
    return ahead


def _check_frequencies(table: Table, rows: Rows, seen: Ints) -> None:
    """Compare the counts with the probabilities: singly, and summed over like outcomes."""
    probability = np.zeros(len(seen))
    for same_state in rows.values():
        for row in same_state:  # P may list one outcome twice, and the first then counts for both
            first = next(r for r in same_state if table.reward[r] == table.reward[row])
            probability[first] += table.probability[row]
    pairs = table.pairs
    tries = _per_action(table, seen).ravel()[pairs]
    if len(odd := unlikely(seen, tries, probability)):
        state, action = divmod(pairs[odd[0]], table.width)
        raise Mismatch(
            f"action {action} in state {state} led to state {table.next_state[odd[0]]} "
            f"{seen[odd[0]]:,} times in {tries[odd[0]]:,.0f}, where P gives that a probability "
            f"of {probability[odd[0]]:.3g}"
        )
    # Alike: of the same action, with the same probability, to the same distance in states' numbers.
    jump = table.next_state - pairs // table.width
    keys = np.column_stack([pairs % table.width, probability.round(9), jump])
    kinds, kind = np.unique(keys, axis=0, return_inverse=True)
    hits, out_of = (np.bincount(kind.ravel(), counts) for counts in (seen, tries))
    if len(odd := unlikely(hits, out_of, kinds[:, 1])):
        action, chance, _ = kinds[odd[0]]
        raise Mismatch(
            f"some outcomes of action {action:.0f} come more or less often than their "
            f"probability of {chance:.3g} in P"
        )


def unlikely(hits: Floats | Ints, tries: Floats | Ints | int, probability: Floats) -> Ints:
    """Return which counts chance cannot explain, by a two-sided binomial test."""
    from scipy.special import bdtr, bdtrc

    hits, count = hits.astype(np.int64), np.asarray(tries, np.int64)
    chance = probability.clip(0, 1)
    tails = np.minimum(bdtr(hits, count, chance), bdtrc(hits - 1, count, chance))
    return np.flatnonzero(tails < SIGNIFICANCE)
