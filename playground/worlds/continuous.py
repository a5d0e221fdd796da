"""Worlds that have no table: a state is some numbers, and `reset` and `step` sample the next.

For an agent that keeps a table, the space of those numbers is cut into cells, which are numbered.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Floats, Ints, Observation
from playground.core.errors import PlaygroundError
from playground.core.kernels import kernel
from playground.core.parameters import Parameter
from playground.core.wording import counted, number
from playground.worlds.table import Outcome
from playground.worlds.world import Dynamics, World

USUAL_CELLS, MOST_CELLS = 1600, 40_000  # in all
# Where every variable is whole, up to so many states get a cell each: for a table, and for others.
MOST_EXACT, MOST_UNASKED = 250_000, 1000


class Variable(NamedTuple):
    """A number in an observation, and its usual range. The outer cells hold what lies beyond."""

    name: str
    low: float
    high: float
    decimals: int = 2  # on screen
    limits: tuple[float, float] | None = None  # that it never passes, if it can pass the usual ones
    whole: bool = False

    def parts(self, cells: int) -> int:
        """Return how many parts it is cut into. A whole number needs no more than it has values."""
        return min(cells, int(self.high - self.low) + 1) if self.whole else cells


class Discretisation(NamedTuple):
    """The way in which a world's observations are cut into cells."""

    sides: tuple[int, ...]  # the number of cells along each variable
    low: Observation
    high: Observation


@dataclass(frozen=True, eq=False, kw_only=True)
class ContinuousWorld(World):
    """A world with no table. A subclass has `actions`, `variables`, `reset` and `step`."""

    actions: ClassVar[tuple[str, ...]]
    variables: ClassVar[tuple[Variable, ...]]

    cells: int | None = None  # along each variable; None is the usual number

    def init(self, rng: Generator) -> Any:
        """Return the world's own state for one run, which `reset` and `step` take first."""
        return ()

    @staticmethod
    @abstractmethod
    def reset(world: Any, rng: Generator) -> Observation:
        """Return the first observation of an episode."""

    @staticmethod
    @abstractmethod
    def step(
        world: Any, observation: Observation, action: int, rng: Generator
    ) -> tuple[Observation, float, bool]:
        """Return the next observation, the reward, and whether the episode has terminated."""

    @property
    def dynamics(self) -> Dynamics:
        return Dynamics(
            lambda rng: (self.discretisation, self.init(rng)), *in_cells(self.reset, self.step)
        )

    @staticmethod
    def own_state(state: Any) -> Any:
        return state[1]

    @cached_property
    def discretisation(self) -> Discretisation:
        cells = self.cells or self._exact_side(MOST_EXACT) or self._usual_side
        return Discretisation(
            tuple(variable.parts(cells) for variable in self.variables), *self.bounds
        )

    @cached_property
    def is_discrete(self) -> bool:
        return max(self.discretisation.sides) == self._exact_side(MOST_EXACT)

    @property
    def numbering(self) -> tuple[Parameter, ...]:
        text, most = "How finely a continuous world is cut up", self._side_for(MOST_CELLS)
        usual = self._exact_side(MOST_EXACT) or self._usual_side
        most = max(most, usual)
        return (
            Parameter(
                "cells", "Cells a side", usual, text, min(2, usual), most, step=0, live=False
            ),
        )

    def fitted_to(self, settings: Mapping[str, Any]) -> World:
        """Return the world for a run. If its agents need no numbered states, one cell may do."""
        cells = settings.get("cells", self._exact_side(MOST_UNASKED) or 1)
        return World.fitted_to(replace(self, cells=cells), settings)

    def states_shared_with(self, old: World) -> tuple[Ints, Ints]:
        same = self.same_rules_as(old) and self.q_shape == old.q_shape
        return (np.arange(len(self.action_counts) * same),) * 2

    @cached_property
    def action_counts(self) -> Ints:
        return np.full(math.prod(self.discretisation.sides), len(self.actions))

    @cached_property
    def points(self) -> Floats:
        sides, low, high = self.discretisation
        places = np.array(self._places(np.arange(len(self.action_counts)))).T
        centres: Floats = low + (places + 0.5) / sides * np.subtract(high, low)
        return np.where([variable.whole for variable in self.variables], centres.round(), centres)

    @property
    def bounds(self) -> tuple[Observation, Observation]:
        low = tuple(float(variable.low) for variable in self.variables)
        return low, tuple(float(variable.high) for variable in self.variables)

    @property
    def observation_names(self) -> Sequence[str]:
        return [variable.name for variable in self.variables]

    @property
    def outcome_count(self) -> int:
        return 8 * int(self.action_counts.sum())  # a cell is carried onto a few of its neighbours

    def lowest_return(self, gamma: float) -> float:
        """Return 0, since the rewards are not known. A world that knows better says so."""
        return 0.0

    @property
    def neighbour_strides(self) -> tuple[int, int, int, int]:
        return self.discretisation.sides[0], 1, -self.discretisation.sides[0], -1

    def place_name(self, state: int, observation: Observation | None = None) -> str:
        values = self.points[state] if observation is None else observation
        named = [
            f"{v.name} {number(x, v.decimals)}" for v, x in zip(self.variables, values, strict=True)
        ]
        return ", ".join(named if len(named) <= 4 else [*named[:3], "…"])

    def states_at(self, observations: Floats) -> Ints:
        sides, low, high = map(np.array, self.discretisation)
        places = ((observations - low) / (high - low) * sides).clip(0, sides - 1)
        return np.asarray(places.astype(np.int64) @ (sides.cumprod() // sides))

    def observation_space(self) -> Any:
        from gymnasium.spaces import Box

        limits = [variable.limits or (variable.low, variable.high) for variable in self.variables]
        return Box(*np.array(limits, np.float32).T)

    def observed(self, state: int, observation: Observation) -> Any:
        return np.array(observation, np.float32)

    def locate(self, observed: Any) -> tuple[int, Observation]:
        count = len(self.variables)
        try:
            numbers = np.asarray_chkfinite(observed, np.float64).reshape(count)
        except (TypeError, ValueError):
            wanted = counted(count, "finite number")
            raise PlaygroundError(f"an observation has {wanted}, unlike {observed!r:.60}") from None
        observation = tuple(numbers.tolist())
        return cell_of(self.discretisation, observation), observation

    def state_name(self, state: int) -> str:
        places = self.points[state].astype(int) if self.is_discrete else self._places(state)[::-1]
        return ",".join(map(str, places))

    def action_names(self, state: int) -> Sequence[str]:
        return self.actions

    def _places(self, states: Any) -> list[Any]:
        """Return where cells lie along each variable. This is the inverse of `cell_of`."""
        sides = self.discretisation.sides
        return [states // math.prod(sides[:k]) % side for k, side in enumerate(sides)]

    @property
    def _usual_side(self) -> int:
        return max(self._side_for(USUAL_CELLS), min(2, self._side_for(MOST_CELLS)))

    def _exact_side(self, most: int) -> int:
        """Return the side that gives each state a cell, or 0 if there are over so many states."""
        sides = [variable.parts(most + 1) for variable in self.variables]
        return max(sides) if math.prod(sides) <= most else 0

    def _side_for(self, cells: int) -> int:
        """Return how many parts each variable can be cut into, for at most so many cells in all."""
        return int((cells + 0.5) ** (1 / len(self.variables)))


@kernel
def cell_of(discretisation: Discretisation, observation: Observation) -> int:
    """Return the number of an observation's cell. The first variable changes it least."""
    sides, low, high = discretisation
    cell = 0
    for k in range(len(observation) - 1, -1, -1):
        place = int((observation[k] - low[k]) / (high[k] - low[k]) * sides[k])
        cell = cell * sides[k] + min(max(place, 0), sides[k] - 1)
    return cell


@cache
def in_cells(reset: Any, step: Any) -> tuple[Any, Any]:
    """Wrap a world's `reset` and `step`, so that they also give the number of each state's cell."""

    @kernel
    def reset_in_cells(
        world: tuple[Discretisation, Any], rng: Generator
    ) -> tuple[int, Observation]:
        observation = reset(world[1], rng)
        return cell_of(world[0], observation), observation

    @kernel
    def step_in_cells(
        world: tuple[Discretisation, Any],
        state: int,
        observation: Observation,
        action: int,
        rng: Generator,
    ) -> Outcome:
        after, reward, terminated = step(world[1], observation, action, rng)
        return Outcome(cell_of(world[0], after), after, reward, terminated, -1)

    return reset_in_cells, step_in_cells
