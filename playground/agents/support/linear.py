"""Action values as a weighted sum of features, which the semi-gradient agents share."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import (
    ALPHA,
    EXPLORING,
    USUAL_STEP_SIZES,
    ActiveFeatures,
    Agent,
    Explanation,
)
from playground.agents.memory import NONE, Memory, StateMap, Transition, Update
from playground.agents.policy import epsilon_greedy
from playground.agents.support.updates import target_value
from playground.approximation.features import (
    FEATURES,
    ONE_HOT,
    SIZES,
    TILES_A_SIDE,
    Features,
    feature,
    level_weights,
    make_features,
    matrix,
    rectangles,
)
from playground.arrays import Floats, Point, available
from playground.kernels import kernel
from playground.parameters import Settings
from playground.wording import number
from playground.worlds.world import FiniteWorld, World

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
def fill_row(memory: Memory[Linear], state: int, point: Point) -> None:
    """Write the values at `point` into `memory.q[state]`, where the tabular policies read them."""
    for action in range(memory.action_counts[state]):
        memory.q[state, action] = value(memory, state, point, action)


@kernel
def act(memory: Memory[Linear], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    fill_row(memory, state, point)
    return epsilon_greedy(memory, state, point, rng)


def table(memory: Memory[Linear]) -> Floats:
    features, weights = memory.own
    return np.where(available(memory.action_counts), matrix(features) @ weights, 0.0)


def defaults(world: World, chosen: Mapping[str, object]) -> Settings:
    """Tiles are wider than a cell, or they would join no two states."""
    usual = USUAL_STEP_SIZES(world, chosen)
    if world.bounds is None:
        return usual | {"features": "one-hot"}
    if not isinstance(world, FiniteWorld):
        return usual
    side = round(np.ptp(world.bounds, axis=0).max())
    return usual | {"tiles": min(int(TILES_A_SIDE.default), max(1, round(side * 2 / 3)))}


def own_memory(world: World, settings: Settings) -> Linear:
    features = make_features(world.points, world.bounds, settings)
    weights = level_weights(features, settings["initial_q"])
    return Linear(features, np.column_stack([weights] * world.q_shape[1]))


def transfer(old: Memory[Linear], new: Memory[Linear], states: StateMap) -> None:
    """Other features than one-hot stretch with a resized grid, so their weights would mislead."""
    if new.own.features.kind == ONE_HOT:
        states.copy_rows(old.own.weights, new.own.weights)
    elif states.unchanged:
        new.own.weights[:] = old.own.weights


def active_features(
    world: World, memory: Memory[Linear], step: Transition, update: Update
) -> ActiveFeatures:
    features = memory.own.features
    nothing = np.zeros((0, 4))
    if update.state == NONE:
        return ActiveFeatures(np.zeros(len(memory.q)), np.zeros(0, np.int64), np.zeros(0), nothing)
    active = [feature(features, step.state, step.point, k) for k in range(len(features.pattern))]
    indices, values = map(np.array, zip(*active, strict=True))
    moved = np.zeros(features.size)
    moved[indices] = update.alpha * (target_value(update.target) - update.old) * values
    spread = np.where(update.action < memory.action_counts, matrix(features) @ moved, 0.0)
    covered = rectangles(features, indices, world.points) if world.bounds else nothing
    return ActiveFeatures(spread, indices, values, covered)


def explain(memory: Memory[Linear], step: Transition, update: Update) -> Explanation:
    active = len(memory.own.features.pattern)
    if update.state == NONE:
        return Explanation()
    if active == 1:
        return Explanation("One feature is active, so one weight moved.")
    return Explanation(f"{active} active features share α, so each has {number(update.alpha, 4)}.")


def gradient_rule(future: str) -> str:
    return f"w ← w + α [ r + γ <{future}> − {{Q(s,a)}} ] x(s,a)"


linear_agent = partial(
    Agent,
    parameters=(SHARED_ALPHA, FEATURES, *SIZES, *EXPLORING),
    own_memory=own_memory,
    explain=explain,
    defaults=defaults,
    transfer=transfer,
    active_features=active_features,
    act=act,
    value=value,
    table=table,
)
