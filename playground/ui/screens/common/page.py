"""The base class of the pages, each of which is one tab of an open level."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.drawing.pictures import picture_of
from playground.presenters.data import Board, Card, Chart
from playground.presenters.mask import Mask
from playground.ui.kit.commands import Command
from playground.ui.kit.gui import Control
from playground.ui.screens.common.board import BoardControl
from playground.ui.screens.common.exports import picture_command
from playground.ui.screens.common.layout import (
    BAND,
    HEADER,
    STRIP,
    CardSlot,
    Split,
    fitting_cell,
    guide_width,
    place_cards,
    split,
)
from playground.ui.screens.common.rules import RuleSliders
from playground.ui.services import Screen, Services
from playground.ui.state.workspace import Workspace
from playground.worlds.world import World


class Page(Screen):
    """A tab of an open level: a strip of controls, the world, and a band of cards."""

    can_present = False

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services)
        self.workspace = workspace
        self.board: BoardControl | None = None
        self.sliders: RuleSliders | None = None  # on a page whose run follows the rules
        # In a lesson:
        self.mask = Mask()
        self.guide: Callable[[Rect], object] | None = None  # draws the guide, at the right
        self.pointed: tuple[str, ...] = ()  # the controls and cards that the step points at
        self.picked: Callable[[int, int], object] | None = None  # is told of clicks on the board
        self.below: Callable[[Rect], object] | None = None  # draws a panel in place of the cards
        self.moves_walls = False  # although there is a guide
        self.game_steps: int | None = None  # the length of a game, in place of its usual one

    @property
    def boards(self) -> list[BoardControl]:
        """The boards on the page: one for each agent."""
        return [self.board] if self.board else []

    def cell_in(self, room: Rect) -> float:
        """Return the size of a cell of the world, if its panel is given this room."""
        return fitting_cell(room, self.board.view.extent if self.board else None)

    def band(self, presenting: bool) -> tuple[int, int] | None:
        """Return the least width and height of the band of cards, or None if it has no cards."""
        return BAND

    def cell_size(self, rect: Rect, presenting: bool) -> float:
        rect = rect.copy()
        cut(rect, "top", HEADER if self.guide or not presenting else 0)
        return self._divide(rect, presenting)[2].cell

    def frame(self, rect: Rect) -> tuple[Rect, Split]:
        """Draw a lesson's guide, and return the places of the strip, the world and the cards."""
        guide, strip, room = self._divide(rect.copy(), self.presenting)
        if self.guide:
            self.guide(guide)
        if self.below:
            self.below(room.band.copy())
        return strip, room

    def draw_cards(self, room: Split, cards: Sequence[CardSlot]) -> None:
        """Draw those of the cards that fit in the band, and any that a lesson points at."""
        cards = [card._replace(priority=9) if card.name in self.pointed else card for card in cards]
        for card, place in place_cards(room, () if self.below else cards):
            self.gui.add(
                Control(card.name, place, readable=card.name in ("Algorithm", "Update", "Chart"))
            )
            self.host.paints.in_turn(self.gui, card.turn, place, partial(card.draw, place.copy()))

    def _divide(self, rect: Rect, presenting: bool) -> tuple[Rect, Rect, Split]:
        guide = cut(rect, "right", guide_width(rect), sizes.GAP) if self.guide else Rect()
        strip = cut(rect, "top", STRIP, sizes.GAP)
        if self.below:
            band = cut(rect, "bottom", rect.height // 2, sizes.GAP)
            return guide, strip, Split(rect, band, False, self.cell_in(rect))
        return guide, strip, split(rect, self.cell_in, self.band(presenting))

    def change(self, name: str, value: Any) -> None:
        """Change one of the agent's settings, on a page that has an agent."""
        raise NotImplementedError

    def rules(self) -> str:
        """Return the level's rules in words, for the header."""
        return ""

    def exports(self) -> list[Command]:
        """Return the page's entries in the Export menu."""
        return []

    def picture_export(
        self, what: str, world: World, shown: Callable[[], Board | Card | Chart], caption: str = ""
    ) -> Command:
        """Return a command that exports a board, a card or a chart in the present theme."""
        theme, stem = self.services.preferences.theme, self.workspace.stem
        stem += "" if what == "Board" else f"-{what.lower()}"
        return picture_command(
            self.host, what, stem, lambda: partial(picture_of, world, shown(), caption, theme)
        )
