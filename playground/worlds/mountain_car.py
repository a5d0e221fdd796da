"""Mountain car (Sutton and Barto, example 10.1), with the dynamics of Gymnasium's MountainCar."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.arrays import Floats, Ints, Point
from playground.kernels import kernel
from playground.levels.model import Suggestion
from playground.wording import number
from playground.worlds.table import Outcome
from playground.worlds.world import Dynamics, World

LEFT, RIGHT, FLAG = -1.2, 0.6, 0.5
TOP_SPEED, FORCE, GRAVITY = 0.07, 0.001, 0.0025
ACTIONS = ("left", "coast", "right")
SUGGESTION = Suggestion.model_construct(agent="semi-gradient-sarsa")


@kernel
def cell_of(cells: int, point: Point) -> int:
    """Rows go by velocity and columns by position, both from the lowest."""
    column = int((point[0] - LEFT) / (RIGHT - LEFT) * cells)
    row = int((point[1] + TOP_SPEED) / (2 * TOP_SPEED) * cells)
    return min(row, cells - 1) * cells + min(column, cells - 1)


@kernel
def start(cells: int, rng: Generator) -> tuple[int, Point]:
    point = (-0.6 + 0.2 * rng.random(), 0.0)
    return cell_of(cells, point), point


@kernel
def move(cells: int, state: int, point: Point, action: int, rng: Generator) -> Outcome:
    position, velocity = point
    velocity += (action - 1) * FORCE - math.cos(3 * position) * GRAVITY
    velocity = min(max(velocity, -TOP_SPEED), TOP_SPEED)
    position = min(max(position + velocity, LEFT), RIGHT)
    if position == LEFT and velocity < 0:
        velocity = 0.0
    arrived = position >= FLAG and velocity >= 0
    return Outcome(cell_of(cells, (position, velocity)), (position, velocity), -1.0, arrived, -1)


@dataclass(frozen=True, eq=False, kw_only=True)
class MountainCar(World):
    name: str = "Mountain car"
    description: str = "The engine is too weak for the hill, so the car must first swing back."
    gamma: float = 1.0
    max_steps: int = 1000
    suggest: Suggestion = field(default_factory=lambda: SUGGESTION)
    cells: int = 40  # along each of position and velocity

    @property
    def dynamics(self) -> Dynamics:
        return Dynamics(self.cells, start, move)

    @cached_property
    def action_counts(self) -> Ints:
        return np.full(self.cells**2, len(ACTIONS))

    @cached_property
    def points(self) -> Floats:
        rows, columns = np.divmod(np.arange(self.cells**2), self.cells)
        low, high = np.array(self.bounds)
        points: Floats = low + (np.column_stack([columns, rows]) + 0.5) / self.cells * (high - low)
        return points

    @property
    def bounds(self) -> tuple[Point, Point]:
        return (LEFT, -TOP_SPEED), (RIGHT, TOP_SPEED)

    @property
    def outcome_count(self) -> int:
        return 8 * self.cells**2 * len(ACTIONS)  # a cell is carried onto a few of its neighbours

    def lowest_return(self, gamma: float) -> float:
        return -float(self.max_steps)

    def as_loaded(self) -> World:
        return replace(self, cells=MountainCar.cells)

    def fitted_to(self, settings: Mapping[str, Any]) -> World:
        return replace(self, cells=settings["cells"])

    @property
    def neighbour_strides(self) -> tuple[int, int, int, int]:
        return self.cells, 1, -self.cells, -1

    def place_name(self, state: int, point: Point | None = None) -> str:
        position, velocity = self.points[state] if point is None else point
        return f"position {number(position)}, velocity {number(velocity, 3)}"

    def state_name(self, state: int) -> str:
        return "{},{}".format(*divmod(state, self.cells))

    def action_names(self, state: int) -> Sequence[str]:
        return ACTIONS
