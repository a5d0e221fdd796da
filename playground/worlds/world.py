"""What every world offers to agents, solvers and views."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.arrays import Bools, Floats, Ints, Point
from playground.worlds.table import Outcome, Table, move, start


class Dynamics(NamedTuple):
    """Two kernels, and the data that both take first."""

    data: Any
    start: Callable[[Any, Generator], tuple[int, Point]]
    move: Callable[[Any, int, Point, int, Generator], Outcome]


@dataclass(frozen=True, eq=False, kw_only=True)
class World(ABC):
    """States are numbered from 0. A continuous world numbers the cells that it is cut into."""

    name: str
    description: str
    gamma: float
    max_steps: int

    @property
    @abstractmethod
    def dynamics(self) -> Dynamics: ...

    @property
    @abstractmethod
    def action_counts(self) -> Ints:
        """How many actions each state has; 0 where no agent acts."""

    @property
    @abstractmethod
    def points(self) -> Floats:
        """The (x, y) at the centre of each state."""

    @property
    def bounds(self) -> tuple[Point, Point] | None:
        """The lowest and the highest corner of the points' space, if states have a position."""
        return None

    @property
    def q_shape(self) -> tuple[int, int]:
        return len(self.action_counts), max(1, int(self.action_counts.max()))

    @property
    def falls(self) -> Bools:
        """Which rows of the table are a fall into a cliff or a hole."""
        return np.zeros(1, np.bool_)

    @abstractmethod
    def state_name(self, state: int) -> str: ...

    @abstractmethod
    def action_names(self, state: int) -> Sequence[str]: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class FiniteWorld(World):
    """A world that is wholly described by its table, and so can be solved exactly."""

    table: Table

    @property
    def dynamics(self) -> Dynamics:
        return Dynamics(self.table, start, move)

    @property
    def action_counts(self) -> Ints:
        return self.table.action_counts

    @property
    def points(self) -> Floats:
        return self.table.points

    @property
    def falls(self) -> Bools:
        return np.zeros_like(self.table.terminated)
