"""What a lesson hides of a screen while its question is open, and what it points at."""

from dataclasses import dataclass, replace

import numpy as np

from playground.presenters.data import (
    BY_HAND,
    Board,
    Card,
    Chart,
    Light,
    Pseudocode,
    Verdict,
)

HIDDEN = "Hidden for now."


@dataclass(frozen=True)
class Mask:
    """A filter that takes what a presenter made, and returns what a lesson lets be shown."""

    hidden: frozenset[str] = frozenset()  # values, arrows, verdict, chart, update, limits
    asking: bool = False  # a question is open
    upcoming: Board | None = None  # with a move that is shown before its update is made
    blanks: Card | None = None  # in place of the card
    lights: tuple[Light, ...] = ()
    scripted: bool = False  # the moves by hand were the lesson's, and not the learner's
    prompts: bool = True  # whether words such as "Press Run" are true

    def board(self, board: Board) -> Board:
        if "values" in self.hidden and board.values is not None and board.weights is None:
            unknown = np.full(len(board.values), np.nan)
            tries = board.tries if board.arms else None  # an arm's pulls say nothing of its value
            board = replace(board, values=unknown, q=None, tries=tries, marks=(), terrain=True)
        if self.hidden & {"values", "arrows"}:
            board = replace(board, network=None)
        if board.parts:
            board = replace(board, parts=[self._part(part) for part in board.parts])
        if arms := board.arms:
            if "values" in self.hidden:
                arms = arms._replace(uncertainty=None, baseline=None, true_means=None)
            if self.hidden & {"values", "arrows"}:
                arms = arms._replace(chances=None)
            board = replace(board, arms=arms)
        if "arrows" in self.hidden:
            board = replace(board, arrows=None, lights=[], trail=board.trail[:0], tries=None)
            board.map = board.map and replace(board.map, preferences=None)
        if then := self.upcoming:
            board = replace(board, move=then.move, trail=then.trail, lights=then.lights, marks=())
        if "update" in self.hidden:
            board = replace(board.without_card(), lights=[])
        return replace(board, lights=[*board.lights, *self.lights]) if self.lights else board

    def card(self, card: Card) -> Card:
        if "update" in self.hidden:
            return Card(HIDDEN, title=card.title)
        card = self.blanks or card
        if self.scripted:
            card = replace(card, sentence=card.sentence.replace(" you chose ", " it chose ", 1))
        return card if self.prompts else replace(card, prompt="")

    def pseudocode(self, pseudocode: Pseudocode | None) -> Pseudocode | None:
        """Return nothing while a question is open, since the lines may hold its answer."""
        if not pseudocode or self.asking or "update" in self.hidden:
            return None
        if not self.scripted:
            return pseudocode
        lines = [
            line._replace(text=line.text.replace(BY_HAND, "the action that the lesson picks"))
            for line in pseudocode.lines
        ]
        return pseudocode._replace(lines=lines)

    @property
    def allows_phases(self) -> bool:
        """Whether a step may play in phases, whose numbers fly off the board and into the card."""
        return not (self.asking or self.hidden & {"values", "arrows", "update"})

    def chart(self, chart: Chart) -> Chart:
        if "chart" in self.hidden:
            return Chart(chart.title, empty=HIDDEN)
        return self._unlimited(chart) if self._hides_limits else chart

    def verdict(self, verdict: Verdict) -> Verdict:
        if self.asking:
            return Verdict("Your turn.", "The guide has a question.")
        if self.hidden & {"values", "verdict"}:
            return Verdict("")
        return verdict if self.prompts else verdict.without_prompt()

    def _part(self, part: Board | Chart) -> Board | Chart:
        if isinstance(part, Board):
            return Mask(self.hidden).board(part)
        return self._unlimited(part) if self._hides_limits else part

    @property
    def _hides_limits(self) -> bool:
        return self.asking or "limits" in self.hidden

    @staticmethod
    def _unlimited(chart: Chart) -> Chart:
        """Return the chart without the lines that show where learning will end."""
        return replace(chart, guides=(), series=[each for each in chart.series if not each.limit])
