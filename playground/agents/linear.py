"""Action values as a weighted sum of features, which the semi-gradient agents share."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import ALPHA, EXPLORING, Agent, Inside
from playground.agents.memory import NONE, Memory, Target, Transition, Update
from playground.agents.policy import epsilon_greedy
from playground.agents.updates import worth
from playground.approximation.features import (
    FEATURES,
    SIZES,
    Features,
    feature,
    level_weights,
    make_features,
    matrix,
)
from playground.arrays import Floats, Point, available
from playground.kernels import kernel
from playground.parameters import Settings
from playground.wording import number
from playground.worlds.world import World

SHARED_ALPHA = replace(
    ALPHA, high=3, help="Shared among the active features. Above 1 an update can overshoot"
)


class Linear(NamedTuple):
    features: Features
    weights: Floats  # features x actions


@kernel
def value(memory: Memory[Linear], state: int, point: Point, action: int) -> float:
    features, weights = memory.own
    total = 0.0
    for k in range(len(features.pattern)):
        index, x = feature(features, state, point, k)
        total += weights[index, action] * x
    return total


@kernel
def descend(memory: Memory[Linear], step: Transition, target: Target) -> Update:
    """Move each active weight by step size x error x feature."""
    features, weights = memory.own
    alpha = memory.alpha / len(features.pattern)
    old, new = value(memory, step.state, step.point, step.action), 0.0
    error = worth(target) - old
    for k in range(len(features.pattern)):
        index, x = feature(features, step.state, step.point, k)
        weights[index, step.action] += alpha * error * x
        new += weights[index, step.action] * x
    return Update(step.state, step.action, target, old, alpha, new)


@kernel
def look(memory: Memory[Linear], state: int, point: Point) -> None:
    """Write the values at `point` into `memory.q[state]`, where the tabular policies read them."""
    for action in range(memory.action_counts[state]):
        memory.q[state, action] = value(memory, state, point, action)


@kernel
def act(memory: Memory[Linear], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    look(memory, state, point)
    return epsilon_greedy(memory, state, point, rng)


def table(memory: Memory[Linear]) -> Floats:
    features, weights = memory.own
    return np.where(available(memory.action_counts), matrix(features) @ weights, 0.0)


def own_memory(world: World, settings: Settings) -> Linear:
    features = make_features(world.points, world.bounds, settings)
    weights = level_weights(features, settings["initial_q"])
    return Linear(features, np.column_stack([weights] * world.q_shape[1]))


def inside(memory: Memory[Linear], step: Transition, update: Update) -> Inside:
    active, alpha = len(memory.own.features.pattern), number(update.alpha, 4)
    if update.state == NONE:
        return Inside()
    if active == 1:
        return Inside("One feature is active, so one weight moved.")
    return Inside(f"{active} active features share α, so each has {alpha}.")


def gradient_rule(future: str) -> str:
    return f"w ← w + α [ r + γ <{future}> − {{Q(s,a)}} ] x(s,a)"


linear_agent = partial(
    Agent,
    parameters=(SHARED_ALPHA, FEATURES, *SIZES, *EXPLORING),
    own_memory=own_memory,
    inside=inside,
    act=act,
    value=value,
    table=table,
)
