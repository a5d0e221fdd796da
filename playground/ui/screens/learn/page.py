"""The Learn page: a strip of controls, the board with its verdict, and the cards."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pygame
from pygame import Rect

from playground.agents.records import NONE
from playground.core.wording import sentence
from playground.drawing import sizes
from playground.drawing.card import draw_rows, draw_verdict, verdict_height
from playground.drawing.layout import cut
from playground.drawing.legend import draw_legend, legend_width
from playground.drawing.pictures import Picture
from playground.files.outputs import GIF
from playground.presenters.data import Board, Card, Chart, Verdict
from playground.presenters.presenter import Export
from playground.presenters.roles import Role
from playground.simulation.greedy_replay import GreedyReplay
from playground.simulation.live_metrics import HUGE
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Command, arrow_commands, command_group
from playground.ui.kit.dialogs import Dialog, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.notices import banner
from playground.ui.kit.widgets import scrolling, tabs, tabs_width
from playground.ui.screens.common.board import (
    BoardControl,
    camera_commands,
    chart_card,
    move_commands,
)
from playground.ui.screens.common.exports import Write, export_command, picture_command
from playground.ui.screens.common.layout import (
    BAND,
    BOARD,
    CARD,
    CHART,
    CardSlot,
    fitting_cell,
)
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.rules import RuleSliders
from playground.ui.screens.common.strip import keep_pace, middle, transport_commands
from playground.ui.screens.learn.cards import LearnCards
from playground.ui.screens.learn.controls import LearnControls
from playground.ui.screens.learn.labs import LAB_CONTROLS
from playground.ui.screens.learn.walls import WallMover
from playground.ui.services import Services
from playground.ui.state.earlier_runs import chart_with_earlier_runs
from playground.ui.state.live_rules import LiveRules
from playground.ui.state.workspace import Workspace

LOW_BAND = 104  # the height of the cards below the world in Present
MARGINS = 36, 46  # the width and height for the panel's edges and the grid's labels
KNOCK_SPEED = 30  # steps a second
WIDE = 950  # a grid's panel of this width has its legend and its views beside the verdict


class LearnPage(Page):
    """The page on which one agent, planner or lab is watched."""

    can_present = True
    board: BoardControl

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        assert workspace.learn
        self.simulation: Simulation = workspace.learn
        kind = LAB_CONTROLS.get(self.simulation.method.name, LearnControls)
        self.controls = kind(self.host, workspace)
        self.cards = LearnCards(self.host)
        if workspace.document and not workspace.is_lab:
            self.sliders = RuleSliders(self.host, LiveRules(workspace, workspace.document, "learn"))
        self._shown_chart = Chart()
        self._slots: list[CardSlot] = []  # the cards of this frame
        self._verdict_size = 0, 0  # the width of its room, and the most height that it has needed
        self._moment = self._next = self.simulation.display.moment()
        self.board = BoardControl(self.host, self.simulation.world, self._moment.board)
        self.board.knock = self._knock
        self._walls = self.sliders and WallMover(self.board, self.sliders.live)

    def rules(self) -> str:
        return self.simulation.rules

    def commands(self) -> list[Command]:
        simulation, display = self.simulation, self.simulation.display
        commands = [
            *transport_commands(simulation.playback, self.presenting),
            *self.controls.commands(),
            *(self.sliders.commands() if self.sliders else ()),
            Command("Next view", display.next_view, ("V",), "The next view"),
            *camera_commands(self.board.view),
            *self.board.knock_commands(),
        ]
        if display.presenter.measures:
            commands.append(Command("Next chart", display.next_measure, ("C",), "The next chart"))
        if self._moment.card.sample:
            turn = partial(self.cards.turn_sample, simulation, self._moment.card)
            text = "The batch's next sample, or the one before"
            commands += command_group(
                "Sample", ("J", "Shift+J"), "J, Shift+J", text, lambda k: turn(1 - 2 * k)
            )
        if display.presenter.measurable:
            commands.append(Command("Greedy run", self._replay, ("G",), "Run the greedy policy"))
        if display.presenter.inspectable:
            text = "Inspect a value; again, the next action"
            commands.append(Command("Inspect", display.inspect_next, ("I",), text))
        elif display.presenter.measurable and simulation.steps:
            latest = partial(self._picked, simulation.algorithm.latest_step.state, NONE)
            commands.append(Command("Inspect", latest, ("I",), "The latest backup, in full"))
        if display.inspection or display.replay:
            commands.append(Command("Close", display.close_latest, ("Esc",)))
        if display.inspection:
            return commands + arrow_commands("Inspect", "Another state", display.inspect_beside)
        return commands + move_commands(
            simulation.world, list(simulation.algorithm.moves), self.workspace.move
        )

    def change(self, name: str, value: Any) -> None:
        self.controls.change(name, value)

    def exports(self) -> list[Command]:
        simulation, stem = self.simulation, self.workspace.stem
        theme, files = self.services.preferences.theme, simulation.display.presenter.exports()

        def board() -> Callable[[], Picture]:
            simulation.playback.pause()
            return partial(simulation.picture, theme=theme)

        def gif() -> Write:
            twin, step = simulation.forked(), simulation.steps

            def write(path: Path) -> None:
                twin.seek(step)
                twin.film(theme=theme).save(path)

            return write

        commands = [
            picture_command(self.host, "Board", stem, board),
            self.picture_export("World", simulation.world, Board),
            self.picture_export("Chart", simulation.world, self._chart),
            self.picture_export("Update", simulation.world, simulation.display.card),
            export_command(self.host, stem, Export("Learning as GIF", ".gif", GIF, gif)),
            *(export_command(self.host, stem, export) for export in files),
        ]
        if simulation.method.agent:
            commands.append(Command("Copy the command for this run", self._copy_command))
        return commands

    def update(self, seconds: float) -> bool:
        busy = super().update(seconds)
        rerunning = self.controls.update(self.tasks)
        rerunning |= bool(self.sliders and self.sliders.update(self.tasks))
        assert self.workspace.learn
        if self.workspace.learn is not self.simulation:
            self.tasks.cancel()
            self.simulation = self.workspace.learn
            self._moment = self._next = self.simulation.display.moment()
        simulation = self.simulation
        self.board.follow(simulation.world, self._moment.board)
        busy |= rerunning | simulation.update(seconds, self.host.spare_seconds, self.tasks)
        costly = rerunning or (busy and simulation.world.outcome_count > HUGE)
        keep_pace(self.host, simulation.playback, costly)
        return busy | self.board.moving

    def cell_in(self, room: Rect) -> float:
        beside = self._beside_verdict(room)
        height = verdict_height(self.gui.canvas, Verdict(""), max(100, room.width - 32 - beside))
        height += MARGINS[1] + (0 if beside else 27)
        shown = self._moment.board
        extent = (2, 6) if shown.network else self.board.view.extent
        return fitting_cell(room, extent, (MARGINS[0], height))

    def band(self, presenting: bool) -> tuple[int, int] | None:
        if not self._slots:
            return None
        return (BAND[0], LOW_BAND) if presenting and not self.guide else BAND

    def draw(self, rect: Rect) -> None:
        self._read_run()
        self._slots = self.cards.slots(self.simulation, self._moment, self._shown_chart, self.mask)
        if "Chart" in self.pointed and not any(card.name == "Chart" for card in self._slots):
            self._slots.append(chart_card(self.gui.canvas, self._shown_chart))
        if not self.guide:
            self._slots += self.controls.cards() + (self.sliders.cards() if self.sliders else [])
        strip, room = self.frame(rect)
        draw = partial(self.controls.draw_strip, strip, self.sliders, bool(self.guide))
        self.host.paints.in_turn(self.gui, CARD, strip, draw)
        self._draw_board(room.world)
        self.draw_cards(room, self._slots)
        self.cards.draw_flights(self.board.view, self._moment.stage)

    def _read_run(self) -> None:
        """Read what this frame shows. In a fast run, one frame reads and the next one paints."""
        paints = self.host.paints
        if BOARD not in paints.hurried or paints.due(CARD):
            in_phases = self.host.motion and self.mask.allows_phases
            self._next = self.simulation.display.moment(in_phases)
        if paints.due(BOARD):
            self._moment = self._next
        if paints.due(CHART):
            self._shown_chart = self._chart()

    def _chart(self) -> Chart:
        if self.guide:
            return self.mask.chart(self.simulation.display.chart())
        return chart_with_earlier_runs(self.simulation, self.workspace.recent)

    def _beside_verdict(self, panel: Rect) -> int:
        """Return the width that the legend and the views take beside the verdict, or 0 if below."""
        if panel.width < WIDE or not (self.board.view.shape or self._moment.board.map):
            return 0
        return 660 if panel.width > 1270 else 390

    def _draw_board(self, rect: Rect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        canvas.panel(rect)
        inner = rect.inflate(-20, -14)
        board = self.mask.board(self._moment.board)
        verdict = self.mask.verdict(self._moment.verdict)
        beside = self._beside_verdict(rect)
        width = inner.width - 12 - beside
        top = cut(inner, "top", self._verdict_height(verdict, width)).inflate(-12, 0)
        bar = middle(cut(top, "right", beside), 30) if beside else cut(inner, "bottom", 24, 3)
        # A verdict of one line stands in the middle of its room, level with the views.
        short = canvas.width_of(f"{verdict.headline}    {verdict.reason}", sizes.BODY) < top.width
        drop = (top.height - 20) // 2 if short else -3  # a longer one keeps clear of the board
        draw_verdict(canvas, top.move(0, drop), verdict)
        gui.add(Control("Verdict", top, readable=True))
        draw = partial(self._draw_view_bar, bar.copy(), board, bool(beside))
        self.host.paints.in_turn(gui, CHART, bar, draw)
        if board.caption and board.values is not None:
            lines = len(canvas.wrapped(board.caption, sizes.TINY, inner.width))
            canvas.paragraph(board.caption, cut(inner, "bottom", 16 * min(2, lines)), sizes.TINY)
        self.board.draw(inner, board, self._picked)
        if self._walls and (self.moves_walls or not self.guide):
            self._walls.take_over(inner)
        if board.map and (line := self.board.panels.map_title):
            self.cards.draw_axes_menu(line, self.simulation.display.presenter, board.map)
        if error := self.simulation.playback.error:
            banner(canvas, inner, f"{sentence(error)}\nPress R to start again.", Role.BAD)
        elif board.caption and board.values is None:
            banner(canvas, inner, sentence(board.caption))

    def _verdict_height(self, verdict: Verdict, width: int) -> int:
        """Return the height for the verdict. It only grows in a run, so the board holds still."""
        held = self._verdict_size[0] == width and (
            self.simulation.playback.running or self.gui.held
        )
        before = self._verdict_size[1] if held else 0
        self._verdict_size = width, max(before, verdict_height(self.gui.canvas, verdict, width))
        return self._verdict_size[1]

    def _draw_view_bar(self, rect: Rect, board: Board, one_line: bool) -> None:
        """Draw the choice of views, the legend, and the view's own hint."""
        gui, canvas, display = self.gui, self.gui.canvas, self.simulation.display
        views = display.presenter.views if display.presenter.views[1:] else []
        width = tabs_width(gui, views, sizes.SMALL)
        if views and not gui.commands["Next view"].action:
            place = cut(rect, "right", canvas.width_of(display.view, sizes.SMALL, True) + 4, 16)
            canvas.text(display.view, place.midleft, sizes.SMALL, bold=True)
        elif width + 230 < rect.width:
            place = middle(cut(rect, "right", width, 14), min(26, rect.height))
            tabs(gui, place, views, display.view, display.show, sizes.SMALL)
        elif views:
            choices = [(view, partial(display.show, view)) for view in views]
            place = middle(cut(rect, "right", 124, 12), min(26, rect.height))
            dropdown(self.host, place, "View", display.view, lambda: choices)
        view = self.board.view
        needed = canvas.width_of(view.hint, sizes.TINY) + 10
        under = cut(rect, "bottom", 14) if one_line and view.hint else None
        room = max(0, rect.width - needed) if view.overflows and not under else rect.width
        legend = cut(rect, "right", min(room, legend_width(canvas, board)))
        draw_legend(canvas, legend, board)
        gui.add(Control("Legend", legend, readable=bool(legend)))
        if needed <= (under or rect).width + 1:
            anchor = "midright" if under else "midleft"
            canvas.text(view.hint, getattr(under or rect, anchor), sizes.TINY, Role.MUTED, anchor)

    def _picked(self, state: int, action: int) -> None:
        display = self.simulation.display
        if self.picked and self.mask.asking:
            self.picked(state, action)
        elif derive := display.derivation(state):
            self.simulation.playback.pause()
            self.host.wait_for("Finding the backup", derive, self._show_sums)
        elif not self.guide:
            display.inspect(state, action)

    def _knock(self, strength: float) -> None:
        """Knock the world, and play on slowly enough to see what the agent does about it."""
        self.workspace.knock(strength)
        playback = self.simulation.playback
        if not self.simulation.algorithm.driven_by_hand:
            playback.pace_for(KNOCK_SPEED, 1)
            playback.pause()
            playback.toggle()

    def _show_sums(self, card: Card) -> None:
        height = 26 * len(card.rows)

        def body(rect: Rect) -> None:
            with scrolling(self.gui, "Sums", rect, height) as top:
                place = Rect(rect.x, top, rect.width, height)
                draw_rows(self.gui.canvas, place, card.rows, sizes.BODY, sizes.LABEL)

        self.host.show(Dialog(self.host, card.title, card.sentence, body=body, size=(700, height)))

    def _replay(self) -> None:
        simulation = self.simulation
        simulation.playback.pause()
        route, step = simulation.display.presenter.greedy_route(), simulation.steps
        if route:
            show = partial(setattr, simulation.display, "replay")
            self.host.wait_for(
                "Playing the greedy policy", lambda: GreedyReplay(route(), step), show
            )

    def _copy_command(self) -> None:
        text = self.workspace.command()
        pygame.scrap.put_text(text)
        self.host.show(Dialog(self.host, "Copied to the clipboard", text))
