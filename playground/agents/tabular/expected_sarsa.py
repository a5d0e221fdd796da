"""Expected Sarsa: average over the next action (Sutton and Barto, section 6.6)."""

from typing import Any

from numpy.random import Generator

from playground.agents.parts.exploration import exploring_value
from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.states import QState
from playground.agents.parts.updates import one_step_record, step_size
from playground.agents.pseudocode import one_step
from playground.agents.records import NONE, Transition, Update
from playground.core.kernels import kernel


@kernel
def learn(agent: QState[Any], step: Transition, rng: Generator) -> Update:
    """Move Q(s,a) toward the reward plus the discounted mean value of the next action."""
    old = agent.q[step.state, step.action]
    future = 0.0 if step.terminated else exploring_value(agent, step.next_state)
    target = step.reward + agent.gamma * future
    alpha = step_size(agent, step.state, step.action)
    new = old + alpha * (target - old)
    agent.q[step.state, step.action] = new
    return one_step_record(agent, step, future, NONE, old, new)


AGENT = q_agent(
    name="expected-sarsa",
    title="Expected Sarsa",
    summary="Averages over the next action, so it learns Sarsa's values with less noise.",
    rule=td_rule("Σ_a′ π(a′|s′) Q(s′,a′)"),
    pseudocode=lambda settings: one_step("Σ_a′ π(a′|s′) Q(s′,a′)"),
    learn=learn,
    estimates="own policy",
)
