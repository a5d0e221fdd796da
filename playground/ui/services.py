"""What a screen is given by the window, and what the window asks of a screen."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pygame import Rect, Surface

from playground.core.tasks import TaskGroup
from playground.simulation.setup import Setup
from playground.ui.kit.commands import Action, Command
from playground.ui.kit.host import Host
from playground.ui.preferences import Preferences
from playground.ui.state.recent import KeptRun, RecentRuns
from playground.ui.state.workspace import Workspace


class Navigator(Protocol):
    def open(self, setup: Setup, running: bool = False) -> None: ...

    def open_path(self, path: Path) -> None: ...

    def bring_back(self, kept: KeptRun) -> None: ...

    def show(self, found: Workspace) -> None: ...

    def home(self) -> None: ...

    def screenshot(self) -> Surface: ...


@dataclass
class Services:
    host: Host
    navigate: Navigator
    recent: RecentRuns
    preferences: Preferences
    recording: str = "My lecture"  # the lesson that screens are added to


class Screen:
    """It turns commands into calls on a simulation or a level, and hands plain data to views."""

    presenting = False  # it wants the whole display, and large text
    redraw_after = 0.2  # seconds until the next frame, if there is no input and `update` is idle

    def __init__(self, services: Services) -> None:
        self.services = services
        self.host = services.host
        self.gui = services.host.gui
        self.tasks = TaskGroup(services.host.report)

    def commands(self) -> list[Command]:
        """Where two have one key, the first has it."""
        return []

    def update(self, seconds: float) -> bool:
        """Returns whether anything is moving, or about to. It always comes before `draw`."""
        return self.tasks.poll()

    def cell_size(self, rect: Rect, presenting: bool) -> float:
        """Return the size that a cell of its board would have in this room, or 0 with no board."""
        return 0

    def draw(self, rect: Rect) -> None:
        raise NotImplementedError

    def leave(self, then: Action) -> None:
        """Call `then` once it is safe to go. A screen with unsaved work asks first."""
        then()

    def close(self) -> None:
        self.tasks.cancel()
