"""Emblems for the gallery's cards that have no level to show. They are not results."""

from pygame import Rect

from playground.drawing.canvas import Canvas
from playground.drawing.layout import columns, rows
from playground.presenters.roles import Role


def _ground(canvas: Canvas, rect: Rect) -> Rect:
    canvas.box(rect, Role.BACKGROUND)
    return rect.inflate(-28, -24)


def sketch_broken(canvas: Canvas, rect: Rect) -> None:
    canvas.text("⚠", _ground(canvas, rect).center, 40, Role.BAD, "center")


def sketch_fit(canvas: Canvas, rect: Rect) -> None:
    area = _ground(canvas, rect)
    canvas.line([area.bottomleft, area.topright], Role.MUTED)
    corners = [(k + end, k + 0.5) for k in range(6) for end in (0, 1)]
    stairs = [(area.x + x * area.width / 6, area.bottom - y * area.height / 6) for x, y in corners]
    canvas.line(stairs, Role.ACCENT, 2)


def sketch_weights(canvas: Canvas, rect: Rect) -> None:
    area = _ground(canvas, rect)
    for k, share in enumerate((0.4, 0.4, 0.4, 0.4, 0.4, 0.4, 0.1, 1.0)):
        bar = Rect(area.x + k * area.width // 8, 0, area.width // 8 - 6, area.height * share)
        bar.bottom = area.bottom
        canvas.box(bar, Role.BAD if share == 1 else Role.ACCENT, 3)


def sketch_table(canvas: Canvas, rect: Rect) -> None:
    for length, line in enumerate(rows(_ground(canvas, rect), 5, 4), 2):
        for place, cell in enumerate(columns(line, 6, 4)[:length]):
            canvas.box(cell, Role.LINE if place else Role.ACCENT, 3)
