"""Q-learning: learn the greedy policy while exploring (Sutton and Barto, section 6.5)."""

from typing import Any

from numpy.random import Generator

from playground.agents.parts.greedy import best_action
from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.states import QState
from playground.agents.parts.updates import one_step_record, step_size
from playground.agents.pseudocode import one_step
from playground.agents.records import Transition, Update
from playground.core.kernels import kernel


@kernel
def learn(agent: QState[Any], step: Transition, rng: Generator) -> Update:
    """Move Q(s,a) toward the reward plus the discounted value of the best next action."""
    old = agent.q[step.state, step.action]
    best = best_action(agent, agent.q, step.next_state)
    future = 0.0 if step.terminated else agent.q[step.next_state, best]
    target = step.reward + agent.gamma * future
    alpha = step_size(agent, step.state, step.action)
    new = old + alpha * (target - old)
    agent.q[step.state, step.action] = new
    return one_step_record(agent, step, future, best, old, new)


AGENT = q_agent(
    name="q-learning",
    title="Q-learning",
    summary="Off-policy: learns the greedy policy while it explores.",
    rule=td_rule("max_a′ Q(s′,a′)"),
    pseudocode=lambda settings: one_step("max_a′ Q(s′,a′)"),
    learn=learn,
)
