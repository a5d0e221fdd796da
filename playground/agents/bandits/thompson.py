"""Thompson sampling, for normal rewards of variance 1 (Sutton and Barto, section 2.10).

The agent's belief about each arm's mean is a normal distribution, the posterior, whose mean is Q.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Uncertainty
from playground.agents.bandits import SHORT_SIGHTED
from playground.agents.bandits.action_value import RULE, update_estimate
from playground.agents.parts.greedy import best_action
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import GAMMA, INITIAL_Q
from playground.agents.parts.states import QState
from playground.agents.pseudocode import reads, toward, updates
from playground.agents.records import StateMap, Transition, Update
from playground.core.arrays import Floats, Observation
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.core.wording import number
from playground.worlds.bandit import ARM_MEAN
from playground.worlds.world import World

PRIOR_SD = Parameter(
    "prior_sd",
    "Prior SD",
    1.0,
    "The standard deviation of its belief about an arm that it has not pulled",
    1e-3,
    1e3,
    step=0,
    live=False,
)


class Posterior(NamedTuple):
    """The variance of the belief about each mean, and the latest draw from each belief."""

    variance: Floats
    draws: Floats


@kernel
def act(
    agent: QState[Posterior], state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    """Draw a mean from the belief about each arm, and pull the arm with the highest draw."""
    variance, draws = agent.extra
    for arm in range(agent.action_counts[state]):
        deviation = math.sqrt(variance[state, arm])
        draws[state, arm] = agent.q[state, arm] + deviation * rng.standard_normal()
    arm = best_action(agent, draws, state)
    return arm, agent.q[state, arm] < agent.q[state, best_action(agent, agent.q, state)]


@kernel
def learn(agent: QState[Posterior], step: Transition, rng: Generator) -> Update:
    """Update the belief about the arm that was pulled."""
    variance = agent.extra.variance[step.state, step.action]
    alpha = variance / (variance + 1)  # by Bayes' rule
    return update_estimate(agent, agent.extra.variance, step, alpha)


def init_extra(world: World, settings: Settings) -> Posterior:
    prior = PRIOR_SD.value_in(settings) ** 2
    return Posterior(np.full(world.q_shape, prior), np.full(world.q_shape, np.nan))


def transfer(old: QState[Posterior], new: QState[Posterior], states: StateMap) -> None:
    states.copy_rows(old.extra.variance, new.extra.variance)


def uncertainty(agent: QState[Posterior], state: int) -> Uncertainty:
    variance, draws = agent.extra
    return Uncertainty(np.sqrt(variance[state]), draws[state].copy(), "latest draw")


def explain(agent: QState[Posterior], step: Transition, update: Update) -> Explanation:
    deviation = number(math.sqrt(agent.extra.variance[step.state, step.action]), 3)
    return Explanation(f"Its belief about this action now has a standard deviation of {deviation}.")


AGENT = q_agent(
    name="thompson",
    title="Thompson sampling",
    summary="For bandits: draws a guess from its belief about each arm, and pulls the highest.",
    rule=RULE,
    choice=lambda settings: "the highest of one draw from each belief",
    pseudocode=lambda settings: [
        reads("α = σ² / (σ² + 1), for the belief's variance σ²"),
        updates(toward("Q(s,a)", "r")),
        updates("σ² ← (1 − α) σ²"),
    ],
    act=act,
    learn=learn,
    parameters=(PRIOR_SD, replace(INITIAL_Q, label="Prior mean"), GAMMA),
    defaults=lambda world, chosen: {"initial_q": ARM_MEAN.value_in(chosen)},
    explain=explain,
    uncertainty=uncertainty,
    init_extra=init_extra,
    transfer=transfer,
    is_sound=lambda agent, time: bool((agent.extra.variance >= 0).all()),
    policy=None,  # the chance that a draw is the highest has no closed form
    probability=None,
    epsilon=lambda agent: None,
    weakness=SHORT_SIGHTED,
    takes_gamma=False,
)
