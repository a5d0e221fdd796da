"""What a board's colours mean."""

import math

import numpy as np
from pygame import FRect, Rect

from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.scales import SHADES

BAR = 70


def legend_width(canvas: Canvas, board: Board) -> float:
    """It leaves room for the scale's ends to change, so that what stands beside it holds still."""
    if board.values is None or board.terrain:
        return 0
    return BAR + 92 + sum(canvas.width_of(label, sizes.TINY) + 28 for label, _ in _swatches(board))


def draw_legend(canvas: Canvas, rect: Rect, board: Board) -> None:
    """At the right of the rectangle, with as many of its parts as fit."""
    if board.values is None or board.terrain:
        return
    (low, high), y = board.scale.ends, rect.centery
    x = canvas.text(high, rect.midright, sizes.TINY, Role.MUTED, "midright").left - 5
    length = min(BAR, x - rect.left - canvas.width_of(low, sizes.TINY) - 5)
    shades = np.arange(SHADES, dtype=np.uint8)[None]
    canvas.image(
        shades, canvas.theme.palette(board.scale.palette), FRect(x - length, y - 5, length, 10)
    )
    x = canvas.text(low, (x - length - 5, y), sizes.TINY, Role.MUTED, "midright").left
    for label, colour in _swatches(board):
        if x - canvas.width_of(label, sizes.TINY) - 28 >= rect.left:
            x = canvas.text(label, (x - 12, y), sizes.TINY, Role.MUTED, "midright").left - 16
            canvas.box(FRect(x, y - 6, 12, 12), colour, 3)


def _swatches(board: Board) -> list[tuple[str, Role]]:
    far = [("far lower", Role.FAR_LOWER)] if board.scale.far > -math.inf else []
    if board.pending is not None:
        return [*far, ("not worked out yet", Role.UNTRIED)]
    return far if board.tries is None else [*far, ("not tried", Role.UNTRIED)]
