"""Action values as a weighted sum of features, which the semi-gradient agents share."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import ActiveFeatures, Explanation
from playground.agents.parts.exploration import exploring_policy
from playground.agents.parts.greedy import epsilon_greedy
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import ALPHA, EXPLORING, USUAL_STEP_SIZES
from playground.agents.parts.states import QState
from playground.agents.parts.updates import target_value
from playground.agents.pseudocode import Line, td_error_line, updates
from playground.agents.records import NONE, StateMap, Transition, Update
from playground.approximation.features import (
    FEATURES,
    ONE_HOT,
    SIZES,
    TILES_A_SIDE,
    Features,
    at_points,
    feature,
    in_layers,
    level_weights,
    make_features,
    matrix,
    rectangles,
)
from playground.core.arrays import Floats, Observation, available
from playground.core.kernels import kernel, unrolled_kernel
from playground.core.parameters import Settings
from playground.core.wording import number
from playground.worlds.world import World

SHARED_ALPHA = replace(
    ALPHA, high=3, help="Shared among the active features. Above 1 an update can overshoot"
)
# The most tiles, groups and half waves along a variable, and the most of each in all.
USUAL_SIZES = ((8, 6561), (20, 2401), (7, 256))


class Linear(NamedTuple):
    """The features and the weights of a linear agent."""

    features: Features
    weights: Floats  # features x actions


@unrolled_kernel
def value(agent: QState[Linear], state: int, observation: Observation, action: int) -> float:
    """Return Q(s,a): the sum of the active features, each times its weight for this action."""
    features, weights = agent.extra
    total = 0.0
    for k in range(len(features.pattern)):
        index, x = feature(features, state, observation, k)
        total += weights[index, action] * x
    return total


@unrolled_kernel
def fill_row(agent: QState[Linear], state: int, observation: Observation) -> None:
    """Write an observation's values into its state's row of `agent.q`, to choose among them."""
    for action in range(agent.action_counts[state]):
        agent.q[state, action] = value(agent, state, observation, action)


@kernel
def act(
    agent: QState[Linear], state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    """Choose epsilon-greedily among the values at this exact observation."""
    fill_row(agent, state, observation)
    return epsilon_greedy(agent, state, observation, rng)


def table(agent: QState[Linear]) -> Floats:
    """Return the Q-values at the centre of every state."""
    features, weights = agent.extra
    return np.where(available(agent.action_counts), matrix(features) @ weights, 0.0)


def table_at(agent: QState[Linear], observations: Floats) -> Floats | None:
    """Return the Q-values at exact observations, unless each cell has a weight of its own."""
    features, weights = agent.extra
    if features.kind == ONE_HOT:
        return None
    return np.asarray(matrix(at_points(features, observations)) @ weights)


def defaults(world: World, chosen: Mapping[str, object]) -> Settings:
    """Return features that suit the world. Tiles are wider than a cell, so as to join states."""
    usual = USUAL_STEP_SIZES(world, chosen)
    if world.bounds and not (world.is_discrete or world.plane):
        root = 1 / len(world.bounds[0])  # a side of a space that has so many variables
        tiles, groups, order = (
            max(1, min(most, int((total + 0.5) ** root) - 1)) for most, total in USUAL_SIZES
        )
        return usual | {"tiles": tiles, "groups": groups, "order": order}
    if world.plane is None:
        return usual | {"features": "one-hot"}
    if not world.finite:
        return usual
    side = round(np.ptp(world.plane, axis=0).max())
    return usual | {"tiles": min(int(TILES_A_SIDE.default), max(1, round(side * 2 / 3)))}


def init_extra(world: World, settings: Settings) -> Linear:
    features = in_layers(
        make_features(world.points, world.plane if world.finite else world.bounds, settings),
        world.carried,
    )
    weights = level_weights(features, settings["initial_q"])
    return Linear(features, np.column_stack([weights] * world.q_shape[1]))


def transfer(old: QState[Linear], new: QState[Linear], states: StateMap) -> None:
    """Keep the weights in an edited level, unless its features have stretched with the grid."""
    if new.extra.features.kind == ONE_HOT:
        states.copy_rows(old.extra.weights, new.extra.weights)
    elif states.unchanged:
        new.extra.weights[:] = old.extra.weights
    elif _same_layout(before := old.extra.features, after := new.extra.features):  # other layers
        kept = old.extra.weights[before.indices[states.old]]
        new.extra.weights[after.indices[states.new]] = kept


def _same_layout(one: Features, other: Features) -> bool:
    """Return whether two sets of features cover the same area in the same way."""
    alike = (one.side, one.low, one.high) == (other.side, other.low, other.high)
    return alike and np.array_equal(one.pattern, other.pattern)


def active_features(
    world: World, agent: QState[Linear], step: Transition, update: Update
) -> ActiveFeatures:
    """Return the features that the latest update used, and how far it moved each state."""
    features = agent.extra.features
    nothing = np.zeros((0, 4))
    if update.state == NONE:
        return ActiveFeatures(np.zeros(len(agent.q)), np.zeros(0, np.int64), np.zeros(0), nothing)
    active = [
        feature(features, step.state, step.observation, k) for k in range(len(features.pattern))
    ]
    indices, values = map(np.array, zip(*active, strict=True))
    moved = np.zeros(features.size)
    moved[indices] = update.alpha * (target_value(update.target) - update.old) * values
    spread = np.where(update.action < agent.action_counts, matrix(features) @ moved, 0.0)
    covered = rectangles(features, indices, world.points) if world.plane else nothing
    return ActiveFeatures(spread, indices, values, covered)


def explain(agent: QState[Linear], step: Transition, update: Update) -> Explanation:
    active = len(agent.extra.features.pattern)
    if update.state == NONE:
        return Explanation()
    if active == 1:
        return Explanation("One feature is active, so one weight moved.")
    return Explanation(f"{active} active features share α, so each has {number(update.alpha, 4)}.")


def gradient_rule(future: str) -> str:
    """Return the text of a semi-gradient rule, whose target reads this future value."""
    return f"w ← w + α [ r + γ <{future}> − {{Q(s,a)}} ] x(s,a)"


def gradient_lines(future: str) -> list[Line]:
    """Return the pseudocode of a semi-gradient update, whose target reads this future value."""
    return [
        Line("Q(s,a) is Σ_i w_i x_i(s,a), over its k active features"),
        td_error_line(future, "Q(s,a)"),
        updates("w_i ← w_i + (α / k) δ x_i(s,a)"),
    ]


linear_agent = partial(
    q_agent,
    parameters=(SHARED_ALPHA, FEATURES, *SIZES, *EXPLORING),
    init_extra=init_extra,
    explain=explain,
    defaults=defaults,
    transfer=transfer,
    active_features=active_features,
    act=act,
    value=value,
    action_values=table,
    action_values_at=table_at,
    policy=lambda agent: exploring_policy(table(agent), agent),
)
