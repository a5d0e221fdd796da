"""A run's learning curve, as a chart."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from playground.arrays import Floats
from playground.drawing import theme
from playground.drawing.chart import Chart, Guide, Series
from playground.drawing.theme import Colour
from playground.runs.run import Run
from playground.runs.tally import RETURN, STEPS, Curve
from playground.worlds.world import FiniteWorld, World

WINDOW = 10  # points in the moving mean
MOST_POINTS = 256


def moving_mean(y: Floats) -> Floats:
    sums, ends = np.concatenate([[0.0], np.cumsum(y)]), np.arange(1, len(y) + 1)
    starts = np.maximum(0, ends - WINDOW)
    means: Floats = (sums[ends] - sums[starts]) / (ends - starts)
    return means


@lru_cache(1)
def measure_for(world: World) -> int:
    """The return, unless every episode that ends has the same one, as in the Dyna maze."""
    if not isinstance(world, FiniteWorld):
        return RETURN
    rewards, ends = world.table.reward, world.table.terminated
    alike = ends.any() and not rewards[~ends].any() and np.ptp(rewards[ends]) == 0
    return STEPS if alike else RETURN


def mean_line(curve: Curve, measure: int, colour: Colour = theme.ACCENT, label: str = "") -> Series:
    """The mean of the last ten bins, each weighed by the episodes in it."""
    sizes = np.full(len(curve.episodes), float(curve.width))
    sizes[-1:] = 2 * (curve.episodes[-1:] - (len(sizes) - 1) * curve.width) - 1
    means = moving_mean(curve.means[:, measure] * sizes) / moving_mean(sizes)
    some = slice(None, None, -1 - len(means) // MOST_POINTS)
    return Series(curve.episodes[some][::-1], means[some][::-1], colour, label)


def best_guide(best: float | None) -> list[Guide]:
    return [] if best is None else [Guide(best, "best possible")]


def episode_chart(world: World, series: Sequence[Series], best: float | None) -> Chart:
    empty = "Each finished episode adds a point here."
    if measure_for(world) == STEPS:
        return Chart("Steps per episode", series, [Guide(0, colour=theme.LINE)], "episode", empty)
    return Chart("Undiscounted return", series, best_guide(best), "episode", empty)


def learning_chart(run: Run, best: float | None) -> Chart:
    curve, measure = run.curve, measure_for(run.world)
    some = slice(None, None, 1 + len(curve.episodes) // (2 * MOST_POINTS + 1))
    dots = Series(curve.episodes[some], curve.means[some, measure], theme.LINE, style="dots")
    line = mean_line(curve, measure, label=f"mean of last {WINDOW * curve.width:,}")
    return episode_chart(run.world, [dots, line], best)
