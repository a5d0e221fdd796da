"""Draws an experiment's figure, in the window and in files alike."""

import math
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Floats
from playground.drawing import Rect, sizes
from playground.drawing.canvas import Canvas
from playground.drawing.chart import draw_chart, draw_key, key_height
from playground.drawing.layout import columns, cut, rows
from playground.drawing.legend import draw_legend, legend_width
from playground.drawing.panels import draw_board
from playground.drawing.pictures import Picture
from playground.drawing.theme import LIGHT, Theme
from playground.drawing.views import view_for
from playground.experiments.charts import WAITING, Part, parts_of, route_parts
from playground.experiments.runner import Results
from playground.presenters.data import Board, Chart, Series
from playground.presenters.roles import Role

GAP, HEADING = 20, 40  # between the parts, and the height of a part's title and note
CHART_SHAPE = 0.68  # the height that suits a chart, as a share of its width
WIDTHS = {1: 800, 2: 1040}  # of a picture, by its columns
WIDEST = 1280


class PlacedPart(NamedTuple):
    """The place where a part was drawn, and for a chart those of the points of each line."""

    part: Part
    rect: Rect
    points: list[Floats]


class ExperimentFigure:
    """The figure of an experiment: its charts and boards in rows, and perhaps greedy routes."""

    def __init__(self, results: Results) -> None:
        self.experiment, results = results.experiment, results.snapshot()
        self.parts, self.routes = parts_of(results), route_parts(results)
        self._views = {
            id(part): view_for(part.world, part.shown)
            for part in (*self.parts, *self.routes)
            if part.world and isinstance(part.shown, Board)
        }
        shapes = [self._shape(part) for part in self.parts]
        self._height = sum(shapes) / len(shapes)  # of a part, as a share of its width

    @property
    def charts(self) -> list[Chart]:
        return [part.shown for part in self.parts if isinstance(part.shown, Chart)]

    def picture(self, theme: Theme = LIGHT) -> Picture:
        """Return the figure, under its title and over its caption, as a picture to be saved."""
        across, caption = self._columns(Rect(0, 0, 1100, 640)), self.experiment.design.caption
        width, down = WIDTHS.get(across, WIDEST), math.ceil(len(self.parts) / across)
        tallest = 420.0 if down == 1 or self._views else 300.0
        if across == 1 and self._views and not self.routes:  # a board's numbers need the room
            width, tallest = WIDEST - 80, 760.0 if down == 1 else tallest
        cell = min(tallest, (width - 2 * GAP) / across * self._height + HEADING + 20)
        lines = math.ceil(len(caption) * 6.8 / (width - 2 * GAP))  # by the widest usual letters
        below = lines * sizes.line_height(sizes.LABEL) + 12 * bool(lines)
        height = round(64 + down * (cell + GAP) + below + (130 if self.routes else 0))

        def paint(canvas: Canvas, rect: Rect) -> None:
            rect = rect.inflate(-2 * GAP, -2 * GAP + 8)
            title = cut(rect, "top", 24, 12)
            canvas.text(self.experiment.title, title.midleft, sizes.TITLE, bold=True, width=rect.w)
            if caption:
                wrapped = canvas.wrapped(caption, sizes.LABEL, rect.width)
                place = cut(rect, "bottom", len(wrapped) * sizes.line_height(sizes.LABEL), 12)
                canvas.paragraph(caption, place, sizes.LABEL)
            self.draw(canvas, rect, across)

        return Picture((width, height), paint, theme, scale=2)

    def draw(self, canvas: Canvas, rect: Rect, across: int = 0) -> list[PlacedPart]:
        """Draw the charts and boards. One key serves all the charts, if theirs are the same."""
        rect, keys = rect.copy(), [_key(chart) for chart in self.charts]
        looks = {
            tuple((s.label, s.colour, s.dashes) for s in key if len(s.x) or s.band is None)
            for key in keys
        }
        shared = len(keys) > 1 and len(keys) == len(self.parts) and len(looks) == 1
        if shared:
            key = max(keys, key=len)
            draw_key(canvas, cut(rect, "top", key_height(canvas, key, rect.width), 8), key)
        placed = []
        if self.routes:
            strip = cut(rect, "bottom", rect.height * 0.32, 8)
            for part, place in zip(self.routes, columns(strip, len(self.routes), 16), strict=True):
                placed.append(self._draw_part(canvas, place, part, False))
        across = across or self._columns(rect)
        lines = rows(rect, math.ceil(len(self.parts) / across), GAP - 6)
        places = [place for line in lines for place in columns(line, across, GAP)]
        for part, place in zip(self.parts, places, strict=False):
            placed.append(self._draw_part(canvas, place, part, not shared))
        return placed

    def _shape(self, part: Part) -> float:
        if view := self._views.get(id(part)):
            return min(1.2, view.proportions[0] / view.proportions[1])
        return CHART_SHAPE

    def _columns(self, rect: Rect) -> int:
        """Return the number of columns that the file asks for, or that makes the parts largest."""

        def width_of_a_part(across: int) -> float:
            down = math.ceil(len(self.parts) / across)
            fits = min(rect.width / across, (rect.height / down - HEADING) / self._height)
            return fits * (1 if len(self.parts) % across else 1.25)  # full rows look better

        counts = range(1, len(self.parts) + 1)
        return min(self.experiment.design.columns or max(counts, key=width_of_a_part), counts[-1])

    def _draw_part(self, canvas: Canvas, rect: Rect, part: Part, with_key: bool) -> PlacedPart:
        shown, view = part.shown, self._views.get(id(part))
        if view and view.shape:  # a grid keeps its shape, and its title stays above it
            words = (
                canvas.width_of(part.title, sizes.LABEL, True),
                canvas.width_of(part.note, sizes.SMALL),
            )
            needed = max(*words, (rect.height - 20) * view.proportions[1] / view.proportions[0])
            rect = rect.inflate(min(0, needed + 2 - rect.width), 0)
        line = cut(rect, "top", 18, 2)
        size = canvas.fitting_size(part.title, sizes.BODY, line.width, sizes.TINY, bold=True)
        canvas.text(part.title, line.midleft, size, bold=True, width=line.width)
        if part.note:
            lines = min(2, len(canvas.wrapped(part.note, sizes.SMALL, rect.width)))
            canvas.paragraph(part.note, cut(rect, "top", lines * sizes.line_height(sizes.SMALL), 2))
        if isinstance(shown, Chart):
            if key := _key(shown) if with_key else []:
                draw_key(canvas, cut(rect, "top", key_height(canvas, key, rect.width), 4), key)
            return PlacedPart(part, rect, draw_chart(canvas, rect, shown))
        if shown and view:
            roomy = legend_width(canvas, shown) and not shown.parts and rect.height > 200
            legend = cut(rect, "bottom", 16, 4) if roomy else None
            draw_board(canvas, rect, shown, view).draw_network(canvas)
            if legend and view.shades_values:
                draw_legend(canvas, legend, shown)
        else:
            canvas.box(rect, Role.BACKGROUND, sizes.RADIUS)
            canvas.text(WAITING, rect.center, sizes.SMALL, Role.MUTED, "center", width=rect.width)
        return PlacedPart(part, rect, [])


def _key(chart: Chart) -> list[Series]:
    """Return the entries of a chart's key, which explain the cross if there is one."""
    cross = Series(np.zeros(0), np.zeros(0), Role.TEXT, "a run diverged", diverged=[0])
    crossed = any(series.diverged for series in chart.series)
    named = [] if chart.direct_labels else [series for series in chart.series if series.label]
    return [*named, *([cross] if crossed else [])]
