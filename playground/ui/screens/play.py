"""The Play page: one key press is one step, against the best possible score."""

from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.presenters.game import Game, game_of
from playground.presenters.roles import Role
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Command
from playground.ui.kit.widgets import button, command_button, figures, scrolling
from playground.ui.screens.common.board import (
    BoardControl,
    camera_commands,
    move_commands,
    show_chart,
)
from playground.ui.screens.common.page import Page
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace


class PlayPage(Page):
    board: BoardControl

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self.board = BoardControl(self.host, self.simulation.world)

    @property
    def simulation(self) -> Simulation:
        assert self.workspace.play
        return self.workspace.play

    def rules(self) -> str:
        return self.simulation.rules

    def commands(self) -> list[Command]:
        return [
            *move_commands(list(self.simulation.algorithm.moves), self.workspace.move),
            Command("Start again", self._give_up, ("R",), "Start this game again"),
            *camera_commands(self.board.view),
        ]

    def exports(self) -> list[Command]:
        return [
            self.picture_export("Board", self.simulation.world, lambda: self._game().board),
            self.picture_export("Chart", self.simulation.world, lambda: self._game().chart),
        ]

    def update(self, seconds: float) -> bool:
        simulation = self.simulation
        busy = super().update(seconds)
        self.board.follow(simulation.world)
        busy |= simulation.playback.update(seconds, self.host.spare_seconds, self.tasks)
        return busy | simulation.display.update_limits(self.tasks) | self.board.moving

    def draw(self, rect: Rect) -> None:
        main, side, bar = self.frame(rect)
        canvas, game = self.gui.canvas, self._game()
        self.simulation.playback.animate(game.board, drives=not self.mask.scripted)
        self.board.draw(canvas.panel(main), self.mask.board(game.board), self._clicked)
        line = canvas.panel(bar)
        if self.guide:  # which has taken the place of the score
            score = f"Step {game.steps} · Total reward {game.score}"
            score = "" if self.mask.asking or "verdict" in self.mask.hidden else score
            sentence = game.sentence if self.simulation.steps else ""
            game = game._replace(
                result=score, sentence="" if "update" in self.mask.hidden else sentence
            )
        result = canvas.text(game.result, line.midright, sizes.LABEL, Role.AGENT, "midright", True)
        room = line.width - result.width - 10
        size = canvas.fitting_size(game.sentence, sizes.BODY, room, sizes.TINY)
        canvas.text(game.sentence, line.midleft, size, width=room)
        if side:
            chart = cut(side, "bottom", side.height * 0.36, sizes.GAP)
            show_chart(self.host, chart, lambda: game.chart)
            self._draw_score(canvas.panel(side, "Your score"), game)

    def _game(self) -> Game:
        return game_of(self.simulation.algorithm, self.simulation.display.metrics)

    def _give_up(self) -> None:
        """The unfinished game does not count."""
        self.workspace.replace(self.simulation.in_level(self.simulation.world), "play")

    def _clicked(self, state: int, action: int) -> None:
        agent = self._game().board.agent
        if self.picked and self.mask.asking:
            self.picked(state, action)
        elif agent and state == agent[0] and action >= 0 and self.gui.commands["Action 1"].action:
            self.workspace.move(action)

    def _draw_score(self, rect: Rect, game: Game) -> None:
        gui, names = self.gui, self.simulation.algorithm.moves[:100]
        gui.canvas.text(game.score, cut(rect, "top", 46).midleft, 32, Role.AGENT, bold=True)
        figures(gui, cut(rect, "top", 48, 8), game.figures)
        again, half = cut(rect, "bottom", sizes.ROW, 8), rect.width // 2
        with scrolling(gui, "Actions", rect, 36 * ((len(names) + 1) // 2)) as top:
            for action, name in enumerate(names):
                place = Rect(rect.x + action % 2 * (half + 3), top + action // 2 * 36, half - 3, 30)
                label = f"{name}  (key {action + 1})" if action < 9 and len(name) < 7 else name
                button(gui, place, label, partial(self.workspace.move, action), name=name)
        command_button(gui, again, "Start again")
