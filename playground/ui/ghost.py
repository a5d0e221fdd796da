"""The greedy policy, played back on the board with no exploring and no learning."""

from playground.agents.memory import Transition
from playground.drawing.board import Board, Move
from playground.drawing.boards import path_trail
from playground.planning.rollout import Rollout
from playground.wording import number

PACE, LONGEST = 6, 7  # steps a second, and the seconds that a long path is squeezed into


class Ghost:
    def __init__(self, path: Rollout) -> None:
        self.path, self._at = path, 0.0
        self._trail = path_trail(path)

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

    @property
    def verdict(self) -> str:
        path, steps = self.path, len(self.path.rows)
        if self._at < steps:
            return "The greedy policy: no exploring, no learning"
        total = f"{steps:,} step{'s' * (steps != 1)}, return {number(path.total_reward)}"
        if path.stuck:
            return f"Stuck in a state that it can never leave: {total}"
        return {
            "end": f"The greedy policy ends its episode: {total}",
            "loop": "The greedy policy goes round in a loop, and can reach no ending",
            "limit": f"Cut by the step limit: {total}",
        }[path.outcome]
