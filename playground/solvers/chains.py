"""The Markov chain that a policy makes of a table, and its linear equations."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.core.tasks import raise_if_cancelled
from playground.solvers.backup import ROUNDING, expectation
from playground.solvers.iterative import NoConvergence, fills_in, iterate
from playground.solvers.paths import components, destinations
from playground.solvers.sweeps import LARGE
from playground.worlds.table import Table

LONGEST = 1e13  # steps an episode may last before a linear solver loses track of its ending
HUB = 2000  # moves into one state, such as the start that every fall leads back to


class Chain(NamedTuple):
    """Moves between states, the end among them. A state with no moves pays once and stops."""

    source: Ints
    target: Ints
    probability: Floats
    reward: Floats  # per state: what its next step pays on average

    def per_state(self, per_move: Floats) -> Floats:
        """Return the mean over each state's moves."""
        sums = np.bincount(self.source, self.probability * per_move, len(self.reward))
        return sums.astype(np.float64, copy=False)

    def stopped_at(self, states: Bools) -> "Chain":
        moves = ~states[self.source]
        return Chain(self.source[moves], self.target[moves], self.probability[moves], self.reward)


def as_probabilities(table: Table, policy: Floats | Ints) -> Floats:
    """Return a policy as states x width, whether it came so or as one action per state."""
    if policy.ndim == 1:
        policy = (np.arange(table.width) == policy[:, None]).astype(np.float64)
    return np.where(table.available, policy, 0.0)


def expected_rewards(table: Table) -> Floats:
    """Return each action's mean reward. A fair bet gets exactly 0, which rounding would miss."""
    reward = expectation(table, table.reward)
    return unless_rounding(reward, expectation(table, np.abs(table.reward)))


def chain_of(table: Table, policy: Floats | Ints) -> Chain:
    policy, pairs = as_probabilities(table, policy), table.pairs
    probability = policy.ravel()[pairs] * table.probability
    rows = np.flatnonzero(probability)
    source = pairs[rows] // table.width
    chain = Chain(source, destinations(table)[rows], probability[rows], np.zeros(len(policy) + 1))
    paid = table.reward[rows]
    reward = unless_rounding(chain.per_state(paid), chain.per_state(np.abs(paid)))
    return chain._replace(reward=reward)


def loops(chain: Chain) -> Ints:
    """Label the sets of states that the chain circles in for ever. Other states get -1."""
    labels = components(len(chain.reward), chain.source, chain.target)
    closed = np.zeros(len(labels), np.bool_)
    closed[labels[chain.source]] = True
    closed[labels[chain.source[labels[chain.source] != labels[chain.target]]]] = False
    return np.where(closed[labels], labels, -1)


class Equations:
    """The linear equations v = reward + gamma P v. With gamma 1 the chain must have no `loops`.

    All sums use differences between values, which stay accurate when the values are huge.
    """

    def __init__(self, chain: Chain, gamma: float) -> None:
        from scipy.sparse import csr_array

        size = len(chain.reward)
        self._chain, self._gamma = chain, gamma
        self._leak = np.where(np.bincount(chain.source, minlength=size), 1 - gamma, 1.0)
        away = chain.source != chain.target
        places = chain.source[away].astype(np.int32), chain.target[away].astype(np.int32)
        self._moves = csr_array((gamma * chain.probability[away], places), shape=(size, size))
        iteration = _iteration(self._moves, self._leak) if fills_in(size, *places) else None
        self._solve = iteration or _factorise(self._moves, self._leak)

    def solve(self, reward: Floats) -> Floats:
        values, remainder = self.solve_finely(reward)
        return values + remainder

    def solve_finely(self, reward: Floats) -> tuple[Floats, Floats]:
        """Return the values, and the remainder that is too small to be added to them."""
        try:
            return self._refined(reward)
        except NoConvergence:
            self._solve = _factorise(self._moves, self._leak)
            return self._refined(reward)

    def _refined(self, reward: Floats) -> tuple[Floats, Floats]:
        """Solve, and then solve for what is left over, so that gamma 0.999999 keeps its digits."""
        if self._solve is None:
            return _eliminate(self._moves, self._leak, reward), np.zeros(len(reward))
        chain, values, remainder = self._chain, np.zeros(len(reward)), self._solve(reward)
        for _ in range(10):
            raise_if_cancelled()
            values = values + remainder
            rise = chain.per_state(values[chain.target] - values[chain.source])
            remainder = self._solve(reward + self._gamma * rise - self._leak * values)
            if np.abs(remainder).max() <= ROUNDING * np.abs(values).max():
                break
        return values, remainder


def _iteration(moves: Any, leak: Floats) -> Callable[[Floats], Floats] | None:
    """Return a solver that needs little memory, unless episodes are too long to trust it."""
    from scipy.sparse import diags_array

    leaving = leak + moves.sum(axis=1)
    onward = diags_array(1 / leaving) @ moves

    def solve(reward: Floats) -> Floats:
        return iterate(onward, reward / leaving)

    with suppress(NoConvergence):
        if leak.min() * LONGEST > 1 or _ends_in_time(solve, len(leak)):
            return solve
    return None


def _ends_in_time(solve: Callable[[Floats], Floats], size: int) -> bool:
    steps = solve(np.ones(size))
    return bool(steps.min() > 0 and steps.max() < LONGEST)


def _factorise(moves: Any, leak: Floats) -> Callable[[Floats], Floats] | None:
    """Return a fast solver, unless episodes last so long that it cannot be trusted."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import splu

    raise_if_cancelled()
    matrix = (diags_array(leak + moves.sum(axis=1)) - moves).tocsc()
    # Minimum degree halves the time and memory on a large grid, but a hub makes it slow.
    suits = matrix.nnz > LARGE and np.diff(matrix.indptr).max() <= HUB
    order = {"permc_spec": "MMD_AT_PLUS_A", "options": {"SymmetricMode": True}} if suits else {}
    try:
        # The diagonal dominates, so there is no need to pivot.
        factors = splu(matrix, diag_pivot_thresh=0, relax=1, panel_size=4, **order)
    except RuntimeError:
        return None
    return factors.solve if _ends_in_time(factors.solve, len(leak)) else None


@np.errstate(over="ignore")
def _eliminate(moves: Any, leak: Floats, reward: Floats) -> Floats:
    """Solve by an elimination that is slower, but never subtracts, and so keeps the rarest way out.

    Each round removes some states that are not neighbours, and joins the moves through them.
    """
    from scipy.sparse import diags_array, tril, triu

    states, values, rounds = np.arange(len(leak)), np.zeros(len(leak)), []
    while len(states):
        raise_if_cancelled()
        gone = _far_apart(moves)
        leaving = np.maximum(leak[gone] + moves[gone].sum(axis=1), 1e-307)
        onward = diags_array(1 / leaving) @ moves[gone][:, ~gone]
        rounds.append((states[gone], reward[gone] / leaving, onward, states[~gone][onward.indices]))
        inward = moves[~gone][:, gone]
        reward = reward[~gone] + inward @ (reward[gone] / leaving)
        leak = leak[~gone] + inward @ (leak[gone] / leaving)
        moves = moves[~gone][:, ~gone] + inward @ onward
        moves, states = (tril(moves, -1) + triu(moves, 1)).tocsr(), states[~gone]
    for removed, earned, onward, targets in reversed(rounds):
        sources = np.repeat(np.arange(len(removed)), np.diff(onward.indptr))
        values[removed] = earned + np.bincount(sources, onward.data * values[targets], len(removed))
    return values


def _far_apart(moves: Any) -> Bools:
    """Return the states that have fewer neighbours than any of their neighbours has."""
    size, (source, target) = moves.shape[0], moves.nonzero()
    rank = np.bincount(source, minlength=size) + np.bincount(target, minlength=size)
    rank = rank * size + np.random.default_rng(0).permutation(size)
    chosen = np.ones(size, np.bool_)
    chosen[np.where(rank[source] > rank[target], source, target)] = False
    return chosen


def unless_rounding(total: Floats, size_of_terms: Floats) -> Floats:
    """Return the total, or exactly 0 where its terms cancel but for rounding."""
    return np.where(np.abs(total) > ROUNDING / 10 * size_of_terms, total, 0.0)
