"""The car, for the racing track and the mountain."""

from pygame import Vector2
from pygame.typing import Point

from playground.drawing.canvas import Canvas
from playground.drawing.theme import Colour
from playground.presenters.roles import Role

BODY = (3, 33), (2, 21), (20, 17), (32, 7), (52, 6), (66, 17), (88, 21), (98, 27), (98, 33)
HEIGHT = 0.42  # of its length


def draw_car(
    canvas: Canvas,
    foot: Point,
    length: float,
    bonnet: Colour = Role.AGENT,
    spin: float = 0,
    tilt: float = 0,
) -> None:
    """Facing right, with `foot` on the ground under its middle. Angles are in degrees."""

    def placed(point: Point) -> Vector2:
        return (Vector2(point) - (50, 100 * HEIGHT)).rotate(tilt) * length / 100 + Vector2(foot)

    def shape(colour: Colour, *points: Point) -> None:
        canvas.polygon([placed(point) for point in points], colour)

    shade = canvas.theme.mix(Role.AGENT, Role.BLACK, 0.4)
    shape(shade, (0, 9), (13, 11), (13, 14), (9, 14), (10, 20), (6, 20), (5, 13), (0, 12))
    shape(Role.AGENT, *BODY)
    shape(bonnet, (66, 17), (88, 21), (98, 27), (98, 29), (66, 29))
    shape(shade, (3, 29), (98, 29), (98, 34), (3, 34))
    shape(Role.GLASS, (26, 17), (34, 9.5), (42, 9), (42, 17))
    shape(Role.GLASS, (45, 17), (45, 9), (51, 9), (61, 17))
    shape(Role.WHITE, (6, 22), (63, 22), (63, 23.5), (6, 23.5))
    for x in (22, 78):
        hub = placed((x, 32.5))
        canvas.disc(hub, 0.094 * length, Role.BLACK)
        canvas.disc(hub, 0.054 * length, Role.GLASS)
        for turn in (0, 60, 120):
            spoke = Vector2(0.054 * length, 0).rotate(spin + turn)
            canvas.line([hub - spoke, hub + spoke], Role.BLACK)
