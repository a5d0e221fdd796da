"""A world too large to draw as a graph: one line of values per state."""

import numpy as np
from pygame import Rect, Surface

from playground.agents.memory import NONE
from playground.drawing import theme
from playground.drawing.board import Board, View
from playground.drawing.shapes import box, clipped, disc
from playground.drawing.text import width_of, write
from playground.wording import number
from playground.worlds.graph import GraphWorld

LINE, COLUMN = 24, 84  # pixels


class TableView(View):
    """Follows the state in play, until it is scrolled by hand."""

    def __init__(self, world: GraphWorld) -> None:
        self.world = world
        self._names = min(160, max(56, width_of(max(world.states, key=len), theme.SMALL) + 28))
        self._top, self._left, self._followed = 0.0, 0.0, NONE
        self._cells: dict[tuple[int, int], Rect] = {}

    def draw(self, surface: Surface, rect: Rect, board: Board) -> None:
        count, widest = self.world.q_shape
        lines, room = (
            max(1, rect.height // LINE - 1),
            max(1, (rect.width - self._names) // COLUMN - 1),
        )
        here = board.agent[0] if board.agent else NONE
        focus = board.lights[0].state if board.lights else here
        if focus not in (NONE, self._followed) and not 0 <= focus - self._top < lines:
            self._top = focus - lines // 2
        self._followed, self._top = focus, max(0, min(self._top, count - lines))
        self._left = max(0, min(self._left, widest - room))
        states = np.arange(int(self._top), min(count, int(self._top) + lines))
        actions = range(int(self._left), min(widest, int(self._left) + room))
        width = (rect.width - self._names) // (len(actions) + 1)
        best, wrong = board.arrows.at(states) if board.arrows else (None, None)
        self._cells = {}
        with clipped(surface, rect):
            more = f"; drag for {widest - len(actions)} more actions" * (widest > room)
            head = f"Each state's value, then its actions{more}"
            write(surface, head, (rect.x, rect.y + 9), theme.SMALL, theme.MUTED, width=rect.width)
            self.hint = f"{count:,} states" + "; scroll for more" * (count > lines)
            for line, state in enumerate(states.tolist()):
                y = rect.y + (line + 1) * LINE
                name = self.world.states[state]
                write(
                    surface, name, (rect.x + 18, y + LINE // 2), theme.SMALL, width=self._names - 24
                )
                if state == here:
                    disc(surface, (rect.x + 7, y + LINE // 2), 6, theme.AGENT)
                own = [a for a in actions if a < self.world.action_counts[state]]
                for column, action in enumerate([NONE, *own] if own else []):
                    cell = Rect(rect.x + self._names + column * width, y + 1, width - 4, LINE - 3)
                    self._cells[state, action] = cell
                    sign = ""
                    if action != NONE and best is not None and wrong is not None:
                        sign = "✕ " if wrong[line, action] else "▸ " * int(best[line, action])
                    self._cell(surface, cell, board, state, action, sign)

    def pick(self, position: tuple[int, int]) -> tuple[int, int] | None:
        return next((key for key, cell in self._cells.items() if cell.collidepoint(position)), None)

    def wheel(self, turns: int, position: tuple[int, int] | None = None) -> None:
        self._top -= 3 * turns

    def pan(self, pixels: tuple[float, float]) -> None:
        self._left -= pixels[0] / COLUMN
        self._top -= pixels[1] / LINE

    def _cell(
        self, surface: Surface, cell: Rect, board: Board, state: int, action: int, sign: str
    ) -> None:
        row = board.values if action == NONE else None if board.q is None else board.q[:, action]
        ground = theme.RAISED if row is None else board.scale.colour(row[state])
        if ring := board.lit(state, action):
            box(surface, cell.inflate(4, 4), ring, 6)
        box(surface, cell, ground, 4)
        ink, y, used = theme.ink_on(ground), cell.centery, 0
        if row is not None:
            used = write(
                surface, number(row[state]), (cell.right - 5, y), theme.SMALL, ink, "midright"
            ).width
        if action != NONE:
            name = sign + self.world.actions[state][action]
            write(surface, name, (cell.x + 5, y), 11, ink, width=cell.width - used - 12)
