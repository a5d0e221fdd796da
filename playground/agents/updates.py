"""The one update that every tabular rule makes: move a value part of the way to a target."""

from typing import Any

from playground.agents.memory import NONE, Memory, Target, Transition, Update
from playground.arrays import Floats
from playground.kernels import kernel


@kernel
def worth(target: Target) -> float:
    return target.ratio * (target.reward + target.discount * target.future)


@kernel
def move_toward(q: Floats, state: int, action: int, target: Target, alpha: float) -> Update:
    old = q[state, action]
    q[state, action] = old + alpha * (worth(target) - old)
    return Update(state, action, target, old, alpha, q[state, action])


@kernel
def one_step(memory: Memory[Any], step: Transition, future: float, next_action: int) -> Target:
    """reward + gamma x future, where the future was read at the next state and `next_action`."""
    next_state = NONE if step.terminated else step.next_state
    return Target(step.reward, memory.gamma, future, next_state, next_action, 1.0)


@kernel
def td_update(memory: Memory[Any], step: Transition, future: float, next_action: int) -> Update:
    target = one_step(memory, step, future, next_action)
    return move_toward(memory.q, step.state, step.action, target, memory.alpha)


@kernel
def one_step_earlier(target: Target, reward: float, gamma: float) -> Target:
    """The same return, seen from the step before: reward + gamma x target."""
    rewards, discount = reward + gamma * target.reward, gamma * target.discount
    return Target(rewards, discount, target.future, target.state, target.action, target.ratio)
