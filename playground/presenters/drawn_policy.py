"""A policy that is being drawn: its exact values, its shortfall, and one greedy improvement."""

from typing import NamedTuple

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.wording import counted, number, sentence
from playground.levels.checks import each_problem
from playground.levels.layers import policy_layers
from playground.levels.model import Level
from playground.presenters.boards import policy_board
from playground.presenters.data import Board, Verdict
from playground.presenters.value_scales import value_scale
from playground.presenters.verdicts import start_worth
from playground.runs.performance import NEARLY_UNDISCOUNTED
from playground.solvers.evaluate import policy_solution
from playground.solvers.policies import UNIFORM, check_finite, named_policy
from playground.solvers.solve import solve
from playground.worlds.load import compile_level
from playground.worlds.world import FiniteWorld


class DrawnPolicy(NamedTuple):
    """A drawn policy's verdict and board, and the actions that would improve it."""

    verdict: Verdict
    world: FiniteWorld | None = None
    board: Board | None = None
    improvement: dict[int, int] | None = None  # the better action, in each state that has one


def first_policy(level: Level) -> str:
    """Return the name of the policy that the Policy page opens with."""
    return next(iter(policy_layers(level)), "mine")


def evaluated(level: Level, name: str) -> DrawnPolicy:
    """Return a level's policy with its exact values. One that it does not have yet acts evenly."""
    for problem in each_problem(level):
        return DrawnPolicy(Verdict("Mend the level first.", sentence(problem.message)))
    world = compile_level(level)
    table, gamma = world.table, world.gamma
    policy = named_policy(world, name if name in policy_layers(level) else UNIFORM, gamma)
    own = ranked = policy_solution(table, gamma, policy)
    if not np.isfinite(own.values).all():  # among endless walks, only a discount tells the better
        ranked = policy_solution(table, NEARLY_UNDISCOUNTED, policy)
    worse = np.flatnonzero(((policy > 0) & ~ranked.optimal).any(axis=1))
    improvement = dict(zip(worse.tolist(), ranked.route[worse].tolist(), strict=True))
    board = policy_board(own.values, policy, world.action_counts, value_scale(world, gamma))
    if world.bounds is None:  # a graph has room for its actions' values too
        board.q = own.q
    try:
        check_finite(world, own.values)
        best = table.start_value(solve(table, gamma).values)
    except PlaygroundError as error:
        return DrawnPolicy(Verdict("No value.", sentence(str(error))), world, board, improvement)
    start = table.start_value(own.values)
    short = best - start > max(1e-10, 1e-6 * min(1, abs(best)))
    apart = (d for d in range(2, 10) if not short or number(start, d) != number(best, d))
    decimals = next(apart, 10)  # as many as tell the two values apart
    worth = start_worth(world, number(start, decimals)).capitalize()
    if short:
        better = f"The best policy makes that {number(best, decimals)}."
        verdict = Verdict("Not the best yet.", f"{worth}. {better}")
    elif improvement:
        elsewhere = f"There is still a better action in {counted(len(improvement), 'other state')}."
        verdict = Verdict("Best from the start.", f"{worth}. {elsewhere}")
    else:
        verdict = Verdict("Optimal.", f"{worth}, and no policy does better from any state.")
    return DrawnPolicy(verdict, world, board, improvement)
