"""The Compare page: two to four agents race, and many seeds show whether the gap is real."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from pygame import Rect

from playground.core.parameters import Parameter, Settings
from playground.core.wording import distinct, number, sentence
from playground.drawing import sizes
from playground.drawing.layout import columns, cut, rows
from playground.drawing.legend import draw_legend
from playground.presenters.curves import measure_for
from playground.presenters.data import Board, Chart
from playground.presenters.roles import SERIES, Role
from playground.runs.run import Run
from playground.runs.statistics import STEPS
from playground.simulation.comparison import MOST, SIZES, Comparison
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Choices, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.notices import banner
from playground.ui.kit.parameters import parameter_columns, settings_dialog
from playground.ui.kit.widgets import (
    Style,
    button,
    closable_panel,
    command_button,
    figures,
    progress_bar,
)
from playground.ui.screens.common.agent_menu import agent_menu
from playground.ui.screens.common.board import BoardControl, chart_card, has_points
from playground.ui.screens.common.layout import BAND, BOARD, CARD, CardSlot, fitting_cell
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.rules import RuleSliders
from playground.ui.screens.common.strip import (
    draw_transport,
    keep_pace,
    main_settings,
    middle,
    strip_row,
    transport_commands,
)
from playground.ui.services import Services
from playground.ui.state.live_rules import LiveRules
from playground.ui.state.workspace import Workspace

MARGINS = 34, 58  # the width and height that an agent's panel needs around the cells
VERDICT = 20  # the height of the line that judges an agent. In a lesson, the guide does that


class ComparePage(Page):
    """The page on which several agents take the same number of steps, each on its own board."""

    can_present = True

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self._followed: object = None
        self._controls: list[BoardControl] = []
        self._boards = self.comparison.boards()
        self._chart = Chart()
        self._chart_has_shown = False
        self._shows_seeds = False  # the card of many seeds is open
        if document := workspace.document:
            self.sliders = RuleSliders(self.host, LiveRules(workspace, document, "compare"))

    @property
    def comparison(self) -> Comparison:
        assert self.workspace.comparison
        return self.workspace.comparison

    @property
    def boards(self) -> list[BoardControl]:
        return self._controls

    def rules(self) -> str:
        return self.comparison.simulations[0].rules

    def commands(self) -> list[Command]:
        comparison, count = self.comparison, len(self.comparison.simulations)
        add = partial(self._replace_agent, count, self.workspace.rival) if count < MOST else None
        return [
            *transport_commands(comparison.playback, self.presenting),
            Command("Reset", partial(self._replace_agent, count), ("R",), "Start the race again"),
            Command("Add one", add, help="Add an agent to the race."),
            *(self.sliders.commands() if self.sliders else ()),
            Command(
                "Many seeds", self._toggle_seeds, ("M",), "Run many seeds, or go back to the race"
            ),
            *([Command("Close", self._close_seeds, ("Esc",))] if self._shows_seeds else []),
        ]

    def exports(self) -> list[Command]:
        comparison = self.comparison
        return [
            self.picture_export("Board", comparison.world, comparison.side_by_side),
            self.picture_export("Chart", comparison.world, comparison.chart),
        ]

    def update(self, seconds: float) -> bool:
        rerunning = bool(self.sliders and self.sliders.update(self.tasks))
        comparison = self.comparison
        if self._followed != (comparison, comparison.world):
            self.tasks.cancel()
            self._followed = comparison, comparison.world
            self._boards = comparison.boards()
            self._controls = [
                BoardControl(self.host, each.world) for each in comparison.simulations
            ]
        busy = super().update(seconds) | rerunning
        busy |= comparison.update(seconds, self.host.spare_seconds, self.tasks)
        busy |= not self.guide and comparison.judge(self.tasks)
        keep_pace(self.host, comparison.playback, rerunning)
        return busy or any(control.moving for control in self._controls)

    def cell_in(self, room: Rect) -> float:
        return self._cell(self._places(room)[0])

    def band(self, presenting: bool) -> tuple[int, int] | None:
        return BAND if self._cards() else None

    def draw(self, rect: Rect) -> None:
        comparison = self.comparison
        if self.host.paints.due(CARD):
            self._chart = self.mask.chart(comparison.chart())
        strip, room = self.frame(rect)
        self.host.paints.in_turn(self.gui, CARD, strip, partial(self._draw_strip, strip))
        self._draw_boards(room.world)
        self.draw_cards(room, self._cards())
        if comparison.playback.error:
            banner(self.gui.canvas, room.world, sentence(comparison.playback.error), Role.BAD)

    def change(self, name: str, value: Any) -> None:
        """Start the race again, with this setting for all of the agents."""
        simulations = self.comparison.simulations
        self._race([partial(simulation.restarted, **{name: value}) for simulation in simulations])

    def _replace_agent(self, place: int, *newcomer: Callable[[], Simulation]) -> None:
        """Start a new race without the agent at this place, or with another there."""
        starts: list[Callable[[], Simulation]] = [s.restarted for s in self.comparison.simulations]
        starts[place : place + 1] = newcomer
        self._race(starts)

    def _race(self, starts: list[Callable[[], Simulation]]) -> None:
        self.host.wait_for(
            "Setting up",
            lambda: [start() for start in starts],
            lambda simulations: self.workspace.replace(
                self.comparison.replaced(simulations), "compare"
            ),
        )

    def _toggle_seeds(self) -> None:
        self._shows_seeds = True
        self.comparison.want_many_seeds(not self.comparison.many_seeds)

    def _close_seeds(self) -> None:
        self._shows_seeds = False
        self.comparison.want_many_seeds(False)

    def _cards(self) -> list[CardSlot]:
        """Return the cards. The chart comes with its first point, and then it stays."""
        comparison, cards = self.comparison, []
        self._chart_has_shown |= has_points(self._chart) or comparison.many_seeds
        if "Chart" in self.pointed or (self._chart_has_shown and "chart" not in self.mask.hidden):
            cards.append(chart_card(self.gui.canvas, self._chart, CARD)._replace(least=(480, 150)))
        if self._shows_seeds and not self.guide:
            cards.append(CardSlot("Luck", self._draw_seeds, (300, 186), 3, CARD))
        return cards + (self.sliders.cards() if self.sliders else [])

    def _draw_strip(self, rect: Rect) -> None:
        """Draw the strip, with the settings that all of the agents have alike."""
        gui, row, simulations = self.gui, strip_row(self.gui, rect), self.comparison.simulations
        draw_transport(self.host, row, self.comparison.playback, reset=not self.guide)
        if self.guide:
            if gui.canvas.width_of(self.comparison.title, bold=True) <= row.width:
                gui.canvas.text(self.comparison.title, row.midleft, bold=True)
            return
        end, settings = (
            cut(row, "right", 194 + 54 * bool(self.sliders), 12),
            simulations[0].settings,
        )
        shared = [
            replace(_without_keys(each), live=False)
            for each in main_settings(simulations[0].parameters, settings)
            if all(
                simulation.settings.get(each.name) == settings[each.name]
                for simulation in simulations
            )
        ]
        parameter_columns(self.host, row, shared, settings, self.change)
        command_button(gui, middle(cut(end, "left", 96)), "Add one", "flat", "Add an agent")
        style: Style = "chosen" if self.comparison.many_seeds else "flat"
        command_button(gui, middle(cut(end, "left", 96)), "Many seeds", style)
        if self.sliders:
            self.sliders.draw_button(end)

    def _draw_boards(self, rect: Rect) -> None:
        paints = self.host.paints
        if paints.due(CARD) or BOARD not in paints.hurried:
            self._boards = self.comparison.boards()
        for k, place in enumerate(self._places(rect)):
            self.gui.canvas.panel(place)
            inner, board = place.inflate(-20, -14), self.mask.board(self._boards[k])
            line = cut(inner, "top", 26, 2)
            paints.in_turn(self.gui, CARD, line, partial(self._draw_title, line.copy(), k, board))
            if not self.guide:
                line = cut(inner, "top", VERDICT)
                paints.in_turn(self.gui, CARD, line, partial(self._draw_verdict, line.copy(), k))
            turn = k % 2 if BOARD in paints.hurried else BOARD
            self._controls[k].draw(inner, board, self.picked, turn)

    def _draw_title(self, line: Rect, place: int, board: Board) -> None:
        """Name an agent above its board, with its controls, its episode and the legend."""
        gui, canvas, comparison = self.gui, self.gui.canvas, self.comparison
        simulation, label = comparison.simulations[place], comparison.labels()[place]
        canvas.disc(cut(line, "left", 14, 4).center, 5, SERIES[comparison.places[place]])
        width = canvas.width_of(simulation.title, sizes.LABEL, bold=True)
        if self.guide:
            spot = cut(line, "left", min(line.width, width + 1), 8)
            canvas.text(simulation.title, spot.midleft, sizes.LABEL, bold=True, width=spot.width)
        else:
            spot = cut(line, "left", min(line.width - 54, width + 30), 2)
            dropdown(self.host, spot, "Agent", simulation.title, partial(self._agents, place))
            show, tip = partial(self._settings, place), f"The settings of {label}."
            button(gui, cut(line, "left", 28), "Settings", show, "flat", tip, icon="settings")
            if comparison.simulations[2:]:
                drop, tip = partial(self._replace_agent, place), "Take it out of the race."
                button(gui, cut(line, "right", 24), "Remove", drop, "flat", tip, icon="close")
        view = self._controls[place].view
        differing = label.removeprefix(simulation.title).removeprefix(", ")
        hint = view.hint if view.overflows else ""
        notes = differing, _decayed_epsilon(simulation), f"episode {simulation.rounds + 1:,}"
        for note in filter(None, (*notes, comparison.view_of(simulation), hint)):
            if (needed := canvas.width_of(note, sizes.SMALL) + 4) < line.width:
                canvas.text(
                    note, cut(line, "left", needed, 8).midright, sizes.SMALL, Role.MUTED, "midright"
                )
        if line.width > 150:
            draw_legend(canvas, line.inflate(-8, 0), board)

    def _draw_verdict(self, line: Rect, place: int) -> None:
        """Write as many sentences of an agent's verdict as fit. Its tip has them all."""
        canvas, verdict = self.gui.canvas, self.comparison.verdict(place)
        control = Control("Verdict", line.copy(), readable=True)
        self.gui.add(control)
        if verdict.headline:
            used = canvas.text(verdict.headline, line.midleft, sizes.LABEL, bold=True)
            cut(line, "left", used.width + 8)
        starts = accumulate(re.split(r"(?<=\.)(?= )", verdict.reason))
        fitting = [text for text in starts if canvas.width_of(text, sizes.SMALL) <= line.width]
        text = fitting[-1] if fitting else ""
        canvas.text(text, line.midleft, sizes.SMALL, Role.MUTED)
        control.tip = "" if text == verdict.reason else verdict.reason

    def _cell(self, panel: Rect) -> float:
        extent = self._controls[0].view.extent if self._controls else None
        return fitting_cell(panel, extent, (MARGINS[0], MARGINS[1] + VERDICT * (not self.guide)))

    def _places(self, rect: Rect) -> list[Rect]:
        """Place the boards side by side, stacked or two by two, whichever makes them largest."""
        count = len(self.comparison.simulations)
        square = [cell for row in rows(rect, 2) for cell in columns(row, 2)]
        options = columns(rect, count), rows(rect, count), square[:count]
        return max(options, key=lambda places: self._cell(places[0]))

    def _draw_seeds(self, card: Rect) -> None:
        gui, comparison = self.gui, self.comparison
        _, rect = closable_panel(gui, card, "Is it just luck?", self._close_seeds)
        summaries, label = comparison.summaries.value, "Run many seeds"
        if comparison.many_seeds:
            label = "Back to the race" if summaries else "Cancel"
        line = cut(rect, "top", 40, 6)
        place = cut(cut(line, "right", 124, 12), "bottom", 26)
        parameter_columns(self.host, line, SIZES, comparison.sizes, comparison.resize)
        command_button(gui, place, "Many seeds", label=label)
        if summaries:
            what = "steps" if measure_for(comparison.world) == STEPS else "return"
            gui.canvas.paragraph(f"Mean {what} per episode, ± its 95% margin", cut(rect, "top", 18))
            titles = distinct([simulation.title for simulation in comparison.simulations])
            results = zip(titles, summaries, comparison.labels(), strict=True)
            figures(gui, rect, [(title, each.overall, label) for title, each, label in results])
        elif comparison.many_seeds:
            share = comparison.summaries.progress
            gui.canvas.paragraph(
                f"Training every agent with each seed: {share:.0%}", cut(rect, "top", 22)
            )
            progress_bar(gui, cut(rect, "top", 6), share)

    def _restart(self, place: int, agent: str | None = None, **settings: Any) -> None:
        simulation = self.comparison.simulations[place]
        self._replace_agent(place, partial(simulation.restarted, agent, **settings))

    def _agents(self, place: int) -> Choices:
        titles = self.workspace.agent_titles(learners_only=True)
        return agent_menu(titles, partial(self._restart, place))

    def _settings(self, place: int) -> None:
        def current() -> tuple[list[Parameter], Settings]:
            simulation = self.comparison.simulations[place]
            return [_without_keys(each) for each in simulation.parameters], simulation.settings

        def change(name: str, value: Any) -> None:
            self._restart(place, **{name: value})

        title = self.comparison.simulations[place].title
        self.host.show(settings_dialog(self.host, title, current, change))


def _decayed_epsilon(simulation: Simulation) -> str:
    """Return the agent's present ε in words, if a decay has made it differ from its setting."""
    run = simulation.algorithm
    if not isinstance(run, Run) or (now := run.epsilon) is None:
        return ""
    return "" if now == run.settings.get("epsilon", now) else f"ε is falling: now {number(now)}"


def _without_keys(parameter: Parameter) -> Parameter:
    """Return the parameter without the choice of keys, since nobody can drive several agents."""
    return replace(parameter, choices=tuple(c for c in parameter.choices if c != "keys"))
