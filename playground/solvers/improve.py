"""Policy iteration with exact evaluation: how every solver here makes sure of its answer."""

from typing import NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints, evenly
from playground.core.tasks import raise_if_cancelled
from playground.solvers.backup import ROUNDING, expectation
from playground.solvers.chains import Equations, as_probabilities, chain_of, loops
from playground.solvers.paths import destinations
from playground.solvers.sweeps import LARGE, run_sweeps
from playground.solvers.totals import NoFiniteSolution, loop_totals
from playground.worlds.table import Table

PATIENCE = 60  # rounds, after which compiling pays on a small table too
LOOK_AHEAD = 300  # sweeps


class Evaluation(NamedTuple):
    """A policy and its values, with the remainder that is too small to be added to them."""

    policy: Ints
    values: Floats  # of the states, then of the end
    remainder: Floats  # what the values are too coarse to hold


def iterate_policies(table: Table, gamma: float, policy: Ints, epsilon: float = 0.0) -> Evaluation:
    """Evaluate and improve until nothing is gained, exploring with chance `epsilon`.

    With gamma 1, the first policy must be sure to end, and so is every later one.
    """
    present, rounds = _evaluate(table, gamma, policy, epsilon), 0
    while True:
        raise_if_cancelled()
        rounds += 1
        lead = _leads(table, gamma, present)
        if lead.max() <= 1e-7 / horizon(table, gamma, present.values):  # provably within 1e-7
            break
        improved = np.where(lead.max(axis=1) > 0, lead.argmax(axis=1), present.policy)
        if not epsilon and (len(table.reward) > LARGE or rounds > PATIENCE):
            # Otherwise an improvement would spread by only one state per evaluation.
            look_ahead(table, gamma, lead, improved)
        if not epsilon and gamma == 1:
            improved = keep_ending(table, improved, present.policy)
        better = _evaluate(table, gamma, improved, epsilon)
        gain = (better.values - present.values) + (better.remainder - present.remainder)
        if gain.sum() <= 0:  # rounding alone made the change look good
            break
        present = better
        if gain.max() <= ROUNDING * min(1.0, np.abs(present.values).max()):
            break
    return present


def look_ahead(table: Table, gamma: float, advantage: Floats, policy: Ints) -> None:
    """Improve `policy` by sweeps in which each action pays its advantage.

    These add up only what is left to gain, so they see leads that the values would round away.
    """
    gains = table._replace(reward=advantage.ravel()[table.pairs])
    values, sizes = np.zeros(len(policy)), np.ones(len(policy))
    run_sweeps(gains, gamma, values, policy, LOOK_AHEAD, fast=True, sizes=sizes)


def advantages(table: Table, gamma: float, present: Evaluation) -> tuple[Floats, Floats]:
    """Return each action's value less its state's, and a bound on the rounding error of that."""
    _, values, remainder = present
    source, target = table.pairs // table.width, destinations(table)
    rise = (values[target] - values[source]) + (remainder[target] - remainder[source])
    decay = (1 - gamma) * values[:-1, None]
    advantage = expectation(table, table.reward + gamma * rise) - decay
    error = ROUNDING * (expectation(table, np.abs(table.reward) + np.abs(rise)) + np.abs(decay))
    return np.where(table.available, advantage, -np.inf), error


def keep_ending(table: Table, policy: Ints, ending: Ints) -> Ints:
    """Return `policy`, with the actions of `ending` wherever it would circle for ever.

    Raises `NoFiniteSolution` if such a loop gains reward, since there is then no optimum.
    """
    while True:
        chain = chain_of(table, policy)
        labels = loops(chain)
        circling = (labels[:-1] >= 0) & (policy != ending)
        if not circling.any():
            return policy
        gaining = loop_totals(chain, labels)[0] == np.inf
        if gaining.any():
            raise NoFiniteSolution("above", int(gaining.argmax()))
        policy = np.where(circling, ending, policy)


def exploring(table: Table, policy: Ints, epsilon: float) -> Floats:
    """Return the policy that follows `policy`, but acts at random with chance `epsilon`."""
    return (1 - epsilon) * as_probabilities(table, policy) + epsilon * evenly(table.available)


def _evaluate(table: Table, gamma: float, policy: Ints, epsilon: float) -> Evaluation:
    chain = chain_of(table, exploring(table, policy, epsilon))
    return Evaluation(policy, *Equations(chain, gamma).solve_finely(chain.reward))


def _leads(table: Table, gamma: float, present: Evaluation) -> Floats:
    """Return how much better each action surely is than the policy's own."""
    advantage, error = advantages(table, gamma, present)
    own = np.arange(len(advantage)), present.policy
    lead = advantage - error - np.nan_to_num((advantage + error)[own], neginf=0)[:, None]
    lead[own] = 0.0
    return lead


def horizon(table: Table, gamma: float, values: Floats) -> float:
    """Return the most steps over which a policy that earns these values adds up a lead."""
    if gamma < 1:
        return 1 / (1 - gamma)
    ends = destinations(table) == len(table.action_counts)
    least_cost = -table.reward[~ends].max(initial=-np.inf)
    if least_cost <= 0:
        return np.inf
    return float(1 + (table.reward[ends].max(initial=0.0) - values.min()) / least_cost)
