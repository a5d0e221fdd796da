"""The step size of an update, and its record, from which the window writes out its sums."""

from typing import Any

from playground.agents.memory import NONE, SAMPLE_MEAN, Memory, Target, Transition, Update
from playground.kernels import kernel


@kernel
def target_value(target: Target) -> float:
    return target.ratio * (target.reward + target.discount * target.future)


@kernel
def target_record(
    step: Transition, rewards: float, discount: float, future: float, next_action: int
) -> Target:
    """rewards + discount x future, with the future read after `step`, at `next_action`."""
    next_state = NONE if step.terminated else step.next_state
    return Target(rewards, discount, future, next_state, next_action, 1.0)


@kernel
def one_step_record(
    memory: Memory[Any], step: Transition, future: float, next_action: int, old: float, new: float
) -> Update:
    """Of an update toward reward + gamma x future."""
    target = target_record(step, step.reward, memory.gamma, future, next_action)
    alpha = latest_step_size(memory, step.state, step.action)
    return Update(step.state, step.action, target, old, alpha, new)


@kernel
def step_size(memory: Memory[Any], state: int, action: int) -> float:
    """Alpha for an update of this value. For the sample mean, the n-th update has 1/n."""
    if memory.alpha == SAMPLE_MEAN:
        memory.updates[state, action] += 1
    return latest_step_size(memory, state, action)


@kernel
def latest_step_size(memory: Memory[Any], state: int, action: int) -> float:
    if memory.alpha == SAMPLE_MEAN:
        return float(1 / max(1.0, memory.updates[state, action]))
    return memory.alpha
