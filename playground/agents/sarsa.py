"""Sarsa: learn the values of the policy that is acting (Sutton and Barto, section 6.4)."""

from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent, td_rule
from playground.agents.memory import Memory, Transition, Update
from playground.agents.updates import td_update
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Any], step: Transition, rng: Generator) -> Update:
    future = 0.0 if step.terminated else memory.q[step.next_state, step.next_action]
    return td_update(memory, step, future, step.next_action)


AGENT = Agent(
    name="sarsa",
    title="Sarsa",
    summary="On-policy: learns from the action that really comes next.",
    rule=td_rule("Q(s′,a′)"),
    learn=learn,
    learns="driver",
    waits=True,
)
