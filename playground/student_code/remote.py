"""An instance of a user's class in its own process, as a run sees it.

The instance may be ahead of the run: the window gives up a step whose answer is late, and steps are
played ahead in batches. The run then finds its answers waiting. If it asks for something else, as
after a slider has moved, the instance is made anew from a saved copy and the calls that followed
it. Rewinding does the same.
"""

import copy
import itertools
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from playground.core.arrays import Floats, Ints
from playground.core.tasks import Task
from playground.student_code import host
from playground.student_code.code import AgentError, NotReady
from playground.student_code.host import Call
from playground.student_code.process import AgentProcess, result_of

T = TypeVar("T")

STEP_SECONDS, SETUP_SECONDS = 5, 15  # time limits: for a step, and for anything else
PATIENCE = 0.003  # seconds that a frame waits for an answer
REST = 0.2  # seconds without a step, after which the window has a large table read


class RemoteClass:
    """Its process ends once no run refers to it."""

    def __init__(self, file: str, name: str) -> None:
        self.process = AgentProcess(file)
        weakref.finalize(self, self.process.close)
        self.description = result_of(self.process.submit(SETUP_SECONDS, host.load, file, name))


class Handle:
    """What `make(*arguments)` returns in the agent's process, which keeps it while this lives."""

    _keys = itertools.count()

    def __init__(self, owner: RemoteClass, make: Callable[..., object], *arguments: Any) -> None:
        self.owner = owner
        self.key = next(self._keys)
        self.made = owner.process.submit(SETUP_SECONDS, host.keep, self.key, make, arguments)
        weakref.finalize(self, owner.process.submit, SETUP_SECONDS, host.drop, self.key)

    def submit(self, seconds: float, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self.owner.process.submit(seconds, function, self.key, *arguments)

    def call(self, call: Call) -> Future[Any]:
        seconds = STEP_SECONDS if call[0] in ("act", "learn") else SETUP_SECONDS
        return self.submit(seconds, host.call, call)

    def duplicate(self) -> "Handle":
        return Handle(self.owner, host.duplicate, self.key)


class RemoteStepper:
    """Offers what a LocalStepper does."""

    def __init__(self, owner: RemoteClass, counts: Ints, settings: Mapping[str, Any]) -> None:
        live = Handle(owner, host.new_stepper, counts, settings)
        result_of(live.made)
        self.owner = owner
        self.watched = False  # by the window
        self._live: Handle | None = live
        self._saved: Handle | None = None  # there is none until a checkpoint is asked for
        self._since: list[Call] = []  # the calls of the finished steps since then
        self._most_since = max(400, int(counts.sum()) // 50)
        self._ahead: deque[tuple[Call, Future[Any]]] = deque()  # later calls to the instance
        self._answered = 0  # of those, in the step under way
        self._batch: Future[list[tuple[Call, Any]]] | None = None  # still being played
        self._reading: Future[Floats] | None = None  # of the table, after the last finished step
        self._late: Future[Any] | None = None  # one frame has waited for it, and no other will
        self._stepped = 0.0

    @property
    def hurried(self) -> bool:
        return self.watched and not isinstance(threading.current_thread(), Task)

    @property
    def is_ahead(self) -> bool:
        return bool(self._ahead or self._batch)

    def play_ahead(self, play: Callable[..., list[tuple[Call, Any]]], *arguments: Any) -> None:
        """`play` gets the instance's key, and returns the calls that it made with their answers."""
        self._batch = self._instance().submit(STEP_SECONDS, play, *arguments)

    @contextmanager
    def step(self, watched: bool) -> Iterator[None]:
        """The calls of one step, which count only if all of them are answered."""
        self.watched = watched
        try:
            yield
            calls = [self._ahead.popleft()[0] for _ in range(self._answered)]
        finally:
            self._answered = 0
        self._since += calls if self._saved else []
        self._reading, self._stepped = None, time.perf_counter()
        if len(self._since) >= self._most_since and self._live and not self.is_ahead:
            self._saved, self._since = self._live.duplicate(), []

    def call(self, method: str, *arguments: Any) -> Any:
        if self._batch:
            self._ahead += ((call, _finished(answer)) for call, answer in self._await(self._batch))
            self._batch = None
        wanted = method, arguments
        if self._answered == len(self._ahead) or self._ahead[self._answered][0] != wanted:
            future = self._instance().call(wanted)
            self._ahead.append((wanted, future))
        answer = self._await(self._ahead[self._answered][1])
        self._answered += 1
        return answer

    def row(self, state: int) -> list[float]:
        row: list[float] = result_of(self._instance().call(("row", (state,))))
        return row

    def values(self) -> Floats:
        """As they were after the last finished step."""
        if not self._reading:
            busy = self._batch or (self._ahead and self._ahead[-1][1])
            resting = time.perf_counter() > self._stepped + REST and (not busy or busy.done())
            if self.hurried and not resting:
                raise NotReady
            instance = self._remade(self._since) if self.is_ahead else self._instance()
            self._reading = instance.call(("values", ()))
        return self._await(self._reading)

    def checkpoint(self, with_values: bool, memo: dict[int, Any]) -> "RemoteStepper":
        """An independent copy, which waits for nothing and has no instance until it needs one."""
        if self._live and not self.is_ahead:
            self._saved = self._saved or self._live.duplicate()
            if with_values and not self._reading:
                self._reading = self._live.call(("values", ()))
        twin = copy.copy(self)
        twin._live, twin._batch, twin._ahead, twin._since = None, None, deque(), list(self._since)
        return twin

    def __sizeof__(self) -> int:
        made = self._saved.made if self._saved else None
        return made.result() if made and made.done() and not made.exception() else 0

    def _await(self, future: Future[T]) -> T:
        if self.hurried and not future.done():
            patience, self._late = 0 if future is self._late else PATIENCE, future
            if not wait([future], patience).done:
                raise NotReady
        return result_of(future)

    def _instance(self) -> Handle:
        """One that has had just the calls which were answered so far."""
        if not self._live or self._batch or len(self._ahead) > self._answered:
            answered = list(self._ahead)[: self._answered]
            self._live = self._remade(self._since + [call for call, _ in answered])
            self._ahead, self._batch = deque(answered), None
        return self._live

    def _remade(self, calls: list[Call]) -> Handle:
        if not self._saved:
            raise AgentError("the agent failed halfway through a step; start again")
        handle = self._saved.duplicate()
        handle.submit(SETUP_SECONDS + STEP_SECONDS * len(calls), host.replay, calls)
        return handle


def _finished(answer: object) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(answer) if isinstance(answer, AgentError) else future.set_result(answer)
    return future
