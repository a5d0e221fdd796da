"""The canvas of the window, which repaints only the pixels that differ from the last frame's.

A screen draws all of itself in every frame, but that only makes a list of what is to be painted.
Most of the list is the same as before, since text and sprites are cached images.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count, filterfalse
from operator import itemgetter, ne
from typing import TypeAlias

import pygame
from pygame import Rect, Surface

from playground.drawing.pixel_canvas import PixelCanvas, Placed
from playground.drawing.theme import RGB, Theme

NEAR = 24  # pixels; changes that are this close together are repainted as one region
MOST_CHANGES, MOST_REGIONS = 600, 40  # above either, one region around them all is quicker
FEW_IMAGES, CROWDED = 16, 3000  # more images, with fewer pixels of room for each, make a `Cluster`


@dataclass(eq=False)
class Cluster:
    """Many images close together, which are quicker to paint all at once than to compare."""

    images: Sequence[Placed]


Box: TypeAlias = tuple[int, ...]  # a rectangle of pixels that can be hashed
Paint: TypeAlias = tuple[
    Surface | Cluster | RGB, Box, Box
]  # what is painted, its place and its clip


class ListingCanvas(PixelCanvas):
    """A canvas that leaves its surface alone, and lists what a `Repainter` is to paint on it."""

    def __init__(self, surface: Surface, scale: float, theme: Theme) -> None:
        super().__init__(surface, scale, theme)
        self.paints: list[Paint] = []

    def blits(self, images: Sequence[Placed]) -> None:
        clip = tuple(self._pixel_clip)
        if len(images) > FEW_IMAGES:
            boxes = [Rect(corner, image.size) for image, corner in images]
            around = boxes[0].unionall(boxes)
            if around.width * around.height < CROWDED * len(images):
                self.paints.append((Cluster(images), tuple(around), clip))
                return
        self.paints += [(image, corner + image.size, clip) for image, corner in images]

    def _fill(self, area: Rect, colour: RGB) -> None:
        self.paints.append((colour, tuple(area), tuple(self._pixel_clip)))

    def _clip_changed(self) -> None:
        self._pixel_clip = self.to_pixels(self.clip)


class Repainter:
    """A record of what a surface shows, by which it is brought up to date with a new list."""

    def __init__(self) -> None:
        self._surface: Surface | None = None
        self._shown: list[Paint] = []

    def forget(self) -> None:
        """Have all of the next frame painted, since the surface may have lost its pixels."""
        self._shown = []

    def show(self, canvas: ListingCanvas) -> None:
        """Paint a canvas's list, which must begin by covering the whole surface."""
        surface, paints = canvas.surface, canvas.paints.copy()
        before = self._shown if surface is self._surface else []
        self._surface, self._shown = surface, paints
        if changes := _changes(before, paints):
            places = list(map(Rect, map(itemgetter(1), paints)))
            for region in _regions(changes):
                _repaint(surface, region, [paints[k] for k in region.collidelistall(places)])
            surface.set_clip(None)


def _changes(before: list[Paint], now: list[Paint]) -> list[Paint]:
    """Return the paints that have come or gone, and those whose order has changed."""
    before, now = _without_common_ends(before, now)
    in_one = {paint for paint, _ in Counter(before).items() ^ Counter(now).items()}
    before, now = (list(filterfalse(in_one.__contains__, frame)) for frame in (before, now))
    before, now = _without_common_ends(before, now)
    return [*in_one, *before, *now]


def _without_common_ends(one: list[Paint], other: list[Paint]) -> tuple[list[Paint], list[Paint]]:
    """Return what is left of two lists without the beginning and the end that they share."""
    for _ in ("end", "beginning"):
        one, other = one[::-1], other[::-1]
        shared = next(compress(count(), map(ne, one, other)), min(len(one), len(other)))
        one, other = one[shared:], other[shared:]
    return one, other


def _regions(changes: list[Paint]) -> list[Rect]:
    """Return a few rectangles that do not overlap, and that cover all of these paints."""
    areas = [area for _, box, clip in changes if (area := Rect(box).clip(clip))]
    regions: list[Rect] = []
    if len(areas) > MOST_CHANGES:
        return [areas[0].unionall(areas)]
    for area in areas:
        while (near := area.inflate(2 * NEAR, 2 * NEAR).collidelist(regions)) >= 0:
            area.union_ip(regions.pop(near))
        regions.append(area)
    return [regions[0].unionall(regions)] if len(regions) > MOST_REGIONS else regions


def _repaint(surface: Surface, region: Rect, paints: list[Paint]) -> None:
    """Paint a region, from the last of its paints that hides all those before it."""
    first = next((k for k in reversed(range(len(paints))) if _covers(paints[k], region)), 0)
    for source, box, clip in paints[first:]:
        visible = region.clip(clip)
        surface.set_clip(visible)
        if isinstance(source, Surface):
            surface.blit(source, box)
        elif isinstance(source, Cluster):
            surface.fblits(source.images)
        else:
            surface.fill(source, visible.clip(box))


def _covers(paint: Paint, region: Rect) -> bool:
    """Return whether a paint is opaque over the whole of a region."""
    source, box, clip = paint
    if isinstance(source, Cluster) or region.clip(box).clip(clip) != region:
        return False
    return not (isinstance(source, Surface) and source.get_flags() & pygame.SRCALPHA)
