"""Run, pause, step and seek along a timeline, in slices that fit in a frame."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pygame import Rect

from playground.drawing import theme
from playground.drawing.board import Board
from playground.drawing.graph_view import MOST_STATES
from playground.drawing.shapes import box
from playground.drawing.text import write
from playground.errors import PlaygroundError
from playground.jobs import Job
from playground.parameters import Settings
from playground.runs.run import FOREVER
from playground.runs.timeline import Timeline
from playground.ui.kit.keys import Key, family
from playground.ui.kit.layout import cut
from playground.ui.kit.widgets import button, slider
from playground.wording import compact
from playground.worlds.graph import GraphWorld
from playground.worlds.world import FiniteWorld, World

if TYPE_CHECKING:
    from playground.ui.app import App

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10_000, 100_000, 1_000_000, FOREVER)
ANIMATION = 0.45  # seconds that one move takes, when there is time
LINGER = 1.4  # seconds
SEEK_SECONDS = 0.025  # a frame: someone who seeks wants to arrive, not to watch


def watchable_speed(world: World, planning: bool) -> int:
    """Slow enough to follow, and quick enough that there is something to see within a minute."""
    if isinstance(world, GraphWorld) and len(world.states) <= MOST_STATES:
        return 4 if planning else 8
    return 30 if planning else 120 if isinstance(world, FiniteWorld) else 300


class Player:
    """Its run counts `laps` (episodes or sweeps), may be `finished`, and can `compile`."""

    def __init__(
        self, app: "App", timeline: Timeline[Any], speed: int, lap: str = "Episode"
    ) -> None:
        self.app, self.speed, self.playing = app, speed, False
        self.by_hand = False  # only a person makes new moves; Run can replay old ones
        self.age = math.inf  # seconds since the last step
        self.load(timeline, lap)

    def load(self, timeline: Timeline[Any], lap: str = "Episode") -> None:
        self.timeline, self.lap_name, self.error = timeline, lap, ""
        self._goal: int | None = None
        self._lap_goal: int | None = None
        self._owed, self._pace = 0.0, 0.0
        self._compiling: Job[None] | None = None

    @property
    def progress(self) -> float:
        """Of the last move's animation."""
        if self.playing and self.speed > 30:
            return 1.0
        return min(
            1.0, self.age / (min(ANIMATION, 0.9 / self.speed) if self.playing else ANIMATION)
        )

    @property
    def seeking(self) -> bool:
        return self._goal is not None

    def animate(self, board: Board) -> None:
        """Someone who drives by hand must see the next start, soon after an episode ends."""
        board.clock = self.app.clock
        if board.move:
            board.move = board.move._replace(progress=self.progress)
            ended = board.move.step.terminated or board.move.step.truncated
            if self.by_hand and ended and self.age > LINGER:
                board.move = None

    def tune(self, settings: Settings) -> None:
        self._goal = None
        self.timeline.tune(settings)

    def steer(self, action: int) -> None:
        """One move by hand, from the step on screen."""
        self.pause()
        self.timeline.steer(action)
        self.step()

    def toggle(self) -> None:
        self.playing, self._owed = not self.playing and self._lap_goal is None, 1.0
        self._goal = self._lap_goal = None

    def pause(self) -> None:
        self.playing, self._goal, self._lap_goal = False, None, None

    def seek(self, step: int) -> None:
        self.pause()
        self._goal, self.error = max(step, self.timeline.first), ""
        self._move(0.0)

    def step(self, steps: int = 1) -> None:
        self.seek((self.timeline.run.steps if self._goal is None else self._goal) + steps)

    def lap(self) -> None:
        self.pause()
        self._lap_goal = self.timeline.run.laps + 1

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(len(SPEEDS) - 1, max(0, SPEEDS.index(self.speed) + notches))]

    def update(self, seconds: float) -> bool:
        self.age += seconds
        moving = self.playing or self._goal is not None or self._lap_goal is not None
        if moving:
            self._move(seconds)
        return moving or self.age < 2

    def _move(self, seconds: float) -> None:
        timeline, run, budget = self.timeline, self.timeline.run, self.app.spare_seconds
        before, steered = run.steps, timeline.steered
        room = max(timeline.last - before, steered) if self.by_hand else FOREVER
        if not room and (self._goal is None or self._goal > before):
            self.pause()
            raise PlaygroundError("your keys drive: press the arrows")
        try:
            if self._goal is not None:
                timeline.seek(self._goal, SEEK_SECONDS, wait=False)
            elif self._lap_goal is not None:
                timeline.advance(room, budget, wait=False, episodes=self._lap_goal)
            else:
                self._owed = min(self._owed + seconds * self.speed, 1 + self.speed / 10)
                deadline = time.perf_counter() + budget
                timeline.advance(min(room, int(self._owed)), budget, wait=False)
                self.app.flat_out = self.speed == FOREVER and time.perf_counter() >= deadline
                self._owed -= run.steps - before
        except PlaygroundError as error:
            self.error = str(error)
            self.pause()
        if run.steps != before:
            self.age = 0.0
        self._pace += ((run.steps - before) / seconds - self._pace) * 0.1 if seconds else 0
        if run.finished or run.steps == self._goal or run.laps == self._lap_goal:
            self.pause()
        elif not self._compiling and (self._owed >= 1 or not self.playing) and run.steps != before:
            self._compiling = Job(run.compile)  # plain Python has fallen behind

    def keys(self) -> list[Key]:
        return [
            Key("Space", "Run or pause", self.toggle),
            Key("N", "One step", self.step),
            *([Key("Shift+N", f"One {self.lap_name.lower()}", self.lap)] if self.lap_name else []),
            Key("B", "One step back", lambda: self.step(-1)),
            Key("Home", "Rewind to the start", lambda: self.seek(0)),
            Key("End", "Forward to the latest step", lambda: self.seek(self.timeline.last)),
            *family(
                ("Page Down", "Page Up"),
                "Page Down, Up",
                "Slower, faster",
                lambda k: self.change_speed(2 * k - 1),
            ),
        ]

    def draw(self, rect: Rect) -> None:
        gui, timeline, now = self.app.gui, self.timeline, self.timeline.run.steps
        gui.hurried = self.playing and self.speed >= 1000
        box(gui.surface, rect, theme.PANEL, theme.RADIUS)
        row, open_ended = rect.inflate(-22, -20), not timeline.run.finished
        label = "❚❚  Pause" if self.playing or self._lap_goal else "▶  Run"
        button(
            gui,
            cut(row, "left", 104, 8),
            label,
            self.toggle if open_ended else None,
            "primary",
            "Space",
            "Run",
        )
        back = (lambda: self.step(-1)) if now > timeline.first else None
        moves: list[tuple[str, Callable[[], object] | None, str]] = [
            ("Back", back, "B"),
            ("Step", self.step if open_ended else None, "N"),
            (self.lap_name, self.lap if open_ended else None, "Shift+N"),
        ]
        for name, action, key in moves[: 2 + bool(self.lap_name)]:
            button(gui, cut(row, "left", 34 + 7 * len(name), 8), name, action, tip=key)
        self._draw_speed(cut(row, "right", 236, 14))
        write(
            gui.surface, f"step {now:,}", cut(row, "right", 124).midleft, theme.SMALL, theme.MUTED
        )
        span = max(1, timeline.last - timeline.first)
        slider(
            gui,
            row.inflate(-16, -8),
            "Timeline",
            ((now if self._goal is None else self._goal) - timeline.first) / span
            if timeline.last
            else 0,
            lambda share: self.seek(min(timeline.last, timeline.first + round(share * span))),
            lambda notches: self.seek(min(timeline.last, now + notches * max(1, span // 100))),
            "Drag to go back in time. Change anything there to start a new future.",
        )

    def _draw_speed(self, rect: Rect) -> None:
        gui, notch, last = self.app.gui, SPEEDS.index(self.speed), len(SPEEDS) - 1
        text = f"{compact(self.speed, 3, True)} / s"
        if self.speed == FOREVER or (self.playing and self._owed > 2):
            text = f"{compact(self._pace, 2, True)} / s" if self.playing else "max"
        write(gui.surface, "Speed", cut(rect, "left", 44).midleft, 13, theme.MUTED)
        write(gui.surface, text, cut(rect, "right", 62).midright, 13, anchor="midright")
        slider(
            gui,
            rect.inflate(0, -8),
            "Speed",
            notch / last,
            lambda share: self.change_speed(round(share * last) - SPEEDS.index(self.speed)),
            self.change_speed,
            "Steps a second. Page Down and Page Up.",
        )
