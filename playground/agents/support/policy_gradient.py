"""What REINFORCE and actor-critic share: a softmax policy, and one step along its gradient.

`memory.q` holds the policy's preferences h(s,a) in place of action values.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from playground.agents.agent import ALPHA, Agent, GradientStep, state_value
from playground.agents.exploration import softmax_policy
from playground.agents.fixed_policy import act, probability, transfer_values
from playground.agents.memory import Memory, StateMap
from playground.agents.policy import best_action
from playground.arrays import Floats, available, evenly
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World

POLICY_ALPHA = replace(ALPHA, default=0.1, help="How far the policy moves along its gradient")
ALPHA_V = replace(ALPHA, name="alpha_v", label="Step size of V", default=0.1, symbol="")


@kernel
def ascend(memory: Memory[Any], state: int, action: int, discount: float, error: float) -> None:
    """h <- h + alpha x discount x error x the gradient of ln pi(action | state).

    That gradient is 1 - pi for the action that was taken, and -pi for each of the others.
    """
    h, pi, record = memory.q, memory.own.policy, memory.own.gradient_step
    record[0], record[1], record[2] = h[state, action], memory.alpha, discount
    record[3], record[4] = error, pi[state, action]
    for other in range(memory.action_counts[state]):
        gradient = (1.0 if other == action else 0.0) - pi[state, other]
        h[state, other] += memory.alpha * discount * error * gradient
    record[5] = h[state, action]
    refresh_policy(memory, state)


@kernel
def refresh_policy(memory: Memory[Any], state: int) -> None:
    """The softmax of the state's preferences. It is kept, as exponentials are slow."""
    h, pi = memory.q, memory.own.policy
    top, total = h[state, best_action(memory, h, state)], 0.0
    for action in range(memory.action_counts[state]):
        pi[state, action] = math.exp(h[state, action] - top)
        total += pi[state, action]
    for action in range(memory.action_counts[state]):
        pi[state, action] /= total


def first_policy(world: World) -> Floats:
    return evenly(available(world.action_counts))


def transfer(old: Memory[Any], new: Memory[Any], states: StateMap) -> None:
    transfer_values(old, new, states)
    new.own.policy[:] = softmax_policy(new.q, new.action_counts)


def policy_learner(own_memory: Callable[[World, Settings], Any], **declared: Any) -> Agent:
    """Its own memory has `policy`, `v`, and `gradient_step` with room for six numbers."""
    shared: dict[str, Any] = {
        "learns": "policy",
        "keeps_defaults": ("alpha", "episodes"),  # a value's step size says nothing of a policy's
        "act": act,
        "probability": probability,
        "policy": lambda h, memory: memory.own.policy,
        "value": state_value,
        "state_values": lambda memory: memory.own.v,
        "gradient_step": lambda memory: GradientStep(*memory.own.gradient_step.tolist()),
        "transfer": transfer,
    }
    return Agent(own_memory=own_memory, **shared | declared)
