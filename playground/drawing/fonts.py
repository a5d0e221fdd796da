"""Fonts, and how much room text takes in them. Sizes and widths here are in pixels."""

import re
from functools import cache, lru_cache

import pygame

from playground.files.paths import bundled

LONGEST = 1500  # characters; no screen has room for more
# DejaVu Sans has no Korean, Chinese or Japanese, and each system ships one font of each list.
SYSTEM_FONTS = {
    "[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]": (
        "notosanscjkkr",
        "malgungothic",
        "applesdgothicneo",
        "nanumgothic",
    ),
    "[\u2e80-\u9fff\uff00-\uffef]": (
        "notosanscjksc",
        "microsoftyahei",
        "pingfangsc",
        "hiraginosansgb",
        "wenquanyimicrohei",
    ),
}


def system_font(text: str, bold: bool) -> str | None:
    """The file of one that has the text's script, if ours does not."""
    scripts = () if text.isascii() else SYSTEM_FONTS.items()
    names = next((names for pattern, names in scripts if re.search(pattern, text)), None)
    return _installed(names, bold) if names else None


def font_for(text: str, size: int, bold: bool) -> pygame.Font:
    """Return a font that has the text's script."""
    face = system_font(text, bold), size, bold
    try:
        _font(*face).get_height()
    except pygame.error:  # pygame.quit() closes every font, and Gymnasium's `close` calls it
        _font.cache_clear()
    return _font(*face)


@cache
def _installed(names: tuple[str, ...], bold: bool) -> str | None:
    pygame.font.init()
    return pygame.font.match_font(names, bold)


@lru_cache(256)
def _font(file: str | None, size: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    ours = bundled("assets") / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return pygame.Font(file or ours, size)


def plain(text: str) -> str:
    text = text[:LONGEST]
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\N{NO-BREAK SPACE}" else " " for c in text)


@lru_cache(16384)
def width_of(text: str, size: int, bold: bool) -> int:
    return font_for(text, size, bold).size(plain(text))[0]


@lru_cache(1024)
def shortened(text: str, size: int, width: int, bold: bool) -> str:
    text = plain(text)
    return text[: _fitting(text, size, width - size, bold)].rstrip() + "…"


@lru_cache(512)
def wrapped(text: str, size: int, width: int, indent: int = 0) -> tuple[str, ...]:
    """The first line is shorter by `indent`."""
    lines: list[str] = []
    for rest in map(plain, text[:LONGEST].splitlines()):
        while True:
            room = width if lines else width - indent
            count = max(1, _fitting(rest, size, room))
            if count >= len(rest):
                break
            cut = rest.rfind(" ", 1, count + 1)
            cut = cut if cut > 0 else count
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        lines.append(rest)
    return tuple(lines)


def _fitting(text: str, size: int, width: int, bold: bool = False) -> int:
    """How many characters fit in the width."""
    face, low, high = font_for(text, size, bold), 0, len(text)
    if face.size(text)[0] <= width:
        return high
    while low < high:
        middle = (low + high + 1) // 2
        if face.size(text[:middle])[0] <= width:
            low = middle
        else:
            high = middle - 1
    return low
