"""One tab of an open level."""

from collections.abc import Callable
from functools import partial

from playground.drawing.pictures import picture_of
from playground.presenters.data import Board, Card, Chart
from playground.simulation.workspace import Workspace
from playground.ui.kit.commands import Command
from playground.ui.screens.common.exports import picture_command
from playground.ui.services import Screen, Services
from playground.worlds.world import World


class Page(Screen):
    can_present = False

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services)
        self.workspace = workspace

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
