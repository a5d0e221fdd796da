"""What `solve` is asked for: the values of the best policy or a fixed one, in full or in part."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.arrays import Floats, Ints, evenly
from playground.errors import PlaygroundError
from playground.kernels import compiled
from playground.parameters import Parameter
from playground.planning.backup import action_values, back_up, back_up_policy
from playground.planning.evaluate import policy_solution
from playground.planning.policies import POLICY, check_finite, named_policy, policy_names
from playground.planning.solve import METHODS, SWEEPS, NoFiniteSolution, Solution, solve
from playground.tasks import check_in
from playground.worlds.table import Table
from playground.worlds.world import FiniteWorld

SWEEP_COUNT = Parameter(
    "sweeps", "Sweeps", 0, "Stop after so many sweeps from zero", 0, 100_000, step=0
)
WORTH_COMPILING = 300_000  # outcomes, over all sweeps


class Answer(NamedTuple):
    solution: Solution  # `optimal` marks the actions that the policy takes
    policy: Floats | Ints  # that a sample path follows


def answer(
    world: FiniteWorld,
    gamma: float,
    method: str = METHODS[0],
    sweep: str | None = None,
    policy: str | None = None,
    sweeps: int | None = None,
) -> Answer:
    """Counted `sweeps` are synchronous, as exercises have them, unless `sweep` says otherwise."""
    table, fixed = world.table, None
    for flag, given in (("sweep", sweep), ("sweeps", sweeps), ("policy", policy)):
        if given is not None and method != METHODS[0]:
            raise PlaygroundError(f"{flag} goes with --method {METHODS[0]}")
    if policy is not None:
        name = replace(POLICY, choices=policy_names(world)).check(policy)
        fixed = named_policy(world, name, gamma)
    if sweeps is not None:
        values = swept_values(table, gamma, SWEEP_COUNT.check(sweeps), sweep or SWEEPS[1], fixed)
        q = action_values(table, gamma, values)
    elif fixed is not None:
        exact = policy_solution(table, gamma, fixed)
        values, q = exact.values, exact.q
        check_finite(world, values)
    else:
        try:
            solution = solve(table, gamma, method, sweep or SWEEPS[0])
        except NoFiniteSolution as error:
            raise PlaygroundError(error.naming(world.state_name(error.state))) from error
        return Answer(solution, solution.route)
    if fixed is None:
        best = np.where(table.available, q, -np.inf).max(axis=1, keepdims=True)
        fixed = evenly(table.available & np.isclose(q, best, rtol=1e-13, atol=0))
    undecided = np.zeros(len(values), np.bool_)
    return Answer(Solution(values, q, fixed > 0, undecided, fixed.argmax(axis=1)), fixed)


def swept_values(
    table: Table, gamma: float, sweeps: int, sweep: str, policy: Floats | None
) -> Floats:
    """V_k: of value iteration, or of evaluating the `policy`."""
    values, q = np.zeros(len(table.action_counts)), np.zeros(table.available.shape)
    states, actions = np.flatnonzero(table.action_counts), np.zeros_like(table.action_counts)
    large = sweeps * len(table.reward) > WORTH_COMPILING
    best = compiled(back_up) if large else back_up
    mean = compiled(back_up_policy) if large else back_up_policy
    for _ in range(sweeps):
        check_in()
        source = values.copy() if sweep == "synchronous" else values
        if policy is None:
            best(table, gamma, states, source, values, q, actions, True)
        else:
            mean(table, gamma, states, source, values, q, policy)
    return values
