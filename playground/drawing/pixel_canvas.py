"""The canvas of the window, PNG and GIF: a pygame surface, at any scale."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, cycle, pairwise, takewhile

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Rect, Surface
from pygame.typing import Point

from playground.drawing import fonts
from playground.drawing.canvas import DASHES, Area, Canvas, Numeral, Painter, Points, Written
from playground.drawing.theme import RGB, Colour, Theme
from playground.presenters.roles import Role

SUPERSAMPLE = 4
SPRITE_PIXELS = 12_000_000  # that are kept, after which all sprites are painted anew


class PixelCanvas(Canvas):
    lists_numerals = False  # among what is `written`, which only tests have a use for

    def __init__(self, surface: Surface, scale: float, theme: Theme, smooth: bool = True) -> None:
        size = round(surface.width / scale), round(surface.height / scale)
        super().__init__(size, scale, theme)
        self.surface = surface
        self._smooth = smooth

    def to_pixels(self, rect: Area) -> Rect:
        scale = self.scale
        left, top = round(rect.x * scale), round(rect.y * scale)
        return Rect(left, top, round(rect.right * scale) - left, round(rect.bottom * scale) - top)

    def dim(self) -> None:
        """Darken all that has been painted."""
        self.surface.blit(_shade(self.surface.size))

    def box(self, rect: Area, colour: Colour, radius: float = 8) -> None:
        area, rgb, surface = self.to_pixels(rect), self.theme.rgb(colour), self.surface
        if min(rect.size) <= 0:
            return
        area.size = max(1, area.width), max(1, area.height)
        corner = min(round(radius * self.scale), area.width // 2, area.height // 2)
        if corner and area.width * area.height < 20_000:
            surface.blit(_small_box(area.size, rgb, corner), area)
        else:
            _paint_box(surface, area, rgb, corner)

    def fill(self, rect: Area, colour: Colour) -> None:
        if rect.width > 0 and rect.height > 0:
            area = self.to_pixels(rect)
            area.size = area.width or 1, area.height or 1
            self.surface.fill(self.theme.rgb(colour), area.clip(self.surface.get_clip()))

    def dashed(self, points: Points, colour: Colour, width: float = 1, pattern: int = 5) -> None:
        """A level line, which most are, is kept as a sprite."""
        if len(points) != 2 or points[0][1] != points[1][1] or points[0][0] >= points[1][0]:
            super().dashed(points, colour, width, pattern)
            return
        length = round((points[1][0] - points[0][0]) * self.scale)
        lengths = tuple(max(1, round(each * self.scale)) for each in DASHES[pattern % len(DASHES)])
        size = length, max(1, round(width * self.scale))
        corner = round(points[0][0] * self.scale), round(points[0][1] * self.scale - size[1] / 2)
        self.surface.blit(_level_line(size, self.theme.rgb(colour), lengths), corner)

    def outline(self, rect: Area, colour: Colour, width: float = 1, radius: float = 0) -> None:
        thickness, corner = max(1, round(width * self.scale)), round(radius * self.scale)
        pygame.draw.rect(
            self.surface, self.theme.rgb(colour), self.to_pixels(rect), thickness, corner
        )

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        scale, draw = self.scale, pygame.draw.aacircle if self._smooth else pygame.draw.circle
        thickness = max(1, round(width * scale)) if width else 0
        spot = centre[0] * scale, centre[1] * scale
        draw(self.surface, self.theme.rgb(colour), spot, max(1, radius * scale), thickness)

    def polygon(self, points: Points, colour: Colour) -> None:
        corners, rgb = self._scaled(points), self.theme.rgb(colour)
        pygame.draw.polygon(self.surface, rgb, corners)
        if self._smooth:
            pygame.draw.aalines(self.surface, rgb, True, corners)

    def line(self, points: Points, colour: Colour, width: float = 1) -> None:
        if len(points) > 1:
            self.lines([points], colour, width)

    def lines(self, lines: Iterable[Points], colour: Colour, width: float = 1) -> None:
        rgb, thickness = self.theme.rgb(colour), max(1, round(width * self.scale))
        for spots in map(self._scaled, lines):
            if not self._smooth:
                pygame.draw.lines(self.surface, rgb, False, spots, thickness)
            elif thickness == 1:
                pygame.draw.aalines(self.surface, rgb, False, spots)
            else:
                for start, end in pairwise(spots):
                    pygame.draw.aaline(self.surface, rgb, start, end, thickness)

    def image(self, shades: NDArray[np.uint8], palette: Sequence[RGB], rect: Area) -> None:
        small = pygame.image.frombuffer(shades.tobytes(), shades.shape[::-1], "P")
        small.set_palette(palette)
        area = self.to_pixels(rect)
        if min(area.size) > 0:
            self.surface.blit(pygame.transform.scale(small, area.size), area)

    def sprites(
        self,
        painter: Painter,
        size: tuple[float, float],
        places: Iterable[tuple[Hashable, Point]],
        smooth: bool = True,
    ) -> None:
        scale = self.scale
        pixels = max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
        kept = _SPRITES.of_kind((painter, pixels, scale, self.theme))
        blits = []
        for key, corner in places:
            if (picture := kept.get(key)) is None:
                picture = kept[key] = self._sprite(painter, pixels, key, smooth)
                _SPRITES.pixels += pixels[0] * pixels[1]
            blits.append((picture, (round(corner[0] * scale), round(corner[1] * scale))))
        self.surface.fblits(blits)

    def numerals(self, numerals: Iterable[Numeral]) -> None:
        if self.lists_numerals:
            super().numerals(numerals)
            return
        scale, blits = self.scale, []
        for text, x, y, size, ink in numerals:
            image = _rendered(text, round(size * scale), ink, False)
            blits.append(
                (image, (round(x * scale - image.width / 2), round(y * scale - image.height / 2)))
            )
        self.surface.fblits(blits)

    def _paint_text(self, written: Written, anchor: str) -> None:
        image = _rendered(written.text, self.pixels(written.size), written.colour, written.bold)
        x, y = written.rect.x * self.scale, written.rect.centery * self.scale - image.height / 2
        self.surface.blit(image, (round(x), round(y)))

    def _clip_changed(self) -> None:
        self.surface.set_clip(self.to_pixels(self.clip))

    def _scaled(self, points: Points) -> list[tuple[float, float]]:
        scale = self.scale
        if isinstance(points, np.ndarray):
            return (points * scale).tolist()  # type: ignore[no-any-return]
        return [(point[0] * scale, point[1] * scale) for point in points]

    def _sprite(
        self, painter: Painter, pixels: tuple[int, int], key: Hashable, smooth: bool
    ) -> Surface:
        """A smooth one is painted large and then shrunk. Any other must cover its rectangle."""
        factor = SUPERSAMPLE if smooth else 1
        surface = Surface(
            (pixels[0] * factor, pixels[1] * factor), pygame.SRCALPHA if smooth else 0
        )
        if smooth:
            surface.fill((*self.theme.rgb(Role.PANEL), 0))
        canvas = PixelCanvas(surface, self.scale * factor, self.theme, smooth=False)
        painter(canvas, FRect(0, 0, pixels[0] / self.scale, pixels[1] / self.scale), key)
        return pygame.transform.smoothscale(surface, pixels) if smooth else surface


class SpriteCache:
    def __init__(self) -> None:
        self.pixels = 0
        self._kinds: dict[Hashable, dict[Hashable, Surface]] = {}

    def of_kind(self, kind: Hashable) -> dict[Hashable, Surface]:
        """The largest kind makes way, which is that of the ever changing cells of a board."""
        if self.pixels > SPRITE_PIXELS:
            areas = {each: _area(kept.copy()) for each, kept in self._kinds.copy().items()}
            largest = max(areas, key=areas.__getitem__)
            self._kinds.pop(largest, None)
            self.pixels = sum(areas.values()) - areas[largest]
        return self._kinds.setdefault(kind, {})


_SPRITES = SpriteCache()


def _area(pictures: dict[Hashable, Surface]) -> int:
    return next((len(pictures) * each.width * each.height for each in pictures.values()), 0)


@lru_cache(8192)
def _rendered(text: str, size: int, colour: RGB, bold: bool) -> Surface:
    face = fonts.font_for(text, size, bold)
    return face.render(text if face.size(text)[0] else " ", True, colour)


@lru_cache(256)
def _level_line(size: tuple[int, int], colour: RGB, lengths: tuple[int, ...]) -> Surface:
    line = Surface(size, pygame.SRCALPHA)
    cuts = [*takewhile(size[0].__gt__, accumulate(cycle(lengths), initial=0)), size[0]]
    for start, end in list(pairwise(cuts))[::2]:
        line.fill(colour, (start, 0, end - start, size[1]))
    return line


@lru_cache(1)
def _shade(size: tuple[int, int]) -> Surface:
    shade = Surface(size)
    shade.set_alpha(110)
    return shade


@lru_cache(256)
def _small_box(size: tuple[int, int], colour: RGB, radius: int) -> Surface:
    picture = Surface(size, pygame.SRCALPHA)
    _paint_box(picture, picture.get_rect(), colour, radius)
    return picture


def _paint_box(surface: Surface, rect: Rect, colour: RGB, radius: int) -> None:
    clip = surface.get_clip()  # unclipped, a fill shifts at the top edge
    surface.fill(colour, rect.inflate(0, -2 * radius).clip(clip))
    if not radius:
        return
    for y, top in ((rect.top, 0), (rect.bottom - radius, radius)):
        surface.fill(
            colour, Rect(rect.left + radius, y, rect.width - 2 * radius, radius).clip(clip)
        )
        for x, left in ((rect.left, 0), (rect.right - radius, radius)):
            surface.blit(_disc(radius, colour), (x, y), (left, top, radius, radius))


@lru_cache(256)
def _disc(radius: int, colour: RGB) -> Surface:
    large = Surface((2 * radius * SUPERSAMPLE,) * 2, pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.ellipse(large, colour, large.get_rect())
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))
