"""A world too large to draw as a graph: one line of values per state."""

import numpy as np
from pygame import Rect
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.wording import number
from playground.drawing import layout, sizes
from playground.drawing.canvas import Canvas
from playground.drawing.theme import RGB
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.worlds.world import World

LINE, COLUMN = 24, 84


def shade_of(canvas: Canvas, board: Board, state: int, action: int) -> RGB:
    """The colour of one action's value, or with NONE of the state's."""
    states, values = np.array([state]), board.values if action == NONE else board.q
    assert values is not None
    if board.terrain:
        return canvas.theme.rgb(Role.RAISED)
    shades = board.scale.shades(values[states], board.untried(states, per_action=action != NONE))
    return canvas.theme.palette(board.scale.palette)[shades.flat[max(action, 0)]]


class TableView(View):
    """Follows the state in play, until it is scrolled by hand."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._longest_name = max(map(world.state_name, range(len(world.action_counts))), key=len)
        self._top, self._left, self._followed = 0.0, 0.0, NONE
        self._cells: dict[tuple[int, int], Rect] = {}

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        if board.bare and board.unlabelled:
            _sketch(canvas, rect)
            return
        count, widest = self.world.q_shape
        names = min(160, max(56, round(canvas.width_of(self._longest_name, sizes.SMALL)) + 28))
        lines = max(1, rect.height // LINE - 1)
        room = max(1, (rect.width - names) // COLUMN - 1)  # for so many actions
        here = board.agent[0] if board.agent else NONE
        focus = board.lights[0].state if board.lights else here
        if focus not in (NONE, self._followed) and not 0 <= focus - self._top < lines:
            self._top = focus - lines // 2
        self._followed = focus
        self._top = max(0, min(self._top, count - lines))
        self._left = max(0, min(self._left, widest - room))
        states = np.arange(int(self._top), min(count, int(self._top) + lines))
        actions = range(int(self._left), min(widest, int(self._left) + room))
        width = (rect.width - names) // (len(actions) + 1)
        best, wrong = board.arrows.at(states) if board.arrows else (None, None)
        self._cells = {}
        with canvas.clipped(rect):
            more = f". Drag for {widest - len(actions)} more" if widest > room else ""
            head = f"A state's value, then its Q-values{more}"
            canvas.text(head, (rect.x, rect.y + 9), sizes.SMALL, Role.MUTED, width=rect.width)
            self.hint = f"{count:,} states; scroll for more" if count > lines else ""
            for line, state in enumerate(states.tolist()):
                y = rect.y + (line + 1) * LINE
                name = self.world.state_name(state)
                canvas.text(name, (rect.x + 18, y + LINE // 2), sizes.SMALL, width=names - 24)
                if state == here:
                    canvas.disc((rect.x + 7, y + LINE // 2), 6, Role.AGENT)
                own = [a for a in actions if a < self.world.action_counts[state]]
                for column, action in enumerate([NONE, *own] if own else []):
                    cell = Rect(rect.x + names + column * width, y + 1, width - 4, LINE - 3)
                    self._cells[state, action] = cell
                    sign = ""
                    if action != NONE and best is not None and wrong is not None:
                        sign = "✕ " if wrong[line, action] else "▸ " if best[line, action] else ""
                    self._cell(canvas, cell, board, state, action, sign)

    def pick(self, position: Point) -> tuple[int, int] | None:
        return next((key for key, cell in self._cells.items() if cell.collidepoint(position)), None)

    def wheel(self, turns: int, position: Point | None = None) -> None:
        self._top -= 3 * turns

    def pan(self, by: Point) -> None:
        self._left -= by[0] / COLUMN
        self._top -= by[1] / LINE

    def _cell(
        self, canvas: Canvas, cell: Rect, board: Board, state: int, action: int, sign: str
    ) -> None:
        row = board.values
        if action != NONE:
            row = None if board.q is None else board.q[:, action]
        ground = Role.RAISED if row is None else shade_of(canvas, board, state, action)
        if ring := board.lit(state, action):
            canvas.ring(cell.inflate(5, 5), ring, 6)
        canvas.box(cell, ground, 4)
        ink, y, used = canvas.theme.ink_on(ground), cell.centery, 0.0
        if row is not None:
            used = canvas.text(
                number(row[state], 4 if abs(row[state]) < 1 else 2),
                (cell.right - 5, y),
                sizes.SMALL,
                ink,
                "midright",
            ).width
        if action != NONE:
            name = sign + self.world.action_names(state)[action]
            canvas.text(name, (cell.x + 5, y), 11, ink, width=cell.width - used - 12)


def _sketch(canvas: Canvas, rect: Rect) -> None:
    """Draw the outline of a table, for a thumbnail."""
    for length, line in enumerate(layout.rows(rect.inflate(-28, -24), 5, 4), 2):
        for place, cell in enumerate(layout.columns(line, 6, 4)[:length]):
            canvas.box(cell, Role.HOVER if place else Role.ACCENT, 3)
