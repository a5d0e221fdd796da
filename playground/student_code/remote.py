"""The run of an agent from a file. Its process owns the real run, and this one mirrors it."""

import copy
import itertools
import weakref
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, wait
from functools import partial
from operator import methodcaller
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.records import NONE
from playground.core.parameters import Settings
from playground.core.tasks import TaskGroup, raise_if_cancelled
from playground.runs.algorithm import FOREVER
from playground.runs.run import HostedAgent, Run, RunState
from playground.student_code import host
from playground.student_code.local import UserState, described_agent, new_state
from playground.student_code.process import AgentProcess, result_of
from playground.worlds.world import World

STEP_SECONDS, SETUP_SECONDS = 5, 15  # time limits: for a step, and for anything else
PLAYING_SECONDS = 120  # the time limit for all the episodes of an evaluation
BATCH_SECONDS, FRAME_BATCH_SECONDS = 0.2, 0.012  # of steps; the second is for the window
PATIENCE = 0.001  # seconds that a frame waits for a batch that it has just asked for

T = TypeVar("T")


class RemoteClass:
    """A user's class in a process of its own, which ends once nothing refers to this."""

    def __init__(self, file: str, name: str) -> None:
        self.process = AgentProcess(file)
        weakref.finalize(self, self.process.close)
        self.description = result_of(self.process.submit(SETUP_SECONDS, host.load, file, name))


class RemoteObject:
    """The key of a run in the agent's process, which keeps that run for as long as this lives."""

    _keys = itertools.count()

    def __init__(self, owner: RemoteClass, make: Callable[..., Any], *arguments: Any) -> None:
        self.owner = owner
        self.key = next(self._keys)
        self.made = self.submit(SETUP_SECONDS, make, *arguments)
        weakref.finalize(self, owner.process.submit, SETUP_SECONDS, host.drop, self.key)

    def submit(self, seconds: float, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Have the process call a function of `host` on the run, within a time limit."""
        return self.owner.process.submit(seconds, function, self.key, *arguments)

    def duplicate(self) -> "RemoteObject":
        """Return the handle of a copy of the run, without waiting for it to be made."""
        return RemoteObject(self.owner, host.duplicate, self.key)


class ReplayLog(NamedTuple):
    """A saved copy of the real run, and the changes that lead from it to the present state."""

    saved: RemoteObject | None = None  # A run that nobody has copied saves nothing.
    changes: tuple[host.Change, ...] = ()
    seconds: float = 0.0  # that the changes took
    size: int = 0  # of a saved run, in bytes


class Batch(NamedTuple):
    """Steps that the process has been asked for, and the answers that are to come."""

    goal: int
    options: dict[str, Any]
    stepped: Future[float]
    reported: Future[Any]


class RemoteRun(Run):
    """A run that takes no steps itself, but is sent the real run's plain state after each batch.

    The window does not wait for a batch. If by then it wants something else, as after a slider has
    moved, the real run has gone too far, and is made anew from the state's `ReplayLog`.
    """

    def __init__(
        self,
        owner: RemoteClass,
        world: World,
        agent: Agent[Any],
        chosen: Mapping[str, object],
        index: int = 0,
        bins: int = 1024,
    ) -> None:
        super().__init__(world, agent, chosen, index, bins)
        real = RemoteObject(owner, host.start, world, self.settings, index, bins)
        result_of(real.made)
        self._real: RemoteObject | None = real
        self._applied = 0  # how many of the log's changes the real run has had
        self._batch: Batch | None = None
        self._unwanted: Future[Any] | None = None  # the end of the last batch that was given up
        plain, self._reading_seconds, _ = result_of(real.submit(SETUP_SECONDS, host.report))
        host.take_state(self, plain)

    def stride_seconds(self, in_frame: bool) -> float:
        return 0.005 if in_frame else BATCH_SECONDS + 4 * self._reading_seconds

    def advance(
        self, steps: int, rounds: int = FOREVER, tasks: TaskGroup | None = None, **stop: Any
    ) -> None:
        self._check_values()
        if steps <= 0 or self.rounds >= rounds:
            return
        goal, options = self.steps + steps, stop | {"rounds": rounds}
        if self._batch and (self._batch.goal > goal or self._batch.options != options):
            self._give_up_batch()
        if not self._batch:
            if tasks and self._unwanted and not self._unwanted.done():
                return  # so that work does not pile up while a slider is dragged
            self._batch = self._ask(goal, options, in_frame=tasks is not None)
            if self._reading_seconds < PATIENCE:
                wait([self._batch.reported], PATIENCE)
        if not tasks or self._batch.reported.done():
            self._receive(self._batch)

    def train(self, rounds: int = FOREVER, steps: int = FOREVER) -> None:
        first = self.rounds
        while self.rounds < rounds and self.steps < steps:
            raise_if_cancelled((self.rounds - first) / (rounds - first))
            self.advance(steps - self.steps, rounds)  # The process ends each batch in time.

    def tune(self, settings: Settings) -> None:
        self._give_up_batch()
        super().tune(settings)
        self._add(methodcaller("tune", dict(settings)))

    def knock(self, strength: float) -> None:
        self._give_up_batch()
        super().knock(strength)
        self._add(methodcaller("knock", strength))

    def abandon_episode(self) -> None:
        """Start a new episode. The real run gets the whole state, which `transfer` has changed."""
        self._give_up_batch()
        super().abandon_episode()
        self._add(partial(host.take_state, plain=copy.deepcopy(host.plain_state(self))))

    def call(self, work: Callable[[Run], T]) -> T:
        """Have the agent's process do the work, unless the mirror of its table will serve."""
        if self.agent.action_values:
            return work(self)
        self._give_up_batch()
        result: T = result_of(self._up_to_date().submit(PLAYING_SECONDS, host.call, work))
        return result

    def grow_curve(self, bins: int) -> None:
        super().grow_curve(bins)
        self._add(methodcaller("grow_curve", bins))

    def snapshot(self) -> tuple[RunState, int]:
        self._ensure_saved()
        state, size = super().snapshot()
        return state, size + self._replay_log.size

    def copy(self, state: RunState | None = None) -> "RemoteRun":
        self._ensure_saved()
        return super().copy(state)

    def restore(self, state: RunState) -> None:
        self._give_up_batch()
        super().restore(state)
        self._real = None

    @property
    def _replay_log(self) -> ReplayLog:
        log: ReplayLog = self.state.agent.code
        return log

    def _unchanging(self, state: RunState) -> Iterable[object]:
        return state.agent.code, *super()._unchanging(state)

    def _add(self, change: host.Change, seconds: float = 0.0) -> None:
        """Add a change to the log."""
        old = self._replay_log
        changes = (*old.changes, change)
        self.state.agent.code = old._replace(changes=changes, seconds=old.seconds + seconds)

    def _ensure_saved(self) -> None:
        """Save a first copy of the real run, if there is none yet."""
        if not self._replay_log.saved:
            if self._batch:  # Someone who was waiting for it was interrupted.
                self._receive(self._batch)
            assert self._real
            self.state.agent.code = self._replay_log._replace(saved=self._real.duplicate())

    def _give_up_batch(self) -> None:
        """Forget the batch under way, and with it the real run, which is now ahead."""
        if self._batch:
            self._ensure_saved()
        if self._batch:
            self._unwanted, self._batch, self._real = self._batch.reported, None, None

    def _ask(self, goal: int, options: dict[str, Any], in_frame: bool) -> Batch:
        """Ask the process to bring the real run up to date, and then toward a step."""
        seconds = BATCH_SECONDS
        if in_frame:
            self._ensure_saved()
            seconds = min(seconds, FRAME_BATCH_SECONDS + 2 * self._reading_seconds)
        real = self._up_to_date()
        stepped = real.submit(STEP_SECONDS, host.advance, goal - self.steps, options, seconds)
        return Batch(goal, options, stepped, real.submit(SETUP_SECONDS, host.report))

    def _up_to_date(self) -> RemoteObject:
        """Return the real run, once its process has been sent the changes that it lacks."""
        saved, changes, *_ = self._replay_log
        if not self._real:
            assert saved
            self._real, self._applied = saved.duplicate(), 0
        if due := changes[self._applied :]:
            self._real.submit(SETUP_SECONDS + STEP_SECONDS * len(due), host.apply, due)
        self._applied = len(changes)
        return self._real

    def _receive(self, batch: Batch) -> None:
        """Wait for a batch and take on its state. Then raise the error that ended it, if any."""
        while not wait([batch.reported], 0.05).done:
            raise_if_cancelled()
        self._batch = None
        plain, self._reading_seconds, fault = batch.reported.result()
        host.take_state(self, plain)
        self._log_if_due()
        error = batch.stepped.exception() or fault
        action = batch.options.get("action", NONE)
        seconds = self._reading_seconds + (0.0 if error else batch.stepped.result())
        self._add(partial(host.repeat_steps, goal=self.steps, action=action), seconds)
        self._save_if_due(failed=bool(error))
        self._applied = len(self._replay_log.changes)
        if error:
            raise error

    def _save_if_due(self, failed: bool) -> None:
        """Save the real run again once its changes have taken several times as long as a copy."""
        saved, _, seconds, _ = self._replay_log
        if not saved:
            self.state.agent.code = ReplayLog()
        elif not failed:
            assert self._real
            size, copying_seconds = saved.made.result()
            if seconds > max(0.02, 12 * copying_seconds):
                self.state.agent.code = ReplayLog(self._real.duplicate(), size=size)


def remote_agent(file: str, class_name: str, shown_as: str) -> HostedAgent:
    """Return the agent of a class in a file. With no `class_name`, it is the file's one agent."""

    def init(world: World, settings: Settings, rng: Generator) -> UserState[ReplayLog]:
        return new_state(ReplayLog(), np.zeros(world.q_shape), settings)

    user = RemoteClass(file, class_name)
    name = f"{shown_as}:{class_name or user.description.title}"
    return described_agent(name, user.description, init, partial(RemoteRun, user))
