"""A figure that follows the screen from another thread."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from playground.errors import PlaygroundError
from playground.jobs import Job

T = TypeVar("T")


class Background(Generic[T]):
    """Keeps the latest result, and works it out again whenever its key changes."""

    def __init__(self, rest: float = 0.0) -> None:
        self.value: T | None = None
        self.error: PlaygroundError | None = None
        self.fresh = False  # the value, or the error, is that of the latest key
        self._rest, self._not_before = rest, 0.0  # seconds between jobs
        self._began = 0.0
        self._key: object = self
        self._job: Job[T] | None = None

    @property
    def lag(self) -> float:
        """For how many seconds the work in hand has gone on."""
        return time.perf_counter() - self._began if self._job else 0.0

    def follow(self, key: object, prepare: Callable[[], Callable[[], T]]) -> bool:
        """`prepare` copies what the work needs, and returns the work. True while it is behind."""
        if self._job and self._job.done:
            job, self._job = self._job, None
            self._not_before = time.perf_counter() + self._rest
            try:
                self.value, self.error = job.result(), None
            except PlaygroundError as error:
                self.value, self.error = None, error
        if not self._job and key != self._key and time.perf_counter() >= self._not_before:
            self._key, self._job, self._began = key, Job(prepare()), time.perf_counter()
        self.fresh = not self._job and key == self._key
        return not self.fresh

    def cancel(self) -> None:
        """Drop the work in hand, which no longer matters."""
        if self._job:
            self._job.cancel()
            self._job, self._key = None, self

    def forget(self) -> None:
        self.cancel()
        self.value, self.error, self.fresh, self._key, self._not_before = None, None, False, self, 0
