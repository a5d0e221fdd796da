"""Draws the miniatures on the cards of the book's figures, which take too long to compute there.

After a change to a figure, run `python assets/figures/make.py figure-2.2`. No name means all.
A test compares each file with `digests.json`, and so notices a miniature that is out of date.
"""

import hashlib
import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from pygame import Rect

from playground.drawing.canvas import Canvas
from playground.drawing.chart import draw_chart
from playground.drawing.layout import columns
from playground.drawing.pictures import Picture
from playground.drawing.theme import THEMES
from playground.drawing.views import view_for
from playground.experiments.charts import Part, parts_of
from playground.experiments.reader import Experiment, read_experiment, shipped_experiments
from playground.experiments.runner import run_experiment
from playground.presenters.data import Chart
from playground.ui.screens.gallery.thumbnails import FIGURE_SHAPE, miniature_file

WIDTH = 320
DIGESTS = Path(__file__).with_name("digests.json")
WORDS = "name", "description", "caption"  # which no miniature shows


def paint(parts: list[Part], canvas: Canvas, rect: Rect) -> None:
    """Draw a chart with no words, or else the last board or two."""
    if charts := [part.shown for part in parts if isinstance(part.shown, Chart)]:
        chart = max(charts, key=lambda each: len(each.series))
        guides = [guide._replace(label="") for guide in chart.guides]
        bare = replace(chart, x_label="", guides=guides, direct_labels=False)
        draw_chart(
            canvas, Rect(0, 0, rect.width - 4, rect.height + (0 if chart.counts else 14)), bare
        )
        return
    valued = [part for part in parts if part.shown.values is not None or part.shown.arrows]
    views = [(view_for(part.world, part.shown), part.shown) for part in valued[-2:]]
    if not all(view.shape and view.shape[1] < 1.5 * view.shape[0] for view, _ in views):
        views = views[-1:]
    for (view, board), place in zip(views, columns(rect, len(views)), strict=True):
        view.draw(canvas, place, board)


def digest(experiment: Experiment) -> str:
    """Return a digest of all in an experiment's file that can change its miniature."""
    data = {key: value for key, value in experiment.source.root.data.items() if key not in WORDS}
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def draw(experiment: Experiment) -> None:
    """Write an experiment's miniature in each theme, and record the digest of what was drawn."""
    parts = parts_of(run_experiment(experiment))
    width = WIDTH if any(isinstance(part.shown, Chart) for part in parts) else 2 * WIDTH
    size, drawn = (width, round(width * FIGURE_SHAPE)), partial(paint, parts)
    for theme in THEMES.values():
        image = Picture(size, drawn, theme, 2 * WIDTH / width).image()
        few = image.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        few.save(miniature_file(experiment.stem, theme), optimize=True)
    digests = json.loads(DIGESTS.read_text("utf-8")) | {experiment.stem: digest(experiment)}
    DIGESTS.write_text(json.dumps(digests, indent=2, sort_keys=True) + "\n", "utf-8")


if __name__ == "__main__":
    for experiment in map(read_experiment, shipped_experiments()):
        if experiment.design.book and experiment.stem in (sys.argv[1:] or [experiment.stem]):
            draw(experiment)
