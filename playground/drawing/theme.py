"""Colours, sizes and spacing."""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

BACKGROUND = (15, 19, 26)
PANEL = (25, 30, 40)
RAISED = (42, 50, 65)
HOVER = (56, 66, 85)
LINE = (88, 100, 122)
TEXT = (233, 237, 244)
MUTED = (152, 163, 182)
INK = (14, 17, 23)
WHITE = (255, 255, 255)

ACCENT = (92, 200, 255)
OLD = (255, 180, 84)  # the value being updated
FUTURE = ACCENT  # the value that its target was read from
AGENT = (255, 110, 180)
MARK = (226, 214, 255)
GOOD = (110, 220, 160)
BAD = (255, 112, 102)
SERIES = (ACCENT, OLD, AGENT, GOOD)

FLOOR = (48, 58, 76)
ICE = (62, 92, 122)
WALL = (9, 11, 16)
CLIFF, SPIKE = (48, 27, 34), (176, 78, 96)
HOLE = (16, 32, 56)
GOAL = OLD
SPECIAL = (92, 70, 150)

SMALL, BODY, LARGE, TITLE = 12, 14, 15, 18
GAP, PAD, RADIUS = 12, 14, 10
ROW = 32  # the height of a button
BAR = 54  # the height of the header and of the transport


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def ink_on(colour: Colour) -> Colour:
    """Dark or white, whichever reads better."""
    return INK if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 132 else WHITE
