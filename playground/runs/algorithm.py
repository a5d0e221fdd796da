"""The interface of learners, planners and labs, by which one timeline and screen serve them all."""

import copy
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings
from playground.core.tasks import Latest, TaskGroup, raise_if_cancelled
from playground.worlds.world import World

FOREVER = 2**62
S = TypeVar("S")


class Diverged(PlaygroundError):
    """The error for values that have run away, so that learning cannot go on."""


def overshot(step: int, cause: str = "") -> Diverged:
    """Return the error for values that diverged, by default because the step size was too large."""
    cause = cause or (
        "each update overshot and made the next error larger. "
        "Lower the step size alpha and start again"
    )
    return Diverged(f"the values diverged at step {step:,}: {cause}")


def is_worth_compiling(seconds: float, done: float) -> bool:
    """Return whether to compile a run that has done this share of its work in plain Python.

    Even cached code takes half a second to load. So a run waits about that long, in case it ends
    first, unless it has done so little that it is sure to take many seconds.
    """
    return seconds > min(0.5 + done, 0.05 + 10 * done)


class StepRecord(NamedTuple):
    """The record of one step and its update, with None for any part that it lacks."""

    state: int
    action: int | None = None
    reward: float | None = None
    next_state: int | None = None
    terminated: bool = False
    old: float | None = None
    target: float | None = None
    new: float | None = None
    truncated: bool = False
    updated: tuple[int, int] | None = None  # the state and action, which may be earlier ones


class Algorithm(ABC, Generic[S]):
    """An algorithm that goes step by step. Only `state` changes, so a copy is a checkpoint."""

    world: World
    state: S
    round_name = "Episode"  # what `rounds` counts

    def __init__(self) -> None:
        self._slow_work: Latest[S] = Latest()
        self._version = 0  # of the state, as far as slow work on a copy of it is concerned

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @property
    @abstractmethod
    def steps(self) -> int: ...

    @property
    @abstractmethod
    def rounds(self) -> int:
        """The number of episodes, or sweeps, that are finished."""

    @property
    @abstractmethod
    def values(self) -> Floats:
        """The value of each state."""

    @property
    def action_values(self) -> Floats | None:
        """The value of each action in each state, if it has such values."""
        return None

    @property
    def error(self) -> float | None:
        """The RMS error of its values, if it knows the true ones itself, as a lab does."""
        return None

    @property
    def true_values(self) -> Floats | None:
        """The values that it should learn, if it knows them itself, as a lab does."""
        return None

    @property
    @abstractmethod
    def latest_step(self) -> StepRecord: ...

    @property
    def steps_in_round(self) -> int:
        """The number of steps that the unfinished episode has taken."""
        return 0

    @property
    def improvements(self) -> int | None:
        """How often it has improved its policy, if it evaluates and improves by turns."""
        return None

    @property
    def finished(self) -> bool:
        return False

    @property
    def moves(self) -> Sequence[str]:
        """The actions that a person may take for it now."""
        return ()

    @property
    def driven_by_hand(self) -> bool:
        """Whether only a person makes its moves."""
        return False

    @abstractmethod
    def advance(
        self, steps: int, rounds: int = FOREVER, tasks: TaskGroup | None = None, **stop: Any
    ) -> None:
        """Take up to `steps` steps, stopping once `rounds` are finished in all.

        Given `tasks`, it leaves slow work to them, and takes no step until that is done.
        """

    @abstractmethod
    def tune(self, settings: Settings) -> None:
        """Change live settings from the next step on."""

    def knock(self, strength: float) -> None:
        """Let the next step have a knock, in place of any that it was to have."""
        raise NotImplementedError

    def train(self, rounds: int = FOREVER, steps: int = FOREVER) -> None:
        """Go on until either total is reached, of rounds or of steps."""
        raise_if_cancelled()
        self.advance(steps - self.steps, rounds)

    def log_measures(self) -> None:
        """Keep the past of its own measures from now on, for charts. It slows a short run."""

    def compile(self) -> None:
        """Make later steps fast. It is safe on a thread."""

    def compile_lazily(self) -> None:
        """Make later steps fast, but leave any compiling that is needed to the next of them."""

    def stride_seconds(self, in_frame: bool) -> float:
        """Return how long one call of `advance` should take, in a frame or outside one."""
        return 0.0008 if in_frame else 0.005

    def check_ends(self) -> None:
        """Raise an error unless it will be `finished` some day."""
        raise PlaygroundError(
            f"it never finishes by itself: say how many {self.round_name.lower()}s"
        )

    def skip_to_end(self) -> None:
        """Jump to the state that it would have once `finished`, without taking the steps."""
        self.check_ends()

    def snapshot(self) -> tuple[S, int]:
        """Return an independent copy of the state, and its size in bytes."""
        return self._copy(self.state)

    def restore(self, state: S) -> None:
        """Go back to a copy of a state that `snapshot` gave."""
        self._become(self._copy(state)[0])

    def copy(self, state: S | None = None) -> Self:
        """Return an independent algorithm, in the present state or the one given."""
        twin = copy.copy(self)
        twin._slow_work = Latest()
        twin.restore(self.state if state is None else state)
        return twin

    def _become(self, state: S) -> None:
        """Take on a new state, and drop the result of any slow work on the old one."""
        self.state = state
        self._version += 1

    def _unchanging(self, state: S) -> Iterable[object]:
        """Return the parts of a state that copies can share."""
        return ()

    def _copy(self, state: S) -> tuple[S, int]:
        shared = {id(part): part for part in self._unchanging(state)}
        parts = dict(shared)
        twin = copy.deepcopy(state, parts)
        return twin, sum(sys.getsizeof(part) for key, part in parts.items() if key not in shared)

    def _worked_on(self, work: Callable[[S], S], tasks: TaskGroup | None) -> bool:
        """Let `work` change the state. With `tasks` it works on a copy, on a thread.

        Return whether the work is done. Until then, the caller must ask again.
        """
        if tasks is None:
            self._become(work(self.state))
            return True

        def prepare() -> Callable[[], S]:
            state = self.state  # If it changes while it is copied, the result is dropped.
            return lambda: work(self._copy(state)[0])

        if self._slow_work.follow(tasks, self._version, prepare):
            return False
        state, self._slow_work.value = self._slow_work.value, None
        if state is None:
            self._slow_work.forget()
            raise PlaygroundError("the model could not be fitted")
        self._become(state)
        return True
