"""Text, rendered once and never read as markup."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeAlias

import pygame
from pygame import Rect, Surface
from pygame.typing import Point

from playground.drawing import theme
from playground.drawing.theme import Colour
from playground.files import bundled

Spans: TypeAlias = Sequence[tuple[str, Colour]]

LONGEST = 1500  # characters; no screen has room for more
# DejaVu Sans has no Chinese, Japanese or Korean, and each system ships one of these.
EAST_ASIAN = "notosanscjksc,microsoftyahei,pingfangsc,hiraginosansgb,wenquanyimicrohei"


@cache
def font(size: int, bold: bool = False, east_asian: bool = False) -> pygame.Font:
    pygame.font.init()
    ours = bundled("assets") / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return pygame.Font((east_asian and pygame.font.match_font(EAST_ASIAN, bold)) or ours, size)


def _font_for(text: str, size: int, bold: bool) -> pygame.Font:
    return font(size, bold, not text.isascii() and any("\u2e80" <= c <= "\ud7af" for c in text))


def _plain(text: str) -> str:
    text = text[:LONGEST]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


@lru_cache(8192)
def rendered(text: str, size: int, colour: Colour, bold: bool = False) -> Surface:
    text = _plain(text)
    face = _font_for(text, size, bold)
    return face.render(text if face.size(text)[0] else " ", True, colour)


@lru_cache(4096)
def width_of(text: str, size: int, bold: bool = False) -> int:
    return _font_for(text, size, bold).size(_plain(text))[0]


def _fitting(text: str, size: int, width: int, bold: bool = False) -> int:
    """How many characters fit in the width."""
    face, low, high = _font_for(text, size, bold), 0, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if face.size(text[:middle])[0] <= width else (low, middle - 1)
    return low


@lru_cache(1024)
def shortened(text: str, size: int, width: int, bold: bool = False) -> str:
    if width_of(text, size, bold) <= width:
        return text
    text = _plain(text)
    return text[: _fitting(text, size, width - size, bold)].rstrip() + "…"


@lru_cache(256)
def wrapped(text: str, size: int, width: int) -> tuple[str, ...]:
    lines = []
    for rest in map(_plain, text[:LONGEST].splitlines()):
        while (count := max(1, _fitting(rest, size, width))) < len(rest):
            cut = rest.rfind(" ", 1, count + 1)
            cut = cut if cut > 0 else count
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        lines.append(rest)
    return tuple(lines)


def write(
    surface: Surface,
    text: str,
    position: Point,
    size: int = theme.BODY,
    colour: Colour = theme.TEXT,
    anchor: str = "midleft",
    bold: bool = False,
    width: int | None = None,
) -> Rect:
    """One line, with its `anchor` at `position`, cut short with an ellipsis past `width`."""
    if width is not None:
        text = shortened(text, size, width, bold)
    image = rendered(text, size, colour, bold)
    place = image.get_rect(**{anchor: position})
    surface.blit(image, place)
    return place


def line_height(size: int) -> int:
    return round(size * 1.4)


def paragraph(
    surface: Surface, text: str, rect: Rect, size: int = theme.SMALL, colour: Colour = theme.MUTED
) -> int:
    """As many lines as fit. Returns the y below them."""
    lines, step = wrapped(text, size, rect.width), line_height(size)
    room = max(1, rect.height // step)
    if len(lines) > room:
        lines = (*lines[: room - 1], " ".join(lines[room - 1 : room + 1]))
    for number, line in enumerate(lines):
        middle = rect.y + number * step + step // 2
        write(surface, line, (rect.x, middle), size, colour, width=rect.width)
    return rect.y + len(lines) * step


def write_spans(surface: Surface, spans: Spans, position: Point, size: int, width: int) -> None:
    """One line in several colours, in a smaller size if that is what fits."""
    while size > 9 and sum(width_of(text, size) for text, _ in spans) > width:
        size -= 1
    x, right = int(position[0]), int(position[0]) + width
    for text, colour in spans:
        if text and x < right:
            x = write(surface, text, (x, position[1]), size, colour, width=right - x).right
