"""Semi-gradient Sarsa: Sarsa with weights for a table (Sutton and Barto, section 10.1)."""

from numpy.random import Generator

from playground.agents.linear import Linear, descend, gradient_rule, linear_agent, value
from playground.agents.memory import Memory, Transition, Update
from playground.agents.updates import one_step
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Linear], step: Transition, rng: Generator) -> Update:
    future = 0.0
    if not step.terminated:
        future = value(memory, step.next_state, step.next_point, step.next_action)
    return descend(memory, step, one_step(memory, step, future, step.next_action))


AGENT = linear_agent(
    name="semi-gradient-sarsa",
    title="Semi-gradient Sarsa",
    summary="Sarsa on features: one update also moves the values of similar states.",
    rule=gradient_rule("Q(s′,a′)"),
    learn=learn,
    learns="driver",
    waits=True,
)
