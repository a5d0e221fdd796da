"""The exact values of given policies, and of the best one that explores."""

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.solvers.backup import action_values
from playground.solvers.best_actions import best_before, improve_fully
from playground.solvers.chains import chain_of, loops
from playground.solvers.improve import exploring, iterate_policies
from playground.solvers.solve import Solution, solve
from playground.solvers.totals import NEARLY_ONE, policy_values
from playground.worlds.table import Table
from playground.worlds.world import checked_gamma


def policy_q(table: Table, gamma: float, policy: Floats | Ints) -> Floats:
    """Return the value of each action when `policy` is followed after it.

    With gamma 1, an entry that has no finite value is -inf, +inf or nan.
    """
    values = policy_values(table, checked_gamma(gamma), policy)
    with np.errstate(invalid="ignore"):
        return action_values(table, gamma, values)


def policy_solution(table: Table, gamma: float, policy: Floats) -> Solution:
    """Return the values of a fixed policy, and the best first actions if it takes all the rest."""
    values = policy_values(table, checked_gamma(gamma), policy)
    with np.errstate(invalid="ignore"):
        q = action_values(table, gamma, values)
    optimal, undecided = best_before(table, gamma, values, policy)
    return Solution(values, q, optimal, undecided, optimal.argmax(axis=1))


def best_soft_policy(table: Table, gamma: float, epsilon: float) -> Floats:
    """Return the probabilities of the best epsilon-greedy policy, for an epsilon above 0."""
    gamma = checked_gamma(gamma)
    policy = solve(table, min(gamma, 0.999)).route
    problem = table
    if gamma == 1:
        problem, policy = _without_loops(table, policy, epsilon)
    policy, values, _ = iterate_policies(problem, gamma, policy, epsilon)
    return exploring(table, improve_fully(problem, gamma, values[:-1], policy, epsilon)[0], epsilon)


def _without_loops(table: Table, policy: Ints, epsilon: float) -> tuple[Table, Ints]:
    """Return a table that ends, at their best value, the loops that no policy escapes."""
    circling = loops(chain_of(table, exploring(table, policy, epsilon)))[:-1] >= 0
    if not circling.any():
        return table, policy
    policy = iterate_policies(table, NEARLY_ONE, policy, epsilon).policy
    worth = policy_values(table, 1.0, exploring(table, policy, epsilon))
    source, finite = table.pairs // table.width, np.isfinite(worth)
    settled = (circling | ~finite)[source]
    reward = np.where(settled, np.where(finite, worth, 0.0)[source], table.reward)
    return table._replace(reward=reward, terminated=table.terminated | settled), policy
