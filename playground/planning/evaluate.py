"""The exact values of given policies, and of the best one that explores."""

import numpy as np

from playground.arrays import Floats, Ints
from playground.planning.backup import action_values
from playground.planning.chains import chain_of, loops
from playground.planning.improve import evenly, exploring, iterate_policies
from playground.planning.solve import checked_gamma, solve
from playground.planning.totals import NEARLY_ONE, policy_values
from playground.worlds.table import Table


def policy_q(table: Table, gamma: float, policy: Floats | Ints) -> Floats:
    """The value of each action when `policy` is followed after it.

    With gamma 1, an entry that has no finite value is -inf, +inf or nan.
    """
    values = policy_values(table, checked_gamma(gamma), policy)
    with np.errstate(invalid="ignore"):
        return action_values(table, gamma, values)


def best_soft_q(table: Table, gamma: float, epsilon: float) -> Floats:
    """`policy_q` of the best epsilon-greedy policy. With epsilon 0 it is `solve`, and may raise."""
    if epsilon == 0:
        return solve(table, gamma).q
    gamma = checked_gamma(gamma)
    policy = solve(table, min(gamma, 0.999)).route
    problem = table
    if gamma == 1:
        problem, policy = _without_loops(table, policy, epsilon)
    policy = iterate_policies(problem, gamma, policy, epsilon).policy
    return policy_q(table, gamma, exploring(table, policy, epsilon))


def _without_loops(table: Table, policy: Ints, epsilon: float) -> tuple[Table, Ints]:
    """All exploring policies are caught in the same loops: do the best there, then end at once."""
    circling = loops(chain_of(table, exploring(table, policy, epsilon)))[:-1] >= 0
    if not circling.any():
        return table, policy
    policy = iterate_policies(table, NEARLY_ONE, policy, epsilon).policy
    worth = policy_values(table, 1.0, exploring(table, policy, epsilon))
    source, finite = table.pairs // table.width, np.isfinite(worth)
    settled = (circling | ~finite)[source]
    reward = np.where(settled, np.where(finite, worth, 0.0)[source], table.reward)
    return table._replace(reward=reward, terminated=table.terminated | settled), policy


def epsilon_greedy_policy(
    q: Floats, action_counts: Ints, epsilon: float, first_tie: bool
) -> Floats:
    """Each action's probability. Exact ties share the greedy part, unless the first takes it."""
    available = np.arange(q.shape[1]) < action_counts[:, None]
    q = np.where(available & ~np.isnan(q), q, -np.inf)
    greedy = available & (q == q.max(axis=1, keepdims=True))
    if first_tie:
        greedy &= greedy.cumsum(axis=1) == 1
    return (1 - epsilon) * evenly(greedy) + epsilon * evenly(available)
