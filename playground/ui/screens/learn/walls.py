"""Lets the mouse move a grid's walls, while the agent goes on with what it has learned."""

from collections.abc import Callable

from pygame import FRect, Rect
from pygame.typing import Point

from playground.drawing import terrain
from playground.levels import edits
from playground.levels.checks import Cell
from playground.levels.model import FLOOR, WALL, GridLevel
from playground.presenters.roles import Role
from playground.ui.kit.gui import Pointer
from playground.ui.screens.common.board import BoardControl
from playground.ui.screens.common.layout import fitting_cell
from playground.ui.state.live_rules import LiveRules

TIP = "Drag this wall to move it. A right click removes a wall, or builds one."
RIGHT_BUTTON = 3


class WallMover:
    """The part of a board's mouse handling that drags walls, and builds or removes them."""

    def __init__(self, board: BoardControl, live: LiveRules) -> None:
        self.board = board
        self.live = live
        self._held: Cell | None = None

    def take_over(self, rect: Rect) -> None:
        """Put this in front of the board's own control, which has just been drawn there."""
        gui = self.board.host.gui
        control = gui.controls[-1]
        usual = control.drag
        assert usual
        control.drag = lambda pointer: self._drag(pointer, usual)
        if self._held and gui.held:
            side = 0.9 * fitting_cell(rect, self.board.view.extent)
            ghost = FRect(gui.mouse - (side / 2, side / 2), (side, side)).clamp(rect)
            free = self._cell_with(FLOOR, gui.mouse)
            gui.canvas.box(ghost, Role.WALL, side * terrain.ROUNDING)
            gui.canvas.outline(ghost, Role.GOOD if free else Role.LINE, 3, side * terrain.ROUNDING)
        elif self._cell_with(WALL, gui.mouse):
            control.tip = TIP

    def _drag(self, pointer: Pointer, usual: Callable[[Pointer], object]) -> None:
        if pointer.phase == "down":
            self._held = self._cell_with(WALL, pointer.start) if pointer.button == 1 else None
        wall, floor = (self._cell_with(char, pointer.position) for char in (WALL, FLOOR))
        if pointer.button == RIGHT_BUTTON and pointer.is_click and (wall or floor):
            self._paint(wall, floor)
        elif not self._held or pointer.is_click:
            usual(pointer)
        elif pointer.phase == "up" and floor:
            self._paint(self._held, floor)

    def _paint(self, opened: Cell | None, closed: Cell | None) -> None:
        level = self.live.document.level
        assert isinstance(level, GridLevel)
        for cell, char in (opened, FLOOR), (closed, WALL):
            level = edits.paint(level, [cell] if cell else [], char)
        self.live.go_on_in(level)

    def _cell_with(self, char: str, position: Point) -> Cell | None:
        """Return the cell at a position, if it has this tile."""
        level, found = self.live.document.level, self.board.pick(position)
        if not (found and isinstance(level, GridLevel)):
            return None
        rows, columns = level.shape
        row, column = divmod(found[0] % (rows * columns), columns)
        return (row, column) if level.grid[row][column] == char else None
