"""The controls of the Learn page: its strip, and the cards that open on request."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import Rect

from playground.core.parameters import Parameter, Settings
from playground.core.tasks import TaskGroup
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.presenters.roles import Role
from playground.simulation.inspection import Inspection
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Action, Command
from playground.ui.kit.dialogs import Choices, dropdown, open_menu
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host
from playground.ui.kit.parameters import parameter_columns, settings_dialog
from playground.ui.kit.widgets import (
    button,
    closable_panel,
    command_button,
    figures,
    list_row,
)
from playground.ui.screens.common.agent_menu import agent_menu
from playground.ui.screens.common.layout import CardSlot
from playground.ui.screens.common.rules import RuleSliders
from playground.ui.screens.common.strip import draw_transport, main_settings, middle, strip_row
from playground.ui.state.earlier_runs import earlier_runs
from playground.ui.state.workspace import Workspace


class LearnControls:
    """The controls of an agent or a planner. A lab changes some of them."""

    def __init__(self, host: Host, workspace: Workspace) -> None:
        self.host = host
        self.gui = host.gui
        self.workspace = workspace
        self.details = False  # the figures behind the verdict are showing

    @property
    def simulation(self) -> Simulation:
        assert self.workspace.learn
        return self.workspace.learn

    def commands(self) -> list[Command]:
        details = partial(setattr, self, "details", not self.details)
        commands = [
            Command("Reset", self.restart, ("R",), "Start again. The run is kept"),
            Command("All settings…", self._all_settings, ("O",), "All of the settings"),
        ]
        if not self.workspace.is_lab:
            commands.append(Command("Details", details, ("F",), "The figures behind the sentence"))
        return commands

    def update(self, tasks: TaskGroup) -> bool:
        """Start or follow any work of its own, and return whether that is still going on."""
        return False

    def replace(self, successor: Callable[[], Simulation]) -> None:
        """Set up another simulation on a thread, and put it in the place of this one."""
        self.host.wait_for("Setting up", successor, self.workspace.replace)

    def restart(self, agent: str | None = None, **settings: Any) -> None:
        """Start again, with another agent or other settings if any are given."""
        self.replace(partial(self.simulation.restarted, agent, **settings))

    def change(self, name: str, value: Any) -> None:
        """Change a setting, in the middle of the run if it can be, and otherwise by a restart."""
        if self.simulation.changes_live({name: value}):
            self.workspace.tune({name: value})
        else:
            self.restart(**{name: value})

    def draw_strip(self, rect: Rect, sliders: RuleSliders | None, in_lesson: bool) -> None:
        """Draw the strip. In a lesson it only names the agent, since the guide has the settings."""
        gui, simulation, row = self.gui, self.simulation, strip_row(self.gui, rect)
        draw_transport(self.host, row, simulation.playback, reset=not in_lesson)
        if in_lesson:
            gui.canvas.text(simulation.title, row.midleft, bold=True, width=row.width)
            return
        roomy, more = rect.width > 1300, bool(self._more_entries())
        end = cut(row, "right", (92 if roomy else 32) + 54 * bool(sliders) + 30 * more, 8)
        self.draw_subject(row)
        main = main_settings(simulation.parameters, simulation.settings)
        parameter_columns(self.host, row, main, simulation.settings, self.change)
        place = middle(cut(end, "left", 92 if roomy else 32))
        command_button(
            gui, place, "All settings…", "flat", "All settings", "" if roomy else "settings"
        )
        place = middle(cut(end, "right", 30 * more))
        if sliders:
            sliders.draw_button(end)
        if more:
            tip = "Details, the greedy run and earlier runs."
            button(gui, place, "More", partial(self._show_more, place), "flat", tip, icon="more")

    def draw_subject(self, row: Rect) -> None:
        """Draw the menu of agents, and cut its room off the left of the strip's row."""
        title, summary = self.simulation.title, self.simulation.method.summary
        dropdown(self.host, self.menu_place(row, title), "Agent", title, self._agents, summary)

    def menu_place(self, row: Rect, title: str) -> Rect:
        """Cut the room for a menu with this title off the left of the strip's row."""
        width = self.gui.canvas.width_of(title, sizes.LABEL, bold=True) + 34
        return middle(cut(row, "left", min(230, width), 16))

    def cards(self) -> list[CardSlot]:
        """Return the cards that the user has opened."""
        cards = [CardSlot("Figures", self._draw_details, (290, 190), 3)] if self.details else []
        if inspection := self.simulation.display.inspection:
            cards.append(
                CardSlot("Updates", partial(self._draw_changes, inspection), (290, 170), 4)
            )
        return cards

    def _agents(self) -> Choices:
        return agent_menu(self.workspace.agent_titles(), self.restart)

    def _all_settings(self) -> None:
        def current() -> tuple[list[Parameter], Settings]:
            return list(self.simulation.parameters), self.simulation.settings

        self.host.show(settings_dialog(self.host, self.simulation.title, current, self.change))

    def _more_entries(self) -> dict[str, tuple[Action | None, bool]]:
        """Return each entry of the More menu, with its action and whether it is ticked."""
        commands, kind = self.gui.commands, self.simulation.display.presenter.policy_kind
        entries = {}
        if "Details" in commands:
            entries["Details"] = commands["Details"].action, self.details
        if "Greedy run" in commands:
            entries[f"Run the {kind} policy"] = commands["Greedy run"].action, False
        for label, kept in earlier_runs(self.simulation, self.workspace.recent).items():
            flip = partial(setattr, kept, "shown", not kept.shown)
            entries[f"Earlier run on the chart: {label}"] = flip, kept.shown
        if "Leave" in commands:
            entries["Leave Present"] = commands["Leave"].action, False
        return entries

    def _show_more(self, place: Rect) -> None:
        entries = self._more_entries().items()
        choices = [(label, action) for label, (action, _) in entries]
        open_menu(self.host, place, choices, *(label for label, (_, ticked) in entries if ticked))

    def _draw_details(self, place: Rect) -> None:
        close = partial(setattr, self, "details", False)
        _, rect = closable_panel(self.gui, place, "How good is it?", close)
        self.gui.canvas.paragraph("Returns here are not discounted.", cut(rect, "top", 18))
        figures(self.gui, rect.inflate(0, 6).move(0, 3), self.simulation.display.figures())

    def _draw_changes(self, inspection: Inspection, place: Rect) -> None:
        gui, canvas, simulation = self.gui, self.gui.canvas, self.simulation
        _, rect = closable_panel(gui, place, "Updates to this value", simulation.display.inspect)
        lines = len(canvas.wrapped(inspection.remark, sizes.SMALL, rect.width))
        canvas.paragraph(inspection.remark, cut(rect, "top", 17 * lines + 1))
        for change in inspection.changes[: rect.height // 22]:
            seek = partial(simulation.playback.seek, change.step)
            tip = f"Episode {change.episode:,}"
            control = Control("Jump", cut(rect, "top", 22).inflate(12, 0), seek, tip=tip)
            line = list_row(gui, control, change.step == simulation.steps)
            step = canvas.text(f"{change.step:,}", line.midleft, sizes.SMALL, Role.ACCENT)
            text = f"{number(change.old, 4)} → {number(change.new, 4)}"
            room = line.width - step.width - 6
            canvas.text(text, line.midright, sizes.SMALL, anchor="midright", width=room)
