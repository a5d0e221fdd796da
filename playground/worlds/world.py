"""What every world offers to agents, solvers and views."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.arrays import Bools, Floats, Ints, Point, arrays_in
from playground.errors import PlaygroundError
from playground.levels.model import NO_SUGGESTION, Level, Suggestion
from playground.wording import brief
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
    level: Level | None = None  # that it was compiled from
    suggest: Suggestion = field(default_factory=lambda: NO_SUGGESTION)
    was_random: bool | None = None  # before its rules were changed, if they were
    doubts: tuple[str, ...] = ()  # what could not be checked when it was loaded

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
    def is_random(self) -> bool:
        """Whether some action has more than one outcome."""
        return False

    @property
    def made_random(self) -> bool:
        """Whether its outcomes were certain until its rules were changed, as by `--slip`."""
        return self.was_random is False and self.is_random

    @property
    def involves_luck(self) -> bool:
        """Whether one policy's returns can differ, through its outcomes or its start."""
        return True

    @property
    @abstractmethod
    def outcome_count(self) -> int:
        """How many different outcomes all the actions have between them, at most."""

    @abstractmethod
    def lowest_return(self, gamma: float) -> float:
        """A round number that no discounted return is below, nor is 0."""

    @property
    def falls(self) -> Bools:
        """Which rows of the table are a fall into a cliff or a hole."""
        return np.zeros(1, np.bool_)

    def states_shared_with(self, old: "World") -> tuple[Ints, Ints]:
        """The states that this world kept of the one that it was edited from: old numbers, new."""
        return np.zeros(0, np.int64), np.zeros(0, np.int64)

    def as_loaded(self) -> "World":
        """Before a run fitted it to its settings."""
        return self

    def fitted_to(self, settings: Mapping[str, Any]) -> "World":
        return self

    @property
    def neighbour_strides(self) -> tuple[int, int, int, int]:
        """How a state's number changes on going up, right, down and left in its picture."""
        return -1, 1, 1, -1

    def state_beside(self, state: int, way: int) -> int:
        """The nearest state with actions that lies up, right, down or left; else this one."""
        stride, counts = self.neighbour_strides[way], self.action_counts
        beyond = range(state + stride, len(counts) if stride > 0 else -1, stride)
        return next((other for other in beyond if counts[other]), state)

    def place_name(self, state: int, point: Point | None = None) -> str:
        """A state, or the exact `point` in it, as it reads after "in"."""
        return brief(self.state_name(state))

    def outcome_words(self, action: int, row: int) -> str:
        """What came of an action, as it reads after "it chose left"."""
        return ""

    def transitions(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        """Each outcome's probability, next state and reward, and whether it ends the episode."""
        raise PlaygroundError(f"{self.name} has continuous states, and so no list of outcomes")

    def same_rules_as(self, other: "World") -> bool:
        """Whether an agent could not tell the two apart."""
        if type(self) is not type(other):
            return False
        if self.gamma != other.gamma or self.max_steps != other.max_steps:
            return False
        parts = zip(arrays_in(self.dynamics.data), arrays_in(other.dynamics.data), strict=True)
        return all(np.array_equal(mine, theirs) for mine, theirs in parts)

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
    def is_random(self) -> bool:
        return bool(self.outcome_count > self.action_counts.sum())

    @property
    def involves_luck(self) -> bool:
        return self.is_random or len(self.table.starts) > 1

    @cached_property
    def endings_pay_alike(self) -> bool:
        """Whether every episode that ends earns the same, and no loss, so that steps count."""
        rewards, ends = self.table.reward, self.table.terminated
        alike = ends.any() and not rewards[~ends].any() and np.ptp(rewards[ends]) == 0
        return bool(alike and rewards.min() >= 0)

    @cached_property
    def goals(self) -> Bools:
        """Which outcomes reach a goal: those that end an episode and pay something.

        If no ending pays, the least costly is the goal, unless a costlier one has the same state.
        Where steps on the way pay too, the task is not to arrive, and there is no goal.
        """
        table, endings = self.table, self.table.terminated & ~self.falls
        if (table.reward[~table.terminated] > 0).any():
            return np.zeros_like(endings)
        goals = endings & ((table.reward > 0) | self.marked_goals)
        if goals.any():
            return np.asarray(goals)
        goals = endings & (table.reward == table.reward[endings].max(initial=-np.inf))
        shared = np.isin(table.next_state[goals], table.next_state[endings & ~goals]).any()
        return np.asarray(goals & ~shared)

    @property
    def marked_goals(self) -> Bools:
        """Which outcomes the level itself marks as reaching a goal, whatever they pay."""
        return np.zeros_like(self.table.terminated)

    def staying_words(self, state: int, actions: Ints) -> str:
        """Describe a policy that never leaves a state, as it reads after "it"."""
        return f"stays in {self.place_name(state)} for ever"

    @property
    def outcome_count(self) -> int:
        return len(self.table.reward)

    def lowest_return(self, gamma: float) -> float:
        on_the_way, at_the_end = self._lowest_rewards
        steps = self.max_steps if gamma == 1 else min(self.max_steps, 1 / (1 - gamma))
        loss = -steps * on_the_way - at_the_end
        return -min(1e9, 10.0 ** math.ceil(math.log10(loss))) if loss else 0.0

    @cached_property
    def _lowest_rewards(self) -> tuple[float, float]:
        """Of the steps that go on, and of those that end an episode."""
        reward, ends = self.table.reward, self.table.terminated
        return reward[~ends].min(initial=0.0), reward[ends].min(initial=0.0)

    @property
    def falls(self) -> Bools:
        return np.zeros_like(self.table.terminated)

    def transitions(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        table = self.table
        _check_number("state", state, len(table.action_counts))
        if not table.action_counts[state]:
            raise PlaygroundError(f"state {state} has no actions, since no agent acts there")
        _check_number(f"in state {state}, action", action, int(table.action_counts[state]))
        rows = table.outcomes(state, action)
        columns = table.probability, table.next_state, table.reward, table.terminated
        return list(
            zip(*(column[rows.start : rows.stop].tolist() for column in columns), strict=True)
        )


def _check_number(name: str, given: object, count: int) -> None:
    if not (isinstance(given, Integral) and 0 <= int(given) < count):
        raise PlaygroundError(f"{name} must be a number from 0 to {count - 1}, not {given!r}")
