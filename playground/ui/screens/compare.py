"""The Compare page: two to four agents race, and many seeds show whether the gap is real."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pygame import Rect

from playground.core.parameters import Parameter, Settings
from playground.core.wording import sentence
from playground.drawing import sizes
from playground.drawing.layout import columns, cut, rows
from playground.drawing.legend import draw_legend
from playground.presenters.roles import SERIES, Role
from playground.simulation.comparison import MOST, SIZES, Comparison
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Choices, dropdown
from playground.ui.kit.notices import banner
from playground.ui.kit.parameters import parameter_rows, settings_dialog
from playground.ui.kit.widgets import button, command_button, figures, heading, progress_bar
from playground.ui.screens.common.agent_menu import agent_menu
from playground.ui.screens.common.board import BoardControl, show_chart
from playground.ui.screens.common.layout import BOARD, CARD
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.transport import draw_transport, keep_pace, transport_commands
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace


class ComparePage(Page):
    can_present = True

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self._followed: object = None
        self._controls: list[BoardControl] = []
        self._boards = self.comparison.boards()

    @property
    def comparison(self) -> Comparison:
        assert self.workspace.comparison
        return self.workspace.comparison

    def rules(self) -> str:
        return self.comparison.simulations[0].rules

    def commands(self) -> list[Command]:
        comparison, count = self.comparison, len(self.comparison.simulations)
        seeds = partial(comparison.want_many_seeds, not comparison.many_seeds)
        add = partial(self._splice, count, self.workspace.rival) if count < MOST else None
        return [
            *transport_commands(comparison.playback, self.presenting),
            Command("Reset", partial(self._splice, count), ("R",), "Start the race again"),
            Command("Add one", add),
            Command("Many seeds", seeds, ("M",), "Run many seeds, or go back to the race"),
        ]

    def exports(self) -> list[Command]:
        comparison = self.comparison
        return [
            self.picture_export("Board", comparison.world, comparison.side_by_side),
            self.picture_export("Chart", comparison.world, comparison.chart),
        ]

    def update(self, seconds: float) -> bool:
        comparison = self.comparison
        if self._followed != (comparison, comparison.world):
            self.tasks.cancel()
            self._followed = comparison, comparison.world
            self._boards = comparison.boards()
            self._controls = [
                BoardControl(self.host, each.world) for each in comparison.simulations
            ]
        busy = super().update(seconds)
        busy |= comparison.update(seconds, self.host.spare_seconds, self.tasks)
        keep_pace(self.host, comparison.playback)
        return busy or any(control.view.pending for control in self._controls)

    def draw(self, rect: Rect) -> None:
        main, side, bar = self.frame(rect)
        comparison = self.comparison
        draw_transport(self.host, bar, comparison.playback)
        if side and self.presenting:
            main.union_ip(side)
        elif side:
            self.host.paints.in_turn(self.gui, CARD, side, partial(self._draw_side, side))
        if "chart" not in self.mask.hidden:
            chart = cut(main, "bottom", max(176, main.height * 0.34), sizes.GAP)
            show_chart(self.host, chart, lambda: self.mask.chart(comparison.chart()), CARD)
        self._draw_boards(main)
        if comparison.playback.error:
            banner(self.gui.canvas, main, sentence(comparison.playback.error), Role.BAD)

    def change(self, name: str, value: Any) -> None:
        """For all of the agents."""
        lanes = [lane.restarted(**{name: value}) for lane in self.comparison.simulations]
        self.workspace.replace(self.comparison.replaced(lanes), "compare")

    def _splice(self, place: int, *newcomer: Callable[[], Simulation]) -> None:
        """A new race, without the agent at this place, or with another there."""
        starts: list[Callable[[], Simulation]] = [s.restarted for s in self.comparison.simulations]
        starts[place : place + 1] = newcomer
        self.host.wait_for(
            "Setting up",
            lambda: [start() for start in starts],
            lambda lanes: self.workspace.replace(self.comparison.replaced(lanes), "compare"),
        )

    def _draw_boards(self, rect: Rect) -> None:
        canvas, comparison = self.gui.canvas, self.comparison
        if self.host.paints.due(CARD) or BOARD not in self.host.paints.hurried:
            self._boards = comparison.boards()
        for k, (place, label) in enumerate(
            zip(self._places(rect), comparison.labels(), strict=True)
        ):
            inner = canvas.panel(place).inflate(8, 10)
            title, board = cut(inner, "top", 20, 2), self.mask.board(self._boards[k])
            text = f"{label} · episode {comparison.simulations[k].rounds + 1:,}"
            if (view := self._controls[k].view).overflows:
                text += f" · {view.hint}"
            size = canvas.fitting_size(text, sizes.LABEL, title.width, sizes.TINY, bold=True)
            colour = SERIES[comparison.places[k]]
            used = canvas.text(text, title.midleft, size, colour, bold=True, width=title.width)
            if title.right - used.right > 170:
                draw_legend(canvas, cut(title, "right", title.right - used.right - 10), board)
            self._controls[k].draw(
                inner,
                board,
                self.picked,
                turn=k % 2 if BOARD in self.host.paints.hurried else BOARD,
            )

    def _places(self, rect: Rect) -> list[Rect]:
        """Side by side, stacked, or two by two: whichever makes the boards largest."""
        count, (high, wide) = len(self._controls), self._controls[0].view.proportions
        square = [cell for row in rows(rect, 2) for cell in columns(row, 2)]
        options = columns(rect, count), rows(rect, count), square[:count]
        return max(options, key=lambda o: min((o[0].height - 50) / high, (o[0].width - 30) / wide))

    def _draw_side(self, side: Rect) -> None:
        rect = self.gui.canvas.panel(side, "In the race")
        gui, comparison, lanes = self.gui, self.comparison, self.comparison.simulations
        for place, lane in enumerate(lanes):
            line = cut(rect, "top", 28, 5)
            gui.canvas.disc(cut(line, "left", 12, 4).center, 5, SERIES[comparison.places[place]])
            remove, settings = cut(line, "right", 20, 2), cut(line, "right", 28, 4)
            dropdown(self.host, line, "Agent", lane.title, partial(self._agents, place))
            show = partial(self._settings, place)
            button(gui, settings, "⚙", show, tip="Its settings.", name="Settings", size=17)
            drop = partial(self._splice, place) if lanes[2:] else None
            button(gui, remove, "✕", drop, "flat", "Take it out of the race.", "Remove")
        for spot, name in zip(
            columns(cut(rect, "top", 28, 10), 2), ("Add one", "Reset"), strict=True
        ):
            command_button(gui, spot, name)
        heading(gui, rect, "Is it just luck?")
        parameter_rows(self.host, rect, SIZES, comparison.sizes, comparison.resize)
        summaries, label = comparison.summaries.value, "Run many seeds"
        if comparison.many_seeds:
            label = "Back to the race" if summaries else "Cancel"
        command_button(gui, cut(rect, "top", sizes.ROW, 8), "Many seeds", label=label)
        if summaries:
            gui.canvas.paragraph("Mean of all episodes", cut(rect, "top", 18))
            results = zip(lanes, summaries, strict=True)
            figures(gui, rect, [(lane.title, each.overall, "") for lane, each in results])
        elif comparison.many_seeds:
            progress_bar(gui, cut(rect, "top", 6), comparison.summaries.progress)

    def _restart(self, place: int, agent: str | None = None, **settings: Any) -> None:
        lane = self.comparison.simulations[place]
        self._splice(place, partial(lane.restarted, agent, **settings))

    def _agents(self, place: int) -> Choices:
        titles = self.workspace.agent_titles(learners_only=True)
        return agent_menu(titles, partial(self._restart, place))

    def _settings(self, place: int) -> None:
        def current() -> tuple[list[Parameter], Settings]:
            lane = self.comparison.simulations[place]
            return [_without_keys(each) for each in lane.parameters], lane.settings

        def change(name: str, value: Any) -> None:
            self._restart(place, **{name: value})

        title = self.comparison.simulations[place].title
        self.host.show(settings_dialog(self.host, title, current, change))


def _without_keys(parameter: Parameter) -> Parameter:
    """Nobody can drive several agents by hand."""
    return replace(parameter, choices=tuple(c for c in parameter.choices if c != "keys"))
