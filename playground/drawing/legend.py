"""The legend that says what a board's colours mean."""

from itertools import pairwise

import numpy as np
from pygame import FRect, Rect

from playground.core.wording import compact
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.presenters.data import Board
from playground.presenters.roles import Role

BARS = 170  # the width of the colour bars and their numbers together
LONGEST_BAR, SHORTEST_BAR, SPACE = 90, 8, 5
SAMPLE = 4000  # states that are looked at for numbers beyond the expected ones


def legend_width(canvas: Canvas, board: Board) -> float:
    """Return the width of a board's legend, which stays the same while its values change."""
    if board.values is None or board.terrain:
        return 0
    label = _untried_label(board)
    return BARS + (canvas.width_of(label, sizes.TINY) + 28 if label else 0)


def draw_legend(canvas: Canvas, rect: Rect, board: Board) -> None:
    """Draw a colour bar between each two numbers, at the right of the rectangle."""
    if board.values is None or board.terrain:
        return
    stops = _stops(board)

    def bar_length() -> float:
        words = sum(canvas.width_of(_text(stop), sizes.TINY) for stop in stops)
        return min(LONGEST_BAR, (min(BARS, rect.width) - words) / (len(stops) - 1) - 2 * SPACE)

    if bar_length() < SHORTEST_BAR:
        stops = [stops[0], stops[-1]]
    length, y = bar_length(), rect.centery
    x = canvas.text(_text(stops[-1]), rect.midright, sizes.TINY, Role.MUTED, "midright").left
    for high, low in pairwise(reversed(stops)):
        bar = FRect(x - SPACE - length, y - 5, length, 10)
        key = board.scale.palette, board.scale.shade(low), board.scale.shade(high)
        canvas.sprites(_bar, bar.inflate(2, 2).size, [(key, bar.inflate(2, 2).topleft)])
        x = canvas.text(_text(low), (bar.left - SPACE, y), sizes.TINY, Role.MUTED, "midright").left
    label = _untried_label(board)
    if label and x - canvas.width_of(label, sizes.TINY) - 28 >= rect.left - 1:
        x = canvas.text(label, (x - 12, y), sizes.TINY, Role.MUTED, "midright").left - 16
        canvas.box(FRect(x, y - 6, 12, 12), Role.UNTRIED, 3)


def _bar(canvas: Canvas, rect: FRect, key: tuple[str, int, int]) -> None:
    """Paint a bar in a frame. The key has its palette, and its first and last shade."""
    palette, first, last = key
    shades = np.arange(first, last + 1, dtype=np.uint8)
    canvas.image(shades[None], canvas.theme.palette(palette), rect.inflate(-2, -2))
    canvas.outline(rect, Role.HOVER, 1, 3)


def _stops(board: Board) -> list[float]:
    """Return the scale's stops that span both the expected numbers and those on the board."""
    assert board.values is not None
    scale, numbers = board.scale, board.values if board.q is None else board.q
    some = numbers[:: 1 + len(numbers) // SAMPLE] / 1.2  # a little beyond a stop has its colour
    some = some[~np.isnan(some)]
    low, high = some.min(initial=scale.low), some.max(initial=scale.high)
    if min(-low, high) < scale.reach / 50:  # a side that is all but unused needs no bar
        low, high = (0, high) if high > -low else (low, 0)
    first = max(0, int(np.searchsorted(scale.stops, low, "right")) - 1)
    return list(scale.stops[first : np.searchsorted(scale.stops, high) + 1])


def _text(stop: float) -> str:
    return compact(round(stop)) if abs(stop) >= 100 else f"{stop:.2g}".replace("-", "−")


def _untried_label(board: Board) -> str:
    if board.pending is not None:
        return "not worked out yet"
    return "" if board.tries is None else "not tried"
