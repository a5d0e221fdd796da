"""Line charts, with their axes, guides and key, quick enough to redraw in every frame."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from pygame import FRect, Rect, Vector2

from playground.core.arrays import Floats
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.axes import Axis, axis_for, log_ticks, round_numbers, tick_labels
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.theme import RGB, Colour
from playground.presenters.data import Chart, Series
from playground.presenters.roles import Role

KEY_LINE, SAMPLE = 17, 22  # the height of a line of the key, and the room for a line's sample
WIDTHS = {"line": 2.25, "points": 2, "dense": 1.5, "thin": 1.25, "faint": 1}
PALE = 0.45  # how much of its series' colour a dot has, so that the lines stand out


def chart_panel(canvas: Canvas, rect: Rect, chart: Chart) -> None:
    """Draw a chart on a panel, with its key beside the title if it fits, and otherwise below."""
    inner = canvas.panel(rect, chart.title)
    named = [series for series in chart.series if series.label and chart.legend]
    beside = inner.width - canvas.width_of(chart.title, sizes.LABEL, True) - 16
    if sum(_key_widths(canvas, named)) <= beside:
        needed = round(sum(_key_widths(canvas, named))) + 1
        draw_key(canvas, Rect(inner.right - needed + 10, inner.y - 23, needed, KEY_LINE), named)
        draw_chart(canvas, inner, chart)
    else:
        draw_chart_and_key(canvas, inner, chart)


def draw_chart_and_key(canvas: Canvas, rect: Rect, chart: Chart) -> None:
    """Draw a chart below its key."""
    rect, named = rect.copy(), [series for series in chart.series if series.label and chart.legend]
    height = min(3 * KEY_LINE, key_height(canvas, named, rect.width))
    draw_key(canvas, cut(rect, "top", height), named)
    draw_chart(canvas, rect, chart)


def key_height(canvas: Canvas, named: Sequence[Series], width: int) -> int:
    """Return the height of the key to these series, when it is wrapped to this width."""
    return KEY_LINE * (1 + _key_places(canvas, named, width)[-1][1]) if named else 0


def draw_key(canvas: Canvas, rect: Rect, named: Sequence[Series]) -> None:
    """Draw each series' label beside a sample of its line."""
    for series, (left, line) in zip(named, _key_places(canvas, named, rect.width), strict=True):
        x, y = rect.x + left, rect.y + (line + 0.5) * KEY_LINE
        if y < rect.bottom:
            if series.style == "dots":
                canvas.disc((x + 12, y), 2.5, _pale(canvas, series.colour))
            elif len(series.diverged) and not len(series.x):
                _cross(canvas, Vector2(x + 10, y), series.colour)
            else:
                canvas.dashed(
                    [(x, y), (x + 18, y)], series.colour, WIDTHS[series.style], series.dashes
                )
            canvas.text(
                series.label, (x + SAMPLE, y), sizes.TINY, Role.MUTED, width=rect.width - SAMPLE
            )


def _key_widths(canvas: Canvas, named: Sequence[Series]) -> list[float]:
    return [canvas.width_of(series.label, sizes.TINY) + SAMPLE + 10 for series in named]


def _key_places(canvas: Canvas, named: Sequence[Series], width: int) -> list[tuple[float, int]]:
    """Return the x and the line of each entry of the key."""
    places, x, line = [], 0.0, 0
    for needed in _key_widths(canvas, named):
        if x and x + needed - 10 > width:
            x, line = 0.0, line + 1
        places.append((x, line))
        x += needed
    return places


def draw_chart(canvas: Canvas, rect: Rect, chart: Chart) -> list[Floats]:
    """Draw a chart's axes, series and guides, with neither its title nor its key.

    Return where each series' points are, with NaN for those that are off the scale.
    """
    drawn = [series for series in chart.series if len(series.x)]
    if not drawn:
        canvas.text(chart.empty, rect.center, sizes.SMALL, Role.MUTED, "center", width=rect.width)
        return []
    labelled = any(guide.label for guide in chart.guides)
    axis = axis_for(
        chart, max(3, rect.height // 30), 18 / max(30, rect.height - 46) if labelled else 0
    )
    margin = max([24, *(canvas.width_of(label, sizes.TINY) + 7 for label in axis.labels)])
    area = FRect(rect.x + margin, rect.y + 7, rect.width - margin - 4, rect.height - 25)
    if not chart.counts:
        area.height -= 14  # its label needs a line of its own
    left, right = _x_range(chart, drawn)

    def across(x: Any) -> Any:
        return area.x + (_along(chart, x) - left) / (right - left) * area.width

    def up(y: Floats) -> Floats:
        return np.asarray(area.bottom - axis.shares(y).clip(-20, 20) * area.height)

    for label, y in zip(axis.labels, up(np.array(axis.ticks)).tolist(), strict=True):
        canvas.fill(FRect(area.x, y - 0.5, area.width, 1), Role.RAISED)
        canvas.text(label, (area.x - 6, y), sizes.TINY, Role.MUTED, "midright")
    _draw_x_axis(canvas, area, chart, (left, right), across)
    with canvas.clipped(area.inflate(8, 8)):
        for series in sorted(drawn, key=_band_area, reverse=True):  # so that none is hidden
            if series.band is not None:
                edges = [
                    np.column_stack([across(series.x), up(series.y + k * series.band)])
                    for k in (1, -1)
                ]
                corners = np.vstack([edges[0], edges[1][::-1]])
                if len(corners := corners[np.isfinite(corners[:, 1])]) > 2:
                    canvas.polygon(corners, canvas.theme.mix(Role.PANEL, series.colour, 0.16))
        for series in drawn:
            _draw_series(canvas, area, series, np.column_stack([across(series.x), up(series.y)]))
    for place, series in enumerate(drawn):
        for x in series.diverged:
            _cross(canvas, Vector2(across(x), area.y + 4 + 6 * place), series.colour)
    places = [np.column_stack([across(series.x), up(series.y)]) for series in chart.series]
    _draw_guides(canvas, area, chart, axis, places)
    if chart.direct_labels:
        _label_lines(canvas, area, chart.series, places)
    for points in places:
        points[np.abs(points[:, 1] - area.centery) > area.height / 2 + 1] = np.nan
    return places


def _label_lines(
    canvas: Canvas, area: FRect, lines: Sequence[Series], places: list[Floats]
) -> None:
    """Write each line's label on it, where it is farthest from the other lines and labels."""
    room, samples = area.inflate(0, -16), []
    for points in places:
        x = np.linspace(points[0, 0], points[-1, 0], 150) if len(points) else np.zeros(0)
        along = np.column_stack([x, np.interp(x, *points.T)]) if len(x) else points
        samples.append(along[(np.abs(along - room.center) < np.array(room.size) / 2).all(axis=1)])
    taken: list[FRect] = []
    for k, (series, own) in enumerate(zip(lines, samples, strict=True)):
        tag = FRect(0, 0, canvas.width_of(series.label, sizes.TINY, True) + 8, 15)
        own = own[np.abs(own[:, 0] - area.centerx) < (area.width - tag.width) / 2]
        if not (len(own) and series.label):
            continue
        others = np.vstack([np.zeros((0, 2)), *samples[:k], *samples[k + 1 :]])
        gaps = (np.abs(own[:, None] - others) / tag.size).max(axis=2).min(axis=1, initial=1)
        hides = [tag.move_to(center=spot).collidelist(taken) >= 0 for spot in own.tolist()]
        tag.center = own[
            np.argmax(gaps - 2 * np.array(hides) + np.linspace(0, 0.05, len(own)))
        ].tolist()
        taken.append(tag.inflate(6, 0))
        canvas.box(tag, Role.PANEL, 7)
        canvas.text(series.label, tag.center, sizes.TINY, series.colour, "center", True)


def _band_area(series: Series) -> float:
    return 0.0 if series.band is None else float(np.nansum(series.band))


def _along(chart: Chart, x: Any) -> Any:
    """Return x on the scale of the chart's horizontal axis."""
    return np.log10(x) if chart.x_scale == "log" else x


def _x_range(chart: Chart, drawn: list[Series]) -> tuple[float, float]:
    """Return the ends of the x axis. Faint lines of earlier runs count only if they are alone."""
    main = [series for series in drawn if series.style != "faint"] or drawn
    low, high = min(series.x[0] for series in main), max(series.x[-1] for series in main)
    low, high = _along(chart, low), _along(chart, high)
    if chart.counts:
        return 0, max(10, high)
    margin = (high - low) / 20 or 1
    return low - margin, high + margin


def _draw_x_axis(
    canvas: Canvas,
    area: FRect,
    chart: Chart,
    span: tuple[float, float],
    across: Callable[[float], float],
) -> None:
    y, end = area.bottom + 12, area.right + 12.0
    if chart.counts:
        end = canvas.text(chart.x_label, (area.right, y), sizes.TINY, Role.MUTED, "midright").left
    else:
        canvas.text(
            chart.x_label,
            (area.centerx, y + 14),
            sizes.TINY,
            Role.MUTED,
            "center",
            width=area.width,
        )
    ticks = round_numbers(
        *span, max(2, int(area.width // (100 if chart.counts else 70))), 1 if chart.counts else 0
    )
    labels = tick_labels(ticks)
    if chart.x_scale == "log":
        xs = np.concatenate([series.x for series in chart.series])
        ticks, labels = log_ticks(xs, max(2, int(area.width // 44)))
    if chart.x_names:
        ticks, labels = [*map(float, range(len(chart.x_names)))], list(chart.x_names)
    room = area.width / max(1, len(ticks) - 1) - 4
    for tick, label in zip(ticks, labels, strict=True):
        if across(tick) + canvas.width_of(label, sizes.TINY) / 2 < end - 8 or chart.x_names:
            canvas.text(label, (across(tick), y), sizes.TINY, Role.MUTED, "center", width=room)


def _draw_series(canvas: Canvas, area: FRect, series: Series, points: Floats) -> None:
    known = np.isfinite(points[:, 1])
    colour = _pale(canvas, series.colour) if series.style == "dots" else series.colour
    if series.style == "dots":
        below, above = points[:, 1] > area.bottom + 1, points[:, 1] < area.top - 1
        for off, y, way in ((below, area.bottom - 2, 1), (above, area.top - 3, -1)):
            places = (((colour, way), (x - 3.5, y)) for x in points[off, 0].tolist())
            canvas.sprites(_off_scale, (7, 5), places)
        known &= ~(below | above)
    if series.style in ("dots", "points") or known.sum() == 1:
        size = 3 if len(points) > area.width / 3 else 4.5
        size = 7 if series.style == "points" and len(points) <= 10 else size
        canvas.dots(points[known], size, colour)
    if series.style != "dots":
        known &= points[:, 0] <= area.right + area.width / 10
        parts = np.split(points, np.flatnonzero(np.diff(known)) + 1)[0 if known[0] else 1 :: 2]
        canvas.lines(parts, colour, WIDTHS[series.style], series.dashes)


def _pale(canvas: Canvas, colour: Role) -> RGB:
    return canvas.theme.mix(Role.PANEL, colour, PALE)


def _draw_guides(
    canvas: Canvas, area: FRect, chart: Chart, axis: Axis, places: list[Floats]
) -> None:
    """Draw the guides. A label that would lie on the data goes to the top, as an entry of a key."""
    shares = axis.shares(np.array([guide.y for guide in chart.guides], float)).tolist()
    taken: list[FRect] = []
    for k, (guide, share) in enumerate(zip(chart.guides, shares, strict=True)):
        y = area.bottom - share * area.height
        if 0 <= share <= 1:
            canvas.dashed([(area.x, y), (area.right, y)], guide.colour)
        if guide.label:  # every second one stands at the right, clear of its neighbour
            text = f"{guide.label} {number(guide.y, 3 if abs(guide.y) < 1 else 2)}"
            place = FRect(area.x + 3, y - 15, canvas.width_of(text, sizes.TINY) + 4, 13)
            if k % 2:
                place.topright = area.right - 3, min(y + 2, area.bottom - 13)
            if (other := place.collidelist(taken)) >= 0:
                place.bottom = taken[other].top
            entry = place.move_to(top=area.top - 5).inflate(SAMPLE, 0).clamp(area.inflate(0, 10))
            free = entry.collidelist(taken) < 0 and not _lies_on_data(entry, chart.series, places)
            if free and _lies_on_data(place, chart.series, places):
                canvas.dashed([entry.midleft, (entry.x + SAMPLE - 4, entry.centery)], guide.colour)
                place.topright = entry.topright
            taken.append(place)
            canvas.box(place, Role.PANEL, 4)
            canvas.text(text, place.center, sizes.TINY, guide.colour, "center")


def _lies_on_data(rect: FRect, lines: Sequence[Series], places: list[Floats]) -> bool:
    """Return whether any dot or line of the series, drawn at these places, is in a rectangle."""
    for series, points in zip(lines, places, strict=True):
        ys = points[(rect.left <= points[:, 0]) & (points[:, 0] <= rect.right), 1]
        if series.style != "dots" and len(points):
            between = np.linspace(rect.left, rect.right, 30)
            ys = np.append(ys, np.interp(between, points[:, 0], points[:, 1], np.nan, np.nan))
        if (np.abs(ys - rect.centery) < rect.height / 2 - 2).any():
            return True
    return False


def _off_scale(canvas: Canvas, rect: FRect, key: tuple[Colour, int]) -> None:
    """Paint a triangle that points to where a dot lies beyond the axis."""
    colour, way = key
    base, tip = (rect.top, rect.bottom)[::way]
    canvas.polygon([(rect.left, base), (rect.right, base), (rect.centerx, tip)], colour)


def _cross(canvas: Canvas, centre: Vector2, colour: Role) -> None:
    for arm in (Vector2(4, 4), Vector2(4, -4)):
        canvas.line([centre - arm, centre + arm], colour, 2.5)
