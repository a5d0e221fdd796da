"""Expected Sarsa: average over the next action (Sutton and Barto, section 6.6)."""

from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent, td_rule
from playground.agents.exploration import exploring_value
from playground.agents.memory import NONE, Memory, Transition, Update
from playground.agents.support.updates import one_step_record, step_size
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Any], step: Transition, rng: Generator) -> Update:
    old = memory.q[step.state, step.action]
    future = 0.0 if step.terminated else exploring_value(memory, step.next_state)
    target = step.reward + memory.gamma * future
    alpha = step_size(memory, step.state, step.action)
    new = old + alpha * (target - old)
    memory.q[step.state, step.action] = new
    return one_step_record(memory, step, future, NONE, old, new)


AGENT = Agent(
    name="expected-sarsa",
    title="Expected Sarsa",
    summary="Averages over the next action, so it learns Sarsa's values with less noise.",
    rule=td_rule("Σ π Q(s′,·)"),
    learn=learn,
    estimates="own policy",
)
