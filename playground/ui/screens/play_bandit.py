"""The Play page of a bandit. Nothing here reads the true means until the game has ended."""

from functools import partial

from pygame import Rect

from playground.core.wording import number
from playground.presenters.bandit import ESTIMATES
from playground.presenters.bandit_game import PULLS, Standings, standings_of
from playground.presenters.boards import EXACT
from playground.presenters.data import Board, Chart, Figure, Series
from playground.presenters.game import Game
from playground.presenters.roles import Role
from playground.runs.metrics import Metrics
from playground.runs.run import Run
from playground.runs.statistics import RETURN
from playground.ui.kit.commands import Command, command_group
from playground.ui.kit.widgets import figures
from playground.ui.screens.common.board import chart_card
from playground.ui.screens.common.layout import CardSlot
from playground.ui.screens.play import PlayPage

HOW = "You have {} pulls. Click an arm, or press its number."
DIGITS = "1234567890"


class BanditPlayPage(PlayPage):
    """The page on which a person pulls the arms, and is then compared with the agents."""

    buttons = "New game", "End the game"
    _ended: tuple[Run, Standings] | None = None

    @property
    def _run(self) -> Run:
        assert isinstance(self.simulation.algorithm, Run)
        return self.simulation.algorithm

    @property
    def _pulls(self) -> int:
        return self.game_steps or PULLS

    @property
    def _standings(self) -> Standings | None:
        """The result, once the game on screen is over."""
        return self._ended[1] if self._ended and self._ended[0] is self._run else None

    @property
    def _state(self) -> int:
        return int(self._run.episode.state)

    def commands(self) -> list[Command]:
        digits = DIGITS[: len(self._run.moves)]
        end = self._end if self._run.steps and not self._standings else None
        return [
            *command_group("Action", digits, f"1 to {digits[-1]}", "Pull that arm", self._move),
            Command("New game", self.workspace.new_game, ("R",), "Start a game with new arms"),
            Command("Start again", self.workspace.new_game, help="Start a game with new arms"),
            Command("End the game", end, ("E",), "End the game now, and show the true means"),
        ]

    def update(self, seconds: float) -> bool:
        busy = super().update(seconds)
        if self._run.steps >= self._pulls and not self._standings:
            self._end()
        return busy

    def _game(self) -> Game:
        run, standings, display = self._run, self._standings, self.simulation.display
        board = display.presenter.board(EXACT if standings else ESTIMATES, Metrics())
        score, pulls = number(run.counts.reward), f"{run.steps} of {self._pulls}"
        if standings:
            return Game(
                board, standings.sentence, "", score, pulls, standings.figures, standings.chart
            )
        sentence = display.card().sentence if run.steps else HOW.format(self._pulls)
        hidden = Figure("Regret", "at the end", "It would give the true means away.")
        rewards = Series(run.curve.episodes, run.curve.means[:, RETURN], Role.AGENT, style="points")
        chart = Chart(
            "Your rewards", [rewards], x_label="pull", empty="No arm has been pulled yet."
        )
        return Game(board, sentence, "", score, pulls, [Figure("Pulls", pulls), hidden], chart)

    def _in_lesson(self, game: Game) -> Game:
        mask = self.mask
        hidden = mask.asking or "update" in mask.hidden or (mask.scripted and not self._run.steps)
        return game._replace(sentence=self._prompt) if hidden else game

    def _cards(self, game: Game) -> list[CardSlot]:
        score = CardSlot("Score", partial(self._draw_score, game), (260, 140), 3)
        return [score, chart_card(self.gui.canvas, game.chart)._replace(least=(480, 140))]

    def _draw_score(self, game: Game, card: Rect) -> None:
        if self._standings:
            figures(self.gui, self.gui.canvas.panel(card, "Regret: less is better"), game.figures)
        else:
            super()._draw_score(game, card)

    def _animate(self, board: Board) -> None:
        self.simulation.playback.animate(board, drives=False)

    def _move(self, action: int) -> None:
        if self.simulation.playback.position < self._pulls and not self._standings:
            self.workspace.move(action)

    def _end(self) -> None:
        self.simulation.playback.pause()
        self._ended = self._run, standings_of(self._run)
