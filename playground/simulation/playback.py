"""Runs, pauses, steps and seeks along a timeline, in slices that fit in a frame."""

import math
import time
from bisect import bisect_left
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.tasks import Latest, TaskGroup, raise_if_cancelled
from playground.presenters.data import Board
from playground.runs.algorithm import FOREVER, is_worth_compiling
from playground.runs.timeline import Timeline

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10_000, 100_000, 1_000_000, FOREVER)
FIRST_NOTCH, LATER_NOTCHES = 5.0, 2.5  # seconds at each speed, while it speeds up by itself
ANIMATION = 0.45  # seconds that one move takes, when there is time
PHASED_SPEED = 2  # steps a second, up to which a step is played in phases
PHASED_STEP = 1.9  # seconds that the phases of one step take
HASTY = 0.5  # seconds; steps that are asked for in quicker succession have no phases
REPLAY_SECONDS, REPLAY_NOTCH = 3, 0.9  # for a replay at its top speed, and at each on the way
LINGER = 1.4  # seconds for which a player sees the end of an episode, before the next start
SEEK_SECONDS = 0.025  # of each frame, which is more than running gets, since a seek is waited for


class Playback:
    """A player of a timeline. Unless its speed is set, that rises from 1 step a second to a top."""

    def __init__(self, timeline: Timeline[Any], top_speed: int) -> None:
        self.timeline = timeline
        self.speed = SPEEDS[0]
        self.playing = False
        self.error = ""  # why it stopped
        self.flat_out = False  # the latest slice used all the time that it was given
        self.pace = 0.0  # the steps a second that it really makes
        self._top_speed: int | None = top_speed
        self._next_notch, self._notch_seconds = FIRST_NOTCH, LATER_NOTCHES
        self._since_step = math.inf  # seconds
        self._phased = -1, 0.0  # the step that is played in phases, and in how many seconds
        self._steps_due = 0.0
        self._step_goal: int | None = None
        self._round_goal: int | None = None
        self._until = FOREVER  # the step at which playing stops
        self._needs_compiling = False  # plain Python has not kept up
        self._compiling: Latest[None] = Latest()

    @property
    def seeking(self) -> bool:
        return self._step_goal is not None

    @property
    def running(self) -> bool:
        return self.playing or self._round_goal is not None

    @property
    def replaying(self) -> bool:
        return self.playing and self._until != FOREVER

    @property
    def position(self) -> int:
        """The step that it is at, or is seeking."""
        return int(self.timeline.run.steps if self._step_goal is None else self._step_goal)

    @property
    def progress(self) -> float:
        """The share of the latest step's phases that has played: 1 if it has none."""
        step, seconds = self._phased
        return min(1.0, self._since_step / seconds) if step == self.timeline.run.steps else 1.0

    @property
    def lagging(self) -> bool:
        """Whether the computer, and not the chosen speed, sets the pace."""
        return self.playing and (self.speed == FOREVER or self._steps_due > 2)

    def follow(self, other: "Playback") -> None:
        """Go on at the pace of the run that this one replaces."""
        self.playing = other.playing
        if other._top_speed is None or other._top_speed == self._top_speed:
            self.speed, self._top_speed = other.speed, other._top_speed

    def toggle(self) -> None:
        """Pause if it is running, and otherwise play."""
        playing = not self.running
        self.pause()
        self.playing, self._steps_due = playing, 1.0

    def pause(self) -> None:
        self.playing = False
        self._step_goal = self._round_goal = None
        self._until = FOREVER

    def stop_seeking(self) -> None:
        self._step_goal = None

    def seek(self, step: int) -> None:
        """Pause, and let the next frames go to this step."""
        self.pause()
        self._step_goal, self.error = max(step, self.timeline.first), ""

    def step(self, steps: int = 1) -> None:
        self.seek(self.position + steps)

    def finish_round(self) -> None:
        """Let the next frames run to the end of the episode or sweep."""
        self.pause()
        self._round_goal = self.timeline.run.rounds + 1

    def run_now(self, steps: int, rounds: int = FOREVER) -> None:
        """Run so many steps, or until `rounds` are finished in all. A short run never compiles."""
        timeline, run = self.timeline, self.timeline.run
        goal, first, began = run.steps + steps, run.rounds, time.perf_counter()
        while run.steps < goal:
            share = max(
                1 - (goal - run.steps) / steps, (run.rounds - first) / max(rounds - first, 1)
            )
            raise_if_cancelled(share)
            if run.driven_by_hand and not timeline.steered:
                raise PlaygroundError("your keys drive: give each step an action")
            if is_worth_compiling(time.perf_counter() - began, share):
                run.compile()
                began = math.inf
            if not timeline.stride(goal, rounds=rounds):
                return

    def replay_from(self, first: int) -> None:
        """Go back to a step at once, and play from there to the present one, slowly at first."""
        last = self.timeline.run.steps
        if first < last:
            self.timeline.seek(first)
            self.toggle()
            self._until = last
            self.pace_for(last - first, REPLAY_SECONDS)
            self._top_speed, self.speed = self.speed, min(self.speed, 4)
            self._next_notch, self._notch_seconds = 2 * REPLAY_NOTCH, REPLAY_NOTCH

    def skip_replay(self) -> None:
        """Go to the end of a replay, and take up the speed that it would have reached."""
        self.speed = self._top_speed or self.speed
        self.seek(self._until)

    def pace_for(self, steps: int, seconds: float) -> None:
        """Set the speed at which so many steps take at most so long."""
        self.set_speed(bisect_left(SPEEDS, max(2, steps / seconds)))

    def set_speed(self, notch: int) -> None:
        """Set the speed to the one at this place in `SPEEDS`, and stop it rising by itself."""
        self.speed = SPEEDS[min(len(SPEEDS) - 1, max(0, notch))]
        self._top_speed = None

    def change_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS.index(self.speed) + notches)

    def animate(self, board: Board, drives: bool = True) -> None:
        """Set how far the board's move has come. For a player who `drives`, an ending clears."""
        too_fast = self.playing and self.speed > 30  # for the eye to follow a move or a flash
        board.flashes &= not too_fast
        if not board.move:
            return
        if not too_fast:
            duration = min(ANIMATION, 0.9 / self.speed) if self.playing else ANIMATION
            board.move = board.move._replace(progress=min(1.0, self._since_step / duration))
        ended = board.move.step.terminated or board.move.step.truncated
        if drives and self.timeline.run.driven_by_hand and ended and self._since_step > LINGER:
            board.move = None

    def update(self, seconds: float, budget: float, tasks: TaskGroup) -> bool:
        """Move on by `seconds`, within the time `budget`, and return whether anything moves."""
        self._since_step += seconds
        self.flat_out = False
        moving = self.running or self.seeking
        if self.playing:
            self._speed_up(seconds)
        if moving:
            self._move(seconds, budget, tasks)
        if self._needs_compiling:
            self._compiling.follow(tasks, True, lambda: self.timeline.run.compile)
        return moving or self._since_step < 2

    def _speed_up(self, seconds: float) -> None:
        self._next_notch -= seconds
        if self._top_speed and self.speed < self._top_speed and self._next_notch <= 0:
            self.speed = SPEEDS[SPEEDS.index(self.speed) + 1]
            self._next_notch = self._notch_seconds

    def _time_phases(self, steps: int) -> None:
        """Give phases only to a single step forward, and only if nobody is in a hurry."""
        stepped = self._step_goal == self.timeline.run.steps and self._since_step > HASTY
        speed = self.speed if self.playing else 1 if stepped else FOREVER
        self._phased = -1, 0.0
        if steps == 1 and speed <= PHASED_SPEED:
            self._phased = self.timeline.run.steps, 0.85 / speed if self.playing else PHASED_STEP

    def _move(self, seconds: float, budget: float, tasks: TaskGroup) -> None:
        timeline, run = self.timeline, self.timeline.run
        before = run.steps
        room = max(timeline.last - before, timeline.steered) if run.driven_by_hand else FOREVER
        if not room and (self._step_goal is None or self._step_goal > before):
            self.pause()
            raise PlaygroundError("your keys drive: press the arrows")
        try:
            if self._step_goal is not None:
                timeline.seek(self._step_goal, SEEK_SECONDS, tasks=tasks)
            elif self._round_goal is not None:
                timeline.advance(room, budget, tasks=tasks, rounds=self._round_goal)
            else:
                self._steps_due = min(self._steps_due + seconds * self.speed, 1 + self.speed / 10)
                deadline = time.perf_counter() + budget
                due = int(self._steps_due) if budget or self.speed < FOREVER else 0
                timeline.advance(min(room, due, self._until - before), budget, tasks=tasks)
                self.flat_out = self.speed == FOREVER and time.perf_counter() >= deadline
                self._steps_due -= run.steps - before
        except PlaygroundError as error:
            self.error = str(error)
            self.pause()
        if run.steps != before:
            self._time_phases(run.steps - before)
            self._since_step = 0.0
        if seconds:
            self.pace += ((run.steps - before) / seconds - self.pace) * 0.1
        ended = run.finished and not (self._step_goal is not None and self._step_goal < run.steps)
        if ended or run.steps in (self._step_goal, self._until) or run.rounds == self._round_goal:
            self.pause()
        elif (self._steps_due >= 1 or not self.playing) and run.steps != before:
            self._needs_compiling = True
