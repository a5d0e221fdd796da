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
from playground.ui.kit.dialogs import Choices, open_menu
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.widgets import button, command_button, tabs_width
from playground.ui.preferences import TEXT_SIZES
from playground.ui.screens.common.layout import HEADER
from playground.ui.services import Services


def header(services: Services, rect: Rect, exports: Sequence[Command] = ()) -> Rect:
    """Cut the header's line off `rect`, draw its menus at the right, and return the rest."""
    gui, preferences = services.host.gui, services.preferences
    line = cut(rect, "top", HEADER - 6, 6)
    names = [*({"Present"} & gui.commands.keys()), "Recent", *(["Export"] if exports else [])]
    names += ["Display", "Help"]
    row = cut(line, "right", tabs_width(gui, names) - 4 * len(names))
    places = {name: cut(row, "left", tabs_width(gui, [name]) - 4) for name in names}

    def menu(name: str, choices: Choices, tip: str, *ticked: str) -> None:
        click = (
            partial(open_menu, services.host, places[name], choices, *ticked) if choices else None
        )
        button(gui, places[name], name, click, "flat", tip)

    if "Present" in places:
        command_button(gui, places["Present"], "Present", "flat")
    runs = services.recent.runs
    labels = zip(distinct([run.label for run in runs]), runs, strict=True)
    kept = [(label, partial(services.navigate.bring_back, run)) for label, run in labels]
    menu("Recent", kept, "Bring back a run that you left, reset or replaced.")
    if exports:
        menu("Export", [(each.name, each.action) for each in exports], "Save pictures and data.")
    looks = [
        *((f"{n.title()} theme", partial(preferences.choose, "theme", n)) for n in THEMES),
        *((f"{n.title()} text", partial(preferences.choose, "text_size", n)) for n in TEXT_SIZES),
        ("Motion", partial(preferences.choose, "motion", not preferences.motion)),
    ]
    chosen = f"{preferences.theme.title()} theme", f"{preferences.text_size.title()} text"
    menu(
        "Display",
        looks,
        "The theme, the size of text, and animation.",
        *chosen,
        *["Motion"] * preferences.motion,
    )
    command_button(gui, places["Help"], "Help", "flat")
    return line


def draw_title(services: Services, line: Rect, title: str, home: str) -> None:
    """Draw the way back, if `home` names one, and the title. Cut their room off the line."""
    gui, label = services.host.gui, f"‹ {home}"
    if home:
        command_button(gui, cut(line, "left", tabs_width(gui, [label]), 8), "Levels", "flat", label)
    size = gui.canvas.fitting_size(title, sizes.TITLE, line.width - 6, sizes.SMALL, bold=True)
    used = gui.canvas.text(title, line.midleft, size, bold=True, width=line.width - 6)
    cut(line, "left", used.width, 14)


def draw_rules(gui: Gui, line: Rect, rules: str) -> None:
    """Write as many words of the level's rules as fit on two small lines. Its tip has them all."""
    canvas, width = gui.canvas, line.width - 12
    size = sizes.SMALL if canvas.width_of(rules, sizes.SMALL) <= width else sizes.TINY
    if len(canvas.wrapped(rules, size, width)) > 2 >= len(canvas.wrapped(rules, size - 1, width)):
        size -= 1
    lines = canvas.wrapped(rules, size, width) if width > 70 else ()
    whole = 0 < len(lines) <= 2
    for k, text in enumerate(lines[:2]):
        y = line.centery + 14 * k - (7 if lines[1:] else 0)
        canvas.text(
            text if whole or not k else f"{text.rstrip('.,')}…", (line.x, y), size, Role.MUTED
        )
    gui.add(Control("Rule summary", line, tip="" if whole else rules, readable=bool(rules)))
