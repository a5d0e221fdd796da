"""A walker that never learns: a baseline, and a driver for other agents to learn from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, Explanation
from playground.agents.parts.settings import GAMMA
from playground.agents.pseudocode import Line
from playground.agents.records import NO_UPDATE, Transition, Update
from playground.core.arrays import Floats, Ints, Observation, available, constant, evenly
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.worlds.world import World

BIAS = Parameter(
    "bias", "Walker's bias", 0.0, "How often the walker just takes the first action", high=0.95
)


class WalkerState(NamedTuple):
    """The state of the random walker, which only its slider changes."""

    bias: float
    action_counts: Ints


def init(world: World, settings: Settings, rng: Generator) -> WalkerState:
    return WalkerState(settings["bias"], constant(world.action_counts))


@kernel
def act(
    agent: WalkerState, state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    if rng.random() < agent.bias:
        return 0, True
    return int(rng.random() * agent.action_counts[state]), True


@kernel
def learn_nothing(agent: Any, step: Transition, rng: Generator) -> Update:
    return NO_UPDATE


@kernel
def probability(agent: WalkerState, state: int, action: int) -> float:
    share = (1 - agent.bias) / int(agent.action_counts[state])
    return share + (agent.bias if action == 0 else 0.0)


def policy(agent: WalkerState) -> Floats:
    exists = available(agent.action_counts)
    first = exists & (np.arange(exists.shape[1]) == 0)
    return np.asarray((1 - agent.bias) * evenly(exists) + agent.bias * first)


@kernel
def zero_value(agent: WalkerState, state: int, observation: Observation, action: int) -> float:
    return 0.0


AGENT = Agent(
    name="random",
    title="Random walker",
    summary="Acts at random and learns nothing: the baseline to beat.",
    init=init,
    act=act,
    pseudocode=lambda settings: [Line("learn nothing")],
    choice=lambda settings: (
        "a random action" + ", or with the bias the first" * (settings["bias"] > 0)
    ),
    learn=learn_nothing,
    parameters=(GAMMA, BIAS),
    compiles=True,
    needs_numbered_states=True,
    explain=lambda *_: Explanation("The random walker makes no updates."),
    # It shows the values of a learner that has learned nothing.
    action_values=lambda agent: np.zeros(available(agent.action_counts).shape),
    value=zero_value,
    policy=policy,
    probability=probability,
    policy_name="the walker's policy",
)
