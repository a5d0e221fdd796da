"""The typeface and its fallbacks: how text is measured, wrapped and rendered, in pixels.

No system font is used, so a picture is the same on every machine.
"""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from math import ceil
from pathlib import Path

import pygame
import pygame.freetype
from pygame import Surface

from playground.files.paths import bundled

LONGEST = 1500  # characters; no screen has room for more
BASELINE = 0.36  # how far below the middle of a line its letters stand, in font sizes
LINE = 1.5  # the height of a rendered line, in font sizes
NOTO = ("SC-{}.otf", "JP-{}.otf", "KR-{}.ttf", "Arabic-{}.ttf", "Hebrew-{}.ttf", "-{}.ttf")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")  # Hebrew, Arabic and their neighbours
MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
WORDS = re.compile(r"[0-9]|[^ 0-9]+ *| +")  # the pieces whose images are cached

_lending = threading.Lock()

logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on every table that it drops


@cache
def font_files(bold: bool) -> tuple[Path, ...]:
    """Return Inter, then DejaVu Sans for symbols, then the Noto fonts that pygame_gui installs."""
    ours = ("Inter-SemiBold", "DejaVuSans-Bold") if bold else ("Inter-Regular", "DejaVuSans")
    package = find_spec("pygame_gui")  # which is slow to import
    assert package and package.origin
    noto, weight = Path(package.origin).with_name("data"), "Bold" if bold else "Regular"
    return (
        *(bundled("assets") / f"{name}.ttf" for name in ours),
        *(noto / f"NotoSans{name.format(weight)}" for name in NOTO),
    )


def font_runs(text: str, bold: bool) -> list[tuple[Path, str]]:
    """Split text into runs, each with the first font that has its characters.

    A space stays in the run before it, so that a phrase in one script is one run.
    """
    usual = font_files(bold)[0]
    if text.isascii() or set((found := _fonts_for(text, bold)).values()) <= {usual}:
        return [(usual, text)]
    chosen: list[Path] = []
    for character in text:
        chosen.append(chosen[-1] if chosen and character == " " else found.get(character, usual))
    runs = groupby(zip(chosen, text, strict=True), key=lambda pair: pair[0])
    return [(file, "".join(character for _, character in run)) for file, run in runs]


def as_displayed(text: str) -> str:
    """Return a line's characters from left to right, with Arabic letters in their joined forms."""
    if not RIGHT_TO_LEFT.search(text):
        return text
    from arabic_reshaper import ArabicReshaper
    from fpdf.bidi import BidiParagraph
    from fpdf.enums import TextDirection

    joined = ArabicReshaper({"delete_harakat": False}).reshape(text)
    return "".join(
        each.character.translate(MIRRORED) if each.embedding_level % 2 else each.character
        for each in BidiParagraph(joined, TextDirection.LTR).get_reordered_characters()
    )


def with_missing_replaced(text: str, replacement: str, bold: bool) -> str:
    """Return the text with a replacement for each character that no font has."""
    if text.isascii():
        return text
    found = _fonts_for(text, bold)
    return "".join(c if c in found else replacement for c in text)


def plain(text: str) -> str:
    """Return text that is fit for one line: of bounded length, with spaces for control codes."""
    text = text[:LONGEST]
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\N{NO-BREAK SPACE}" else " " for c in text)


@lru_cache(16384)
def width_of(text: str, size: float, bold: bool) -> float:
    """Return the width of one line of text."""
    return _width(plain(text), size, bold)


def rendered(text: str, size: float, colour: tuple[int, int, int], bold: bool) -> Surface:
    """Return an image of one line, with its capitals and digits centred in its height.

    It is put together from cached images of words and digits, so a new number is quick to draw.
    """
    factor, x = _oversampling(size), 0
    line = Surface((ceil(width_of(text, size, bold)), 2 * ceil(size * LINE / 2)), pygame.SRCALPHA)
    for file, run in font_runs(as_displayed(plain(text)), bold):
        for word in WORDS.findall(run):
            if width := _word_width(word, file, size):  # SDL refuses to render text that has none
                line.blit(_rendered_word(word, file, size, colour, x % factor), (x // factor, 0))
            x += width
    return line


@lru_cache(1024)
def shortened(text: str, size: float, width: float, bold: bool) -> str:
    """Return as much of the text as fits in the width with an ellipsis after it."""
    text = plain(text)
    return text[: _fitting(text, size, width - size, bold)].rstrip() + "…"


@lru_cache(512)
def wrapped(text: str, size: float, width: float, indent: float = 0) -> tuple[str, ...]:
    """Break text into lines that fit in the width. The first line is shorter by `indent`."""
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


def _fitting(text: str, size: float, width: float, bold: bool = False) -> int:
    """Return how many characters fit in the width."""
    low, high = 0, len(text)
    if _width(text, size, bold) <= width:
        return high
    while low < high:
        middle = (low + high + 1) // 2
        if _width(text[:middle], size, bold) <= width:
            low = middle
        else:
            high = middle - 1
    return low


def _width(text: str, size: float, bold: bool) -> float:
    return sum(run_width(run, file, size) for file, run in font_runs(as_displayed(text), bold))


def run_width(run: str, file: Path, size: float) -> float:
    """Return the width of a run of text in one font."""
    return sum(_word_width(word, file, size) for word in WORDS.findall(run)) / _oversampling(size)


@lru_cache(16384)
def _word_width(word: str, file: Path, size: float) -> int:
    """Return a word's width, in the pixels of its large image."""
    with _font_at(file, size * _oversampling(size)) as font:
        return font.size(word)[0]


@lru_cache(2048)
def _rendered_word(
    word: str, file: Path, size: float, colour: tuple[int, int, int], indent: int
) -> Surface:
    """Return an image of a word that starts `indent` pixels into its large image.

    It is rendered large and then shrunk, since hinting at a small size spaces letters unevenly.
    """
    factor, half = _oversampling(size), ceil(size * LINE / 2)
    baseline = half + round(size * BASELINE)
    shape = ceil((indent + _word_width(word, file, size)) / factor), 2 * half
    large = Surface((shape[0] * factor, shape[1] * factor), pygame.SRCALPHA)
    large.fill((*colour, 0))
    with _font_at(file, size * factor) as font:
        large.blit(font.render(word, True, colour), (indent, baseline * factor - font.get_ascent()))
    return pygame.transform.smoothscale(large, shape)


def _oversampling(size: float) -> int:
    return 4 if size < 24 else 2


def _fonts_for(text: str, bold: bool) -> dict[str, Path]:
    """Return the first font that has each character of a text, if any has it."""
    found: dict[str, Path] = {}
    for file in font_files(bold):  # one after another, since FreeType keeps only two open
        if not (wanted := set(text) - found.keys()):
            break
        found |= {each: file for each in wanted if _has(file, each)}
    return found


@cache
def _has(file: Path, character: str) -> bool:
    """Return whether a font has a glyph for a character."""
    return _face(file).get_metrics(character)[0] is not None


@cache
def _face(file: Path) -> pygame.freetype.Font:
    """Open a font through `pygame.freetype`, which alone can tell what glyphs it has."""
    pygame.freetype.init()
    pygame.register_quit(_face.cache_clear)  # since quitting closes it
    return pygame.freetype.Font(file, 12)


@contextmanager
def _font_at(file: Path, size: float) -> Iterator[pygame.Font]:
    """Lend a file's one font, at this size. To open it for each size would take a millisecond."""
    with _lending:
        try:
            _font(file).get_height()
        except pygame.error:  # pygame.quit() closes every font, and Gymnasium's `close` calls it
            _font.cache_clear()
        font, points = _font(file), max(1, round(size))
        if font.point_size != points:
            font.point_size = points
        yield font


@cache
def _font(file: Path) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(file)
