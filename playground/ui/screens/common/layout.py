"""Where the parts of a screen go."""

from typing import NamedTuple

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.grid_cells import FOUR_NUMBERS
from playground.drawing.layout import cut, rows

BOARD, CHART, CARD = range(3)  # their turns to be painted, in a fast run


class Parts(NamedTuple):
    board: Rect
    card: Rect
    chart: Rect


def frame(rect: Rect) -> tuple[Rect, Rect, Rect]:
    """The main area, the side panel and the bar below them."""
    main = rect.copy()
    bar = cut(main, "bottom", sizes.BAR, sizes.GAP)
    return main, cut(main, "right", min(320, max(256, rect.width // 5 + 24)), sizes.GAP), bar


def guide_width(rect: Rect) -> int:
    return min(380, max(300, round(rect.width * 0.26)))


def parts(main: Rect, shape: tuple[float, float] | None, least_card: int = 0) -> Parts:
    """The card and the chart go below the board, or beside it if that gives larger cells."""
    wide, tall = main.copy(), main.copy()
    below = cut(wide, "bottom", min(330, max(186, main.height * 0.355)), sizes.GAP)
    beside = cut(tall, "right", min(560, max(320, main.width * 0.33)), sizes.GAP)

    def cell(board: Rect) -> float:
        return min((board.height - 108) / shape[0], (board.width - 46) / shape[1]) if shape else 0

    if cell(tall) > 1.1 * cell(wide) and cell(wide) < 1.5 * FOUR_NUMBERS:
        return Parts(tall, *rows(beside, 2, sizes.GAP))
    card = cut(below, "left", max(main.width / 2 - 4, min(least_card, main.width * 0.6)), sizes.GAP)
    return Parts(wide, card, below)
