"""The plain data that a view of a world is given, and what every view offers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface

from playground.agents.agent import Mark
from playground.agents.memory import NONE, Transition
from playground.arrays import Bools, Floats, Ints, Point
from playground.drawing.heat import Scale
from playground.drawing.theme import Colour


class Light(NamedTuple):
    """A value outlined in the colour that it has on the update card. NONE is the whole state."""

    state: int
    action: int
    colour: Colour


class Move(NamedTuple):
    step: Transition
    row: int
    progress: float = 1.0  # of its animation


@dataclass(frozen=True)
class Arrows:
    """The best actions by `q`. Any that is not among the `accepted` is marked wrong."""

    q: Floats | Bools
    counts: Ints
    first_tie: bool = False
    accepted: Bools | None = None

    def at(self, states: Ints) -> tuple[Bools, Bools]:
        """Which actions of these states have an arrow, and which of those are wrong."""
        available = np.arange(self.q.shape[1]) < self.counts[states, None]
        q = np.where(available, self.q[states], -np.inf)
        best = available & (q == q.max(axis=1, keepdims=True))
        if self.first_tie:
            best &= best.cumsum(axis=1) == 1
        if self.accepted is None:
            return best, np.zeros_like(best)
        return best, best & ~self.accepted[states]


@dataclass
class Board:
    values: Floats | None = None  # one number per state
    q: Floats | None = None  # one per action, shown where there is room
    scale: Scale = field(default_factory=lambda: Scale(-1, 1))
    arrows: Arrows | None = None
    lights: list[Light] = field(default_factory=list)
    marks: Sequence[Mark] = ()
    boxes: Sequence[tuple[Point, Point]] = ()  # the active features, in the world's coordinates
    agent: tuple[int, Point] | None = None  # where it stands when there is no `move`
    move: Move | None = None
    trail: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # as in a run's tally
    clock: float = 0.0  # seconds, for what moves on its own

    @property
    def bare(self) -> bool:
        """It shows the world alone, as a thumbnail does."""
        return self.values is None and self.agent is None

    def lit(self, state: int, action: int = NONE) -> Colour | None:
        matches = (light for light in self.lights if light[:2] == (state, action))
        return next((light.colour for light in matches), None)

    def episodes(self) -> tuple[Floats, Floats]:
        """The trail of the episode before the latest, and of the latest."""
        starts = [0, 0, *np.flatnonzero(self.trail[:, 0] == 0).tolist()]
        return self.trail[starts[-2] : starts[-1]], self.trail[starts[-1] :]


class View:
    """Draws a board inside a rectangle, and remembers only where it put things."""

    restless = False  # it moves even while the run is paused
    hint = ""  # a key to what it last drew

    def draw(self, surface: Surface, rect: Rect, board: Board) -> None:
        raise NotImplementedError

    def pick(self, position: tuple[int, int]) -> tuple[int, int] | None:
        """The state and action drawn at this pixel. The action is NONE if only the state is."""
        return None

    def wheel(self, turns: int, position: tuple[int, int] | None = None) -> None:
        """Zoom or scroll, where there is more to see."""

    def pan(self, pixels: tuple[float, float]) -> None:
        """Drag the picture, where there is more to see."""


def best_values(q: Floats, counts: Ints) -> Floats:
    """Each state's highest value, or 0 where it has no actions."""
    if q.shape[1] == 4 and len(q) > 10_000 and not (counts & 3).any():
        return np.asarray(reduce(np.maximum, q.T))  # several times faster on a large grid
    exists = np.arange(q.shape[1]) < np.maximum(counts, 1)[:, None]
    return np.asarray(np.where(exists, q, -np.inf).max(axis=1))
