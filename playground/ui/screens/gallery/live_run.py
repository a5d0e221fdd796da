"""The agent that learns on the first screen."""

import math
from dataclasses import replace

from pygame import Rect

from playground.core.wording import counted
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.views import view_for
from playground.presenters.boards import VALUES
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.runs.metrics import Metrics
from playground.simulation.simulation import Simulation

LEVEL = "shipped:cliff-walk"
EPISODES = 300  # of learning, after which it plays one more, slowly and without exploring
SLOW, FAST = 7, 500  # steps a second
SPEEDING_UP = 3.5  # seconds in which the speed grows e times


class LiveRun:
    """A real run of Q-learning on the cliff, which speeds up, and ends on its greedy route.

    It is slow enough for plain Python, so it never compiles, and once it has ended it is still.
    """

    def __init__(self) -> None:
        self.simulation = Simulation(LEVEL, "q-learning", alpha=0.5)
        self._view = view_for(self.simulation.world)
        self._seconds = 0.0
        self._steps_due = 0.0  # the part of a step that is due
        self._board, self._words = self._board_and_words()

    @property
    def finished(self) -> bool:
        """Whether it has played all of its episodes."""
        return self.simulation.rounds > EPISODES

    def update(self, seconds: float) -> None:
        """Take the steps that are due after so many more seconds."""
        if self.finished:
            return
        self._seconds += seconds
        run, learning = self.simulation.algorithm, self.simulation.rounds < EPISODES
        growth = math.exp(min(self._seconds / SPEEDING_UP, math.log(FAST / SLOW)))
        steps, self._steps_due = divmod(
            self._steps_due + seconds * SLOW * (growth if learning else 1), 1
        )
        if steps:
            if not learning:
                run.tune({"epsilon": 0.0})
            run.advance(int(steps), EPISODES if learning else EPISODES + 1)
            self._board, self._words = self._board_and_words()
        if move := self._board.move:
            self._board.move = move._replace(
                progress=1 if steps > 1 or self.finished else self._steps_due
            )

    def draw(self, canvas: Canvas, rect: Rect, motion: bool) -> None:
        """Draw the board, under a line that says how far the run has come."""
        rows, columns = self._view.proportions
        width = min(rect.width, (rect.height - 26) * columns / rows)
        area = Rect(0, 0, width, width * rows / columns + 26)
        area.midright = rect.midright
        line, live = cut(area, "top", 20, 6), motion and not self.finished
        canvas.disc(cut(line, "left", 14, 4).center, 4, Role.AGENT if live else Role.LINE)
        state = "live" if live else "finished" if self.finished else "paused"
        title = canvas.text(f"Q-learning, {state}", line.midleft, sizes.LABEL, bold=True)
        cut(line, "left", title.width + 10)
        canvas.text(self._words, line.midleft, sizes.LABEL, Role.MUTED, width=line.width)
        self._view.draw(canvas, area, replace(self._board, motion=live, clock=self._seconds))

    def _board_and_words(self) -> tuple[Board, str]:
        """Return the board of this step, and the words that go above it."""
        presenter, episodes = self.simulation.display.presenter, self.simulation.rounds
        board = replace(presenter.board(VALUES, Metrics()), unlabelled=True, lights=[])
        if episodes < EPISODES:
            return board, f"Episode {episodes + 1}. Each arrow is its best guess so far."
        if not self.finished:
            return board, "Now it follows its arrows, and no longer explores."
        steps = counted(len(board.episodes()[1]), "step")
        return board, f"After {EPISODES} episodes, its route takes {steps}."
