"""Which actions are best: the one notion that the solver, the planners and the figures share.

Two actions tie if they differ by no more than the rounding of the rewards that add up to their
values. That tolerance shrinks with the distance from the goal, as the differences themselves do.
"""

from typing import NamedTuple

import numpy as np

from playground.core.arrays import Bools, Floats, Ints, evenly
from playground.solvers.backup import action_values, expectation
from playground.solvers.chains import Equations, chain_of, expected_rewards, loops
from playground.solvers.improve import (
    LOOK_AHEAD,
    PATIENCE,
    Evaluation,
    advantages,
    exploring,
    keep_ending,
)
from playground.solvers.paths import (
    any_outcome,
    destinations,
    edges,
    endless,
    head_for,
    last_states,
    steps_to,
)
from playground.solvers.shaping import shaped
from playground.solvers.sweeps import LARGE, run_sweeps
from playground.solvers.totals import loop_totals
from playground.worlds.table import Table

TIE = 1e-13  # of the rewards that add up to an action's value
UNDERFLOW = 1e-280  # floats lose their digits not far below this
VISIBLE = 1e-10  # the least part of those rewards that the goal may be, for a tie to be trusted


class BestActions(NamedTuple):
    """The best actions in each state, and the states that are too close to call."""

    optimal: Bools  # states x actions; in an undecided state, those that cannot be told apart
    undecided: Bools  # per state: too close to call


class ActionComparison(NamedTuple):
    """A comparison of every action of every state, under one policy, in the shaped table."""

    values: Floats
    potential: Floats
    advantage: Floats  # an action's value less its state's
    size: Floats  # the discounted sum of the rewards behind that, all counted as positive
    equations: Equations

    def within(self, tolerance: float) -> Bools:
        """Return the actions that no other beats by more than this part of their sizes."""
        error = tolerance * (self.size + UNDERFLOW)
        best = (self.advantage - error).max(axis=1, keepdims=True)
        return np.asarray(self.advantage + error >= best)


def best_actions(
    table: Table, gamma: float, values: Floats, policy: Ints
) -> tuple[BestActions, Ints]:
    """Return all the best actions, and one for each state.

    `policy` must earn the optimal `values`.
    """
    policy, found = improve_fully(table, gamma, values, policy)
    best = _decided(table, gamma, values, found)
    if gamma == 1:
        earned = found.values + found.potential
        earned[np.abs(earned) <= TIE * found.size.max(axis=1)] = 0.0
        best = best._replace(optimal=_without_losing_loops(table, best.optimal, earned, policy))
    return best, policy


def improve_fully(
    table: Table, gamma: float, values: Floats, policy: Ints, epsilon: float = 0.0
) -> tuple[Ints, ActionComparison]:
    """Improve a nearly best policy until no state has a better action, however far off.

    The policy explores with `epsilon`.
    """
    problem, potential = shaped(table, gamma, values)
    states, large = np.arange(len(values)), len(table.reward) > LARGE
    if large and gamma < 1 and not epsilon:
        policy = _swept(problem, gamma, values - potential, policy)
    rounds = 0
    while True:
        rounds += 1
        found = _compare(problem, gamma, values, potential, exploring(table, policy, epsilon))
        beaten = ~found.within(TIE / 10)[states, policy] & (epsilon < 1)
        improved = np.where(beaten, found.advantage.argmax(axis=1), policy)
        if beaten.any() and not epsilon and (large or rounds > PATIENCE):
            sizes = found.size[states, policy] + UNDERFLOW
            ahead = found.values.copy()
            run_sweeps(problem, gamma, ahead, improved, LOOK_AHEAD, True, sizes=sizes)
        if gamma == 1 and not epsilon:
            improved = keep_ending(problem, improved, policy)
        if np.array_equal(improved, policy):
            return policy, found
        policy = improved
        del found  # or two factorisations would be held at once


def best_before(table: Table, gamma: float, values: Floats, policy: Floats) -> BestActions:
    """Return the best first actions, if the `policy` with these `values` takes all the rest."""
    problem, potential = shaped(table, gamma, values)
    return _decided(table, gamma, values, _compare(problem, gamma, values, potential, policy))


def losing_loops(table: Table, policy: Floats, values: Floats) -> Bools:
    """Return where, with gamma 1, `policy` circles for ever and earns less than `values`."""
    chain = chain_of(table, policy)
    labels = loops(chain)
    earned, swings = (part[:-1] for part in loop_totals(chain, labels))
    enough = (earned >= values) | np.isclose(earned, values, rtol=1e-9, atol=1e-12)
    return np.asarray((labels[:-1] >= 0) & (swings | ~enough))


def _swept(problem: Table, gamma: float, values: Floats, policy: Ints) -> Ints:
    """Return the policy after some sweeps, which cost far less than an evaluation.

    States whose values are faint keep their action.
    """
    clear, swept = np.abs(values) > 1e-4, policy.copy()
    run_sweeps(problem, gamma, values, swept, LOOK_AHEAD, True, sizes=np.abs(values) + 1e-4)
    return np.where(clear, swept, policy)


def _compare(
    problem: Table, gamma: float, values: Floats, potential: Floats, policy: Floats
) -> ActionComparison:
    chain, finite = chain_of(problem, policy), np.isfinite(values)
    if gamma == 1:  # no equation gives the value of a loop, so it keeps the one that it has
        given = (loops(chain) >= 0) | np.append(~finite, False)
        known = np.append(np.where(finite, values.round(13) - potential, 0.0), 0.0)
        chain = chain.stopped_at(given)._replace(reward=np.where(given, known, chain.reward))
    equations = Equations(chain, gamma)
    shifted, remainder = equations.solve_finely(chain.reward)
    advantage, _ = advantages(problem, gamma, Evaluation(policy.argmax(axis=1), shifted, remainder))
    if not finite.all():
        with np.errstate(invalid="ignore"):
            q = action_values(problem, gamma, values)
        advantage = np.where(np.isfinite(q), advantage, np.where(q > 0, np.inf, -np.inf))
    sizes = np.abs(equations.solve(np.abs(chain.reward)))[:-1]
    size = action_values(problem._replace(reward=np.abs(problem.reward)), gamma, sizes)
    return ActionComparison(
        (shifted + remainder)[:-1], potential, advantage, size + sizes[:, None], equations
    )


def _decided(table: Table, gamma: float, values: Floats, found: ActionComparison) -> BestActions:
    """Return the tied actions, and where the goal is too far for a tie to prove anything."""
    tied = found.within(TIE) & table.available
    undecided = _differ(table, tied)
    if not 0 < gamma < 1 or not undecided.any():
        return BestActions(tied, np.zeros_like(undecided))
    size = found.size.max(axis=1, where=tied, initial=0.0)
    underflows = size < UNDERFLOW
    underflows &= steps_to(np.append(~underflows, False), *edges(table, tied))[:-1] >= 0
    goals = last_states(table, tied)
    stake = max(np.abs(values).max(), np.abs(found.values).max())
    # Paying 1 - gamma a step in a goal makes a state worth the discount on its arrival there.
    paid = np.where(np.append(table.action_counts, 0) > 0, 1 - gamma, 1.0) * goals
    hidden = undecided & (found.equations.solve(paid)[:-1] * stake < VISIBLE * size)
    if hidden.any():  # that policy may not head for a goal, where another that ties with it does
        chain = chain_of(table, head_for(table, goals, tied, tied.argmax(axis=1)))
        hidden &= Equations(chain, gamma).solve(paid)[:-1] * stake < VISIBLE * size
    return BestActions(tied, hidden | (undecided & underflows))


def _differ(table: Table, actions: Bools) -> Bools:
    """Return the states in which these actions differ in their next states or rewards."""
    codes = np.random.default_rng(0).random(len(actions) + 1)[destinations(table)]
    differ = np.zeros(len(actions), np.bool_)
    for mean in (expectation(table, codes), expectation(table, table.reward)):
        low = mean.min(axis=1, where=actions, initial=np.inf)
        differ |= mean.max(axis=1, where=actions, initial=-np.inf) - low > TIE
    return differ


def _without_losing_loops(table: Table, tied: Bools, values: Floats, policy: Ints) -> Bools:
    """Drop the tied actions that, with gamma 1, put the goal off for ever and so earn nothing."""
    chosen = np.arange(table.width) == policy[:, None]
    moves = any_outcome(table, destinations(table) != table.pairs // table.width)
    # Staying for nothing is best only where nothing more can be had.
    free = endless(table, tied & (expected_rewards(table) == 0) & (values <= 0)[:, None])
    optimal: Bools = tied & (moves | chosen | free)
    circling = loops(chain_of(table, policy))[:-1] >= 0
    for kept in (chosen | free, chosen):
        losing = losing_loops(table, evenly(optimal), values) & circling
        optimal &= kept | ~losing[:, None]
    return optimal
