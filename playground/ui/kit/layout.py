"""Cutting a rectangle into the parts of a screen."""

from typing import NamedTuple

from pygame import Rect

from playground.drawing import theme
from playground.drawing.grid_cells import FOUR_NUMBERS


class Parts(NamedTuple):
    board: Rect
    card: Rect
    chart: Rect
    side: Rect
    bar: Rect


def cut(rect: Rect, side: str, size: int, gap: int = 0) -> Rect:
    """Takes a strip off the `top`, `bottom`, `left` or `right` of `rect`, which shrinks."""
    strip, upright = rect.copy(), side in ("top", "bottom")
    length = "height" if upright else "width"
    setattr(strip, length, size)
    setattr(strip, side, getattr(rect, side))
    setattr(rect, length, max(0, getattr(rect, length) - size - gap))
    if side in ("top", "left"):
        rect.move_ip((0, size + gap) if upright else (size + gap, 0))
    return strip


def columns(rect: Rect, count: int, gap: int = 8) -> list[Rect]:
    width = (rect.width - gap * (count - 1)) // count
    return [Rect(rect.x + k * (width + gap), rect.y, width, rect.height) for k in range(count)]


def rows(rect: Rect, count: int, gap: int = 8) -> list[Rect]:
    height = (rect.height - gap * (count - 1)) // count
    return [Rect(rect.x, rect.y + k * (height + gap), rect.width, height) for k in range(count)]


def frame(rect: Rect) -> tuple[Rect, Rect, Rect]:
    """The main area, the side panel and the bar below them."""
    main = rect.copy()
    bar = cut(main, "bottom", theme.BAR, theme.GAP)
    return main, cut(main, "right", min(330, max(256, rect.width // 5 + 24)), theme.GAP), bar


def parts(rect: Rect, shape: tuple[int, int] | None = None) -> Parts:
    """The cards go below the board, or beside it where that gives a grid larger cells."""
    main, side, bar = frame(rect)
    wide, tall = main.copy(), main.copy()
    below = cut(wide, "bottom", min(330, max(194, int(main.height * 0.38))), theme.GAP)
    beside = cut(tall, "right", min(560, max(300, int(main.width * 0.37))), theme.GAP)

    def cell(board: Rect) -> float:
        return min((board.height - 64) / shape[0], (board.width - 28) / shape[1]) if shape else 0

    if cell(tall) > 1.1 * cell(wide) and cell(wide) < 1.5 * FOUR_NUMBERS:
        board, (card, chart) = tall, rows(beside, 2, theme.GAP)
    else:
        board, (card, chart) = wide, columns(below, 2, theme.GAP)
    return Parts(board, card, chart, side, bar)
