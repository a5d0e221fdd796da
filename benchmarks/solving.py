"""`solve` against QuantEcon's and plain value iteration, and the cost of the largest level."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.processes import apart, peak_megabytes
from benchmarks.reference import median_and_range
from playground import api
from playground.levels.reader import parse_level
from playground.solvers.paths import destinations
from playground.solvers.solve import ACCURACY, optimal_values, solve
from playground.worlds.load import compile_level
from playground.worlds.table import Table

T = TypeVar("T")


def slippery_cliff(side: int) -> Table:
    rows = ["." * side] * (side - 1) + ["S" + "C" * (side - 2) + "G"]
    text = "slip: 0.2\ntiles: {C: {then: restart}}\ngrid: |\n  " + "\n  ".join(rows)
    return compile_level(parse_level(text.encode(), "cliff.yaml")).table


def fastest(work: Callable[[], T], repeats: int) -> tuple[float, T]:
    """The least processor time that the work took, and its result."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
    return min(times), result


def quantecon_model(table: Table, gamma: float) -> Any:
    """Sparse state-action pairs. The end, and states with no actions, stay put for nothing."""
    from quantecon.markov import DiscreteDP

    size = len(table.action_counts) + 1
    shape = size * table.width, size
    idle = np.flatnonzero(np.append(table.action_counts, 0) == 0)
    moves = csr_matrix((table.probability, (table.pairs, destinations(table))), shape)
    moves += csr_matrix((np.ones(len(idle)), (idle * table.width, idle)), shape)
    rewards = np.bincount(table.pairs, table.probability * table.reward, shape[0])
    pairs = np.flatnonzero(moves.getnnz(axis=1))
    return DiscreteDP(rewards[pairs], moves[pairs], gamma, *np.divmod(pairs, table.width))


def speeds_against_quantecon() -> tuple[float, float]:
    """For the values, as QuantEcon finds them, and with every tie between actions settled."""

    def theirs(model: Any) -> Any:
        # QuantEcon's values are within half its epsilon.
        return model.value_iteration(epsilon=2 * ACCURACY, max_iter=100_000).v[:-1]

    small, table = slippery_cliff(50), slippery_cliff(316)
    solve(small, 0.99)  # both compile before the clock starts
    theirs(quantecon_model(small, 0.99))
    model = quantecon_model(table, 0.99)
    our_time, ours = fastest(lambda: optimal_values(table, 0.99)[0], 2)
    whole_time, _ = fastest(lambda: solve(table, 0.99), 2)
    their_time, expected = fastest(lambda: theirs(model), 2)
    np.testing.assert_allclose(ours, expected, rtol=0, atol=2 * ACCURACY)
    return their_time / our_time, their_time / whole_time


def largest_level() -> tuple[dict[float, list[float]], float]:
    """The seconds that `solve` takes, by gamma, and the peak memory."""
    solve(slippery_cliff(50), 0.99)  # compiles
    table = slippery_cliff(500)
    seconds: dict[float, list[float]] = {0.99: [], 0.9999: [], 1.0: []}
    for gamma in [*seconds] * 3:
        began = time.process_time()
        solve(table, gamma)
        seconds[gamma].append(time.process_time() - began)
    return seconds, peak_megabytes()


def random_sparse(states: int) -> tuple[float, float, float]:
    """Time a random MDP with two actions of three outcomes each, at gamma 0.95.

    Return the time of `from_arrays` and `solve` as a multiple of that of plain value iteration,
    for each method, and the megabytes by which they raise the peak memory.
    """
    rng, sources = np.random.default_rng(0), np.repeat(np.arange(states), 3)
    chances, shape = np.full(len(sources), 1 / 3), (states, states)
    moves = [
        csr_matrix((chances, (sources, rng.integers(states, size=len(sources)))), shape)
        for _ in range(2)
    ]
    rewards = rng.random((states, 2))

    def plain() -> Any:
        values = np.zeros(states)
        for _ in range(450):
            values = np.max([rewards[:, a] + 0.95 * (moves[a] @ values) for a in range(2)], axis=0)
        return values

    def ratio(method: str) -> float:
        seconds, solved = fastest(
            lambda: api.solve(api.from_arrays(moves, rewards, 0.95), method=method), 3
        )
        np.testing.assert_allclose(solved.values, expected, rtol=0, atol=ACCURACY)
        return seconds / plain_seconds

    solve(slippery_cliff(50), 0.99)  # compiles
    plain_seconds, expected = fastest(plain, 3)
    before = peak_megabytes()
    return ratio("value-iteration"), ratio("policy-iteration"), peak_megabytes() - before


def random_sparse_row(states: int) -> tuple[str, str, str]:
    by_values, by_policies, megabytes = apart(random_sparse, states)
    measured = (
        f"{by_values:.1f} times plain value iteration, or {by_policies:.1f} by policy iteration; "
        f"{megabytes:.0f} MB more"
    )
    return f"Solve a random sparse MDP of {states:,} states", measured, "at most 10 times"


def measure() -> list[tuple[str, str, str]]:
    sparse = [random_sparse_row(states) for states in (10_000, 100_000)]
    seconds, peak = apart(largest_level)
    usual, slower = seconds.pop(0.99), []
    for gamma, times in seconds.items():
        ratio = median_and_range(np.divide(times, usual).tolist(), ".1f")
        measured = f"{ratio} times gamma 0.99's {np.median(usual):.1f} s"
        slower.append((f"Solve a slippery 500 x 500 cliff, gamma {gamma:g}", measured, "at most 3"))
    values, whole = speeds_against_quantecon()
    growth = fastest(lambda: slippery_cliff(500), 3)[0] / fastest(lambda: slippery_cliff(250), 3)[0]
    return [
        (
            "Values of a slippery 316 x 316 cliff, gamma 0.99",
            f"{values:.1f} times QuantEcon",
            "3 times",
        ),
        ("That, with the best actions of every state", f"{whole:.1f} times QuantEcon", ""),
        *slower,
        ("Read, compile and solve 500 x 500, at each gamma", f"{peak:.0f} MB", "under 1000 MB"),
        ("Read and compile 500 x 500", f"{growth:.1f} times 250 x 250", "about 4 times"),
        *sparse,
    ]
