"""The Play page: one key press is one step, against the best possible score."""

import math
from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.data import Board, Verdict
from playground.presenters.game import Game, game_of
from playground.presenters.roles import Role
from playground.simulation.simulation import Simulation
from playground.ui.kit.commands import Command
from playground.ui.kit.widgets import button, command_button, figures, scrolling
from playground.ui.screens.common.board import (
    BoardControl,
    camera_commands,
    chart_card,
    has_points,
    move_commands,
)
from playground.ui.screens.common.layout import BAND, CardSlot
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.strip import middle, strip_row
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace
from playground.worlds.grid_map import DIRECTIONS


class PlayPage(Page):
    """The page on which a person plays the level by hand."""

    board: BoardControl
    buttons: tuple[str, ...] = ("Start again",)  # the commands on the strip

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self.board = BoardControl(self.host, self.simulation.world)
        self.board.knock = self._knock

    @property
    def simulation(self) -> Simulation:
        assert self.workspace.play
        return self.workspace.play

    def rules(self) -> str:
        return self.simulation.rules

    def commands(self) -> list[Command]:
        return [
            *move_commands(
                self.simulation.world, list(self.simulation.algorithm.moves), self._move
            ),
            Command("Start again", self._give_up, ("R",), "Start this game again"),
            *camera_commands(self.board.view),
            *self.board.knock_commands(),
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

    def band(self, presenting: bool) -> tuple[int, int] | None:
        return None if self.guide else BAND

    def draw(self, rect: Rect) -> None:
        (strip, room), canvas, game = self.frame(rect), self.gui.canvas, self._game()
        self._draw_strip(strip_row(self.gui, strip), game)
        self._animate(game.board)
        self.board.draw(canvas.panel(room.world), self.mask.board(game.board), self._clicked)
        if not self.guide:
            self.draw_cards(room, self._cards(game))

    def _cards(self, game: Game) -> list[CardSlot]:
        return [
            CardSlot("Score", partial(self._draw_score, game), (260, 140), 3),
            CardSlot("Moves", self._draw_actions, (320, 140), 2),
            *([chart_card(self.gui.canvas, game.chart)] if has_points(game.chart) else []),
        ]

    @property
    def _prompt(self) -> str:
        """The words that a lesson puts in the place of a hidden sentence."""
        return " ".join(self.mask.verdict(Verdict(""))).strip()

    def _in_lesson(self, game: Game) -> Game:
        """Return the game as the strip tells it in a lesson, which has no card for the score."""
        score = f"Step {game.steps} · Total reward {game.score}"
        score = "" if self.mask.asking or "verdict" in self.mask.hidden else score
        told = self.simulation.steps and "update" not in self.mask.hidden
        return game._replace(result=score, sentence=(game.sentence if told else "") or self._prompt)

    def _draw_strip(self, line: Rect, game: Game) -> None:
        canvas = self.gui.canvas
        if self.guide:
            game = self._in_lesson(game)
        else:
            for name in self.buttons:
                command_button(self.gui, middle(cut(line, "left", 106, 8)), name)
        line = line.inflate(-12, 0)
        result = canvas.text(game.result, line.midright, sizes.LABEL, Role.ACCENT, "midright", True)
        room = line.width - result.width - 10
        size = canvas.fitting_size(game.sentence, sizes.BODY, room, sizes.TINY)
        rows = len(canvas.wrapped(game.sentence, size, room)[:2])
        place = Rect(line.x, 0, room, rows * sizes.line_height(size))
        canvas.paragraph(game.sentence, place.move_to(centery=line.centery), size, Role.TEXT)

    def _animate(self, board: Board) -> None:
        self.simulation.playback.animate(board, drives=not self.mask.scripted)

    def _move(self, action: int) -> None:
        self.workspace.move(action)

    def _knock(self, strength: float) -> None:
        self.workspace.knock(strength)

    def _game(self) -> Game:
        return game_of(self.simulation.algorithm, self.simulation.display.metrics)

    def _give_up(self) -> None:
        """Start a new game, without counting the unfinished one."""
        self.workspace.replace(self.simulation.in_level(self.simulation.world), "play")

    def _clicked(self, state: int, action: int) -> None:
        if self.picked and self.mask.asking:
            self.picked(state, action)
        elif action >= 0 and state == self._state and self.gui.commands["Action 1"].action:
            self._move(action)

    @property
    def _state(self) -> int | None:
        """The state that the player is shown in."""
        agent = self._game().board.agent
        return agent[0] if agent else None

    def _draw_score(self, game: Game, card: Rect) -> None:
        rect = self.gui.canvas.panel(card, "Your score")
        self.gui.canvas.text(game.score, cut(rect, "top", 46).midleft, 32, Role.ACCENT, bold=True)
        figures(self.gui, rect, game.figures)

    def _draw_actions(self, card: Rect) -> None:
        gui, names = self.gui, self.simulation.algorithm.moves[:100]
        rect = gui.canvas.panel(card, "Your next move")
        halves, rows = columns(rect, 2, 6), max(1, math.ceil(len(names) / 2))
        pitch = min(90, max(40, (rect.height + 6) // rows))
        short = all(len(name) <= 10 for name in names)
        with scrolling(gui, "Actions", rect, pitch * rows - 6) as top:
            for action, name in enumerate(names):
                half = halves[action % 2]
                place = Rect(half.x, top + action // 2 * pitch, half.width, pitch - 6)
                label = f"{name}  (key {action + 1})" if action < 9 and short else name
                if (grid := self.simulation.world.grid_map) and grid.numbered:
                    label = f"{name}: {DIRECTIONS[grid.directions[action]]}"
                button(gui, place, label, partial(self._move, action), name=name)
