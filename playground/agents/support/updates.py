"""The record of an update, from which the window writes out its sums."""

from typing import Any

from playground.agents.memory import NONE, Memory, Target, Transition, Update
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
    return Update(step.state, step.action, target, old, memory.alpha, new)
