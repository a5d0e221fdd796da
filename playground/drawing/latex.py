"""A teacher's LaTeX formulas, typeset by Matplotlib's mathtext. No TeX program is ever run."""

import logging
import re
import threading
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Rect

from playground.core.errors import PlaygroundError
from playground.drawing.canvas import Canvas
from playground.presenters.roles import Role

MASTER = 80  # the size of text, in pixels, at which a formula is typeset once and for all
SIZE, GAP = 24, 8  # of its text on screen, and between its lines
WIDEST, HIGHEST, DEEPEST = 80, 10, 6  # a line's limits, in text sizes and in nested braces
DELIMITED = re.compile(r"\$\$?(.+?)\$\$?|\\\[(.+)\\\]|\\\((.+)\\\)")
SPELLINGS = {  # everyday LaTeX that mathtext spells otherwise, or does without
    r"\\([lg]e)(?![a-zA-Z])": r"\\\1q ",
    r"\\([bB]igg?[lrm]?|displaystyle|limits)(?![a-zA-Z])": " ",
    r"\\[lr]vert(?![a-zA-Z])": "|",
    r"\\tfrac": r"\\frac",
    r"\\operatorname\*": r"\\operatorname",
}

_settings_lock = threading.Lock()  # Matplotlib's settings are shared by all threads


@lru_cache(64)
def typeset(formula: str) -> list[NDArray[np.uint8]]:
    """Return how much ink each pixel has, for each line of a formula."""
    return [_typeset_line(line.strip()) for line in formula.splitlines() if line.strip()]


def formula_height(formula: str) -> int:
    """Return the height that suits a formula's panel."""
    return round(sum(len(ink) * SIZE / MASTER + GAP for ink in typeset(formula)) + GAP)


def draw_formula(canvas: Canvas, rect: Rect, formula: str) -> None:
    """Draw a formula on a panel, smaller than usual if it would not fit."""
    canvas.panel(rect)
    lines = typeset(formula)
    widest = max(ink.shape[1] for ink in lines) * SIZE / MASTER
    fit = min(1, (rect.width - 2 * GAP) / widest, rect.height / formula_height(formula))
    y = rect.centery - fit * (formula_height(formula) / 2 - GAP)
    for place, ink in enumerate(lines):
        height, width = (fit * SIZE / MASTER * side for side in ink.shape)
        spot = (formula, place), (rect.centerx - width / 2, y)
        canvas.sprites(_paint_line, (width, height), [spot], opaque=True)
        y += height + fit * GAP


def _paint_line(canvas: Canvas, rect: FRect, key: tuple[str, int]) -> None:
    shades = [canvas.theme.mix(Role.PANEL, Role.TEXT, k / 255) for k in range(256)]
    canvas.image(typeset(key[0])[key[1]], shades, rect, smooth=True)


def _typeset_line(typed: str) -> NDArray[np.uint8]:
    import matplotlib
    from matplotlib.font_manager import FontProperties
    from matplotlib.mathtext import MathTextParser

    line = found[found.lastindex or 0] if (found := DELIMITED.fullmatch(typed)) else typed
    for pattern, spelling in SPELLINGS.items():
        line = re.sub(pattern, spelling, line)
    log = logging.getLogger("matplotlib.mathtext")
    with _settings_lock, matplotlib.rc_context():
        matplotlib.rcdefaults()  # in place of the user's own
        font = FontProperties(family="DejaVu Sans", size=MASTER, math_fontfamily="cm")
        log.addFilter(_refuse_missing_glyph)
        try:
            if re.search(r"(?<!\\)\$", line):
                raise ValueError(
                    "all of it is mathematics, so leave out $, and put words in \\text{}"
                )
            if max(accumulate((char == "{") - (char == "}") for char in line)) > DEEPEST:
                raise ValueError(f"its braces are nested over {DEEPEST} deep")
            width, height, *_ = MathTextParser("path").parse(f"${line}$", 72, font)
            if not (0 < width <= WIDEST * MASTER and 0 < height <= HIGHEST * MASTER):
                raise ValueError("it is empty, or too large for one line")
            return np.array(MathTextParser("agg").parse(f"${line}$", 72, font).image)
        except (ValueError, RuntimeError, ArithmeticError) as error:
            raise PlaygroundError(f"the formula cannot be typeset: {_reason(error)}") from None
        finally:
            log.removeFilter(_refuse_missing_glyph)


def _refuse_missing_glyph(record: logging.LogRecord) -> bool:
    """Raise an error where mathtext would only warn, and draw a dummy symbol."""
    if record.levelno >= logging.WARNING:
        raise ValueError("it has a character that the mathematical font lacks")
    return False


def _reason(error: Exception) -> str:
    """Return the last line of mathtext's message, without its parser's own terms."""
    reason = re.sub(r"^\w+Exception: |, found .*| +\(at char .*", "", str(error).splitlines()[-1])
    if reason.startswith("Expected") and "\\" not in reason:
        return "check its braces, and that each ^, _ and \\left has what it needs"
    return reason
