"""The view of a world that is too large to draw as a graph: one row of values per state."""

from math import ceil, sqrt

import numpy as np
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.wording import number
from playground.drawing import fonts, layout, sizes
from playground.drawing.canvas import Canvas
from playground.drawing.flashes import Flashes
from playground.drawing.layout import cut
from playground.drawing.theme import RGB
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.worlds.world import World

ROW, VALUE, GUTTER = 26, 72, 18  # a row's height, the width of a value, and the gap between blocks
WIDEST_CELL = 190
MOST_ROWS, MOSAIC_HEIGHT = 125, 520  # of a picture


def shade_of(canvas: Canvas, board: Board, state: int, action: int) -> RGB:
    """Return the colour of an action's value, or with the action NONE of the state's value."""
    states, values = np.array([state]), board.values if action == NONE else board.q
    assert values is not None
    if board.terrain:
        return canvas.theme.rgb(Role.RAISED)
    shades = board.scale.shades(values[states], board.untried(states, per_action=action != NONE))
    return canvas.theme.palette(board.scale.palette)[shades.flat[max(action, 0)]]


class TableView(View):
    """A table of states, each with its value and its actions.

    In the window it scrolls if it must, and follows the state in play. In a picture it shows every
    state, in as much detail as there is room for, and its heading says what it leaves out.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self._count, self._widest = world.q_shape
        name = max(map(world.state_name, range(self._count)), key=len)
        self._names = min(220, max(48, ceil(fonts.width_of(name, sizes.SMALL, True)) + 30))
        some = range(0, self._count, 1 + self._count // 1000)
        action = max((a for state in some for a in world.action_names(state)), key=len, default="")
        self._column = min(WIDEST_CELL, ceil(fonts.width_of(action, sizes.TINY, True)) + 84)
        self._top, self._left, self._followed = 0.0, 0.0, NONE
        self._cells: dict[tuple[int, int], Rect] = {}
        self._flashes = Flashes()
        self._flashing: dict[tuple[int, int], float] = {}  # how brightly, by state and action

    def height_at(self, width: int) -> int:
        """Return the height that has room for every state, unless there are too many to list."""
        for actions in (range(self._widest), None):
            blocks = self._blocks(width, actions)
            if blocks * MOST_ROWS >= self._count:
                return ROW * (1 + ceil(self._count / blocks))
        return MOSAIC_HEIGHT

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        self._cells, self._flashing, self.animating = {}, {}, False
        if board.bare and board.unlabelled:
            _sketch(canvas, rect)
            return
        body = rect.copy()
        heading = cut(body, "top", ROW)
        room = self._blocks(body.width, range(self._widest)) * (body.height // ROW)
        self.hint, scrolls = "", self.live and room < self._count
        with canvas.clipped(rect.inflate(6, 6)):
            text = (self._draw_scrolled if scrolls else self._draw_whole)(canvas, body, board)
        size = canvas.fitting_size(text, sizes.SMALL, rect.width, sizes.TINY)
        canvas.text(text, (rect.x, heading.y + 10), size, Role.MUTED, width=rect.width)

    def pick(self, position: Point) -> tuple[int, int] | None:
        return next((key for key, cell in self._cells.items() if cell.collidepoint(position)), None)

    def position_of(self, state: int, action: int) -> Vector2 | None:
        cell = self._cells.get((state, action))
        return Vector2(cell.right - 24, cell.centery) if cell else None

    def wheel(self, turns: int, position: Point | None = None) -> None:
        self._top -= 3 * turns

    def pan(self, by: Point) -> None:
        self._left -= by[0] / self._column
        self._top -= by[1] / ROW

    def _blocks(self, width: int, actions: range | None) -> int:
        """Return how many tables fit side by side: of these actions, or of the greedy one."""
        cells = len(actions) * self._column if actions else self._column - 40
        return (width + GUTTER) // (self._names + VALUE + cells + GUTTER)

    def _draw_scrolled(self, canvas: Canvas, rect: Rect, board: Board) -> str:
        """Draw the rows and columns that are scrolled into sight, and return their heading."""
        count, rows = self._count, max(1, rect.height // ROW)
        if count > rows:
            track = cut(rect, "right", 4, 6)
            length = max(16, track.height * rows / count)
            share = max(0, min(1, self._top / (count - rows)))
            canvas.box(track, Role.RAISED, 2)
            thumb = FRect(track.x, track.y + share * (track.height - length), 4, length)
            canvas.box(thumb, Role.LINE, 2)
        room = max(1, (rect.width - self._names - VALUE) // self._column)  # for so many actions
        focus = board.lights[0].state if board.lights else board.agent[0] if board.agent else NONE
        if focus not in (NONE, self._followed) and not 0 <= focus - self._top < rows:
            self._top = focus - rows // 2
        self._followed = focus
        self._top = max(0, min(self._top, count - rows))
        self._left = max(0, min(self._left, self._widest - room))
        states = range(int(self._top), min(count, int(self._top) + rows))
        actions = range(int(self._left), min(self._widest, int(self._left) + room))
        self._follow_changes(board, states)
        self._draw_rows(canvas, rect, board, states, actions)
        self.hint = f"{count:,} states; scroll for more" if count > rows else ""
        more = f". Drag for {self._widest - room} more" if self._widest > room else ""
        return _heading(board) + more

    def _draw_whole(self, canvas: Canvas, rect: Rect, board: Board) -> str:
        """Draw every state in as much detail as fits, and return a heading that says how much."""
        count, rows = self._count, rect.height // ROW
        brief = f"All {count:,} states, without their actions"
        if board.arrows:
            brief = f"All {count:,} states, each with only its value and {board.arrows.meaning}"
        for actions, heading in ((range(self._widest), _heading(board)), (None, brief)):
            if self._blocks(rect.width, actions) * rows >= count:
                blocks = ceil(count / rows)
                each = ceil(count / blocks)
                self._follow_changes(board, range(count))
                for k, block in enumerate(layout.columns(rect, blocks, GUTTER)):
                    states = range(k * each, min(count, (k + 1) * each))
                    self._draw_rows(canvas, block, board, states, actions)
                return heading
        if board.values is None or board.terrain:
            shown = min(count, rows)
            fitting = range(max(1, (rect.width - self._names - VALUE) // self._column))
            self._draw_rows(canvas, rect, board, range(shown), fitting[: self._widest])
            most = f", with at most {len(fitting)} actions each" * (len(fitting) < self._widest)
            return f"The first {shown} of {count:,} states{most}"
        across = self._draw_mosaic(canvas, rect, board)
        return f"{count:,} states, too many to list: a square for each one's value, {across} a row"

    def _follow_changes(self, board: Board, states: range) -> None:
        """Note which values of the states in sight have just changed."""
        if board.values is None or board.terrain:
            return
        shown = [each[states] for each in (board.values, board.q) if each is not None]
        strengths = self._flashes.strengths(board, np.column_stack(shown), states)
        for line, column in np.argwhere(strengths).tolist():
            self._flashing[states[line], column - 1 if column else NONE] = strengths[line, column]
        self.animating = bool(self._flashing)

    def _draw_mosaic(self, canvas: Canvas, rect: Rect, board: Board) -> int:
        """Draw each state as a square in its value's colour, and return how many are in a row."""
        assert board.values is not None
        across = 10 * max(1, round(sqrt(self._count * rect.width / max(1, rect.height)) / 10))
        down = ceil(self._count / across)
        palette = (*canvas.theme.palette(board.scale.palette), canvas.theme.rgb(Role.PANEL))
        shades = np.full(down * across, len(palette) - 1, np.uint8)
        untried = board.untried(slice(None), per_action=False)
        shades[: self._count] = board.scale.shades(board.values, untried)
        side = min(rect.width / across, rect.height / down)
        place = FRect(rect.topleft, (across * side, down * side))
        canvas.image(shades.reshape(down, across), palette, place)
        return across

    def _draw_rows(
        self, canvas: Canvas, rect: Rect, board: Board, states: range, actions: range | None
    ) -> None:
        """Draw these states with these actions, or with None each with its greedy action."""
        room = (rect.width - self._names - VALUE) // (len(actions) if actions else 1)
        best = wrong = np.zeros((len(states), self._widest), bool)
        if board.arrows:
            best, wrong = board.arrows.at(np.array(states, int))
        for line, state in enumerate(states):
            row = Rect(rect.x, rect.y + line * ROW + 1, rect.width, ROW - 3)
            self._draw_name(canvas, cut(row, "left", self._names), board, state)
            names, greedy = self.world.action_names(state), np.flatnonzero(best[line]).tolist()
            if not self.world.action_counts[state]:
                canvas.text("ends", row.move(7, 0).midleft, sizes.TINY, Role.MUTED)
                continue
            if board.values is not None:
                self._draw_cell(canvas, cut(row, "left", VALUE - 10, 10), board, state, NONE)
            for action in actions[: max(0, len(names) - actions.start)] if actions else greedy[:1]:
                sign = "✕ " if wrong[line, action] else "▸ " if best[line, action] else ""
                cell = cut(row, "left", min(room, WIDEST_CELL) - 3, 3)
                label = sign + names[action]
                if not actions and len(greedy) > 1:
                    label = sign + ", ".join(names[each] for each in greedy)
                    if canvas.width_of(label, sizes.TINY, True) > cell.width - 16:
                        label = f"{len(greedy)}-way tie"
                self._draw_cell(canvas, cell, board, state, action, label, bool(sign), not actions)

    def _draw_name(self, canvas: Canvas, rect: Rect, board: Board, state: int) -> None:
        here = board.agent is not None and board.agent[0] == state
        if here:
            canvas.disc((rect.x + 7, rect.centery), 5.5, Role.AGENT)
        name, place = self.world.state_name(state), (rect.right - 10, rect.centery)
        canvas.text(name, place, sizes.SMALL, Role.TEXT, "midright", here, rect.width - 26)

    def _draw_cell(
        self,
        canvas: Canvas,
        cell: Rect,
        board: Board,
        state: int,
        action: int,
        label: str = "",
        greedy: bool = False,
        name_only: bool = False,
    ) -> None:
        self._cells[state, action] = cell
        table = board.values if action == NONE else None if name_only else board.q
        ground = Role.RAISED if table is None else shade_of(canvas, board, state, action)
        if flash := self._flashing.get((state, action)):
            ground = canvas.theme.mix(ground, Role.FLASH, flash)
        if ring := board.lit(state, action):
            canvas.ring(cell.inflate(5, 5), ring, 8)
        canvas.box(cell, ground, 6)
        ink, inner = canvas.theme.ink_on(ground), cell.inflate(-14, 0)
        if table is not None:
            value = table[state] if action == NONE else table[state, action]
            text = number(value, 4 if abs(value) < 1 else 2)
            size = canvas.fitting_size(text, sizes.SMALL, inner.width + 4, 9, greedy)
            inner.width -= ceil(canvas.text(text, inner.midright, size, ink, "midright", greedy).w)
        if label:
            canvas.text(label, inner.midleft, sizes.TINY, ink, bold=greedy, width=inner.width - 2)


def _heading(board: Board) -> str:
    if board.values is None:
        return "Each state, then its actions"
    return f"A state's value, then its {'actions' if board.q is None else 'Q-values'}"


def _sketch(canvas: Canvas, rect: Rect) -> None:
    """Draw the outline of a table, for a thumbnail."""
    for length, line in enumerate(layout.rows(rect.inflate(-28, -24), 5, 4), 2):
        for place, cell in enumerate(layout.columns(line, 6, 4)[:length]):
            canvas.box(cell, Role.HOVER if place else Role.ACCENT, 3)
