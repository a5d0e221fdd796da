"""What a lesson hides of a screen while its question is open, and what it points at."""

from dataclasses import dataclass, replace

from playground.presenters.data import PROMPT, Board, Card, Chart, Light, Verdict

HIDDEN = "Hidden until you have answered."


@dataclass(frozen=True)
class Mask:
    """Each method takes what a presenter made, and returns what may be shown."""

    hidden: frozenset[str] = frozenset()  # verdict, values, arrows, chart, update
    upcoming: Board | None = None  # with a move that is shown before its update is made
    blanks: Card | None = None  # in place of the card
    lights: tuple[Light, ...] = ()
    prompts: bool = True  # whether words such as "Press Run" are true

    def board(self, board: Board) -> Board:
        if "values" in self.hidden and not (board.parts or board.weights is not None):
            board = Board(agent=board.agent, move=board.move, trail=board.trail)
        if "arrows" in self.hidden:
            board = replace(board, arrows=None, lights=[], trail=board.trail[:0], tries=None)
        if then := self.upcoming:
            board = replace(board, move=then.move, trail=then.trail, lights=then.lights, marks=())
        return replace(board, lights=[*board.lights, *self.lights]) if self.lights else board

    def card(self, card: Card) -> Card:
        if "update" in self.hidden:
            return Card(HIDDEN, title=card.title)
        return self.blanks or (card if self.prompts else replace(card, prompt=""))

    def chart(self, chart: Chart) -> Chart:
        if "chart" in self.hidden:
            return Chart(chart.title, empty=HIDDEN)
        return replace(chart, guides=()) if self.hidden else chart

    def verdict(self, verdict: Verdict) -> Verdict:
        if self.hidden:
            return Verdict("Your turn.", "The guide has a question.")
        return (
            verdict
            if self.prompts
            else verdict._replace(reason=verdict.reason.removesuffix(PROMPT))
        )
