"""The division of a rectangle into parts, and places within one."""

from pygame import FRect, Rect, Vector2
from pygame.typing import Point


def cut(rect: Rect, side: str, size: float, gap: int = 0) -> Rect:
    """Take a strip off the `top`, `bottom`, `left` or `right` of `rect`, which shrinks."""
    strip, upright, taken = rect.copy(), side in ("top", "bottom"), round(size)
    length = "height" if upright else "width"
    setattr(strip, length, taken)
    setattr(strip, side, getattr(rect, side))
    setattr(rect, length, max(0, getattr(rect, length) - taken - gap))
    if side in ("top", "left"):
        rect.move_ip((0, taken + gap) if upright else (taken + gap, 0))
    return strip


def columns(rect: Rect, count: int, gap: int = 8) -> list[Rect]:
    """Return so many equal rectangles, side by side in this one."""
    width = (rect.width - gap * (count - 1)) // count
    return [Rect(rect.x + k * (width + gap), rect.y, width, rect.height) for k in range(count)]


def rows(rect: Rect, count: int, gap: int = 8) -> list[Rect]:
    """Return so many equal rectangles, one above the other in this one."""
    height = (rect.height - gap * (count - 1)) // count
    return [Rect(rect.x, rect.y + k * (height + gap), rect.width, height) for k in range(count)]


def points_in(rect: FRect, *shares: Point) -> list[Vector2]:
    """Return the points that lie at these shares of a rectangle's width and height."""
    return [Vector2(share).elementwise() * Vector2(rect.size) + rect.topleft for share in shares]


def wedge(square: FRect, direction: int) -> list[tuple[float, float]]:
    """Return the corners of the triangle of a square that lies in one direction."""
    corners = square.topleft, square.topright, square.bottomright, square.bottomleft, square.topleft
    return [corners[direction], corners[direction + 1], square.center]
