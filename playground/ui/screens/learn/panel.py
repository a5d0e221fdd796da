"""The panel beside the board: the agent, its main settings, and what lies behind the verdict."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import Rect

from playground.core.parameters import Parameter, Settings
from playground.core.tasks import TaskGroup
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.simulation.inspection import Inspection
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Choices, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host
from playground.ui.kit.parameters import parameter_rows, settings_dialog
from playground.ui.kit.widgets import button, command_button, figures, heading, list_row, switch
from playground.ui.screens.common.agent_menu import agent_menu
from playground.ui.screens.learn.rules import RuleSliders
from playground.ui.state.earlier_runs import earlier_runs
from playground.ui.state.live_rules import LiveRules
from playground.ui.state.workspace import Workspace

MAIN = ("policy", "alpha", "alpha_v", "epsilon", "temperature", "bonus", "gamma", "sweep")
LISTED_IF_CHANGED = ("exploration", "seed", "max_steps", "ties", "driver")


class Panel:
    """What the panels of agents and of labs share."""

    details = False  # the figures behind the verdict are showing

    def __init__(self, host: Host, workspace: Workspace) -> None:
        self.host = host
        self.gui = host.gui
        self.workspace = workspace

    @property
    def simulation(self) -> Simulation:
        assert self.workspace.learn
        return self.workspace.learn

    def commands(self) -> list[Command]:
        return [Command("Reset", self.restart, ("R",), "Start again. The run is kept")]

    def update(self, tasks: TaskGroup) -> bool:
        return False

    def draw(self, rect: Rect) -> None:
        raise NotImplementedError

    def replace(self, successor: Callable[[], Simulation]) -> None:
        self.host.wait_for("Setting up", successor, self.workspace.replace)

    def restart(self, agent: str | None = None, **settings: Any) -> None:
        self.replace(partial(self.simulation.restarted, agent, **settings))

    def change(self, name: str, value: Any) -> None:
        if self.simulation.changes_live({name: value}):
            self.workspace.tune({name: value})
        else:
            self.restart(**{name: value})


class AgentPanel(Panel):
    """A level that has a file has a second tab, for its rules."""

    def __init__(self, host: Host, workspace: Workspace) -> None:
        super().__init__(host, workspace)
        document = workspace.document
        self.sliders = RuleSliders(host, LiveRules(workspace, document)) if document else None
        self.shows_rules = False

    def update(self, tasks: TaskGroup) -> bool:
        return bool(self.sliders and self.sliders.update(tasks))

    def commands(self) -> list[Command]:
        def details() -> None:
            self.details = self.shows_rules or not self.details
            self.shows_rules = False

        rules = partial(self._show_tab, not self.shows_rules)
        tab = Command("Rules", rules, ("U",), "The level's rules as sliders, or back")
        return [
            *super().commands(),
            *([tab, *self.sliders.commands()] if self.sliders else ()),
            Command("Details", details, ("F",), "The figures behind the sentence"),
            Command("All settings…", self._all_settings, ("O",), "All of the agent's settings"),
        ]

    def draw(self, rect: Rect) -> None:
        if self.sliders:
            self.shows_rules &= not self.simulation.display.inspection
            for place, label in zip(
                columns(cut(rect, "top", 24, 6), 2, 2), ("Agent", "Rules"), strict=True
            ):
                chosen = self.shows_rules == (label == "Rules")
                click = partial(self._show_tab, label == "Rules")
                button(
                    self.gui,
                    place,
                    label,
                    click,
                    "chosen" if chosen else "flat",
                    name=f"{label} tab",
                )
        if self.sliders and self.shows_rules:
            self.sliders.draw(rect)
        else:
            self._draw_agent(rect)

    def _show_tab(self, rules: bool) -> None:
        self.shows_rules = rules
        self.simulation.display.inspect()

    def _draw_agent(self, rect: Rect) -> None:
        gui, canvas, simulation = self.gui, self.gui.canvas, self.simulation
        place = cut(rect, "top", sizes.ROW, 6)
        dropdown(self.host, place, "Agent", simulation.title, self._agents, "Who learns, or plans.")
        buttons = cut(rect, "bottom", sizes.ROW, 6)
        crowded = (self.details or simulation.display.inspection) and rect.height < 520
        if not crowded:
            cut(rect, "top", canvas.paragraph(simulation.method.summary, rect) - rect.y, 10)
        parameters, settings = self._settings()
        main = [each for each in parameters if each.name in MAIN]
        parameter_rows(self.host, rect, main, settings, self.change)
        if others := [each for each in parameters if each.name not in MAIN]:
            listed = Rect(rect.topleft, (rect.width, 51 if crowded else 85))
            cut(rect, "top", canvas.paragraph(_in_force(others, settings), listed) - rect.y, 4)
            command_button(gui, cut(rect, "top", 26, 8), "All settings…")
        if simulation.display.inspection:
            self._draw_changes(rect, simulation.display.inspection)
        elif self.details:
            heading(gui, rect, "How good is it?")
            canvas.paragraph("Returns here are not discounted.", cut(rect, "top", 18))
            figures(gui, rect, simulation.display.figures())
        else:
            self._draw_earlier_runs(rect)
        reset = cut(buttons, "right", 68, 6)
        label = f"Run the {simulation.display.presenter.policy_kind} policy"
        if "Greedy run" in gui.commands:
            command_button(gui, buttons, "Greedy run", label=label)
        command_button(gui, reset, "Reset")

    def _settings(self) -> tuple[list[Parameter], Settings]:
        def rank(parameter: Parameter) -> int:
            return MAIN.index(parameter.name) if parameter.name in MAIN else len(MAIN)

        return sorted(self.simulation.parameters, key=rank), self.simulation.settings

    def _agents(self) -> Choices:
        return agent_menu(self.workspace.agent_titles(), self.restart)

    def _all_settings(self) -> None:
        title = self.simulation.title
        self.host.show(settings_dialog(self.host, title, self._settings, self.change))

    def _draw_earlier_runs(self, rect: Rect) -> None:
        room = max(0, (rect.height - 30) // 26)
        runs = list(earlier_runs(self.simulation, self.workspace.recent).items())[:room]
        if runs:
            heading(self.gui, rect, "Earlier runs on the chart")
        for label, kept in runs:
            flip = partial(setattr, kept, "shown", not kept.shown)
            switch(self.gui, cut(rect, "top", 26), label, kept.shown, flip, kept.label)

    def _draw_changes(self, rect: Rect, inspection: Inspection) -> None:
        gui, canvas, simulation = self.gui, self.gui.canvas, self.simulation
        line = heading(gui, rect, "Updates to this value")
        command_button(gui, cut(line, "right", 24), "Close", "flat", "✕")
        text = "Click one to go back to it." if inspection.changes else "None has changed it yet."
        canvas.paragraph(text if inspection.past.value else "Replaying…", cut(rect, "top", 18))
        for change in inspection.changes[: rect.height // 22]:
            seek = partial(simulation.playback.seek, change.step)
            tip = f"Episode {change.episode:,}"
            control = Control("Jump", cut(rect, "top", 22).inflate(12, 0), seek, tip=tip)
            line = list_row(gui, control, change.step == simulation.steps)
            step = canvas.text(f"{change.step:,}", line.midleft, sizes.SMALL, Role.ACCENT)
            text = f"{number(change.old, 4)} → {number(change.new, 4)}"
            room = line.width - step.width - 6
            canvas.text(text, line.midright, sizes.SMALL, anchor="midright", width=room)


def _in_force(parameters: list[Parameter], settings: Settings) -> str:
    listed = (
        f"{each.label}: {each.title_of(settings[each.name])}".replace(" ", "\N{NO-BREAK SPACE}")
        for each in parameters
        if each.name not in LISTED_IF_CHANGED or settings[each.name] != each.default
    )
    return ", ".join(listed)
