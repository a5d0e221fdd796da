"""The canvas that views paint on: shapes, text and images, in logical units and colours by role.

Text is never read as markup. One back end paints pixels, and the other SVG and PDF.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.core.arrays import Floats
from playground.drawing import fonts, sizes
from playground.drawing.layout import wedge
from playground.drawing.theme import RGB, Colour, Theme
from playground.presenters.roles import Role

Area: TypeAlias = Rect | FRect
Points: TypeAlias = Sequence[Point] | NDArray[np.float64]
Painter: TypeAlias = Callable[["Canvas", FRect, Any], None]  # of a sprite, given its key
Numeral: TypeAlias = tuple[str, float, float, float, RGB]  # text, its centre, size and ink

DASHES = ((), (7, 4), (2, 3), (9, 3, 2, 3), (12, 5), (4, 2), (2, 2, 2, 6))  # on, off, on, off...


class Written(NamedTuple):
    """A record of one line of text, as it was painted."""

    text: str
    rect: FRect
    size: float
    bold: bool
    colour: RGB
    whole: bool  # neither cut short nor clipped, unless by scrolling


class Canvas(ABC):
    """A surface to draw on, which keeps a list of the text that is `written` on it."""

    def __init__(self, size: tuple[int, int], scale: float, theme: Theme) -> None:
        self.rect = Rect((0, 0), size)
        self.scale = scale  # pixels a unit
        self.theme = theme
        self.clip = FRect(self.rect)
        self.written: list[Written] = []
        self._scrolls = False

    @abstractmethod
    def box(self, rect: Area, colour: Colour, radius: float = 8) -> None:
        """Fill a rectangle with round corners."""

    @abstractmethod
    def outline(self, rect: Area, colour: Colour, width: float = 1, radius: float = 0) -> None:
        """Draw a border just inside the rectangle."""

    @abstractmethod
    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        """Fill a circle, or with a `width` draw a ring just inside it."""

    @abstractmethod
    def polygon(self, points: Points, colour: Colour) -> None:
        """Fill the polygon that has these corners."""

    @abstractmethod
    def lines(
        self, lines: Iterable[Points], colour: Colour, width: float = 1, pattern: int = 0
    ) -> None:
        """Draw lines with round joins and ends, or dashed in one of the patterns of `DASHES`."""

    @abstractmethod
    def image(
        self, shades: NDArray[np.uint8], palette: Sequence[RGB], rect: Area, smooth: bool = False
    ) -> None:
        """Stretch rows of indices into the palette over the rectangle, sharply or blended.

        With no palette, the rows hold each pixel's red, green and blue.
        """

    @abstractmethod
    def _paint_text(self, written: Written, anchor: str) -> None: ...

    def _clip_changed(self) -> None:  # noqa: B027 (a back end may read `clip` as it goes)
        """Let the back end follow a change of `clip`."""

    def sprites(
        self,
        painter: Painter,
        size: tuple[float, float],
        places: Iterable[tuple[Hashable, Point]],
        opaque: bool = False,
    ) -> None:
        """Paint small pictures that have no text, each from its key and at its top left corner.

        Their pixels are cached by key. An `opaque` sprite must cover its whole
        rectangle, and is quicker to place.
        """
        for key, corner in places:
            painter(self, FRect(corner, size), key)

    def stamps(
        self, painter: Painter, size: tuple[float, float], key: Hashable, corners: Floats
    ) -> None:
        """Paint one sprite at each of many top left corners."""
        self.sprites(painter, size, ((key, corner) for corner in corners.tolist()))

    def numerals(self, numerals: Iterable[Numeral], bold: bool = False) -> None:
        """Draw many short, centred texts at once."""
        for text, x, y, size, ink in numerals:
            self.text(text, (x, y), size, ink, "center", bold)

    def fill(self, rect: Area, colour: Colour) -> None:
        """Fill a rectangle with square corners."""
        self.box(rect, colour, 0)

    def wedges(self, square: FRect, colours: Sequence[RGB]) -> None:
        """Fill a square with one colour, or its four triangles with four, clockwise from the top.

        Their edges may be left unsmoothed, for lines to cover.
        """
        self.fill(square, colours[0])
        for direction, colour in enumerate(colours):
            if colour != colours[0]:
                self.polygon(wedge(square, direction), colour)

    @contextmanager
    def clipped(self, rect: Area, scrolls: bool = False) -> Iterator[None]:
        """Keep drawing inside a rectangle. If it `scrolls`, text is meant to pass the edge."""
        before = self.clip, self._scrolls
        self.clip, self._scrolls = self.clip.clip(rect), self._scrolls or scrolls
        self._clip_changed()
        try:
            yield
        finally:
            self.clip, self._scrolls = before
            self._clip_changed()

    def line(self, points: Points, colour: Colour, width: float = 1) -> None:
        """Draw one solid line through the points."""
        self.lines([points], colour, width)

    def dashed(self, points: Points, colour: Colour, width: float = 1, pattern: int = 5) -> None:
        """Draw one line through the points, in one of the patterns of `DASHES`."""
        self.lines([points], colour, width, pattern)

    def dots(self, centres: Points, diameter: float, colour: Colour, width: float = 0) -> None:
        """Draw many small discs that are all alike, or with a `width` rings."""
        corners = np.reshape(np.asarray(centres), (-1, 2)) - diameter / 2
        self.stamps(_dot, (diameter, diameter), (colour, width), corners)

    def ring(self, rect: Area, colour: Role, radius: float) -> None:
        """Outline a lit value. The future value's ring is dashed, so that colour is not needed."""
        self.sprites(_ring, rect.size, [((colour, radius), rect.topleft)])

    def arrowhead(self, tip: Point, way: Vector2, size: float, colour: Colour) -> None:
        """Draw a triangle that points along `way` and ends at `tip`."""
        if way.length_squared() > 0:
            back = way.normalize() * size
            side, base = back.rotate(90) * 0.55, Vector2(tip) - back
            self.polygon([tip, base + side, base - side], colour)

    def panel(self, rect: Rect, title: str = "") -> Rect:
        """Draw a panel, and return the room inside it, below its title."""
        self.box(rect, Role.PANEL, sizes.RADIUS)
        inner = rect.inflate(-2 * sizes.PAD, -2 * sizes.PAD + 6)
        if not title:
            return inner
        size = self.fitting_size(title, sizes.LABEL, inner.width, sizes.TINY, bold=True)
        self.text(title, (inner.x, inner.y + 9), size, Role.MUTED, bold=True, width=inner.width)
        return Rect(inner.x, inner.y + 24, inner.width, inner.height - 24)

    def pixels(self, size: float) -> float:
        """Return a font's size in pixels, to the nearest half."""
        return _pixels(size, self.scale)

    def width_of(self, text: str, size: float = sizes.BODY, bold: bool = False) -> float:
        """Return the width of one line of text."""
        return _width_of(text, size, bold, self.scale)

    def fitting_size(
        self, text: str, size: float, width: float, least: float, bold: bool = False
    ) -> float:
        """Return the largest size from `size` down to `least` in which the text fits."""
        while size > least and self.width_of(text, size, bold) > width:
            size = max(least, size - 0.5)
        return size

    def wrapped(self, text: str, size: float, width: float, indent: float = 0) -> tuple[str, ...]:
        """Break text into lines of this width, of which the first is shorter by `indent`."""
        return fonts.wrapped(text, self.pixels(size), width * self.scale, indent * self.scale)

    def text(
        self,
        text: str,
        position: Point,
        size: float = sizes.BODY,
        colour: Colour = Role.TEXT,
        anchor: str = "midleft",
        bold: bool = False,
        width: float | None = None,
    ) -> FRect:
        """Draw one line with its `anchor` at `position`, and return its rectangle.

        Past `width`, it is cut short with an ellipsis.
        """
        length, whole = self.width_of(text, size, bold), True
        if width is not None and length > width + 0.01:
            text = fonts.shortened(text, self.pixels(size), width * self.scale, bold)
            length, whole = self.width_of(text, size, bold), False
        rect = FRect(0, 0, length, size)
        setattr(rect, anchor, position)
        if length and self.clip.colliderect(rect):
            whole &= self._scrolls or self.clip.inflate(2, 2).contains(rect)
            written = Written(fonts.plain(text), rect, size, bold, self.theme.rgb(colour), whole)
            self.written.append(written)
            self._paint_text(written, anchor)
        return rect

    def paragraph(
        self,
        text: str,
        rect: Area,
        size: float = sizes.SMALL,
        colour: Colour = Role.MUTED,
        indent: float = 0,
    ) -> int:
        """Draw as many lines of wrapped text as fit, and return the y below them."""
        lines, step = self.wrapped(text, size, rect.width, indent), sizes.line_height(size)
        room = max(1, int(rect.height + 3) // step)
        if len(lines) > room:
            lines = (*lines[: room - 1], " ".join(lines[room - 1 : room + 1]))
        for number, line in enumerate(lines):
            left = 0 if number else indent
            self.text(
                line,
                (rect.x + left, rect.y + (number + 0.5) * step),
                size,
                colour,
                width=rect.width - left,
            )
        return int(rect.y + len(lines) * step)

    def tag(
        self, text: str, centre: Point, colour: Colour, size: float = sizes.TINY, bold: bool = True
    ) -> FRect:
        """Draw a few words on a pill that is kept inside the clip, and return its rectangle."""
        rect = FRect(0, 0, self.width_of(text, size, bold) + 0.7 * size, 1.35 * size)
        rect.center = centre[0], centre[1]
        rect = rect.clamp(self.clip)
        self.box(rect, colour, size / 2)
        self.text(text, rect.center, size, self.theme.ink_on(colour), "center", bold)
        return rect


@lru_cache(256)
def _pixels(size: float, scale: float) -> float:
    return max(1, round(2 * size * scale) / 2)


@lru_cache(4096)
def _width_of(text: str, size: float, bold: bool, scale: float) -> float:
    return fonts.width_of(text, _pixels(size, scale), bold) / scale


def _ring(canvas: Canvas, rect: FRect, key: tuple[Role, float]) -> None:
    (colour, radius), points = key, []
    core = rect.inflate(-2 * radius, -2 * radius)
    corners = core.bottomright, core.bottomleft, core.topleft, core.topright
    for quarter, corner in enumerate(corners):
        turns = range(90 * quarter, 90 * quarter + 91, 15)
        points += [Vector2(corner) + Vector2(radius - 1.25, 0).rotate(turn) for turn in turns]
    canvas.dashed([*points, points[0]], colour, 2.5, 1 if colour == Role.FUTURE else 0)


def _dot(canvas: Canvas, rect: FRect, key: tuple[Colour, float]) -> None:
    canvas.disc(rect.center, rect.width / 2, *key)
