"""What a run and the labs share: a state that can be copied, put back and refitted."""

import copy
import sys
from collections.abc import Callable, Iterable
from typing import Generic, Protocol, TypeVar

from playground.errors import PlaygroundError
from playground.jobs import Job
from playground.parameters import Settings


class Diverged(PlaygroundError):
    """The values have run away, and learning cannot go on."""


def overshot(step: int) -> Diverged:
    return Diverged(
        f"the values diverged at step {step:,}: each update overshot and made the next error "
        "larger. Lower the step size alpha and start again"
    )


class HasSettings(Protocol):
    @property
    def settings(self) -> Settings: ...


S = TypeVar("S", bound=HasSettings)


class Learner(Generic[S]):
    """`state` holds everything that changes, so a copy of it is a checkpoint."""

    state: S
    finished = False  # unlike a planner, a learner can always go on
    _fitting: Job[S] | None = None

    @property
    def settings(self) -> Settings:
        return self.state.settings

    def compile(self) -> None:
        """Make later steps fast, if there is a way."""

    def snapshot(self) -> tuple[S, int]:
        """An independent copy of the state, and its size in bytes."""
        return self._copy(self.state)

    def restore(self, state: S) -> None:
        self._become(self._copy(state)[0])

    def _become(self, state: S) -> None:
        """A fit that is under way began from the old state, so it is dropped."""
        self.state, self._fitting = state, None

    def _unchanging(self, state: S) -> Iterable[object]:
        """The parts that copies can share."""
        return ()

    def _copy(self, state: S) -> tuple[S, int]:
        shared = {id(part): part for part in self._unchanging(state)}
        parts = dict(shared)
        twin = copy.deepcopy(state, parts)
        return twin, sum(sys.getsizeof(part) for key, part in parts.items() if key not in shared)

    def _fitted(self, fit: Callable[[S], S], wait: bool) -> bool:
        """Without `wait`, a copy is fitted on a thread: ask again until the answer is True."""
        if wait:
            self._become(fit(self.state))
        elif self._fitting is None:
            twin = self.snapshot()[0]
            self._fitting = Job(lambda: fit(twin))
        elif self._fitting.done:
            self._become(self._fitting.result())
        return self._fitting is None
