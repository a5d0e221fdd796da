"""What `solve` is asked for: the values of the best policy or a fixed one, in full or in part."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.agents.dynamic_programming.planners import ValueIteration
from playground.agents.dynamic_programming.policy_evaluation import PolicyEvaluation
from playground.core.arrays import Floats, Ints, evenly
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.solvers.evaluate import policy_solution
from playground.solvers.policies import POLICY, check_finite, named_policy, policy_names
from playground.solvers.solve import METHODS, SWEEPS, NoFiniteSolution, Solution, solve
from playground.worlds.table import Table
from playground.worlds.world import FiniteWorld

SWEEP_COUNT = Parameter(
    "sweeps", "Sweeps", 0, "Stop after so many sweeps from zero", 0, 100_000, step=0
)


class PlannedAnswer(NamedTuple):
    """The values that `solve` was asked for, and the fixed policy that they belong to, if any."""

    solution: Solution  # `optimal` marks the actions that the policy takes
    policy: Floats | Ints  # that a sample path follows


def answer(
    world: FiniteWorld,
    gamma: float,
    method: str = METHODS[0],
    sweep: str | None = None,
    policy: str | None = None,
    sweeps: int | None = None,
) -> PlannedAnswer:
    """Return the values of the best policy or of a named one, exactly or after so many sweeps.

    Counted `sweeps` are synchronous, as exercises have them, unless `sweep` says otherwise.
    """
    table, fixed = world.table, None
    for flag, given in (("sweep", sweep), ("sweeps", sweeps), ("policy", policy)):
        if given is not None and method != METHODS[0]:
            raise PlaygroundError(f"{flag} goes with --method {METHODS[0]}")
    if policy is not None:
        name = replace(POLICY, choices=policy_names(world)).check(policy)
        fixed = named_policy(world, name, gamma)
    if sweeps is not None:
        return _after_sweeps(table, gamma, SWEEP_COUNT.check(sweeps), sweep or SWEEPS[1], fixed)
    if fixed is not None:
        exact = policy_solution(table, gamma, fixed)
        check_finite(world, exact.values)
        return _answer(exact.values, exact.q, fixed)
    try:
        solution = solve(table, gamma, method, sweep or SWEEPS[0])
    except NoFiniteSolution as error:
        raise PlaygroundError(error.naming(world.state_name(error.state))) from error
    return PlannedAnswer(solution, solution.route)


def _after_sweeps(
    table: Table, gamma: float, sweeps: int, sweep: str, fixed: Floats | None
) -> PlannedAnswer:
    """Return V_k and its greedy actions, from the planner that `render` draws."""
    planner = (
        ValueIteration(table, gamma, sweep)
        if fixed is None
        else PolicyEvaluation(table, gamma, fixed, sweep)
    )
    planner.sweep_exactly(sweeps)
    followed = evenly(planner.greedy) if fixed is None else fixed
    return _answer(planner.values, planner.q, followed)


def _answer(values: Floats, q: Floats, followed: Floats) -> PlannedAnswer:
    undecided = np.zeros(len(values), np.bool_)
    return PlannedAnswer(
        Solution(values, q, followed > 0, undecided, followed.argmax(axis=1)), followed
    )
