"""A run's learning curve, as a chart."""

import numpy as np

from playground.arrays import Floats
from playground.drawing import theme
from playground.drawing.chart import Chart, Guide, Series
from playground.drawing.theme import Colour
from playground.runs.run import Run
from playground.runs.tally import RETURN, Curve

RETURN_TITLE = "Undiscounted return"
NO_EPISODES = "Each finished episode adds a point here."
WINDOW = 10  # points in the moving mean
MOST_POINTS = 256


def moving_mean(y: Floats, window: int = WINDOW) -> Floats:
    sums, ends = np.concatenate([[0.0], np.cumsum(y)]), np.arange(1, len(y) + 1)
    starts = np.maximum(0, ends - window)
    means: Floats = (sums[ends] - sums[starts]) / (ends - starts)
    return means


def return_line(curve: Curve, colour: Colour = theme.ACCENT, label: str = "") -> Series:
    """The mean return of the last ten bins, each weighed by the episodes in it."""
    sizes = np.full(len(curve.episodes), float(curve.width))
    sizes[-1:] = 2 * (curve.episodes[-1:] - (len(sizes) - 1) * curve.width) - 1
    means = moving_mean(curve.means[:, RETURN] * sizes) / moving_mean(sizes)
    some = slice(None, None, -1 - len(means) // MOST_POINTS)
    return Series(curve.episodes[some][::-1], means[some][::-1], colour, label)


def best_guide(best: float | None) -> list[Guide]:
    return [] if best is None else [Guide(best, "best possible")]


def return_chart(run: Run, best: float | None) -> Chart:
    curve = run.curve
    some = slice(None, None, 1 + len(curve.episodes) // (2 * MOST_POINTS + 1))
    dots = Series(curve.episodes[some], curve.means[some, RETURN], theme.LINE, style="dots")
    line = return_line(curve, label=f"mean of last {WINDOW * curve.width:,}")
    return Chart(RETURN_TITLE, [dots, line], best_guide(best), "episode", NO_EPISODES)
