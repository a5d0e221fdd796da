"""What the window asks of a screen."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import Rect

from playground.ui.kit.gui import Gui
from playground.ui.kit.keys import Key

if TYPE_CHECKING:
    from playground.ui.app import App


class Scene:
    """A scene turns events into calls on a run or a level, and hands plain data to views."""

    def __init__(self, app: "App") -> None:
        self.app = app

    def keys(self) -> list[Key]:
        return []

    def update(self, seconds: float) -> bool:
        """Returns whether anything is moving, or about to. If not, the window can rest."""
        return False

    def draw(self, gui: Gui, rect: Rect) -> None:
        raise NotImplementedError

    def leave(self, then: Callable[[], object]) -> None:
        """Call `then` once it is safe to go. A scene with unsaved work asks first."""
        then()

    def close(self) -> None:
        """Cancel what runs in the background."""
