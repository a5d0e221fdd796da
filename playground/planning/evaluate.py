"""The exact values of given policies, and of the best one that explores."""

import numpy as np

from playground.arrays import Floats, Ints
from playground.planning.backup import action_values
from playground.planning.chains import Equations, chain_of, loops
from playground.planning.improve import exploring, iterate_policies
from playground.planning.solve import checked_gamma, solve
from playground.planning.totals import totals
from playground.planning.undiscounted import NEARLY_ONE
from playground.worlds.table import Table


def policy_q(table: Table, gamma: float, policy: Floats | Ints) -> Floats:
    """The value of each action when `policy` is followed after it.

    With gamma 1, an entry that has no finite value is -inf, +inf or nan.
    """
    gamma, chain = checked_gamma(gamma), chain_of(table, policy)
    values = totals(chain) if gamma == 1 else Equations(chain, gamma).solve(chain.reward)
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
        # Every exploring policy is caught in the same loops. Settle those first.
        circling = loops(chain_of(table, exploring(table, policy, epsilon)))[:-1] >= 0
        if circling.any():
            policy = iterate_policies(table, NEARLY_ONE, policy, epsilon).policy
            worth = totals(chain_of(table, exploring(table, policy, epsilon)))[:-1]
            source = table.pairs // table.width
            settled = (circling | ~np.isfinite(worth))[source]
            reward = np.where(
                settled, np.nan_to_num(worth, posinf=0, neginf=0)[source], table.reward
            )
            problem = table._replace(reward=reward, terminated=table.terminated | settled)
    policy = iterate_policies(problem, gamma, policy, epsilon).policy
    return policy_q(table, gamma, exploring(table, policy, epsilon))


def epsilon_greedy_policy(
    q: Floats, action_counts: Ints, epsilon: float, first_tie: bool
) -> Floats:
    """Each action's probability. Exact ties share the greedy part, unless the first takes it."""
    available = np.arange(q.shape[1]) < action_counts[:, None]
    q = np.where(available & ~np.isnan(q), q, -np.inf)
    greedy = available & (q == q.max(axis=1, keepdims=True))
    if first_tie:
        greedy &= greedy.cumsum(axis=1) == 1
    share: Floats = greedy / np.maximum(greedy.sum(axis=1, keepdims=True), 1)
    return (1 - epsilon) * share + epsilon * available / np.maximum(action_counts, 1)[:, None]
