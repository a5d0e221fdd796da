"""The line at the top of every scene but the gallery."""

from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.text import write
from playground.ui.kit.dialogs import Choices, Menu
from playground.ui.kit.layout import cut
from playground.ui.kit.widgets import button

if TYPE_CHECKING:
    from playground.ui.app import App


def header(app: "App", rect: Rect, title: str, exports: Choices, title_width: int = 600) -> Rect:
    """Cuts the header off `rect`. Returns what is free of it, from the title up to Export."""
    gui, line = app.gui, cut(rect, "top", theme.ROW, theme.GAP - 2)
    button(gui, cut(line, "left", 84, 10), "‹ Levels", app.go_home, "flat", "Esc")
    write(gui.surface, title, line.midleft, theme.TITLE, bold=True, width=title_width)
    right, place = cut(line, "right", 80, 4), cut(line, "right", 92, 4)
    unfold = (lambda: app.show(Menu(app, place, exports))) if exports else None
    button(gui, place, "Export ▾", unfold, "flat", name="Export")
    button(gui, right, "Help  F1", app.show_help, "flat")
    return line
