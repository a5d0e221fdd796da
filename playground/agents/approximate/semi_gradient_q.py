"""Semi-gradient Q-learning: off-policy, so it may diverge (Sutton and Barto, chapter 11)."""

from numpy.random import Generator

from playground.agents.approximate.linear import (
    Linear,
    fill_row,
    gradient_lines,
    gradient_rule,
    linear_agent,
    value,
)
from playground.agents.parts.greedy import best_action
from playground.agents.parts.states import QState
from playground.agents.parts.updates import target_record
from playground.agents.records import Transition, Update
from playground.approximation.features import feature
from playground.core.kernels import unrolled_kernel


@unrolled_kernel
def learn(agent: QState[Linear], step: Transition, rng: Generator) -> Update:
    """Move the active weights by the TD error, whose target reads the best next action."""
    features, weights = agent.extra
    old = value(agent, step.state, step.observation, step.action)
    fill_row(agent, step.next_state, step.next_observation)
    best = best_action(agent, agent.q, step.next_state)
    future = 0.0 if step.terminated else agent.q[step.next_state, best]
    td_error = step.reward + agent.gamma * future - old
    alpha = agent.alpha / len(features.pattern)  # the active features share the step size
    new = 0.0
    for k in range(len(features.pattern)):
        index, x = feature(features, step.state, step.observation, k)
        weights[index, step.action] += alpha * td_error * x
        new += weights[index, step.action] * x
    target = target_record(step, step.reward, agent.gamma, future, best)
    return Update(step.state, step.action, target, old, alpha, new)


AGENT = linear_agent(
    name="semi-gradient-q",
    title="Semi-gradient Q-learning",
    summary="Q-learning on features: it generalises, and is no longer sure to converge.",
    rule=gradient_rule("max_a′ Q(s′,a′)"),
    pseudocode=lambda settings: gradient_lines("max_a′ Q(s′,a′)"),
    learn=learn,
)
