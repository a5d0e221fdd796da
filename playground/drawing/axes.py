"""A chart's axes: their ranges, their ticks and the ticks' labels."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Floats
from playground.presenters.data import Chart

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Axis(NamedTuple):
    """A vertical axis on a linear, logarithmic or symmetric logarithmic scale."""

    kind: str
    linear: float  # on a symmetric log scale, the size below which it is about linear
    low: float  # this and `high` are on the axis's scale, such as logarithms
    high: float
    ticks: list[float]  # in the data's units

    def shares(self, y: Floats) -> Floats:
        """Return how far up the axis each value is, from 0 at the bottom to 1 at the top."""
        return (_scaled(self.kind, self.linear, y) - self.low) / (self.high - self.low)

    @property
    def labels(self) -> list[str]:
        """The text of each tick."""
        return (
            tick_labels(self.ticks) if self.kind == "linear" else [*map(_power_label, self.ticks)]
        )


def axis_for(chart: Chart, count: int, headroom: float) -> Axis:
    """Return a chart's axis, with about `count` ticks and the share `headroom` free at its top."""
    lowest, highest, linear = chart_range(chart)
    low, high = _scaled(chart.y_scale, linear, np.array([lowest, highest])).tolist()
    if high - low <= 1e-9 * max(1, abs(high) * 1e-3):
        low, high = low - max(1, abs(high) * 1e-3), high + max(1, abs(high) * 1e-3)
    if not chart.y_range:
        low, high = low - (high - low) / 25, high + (high - low) * max(headroom, 0.04)
    if lowest >= 0 and chart.y_scale != "log":  # such as an error, which is never negative
        low = max(low, 0)
    axis = Axis(chart.y_scale, linear, low, high, [])
    ticks = round_numbers(low, high, count) if chart.y_scale == "linear" else _powers(axis, count)
    if chart.y_scale == "log" and len(ticks) < 2:  # it spans too little for any power of ten
        return axis_for(replace(chart, y_scale="linear"), count, headroom)
    return axis._replace(ticks=ticks)


def chart_range(chart: Chart) -> tuple[float, float, float]:
    """Return a range that holds the lines, the guides and most of the dots.

    The third number is the power of ten below the smallest size that is not 0.
    """
    parts = [np.array([guide.y for guide in chart.guides], float)]
    for series in chart.series:
        y = np.sort(series.y)[len(series.y) // 20 :] if series.style == "dots" else series.y
        parts.append(y if series.style != "faint" else y[len(y) // 4 :])
    values = np.concatenate(parts)
    values = values[np.isfinite(values)]
    if chart.y_scale == "log":
        values = np.maximum(values[values > 0], 1e-12)
    if not len(values):
        values = np.ones(1)
    low, high = chart.y_range or (float(values.min()), float(values.max()))
    smallest = max(np.abs(values).min(where=values != 0, initial=1.0), 1e-6 * max(-low, high))
    return low, high, 10.0 ** math.floor(math.log10(smallest))


def round_numbers(low: float, high: float, count: int, least: float = 0.0) -> list[float]:
    """Return about `count` round numbers from low to high, at least `least` apart."""
    rough = max(least, (high - low) / count, 1e-12)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * next(size for size in (1, 2, 5, 10, 20) if unit * size >= rough)
    return [
        k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def tick_labels(ticks: list[float]) -> list[str]:
    """Return labels for evenly spaced ticks, with as many digits as tell them apart."""
    if not ticks:
        return []
    step = ticks[1] - ticks[0] if len(ticks) > 1 else abs(ticks[0] or 1)
    unit, suffix = next(
        (u, s) for u, s in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (0, "")) if step >= u * 0.999
    )
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    if step > 1e12 or decimals > 6:
        return [f"{tick:.4g}".replace("-", "−") for tick in ticks]
    labels = (f"{tick / (unit or 1):.{decimals}f}{suffix}" if tick else "0" for tick in ticks)
    return [label.replace("-", "−") for label in labels]


def log_ticks(values: Floats, count: int) -> tuple[list[float], list[str]]:
    """Return up to about `count` ticks and labels for a logarithmic axis through these values.

    If the values are all powers of two, as in a parameter study, then so are the ticks.
    """
    powers = np.log2(values)
    if (powers == powers.round()).all():
        low, high = int(powers.min()), int(powers.max())
        chosen = range(low, high + 1, 1 + (high - low) // count)
        return [2.0**k for k in chosen], [f"1/{2**-k}" if k < 0 else f"{2**k}" for k in chosen]
    low, high = np.log10([values.min() / 1.001, values.max() * 1.001])
    ticks = _powers(Axis("log", 1.0, low, high, []), count)
    return ticks, [*map(_power_label, ticks)]


def _scaled(kind: str, linear: float, y: Floats) -> Floats:
    if kind == "log":
        return np.log10(np.maximum(y, 1e-300))
    return np.sign(y) * np.log10(1 + np.abs(y) / linear) if kind == "symlog" else y


def _powers(axis: Axis, count: int) -> list[float]:
    """Return ticks at powers of ten, and at round multiples of those where there is room."""
    decades = range(round(math.log10(axis.linear)) if axis.kind == "symlog" else -13, 31)
    ticks: list[float] = []
    for factors in ((1,), (2, 5), (3, 1.5, 7)):
        wanted = [factor * 10.0**decade for factor in factors for decade in decades]
        if axis.kind == "symlog":
            wanted = [0.0, *wanted, *(-tick for tick in wanted)]
        for tick, share in zip(wanted, axis.shares(np.array(wanted)).tolist(), strict=True):
            taken = axis.shares(np.array(ticks, float))
            if -1e-9 <= share <= 1 + 1e-9 and (np.abs(taken - share) > 0.7 / count).all():
                ticks.append(tick)
        if len(ticks) > 3:
            break
    return sorted(ticks)


def _power_label(tick: float) -> str:
    if tick == 0 or 1e-3 <= abs(tick) < 1e5:
        return f"{tick:g}".replace("-", "−")
    factor, power = f"{tick:.1e}".split("e")
    times = {"1.0": "", "-1.0": "−"}.get(factor, factor.removesuffix(".0").replace("-", "−") + "·")
    return f"{times}10{str(int(power)).translate(SUPERSCRIPTS)}"
