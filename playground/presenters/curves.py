"""A run's learning curve, as a chart."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats
from playground.presenters.data import Chart, Guide, Series
from playground.presenters.roles import Role
from playground.runs.metrics import Limits
from playground.runs.statistics import RETURN, STEPS, Curve
from playground.worlds.world import World

WINDOW = 10  # points in the moving mean
MOST_POINTS = 256


def moving_mean(y: Floats) -> Floats:
    sums, ends = np.concatenate([[0.0], np.cumsum(y)]), np.arange(1, len(y) + 1)
    starts = np.maximum(0, ends - WINDOW)
    means: Floats = (sums[ends] - sums[starts]) / (ends - starts)
    return means


@lru_cache(1)
def measure_for(world: World) -> int:
    """The return, unless every episode that ends has the same one."""
    return STEPS if world.finite and world.finite.endings_pay_alike else RETURN


def mean_line(curve: Curve, measure: int) -> Series:
    """The mean of the last ten bins, each weighed by the episodes in it."""
    sizes = np.full(len(curve.episodes), float(curve.width))
    sizes[-1:] = 2 * (curve.episodes[-1:] - (len(sizes) - 1) * curve.width) - 1
    means = moving_mean(curve.means[:, measure] * sizes) / moving_mean(sizes)
    some = slice(None, None, -1 - len(means) // MOST_POINTS)
    label = f"mean of last {WINDOW * curve.width:,}"
    return Series(curve.episodes[some][::-1], means[some][::-1], label=label)


def episode_dots(curve: Curve, measure: int) -> Series:
    some = slice(None, None, 1 + len(curve.episodes) // (2 * MOST_POINTS + 1))
    label = "one episode" if curve.width == 1 else f"mean of {curve.width:,}"
    return Series(curve.episodes[some], curve.means[some, measure], Role.LINE, label, "dots")


def episode_chart(world: World, series: Sequence[Series], limits: Limits | None) -> Chart:
    empty = "Each finished episode adds a point here."
    best = "best possible mean" if world.is_stochastic else "best possible"
    if measure_for(world) == STEPS:
        guides = [Guide(limits.steps, best)] if limits and limits.steps else []
        return Chart("Steps per episode", series, guides, "episode", empty)
    guides = [Guide(limits.total, best)] if limits else []
    return Chart("Return per episode", series, guides, "episode", empty)
