"""Q-learning: learn the greedy policy while exploring (Sutton and Barto, section 6.5)."""

from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent, td_rule
from playground.agents.memory import Memory, Transition, Update
from playground.agents.policy import best_action
from playground.agents.support.updates import one_step_record, step_size
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Any], step: Transition, rng: Generator) -> Update:
    old = memory.q[step.state, step.action]
    best = best_action(memory, memory.q, step.next_state)
    future = 0.0 if step.terminated else memory.q[step.next_state, best]
    target = step.reward + memory.gamma * future
    alpha = step_size(memory, step.state, step.action)
    new = old + alpha * (target - old)
    memory.q[step.state, step.action] = new
    return one_step_record(memory, step, future, best, old, new)


AGENT = Agent(
    name="q-learning",
    title="Q-learning",
    summary="Off-policy: learns the greedy policy while it explores.",
    rule=td_rule("max Q(s′,·)"),
    learn=learn,
)
