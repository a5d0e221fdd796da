"""Expected Sarsa: average over the next action (Sutton and Barto, section 6.6)."""

from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent, td_rule
from playground.agents.memory import NONE, Memory, Transition, Update
from playground.agents.policy import epsilon_now, expected_value
from playground.agents.updates import td_update
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Any], step: Transition, rng: Generator) -> Update:
    epsilon = epsilon_now(memory)
    future = 0.0 if step.terminated else expected_value(memory, step.next_state, epsilon)
    return td_update(memory, step, future, NONE)


AGENT = Agent(
    name="expected-sarsa",
    title="Expected Sarsa",
    summary="Averages over the next action, so it learns Sarsa's values with less noise.",
    rule=td_rule("Σ π Q(s′,·)"),
    learn=learn,
    learns="own policy",
)
