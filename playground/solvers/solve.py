"""Optimal values and a best route, for any table and any gamma from 0 to 1.

Value iteration starts below the true values and sweeps in alternating directions, until the
contraction bound proves its accuracy. On a small table, or where that bound is out of reach, policy
iteration finishes the work.
"""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.core.errors import PlaygroundError
from playground.solvers import undiscounted
from playground.solvers.backup import ROUNDING, action_values, expectation
from playground.solvers.best_actions import best_actions
from playground.solvers.chains import chain_of, loops
from playground.solvers.improve import (
    Evaluation,
    advantages,
    horizon,
    iterate_policies,
    keep_ending,
    look_ahead,
)
from playground.solvers.paths import head_for, head_for_end, last_states, sure_to_end
from playground.solvers.sweeps import LARGE, run_sweeps
from playground.solvers.totals import NoFiniteSolution, policy_values
from playground.worlds.table import Table
from playground.worlds.world import checked_gamma

__all__ = [
    "ACCURACY",
    "METHODS",
    "SWEEPS",
    "NoFiniteSolution",
    "Solution",
    "optimal_values",
    "solve",
]

METHODS = ("value-iteration", "policy-iteration")
SWEEPS = ("in-place", "synchronous")
ACCURACY = 1e-6
SHORT_SIGHTED = 0.995  # a gamma up to which sweeps alone prove their accuracy soon


@dataclass(frozen=True, eq=False)
class Solution:
    """The exact values of a table, and its best actions."""

    values: Floats
    q: Floats
    optimal: Bools  # the best actions; in an undecided state, those that cannot be told apart
    undecided: Bools  # per state: too close to call
    route: Ints  # per state, an action that earns the value, and that arrives if any such does


def solve(
    table: Table, gamma: float, method: str = "value-iteration", sweep: str = "in-place"
) -> Solution:
    """Return the optimal values, Q-values and best actions.

    Raises `NoFiniteSolution` if gamma is 1 and some value is unbounded or oscillates.
    """
    values, policy = optimal_values(table, gamma, method, sweep)
    (optimal, undecided), policy = best_actions(table, gamma, values, policy)
    route = _route(table, gamma, values, optimal, policy)
    return Solution(values, action_values(table, gamma, values), optimal, undecided, route)


def optimal_values(
    table: Table, gamma: float, method: str = "value-iteration", sweep: str = "in-place"
) -> tuple[Floats, Ints]:
    """Return values within ACCURACY of the optimal ones, and a policy that earns them."""
    gamma = checked_gamma(gamma)
    check_choice("method", method, METHODS)
    check_choice("sweep", sweep, SWEEPS)
    best_loops = undiscounted.find_best_loops(table) if gamma == 1 else None
    problem = undiscounted.sure_to_finish(table, best_loops) if best_loops else table
    policy = head_for_end(problem, problem.available, np.zeros_like(table.action_counts))
    if method == "value-iteration":
        values, policy = _iterate_values(problem, gamma, policy, sweep)
    else:
        values, policy = _iterate_policies(problem, gamma, policy)

    q = action_values(table, gamma, values)
    best = np.where(table.available, q, -np.inf).max(axis=1, keepdims=True)
    loss = np.where(table.available, best - q, np.inf)
    # A small loss at every step adds up, so a policy has less leeway than ACCURACY.
    rounding = ROUNDING * (np.abs(values)[:, None] + expectation(table, np.abs(table.reward)))
    tied = loss <= ACCURACY / 10 / horizon(table, gamma, values) + rounding
    if best_loops:
        return values, undiscounted.earning_policy(table, best_loops, values, tied, policy)
    # Where the goal is too far away to show in these values, the way to it is the best guess.
    lost = (tied == table.available).all(axis=1)
    return values, np.where(lost, head_for(table, last_states(table, tied), tied, policy), policy)


def check_choice(name: str, choice: str, choices: tuple[str, ...]) -> None:
    if choice not in choices:
        raise PlaygroundError(f"{name} must be {' or '.join(choices)}, not {choice!r}")


def _iterate_values(table: Table, gamma: float, first: Ints, sweep: str) -> tuple[Floats, Ints]:
    """Sweep until the values are provably close, or else finish by exact evaluation."""
    # From below, a backup prefers the states that the goal's value has reached, so it spreads fast.
    if gamma <= SHORT_SIGHTED:
        values, sweeps = _pessimistic_values(table, gamma), 3000
    else:
        values, sweeps = policy_values(table, gamma, first), 200
    large, policy = len(table.reward) > LARGE, first.copy()
    if not large:
        sweeps = 4000 // (len(table.reward) + 200)  # a few milliseconds, uncompiled
    if run_sweeps(table, gamma, values, policy, sweeps, large, sweep == "synchronous") and large:
        return values, policy
    if large:
        swept = Evaluation(policy, np.append(values, 0.0), np.zeros(len(values) + 1))
        look_ahead(table, gamma, advantages(table, gamma, swept)[0], policy)
    if gamma == 1:
        policy = keep_ending(table, policy, first)
    return _iterate_policies(table, gamma, policy)


def _iterate_policies(table: Table, gamma: float, first: Ints) -> tuple[Floats, Ints]:
    policy, values, remainder = iterate_policies(table, gamma, first)
    return (values + remainder)[:-1], policy


def _pessimistic_values(table: Table, gamma: float) -> Floats:
    acting = table.action_counts > 0
    reward = np.where(table.available, expectation(table, table.reward), -np.inf).max(axis=1)
    return np.where(acting, reward[acting].min(initial=0.0) / (1 - gamma), 0.0)


def _route(table: Table, gamma: float, values: Floats, tied: Bools, policy: Ints) -> Ints:
    """Return, of each state's tied actions, one that is sure to arrive, or else one that may."""
    if tied.sum(axis=1).max() <= 1:
        return policy
    route = head_for_end(table, tied, head_for(table, last_states(table, tied), tied, policy))
    sure = sure_to_end(table, tied)
    if not np.array_equal(sure, tied):
        route = head_for_end(table, sure, route)
    # Over a very long episode even rounding adds up, and a tie may prove to be none.
    rounding = ROUNDING * np.abs(values).max()
    risky = rounding > ACCURACY / 10 / horizon(table, gamma, values)
    if risky and not np.array_equal(route, policy):
        if len(table.reward) > LARGE and gamma < 1 and loops(chain_of(table, policy)).max() < 0:
            return policy  # it is sure to arrive too, and needs no factorisation to prove it best
        earned = policy_values(table, gamma, route)
        if not (earned >= values - ACCURACY / 2 - rounding).all():
            return policy
    return route
