"""Semi-gradient Q-learning: off-policy, so it may diverge (Sutton and Barto, chapter 11)."""

from numpy.random import Generator

from playground.agents.linear import Linear, descend, gradient_rule, linear_agent, look
from playground.agents.memory import Memory, Transition, Update
from playground.agents.policy import best_action
from playground.agents.updates import one_step
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Linear], step: Transition, rng: Generator) -> Update:
    look(memory, step.next_state, step.next_point)
    best = best_action(memory, memory.q, step.next_state)
    future = 0.0 if step.terminated else memory.q[step.next_state, best]
    return descend(memory, step, one_step(memory, step, future, best))


AGENT = linear_agent(
    name="semi-gradient-q",
    title="Semi-gradient Q-learning",
    summary="Q-learning on features: it generalises, and is no longer sure to converge.",
    rule=gradient_rule("max Q(s′,·)"),
    learn=learn,
)
