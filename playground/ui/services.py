"""The services that the window gives a screen, and what it asks of one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pygame import Rect, Surface

from playground.core.tasks import TaskGroup
from playground.simulation.setup import Setup
from playground.teaching.lessons.reader import Lesson
from playground.ui.kit.commands import Action, Command
from playground.ui.kit.host import Host
from playground.ui.preferences import Preferences
from playground.ui.state.recent import KeptRun, RecentRuns
from playground.ui.state.workspace import Workspace


class Navigator(Protocol):
    """The ways to another screen, which `Navigation` implements."""

    def open(self, setup: Setup, running: bool = False) -> None: ...

    def open_path(self, path: Path) -> None: ...

    def edit_lesson(self, lesson: Lesson, index: int) -> None: ...

    def practise(self, skills: Sequence[str]) -> None: ...

    def bring_back(self, kept: KeptRun) -> None: ...

    def show(self, found: Workspace | Lesson) -> None: ...

    def show_run(self, workspace: Workspace) -> None: ...

    @property
    def origin(self) -> "Screen | None": ...

    def home(self) -> None: ...

    @property
    def screenshot(self) -> Callable[[], Surface]: ...


@dataclass
class Services:
    """The parts of the window that every screen may use."""

    host: Host
    navigate: Navigator
    recent: RecentRuns
    preferences: Preferences
    recording: str = "My lecture"  # the lesson that screens are added to


class Screen:
    """The content of the window, which turns commands into calls and hands data to views."""

    kind = ""  # the label of the button that leads back to it
    presenting = False  # whether it wants the whole display, and large text
    redraw_after = 0.2  # seconds until the next frame, if there is no input and `update` is idle

    def __init__(self, services: Services) -> None:
        self.services = services
        self.host = services.host
        self.gui = services.host.gui
        self.tasks = TaskGroup(services.host.report)

    def commands(self) -> list[Command]:
        """Return the screen's commands. Where two have one key, the first has it."""
        return []

    def present_commands(self) -> list[Command]:
        """Return the commands that enter and leave Present, for a screen that has it.

        In a run that was opened from a presented screen, Esc leads back to that screen instead.
        """
        origin = self.services.navigate.origin
        commands = [Command("Present", self.present, ("F11", "P"), "Full screen, for a projector")]
        if self.presenting:
            keys = () if origin and origin.presenting else ("Esc",)
            commands.append(Command("Leave", self.present, keys, "Leave Present"))
        return commands

    def present(self) -> None:
        """Enter or leave Present."""
        self.presenting = not self.presenting

    def update(self, seconds: float) -> bool:
        """Advance before each `draw`, and return whether anything is moving or about to."""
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
        """Cancel the screen's tasks, as it is left."""
        self.tasks.cancel()
