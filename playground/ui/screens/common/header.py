"""The line at the top of every screen, and its menus."""

from collections.abc import Sequence
from functools import partial

from pygame import Rect

from playground.core.wording import distinct
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.drawing.theme import THEMES
from playground.presenters.roles import Role
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Choices, unfold
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.widgets import button, command_button, tabs_width
from playground.ui.preferences import TEXT_SIZES
from playground.ui.services import Services

HEADER = 30  # its height


def header(services: Services, rect: Rect, exports: Sequence[Command] = ()) -> Rect:
    """Cuts the line off `rect`, and draws the buttons at its right. Returns what is free of it."""
    gui, preferences = services.host.gui, services.preferences
    line = cut(rect, "top", HEADER - 2, 2)

    def menu(name: str, choices: Choices, tip: str, *ticked: str) -> None:
        place = cut(line, "right", tabs_width(gui, [f"{name} ▾"]) - 4)
        click = partial(unfold, services.host, place, choices, *ticked) if choices else None
        button(gui, place, f"{name} ▾", click, "flat", tip, name)

    command_button(gui, cut(line, "right", 48), "Help", "flat")
    looks = [
        *((f"{n.title()} theme", partial(preferences.choose, "theme", n)) for n in THEMES),
        *((f"{n.title()} text", partial(preferences.choose, "text_size", n)) for n in TEXT_SIZES),
    ]
    chosen = f"{preferences.theme.title()} theme", f"{preferences.text_size.title()} text"
    menu("Display", looks, "The theme and the size of text.", *chosen)
    if exports:
        menu("Export", [(each.name, each.action) for each in exports], "Save pictures and data.")
    runs = services.recent.runs
    labels = zip(distinct([run.label for run in runs]), runs, strict=True)
    kept = [(label, partial(services.navigate.bring_back, run)) for label, run in labels]
    menu("Recent", kept, "Bring back a run that you left, reset or replaced.")
    if "Present" in gui.commands:
        command_button(gui, cut(line, "right", 68), "Present", "flat")
    return line


def draw_title(services: Services, line: Rect, title: str, home: str = "Levels") -> None:
    """After the way back to the first screen."""
    gui = services.host.gui
    command_button(
        gui, cut(line, "left", tabs_width(gui, [f"‹ {home}"]), 8), "Levels", "flat", f"‹ {home}"
    )
    size = gui.canvas.fitting_size(title, sizes.TITLE, line.width - 6, sizes.SMALL, bold=True)
    gui.canvas.text(title, line.midleft, size, bold=True, width=line.width - 6)


def draw_rules(gui: Gui, rect: Rect, rules: str, note: str = "") -> None:
    """Cuts the level's rules off `rect`, with a note at their right."""
    lines = len(gui.canvas.wrapped(rules, sizes.SMALL, rect.width - 100))
    line = cut(rect, "top", 17 * min(2, max(1, lines)), 5).inflate(-16, 0)
    gui.canvas.text(note, cut(line, "right", 84).midright, sizes.SMALL, Role.OLD, "midright")
    gui.canvas.paragraph(rules, line)
    gui.add(Control("Rules", line, tip=rules if lines > 2 else "", readable=bool(rules)))
