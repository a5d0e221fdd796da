"""The canvas of the window, PNG and GIF: a pygame surface, at any scale."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import product, repeat
from math import ceil, floor, prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Rect, Surface
from pygame.typing import Point

from playground.core.arrays import Floats
from playground.drawing import fonts
from playground.drawing.canvas import DASHES, Area, Canvas, Numeral, Painter, Points, Written
from playground.drawing.theme import RGB, Colour, Theme

SPRITE_PIXELS = 12_000_000  # that are kept, after which the kinds that were used longest ago go
FEW_SPRITES = 32  # of a kind that are kept however large they are
SMALL_SHAPE = 20_000  # pixels; the images of many shapes up to this size are kept
LARGE_SHAPE = 150_000  # and of a few up to this size. A larger line is painted in pieces

Placed: TypeAlias = tuple[Surface, tuple[int, int]]  # an image, and its top left pixel

_TURNS = np.radians(np.arange(0, 361, 2))
CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
LINE_BREAK = np.full((1, 2), np.nan)


class Pen(NamedTuple):
    """A pen says how a shape is painted. With no width, the shape is filled."""

    colour: RGB
    width: float = 0
    dashes: tuple[int, ...] = ()  # on, off, on, off...


class PixelCanvas(Canvas):
    """A canvas that paints on a pygame surface, with `scale` pixels to a unit."""

    lists_numerals = False  # among what is `written`, which only tests have a use for

    def __init__(self, surface: Surface, scale: float, theme: Theme) -> None:
        size = round(surface.width / scale), round(surface.height / scale)
        super().__init__(size, scale, theme)
        self.surface = surface
        self._pixel_clip = surface.get_rect()

    def to_pixels(self, rect: Area) -> Rect:
        """Return the pixels that a rectangle covers."""
        scale = self.scale
        left, top = round(rect.x * scale), round(rect.y * scale)
        return Rect(left, top, round(rect.right * scale) - left, round(rect.bottom * scale) - top)

    def blits(self, images: Sequence[Placed]) -> None:
        """Paint images as they are. None of them may be changed afterwards."""
        self.surface.fblits(images)

    def clear(self, colour: Colour) -> None:
        """Fill the whole surface."""
        self._fill(self.surface.get_rect(), self.theme.rgb(colour))

    def dim(self) -> None:
        """Darken all that has been painted."""
        self.blits([(_shade(self.surface.size), (0, 0))])

    def box(self, rect: Area, colour: Colour, radius: float = 8) -> None:
        area, rgb = self.to_pixels(rect), self.theme.rgb(colour)
        if min(rect.size) <= 0:
            return
        area.size = max(1, area.width), max(1, area.height)
        corner = min(round(radius * self.scale), area.width // 2, area.height // 2)
        if corner and area.width * area.height < SMALL_SHAPE:
            self.blits([(_small_box(area.size, rgb, corner, self.theme), area.topleft)])
        else:
            self._paint_box(area, rgb, corner)

    def fill(self, rect: Area, colour: Colour) -> None:
        if rect.width > 0 and rect.height > 0:
            area = self.to_pixels(rect)
            area.size = area.width or 1, area.height or 1
            self._fill(area, self.theme.rgb(colour))

    def outline(self, rect: Area, colour: Colour, width: float = 1, radius: float = 0) -> None:
        area, rgb = self.to_pixels(rect), self.theme.rgb(colour)
        corner = max(0, min(round(radius * self.scale), area.width // 2, area.height // 2))
        self._paint_box(area, rgb, corner, max(1, round(width * self.scale)))

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        x, y, reach = (round(4 * each * self.scale) / 4 for each in (centre[0], centre[1], radius))
        pen = Pen(self.theme.rgb(colour), width and max(1, width * self.scale))
        left, top, side = floor(x - reach), floor(y - reach), ceil(2 * reach) + 1
        if side * side < SMALL_SHAPE:
            image = _circle((x - left, y - top), max(reach, 0.5), max(side, 2), pen)
            self.blits([(image, (left, top))])
        else:
            self._paint_path(CIRCLE * (reach - pen.width / 2) + (x, y), pen)

    def polygon(self, points: Points, colour: Colour) -> None:
        self._paint_path(np.asarray(points, float) * self.scale, Pen(self.theme.rgb(colour)))

    def wedges(self, square: FRect, colours: Sequence[RGB]) -> None:
        if len(set(colours)) == 1:
            self.fill(square, colours[0])
            return
        area = self.to_pixels(square)
        image = pygame.image.frombuffer(_wedge_indices(*area.size), area.size, "P")
        image.set_palette(colours)
        self.blits([(image, area.topleft)])

    def lines(
        self, lines: Iterable[Points], colour: Colour, width: float = 1, pattern: int = 0
    ) -> None:
        scaled = [np.asarray(points, float) * self.scale for points in lines if len(points) > 1]
        dashes = tuple(max(1, round(each * self.scale)) for each in DASHES[pattern % len(DASHES)])
        thickness = width * self.scale
        thickness = 1 if thickness < 1.5 else round(2 * thickness) / 2
        pen = Pen(self.theme.rgb(colour), thickness, dashes)
        if len(scaled) > 1:
            self._paint_path(
                np.concatenate([part for line in scaled for part in (line, LINE_BREAK)]), pen
            )
        elif scaled:
            for piece in scaled if dashes else _pieces(scaled[0]):
                self._paint_path(piece, pen)

    def image(
        self, shades: NDArray[np.uint8], palette: Sequence[RGB], rect: Area, smooth: bool = False
    ) -> None:
        size = shades.shape[1], shades.shape[0]
        small = pygame.image.frombuffer(shades.tobytes(), size, "P" if palette else "RGB")
        if palette:
            small.set_palette(palette)
        area = self.to_pixels(rect)
        if min(area.size) > 0:
            (colours := Surface(size, 0, 32)).blit(small)
            stretch = pygame.transform.smoothscale if smooth else pygame.transform.scale
            self.blits([(stretch(colours, area.size), area.topleft)])

    def sprites(
        self,
        painter: Painter,
        size: tuple[float, float],
        places: Iterable[tuple[Hashable, Point]],
        opaque: bool = False,
    ) -> None:
        scale, sprite = self.scale, self._sprites(painter, size, opaque)
        self.blits(
            [(sprite(key), (round(at[0] * scale), round(at[1] * scale))) for key, at in places]
        )

    def stamps(
        self, painter: Painter, size: tuple[float, float], key: Hashable, corners: Floats
    ) -> None:
        xs, ys = np.rint(corners * self.scale).astype(int).T.tolist()
        image = self._sprites(painter, size, False)(key)
        self.blits(list(zip(repeat(image), zip(xs, ys, strict=True))))

    def numerals(self, numerals: Iterable[Numeral], bold: bool = False) -> None:
        if self.lists_numerals:
            super().numerals(numerals, bold)
            return
        scale, pixels, blits = self.scale, self.pixels, []
        for text, x, y, size, ink in numerals:
            image = _numeral(text, pixels(size), ink, bold)
            blits.append(
                (image, (round(x * scale - image.width / 2), round(y * scale - image.height / 2)))
            )
        self.blits(blits)

    def _sprites(
        self, painter: Painter, size: tuple[float, float], opaque: bool
    ) -> Callable[[Hashable], Surface]:
        """Return a function from a key to its sprite. It keeps enough to cover the surface."""
        pixels = max(1, round(size[0] * self.scale)), max(1, round(size[1] * self.scale))
        most = max(FEW_SPRITES, prod(self.surface.size) // prod(pixels))
        return _SPRITES.of_kind(SpriteKind(painter, pixels, self.scale, self.theme, opaque, most))

    def _paint_text(self, written: Written, anchor: str) -> None:
        image = _text(written.text, self.pixels(written.size), written.colour, written.bold)
        x, y = written.rect.x * self.scale, written.rect.centery * self.scale - image.height / 2
        self.blits([(image, (round(x), round(y)))])

    def _clip_changed(self) -> None:
        self._pixel_clip = self.to_pixels(self.clip)
        self.surface.set_clip(self._pixel_clip)

    def _fill(self, area: Rect, colour: RGB) -> None:
        self.surface.fill(colour, area.clip(self._pixel_clip))  # unclipped, it shifts at the top

    def _paint_box(self, rect: Rect, colour: RGB, radius: int, width: int = 0) -> None:
        """Paint a box, or its outline if that has a `width`, from strips and quarter circles."""
        wide, tall = rect.inflate(0, -2 * radius), rect.inflate(-2 * radius, 0)
        rim = width or radius
        strips = [Rect(tall.x, y, tall.width, rim) for y in (rect.y, rect.bottom - rim)]
        if width:
            strips += [Rect(x, wide.y, width, wide.height) for x in (rect.x, rect.right - width)]
        else:
            strips.append(wide)
        for strip in strips:
            if strip.width > 0 and strip.height > 0:
                self._fill(strip, colour)
        if radius:
            corners = product((rect.left, rect.right - radius), (rect.top, rect.bottom - radius))
            quarters = _quarters(radius, Pen(colour, min(width, radius)))
            self.blits(list(zip(quarters, corners, strict=True)))

    def _paint_path(self, points: Floats, pen: Pen) -> None:
        """Rasterise the part of a path that is inside the clip, and blend it in."""
        margin, clip = pen.width / 2 + 1, self._pixel_clip.clip(self.surface.get_rect())
        low = np.fmax(np.fmin.reduce(points) - margin, clip.topleft).astype(int)
        high = np.fmin(np.fmax.reduce(points) + margin + 1, clip.bottomright).astype(int)
        width, height = (high - low).tolist()
        if width > 0 and height > 0:
            paint = _shape if width * height > LARGE_SHAPE else _recent_shape
            paint = _kept_shape if width * height < SMALL_SHAPE else paint
            image = paint((points - low).tobytes(), (width, height), pen)
            self.blits([(image, (int(low[0]), int(low[1])))])


class SpriteKind(NamedTuple):
    """All that a sprite's pixels depend on but its key, and how many such sprites are kept."""

    painter: Painter
    size: tuple[int, int]  # in pixels
    scale: float
    theme: Theme
    opaque: bool
    most: int

    def paint(self, key: Hashable) -> Surface:
        """Return a new image of one sprite."""
        surface = Surface(self.size, 0 if self.opaque else pygame.SRCALPHA)
        rect = FRect(0, 0, self.size[0] / self.scale, self.size[1] / self.scale)
        self.painter(PixelCanvas(surface, self.scale, self.theme), rect, key)
        return surface


class SpriteCache:
    """The images of the sprites that were used last, by their kind and then by their key."""

    def __init__(self) -> None:
        self._kinds: dict[SpriteKind, Any] = {}

    def of_kind(self, kind: SpriteKind) -> Callable[[Hashable], Surface]:
        """Return a function from keys to images. A new kind may push the oldest ones out."""
        if not (sprite := self._kinds.pop(kind, None)):
            sprite, pixels = lru_cache(kind.most)(kind.paint), 0
            for older, kept in reversed(self._kinds.copy().items()):
                pixels += kept.cache_info().currsize * prod(older.size)
                if pixels > SPRITE_PIXELS:
                    self._kinds.pop(older, None)
        self._kinds[kind] = sprite
        return sprite  # type: ignore[no-any-return]


_SPRITES = SpriteCache()


@lru_cache(8)
def _wedge_indices(width: int, height: int) -> bytes:
    """Return the triangle of each pixel of a square, from 0 to 3, clockwise from the top."""
    down, across = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    upright = np.abs(down) >= np.abs(across)
    return np.where(upright, 2 * (down > 0), 1 + 2 * (across < 0)).astype(np.uint8).tobytes()


def _pieces(line: Floats) -> list[Floats]:
    """Cut a line that crosses a large area into pieces, whose images have fewer pixels in all."""
    if len(line) < 8 or np.ptp(line, axis=0).prod() < LARGE_SHAPE:
        return [line]
    return [*_pieces(line[: len(line) // 2 + 1]), *_pieces(line[len(line) // 2 :])]


def _shape(points: bytes, size: tuple[int, int], pen: Pen) -> Surface:
    """Rasterise a path, which is given as bytes so that it can be the key of a cache."""
    from playground.drawing.shapes import rasterised

    return rasterised(np.frombuffer(points).reshape(-1, 2), size, *pen)


_kept_shape = lru_cache(1024)(lambda *given: _shape(*given).copy())  # which frees its renderer
_recent_shape = lru_cache(40)(_shape)
_numeral = lru_cache(8192)(fonts.rendered)
_text = lru_cache(1536)(fonts.rendered)  # fewer, since a line's image is far larger


@lru_cache(1024)
def _circle(centre: tuple[float, float], radius: float, side: int, pen: Pen) -> Surface:
    """Return a square image of a disc, or of a ring just inside the radius."""
    middles = np.arange(side) + 0.5
    depths = radius + 0.5 - np.hypot(middles[:, None] - centre[0], middles - centre[1])
    covered = depths.clip(0, 1)
    if 0 < pen.width < radius:
        covered -= (depths - pen.width).clip(0, 1)
    image = Surface((side, side), pygame.SRCALPHA)
    image.fill(pen.colour)
    pygame.surfarray.pixels_alpha(image)[:] = np.round(255 * covered)
    return image


@lru_cache(1)
def _shade(size: tuple[int, int]) -> Surface:
    shade = Surface(size)
    shade.set_alpha(110)
    return shade


@lru_cache(256)
def _small_box(size: tuple[int, int], colour: RGB, radius: int, theme: Theme) -> Surface:
    picture = Surface(size, pygame.SRCALPHA)
    PixelCanvas(picture, 1, theme)._paint_box(picture.get_rect(), colour, radius)
    return picture


@lru_cache(256)
def _quarters(radius: int, pen: Pen) -> list[Surface]:
    """Return the quarters of a circle: the two at the left from the top, and then the others."""
    circle = _circle((radius, radius), radius, 2 * radius, pen)
    return [circle.subsurface(at, (radius, radius)) for at in product((0, radius), repeat=2)]
