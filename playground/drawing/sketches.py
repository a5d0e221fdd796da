"""Emblems for the gallery's cards that have no level to show. They are not results."""

from pygame import Rect, Surface

from playground.drawing import theme
from playground.drawing.shapes import box, stroke
from playground.drawing.text import write


def _ground(surface: Surface, rect: Rect) -> Rect:
    box(surface, rect, theme.BACKGROUND)
    return rect.inflate(-28, -24)


def sketch_broken(surface: Surface, rect: Rect) -> None:
    write(surface, "⚠", _ground(surface, rect).center, 40, theme.BAD, "center")


def sketch_fit(surface: Surface, rect: Rect) -> None:
    area = _ground(surface, rect)
    stroke(surface, [area.bottomleft, area.topright], theme.MUTED)
    corners = [(k + end, k + 0.5) for k in range(6) for end in (0, 1)]
    stairs = [(area.x + x * area.width / 6, area.bottom - y * area.height / 6) for x, y in corners]
    stroke(surface, stairs, theme.ACCENT, 2)


def sketch_weights(surface: Surface, rect: Rect) -> None:
    area = _ground(surface, rect)
    for k, share in enumerate((0.4, 0.4, 0.4, 0.4, 0.4, 0.4, 0.1, 1.0)):
        bar = Rect(area.x + k * area.width // 8, 0, area.width // 8 - 6, area.height * share)
        bar.bottom = area.bottom
        box(surface, bar, theme.BAD if share == 1 else theme.ACCENT, 3)
