"""The rule that places the world and the cards of a page.

The cards share one band, which lies below the world or beside it, whichever leaves the world
larger. The band's size does not depend on which cards are in it, so the world holds still while
they come and go.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.camera import LARGEST_CELL
from playground.drawing.layout import cut

BOARD, CHART, CARD = range(3)  # their turns to be painted, in a fast run
HEADER, STRIP = 36, 50  # the heights of the header and of the strip below it
BAND = 340, 186  # the least width of a band beside the world, and height of one below it
GROWTH = 1.5  # a band grows by up to this factor, where the world has no use for the room
BOARD_MARGINS = 44, 54  # the width and height that a board's panel needs around the cells


class CardSlot(NamedTuple):
    """A card that has something to show, and the room that it needs."""

    name: str
    draw: Callable[[Rect], object]
    least: tuple[int, int]  # its width and height
    priority: int = 0  # where not all cards fit, those with the lowest are left out
    turn: int = CHART  # its turn to be painted, in a fast run


class Split(NamedTuple):
    """A page's room, divided between the world and the band of cards."""

    world: Rect
    band: Rect
    beside: bool  # the band is a column at the right, and not a row below
    cell: float  # the size that a cell of the world will have


def guide_width(rect: Rect) -> int:
    """Return the width of a lesson's guide on a page of this size."""
    return min(380, max(300, round(rect.width * 0.26)))


def fitting_cell(
    panel: Rect, extent: tuple[float, float] | None, margins: tuple[int, int] = BOARD_MARGINS
) -> float:
    """Return the size of a cell when a world of so many rows and columns is drawn on a panel.

    A world with no `extent` fills any room, and is measured as three cells in a row.
    """
    rows, columns = extent or (1, 3)
    cell = min((panel.width - margins[0]) / columns, (panel.height - margins[1]) / rows)
    return min(LARGEST_CELL, cell) if extent else cell


def split(rect: Rect, cell: Callable[[Rect], float], band: tuple[int, int] | None) -> Split:
    """Divide the room so that `cell`, the size of a cell in a given room, is largest."""
    if band is None:
        return Split(rect.copy(), Rect(rect.bottomleft, (0, 0)), False, cell(rect))

    def with_band(beside: bool, size: int) -> Split:
        world = rect.copy()
        cards = cut(world, "right" if beside else "bottom", size, sizes.GAP)
        return Split(world, cards, beside, cell(world))

    options = [
        with_band(beside, size)
        for beside, least in ((False, band[1]), (True, band[0]))
        for size in reversed(range(least, round(least * GROWTH), least // 12))
    ]
    return max(options, key=lambda option: option.cell)


def place_cards(room: Split, cards: Sequence[CardSlot]) -> list[tuple[CardSlot, Rect]]:
    """Place the cards that fit in the band, and give each an equal part of the spare room."""
    band, along = room.band.copy(), int(room.beside)
    kept: list[CardSlot] = []
    for card in sorted(cards, key=lambda each: -each.priority):
        length = sum(each.least[along] + sizes.GAP for each in kept) + card.least[along]
        low = not room.beside and card.least[1] > band.height < BAND[1]
        if not kept or (length <= band.size[along] and not low):
            kept.append(card)
    spare = band.size[along] - sum(each.least[along] + sizes.GAP for each in kept) + sizes.GAP
    side = "top" if room.beside else "left"
    return [
        (card, cut(band, side, card.least[along] + spare // len(kept), sizes.GAP))
        for card in cards
        if card in kept
    ]
