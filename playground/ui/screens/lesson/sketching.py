"""Predictions that are drawn: a route on the board, or a curve on a chart."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from pygame import Rect, Vector2

from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.camera import Camera
from playground.drawing.chart import KEY_LINE, draw_chart, draw_key
from playground.drawing.grid_view import GridView
from playground.drawing.lesson_pictures.graph_paper import GraphPaper
from playground.drawing.tiles import WAYS
from playground.presenters.data import Chart, Series
from playground.presenters.roles import Role
from playground.teaching.lessons.answers import Cell, CurveAnswer, RouteAnswer, cells_between
from playground.ui.kit.commands import Command, arrow_commands
from playground.ui.kit.gui import Control, Gui, Pointer
from playground.ui.screens.common.page import Page
from playground.ui.screens.lesson.attempt import Attempt
from playground.ui.screens.lesson.guide import GuideBlock

YOURS, TRUE = Role.TEXT, Role.ACCENT
NOTCHES = 20  # key presses from the bottom of a chart to its top


class RouteSketch:
    """A route that is drawn cell by cell. The attempt holds it as text."""

    how = "Drag from the start, or use the arrow keys."

    def __init__(self, gui: Gui, attempt: Attempt, answer: RouteAnswer) -> None:
        self.gui, self.attempt, self.answer = gui, attempt, answer

    @property
    def cells(self) -> list[Cell]:
        return self.answer.read(self.attempt.typed)

    def commands(self) -> list[Command]:
        undo = partial(self._keep, self.cells[:-1])
        return [
            *arrow_commands("Draw", "Draw the route", self._step),
            Command("Undo", undo, ("Backspace",), "Take back a step of the route", repeats=True),
        ]

    def blocks(self) -> list[GuideBlock]:
        """Return the key to the two routes, for the guide. On the board it would cover cells."""
        compared = self.attempt.given and self.attempt.shows_truth
        return [GuideBlock(KEY_LINE, self._draw_key)] if compared else []

    def draw(self, page: Page, at_end: bool) -> None:
        """Draw the route on the page's board, and the true one while the run is at its end."""
        boards, canvas = page.boards, self.gui.canvas
        view = boards[self.answer.lane].view if boards[self.answer.lane :] else None
        if not isinstance(view, GridView):
            return
        camera = view.camera
        with canvas.clipped(camera.rect):
            if self.attempt.asking or self.attempt.given:
                self._draw_route(camera, self.cells, YOURS, -1)
            if at_end:
                self._draw_route(camera, self.answer.cells, TRUE, 1)
        if self.attempt.asking:
            self.gui.add(Control("Route", camera.rect, drag=partial(self._drag, camera)))

    def _draw_route(self, camera: Camera, cells: Sequence[Cell], colour: Role, side: int) -> None:
        canvas, width = self.gui.canvas, max(2.5, min(7, camera.cell / 11))
        below_values = Vector2(0, 0.18 * camera.cell)
        shift = Vector2() if self.attempt.asking else below_values + Vector2(side * 0.8 * width)
        points = [camera.position((column, row)) + shift for row, column in cells]
        for ink, thickness in (Role.PANEL, width + 3), (colour, width):
            for start, end in pairwise(points):
                canvas.line([start, end], ink, thickness)
                canvas.disc(start, thickness / 2, ink)
            canvas.disc(points[-1], thickness / 2 + 0.9 * width, ink)

    def _draw_key(self, rect: Rect) -> None:
        blank = Series(np.zeros(0), np.zeros(0))
        key = (YOURS, "Your route"), (TRUE, "The real route")
        draw_key(self.gui.canvas, rect, [blank._replace(colour=c, label=text) for c, text in key])

    def _drag(self, camera: Camera, pointer: Pointer) -> None:
        cell, cells = camera.cell_at(pointer.position), self.cells
        if pointer.phase == "down" and cell in cells[:-1]:  # it is drawn anew from there
            self._keep(cells[: len(cells) - cells[::-1].index(cell)])
        elif camera.square(*cell).scale_by(0.8).collidepoint(pointer.position):  # corners are cut
            self._extend(cell)

    def _step(self, way: int) -> None:
        row, column = self.cells[-1]
        self._extend((row + int(WAYS[way].y), column + int(WAYS[way].x)))

    def _extend(self, goal: Cell) -> None:
        cells = self.cells
        more = cells_between(cells[-1], goal)
        if self.answer.open_cells.issuperset(more):
            self._keep(cells + more)

    def _keep(self, cells: list[Cell]) -> None:
        self.attempt.typed = " ".join(f"{row},{column}" for row, column in cells)


class CurveSketch:
    """A curve that is drawn point by point. The attempt holds its heights as text."""

    how = "Drag across the chart, or use the arrow keys."

    def __init__(self, gui: Gui, attempt: Attempt, answer: CurveAnswer) -> None:
        self.gui, self.attempt, self.answer = gui, attempt, answer
        self._cursor = 0  # the point that the keys move

    @property
    def heights(self) -> list[float]:
        return self.answer.read(self.attempt.typed)

    def commands(self) -> list[Command]:
        return arrow_commands("Draw", "Choose a point, and move it", self._step)

    def draw(self, steps: float, rect: Rect) -> None:
        """Draw the chart, with as much of the true curve as had happened after so many steps."""
        gui, canvas, answer, asking = self.gui, self.gui.canvas, self.answer, self.attempt.asking
        inner, xs = canvas.panel(rect, answer.label), np.arange(len(answer.places), dtype=float)
        known = np.array(answer.steps) <= (-1 if asking else steps)
        true = np.where(known, np.clip(answer.heights, *answer.range), np.nan)
        series = [
            Series(xs, np.array(self.heights), YOURS, "Your curve", "points"),
            Series(xs, true, TRUE, "What happened", "points"),
        ]
        draw_key(
            canvas,
            Rect(inner.right - (100 if asking else 222), inner.y - 23, 232, 17),
            series[: 2 - asking],
        )
        # Two corners, with a gap between them, show nothing but tell where the axes lie.
        corners = np.array([answer.range[0], np.nan, answer.range[1]])
        series.append(Series(np.linspace(0, xs[-1], 3), corners, Role.PANEL, style="thin"))
        chart = Chart(
            "",
            series,
            x_label=answer.x_label,
            y_range=answer.range,
            x_names=answer.places,
            counts=False,
        )
        low, _, high = draw_chart(canvas, inner, chart)[-1].tolist()
        area = Rect(low[0], high[1], high[0] - low[0], low[1] - high[1])
        paper = GraphPaper(canvas, area, (0, xs[-1]), answer.range)
        for k in np.flatnonzero(known & (true != answer.heights)).tolist():  # off the chart
            spot = paper.at(k, true[k]) + Vector2(0, 14 if true[k] == answer.range[1] else -14)
            canvas.tag(
                number(answer.heights[k], 0 if abs(answer.heights[k]) > 99 else 2), spot, TRUE
            )
        if not asking:
            return
        gui.add(Control("Curve", inner, drag=partial(self._drag, paper)))
        if np.isnan(self.heights).all():
            canvas.text("Draw your curve here", area.center, sizes.LARGE, Role.MUTED, "center")
        elif not (gui.pointing or np.isnan(height := self.heights[self._cursor])):
            canvas.disc(paper.at(self._cursor, height), 8, YOURS, 2)

    def _drag(self, paper: GraphPaper, pointer: Pointer) -> None:
        """Set the point that is nearest to the mouse, and those that it passed on its way."""
        xs = [paper.at(k, 0).x for k in range(len(self.answer.places))]
        start, end = sorted((pointer.before, pointer.position), key=lambda spot: spot.x)
        for k, x in enumerate(xs):
            if start.x <= x <= end.x:
                heights = paper.y_at(start), paper.y_at(end)
                self._set(k, float(np.interp(x, (start.x, end.x), heights)))
        nearest = int(np.abs(np.array(xs) - pointer.position.x).argmin())
        passed = (pointer.position.x - xs[nearest]) * (pointer.position.x - pointer.start.x) > 0
        if not passed or np.isnan(self.heights[nearest]):
            self._set(nearest, paper.y_at(pointer.position))

    def _step(self, way: int) -> None:
        (low, high), heights, move = self.answer.range, self.heights, WAYS[way]
        here = (low + high) / 2 if np.isnan(heights[self._cursor]) else heights[self._cursor]
        self._set(self._cursor, here - move.y * (high - low) / NOTCHES)
        self._cursor = min(max(0, self._cursor + int(move.x)), len(heights) - 1)
        if np.isnan(self.heights[self._cursor]):
            self._set(self._cursor, here)

    def _set(self, place: int, height: float) -> None:
        heights = self.heights
        heights[place] = float(np.clip(height, *self.answer.range))
        self.attempt.typed = " ".join(f"{each:.6g}" for each in heights)


Sketch = RouteSketch | CurveSketch


def sketch_for(gui: Gui, attempt: Attempt) -> Sketch | None:
    """Return the means of drawing an answer, if the step's question is answered that way."""
    answer = attempt.stage.question and attempt.stage.question.answer
    if isinstance(answer, RouteAnswer):
        return RouteSketch(gui, attempt, answer)
    return CurveSketch(gui, attempt, answer) if isinstance(answer, CurveAnswer) else None
