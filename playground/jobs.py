"""Long work on a thread, with progress and a way to give up."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")

_free = threading.Event()
_free.set()


class Cancelled(Exception):
    """Unwinds a job that is no longer wanted."""


class Job(threading.Thread, Generic[T]):
    """Starts `work` at once. A daemon, so that closing the window never waits for it."""

    _value: T

    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__(daemon=True)
        self.progress = 0.0
        self.cancelled = False
        self._work = work
        self._error: Exception | None = None
        self.start()

    def run(self) -> None:
        try:
            self._value = self._work()
        except Exception as error:
            self._error = error

    @property
    def done(self) -> bool:
        return not self.is_alive()

    def cancel(self) -> None:
        self.cancelled = True

    def result(self) -> T:
        """Wait for the work, then return what it returned or raise what it raised."""
        self.join()
        if self._error is not None:
            raise self._error
        return self._value


def check_in(progress: float | None = None) -> None:
    """Long loops call this often. In a job it reports progress (0 to 1) and obeys `cancel`."""
    job = threading.current_thread()
    if isinstance(job, Job):
        _free.wait(0.02)
        if job.cancelled:
            raise Cancelled
        if progress is not None:
            job.progress = progress


@contextmanager
def jobs_held() -> Iterator[None]:
    """Jobs pause at their next `check_in`, and leave the interpreter to whoever draws a frame."""
    _free.clear()
    try:
        yield
    finally:
        _free.set()
