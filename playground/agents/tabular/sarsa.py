"""Sarsa: learn the values of the policy that is acting (Sutton and Barto, section 6.4)."""

from typing import Any

from numpy.random import Generator

from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.states import QState
from playground.agents.parts.updates import one_step_record, step_size
from playground.agents.pseudocode import one_step
from playground.agents.records import Transition, Update
from playground.core.kernels import kernel


@kernel
def learn(agent: QState[Any], step: Transition, rng: Generator) -> Update:
    """Move Q(s,a) toward the reward plus the discounted value of the action that comes next."""
    old = agent.q[step.state, step.action]
    future = 0.0 if step.terminated else agent.q[step.next_state, step.next_action]
    target = step.reward + agent.gamma * future
    alpha = step_size(agent, step.state, step.action)
    new = old + alpha * (target - old)
    agent.q[step.state, step.action] = new
    return one_step_record(agent, step, future, step.next_action, old, new)


AGENT = q_agent(
    name="sarsa",
    title="Sarsa",
    summary="On-policy: learns from the action that really comes next.",
    rule=td_rule("Q(s′,a′)"),
    pseudocode=lambda settings: one_step("Q(s′,a′)"),
    learn=learn,
    estimates="behaviour policy",
    needs_next_action=True,
)
