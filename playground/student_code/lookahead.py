"""A user's agent plays several steps ahead in its own process, since each trip there is slow.

The run then takes the same steps itself, and finds the agent's answers waiting.
"""

import time
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.parts.states import QState
from playground.runs.loop import (
    EpisodeState,
    Loop,
    StopCondition,
    before_any_step,
    diverged,
    make_loop,
)
from playground.runs.statistics import Counts, Statistics, new_statistics
from playground.student_code import host
from playground.student_code.adapter import Own, user_agent
from playground.student_code.code import AgentError
from playground.student_code.host import Call
from playground.student_code.remote import Handle, RemoteStepper
from playground.worlds.world import World

BATCH_SECONDS = 0.03
MOST_STEPS = 64  # that the window is ahead: a longer batch takes too much of a frame to receive
BRISK = 0.1  # seconds: a window that uses up a batch so soon gets one twice as long


class Lookahead:
    def __init__(self, world: World) -> None:
        self._world = world
        self._course: Handle | None = None
        self._pace, self._asked = 1, 0.0

    def start(
        self,
        memory: QState[Own],
        rng: Generator,
        place: EpisodeState,
        stop: StopCondition,
        watched: bool,
    ) -> None:
        """`stop` counts from now. The window asks for a step or two, so its own pace counts."""
        stepper = memory.extra.stepper
        if not isinstance(stepper, RemoteStepper) or stepper.is_ahead:
            return
        if watched:
            now = time.perf_counter()
            self._pace = min(2 * self._pace, MOST_STEPS) if now < self._asked + BRISK else 1
            self._asked = now
            stop = stop._replace(steps=self._pace)
        if stop.steps > 1:
            if not self._course:
                parts = self._world, new_statistics(self._world, 2)
                self._course = Handle(stepper.owner, _course, *parts)
            settings: Any = memory._replace(q=np.empty(0), action_counts=np.empty(0, np.int64))
            settings = settings._replace(extra=None)
            stepper.play_ahead(_play, self._course.key, settings, rng, place, stop, watched)


def _course(world: World, statistics: Statistics) -> tuple[Loop, Any, Statistics]:
    init, start, move = world.dynamics
    data = init(np.random.default_rng(0))
    agent = user_agent(host.classes[0].cls, "")
    return make_loop.__wrapped__(start, move, agent, None), data, statistics


class Recorder:
    """Passes calls on to an instance, and notes them with their answers."""

    def __init__(self, key: int, watched: bool) -> None:
        self.watched = watched
        self.calls: list[tuple[Call, Any]] = []
        self._key = key

    def call(self, method: str, *arguments: Any) -> Any:
        try:
            answer = host.call(self._key, (method, arguments))
        except AgentError as error:
            self.calls.append(((method, arguments), error))
            raise
        self.calls.append(((method, arguments), answer))
        return answer


def _play(
    key: int,
    course: int,
    memory: QState[Any],
    rng: Generator,
    place: EpisodeState,
    stop: StopCondition,
    watched: bool,
) -> list[tuple[Call, Any]]:
    recorder: Any = Recorder(key, watched)
    loop, data, statistics = host.kept[course]
    stop = stop._replace(watched_observation=place.observation)
    memory, state = (
        memory._replace(extra=Own(recorder)),
        before_any_step(place.state, place.observation, Counts())._replace(episode=place),
    )
    deadline = time.perf_counter() + BATCH_SECONDS
    with suppress(AgentError):
        for steps in range(1, stop.steps + 1):
            state = loop(data, memory, memory, statistics, rng, state, stop._replace(steps=steps))
            over = state.counts.episodes >= stop.episodes or diverged(state.latest.update)
            if over or time.perf_counter() > deadline:
                break
    return list(recorder.calls)
