"""The car, for the racing track and the mountain."""

from functools import lru_cache

import pygame
from pygame import Surface, Vector2

from playground.drawing import theme
from playground.drawing.shapes import canvas, shrunk
from playground.drawing.theme import Colour

BODY = (
    (3, 33), (2, 21), (20, 17), (32, 7), (52, 6), (66, 17), (88, 21), (98, 27), (98, 33),
)  # fmt: skip


@lru_cache(64)
def car_picture(width: int, bonnet: Colour = theme.AGENT, spin: int = 0) -> Surface:
    """Facing right, 100 units long and 42 high. `spin` turns the wheels, in degrees."""
    large = canvas(width, round(width * 0.42))
    unit = large.width / 100

    def shape(colour: Colour, *points: tuple[float, float]) -> None:
        pygame.draw.polygon(large, colour, [Vector2(point) * unit for point in points])

    shade = theme.mix(theme.AGENT, theme.INK, 0.4)
    shape(shade, (0, 9), (13, 11), (13, 14), (9, 14), (10, 20), (6, 20), (5, 13), (0, 12))
    shape(theme.AGENT, *BODY)
    shape(bonnet, (66, 17), (88, 21), (98, 27), (98, 29), (66, 29))
    shape(shade, (3, 29), (98, 29), (98, 34), (3, 34))
    shape((190, 228, 250), (26, 17), (34, 9.5), (42, 9), (42, 17))
    shape((190, 228, 250), (45, 17), (45, 9), (51, 9), (61, 17))
    shape(theme.WHITE, (6, 22), (63, 22), (63, 24), (6, 24))
    shape((255, 240, 170), (91, 23), (97, 26.5), (91, 26.5))
    for x in (22, 78):
        hub = Vector2(x, 32.5) * unit
        pygame.draw.circle(large, theme.INK, hub, 9.4 * unit)
        pygame.draw.circle(large, theme.MUTED, hub, 5.4 * unit)
        for turn in (0, 60, 120):
            spoke = Vector2(5 * unit, 0).rotate(spin + turn)
            pygame.draw.line(large, theme.INK, hub - spoke, hub + spoke, max(1, round(unit)))
    return shrunk(large)
