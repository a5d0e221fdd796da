"""The action-value method: estimate each arm's mean reward (Sutton and Barto, section 2.2)."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Uncertainty
from playground.agents.bandits import SHORT_SIGHTED
from playground.agents.parts.exploration import UCB, upper_bound
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import STRATEGIC, TABULAR_ALPHA
from playground.agents.parts.states import SAMPLE_MEAN, QState
from playground.agents.parts.updates import step_size
from playground.agents.pseudocode import Line, reads, toward, updates
from playground.agents.records import NONE, Target, Transition, Update
from playground.core.arrays import Floats
from playground.core.kernels import kernel
from playground.core.parameters import Settings

RULE = "{Q(s,a)} ← {Q(s,a)} + α [ r − {Q(s,a)} ]"


@kernel
def learn(agent: QState[Floats], step: Transition, rng: Generator) -> Update:
    """Move the estimate of the arm that was pulled toward its reward."""
    return update_estimate(agent, agent.extra, step, step_size(agent, step.state, step.action))


@kernel
def update_estimate(agent: QState[Any], variance: Floats, step: Transition, alpha: float) -> Update:
    """Move an estimate toward the reward, and follow its variance, where a reward's is 1."""
    pair = step.state, step.action
    old = agent.q[pair]
    agent.q[pair] = old + alpha * (step.reward - old)
    variance[pair] = (1 - alpha) * (1 - alpha) * variance[pair] + alpha * alpha
    target = Target(step.reward, 0.0, 0.0, NONE, NONE, 1.0)
    return Update(step.state, step.action, target, old, alpha, agent.q[pair])


def uncertainty(agent: QState[Floats], state: int) -> Uncertainty:
    deviations = np.sqrt(agent.extra[state])
    if agent.strategy != UCB:
        return Uncertainty(deviations)
    bounds = [upper_bound(agent, state, arm) for arm in range(agent.action_counts[state])]
    return Uncertainty(deviations, np.array(bounds), "upper bound")


def explain(agent: QState[Floats], step: Transition, update: Update) -> Explanation:
    if agent.alpha != SAMPLE_MEAN:
        return Explanation("With a constant α, recent rewards count most.")
    count = agent.updates[step.state, step.action]
    return Explanation(f"α is 1/{count:,.0f}, so Q is the mean of this action's rewards so far.")


def pseudocode(settings: Settings) -> list[Line]:
    counting = [reads("α = 1 / the times that a was taken")] if settings["alpha"] == "1/n" else []
    return [*counting, updates(toward("Q(s,a)", "r"))]


AGENT = q_agent(
    name="action-value",
    title="Action-value method",
    summary="For bandits: estimates each arm's mean reward, and mostly pulls the best so far.",
    rule=RULE,
    pseudocode=pseudocode,
    learn=learn,
    parameters=(replace(TABULAR_ALPHA, default="1/n"), *STRATEGIC),
    defaults=lambda world, chosen: {},
    keeps_defaults=("alpha",),
    explain=explain,
    uncertainty=uncertainty,
    init_extra=lambda world, settings: np.ones(world.q_shape),
    transfer=lambda old, new, states: states.copy_rows(old.extra, new.extra),
    weakness=SHORT_SIGHTED,
    takes_gamma=False,
)
