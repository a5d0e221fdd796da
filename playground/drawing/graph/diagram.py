"""The parts of a graph's picture, and their places in a layout. Sizes are those at zoom 1."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from pygame import FRect, Vector2

from playground.core.arrays import Floats, Point
from playground.core.wording import number, signed
from playground.drawing import fonts
from playground.levels.model import GraphLevel
from playground.worlds.graph import GraphWorld

Pair: TypeAlias = tuple[int, int]  # a state and an action
Edge: TypeAlias = tuple[int, int, int]  # a state, an action and a next state
Outcome: TypeAlias = tuple[float, int, float]  # probability, next state, reward

NAME_SIZE, LABEL_SIZE = 13, 13
ACTION_HEIGHT, LABEL_HEIGHT = 36, 16
MOST_STATES, MOST_ACTIONS, MOST_EDGES = 30, 60, 100  # past any, it is shown as a table


@dataclass(frozen=True)
class Diagram:
    """The names and labels of a graph's states, actions and outcomes, without their places."""

    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    labels: dict[Edge, str]
    starts: tuple[int, ...]
    placed: dict[int, Point]  # by the user, in the level's own units

    @classmethod
    def of_level(cls, level: GraphLevel) -> "Diagram":
        """Return the diagram of a level, which may be half made."""
        numbers = {name: state for state, name in enumerate(level.states)}
        outcomes = {
            (state, action): [(b.p, numbers[b.to], b.reward) for b in branches if b.to in numbers]
            for state, actions in enumerate(level.states.values())
            for action, branches in enumerate(actions.values())
        }
        return cls(
            tuple(level.states),
            tuple(map(tuple, level.states.values())),
            _labels(outcomes),
            tuple(numbers[name] for name in level.start if name in numbers),
            {numbers[name]: point for name, point in level.layout.items() if name in numbers},
        )

    @classmethod
    def of_world(cls, world: GraphWorld) -> "Diagram":
        """Return the diagram of a world, from its level if it has one."""
        if world.level:
            return cls.of_level(world.level)
        outcomes = {
            (state, action): [each[:3] for each in world.transitions(state, action)]
            for state, action in np.argwhere(world.table.available).tolist()
        }
        return cls(world.states, world.actions, _labels(outcomes), tuple(world.table.starts), {})

    @cached_property
    def radius(self) -> float:
        """The radius that all states share, which suits the widest name."""
        widest = max((_width(name, NAME_SIZE, bold=True) for name in self.states), default=0)
        return min(42, max(28, widest / 2 + 6))

    @cached_property
    def action_sizes(self) -> dict[Pair, Point]:
        """The width and height of each action's box."""
        return {
            (state, action): (min(150, max(58, _width(name, NAME_SIZE) + 20)), ACTION_HEIGHT)
            for state, names in enumerate(self.actions)
            for action, name in enumerate(names)
        }

    @cached_property
    def label_sizes(self) -> dict[Edge, Point]:
        """The width and height of each arrow's label."""
        return {e: (_width(text, LABEL_SIZE) + 8, LABEL_HEIGHT) for e, text in self.labels.items()}

    def same_shape(self, other: "Diagram") -> bool:
        """Return whether a layout of one will do for the other."""
        return (self.states, self.actions, self.labels.keys()) == (
            other.states,
            other.actions,
            other.labels.keys(),
        )


class Arrow(NamedTuple):
    """The line of one outcome, and the place of its label."""

    points: Floats  # from the action to the rim of the next state
    label: FRect


@dataclass
class Layout:
    """The places of a diagram's states, actions and arrows."""

    states: list[Vector2]
    actions: dict[Pair, FRect] = field(default_factory=dict)
    stems: dict[Pair, Floats] = field(default_factory=dict)  # from a state to each of its actions
    arrows: dict[Edge, Arrow] = field(default_factory=dict)
    unit: float = 0  # of the picture, to one of the level's, if the user placed states
    _bounds: dict[float, FRect] = field(default_factory=dict, compare=False)  # by the radius

    def bounds(self, radius: float) -> FRect:
        """Return the box around all of it, for states of this radius, once it is complete."""
        if radius not in self._bounds:
            self._bounds[radius] = self._box_around(radius)
        return self._bounds[radius]

    def _box_around(self, radius: float) -> FRect:
        boxes = [box_at(centre, (2 * radius + 20, 2 * radius + 20)) for centre in self.states]
        boxes += [box.inflate(16, 16) for box in self.actions.values()]
        for points, label in self.arrows.values():
            boxes += [label, FRect(*points.min(axis=0), *np.ptp(points, axis=0)).inflate(6, 6)]
        return boxes[0].unionall(boxes) if boxes else FRect(-450, -225, 900, 450)


def too_large(states: int, actions: int, outcomes: int) -> bool:
    """Return whether a graph of this size would be too crowded to read."""
    return states > MOST_STATES or actions > MOST_ACTIONS or outcomes > MOST_EDGES


def box_at(centre: Vector2 | Floats | Point, size: Point) -> FRect:
    """Return a box of this size around a centre."""
    return FRect(centre[0] - size[0] / 2, centre[1] - size[1] / 2, *size)


def _labels(outcomes: dict[Pair, list[Outcome]]) -> dict[Edge, str]:
    """Return each arrow's label. Outcomes that lead to one state share an arrow."""
    texts: dict[Edge, list[str]] = {}
    for pair, listed in outcomes.items():
        for probability, target, reward in listed:
            decimals = 1 if probability <= 0.999 else 4
            chance = f"{number(probability * 100, decimals)}% " if probability < 1 else ""
            texts.setdefault((*pair, target), []).append(
                chance + (signed(reward) if reward or not chance else "+0")
            )
    return {
        edge: ", ".join(parts if len(parts) <= 2 else [*parts[:2], "…"])
        for edge, parts in texts.items()
    }


def _width(text: str, size: int, bold: bool = False) -> float:
    """Return about how wide a text is, whatever the canvas's scale."""
    return fonts.width_of(text, 4 * size, bold) / 4
