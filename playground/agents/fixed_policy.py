"""Acting by a fixed policy: the driver `policy`, and what the prediction agents share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import GAMMA, INITIAL_Q, TABULAR_ALPHA, Agent, state_value
from playground.agents.memory import Memory, StateMap
from playground.agents.random_walker import learn_nothing
from playground.arrays import Floats, Point, available
from playground.kernels import kernel
from playground.parameters import Settings
from playground.planning.policies import POLICY, named_policy
from playground.worlds.world import World

INITIAL_V = replace(INITIAL_Q, name="initial_v", label="Initial V")
PREDICTING = (TABULAR_ALPHA, GAMMA, POLICY, INITIAL_V)


class Following(NamedTuple):
    policy: Floats  # states x actions


@kernel
def act(memory: Memory[Any], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    left, chosen = rng.random(), 0
    for action in range(memory.action_counts[state]):
        if memory.own.policy[state, action] > 0 and left >= 0:
            chosen = action
            left -= memory.own.policy[state, action]
    return chosen, False


@kernel
def probability(memory: Memory[Any], state: int, action: int) -> float:
    return float(memory.own.policy[state, action])


def chosen_policy(world: World, settings: Settings) -> Floats:
    return named_policy(world, POLICY.value_in(settings), settings["gamma"])


def initial_values(world: World, settings: Settings) -> Floats:
    return np.where(world.action_counts > 0, settings["initial_v"], 0.0)


def transfer_values(old: Memory[Any], new: Memory[Any], states: StateMap) -> None:
    new.own.v[states.new] = old.own.v[states.old]


DRIVER = Agent(
    name="policy",
    title="A fixed policy",
    summary="Follows a fixed policy, and learns nothing.",
    rule="",
    learn=learn_nothing,
    parameters=(POLICY,),
    defaults=lambda world, chosen: {},
    own_memory=lambda world, settings: Following(chosen_policy(world, settings)),
    act=act,
    probability=probability,
    policy=lambda q, memory: memory.own.policy,
    policy_name="the fixed policy",
)


def predictor(own_memory: Callable[[World, Settings], Any], **declared: Any) -> Agent:
    """An agent that learns V of whoever acts. Its own memory has `policy` and `v`."""
    shared: dict[str, Any] = {
        "parameters": PREDICTING,
        "defaults": lambda world, chosen: {"alpha": 0.05},
        "learns": "v",
        "estimates": "behaviour policy",
        "state_values": lambda memory: memory.own.v,
        "value": state_value,
        "table": lambda memory: memory.own.v[:, None] * available(memory.action_counts),
        "transfer": transfer_values,
    }
    return replace(DRIVER, own_memory=own_memory, **shared | declared)
