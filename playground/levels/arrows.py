"""The characters that people type for a direction in a grid's policy."""

import re
import unicodedata
from functools import cache

ARROWS = "^>v<"  # up, right, down and left
NO_ARROW = "."
ALWAYS_ARROWS = f"{ARROWS}↑→↓←V"  # These are arrows even on a tile of the same character.
LETTERS = dict(zip(f"{ARROWS}urdl∧∨", f"{ARROWS}{ARROWS}^v", strict=True))
DIRECTIONS = dict(zip(("UP", "RIGHT", "DOWN", "LEFT"), ARROWS, strict=True))
IGNORED = re.compile(r"[\s\ufe0e\ufe0f]")  # spaces, and the variation selectors after an emoji


def plain_row(row: str, tiles: str) -> str:
    """Return a policy's row with each arrow as one of ^ > v <. `tiles` is the grid's row."""
    cells = []
    for column, char in enumerate(IGNORED.sub("", row)):
        if not (arrow := _arrow_for(char)):
            cells.append(char)
        elif char == tiles[column : column + 1] and char not in ALWAYS_ARROWS:
            cells.append(NO_ARROW)  # or it would turn into an arrow once its tile is painted over
        else:
            cells.append(arrow)
    return "".join(cells)


@cache
def _arrow_for(char: str) -> str | None:
    """Return the arrow that a character looks like, going by its Unicode name if need be."""
    if letter := LETTERS.get(unicodedata.normalize("NFKC", char).lower()):
        return letter
    name = unicodedata.name(char, "")
    ways = set(re.findall(r"\b(UP|RIGHT|DOWN|LEFT)(?:WARDS)?\b", name))
    points = re.search("ARROW|POINTING", name) and not re.search("CIRCLE ARROW|CURVING", name)
    return DIRECTIONS[ways.pop()] if points and len(ways) == 1 else None
