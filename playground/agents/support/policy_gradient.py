"""What REINFORCE and actor-critic share: a softmax policy, and one step along its gradient.

`memory.q` holds the policy's preferences h(s,a) in place of action values.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from numpy.random import Generator

from playground.agents.agent import ALPHA, Agent, GradientStep, state_value
from playground.agents.exploration import (
    softmax_action,
    softmax_policy,
    softmax_probability,
    softmax_sum,
)
from playground.agents.fixed_policy import transfer_values
from playground.agents.memory import Memory
from playground.arrays import Point
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World

POLICY_ALPHA = replace(ALPHA, default=0.1, help="How far the policy moves along its gradient")
ALPHA_V = replace(ALPHA, name="alpha_v", label="Step size of V", default=0.1, symbol="")


@kernel
def act(memory: Memory[Any], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    return softmax_action(memory, state, 1.0, rng), False


@kernel
def probability(memory: Memory[Any], state: int, action: int) -> float:
    return softmax_probability(memory, state, action, 1.0)


@kernel
def ascend(memory: Memory[Any], state: int, action: int, discount: float, error: float) -> None:
    """h <- h + alpha x discount x error x the gradient of ln pi(action | state).

    That gradient is 1 - pi for the action that was taken, and -pi for each of the others.
    """
    h, record = memory.q, memory.own.gradient_step
    top, total = softmax_sum(memory, state, 1.0)
    for other in range(memory.action_counts[state]):
        old = h[state, other]
        pi = math.exp(old - top) / total
        gradient = 1 - pi if other == action else -pi
        h[state, other] = old + memory.alpha * discount * error * gradient
        if other == action:
            record[0], record[1], record[2], record[3] = old, memory.alpha, discount, error
            record[4], record[5] = pi, h[state, other]


def policy_learner(own_memory: Callable[[World, Settings], Any], **declared: Any) -> Agent:
    """Its own memory has `v`, and `gradient_step` with room for the six numbers of one."""
    shared: dict[str, Any] = {
        "learns": "policy",
        "act": act,
        "probability": probability,
        "policy": lambda h, memory: softmax_policy(h, memory.action_counts),
        "value": state_value,
        "state_values": lambda memory: memory.own.v,
        "gradient_step": lambda memory: GradientStep(*memory.own.gradient_step.tolist()),
        "transfer": transfer_values,
    }
    return Agent(own_memory=own_memory, **shared | declared)
