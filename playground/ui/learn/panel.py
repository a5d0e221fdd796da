"""The Learn page's side panel: the agent, its settings, and how good it is."""

from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.shapes import fill, panel
from playground.drawing.text import paragraph, write
from playground.parameters import Parameter
from playground.ui.kit.dialogs import dropdown
from playground.ui.kit.gui import Gui
from playground.ui.kit.layout import cut
from playground.ui.kit.parameters import parameter_rows, settings_dialog
from playground.ui.kit.widgets import button, figures

if TYPE_CHECKING:
    from playground.ui.learn.page import LearnPage

FIRST = ("alpha", "gamma", "epsilon")
LAST = ("seed", "driver", "max_steps", "cells", "epsilon_decay", "initial_q", "ties")


def draw_side(page: "LearnPage", gui: Gui, rect: Rect) -> None:
    activity, inner, roomy = page.activity, panel(gui.surface, rect), rect.height > 600
    dropdown(page.app, cut(inner, "top", theme.ROW, 6), "Agent", activity.title, page.agent_choices)
    paragraph(gui.surface, activity.summary, cut(inner, "top", 51, 3))
    buttons = cut(inner, "bottom", theme.ROW, 8)
    lower = cut(inner, "bottom", 186 if roomy else 160, 14 if roomy else 8)

    ranked = sorted(activity.parameters, key=_rank)
    count = min(len(ranked), (inner.height - 26) // (43 if roomy else 38))
    more = cut(inner, "bottom", 26) if count < len(ranked) else None
    parameter_rows(page.app, inner, ranked[:count], activity.run.settings, page.change)
    if more:
        button(gui, more, "All settings…", lambda: _all_settings(page), "flat", size=13)

    fill(gui.surface, theme.RAISED, Rect(lower.x, lower.y - 5, lower.width, 1))
    title, subtitle = cut(lower, "top", 24), cut(lower, "top", 16, 2)
    if page.inspector:
        write(gui.surface, "Latest updates", title.midleft, bold=True)
        button(gui, cut(title, "right", 24), "✕", page.inspect, "flat", "Esc", "Close")
        write(
            gui.surface,
            "Over 0.01%. Click one to go there",
            subtitle.midleft,
            theme.SMALL,
            theme.MUTED,
        )
        page.inspector.draw_changes(gui, lower)
    else:
        write(gui.surface, "How good is it?", title.midleft, bold=True)
        against = (
            activity.appraisal.against if activity.appraisal else "This world has no exact answer"
        )
        write(gui.surface, against, subtitle.midleft, theme.SMALL, theme.OLD, width=subtitle.width)
        figures(gui, lower, activity.figures())
    reset = cut(buttons, "right", 72, 8)
    button(gui, buttons, "Run the greedy policy", page.replay, tip="G", size=13)
    button(gui, reset, "Reset", page.restart, tip="R", size=13)


def _rank(parameter: Parameter) -> int:
    """The three that every learner has, then the agent's own, then the rarely needed."""
    order = (*FIRST, "", *LAST)
    return order.index(parameter.name if parameter.name in order else "")


def _all_settings(page: "LearnPage") -> None:
    def current() -> tuple[list[Parameter], dict[str, object]]:
        return sorted(page.activity.parameters, key=_rank), page.activity.run.settings

    page.app.show(settings_dialog(page.app, page.activity.title, current, page.change))
