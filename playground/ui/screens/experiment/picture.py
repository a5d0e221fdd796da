"""An experiment's figure in the window, and the runs that its lines and boards lead to."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface, Vector2

from playground.core.tasks import Latest, TaskGroup
from playground.core.wording import number
from playground.drawing.canvas import Written
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import Theme
from playground.experiments.figure import ExperimentFigure, PlacedPart
from playground.experiments.runner import Results
from playground.experiments.stills import Still, opened_at
from playground.experiments.trials import Trial
from playground.presenters.data import Chart
from playground.presenters.roles import Role
from playground.simulation.simulation import Simulation
from playground.ui.kit.gui import Control, Gui, Pointer
from playground.ui.kit.notices import tip_bubble
from playground.ui.state.recent import RecentRuns
from playground.ui.state.workspace import Workspace


class Opener(NamedTuple):
    """The way to open a trial's run at a time: a still's own, or so many steps or rounds."""

    source: Trial | Still
    time: int = 0
    by_step: bool = True

    def workspace(self, recent: RecentRuns) -> Workspace:
        """Return a workspace with the run in Learn. That may take long."""
        if isinstance(still := self.source, Still):
            trial, run = still.trial, Simulation.open(still.setup, still.trial.worlds[0])
        else:
            trial, run = still, opened_at(still, self.time, self.by_step)
        named = isinstance(trial.setup.level, str) and not trial.setup.changes
        return Workspace.from_run(run, "learn", recent, str(trial.setup.level) if named else "")


class FigureSheet(NamedTuple):
    """The size, scale and theme for which a figure is painted."""

    size: tuple[int, int]
    scale: float
    theme: Theme


class PaintedFigure(NamedTuple):
    """A figure's pixels, with its text and the places of its parts."""

    figure: ExperimentFigure
    sheet: FigureSheet
    pixels: Surface
    written: list[Written]
    places: list[PlacedPart]


class Pointed(NamedTuple):
    """The point of a figure that is nearest to the mouse, and the way to open its run."""

    words: str
    opener: Opener
    dot: tuple[Vector2, Role] | None = None


class FigurePicture:
    """The picture of a figure. While runs finish, a task paints it anew, so no frame has to."""

    def __init__(self, gui: Gui, watch: Callable[[Opener], object]) -> None:
        self._gui, self._watch = gui, watch
        self._work: Latest[PaintedFigure] = Latest(ease=8, patience=60)
        self._sheet: FigureSheet | None = None

    @property
    def fresh(self) -> bool:
        """Whether it shows every run that has finished."""
        return self._work.fresh

    def update(self, tasks: TaskGroup, results: Results) -> bool:
        """Follow the results, and return whether the picture is behind them."""
        if not (sheet := self._sheet):
            return True
        key = results, results.count
        return self._work.follow(
            tasks, key, lambda: lambda: _paint(ExperimentFigure(results), sheet)
        )

    def measure(self, rect: Rect) -> None:
        """Take note of the room that there is for the picture."""
        self._sheet = FigureSheet(rect.size, self._gui.canvas.scale, self._gui.canvas.theme)

    def draw(self, rect: Rect) -> None:
        gui, canvas, painted = self._gui, self._gui.canvas, self._work.value
        if not painted or not self._sheet:
            return
        if painted.sheet != self._sheet:
            painted = self._work.value = _paint(painted.figure, self._sheet)
        canvas.blits([(painted.pixels, canvas.to_pixels(rect).topleft)])
        canvas.written += (
            each._replace(rect=each.rect.move(rect.topleft)) for each in painted.written
        )
        for placed in painted.places:
            drag = partial(self._point, placed, rect)
            hot = gui.add(Control(placed.part.title, placed.rect.move(rect.topleft), drag=drag))
            if hot and gui.pointing and (pointed := _pointed(placed, gui.mouse - rect.topleft)):
                self._draw_pointed(pointed, rect)

    def _point(self, placed: PlacedPart, rect: Rect, pointer: Pointer) -> None:
        position = pointer.position - rect.topleft
        clicked = (pointer.phase, pointer.button) == ("up", 1) and placed.rect.collidepoint(
            position
        )
        if clicked and (pointed := _pointed(placed, position)):
            self._watch(pointed.opener)

    def _draw_pointed(self, pointed: Pointed, rect: Rect) -> None:
        canvas, spot = self._gui.canvas, self._gui.mouse
        if pointed.dot:
            spot = pointed.dot[0] + rect.topleft
            canvas.disc(spot, 7, Role.PANEL)
            canvas.disc(spot, 5, pointed.dot[1])
        tip_bubble(canvas, rect, Rect(spot - (0, 6), (0, 20)), pointed.words, 340)


def _paint(figure: ExperimentFigure, sheet: FigureSheet) -> PaintedFigure:
    size, scale, theme = sheet
    canvas = PixelCanvas(Surface([round(side * scale) for side in size]), scale, theme)
    canvas.fill(canvas.rect, Role.PANEL)
    places = figure.draw(canvas, canvas.rect.inflate(-8, -4))
    return PaintedFigure(figure, sheet, canvas.surface, canvas.written, places)


def _pointed(placed: PlacedPart, position: Vector2) -> Pointed | None:
    """Return the nearest point of a chart's lines, or else the run of a board."""
    part, _, lines = placed
    if not isinstance(chart := part.shown, Chart):
        source = part.sources[0][0] if part.sources else None
        return source and Pointed("Click to open this run in Learn.", Opener(source))
    nearest = []
    for line, points in enumerate(lines):
        distances = np.hypot(*(points - np.array(position)).T)
        with suppress(ValueError):  # none of its points is on the chart
            k = int(np.nanargmin(distances))
            nearest += [(distances[k], line, k)] if part.sources[line] else []
    if not nearest:
        return None
    _, line, k = min(nearest)
    series, sources, plan = chart.series[line], part.sources[line], part.plan
    x, y, source = series.x[k], number(float(series.y[k]), 3), sources[min(k, len(sources) - 1)]
    if isinstance(source, Still):
        state = chart.x_names[k] if chart.x_names else f"{x:g}"
        words, opener = f"State {state}, {series.label}: {y}", Opener(source)
    else:
        time = plan.schedule.length if plan.design.plot == "sweep" else round(x)
        when = "" if plan.design.plot == "sweep" else f", {plan.unit.lower()} {time:,}"
        measure = f"{series.label} " if len(plan.design.measure) > 1 else ""
        words = f"{source.title}{when}: {measure}{y}"
        opener = Opener(source, 0 if plan.design.until else time, plan.schedule.by_step)
    run = "this run" if plan.stills or plan.design.runs == 1 else "the first of these runs"
    dot = Vector2(*lines[line][k]), series.colour
    return Pointed(f"{words}\nClick to open {run} in Learn.", opener, dot)
