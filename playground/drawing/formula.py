"""Formulas set as mathematics, with subscripts, superscripts and large sums, on any canvas.

Only the program's own formulas are read as markup, which `agents/pseudocode.py` describes.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from pygame.typing import Point

from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.presenters.roles import Role

TOKEN = re.compile(r"([_^])(?:\[(.*?)\]|(\w′?))|([ΣΠ](?=_))|([^_^ΣΠ]+|.)")
COLOURS = {"{": Role.OLD, "<": Role.FUTURE}
SHIFTS = {"_": 0.3, "^": -0.3}  # of a script's middle, down from the line's, in text sizes
SCRIPT, OPERATOR = 0.72, 1.3  # their sizes, as shares of the text's


class Piece(NamedTuple):
    """A run of a formula's text in one size and colour."""

    text: str
    colour: Role | None
    scale: float = 1.0
    shift: float = 0.0

    def size_in(self, size: float) -> float:
        """Return its size in a formula of this size. A script shrinks only while it is legible."""
        return max(self.scale * size, min(sizes.TINY, size - 1.5))


@lru_cache(512)
def pieces_of(formula: str) -> list[Piece]:
    """Split a formula's markup into runs of one size and colour."""
    found = []
    for part in filter(None, re.split(r"({.*?}|<.*?>)", formula)):
        colour = COLOURS.get(part[0])
        for mark, group, one, operator, text in TOKEN.findall(part[1:-1] if colour else part):
            if mark:
                found.append(Piece(group or one, colour, SCRIPT, SHIFTS[mark]))
            else:
                found.append(Piece(operator or text, colour, OPERATOR if operator else 1.0))
    return found


def formula_width(canvas: Canvas, formula: str, size: float) -> float:
    """Return the width of a formula whose text has this size."""
    return sum(canvas.width_of(each.text, each.size_in(size)) for each in pieces_of(formula))


def formula_size(canvas: Canvas, formula: str, size: float, width: float) -> float:
    """Return `size`, or the largest smaller one in which the formula fits the width."""
    while size > 9 and formula_width(canvas, formula, size) > width:
        size -= 0.5
    return size


def draw_formula(
    canvas: Canvas, formula: str, midleft: Point, size: float, width: float, colour: Role
) -> None:
    """Draw a formula on one line, in a smaller size if that is what fits."""
    size, x = formula_size(canvas, formula, size, width), midleft[0]
    for piece in pieces_of(formula):
        if (room := midleft[0] + width - x) > 0:
            spot, ink = (x, midleft[1] + piece.shift * size), piece.colour or colour
            x = canvas.text(piece.text, spot, piece.size_in(size), ink, width=room).right
