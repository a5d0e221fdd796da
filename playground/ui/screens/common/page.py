"""One tab of an open level."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.drawing.pictures import picture_of
from playground.presenters.data import Board, Card, Chart
from playground.presenters.mask import Mask
from playground.ui.kit.commands import Command
from playground.ui.screens.common.board import BoardControl
from playground.ui.screens.common.exports import picture_command
from playground.ui.screens.common.layout import frame, guide_width
from playground.ui.services import Screen, Services
from playground.ui.state.workspace import Workspace
from playground.worlds.world import World


class Page(Screen):
    can_present = False

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services)
        self.workspace = workspace
        self.board: BoardControl | None = None
        # In a lesson:
        self.mask = Mask()
        self.guide: Callable[[Rect], object] | None = None  # it is drawn in place of the side panel
        self.picked: Callable[[int, int], object] | None = None  # is told of clicks on the board

    def frame(self, rect: Rect) -> tuple[Rect, Rect | None, Rect]:
        """The main area, the side panel and the bar. A lesson's guide is drawn here."""
        if not self.guide:
            return frame(rect)
        main = rect.copy()
        bar = cut(main, "bottom", sizes.BAR, sizes.GAP)
        self.guide(cut(main, "right", guide_width(rect), sizes.GAP))
        return main, None, bar

    def change(self, name: str, value: Any) -> None:
        """One of the agent's settings, on a page that has an agent."""
        raise NotImplementedError

    def rules(self) -> str:
        """For the header."""
        return ""

    def exports(self) -> list[Command]:
        return []

    def picture_export(
        self, what: str, world: World, shown: Callable[[], Board | Card | Chart], caption: str = ""
    ) -> Command:
        """In the theme that is on screen."""
        theme, stem = self.services.preferences.theme, self.workspace.stem
        stem += "" if what == "Board" else f"-{what.lower()}"
        return picture_command(
            self.host, what, stem, lambda: partial(picture_of, world, shown(), caption, theme)
        )
