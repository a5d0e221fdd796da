"""The panels of the two labs."""

from functools import partial

from pygame import Rect

from playground.core.tasks import Latest, TaskGroup
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.labs.baird import TRIAD, TriadOutcome, outcomes
from playground.labs.problems import walk_world
from playground.levels.library import saved_levels
from playground.presenters.roles import Role
from playground.simulation.registry import BAIRD, PREDICTION
from playground.simulation.suggestions import load_level
from playground.ui.kit.commands import Command, digit_commands
from playground.ui.kit.dialogs import Choices, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import command_button, heading, list_row
from playground.ui.screens.learn.panel import Panel
from playground.ui.state.workspace import Workspace

GRIDS = ("frozen-lake-8x8", "dyna-maze", "windy", "cliff-walk", "four-by-three", "jumps")
COLOURS = {"converges": Role.GOOD, "stays bounded": Role.OLD, "diverges": Role.BAD}


class PredictionPanel(Panel):
    def draw(self, rect: Rect) -> None:
        simulation = self.simulation
        place = cut(rect, "top", sizes.ROW, 8)
        dropdown(self.host, place, "World", simulation.world.name, self._worlds)
        parameter_rows(self.host, rect, simulation.parameters, simulation.settings, self.change)
        command_button(self.gui, cut(rect, "bottom", sizes.ROW), "Reset")

    def _worlds(self) -> Choices:
        def move_to(level: object) -> None:
            self.replace(lambda: self.simulation.in_level(load_level(level)))

        levels: list[tuple[str, object]] = [(walk_world().name, walk_world())]
        levels += [(name, name) for name in GRIDS]
        levels += [(path.stem, path) for path in saved_levels()]
        return [(label, partial(move_to, level)) for label, level in levels]


class TriadPanel(Panel):
    def __init__(self, host: Host, workspace: Workspace) -> None:
        super().__init__(host, workspace)
        self._table: Latest[list[TriadOutcome]] = Latest()

    def commands(self) -> list[Command]:
        switches = [each.name for each in self.simulation.parameters if each.choices]

        def flip(place: int) -> None:
            name = switches[place]
            self.change(name, "off" if self.simulation.settings[name] == "on" else "on")

        flips = digit_commands("Flip", len(switches), "Flip that switch", flip)
        return super().commands() + [command._replace(repeats=False) for command in flips]

    def update(self, tasks: TaskGroup) -> bool:
        tdc = self.simulation.settings["tdc"]
        return self._table.follow(tasks, tdc, lambda: partial(outcomes, tdc))

    def draw(self, rect: Rect) -> None:
        gui, canvas, settings = self.gui, self.gui.canvas, self.simulation.settings
        parameter_rows(self.host, rect, self.simulation.parameters, settings, self.change)
        reset = cut(rect, "bottom", sizes.ROW, 4)
        heading(gui, rect, "Eight real runs")
        height, head = min(26, rect.height // 9), cut(rect, "top", 18)
        for k, name in enumerate(("approx", "boot", "off-pol")):
            canvas.text(name, (head.x + 46 * k, head.centery), sizes.TINY, Role.MUTED)
        table = self._table.value if self._table.fresh else None
        for outcome in table or ():
            tip = f"Error {number(outcome.error)} after {outcome.sweeps:,} sweeps. Click to try it."
            place, click = cut(rect, "top", height), partial(self.restart, **outcome.switches)
            control = Control("Outcome", place.inflate(12, 0), click, tip=tip)
            line = list_row(gui, control, outcome.switches.items() <= settings.items())
            for k, switch in enumerate(TRIAD):
                state, spot = outcome.switches[switch.name], (line.x + 46 * k, line.centery)
                canvas.text(state, spot, sizes.SMALL, bold=state == "on")
            colour = COLOURS[outcome.verdict]
            canvas.text(outcome.verdict, line.midright, sizes.SMALL, colour, "midright")
        command_button(gui, reset, "Reset")


LAB_PANELS: dict[str, type[Panel]] = {PREDICTION.name: PredictionPanel, BAIRD.name: TriadPanel}
