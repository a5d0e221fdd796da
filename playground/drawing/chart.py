"""A small line chart, quick enough to redraw every frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from playground.arrays import Floats
from playground.drawing import theme
from playground.drawing.shapes import clipped, dashes, disc, fill, panel, stroke
from playground.drawing.text import width_of, write
from playground.drawing.theme import Colour
from playground.wording import compact, number


class Series(NamedTuple):
    x: Floats
    y: Floats
    colour: Colour = theme.ACCENT
    label: str = ""
    style: Literal["line", "thin", "dots"] = "line"
    band: Floats | None = None  # half the height of a band around it


class Guide(NamedTuple):
    """A dashed level line."""

    y: float
    label: str = ""
    colour: Colour = theme.OLD


@dataclass
class Chart:
    title: str = ""
    series: Sequence[Series] = ()
    guides: Sequence[Guide] = ()
    x_label: str = ""
    empty: str = ""  # said while there is nothing to draw
    logarithmic: bool = False
    key_below: bool = False  # the title, even where it would fit beside it
    y_range: tuple[float, float] | None = None


def chart_panel(surface: Surface, rect: Rect, chart: Chart) -> None:
    inner = panel(surface, rect, chart.title)
    named = [series for series in chart.series if series.label]
    x, y = inner.x + width_of(chart.title, theme.BODY, True) + 16, inner.y - 17
    needed = sum(width_of(series.label, theme.SMALL) + 26 for series in named) - 12
    if chart.key_below or needed > inner.right - x:
        x, y = inner.x, inner.y + 4
        inner = Rect(inner.x, inner.y + 18, inner.width, inner.height - 18)
    each = None if needed <= inner.right - x else (inner.right - x) // len(named) - 24
    x = max(x, inner.right - needed)
    for series in named:
        disc(surface, (x + 4, y), 4, series.colour)
        x = (
            write(surface, series.label, (x + 14, y), theme.SMALL, series.colour, width=each).right
            + 12
        )
    draw_chart(surface, inner, chart)


def draw_chart(surface: Surface, rect: Rect, chart: Chart) -> None:
    def scaled(y: Floats) -> Floats:
        return np.log10(np.maximum(y, 1e-12)) if chart.logarithmic else y

    drawn = [series._replace(y=scaled(series.y)) for series in chart.series if len(series.x)]
    if not drawn:
        write(
            surface, chart.empty, rect.center, theme.SMALL, theme.MUTED, "center", width=rect.width
        )
        return
    levels = scaled(np.array([guide.y for guide in chart.guides]))
    low, high = chart.y_range or _span(drawn, levels)
    ticks = _ticks(low, high, max(3, rect.height // 36), 1 if chart.logarithmic else 0)
    if chart.logarithmic:
        low, high = ticks[0], ticks[-1]
    elif not chart.y_range:  # with room at the top for a guide's label
        span = high - low
        low, high = low - span / 25, high + span * 18 / max(30, rect.height - 46)
    ticks = [tick for tick in ticks if low <= tick <= high]
    labels = [
        f"{10**y:.0e}".replace("e-0", "e-").replace("e+0", "e")
        if chart.logarithmic and abs(y) > 3
        else compact(10**y if chart.logarithmic else y, 4, True)
        for y in ticks
    ]
    margin = max([30, *(width_of(label, 11) + 8 for label in labels)])
    area = Rect(rect.x + margin, rect.y + 8, rect.width - margin - 4, rect.height - 28)
    right = max(10, *(series.x[-1] for series in drawn))

    def across(x: Any) -> Any:
        return area.x + x / right * area.width

    def up(y: Any) -> Any:
        return area.bottom - (y - low) / (high - low) * area.height

    def pixels(x: Floats, y: Floats) -> Floats:
        return np.column_stack([across(x), np.fmin(np.fmax(up(y), -9999), 9999)])

    for label, y in zip(labels, map(up, ticks), strict=True):
        fill(surface, theme.RAISED, Rect(area.x, y, area.width, 1))
        write(surface, label, (area.x - 6, y), 11, theme.MUTED, "midright")
    end = write(surface, chart.x_label, (area.right, area.bottom + 13), 11, theme.MUTED, "midright")
    for tick in _ticks(0, right, max(2, area.width // 80), 1):
        if area.x <= (x := across(tick)) < end.left - 22:
            write(surface, compact(tick, 3, True), (x, area.bottom + 13), 11, theme.MUTED, "center")
    with clipped(surface, area.inflate(4, 4)):
        for series in drawn:
            if series.band is not None and len(series.x) > 1:
                upper, lower = (pixels(series.x, series.y + sign * series.band) for sign in (1, -1))
                pygame.draw.polygon(
                    surface,
                    theme.mix(theme.PANEL, series.colour, 0.22),
                    np.vstack([upper, lower[::-1]]).tolist(),
                )
        for series in drawn:
            _draw_series(surface, series, pixels(series.x, series.y))
    for k, (guide, y) in enumerate(zip(chart.guides, up(levels).tolist(), strict=True)):
        dashes(surface, (area.x, y), (area.right, y), guide.colour)
        if guide.label:  # every second one stands at the right, clear of its neighbour
            text = f"{guide.label} {number(guide.y, 2 + (abs(guide.y) < 1))}"
            x, anchor = (area.right - 4, "midright") if k % 2 else (area.x + 4, "midleft")
            spot = x, y - 9
            fill(surface, theme.PANEL, write(surface, text, spot, 11, anchor=anchor).inflate(4, 0))
            write(surface, text, spot, 11, guide.colour, anchor)


def _draw_series(surface: Surface, series: Series, points: Floats) -> None:
    if series.style == "dots" or len(points) == 1:
        dot = Surface((2, 2) if len(points) > 60 else (3, 3))
        dot.fill(series.colour)
        surface.fblits(zip(repeat(dot), (points - 1).astype(int).tolist()))
        return
    for shift in ((0, 0), (0.6, 0.7))[: 1 + (series.style == "line")]:
        stroke(surface, (points + shift).tolist(), series.colour)


def _span(drawn: list[Series], levels: Floats) -> tuple[float, float]:
    """Room for the lines and guides, and for most of the dots."""
    parts = [s.y if s.style != "dots" else np.sort(s.y)[len(s.y) // 20 :] for s in drawn]
    values = np.concatenate([*parts, levels])
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    low, high = float(values.min()), float(values.max())
    slack = max(1, abs(high) * 1e-3)
    return (low, high) if high - low > 1e-9 * slack else (low - slack, high + slack)


def _ticks(low: float, high: float, count: int, least: float) -> list[float]:
    """Round numbers that take in both ends."""
    rough = max(least, (high - low) / count, 1e-12)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * next(size for size in (1, 2, 5, 10, 20) if unit * size >= rough)
    return [
        k * step for k in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    ]
