"""Semi-gradient Sarsa: Sarsa with weights for a table (Sutton and Barto, section 10.1)."""

from numpy.random import Generator

from playground.agents.approximate.linear import (
    Linear,
    gradient_lines,
    gradient_rule,
    linear_agent,
    value,
)
from playground.agents.parts.states import QState
from playground.agents.parts.updates import target_record
from playground.agents.records import Transition, Update
from playground.approximation.features import feature
from playground.core.kernels import unrolled_kernel


@unrolled_kernel
def learn(agent: QState[Linear], step: Transition, rng: Generator) -> Update:
    """Move the active weights by the TD error, whose target reads the action that comes next."""
    features, weights = agent.extra
    old = value(agent, step.state, step.observation, step.action)
    future = 0.0
    if not step.terminated:
        future = value(agent, step.next_state, step.next_observation, step.next_action)
    td_error = step.reward + agent.gamma * future - old
    alpha = agent.alpha / len(features.pattern)  # the active features share the step size
    new = 0.0
    for k in range(len(features.pattern)):
        index, x = feature(features, step.state, step.observation, k)
        weights[index, step.action] += alpha * td_error * x
        new += weights[index, step.action] * x
    target = target_record(step, step.reward, agent.gamma, future, step.next_action)
    return Update(step.state, step.action, target, old, alpha, new)


AGENT = linear_agent(
    name="semi-gradient-sarsa",
    title="Semi-gradient Sarsa",
    summary="Sarsa on features: one update also moves the values of similar states.",
    rule=gradient_rule("Q(s′,a′)"),
    pseudocode=lambda settings: gradient_lines("Q(s′,a′)"),
    learn=learn,
    estimates="behaviour policy",
    needs_next_action=True,
)
