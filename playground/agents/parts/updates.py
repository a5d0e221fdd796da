"""The step size of an update, and its record, from which the window writes out its sums."""

from typing import Any

from playground.agents.parts.states import SAMPLE_MEAN, QState, VState
from playground.agents.records import NONE, Target, Transition, Update
from playground.core.kernels import kernel


@kernel
def target_value(target: Target) -> float:
    """Return the number that a target's operands make."""
    return target.ratio * (target.reward + target.discount * target.future)


@kernel
def target_record(
    step: Transition, rewards: float, discount: float, future: float, next_action: int
) -> Target:
    """Return the operands of the target rewards + discount x future.

    The future value is read in the state after `step`, at `next_action`.
    """
    next_state = NONE if step.terminated else step.next_state
    return Target(rewards, discount, future, next_state, next_action, 1.0)


@kernel
def one_step_record(
    agent: QState[Any], step: Transition, future: float, next_action: int, old: float, new: float
) -> Update:
    """Return the operands of a one-step update, for the update card."""
    target = target_record(step, step.reward, agent.gamma, future, next_action)
    alpha = latest_step_size(agent, step.state, step.action)
    return Update(step.state, step.action, target, old, alpha, new)


@kernel
def step_size(agent: QState[Any] | VState[Any], state: int, action: int) -> float:
    """Return alpha for an update of this value. For the sample mean, the n-th update has 1/n."""
    if agent.alpha == SAMPLE_MEAN:
        agent.updates[state, action] += 1
    return latest_step_size(agent, state, action)


@kernel
def latest_step_size(agent: QState[Any] | VState[Any], state: int, action: int) -> float:
    """Return the alpha that this value's latest update had."""
    if agent.alpha == SAMPLE_MEAN:
        return float(1 / max(1.0, agent.updates[state, action]))
    return agent.alpha
