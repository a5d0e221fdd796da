"""What every world offers to agents, solvers and views."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, cast

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Bools, Floats, Ints, Observation, Point, arrays_in, constant
from playground.core.errors import PlaygroundError
from playground.core.kernels import kernel
from playground.core.measures import Measure
from playground.core.parameters import Parameter
from playground.core.wording import brief
from playground.files.fields import Keys
from playground.files.outputs import LEVEL, save_as
from playground.levels.library import SUFFIXES
from playground.levels.model import NO_SUGGESTION, Level, Suggestion
from playground.levels.reader import level_of_dict
from playground.levels.writer import level_text
from playground.worlds.grid_map import GridMap
from playground.worlds.table import Outcome, Table, sample_outcome, sample_start
from playground.worlds.to_level import graph_keys


class Dynamics(NamedTuple):
    """The three functions by which a world behaves.

    `init` makes the world's own state for one run, and may draw it at random. The other two take
    that first, and may change it in place. `reset` gives the number and the observation of an
    episode's first state, and `step` takes those and an action.
    """

    init: Callable[[Generator], Any]
    reset: Callable[[Any, Generator], tuple[int, Observation]]
    step: Callable[[Any, int, Observation, int, Generator], Outcome]


class LevelWarning(NamedTuple):
    """A warning of something in a level that runs, but probably not as it was meant to."""

    message: str
    states: Sequence[int] = ()
    keys: Keys = ()  # where in the file


@dataclass(frozen=True, eq=False, kw_only=True)
class World(ABC):
    """An environment. Most are a `FiniteWorld`, which has a table, or else a `ContinuousWorld`.

    States are numbered from 0. A continuous world numbers the cells that it is cut into.
    """

    key: ClassVar[str] = ""  # by which a built-in world is opened and saved
    parameters: ClassVar[tuple[Parameter, ...]] = ()  # settings of a run, each named after a field
    measures: ClassVar[tuple[Measure, ...]] = ()  # each is read from the state that `init` makes
    compiles: ClassVar[bool] = False  # `reset` and `step` are kernels
    maps_values: ClassVar[bool] = False  # its own view has a map for the values of its cells
    rivals: ClassVar[tuple[str, ...]] = ()  # the agents that Compare offers first, if not the usual
    # The steps a second at which a learner and a planner are best watched, if not the usual ones.
    speeds: ClassVar[tuple[int, int] | None] = None
    real_time: ClassVar[int] = 0  # its steps in a second, if Play is to run by the clock
    can_be_knocked: ClassVar[bool] = False
    # The verdict's headlines, where the task is to survive: before it lasts, and once it does.
    headlines: ClassVar[tuple[str, str]] = ("Learning.", "Lasting to the limit.")
    success: ClassVar[Literal["reach", "survive", "earn"]] = "earn"  # "reach": every ending is one

    name: str
    description: str
    gamma: float
    max_steps: int
    level: Level | None = None  # that it was compiled from
    suggest: Suggestion = field(default_factory=lambda: NO_SUGGESTION)
    policies: Mapping[str, Floats] = field(default_factory=dict)  # by name, beside its level's
    was_random: bool | None = None  # before its rules were changed, if they were
    warnings: tuple[str, ...] = ()  # what could not be checked when it was loaded

    @property
    @abstractmethod
    def dynamics(self) -> Dynamics: ...

    @property
    @abstractmethod
    def action_counts(self) -> Ints:
        """The number of actions in each state, which is 0 where no agent acts."""

    @property
    @abstractmethod
    def points(self) -> Floats:
        """The observation at the centre of each state."""

    @property
    def carried(self) -> Floats:
        """What an agent has beside its position, as states x things: 1 if it has that, else 0."""
        return np.zeros((len(self.action_counts), 0))

    @property
    def finite(self) -> "FiniteWorld | None":
        """The world itself, if a table describes it wholly, so that it can be solved exactly."""
        return None

    @property
    def is_discrete(self) -> bool:
        """Whether a state's number says all that its observation does."""
        return True

    @property
    def why_no_table(self) -> str:
        """The reason why it cannot be solved, if it is not `finite`, as it reads after its name."""
        return "has continuous states"

    @property
    def bounds(self) -> tuple[Observation, Observation] | None:
        """The lowest and the highest observation, if observations say where a state lies."""
        return None

    @property
    def plane(self) -> tuple[Point, Point] | None:
        """The bounds, if states lie in two dimensions."""
        bounds = self.bounds
        return cast("tuple[Point, Point]", bounds) if bounds and len(bounds[0]) == 2 else None

    @property
    def shape(self) -> tuple[int, int] | None:
        """The rows and columns, if the states are the squares of a grid, in one layer or more."""
        return None

    @property
    def grid_map(self) -> GridMap | None:
        """How to draw the world as a grid, if it can be drawn as one."""
        return None

    @property
    def observation_names(self) -> Sequence[str]:
        return "x", "y"

    @property
    def usual_axes(self) -> tuple[int, int]:
        """The variables across and up a map of its observations: by default, the last two."""
        count = len(self.observation_names)
        return max(0, count - 2), count - 1

    @property
    def numbering(self) -> tuple[Parameter, ...]:
        """The settings by which its states are numbered, for an agent that needs numbers."""
        return ()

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
    def is_stochastic(self) -> bool:
        """Whether one policy's returns can differ, through its outcomes or its start."""
        return True

    @property
    @abstractmethod
    def outcome_count(self) -> int:
        """The most different outcomes that all the actions have between them."""

    @abstractmethod
    def lowest_return(self, gamma: float) -> float:
        """Return a round number that no discounted return is below, nor is 0."""

    @property
    def falls(self) -> Bools:
        """The rows of the table that are a fall into a cliff or a hole."""
        return np.zeros(1, np.bool_)

    @staticmethod
    def own_state(state: Any) -> Any:
        """Return the part of a run's world state that this world's measures read."""
        return state

    def states_at(self, observations: Floats) -> Ints:
        """Return the number of the state that holds each observation, in a world with no table."""
        raise NotImplementedError

    @staticmethod
    @kernel
    def is_cut(state: Any) -> bool:
        """Return whether the world itself has just cut its episode short, as a step limit does."""
        return False

    def knock(self, state: Any, strength: float) -> None:
        """Let a run's next step have a knock, from -1 (the hardest to the left) to 1."""
        raise NotImplementedError

    def highest_return(self, max_steps: int) -> float | None:
        """Return the most that an episode can earn, if the world knows that without a table."""
        return None

    def resume(self, state: Any, observation: Observation) -> bool:
        """Take up a world state that was read from a file. Return whether its episode can go on."""
        return True

    def shown_state(self, state: Any) -> Any:
        """Return a copy of as much of a run's world state as its view needs."""
        return None

    def states_shared_with(self, old: "World") -> tuple[Ints, Ints]:
        """Return the old and the new numbers of the states that an edit of `old` has kept."""
        return np.zeros(0, np.int64), np.zeros(0, np.int64)

    def as_loaded(self) -> "World":
        """Return the world as it was before a run fitted it to its settings."""
        loaded: Callable[[], World] = cast(Any, type(self))
        return loaded() if self.key else self

    def fitted_to(self, settings: Mapping[str, Any]) -> "World":
        """Return the world with a run's values for its parameters."""
        given = {p.name: settings[p.name] for p in self.parameters}
        unchanged = all(getattr(self, name) == value for name, value in given.items())
        return self if unchanged else replace(self, **given)

    def value_range(self, gamma: float) -> tuple[float, float] | None:
        """Return roughly the lowest and highest optimal value, if the world knows them."""
        return None

    def solvable(self, chosen: Mapping[str, object], seed: int) -> "FiniteWorld | None":
        """Return what `solve` works on: the world, or a table of the one that a seed draws."""
        for name in chosen:
            raise PlaygroundError(f"{name.replace('_', '-')} does not apply to {self.name}")
        return self.finite

    def find_warnings(self) -> list[LevelWarning]:
        return [LevelWarning(text) for text in self.warnings]

    @property
    def neighbour_strides(self) -> tuple[int, int, int, int]:
        """The changes in a state's number on going up, right, down and left in its picture."""
        return -1, 1, 1, -1

    def state_beside(self, state: int, way: int) -> int:
        """Return the nearest state with actions up, right, down or left of this one, if any."""
        stride, counts = self.neighbour_strides[way], self.action_counts
        beyond = range(state + stride, len(counts) if stride > 0 else -1, stride)
        return next((other for other in beyond if counts[other]), state)

    def place_name(self, state: int, observation: Observation | None = None) -> str:
        """Name a state, or an exact observation in it, as it reads after "in"."""
        name = brief(self.state_name(state))
        return f"state {name}" if name.isdecimal() else name

    def action_label(self, state: int, action: int) -> str:
        """Name an action for a sentence. A numbered move on a grid gets its arrow."""
        name, grid = self.action_names(state)[action], self.grid_map
        return f"{name} {'↑→↓←'[grid.directions[action]]}" if grid and grid.numbered else name

    def outcome_words(self, action: int, row: int) -> str:
        """Describe what came of an action, as it reads after "it chose left"."""
        return ""

    def transitions(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        """Return each outcome's probability, next state and reward, and whether it terminates."""
        raise PlaygroundError(f"{self.name} {self.why_no_table}, and so no list of outcomes")

    def as_level(self) -> Level:
        """Return a level with the same rules, or raise an error that says why there is none."""
        raise PlaygroundError(f"{self.name} has no table of its outcomes, so it fits no level file")

    def save(self, file: str | Path) -> None:
        """Write the world as a level file. It replaces only an unchanged file that this wrote."""
        save_as(file, dict.fromkeys(SUFFIXES, LEVEL), lambda _: level_text(self.as_level()))

    def same_rules_as(self, other: "World") -> bool:
        """Return whether an agent could not tell the two worlds apart."""
        alike = self.gamma == other.gamma and self.max_steps == other.max_steps
        return alike and type(self) is type(other)

    def observation_space(self) -> Any:
        """Return the Gymnasium space of what `observed` gives."""
        from gymnasium.spaces import Discrete

        return Discrete(len(self.action_counts))

    def observed(self, state: int, observation: Observation) -> Any:
        """Return a state in the form that a Gymnasium environment would give it."""
        return int(state)

    def env_action(self, action: int) -> Any:
        """Return an action in the form that a Gymnasium environment would take it."""
        return action

    def locate(self, observed: Any) -> tuple[int, Observation]:
        """Return the number and the observation of a state that is in Gymnasium's form."""
        _check_number("an observation", observed, len(self.action_counts))
        if not self.action_counts[observed]:
            raise PlaygroundError(f"state {observed} has no actions, since no agent acts there")
        return int(observed), tuple(self.points[observed].tolist())

    @abstractmethod
    def state_name(self, state: int) -> str: ...

    @abstractmethod
    def action_names(self, state: int) -> Sequence[str]: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class FiniteWorld(World):
    """A world that is wholly described by its table, and so can be solved exactly."""

    compiles: ClassVar[bool] = True

    table: Table

    @property
    def finite(self) -> "FiniteWorld":
        return self

    @property
    def dynamics(self) -> Dynamics:
        return Dynamics(lambda rng: self._shared_table, sample_start, sample_outcome)

    @cached_property
    def _shared_table(self) -> Table:
        """The table with read-only arrays, which all runs and their checkpoints share."""
        parts = (constant(part) if isinstance(part, np.ndarray) else part for part in self.table)
        return Table._make(parts)

    def as_level(self) -> Level:
        if self.level:
            return self.level
        states = range(len(self.action_counts))
        names = {self.state_name(state): self.action_names(state) for state in states}
        common = {key: getattr(self, key) for key in ("name", "description", "gamma", "max_steps")}
        try:
            return level_of_dict(common | graph_keys(self.table, names))
        except PlaygroundError as error:
            raise PlaygroundError(f"{self.name} fits no level file: {error}") from None

    def same_rules_as(self, other: World) -> bool:
        if not (super().same_rules_as(other) and other.finite):
            return False
        pairs = zip(arrays_in(self.table), arrays_in(other.finite.table), strict=True)
        return all(np.array_equal(mine, theirs) for mine, theirs in pairs)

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
    def is_stochastic(self) -> bool:
        return self.is_random or len(self.table.starts) > 1

    @cached_property
    def endings_pay_alike(self) -> bool:
        """Whether every episode that ends earns the same, and no loss, so that steps count."""
        rewards, ends = self.table.reward, self.table.terminated
        alike = ends.any() and not rewards[~ends].any() and np.ptp(rewards[ends]) == 0
        return bool(alike and rewards.min() >= 0)

    @cached_property
    def goals(self) -> Bools:
        """The outcomes that reach a goal: those that end an episode and pay something.

        If no ending pays, the least costly is the goal, unless a costlier one has the same state.
        Where steps on the way pay again and again, the task is not to arrive, so there is no goal.
        """
        table, endings = self.table, self.table.terminated & ~self.falls
        if (table.reward[~self.one_off] > 0).any():
            return np.zeros_like(endings)
        goals = endings & ((table.reward > 0) | self.marked_goals)
        if goals.any():
            return np.asarray(goals)
        goals = endings & (table.reward == table.reward[endings].max(initial=-np.inf))
        shared = np.isin(table.next_state[goals], table.next_state[endings & ~goals]).any()
        return np.asarray(goals & ~shared)

    @property
    def one_off(self) -> Bools:
        """The outcomes that can come only once in an episode, such as its end."""
        return self.table.terminated

    @property
    def marked_goals(self) -> Bools:
        """The outcomes that the level itself marks as reaching a goal, whatever they pay."""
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
        """The lowest reward of the steps that go on, and that of the steps that end an episode."""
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


def checked_gamma(gamma: object) -> float:
    """Return a discount that a program gave, or raise an error if it is not from 0 to 1."""
    if not (isinstance(gamma, Real) and 0 <= cast(float, gamma) <= 1):
        raise PlaygroundError(f"gamma must be a number from 0 to 1, not {gamma!r}")
    return float(gamma)


def _check_number(name: str, given: object, count: int) -> None:
    if not (isinstance(given, Integral) and 0 <= int(given) < count):
        raise PlaygroundError(f"{name} must be a number from 0 to {count - 1}, not {given!r}")
