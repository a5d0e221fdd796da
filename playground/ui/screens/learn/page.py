"""The Learn page: the board, the update, the chart and the transport."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from pygame import Rect

from playground.agents.records import NONE
from playground.core.wording import sentence
from playground.drawing import sizes
from playground.drawing.card import draw_card, draw_rows, draw_verdict, verdict_height
from playground.drawing.layout import cut
from playground.drawing.legend import draw_legend, legend_width
from playground.drawing.pictures import Picture
from playground.files.outputs import GIF, write_outputs
from playground.presenters.data import Board, Card, Chart
from playground.presenters.presenter import Export
from playground.presenters.roles import Role
from playground.simulation.film import film_so_far
from playground.simulation.greedy_replay import GreedyReplay
from playground.simulation.live_metrics import HUGE
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Command, arrow_commands
from playground.ui.kit.dialogs import Dialog, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.notices import banner
from playground.ui.kit.widgets import command_button, scrolling, tabs, tabs_width
from playground.ui.screens.common.board import (
    BoardControl,
    camera_commands,
    move_commands,
    show_chart,
)
from playground.ui.screens.common.exports import Write, export_command, picture_command
from playground.ui.screens.common.layout import BOARD, CARD, CHART, parts
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.transport import draw_transport, keep_pace, transport_commands
from playground.ui.screens.learn.labs import LAB_PANELS
from playground.ui.screens.learn.panel import AgentPanel
from playground.ui.services import Services
from playground.ui.state.earlier_runs import chart_with_earlier_runs
from playground.ui.state.workspace import Workspace


class LearnPage(Page):
    can_present = True
    board: BoardControl

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        assert workspace.learn
        self.simulation: Simulation = workspace.learn
        self.panel = LAB_PANELS.get(self.simulation.method.name, AgentPanel)(self.host, workspace)
        self._moment = self._next = self.simulation.display.moment()
        self.board = BoardControl(self.host, self.simulation.world, self._moment.board)

    def rules(self) -> str:
        return self.simulation.rules

    def commands(self) -> list[Command]:
        simulation, display = self.simulation, self.simulation.display
        commands = [
            *transport_commands(simulation.playback, self.presenting),
            *self.panel.commands(),
            Command("Next view", display.next_view, ("V",), "The next view"),
            *camera_commands(self.board.view),
        ]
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
        return commands + move_commands(list(simulation.algorithm.moves), self.workspace.move)

    def change(self, name: str, value: Any) -> None:
        self.panel.change(name, value)

    def exports(self) -> list[Command]:
        simulation, stem = self.simulation, self.workspace.stem
        theme, files = self.services.preferences.theme, simulation.display.presenter.exports()

        def board() -> Callable[[], Picture]:
            simulation.playback.pause()
            return partial(simulation.picture, theme=theme)

        def gif() -> Write:
            film = partial(film_so_far, simulation.forked(), simulation.steps, theme)
            return lambda path: write_outputs((path, GIF, film()))

        commands = [
            picture_command(self.host, "Board", stem, board),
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
        rerunning = self.panel.update(self.tasks)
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

    def draw(self, rect: Rect) -> None:
        canvas = self.gui.canvas
        if self.presenting and not self.guide:
            draw_transport(self.host, cut(rect, "bottom", sizes.BAR, 6), self.simulation.playback)
            card = cut(rect, "bottom", 96, 6)
            self._draw_board(rect)
        else:
            main, side, bar = self.frame(rect)
            draw_transport(self.host, bar, self.simulation.playback)
            if side:
                self.host.paints.in_turn(
                    self.gui, CHART, side, lambda: self.panel.draw(canvas.panel(side))
                )
            board, card, chart = parts(main, self.board.view.extent, 410 if self.guide else 0)
            self._draw_board(board)
            show_chart(self.host, chart, self._chart)
        self.host.paints.in_turn(
            self.gui,
            BOARD,
            card,
            lambda: draw_card(canvas, card, self.mask.card(self._moment.card)),
        )
        self.gui.add(Control("Update", card, readable=True))

    def _chart(self) -> Chart:
        if self.guide:
            return self.mask.chart(self.simulation.display.chart())
        return chart_with_earlier_runs(self.simulation, self.workspace.recent)

    def _draw_board(self, rect: Rect) -> None:
        gui, canvas, display = self.gui, self.gui.canvas, self.simulation.display
        inner = canvas.panel(rect).inflate(0, 6)
        # In a fast run, one frame reads the next moment, and the one after it paints that.
        hurried = BOARD in self.host.paints.hurried
        if not hurried or self.host.paints.due(CARD):
            self._next = display.moment()
        if not hurried or self.host.paints.due(BOARD):
            self._moment = self._next
        board, verdict = (
            self.mask.board(self._moment.board),
            self.mask.verdict(self._moment.verdict),
        )
        details = "Details" in gui.commands and not self.presenting
        width = inner.width - (68 if details else 0)
        top = cut(inner, "top", verdict_height(canvas, verdict, width))
        if details:
            place = Rect(top.right - 62, top.y - 3, 68, 24)
            command_button(gui, place, "Details", "chosen" if self.panel.details else "flat")
        top.width = width
        if not self.presenting:
            bar = cut(inner, "bottom", 24, 3)
            self.host.paints.in_turn(gui, CHART, bar, partial(self._draw_view_bar, bar, board))
        draw_verdict(canvas, top, verdict)
        gui.add(Control("Verdict", top, readable=True))
        if board.caption and board.values is not None:
            canvas.paragraph(board.caption, cut(inner, "bottom", 16), sizes.TINY)
        self.board.draw(inner, board, self._picked)
        if error := self.simulation.playback.error:
            banner(canvas, inner, f"{sentence(error)}\nPress R to start again.", Role.BAD)
        elif board.caption and board.values is None:
            banner(canvas, inner, sentence(board.caption))

    def _draw_view_bar(self, rect: Rect, board: Board) -> None:
        """Which numbers the board shows, and what its colours mean."""
        gui, canvas, display = self.gui, self.gui.canvas, self.simulation.display
        views = display.presenter.views if display.presenter.views[1:] else []
        if views and not gui.commands["Next view"].action:
            canvas.text(display.view, cut(rect, "left", 110).midleft, sizes.SMALL, Role.MUTED)
        elif tabs_width(gui, views, sizes.SMALL) + 250 < rect.width:
            tabs(gui, rect, views, display.view, display.show, sizes.SMALL)
        elif views:
            choices = [(view, partial(display.show, view)) for view in views]
            dropdown(self.host, cut(rect, "left", 124, 4), "View", display.view, lambda: choices)
        view = self.board.view
        needed = canvas.width_of(view.hint, sizes.TINY) + 10
        room = max(0, rect.width - needed) if view.overflows else rect.width
        legend = cut(rect, "right", min(room, legend_width(canvas, board)))
        draw_legend(canvas, legend, board)
        gui.add(Control("Legend", legend, readable=bool(legend)))
        if needed <= rect.width + 1:
            canvas.text(view.hint, rect.center, sizes.TINY, Role.MUTED, "center")

    def _picked(self, state: int, action: int) -> None:
        display = self.simulation.display
        if self.picked and self.mask.asking:
            self.picked(state, action)
        elif derive := display.derivation(state):
            self.simulation.playback.pause()
            self.host.wait_for("Finding the backup", derive, self._show_sums)
        elif not self.guide:
            display.inspect(state, action)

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
            self.host.wait_for("Following the arrows", lambda: GreedyReplay(route(), step), show)

    def _copy_command(self) -> None:
        text = self.workspace.command()
        pygame.scrap.put_text(text)
        self.host.show(Dialog(self.host, "Copied to the clipboard", text))
