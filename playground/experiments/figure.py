"""Draws an experiment's figure, from the same charts and boards as the window shows."""

import math

import numpy as np

from playground.drawing import Rect, sizes
from playground.drawing.canvas import Canvas
from playground.drawing.chart import draw_chart, draw_key, key_height
from playground.drawing.layout import columns, cut, rows
from playground.drawing.pictures import Picture
from playground.drawing.theme import LIGHT, Theme
from playground.drawing.views import view_for
from playground.experiments.charts import charts_of, route_boards
from playground.experiments.runner import Results
from playground.presenters.data import Series
from playground.presenters.roles import Role

SCALES = {"linear": "", "log": ", on a log scale", "symlog": ", on a symmetric log scale"}


class ExperimentFigure:
    """The figure of an experiment: a caption, a key, its charts, and perhaps greedy routes."""

    def __init__(self, results: Results) -> None:
        design = results.experiment.design
        self.name = results.experiment.name
        self.charts = charts_of(results)
        runs = f"Mean of {design.runs:,} runs, with its 95% band" if design.runs > 1 else "One run"
        means = "; overall means dashed" if "means" in design.show else ""
        self.caption = f"{results.plan.y_label}{SCALES[self.charts[0].y_scale]}. {runs}{means}."
        if steps := [f"at step {change.step:,}" for change in design.changes]:
            self.caption += f" The level changes {' and '.join(steps)}."
        self._key = list(self.charts[0].series)
        if any(series.diverged for chart in self.charts for series in chart.series):
            self._key.append(
                Series(np.zeros(0), np.zeros(0), Role.TEXT, "a run diverged", diverged=[0])
            )
        self._routes = []
        if "routes" in design.show:
            self._routes = [
                (view_for(trial.job.periods[-1].world), board)
                for trial, board in route_boards(results)
            ]

    def picture(self, theme: Theme = LIGHT) -> Picture:
        """Return the figure as a picture that can be saved."""

        def paint(canvas: Canvas, rect: Rect) -> None:
            self.draw(canvas, canvas.panel(rect, self.name))

        return Picture((800, 500), paint, theme, scale=2)

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        canvas.text(self.caption, cut(rect, "top", 18, 4).midleft, sizes.SMALL, width=rect.width)
        draw_key(canvas, cut(rect, "top", key_height(canvas, self._key, rect.width), 4), self._key)
        if self._routes:
            places = columns(cut(rect, "bottom", rect.height * 0.32, 8), len(self._routes), 16)
            for (view, board), place in zip(self._routes, places, strict=True):
                canvas.paragraph(board.caption, cut(place, "top", 32, 2), sizes.TINY, Role.TEXT)
                view.draw(canvas, place, board)
        lines = rows(rect, math.ceil(len(self.charts) / 3))
        across = math.ceil(len(self.charts) / len(lines))
        places = [place for line in lines for place in columns(line, across, 14)]
        for chart, place in zip(self.charts, places, strict=False):
            if chart.title:
                title = cut(place, "top", 18)
                canvas.text(
                    chart.title,
                    title.center,
                    sizes.SMALL,
                    anchor="center",
                    bold=True,
                    width=title.width,
                )
            draw_chart(canvas, place, chart)
