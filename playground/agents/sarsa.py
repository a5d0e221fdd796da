"""Sarsa: learn the values of the policy that is acting (Sutton and Barto, section 6.4)."""

from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent, td_rule
from playground.agents.memory import Memory, Transition, Update
from playground.agents.support.updates import one_step_record, step_size
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Any], step: Transition, rng: Generator) -> Update:
    old = memory.q[step.state, step.action]
    future = 0.0 if step.terminated else memory.q[step.next_state, step.next_action]
    target = step.reward + memory.gamma * future
    alpha = step_size(memory, step.state, step.action)
    new = old + alpha * (target - old)
    memory.q[step.state, step.action] = new
    return one_step_record(memory, step, future, step.next_action, old, new)


AGENT = Agent(
    name="sarsa",
    title="Sarsa",
    summary="On-policy: learns from the action that really comes next.",
    rule=td_rule("Q(s′,a′)"),
    learn=learn,
    estimates="behaviour policy",
    needs_next_action=True,
)
