"""Tables whose moves lead anywhere, which are solved with no factorisation."""

import numpy as np
import pytest
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve

from playground.core.arrays import evenly
from playground.levels.reader import parse_level
from playground.solvers import chains, iterative
from playground.solvers.evaluate import policy_solution
from playground.solvers.solve import METHODS, NoFiniteSolution, solve
from playground.solvers.totals import policy_values
from playground.worlds.load import compile_level
from playground.worlds.table import build_table

STATES = 2000


def tangle(rewards="everywhere", ending=0.0):
    """Two actions with three random outcomes each, and a fourth that ends with this chance."""
    rng = np.random.default_rng(0)
    pairs = np.repeat(np.arange(2 * STATES), 4)
    after, ends = rng.integers(STATES, size=len(pairs)), np.arange(len(pairs)) % 4 == 3
    chance = np.where(ends, ending, (1 - ending) / 3)
    reward = rng.normal(size=len(pairs)) if rewards == "everywhere" else (after == 7) * 1.0
    columns = (column[chance > 0] for column in (pairs, chance, after, reward, ends))
    return build_table(np.full(STATES, 2), *columns, np.ones(STATES))


def by_scipy(table, gamma, policy):
    source, chance = table.pairs // 2, policy.ravel()[table.pairs] * table.probability
    moves = csr_array((chance * ~table.terminated, (source, table.next_state)), (STATES, STATES))
    paid = np.bincount(source, chance * table.reward)
    return spsolve((eye_array(STATES) - gamma * moves).tocsc(), paid)


@pytest.fixture
def no_factors(monkeypatch):
    monkeypatch.setattr(chains, "_factorise", lambda *_: pytest.fail("it factorised"))


@pytest.mark.slow
@pytest.mark.parametrize("rewards", ["everywhere", "in one state"])
@pytest.mark.parametrize(("gamma", "ending"), [(0.95, 0), (0.9999, 0), (1, 0.01)])
def test_values_are_exact(no_factors, rewards, gamma, ending):
    table = tangle(rewards, ending)
    first, second = (solve(table, gamma, method) for method in METHODS)
    earned = by_scipy(table, gamma, np.eye(2)[first.route])
    future = gamma * earned[table.next_state] * ~table.terminated
    q = np.bincount(table.pairs, table.probability * (table.reward + future)).reshape(-1, 2)
    assert (q.max(axis=1) - earned).max() < 1e-10  # no action is better than the route's
    for solution in first, second:
        assert solution.values == pytest.approx(earned, abs=1e-6, rel=0)
    uniform = evenly(table.available)
    found = policy_solution(table, gamma, uniform).values
    assert found == pytest.approx(by_scipy(table, gamma, uniform), abs=1e-6, rel=0)


def test_tiny_values_keep_their_digits(no_factors):
    table, gamma = tangle("in one state"), 1e-6
    uniform, expected = evenly(table.available), np.zeros(STATES)
    for _ in range(50):
        worth = table.probability * (table.reward + gamma * expected[table.next_state])
        expected = np.bincount(table.pairs // 2, worth / 2)
    assert expected[expected > 0].min() < 1e-20
    assert policy_values(table, gamma, uniform) == pytest.approx(expected, rel=1e-11, abs=0)


def test_gains_for_ever_are_refused():
    with pytest.raises(NoFiniteSolution, match="unbounded above"):
        solve(tangle("in one state"), 1)


@pytest.mark.slow
@pytest.mark.parametrize("ending", [1e-9, 1e-12, 1e-15])
def test_a_rare_ending_is_not_lost(ending):
    table = tangle(ending=ending)
    table = table._replace(reward=np.ones(len(table.reward)))
    assert policy_values(table, 1, np.zeros(STATES, int)) == pytest.approx(1 / ending, rel=1e-9)


@pytest.mark.slow
def test_an_iteration_that_fails_gives_way_to_a_factorisation(monkeypatch):
    monkeypatch.setattr(iterative, "_dot", lambda *_: np.float64(0))
    table = tangle()
    uniform = evenly(table.available)
    assert policy_values(table, 0.9, uniform) == pytest.approx(by_scipy(table, 0.9, uniform))


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(("rows", "columns"), [(80, 80), (6, 500)])
def test_a_grid_is_factorised_however_it_is_numbered(rows, columns, shuffled):
    grid = ["." * columns] * (rows - 1) + ["S" + "C" * (columns - 2) + "G"]
    text = "slip: 0.2\ntiles: {C: {then: restart}}\ngrid: |\n  " + "\n  ".join(grid)
    table = compile_level(parse_level(text.encode(), "cliff.yaml")).table
    chain, size = chains.chain_of(table, evenly(table.available)), rows * columns + 1
    number = np.random.default_rng(0).permutation(size) if shuffled else np.arange(size)
    assert not iterative.fills_in(size, number[chain.source], number[chain.target])
