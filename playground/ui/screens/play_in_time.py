"""The Play page of a world that runs in real time, where a held key keeps pushing."""

from pygame import Rect

from playground.agents.records import NONE
from playground.drawing.layout import cut
from playground.presenters.data import Board, Move
from playground.presenters.game import Game
from playground.ui.kit.commands import Command
from playground.ui.kit.widgets import tabs, tabs_width
from playground.ui.screens.common.board import move_commands
from playground.ui.screens.common.strip import middle
from playground.ui.screens.play import PlayPage
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace

PACES = {"By turns": 0, "Slow": 0.2, "Half speed": 0.5, "Real time": 1}  # shares of real time
PAUSE_AFTER_GAME = 0.6  # seconds, in which a late key does not start another
HOW = "Tap or hold ← and → to push. With no key, the pushes cancel."


class TimedPlayPage(PlayPage):
    """The page on which a person plays against the clock. With no key, the actions take turns."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self._pace = "Slow"
        self._running = False
        self._steps_due = 0.0  # steps
        self._keys_ignored_until = 0.0
        self._tapped = False  # a key has been pressed since the last step
        self._pressed = 0  # the action of the latest key
        self._idle, self._idle_steps = False, 0  # no key made the last step, and so shows no push

    def commands(self) -> list[Command]:
        commands = [*super().commands(), Command("Next pace", self._next_pace, ("V",), "The pace")]
        if not PACES[self._pace]:
            return commands
        moves = {each.name for each in self._move_commands()}
        pause = Command("Pause", self._pause, ("Space",), "Pause; an arrow goes on")
        return [*(c._replace(repeats=c.repeats and c.name not in moves) for c in commands), pause]

    def update(self, seconds: float) -> bool:
        if self.host.overlays:
            self._pause()
        if self._running:
            rate = PACES[self._pace] * self.simulation.world.real_time
            self._steps_due = min(2, self._steps_due + seconds * rate)
            if self._steps_due >= 1:
                self._steps_due -= 1
                super()._move(self._next_action())
        games = self.simulation.rounds
        busy = super().update(seconds)
        if self.simulation.rounds > games:
            self._pause()
            self._keys_ignored_until = self.host.clock + PAUSE_AFTER_GAME
        return busy or self._running

    def _next_action(self) -> int:
        tapped, self._tapped = self._tapped, False
        held = self.host.held_command in {each.name for each in self._move_commands()}
        self._idle = not (tapped or held)
        if not self._idle:
            return self._pressed
        self._idle_steps += 1
        return self._idle_steps % len(self.simulation.algorithm.moves)

    def _move_commands(self) -> list[Command]:
        return move_commands(self.simulation.world, [*self.simulation.algorithm.moves], self._move)

    def _move(self, action: int) -> None:
        if not PACES[self._pace]:
            super()._move(action)
        elif self.host.clock >= self._keys_ignored_until:
            self._tapped, self._pressed = True, action
            self._go_on()

    def _knock(self, strength: float) -> None:
        super()._knock(strength)
        self._go_on()

    def _go_on(self) -> None:
        if PACES[self._pace] and not self._running:
            self._running, self._steps_due = True, 1.0

    def _pause(self) -> None:
        self._running = self._tapped = False

    def _set_pace(self, pace: str) -> None:
        self._pace = pace
        self._pause()

    def _next_pace(self) -> None:
        paces = [*PACES]
        self._set_pace(paces[(paces.index(self._pace) + 1) % len(paces)])

    def _give_up(self) -> None:
        self._pause()
        super()._give_up()

    def _animate(self, board: Board) -> None:
        super()._animate(board)
        if board.move and PACES[self._pace]:
            step = board.move.step._replace(action=NONE) if self._idle else board.move.step
            board.move = Move(step, board.move.row, min(1, self._steps_due) if self._running else 1)

    def _draw_strip(self, line: Rect, game: Game) -> None:
        place = middle(cut(line, "right", tabs_width(self.gui, [*PACES]), 8))
        tabs(self.gui, place, [*PACES], self._pace, self._set_pace)
        if PACES[self._pace]:
            game = game._replace(sentence="" if game.result else HOW)
        super()._draw_strip(line, game)
