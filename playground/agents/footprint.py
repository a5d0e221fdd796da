"""What one update of a linear agent touched, for the window to show."""

from typing import NamedTuple

import numpy as np

from playground.agents.linear import Linear
from playground.agents.memory import NONE, Memory, Transition, Update
from playground.agents.updates import worth
from playground.approximation.features import feature, matrix, rectangles
from playground.arrays import Floats, Ints
from playground.worlds.world import World


class Footprint(NamedTuple):
    spread: Floats  # per state: how far its value for the updated action moved
    indices: Ints  # the active features
    values: Floats
    rectangles: Floats  # what they cover, in the world's coordinates


def footprint(world: World, memory: Memory[Linear], step: Transition, update: Update) -> Footprint:
    features = memory.own.features
    if update.state == NONE:
        empty = np.zeros(0, np.int64), np.zeros(0), np.zeros((0, 4))
        return Footprint(np.zeros(len(memory.q)), *empty)
    active = [feature(features, step.state, step.point, k) for k in range(len(features.pattern))]
    indices, values = map(np.array, zip(*active, strict=True))
    moved = np.zeros(features.size)
    moved[indices] = update.alpha * (worth(update.target) - update.old) * values
    spread = np.where(update.action < memory.action_counts, matrix(features) @ moved, 0.0)
    covered = rectangles(features, indices, world.points) if world.bounds else np.zeros((0, 4))
    return Footprint(spread, indices, values, covered)
