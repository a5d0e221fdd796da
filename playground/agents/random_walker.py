"""A walker that never learns: a baseline, and a driver for other agents to learn from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import GAMMA, Agent, Explanation
from playground.agents.memory import NO_UPDATE, Memory, Transition, Update
from playground.arrays import Floats, Point, available, evenly
from playground.kernels import kernel
from playground.parameters import Parameter

BIAS = Parameter(
    "bias", "Walker's bias", 0.0, "How often the walker just takes the first action", high=0.95
)


class Walker(NamedTuple):
    bias: float


@kernel
def act(memory: Memory[Walker], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    if rng.random() < memory.own.bias:
        return 0, True
    return int(rng.random() * memory.action_counts[state]), True


@kernel
def probability(memory: Memory[Walker], state: int, action: int) -> float:
    share = (1 - memory.own.bias) / int(memory.action_counts[state])
    return share + (memory.own.bias if action == 0 else 0.0)


def policy(q: Floats, memory: Memory[Walker]) -> Floats:
    exists = available(memory.action_counts)
    first = exists & (np.arange(q.shape[1]) == 0)
    return np.asarray((1 - memory.own.bias) * evenly(exists) + memory.own.bias * first)


@kernel
def learn_nothing(memory: Memory[Any], step: Transition, rng: Generator) -> Update:
    return NO_UPDATE


AGENT = Agent(
    name="random",
    title="Random walker",
    summary="Acts at random and learns nothing: the baseline to beat.",
    rule="",
    learn=learn_nothing,
    parameters=(GAMMA, BIAS),
    defaults=lambda world, chosen: {},
    own_memory=lambda world, settings: Walker(settings["bias"]),
    explain=lambda *_: Explanation("The random walker makes no updates."),
    act=act,
    probability=probability,
    policy=policy,
    policy_name="the walker's policy",
)
