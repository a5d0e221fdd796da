"""The icons of buttons. They are drawn, so that they look the same in any typeface."""

from pygame import FRect, Vector2
from pygame.typing import Point

from playground.drawing.canvas import Canvas
from playground.drawing.theme import Colour

SIZE = 16  # the width and height of an icon, and of the grid that its shapes are given on
TRIANGLES: dict[str, list[tuple[float, float]]] = {  # the x of the base and of the tip of each
    "play": [(3.5, 15.5)],
    "back": [(14, 5)],
    "step": [(2, 11)],
    "round": [(0, 6.8), (6.4, 13.2)],
}
BARS: dict[str, list[tuple[float, float]]] = {  # the x and the width of each
    "pause": [(3, 3.6), (9.4, 3.6)],
    "back": [(2, 2.4)],
    "step": [(11.6, 2.4)],
    "round": [(13.4, 2.4)],
}


def draw_icon(canvas: Canvas, name: str, centre: Point, colour: Colour) -> None:
    """Draw the icon of this name around a point."""
    canvas.sprites(_paint, (SIZE, SIZE), [((name, colour), Vector2(centre) - (SIZE / 2, SIZE / 2))])


def _paint(canvas: Canvas, rect: FRect, key: tuple[str, Colour]) -> None:
    (name, colour), corner, centre = key, Vector2(rect.topleft), Vector2(rect.center)
    for base, tip in TRIANGLES.get(name, ()):
        canvas.polygon([corner + p for p in ((base, 1.5), (tip, 8), (base, 14.5))], colour)
    for x, width in BARS.get(name, ()):
        canvas.box(FRect(corner + (x, 1.5), (width, 13)), colour, 0.8)
    if name == "reset":
        arc = [centre + Vector2(5.8, 0).rotate(turn) for turn in range(-130, 161, 10)]
        canvas.line(arc, colour, 2)
        canvas.polygon([corner + p for p in ((1, 0.8), (1, 7), (7.2, 7))], colour)
    elif name == "settings":
        for y, knob in ((3, 11), (8, 5), (13, 10)):
            canvas.line([corner + (1, y), corner + (15, y)], colour, 1.5)
            canvas.disc(corner + (knob, y), 2.3, colour)
    elif name == "more":
        for x in (2.5, 8, 13.5):
            canvas.disc(corner + (x, 8), 1.6, colour)
    elif name == "close":
        for way in (Vector2(4, 4), Vector2(4, -4)):
            canvas.line([centre - way, centre + way], colour, 1.6)
    elif name == "dropdown":
        canvas.polygon([centre + p for p in ((-4, -2), (4, -2), (0, 3))], colour)
