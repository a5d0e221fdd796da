"""Semi-gradient Q-learning: off-policy, so it may diverge (Sutton and Barto, chapter 11)."""

from numpy.random import Generator

from playground.agents.memory import Memory, Transition, Update
from playground.agents.policy import best_action
from playground.agents.support.linear import Linear, fill_row, gradient_rule, linear_agent, value
from playground.agents.support.updates import target_record
from playground.approximation.features import feature
from playground.kernels import kernel


@kernel
def learn(memory: Memory[Linear], step: Transition, rng: Generator) -> Update:
    features, weights = memory.own
    old = value(memory, step.state, step.point, step.action)
    fill_row(memory, step.next_state, step.next_point)
    best = best_action(memory, memory.q, step.next_state)
    future = 0.0 if step.terminated else memory.q[step.next_state, best]
    td_error = step.reward + memory.gamma * future - old
    alpha = memory.alpha / len(features.pattern)  # the active features share the step size
    new = 0.0
    for k in range(len(features.pattern)):
        index, x = feature(features, step.state, step.point, k)
        weights[index, step.action] += alpha * td_error * x
        new += weights[index, step.action] * x
    target = target_record(step, step.reward, memory.gamma, future, best)
    return Update(step.state, step.action, target, old, alpha, new)


AGENT = linear_agent(
    name="semi-gradient-q",
    title="Semi-gradient Q-learning",
    summary="Q-learning on features: it generalises, and is no longer sure to converge.",
    rule=gradient_rule("max Q(s′,·)"),
    learn=learn,
)
