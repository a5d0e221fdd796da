"""An instance of a user's class in its own process, as a run sees it.

The window cannot wait for a slow call, so it gives the step up, and takes it again in a later
frame with the answers that have come since. If the step has changed by then, as by a slider, the
instance is made anew: from a saved copy, and the calls that followed it. Rewinding does the same.
"""

import copy
import itertools
import threading
import time
import weakref
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeAlias

from playground.agents.agent import NotReady
from playground.agents.support import user_host
from playground.agents.support.user_process import AgentProcess, result_of
from playground.arrays import Floats, Ints
from playground.tasks import Task

STEP_SECONDS, SETUP_SECONDS = 5, 15  # time limits: for a call in a step, and for any other
PATIENCE = 0.003  # seconds that a frame waits for an answer
REST = 0.2  # seconds without a step, after which the window has a large table read

Call: TypeAlias = tuple[str, tuple[Any, ...]]  # a method of Stepper, and its arguments


class RemoteClass:
    """Its process ends once no run refers to it."""

    def __init__(self, file: str, name: str) -> None:
        self.process = AgentProcess(file)
        weakref.finalize(self, self.process.close)
        self.description = result_of(self.process.submit(SETUP_SECONDS, user_host.load, file, name))


class Handle:
    """One instance, which its process keeps for as long as this lives."""

    _keys = itertools.count()

    def __init__(self, owner: RemoteClass) -> None:
        self.owner = owner
        self.key = next(self._keys)
        self.size: Future[int] | None = None
        weakref.finalize(self, owner.process.submit, SETUP_SECONDS, user_host.drop, self.key)

    def submit(self, call: Call) -> Future[Any]:
        seconds = STEP_SECONDS if call[0] in ("act", "learn") else SETUP_SECONDS
        return self.owner.process.submit(seconds, user_host.call, self.key, *call)

    def duplicate(self) -> "Handle":
        twin = Handle(self.owner)
        twin.size = self.owner.process.submit(
            SETUP_SECONDS, user_host.duplicate, self.key, twin.key
        )
        return twin


class RemoteStepper:
    """Offers what a LocalStepper does."""

    def __init__(self, owner: RemoteClass, counts: Ints, settings: Mapping[str, Any]) -> None:
        live = Handle(owner)
        result_of(owner.process.submit(SETUP_SECONDS, user_host.make, live.key, counts, settings))
        self.watched = False  # by the window
        self._live: Handle | None = live
        self._saved: Handle | None = None  # there is none until a checkpoint is asked for
        self._since: list[Call] = []  # the calls of the finished steps since then
        self._most_since = max(400, int(counts.sum()) // 50)
        self._begun: list[tuple[Call, Future[Any]]] = []  # the calls of the unfinished step
        self._answered = 0  # of those, in this attempt at it
        self._reading: Future[Floats] | None = None  # of the table, after the last finished step
        self._stepped = 0.0

    @property
    def hurried(self) -> bool:
        return self.watched and not isinstance(threading.current_thread(), Task)

    @contextmanager
    def step(self, watched: bool) -> Iterator[None]:
        """The calls of one step, which count only if all of them are answered."""
        self.watched, self._answered = watched, 0
        yield
        if self._answered < len(self._begun):
            self._abandon_unanswered()
        if self._saved:
            self._since += [call for call, _ in self._begun]
        self._begun, self._reading, self._stepped = [], None, time.perf_counter()
        if self._live and len(self._since) >= self._most_since:
            self._saved, self._since = self._live.duplicate(), []

    def call(self, method: str, *arguments: Any) -> Any:
        wanted = method, arguments
        if self._answered < len(self._begun) and self._begun[self._answered][0] != wanted:
            self._abandon_unanswered()
        if self._answered == len(self._begun):
            self._live = self._live or self._remade([call for call, _ in self._begun])
            self._begun.append((wanted, self._live.submit(wanted)))
        future = self._begun[self._answered][1]
        if self.hurried and not _comes_soon(future):
            raise NotReady
        answer = result_of(future)
        self._answered += 1
        return answer

    def row(self, state: int) -> list[float]:
        self._live = self._live or self._remade([])
        row: list[float] = result_of(self._live.submit(("row", (state,))))
        return row

    def values(self) -> Floats:
        """As they were after the last finished step."""
        if not self._reading:
            busy = not all(future.done() for _, future in self._begun)
            if self.hurried and (busy or time.perf_counter() < self._stepped + REST):
                raise NotReady
            if not self._begun:
                self._live = self._live or self._remade([])
            settled = self._remade([]) if self._begun or not self._live else self._live
            self._reading = settled.submit(("values", ()))
        if self.hurried and not self._reading.done():
            raise NotReady
        return result_of(self._reading)

    def checkpoint(self, with_values: bool, memo: dict[int, Any]) -> "RemoteStepper":
        """An independent copy, which waits for nothing and has no instance until it needs one."""
        if self._live and not self._begun:
            self._saved = self._saved or self._live.duplicate()
            if with_values and not self._reading:
                self._reading = self._live.submit(("values", ()))
        twin = copy.copy(self)
        twin._live, twin._since, twin._begun = None, list(self._since), []
        return twin

    def __sizeof__(self) -> int:
        size = self._saved.size if self._saved else None
        return size.result() if size and size.done() and not size.exception() else 0

    def _abandon_unanswered(self) -> None:
        self._live, self._begun = None, self._begun[: self._answered]

    def _remade(self, more: list[Call]) -> Handle:
        assert self._saved
        handle = self._saved.duplicate()
        for call in (*self._since, *more):
            handle.submit(call)
        return handle


def _comes_soon(future: Future[Any]) -> bool:
    return bool(wait([future], PATIENCE).done)
