"""A challenge in the window: scoring the learner's tries, and showing them against par."""

import secrets
from collections.abc import Callable

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.wording import counted
from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.challenges import ScoredTry, entry_of, is_over, scored
from playground.teaching.lessons.figures import Facts, worded
from playground.teaching.lessons.scene import Scene
from playground.teaching.lessons.staging import Stage
from playground.teaching.lessons.tries import foreseen_reply, what_is_missing
from playground.ui.kit.commands import Command
from playground.ui.kit.gui import Control
from playground.ui.kit.widgets import command_button
from playground.ui.screens.lesson.guide import GuideBlock
from playground.ui.screens.lesson.scene_page import ScenePage, shown_copy


class Scorer:
    """The scores at one step. `report` is given each try's score, or None, and a reply to it."""

    def __init__(
        self,
        stage: Stage,
        shown: ScenePage,
        best: float | None,
        report: Callable[[ScoredTry | None, str], object],
    ) -> None:
        assert stage.task and stage.task.score and stage.step.task
        self.stage, self.shown, self._report = stage, shown, report
        self.task, self.score = stage.step.task, stage.task.score
        self.best = best
        self.latest: float | None = None
        self.waiting = False  # a game by hand is over, and the next has not begun
        self._games: list[Facts] = []  # as they ended
        self._game: Simulation | None = None
        self._judged = 0  # the step of that game

    @property
    def by_hand(self) -> bool:
        """Whether the learner plays the games, and no agent is scored."""
        return self.shown.scene.screen == "play"

    def command(self) -> Command:
        """Return the command that scores a try, or begins the next game."""
        if self.by_hand:
            keys = ("Space",) if self.waiting else ()
            return Command("Next game", self._new_game if keys else None, keys, "The next game")
        return Command("Score it", self._score, ("Ctrl+Enter",), "Score this try on fresh runs")

    def update(self) -> None:
        """Follow the games that are played by hand. Starting one again drops them all."""
        if not self.by_hand:
            return
        if (game := self.shown.workspace.play) is not self._game or not game:
            self._games = []
            self._new_game()
        elif not self.waiting and game.steps != self._judged:
            self._judged = game.steps
            if is_over(Facts(self.shown.present), self.score):
                self._end_game(Facts(self.shown.prepare_copy()()))

    def blocks(self) -> list[GuideBlock]:
        return [GuideBlock(100, self._draw)]

    def _new_game(self) -> None:
        start = self.shown.scene.run
        assert isinstance(start, Simulation)
        if len(self._games) >= self.score.seeds:
            self._games = []
        self._game, self._judged = start.restarted(seed=secrets.randbits(32)), 0
        self.shown.workspace.replace(self._game, "play", keep=False)
        self.shown.game_steps = self.score.run.steps if self.score.run else None
        self.waiting = False

    def _end_game(self, facts: Facts) -> None:
        self.waiting = True
        if not facts.meets(self.task.until):
            self._games = []
            self._refuse(facts)
            return
        self._games.append(facts)
        figures = [game.number(self.score.figure) for game in self._games]
        if len(figures) == self.score.seeds:
            self._take(ScoredTry(figures, self._games[0]))
        else:
            self._report(None, f"Your games so far: {', '.join(map(worded, figures))}.")

    def _score(self) -> None:
        start, own = self.stage.scene, self.shown.prepare_copy()
        assert start

        def work() -> tuple[ScoredTry | Facts | str, Scene | None]:
            try:
                found = scored(start, self.task, entry_of(start, own(), self.stage.controls))
            except PlaygroundError as error:
                return str(error), None
            first = found.first.scene if isinstance(found, ScoredTry) and start.run else None
            return found, first and shown_copy(first, plays=True)

        def show(result: tuple[ScoredTry | Facts | str, Scene | None]) -> None:
            found, first = result
            if first and first.run:  # so that the learner can see what was scored
                self.shown.workspace.replace(first.run)
            self._take(found)

        self.shown.page.host.wait_for("Scoring", work, show)

    def _refuse(self, facts: Facts) -> None:
        reason = f"That does not count: {what_is_missing(facts, self.task.until)}."
        self._report(None, foreseen_reply(facts, self.task) or reason)

    def _take(self, found: ScoredTry | Facts | str) -> None:
        if isinstance(found, str):
            self._report(None, f"That does not count: {found}.")
        elif isinstance(found, Facts):
            self._refuse(found)
        else:
            self.latest = found.score
            if self.best is None or self.score.is_better(found.score, self.best):
                self.best = found.score
            low, high = worded(min(found.figures)), worded(max(found.figures))
            gap = worded(float(f"{abs(found.score - self.score.par):.4g}"))
            reply = f"That misses par by {gap}."
            if low != high:
                runs = counted(len(found.figures), "game" if self.by_hand else "run")
                reply += f" The {runs} gave {low} to {high}."
            self._report(found, foreseen_reply(found.first, self.task) or reply)

    def _draw(self, rect: Rect) -> None:
        gui, score = self.shown.page.gui, self.score
        canvas = gui.canvas
        self._draw_button(cut(rect, "top", 28, 6))
        title, line = score.aim, cut(rect, "top", 16, 3)
        size = canvas.fitting_size(title, sizes.SMALL, line.width, 9)
        canvas.text(title, line.midleft, size, Role.MUTED, width=line.width)
        row = cut(rect, "top", 42, 6)
        if (runs := score.seeds) > 1 and (self.shown.scene.run or score.agent):
            kind = "games in a row" if self.by_hand else "fresh runs, each with its own seed"
            gui.add(
                Control("Score", row, tip=f"A score is the mean of {runs} {kind}.", readable=True)
            )
        numbers = {"Latest": self.latest, "Your best": self.best, "Par": score.par}
        for (label, value), place in zip(numbers.items(), columns(row, 3, 6), strict=True):
            good = label != "Par" and value is not None and score.meets_par(value)
            canvas.box(
                place, canvas.theme.mix(Role.PANEL, Role.GOOD, 0.15) if good else Role.RAISED
            )
            canvas.text(label, (place.centerx, place.y + 11), sizes.TINY, Role.TEXT, "center")
            text = "–" if value is None else worded(value)
            spot = place.centerx, place.y + 29
            canvas.text(text, spot, sizes.LARGE, anchor="center", bold=True, width=place.width)

    def _draw_button(self, place: Rect) -> None:
        """Draw the button, or while a game is under way, how far the games have come."""
        gui, score, played = self.shown.page.gui, self.score, len(self._games)
        canvas, runs = gui.canvas, score.seeds
        if self.by_hand and not self.waiting:
            length = (
                f", step {self._judged} of {score.run.steps}"
                if score.run and score.run.steps
                else ""
            )
            canvas.text(
                f"Game {played + 1} of {runs}{length}", place.center, sizes.LABEL, anchor="center"
            )
        else:
            label = "Play again" if self.by_hand and played in (0, runs) else ""
            command_button(gui, place, self.command().name, "primary", label)
