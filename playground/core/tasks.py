"""The one task runner: long work on threads, with progress, errors and a way to give up."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

T = TypeVar("T")

SETTLED = 0.15  # seconds without a change of key
LONGEST_REST = 0.4  # seconds, so that a figure is never much older than it takes to work out
LONGEST_HOLD = 0.03  # seconds, since whoever holds the tasks may be waiting for one

_free = threading.Event()
_free.set()
_held_until = 0.0


class Cancelled(Exception):
    """An exception that unwinds a task which is no longer wanted."""


class Task(threading.Thread, Generic[T]):
    """Work on a thread of its own. A daemon, so that closing the window never waits for it."""

    _value: T

    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__(daemon=True)
        self.progress = 0.0
        self.cancelled = False
        self._work = work
        self._error: BaseException | None = None

    def run(self) -> None:
        try:
            raise_if_cancelled()
            self._value = self._work()
        except BaseException as error:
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


def _raise(error: Exception) -> None:
    raise error


class TaskGroup:
    """The tasks of one screen or command. Their errors go to `report`, on the owner's thread."""

    def __init__(self, report: Callable[[Exception], object] = _raise) -> None:
        self._report = report
        self._running: dict[Task[Any], Callable[[Any], object] | None] = {}

    def __enter__(self) -> "TaskGroup":
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    def start(self, work: Callable[[], T], then: Callable[[T], object] | None = None) -> Task[T]:
        """Start the work. A later `poll` gives its result to `then`, if it is not cancelled."""
        task = Task(work)
        self._running[task] = then
        task.start()
        return task

    def holds(self, task: Task[Any] | None) -> bool:
        """Return whether `poll` has yet to deliver the task's result."""
        return task in self._running

    def poll(self) -> bool:
        """Deliver the results of the finished tasks, and return whether any tasks are left."""
        for task in [task for task in self._running if task.done]:
            then = self._running.pop(task, None)
            try:
                if not task.cancelled:
                    result = task.result()
                    if then:
                        then(result)
            except Exception as error:
                self._report(error)
        return bool(self._running)

    def wait(self, meanwhile: Callable[[], object] = lambda: None) -> None:
        """Wait until all tasks are done, calling `meanwhile` often, as to show progress."""
        while self._running:
            next(iter(self._running)).join(0.05)
            self.poll()
            meanwhile()

    def cancel(self, wait: bool = False) -> None:
        for task in self._running:
            task.cancel()
        for task in self._running if wait else ():
            task.join()


class Latest(Generic[T]):
    """A result that is worked out again whenever its key changes, by one task at a time.

    While the key keeps changing, a task is followed by a rest `ease` times as long as itself.
    A task whose key is out of date is cancelled once it has run for `patience` seconds.
    """

    def __init__(self, ease: float = 0.0, patience: float = 0.0) -> None:
        self.value: T | None = None
        self.fresh = False  # the work for the latest key is done
        self.failed = False  # and it raised an error, which its group has reported
        self._ease, self._patience = ease, patience
        self._task: Task[T] | None = None
        self._key: object = self  # of the running task, or of the last one
        self._asked: object = self
        self._began = self._changed = self._rested = 0.0

    @property
    def lag(self) -> float:
        """The seconds for which the running task has gone on."""
        return time.perf_counter() - self._began if self._task else 0.0

    @property
    def progress(self) -> float:
        return self._task.progress if self._task else 0.0

    def follow(self, tasks: TaskGroup, key: object, prepare: Callable[[], Callable[[], T]]) -> bool:
        """Keep the result up to date with `key`, and return whether it is behind.

        `prepare` copies what the work needs, and returns the work.
        """
        now = time.perf_counter()
        if key != self._asked:
            self._asked, self._changed = key, now
        if self._task and key != self._key and self.lag >= self._patience:
            self._task.cancel()
            self.value = None
        if self._task and self._task.done and not tasks.holds(self._task):
            if self._task.cancelled:
                self._key = self
            self._rested = now + min(LONGEST_REST, self._ease * self.lag)
            self._task = None
        rested = now >= min(self._rested, self._changed + SETTLED)
        if not self._task and key != self._key and rested:
            self._key, self._began, self.failed = key, now, True
            self._task = tasks.start(prepare(), self._take)
        self.fresh = not self._task and key == self._key
        return not self.fresh

    def forget(self) -> None:
        """Drop the result, and cancel the running task."""
        if self._task:
            self._task.cancel()
        self.value, self.fresh = None, False
        self._key, self._rested = self, 0.0

    def _take(self, value: T) -> None:
        self.value, self.failed = value, False


def raise_if_cancelled(progress: float | None = None) -> None:
    """Report a task's progress, from 0 to 1, and stop it if it has been cancelled.

    Long loops call this often.
    """
    task = threading.current_thread()
    if isinstance(task, Task):
        _free.wait(_held_until - time.perf_counter())
        if task.cancelled:
            raise Cancelled
        if progress is not None:
            task.progress = progress


@contextmanager
def tasks_held() -> Iterator[None]:
    """Pause the tasks at their next `raise_if_cancelled`, to leave the interpreter to a frame."""
    global _held_until
    _held_until = time.perf_counter() + LONGEST_HOLD
    _free.clear()
    try:
        yield
    finally:
        _free.set()
