"""The car that drives on the racing track and on the mountain."""

from pygame import FRect, Vector2
from pygame.typing import Point

from playground.drawing.canvas import Canvas
from playground.drawing.scenery import rounded
from playground.drawing.theme import Colour
from playground.presenters.roles import Role

# The outlines are in hundredths of the car's length, from its top left corner.
HEIGHT = 42
BODY = (
    (2, 35),
    (1, 30),
    (2, 18),
    (16, 17),
    (30, 5),
    (54, 4),
    (68, 17),
    (94, 19),
    (100, 30),
    (99, 35),
)
BONNET = (68, 18), (72, 17.4), (92, 20), (97, 27), (68, 27)
WINDOWS = (
    ((23, 18), (24, 16), (33, 8.5), (41, 8), (41, 10), (41, 18)),
    ((44, 18), (44, 10), (44, 8), (52, 8), (62, 16), (63, 18)),
)
AXLES, WHEEL = ((22, 32.5), (78, 32.5)), 9.5
SPOKES = 5


def draw_car(
    canvas: Canvas,
    foot: Point,
    length: float,
    bonnet: Colour = Role.AGENT,
    spin: float = 0,
    tilt: float = 0,
) -> None:
    """Draw the car facing right, with `foot` on the ground under its middle.

    The wheels' `spin` and the car's `tilt` are in degrees, clockwise.
    """
    tilt = 2 * round(tilt / 2)  # so that few pictures of it need to be kept
    side = 1.1 * length
    centre = Vector2(foot) + Vector2(0, -HEIGHT / 200 * length).rotate(tilt)
    canvas.sprites(_body, (side, side), [((bonnet, tilt), centre - Vector2(side / 2))])
    wheel, turn = Vector2(2 * WHEEL * length / 100), round(spin / 6) * 6 % (360 // SPOKES)
    hubs = (centre + _from_middle(axle, tilt) * length / 100 for axle in AXLES)
    canvas.sprites(_wheel, (wheel.x, wheel.y), ((turn, hub - wheel / 2) for hub in hubs))


def _from_middle(point: Point, tilt: int) -> Vector2:
    """Return how far a point of the outline is from the middle of a tilted car."""
    return (Vector2(point) - (50, HEIGHT / 2)).rotate(tilt)


def _body(canvas: Canvas, rect: FRect, key: tuple[Colour, int]) -> None:
    (bonnet, tilt), unit = key, rect.width / 110
    shade = canvas.theme.mix(Role.AGENT, Role.BLACK, 0.45)

    def placed(point: Point) -> Vector2:
        return _from_middle(point, tilt) * unit + rect.center

    def stroke(colour: Colour, width: float, *points: Point) -> None:
        canvas.line([placed(point) for point in points], colour, width * unit)

    stroke(shade, 2.5, (7, 11), (9, 19))
    stroke(shade, 3, (1, 9), (13, 11))
    for colour, outline in (
        (Role.AGENT, BODY),
        (bonnet, BONNET),
        *((Role.GLASS, window) for window in WINDOWS),
    ):
        canvas.polygon([placed(point) for point in rounded(outline)], colour)
    stroke(Role.WHITE, 1.6, (5, 22.5), (64, 22.5))
    stroke(shade, 3, (22, 33.6), (78, 33.6))
    canvas.disc(placed((94.5, 26)), 2.2 * unit, Role.GOAL)


def _wheel(canvas: Canvas, rect: FRect, turn: int) -> None:
    hub, unit = Vector2(rect.center), rect.width / (2 * WHEEL)
    canvas.disc(hub, WHEEL * unit, Role.BLACK)
    canvas.disc(hub, 5.4 * unit, Role.WHITE)
    for spoke in range(SPOKES):
        gap = Vector2(3.3 * unit, 0).rotate(turn + spoke * 360 / SPOKES)
        canvas.disc(hub + gap, 1.1 * unit, Role.ROAD)
