"""The two pictures that stand in for a screen: how tables grow, and what converges."""

import math
from collections.abc import Callable
from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import columns, cut, rows
from playground.presenters.roles import Role
from playground.teaching.lessons.model import LessonStep
from playground.teaching.lessons.pictures import (
    REPRESENTATIONS,
    TABLE_SIZES,
    Case,
    convergence_table,
)
from playground.ui.kit.gui import Control, Gui

RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
KEY = "✓ converges, if the step size shrinks suitably.   ✕ can diverge.   ▶ opens a live example."


def draw_table_sizes(gui: Gui, rect: Rect) -> None:
    """Draw a bar for the number of states in each of some well-known problems."""
    canvas, most = gui.canvas, math.log10(TABLE_SIZES[-1][1])
    inner = canvas.panel(rect, "How many rows a table needs").inflate(-12, -12)
    words = (
        "A bar's length is the count of digits in its number, so each small step is ten times more."
    )
    canvas.paragraph(words, cut(inner, "bottom", 40), sizes.BODY)
    for (name, states), line in zip(TABLE_SIZES, rows(inner, len(TABLE_SIZES)), strict=True):
        digits = math.log10(states)
        count = (
            f"{states:,}" if digits < 6 else "about 10" + f"{digits:.0f}".translate(RAISED_DIGITS)
        )
        canvas.text(f"{name}: {count} states", (line.x, line.centery - 20), sizes.TITLE)
        canvas.box(Rect(line.x, line.centery, line.width * digits / most, 28), Role.ACCENT, 3)


def draw_convergence(
    gui: Gui, rect: Rect, show: Callable[[str, LessonStep], object] | None
) -> None:
    """Draw the table of which methods converge. A click passes a case's example to `show`."""
    canvas, table = gui.canvas, convergence_table()
    inner = canvas.panel(rect, "Does prediction converge?").inflate(-12, -8)
    canvas.paragraph(KEY, cut(inner, "bottom", 36, 6), sizes.LABEL)
    head, left = cut(inner, "top", 30), min(210, inner.width // 3)
    cut(head, "left", left)
    for name, place in zip(REPRESENTATIONS, columns(head, 3), strict=True):
        canvas.text(name, place.center, sizes.LARGE, anchor="center", bold=True)
    for ((policy, method), cases), line in zip(table.items(), rows(inner, len(table)), strict=True):
        label = cut(line, "left", left)
        canvas.text(policy, label.move(0, -11).midleft, sizes.BODY, Role.MUTED)
        canvas.text(method, label.move(0, 10).midleft, sizes.LARGE, bold=True)
        for kind, case, place in zip(REPRESENTATIONS, cases, columns(line, 3), strict=True):
            name = f"{policy} {method}, {kind.lower()}"
            click = partial(show, name, case.example) if show and case.example else None
            _draw_case(gui, Control(name, place, click), case)


def _draw_case(gui: Gui, control: Control, case: Case) -> None:
    canvas, colour = gui.canvas, Role.GOOD if case.converges else Role.BAD
    hot = gui.add(control) and control.click
    canvas.box(control.rect, canvas.theme.mix(Role.PANEL, colour, 0.2 if hot else 0.09))
    canvas.text("✓" if case.converges else "✕", control.rect.center, 26, colour, "center")
    if control.click:
        canvas.text(
            "▶", control.rect.move(-10, -8).bottomright, sizes.LABEL, Role.ACCENT, "bottomright"
        )
