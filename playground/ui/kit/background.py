"""A figure that follows the screen from another thread."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from playground.jobs import Job

T = TypeVar("T")
SETTLED = 0.15  # seconds without a change of key


class Background(Generic[T]):
    """Keeps the latest result, and works it out again whenever its key changes.

    While the key keeps changing, a job is followed by a rest `ease` times as long as itself.
    """

    def __init__(self, ease: float = 0.0) -> None:
        self.value: T | None = None
        self.fresh = False  # the value is that of the latest key
        self._ease, self._began, self._rested, self._changed = ease, 0.0, 0.0, 0.0
        self._key: object = self
        self._asked: object = self
        self._job: Job[T] | None = None

    @property
    def lag(self) -> float:
        """For how many seconds the work in hand has gone on."""
        return time.perf_counter() - self._began if self._job else 0.0

    def follow(self, key: object, prepare: Callable[[], Callable[[], T]]) -> bool:
        """`prepare` copies what the work needs, and returns the work. True while it is behind."""
        now = time.perf_counter()
        if key != self._asked:
            self._asked, self._changed = key, now
        if self._job and self._job.done:
            job, self._rested, self._job = self._job, now + self._ease * min(0.3, self.lag), None
            self.value = job.result()
        if not self._job and key != self._key and now >= min(self._rested, self._changed + SETTLED):
            self._key, self._job, self._began = key, Job(prepare()), now
        self.fresh = not self._job and key == self._key
        return not self.fresh

    def drop_if_overtaken(self, patience: float) -> None:
        """Give up slow work on an old key, and the older value with it."""
        if self.lag > patience:
            self.value = None
            if self._key != self._asked:
                self.cancel()

    def cancel(self) -> None:
        """Drop the work in hand, which no longer matters."""
        if self._job:
            self._job.cancel()
            self._job, self._key = None, self

    def forget(self) -> None:
        self.cancel()
        self.value, self.fresh, self._key, self._rested = None, False, self, 0.0
