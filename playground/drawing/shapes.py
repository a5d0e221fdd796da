"""Smooth shapes."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import pygame
from pygame import Rect, Surface, Vector2
from pygame.typing import Point

from playground.drawing import theme
from playground.drawing.text import rendered, write
from playground.drawing.theme import Colour

SUPERSAMPLE = 4


@contextmanager
def clipped(surface: Surface, rect: Rect) -> Iterator[None]:
    before = surface.get_clip()
    surface.set_clip(rect.clip(before))
    try:
        yield
    finally:
        surface.set_clip(before)


def canvas(width: int, height: int, colour: Colour = theme.INK) -> Surface:
    """A clear surface to paint large and then `shrunk`. Edges blend toward `colour`."""
    surface = Surface((width * SUPERSAMPLE, height * SUPERSAMPLE), pygame.SRCALPHA)
    surface.fill((*colour, 0))
    return surface


def shrunk(large: Surface) -> Surface:
    return pygame.transform.smoothscale_by(large, 1 / SUPERSAMPLE)


@lru_cache(512)
def _disc(radius: int, colour: Colour) -> Surface:
    large = canvas(2 * radius, 2 * radius, colour)
    pygame.draw.ellipse(large, colour, large.get_rect())
    return shrunk(large)


def fill(surface: Surface, colour: Colour, rect: Rect) -> None:
    surface.fill(colour, rect.clip(surface.get_clip()))  # unclipped, it shifts at the top edge


@lru_cache(256)
def _small_box(size: tuple[int, int], colour: Colour, radius: int) -> Surface:
    picture = Surface(size, pygame.SRCALPHA)
    _paint_box(picture, picture.get_rect(), colour, radius)
    return picture


def box(surface: Surface, rect: Rect, colour: Colour, radius: int = 8) -> None:
    """A rectangle with round corners."""
    if min(rect.size) <= 0:
        return
    if rect.width * rect.height < 10_000:
        surface.blit(_small_box(rect.size, colour, radius), rect)
    else:
        _paint_box(surface, rect, colour, radius)


def _paint_box(surface: Surface, rect: Rect, colour: Colour, radius: int) -> None:
    radius = min(radius, rect.width // 2, rect.height // 2)
    fill(surface, colour, rect.inflate(0, -2 * radius))
    for y, top in ((rect.top, 0), (rect.bottom - radius, radius)) if radius else ():
        fill(surface, colour, Rect(rect.left + radius, y, rect.width - 2 * radius, radius))
        for x, left in ((rect.left, 0), (rect.right - radius, radius)):
            surface.blit(_disc(radius, colour), (x, y), (left, top, radius, radius))


def panel(surface: Surface, rect: Rect, title: str = "") -> Rect:
    """Returns the room inside it, below the title."""
    box(surface, rect, theme.PANEL, theme.RADIUS)
    inner = rect.inflate(-2 * theme.PAD, -2 * theme.PAD)
    if title:
        write(surface, title, (inner.x, inner.y + 7), bold=True, width=inner.width)
        return Rect(inner.x, inner.y + 24, inner.width, inner.height - 24)
    return inner


def tag(
    surface: Surface, text: str, centre: Point, colour: Colour, size: int = 11, bold: bool = True
) -> Rect:
    """A few words on a pill, kept inside the clip."""
    image = rendered(text, size, theme.ink_on(colour), bold)
    place = image.get_rect(center=centre).inflate(size, size // 3).clamp(surface.get_clip())
    box(surface, place, colour, size)
    surface.blit(image, image.get_rect(center=place.center))
    return place


def disc(surface: Surface, centre: Point, radius: float, colour: Colour, width: int = 0) -> None:
    pygame.draw.aacircle(surface, colour, centre, max(1, radius), width)


def polygon(surface: Surface, points: Sequence[Point], colour: Colour) -> None:
    pygame.draw.polygon(surface, colour, points)
    pygame.draw.aalines(surface, colour, True, points)


def stroke(surface: Surface, points: Sequence[Point], colour: Colour, width: int = 1) -> None:
    if width > 1:
        for start, end in itertools.pairwise(points):
            pygame.draw.aaline(surface, colour, start, end, width)
    elif len(points) > 1:
        pygame.draw.aalines(surface, colour, False, points)


def dashes(surface: Surface, start: Point, end: Point, colour: Colour, width: int = 1) -> None:
    origin, way = Vector2(start), Vector2(end) - start
    count = min(400, max(1, int(way.length() / 9)))
    for dash in range(count):
        ends = origin + way * dash / count, origin + way * (dash + 0.55) / count
        pygame.draw.line(surface, colour, *ends, width)


def arrowhead(surface: Surface, tip: Point, way: Vector2, size: float, colour: Colour) -> None:
    if way.length_squared() > 0:
        back = way.normalize() * size
        side, base = back.rotate(90) * 0.55, Vector2(tip) - back
        polygon(surface, [tip, base + side, base - side], colour)
