"""Expected undiscounted returns within a step limit, worked backwards from the last step."""

from collections.abc import Callable

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.tasks import raise_if_cancelled
from playground.solvers.chains import chain_of, expected_rewards
from playground.solvers.paths import destinations, steps_to
from playground.worlds.table import Table

Step = Callable[[Floats], Floats]  # from the values with n steps left to those with n + 1

LEEWAY = 1e-8  # the error that skipping steps may add, beside rounding
DENSE_STATES, DENSE_STEPS = 110, 10_000  # up to which a policy's matrix is squared


def best_return(table: Table, max_steps: int) -> float:
    """Return the highest expected return that any policy has within `max_steps`."""
    reward = np.where(table.available, expected_rewards(table), -np.inf)
    moves = table.pairs, destinations(table), table.probability
    return _expected_return(table, *moves, reward, max_steps)


def policy_return(table: Table, policy: Floats | Ints, max_steps: int) -> float:
    """Return the expected return of `policy` within `max_steps`."""
    source, target, probability, reward = chain_of(table, policy)
    return _expected_return(table, source, target, probability, reward[:-1, None], max_steps)


def fewest_steps(table: Table, max_steps: int) -> float:
    """Return the shortest that an episode can be on average, if it is cut at `max_steps`."""
    return -best_return(table._replace(reward=np.full(len(table.reward), -1.0)), max_steps)


def _expected_return(
    table: Table, pairs: Ints, target: Ints, probability: Floats, reward: Floats, max_steps: int
) -> float:
    """Return the best expected sum of `reward`, which is states x choices, within `max_steps`.

    Only states that an episode can reach take part.
    """
    from scipy.sparse import csr_array

    width = reward.shape[1]
    source, choice = np.divmod(pairs, width)
    start = np.bincount(table.starts, table.start_probability, len(reward) + 1)
    distance = steps_to(start > 0, target, source)
    reached = (distance >= 0) & (distance < max_steps) & np.append(table.action_counts > 0, False)
    size, place = int(reached.sum()), np.cumsum(reached) - 1
    if not size:
        return 0.0
    rows = reached[source] & reached[target]
    places = (choice * size + place[source])[rows], place[target[rows]]
    paid = reward[reached[:-1]].T.ravel()
    if width == 1 and size <= DENSE_STATES and max_steps <= DENSE_STEPS:
        dense = np.bincount(places[0] * size + places[1], probability[rows], size * size)
        square = dense.reshape(size, size).astype(np.float64)
        return float(start[reached] @ _by_doubling(square, paid, max_steps))
    moves = csr_array((probability[rows], np.array(places, np.int32)), (width * size, size))

    def step(values: Floats) -> Floats:
        raise_if_cancelled()
        q = moves @ values
        q += paid
        return np.asarray(q.reshape(width, size).max(axis=0))

    return float((start[reached] * _repeat(step, np.zeros(size), max_steps)).sum())


def _by_doubling(moves: Floats, paid: Floats, steps: int) -> Floats:
    """Return a small chain's values with so many steps left, by squaring its matrix of moves."""
    values = np.zeros(len(paid))
    while steps:
        if steps % 2:
            values = paid + moves @ values
        paid, steps = paid + moves @ paid, steps // 2
        # A few rows at a time, since BLAS would start threads for more, and wait for a busy core.
        moves = np.concatenate([moves[row : row + 20] @ moves for row in range(0, len(moves), 20)])
        moves[moves < 1e-100] = 0  # far smaller numbers would be slow to multiply
    return values


def _repeat(step: Step, values: Floats, steps: int) -> Floats:
    """Apply `step` so many times, skipping ahead once the increases repeat (Brent's method)."""
    mark, mark_increase, marked_at = values, values, 0
    watching = False  # for the increase at the mark to come round again
    noise = 0.0
    for done in range(1, steps + 1):
        raise_if_cancelled(done / steps)
        before, values = values, step(values)
        if watching and np.abs(values - before - mark_increase).max() <= noise:
            watching = False
            period = done - marked_at
            laps, rest = divmod(steps - done, period)
            ahead = _skip(step, mark, values - mark, period, laps + 1, noise * period)
            if ahead is not None:
                return _apply(step, ahead, rest)
        if done >= 1.25 * marked_at + 8:
            mark, mark_increase, marked_at = values, values - before, done
            watching = True
            noise = LEEWAY / steps + 8 * np.spacing(np.abs(values).max())
    return values


def _skip(
    step: Step, values: Floats, increase: Floats, period: int, laps: int, noise: float
) -> Floats | None:
    """Return the values after so many periods, if every one of them provably adds `increase`.

    What a period adds is convex in the number of laps, so it is constant if it is the same at
    the first lap, the middle one and the last.
    """
    # Increases that differ by rounding alone would drift apart over a million laps.
    levels = np.sort(increase)
    levels = levels[np.diff(levels, prepend=-np.inf) > noise]
    slope = levels[np.searchsorted(levels, increase, side="right") - 1]
    slope[np.abs(slope) <= noise] = 0.0
    if np.abs(slope - increase).max() > 4 * noise:
        return None
    for lap in (laps - 1, laps // 2):
        far = values + lap * slope
        rounding = 4 * period * np.spacing(np.abs(far).max())
        if np.abs(_apply(step, far, period) - far - slope).max() > 4 * noise + rounding:
            return None
    return values + increase + (laps - 1) * slope


def _apply(step: Step, values: Floats, times: int) -> Floats:
    for _ in range(times):
        values = step(values)
    return values
