"""The greedy policy, played back on the board with no exploring and no learning."""

from itertools import accumulate

from playground.agents.memory import Transition
from playground.drawing import theme
from playground.drawing.board import Board, Move
from playground.drawing.boards import path_trail
from playground.drawing.card import Card
from playground.planning.rollout import Rollout
from playground.wording import number

PACE, LONGEST = 6, 7  # steps a second, and the seconds that a long path is squeezed into
STUCK = "It is stuck in a state that it can never leave."
VERDICTS = {
    "end": "It reached an ending.",
    "loop": "It goes round in a loop, from which it can reach no ending.",
    "limit": "It was cut by the step limit.",
}


class Ghost:
    def __init__(self, path: Rollout) -> None:
        self.path, self._at = path, 0.0
        self._trail, self._totals = path_trail(path), [*accumulate(path.rewards, initial=0.0)]

    def update(self, seconds: float) -> bool:
        steps = len(self.path.rows)
        self._at = min(steps, self._at + seconds * max(PACE, steps / LONGEST))
        return self._at < steps

    def haunt(self, board: Board) -> None:
        """Puts the replay in the place of the learning agent."""
        path = self.path
        board.lights, board.marks, board.boxes, board.move = [], (), (), None
        board.agent, board.trail = (path.states[0], path.points[0]), self._trail[:0]
        if path.rows:
            k = min(int(self._at), len(path.rows) - 1)
            step = Transition(path.states[k], path.actions[k], path.rewards[k], path.states[k + 1])
            step = step._replace(point=path.points[k], next_point=path.points[k + 1])
            board.move = Move(step, path.rows[k], self._at - k)
            board.trail = self._trail[max(0, k - 2000) : k + 1]

    def card(self) -> Card:
        path, done = self.path, int(self._at)
        verdict = "It follows the arrows, with no exploring and no learning."
        if done == len(path.rows):
            verdict = STUCK if path.stuck else VERDICTS[path.outcome]
        rows = [
            ("steps", [(f"{done:,}", theme.AGENT)]),
            ("return", [(number(self._totals[done]), theme.AGENT)]),
        ]
        return Card(
            verdict,
            rows=rows,
            note="Run or Step goes on with the learning.",
            title="The greedy policy",
        )
