"""What the window asks of a screen, and the header that screens share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.text import write
from playground.ui.gui import Gui
from playground.ui.keys import Key
from playground.ui.layout import cut
from playground.ui.widgets import button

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


def header(app: "App", rect: Rect, title: str, title_width: int = 600) -> Rect:
    """Cuts the header off `rect`. Returns what is free of it, from the title up to Help."""
    gui, line = app.gui, cut(rect, "top", theme.ROW, theme.GAP - 2)
    button(gui, cut(line, "left", 84, 10), "‹ Levels", app.go_home, "flat", "Esc")
    write(gui.surface, title, line.midleft, theme.TITLE, bold=True, width=title_width)
    button(gui, cut(line, "right", 80, 4), "Help  F1", app.show_help, "flat")
    return line
