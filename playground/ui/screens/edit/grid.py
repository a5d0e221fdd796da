"""Paint a grid, and see its solution follow."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.grid_view import GridView
from playground.drawing.layout import columns, cut
from playground.drawing.legend import draw_legend, legend_width
from playground.drawing.tiles import WAYS, draw_tiles
from playground.levels import edits
from playground.levels.checks import Cell
from playground.levels.model import WALL, GridLevel
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.simulation.workspace import Workspace
from playground.ui.kit.commands import Command, arrow_commands, digit_commands
from playground.ui.kit.gui import Control, Pointer
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import command_button, list_row, scrolling
from playground.ui.screens.common.board import camera_commands
from playground.ui.screens.common.layout import frame
from playground.ui.screens.edit.forms import SIZE, generate_form, grid_of, new_tile_form, tile_form
from playground.ui.screens.edit.page import Editor
from playground.ui.services import Services
from playground.worlds.grid import GridWorld

BRUSH, _, FILL = TOOLS = ("Brush", "Rectangle", "Fill")
NAMES = dict(
    zip(".#SGCHF", ("Floor", "Wall", "Start", "Goal", "Cliff", "Hole", "Ice"), strict=True)
)


class GridEditor(Editor):
    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self.view = GridView(self.level)
        self.tool = BRUSH
        self.cursor: Cell = (0, 0)
        self.corner: Cell | None = None  # of a rectangle that is being drawn
        self._char = WALL

    @property
    def level(self) -> GridLevel:
        return grid_of(self.document)

    @property
    def palette(self) -> list[str]:
        return [*NAMES, *(char for char in self.level.tiles if char not in NAMES)]

    @property
    def char(self) -> str:
        """The tile in hand, unless it has been removed or undone."""
        return self._char if self._char in self.palette else WALL

    def take(self, char: str) -> None:
        self._char = char

    def use(self, tool: str) -> None:
        self.tool, self.corner = tool, None

    def press(self) -> None:
        """Use the tool at the cursor. A rectangle takes two presses."""
        if self.tool == BRUSH:
            self._paint([self.cursor])
        elif self.tool == FILL:
            self._paint_area(partial(edits.flood, self.level, self.cursor))
        elif self.corner is None:
            self.corner = self.cursor
        else:
            corner, self.corner = self.corner, None
            self._paint_area(partial(edits.rectangle, corner, self.cursor))

    def commands(self) -> list[Command]:
        host, document, palette = self.host, self.document, self.palette
        change = self._change_tile if self.char != WALL else None
        return [
            *arrow_commands("Cursor", "Move the cursor", self._move),
            *arrow_commands(
                "Paint", "Paint while moving", partial(self._move, painting=True), "Shift+"
            ),
            Command("Use the tool", self.press, ("Space",), "Use the tool at the cursor"),
            *digit_commands(
                "Tile", len(palette), "Take that tile", lambda k: self.take(palette[k])
            ),
            *(Command(tool, partial(self.use, tool), (tool[0],), tool) for tool in TOOLS),
            Command("Change tile…", change, ("T",), "Change what the tile does"),
            Command(
                "New tile…", lambda: host.show(new_tile_form(host, document, self._change_tile))
            ),
            Command("Random maze or lake…", lambda: host.show(generate_form(host, document))),
            *([Command("Close", partial(self.use, self.tool), ("Esc",))] if self.corner else []),
            *super().commands(),
            *camera_commands(self.view),
        ]

    def update(self, seconds: float) -> bool:
        if self.level is not self.view.level:
            self.view = GridView(self.level, camera=self.view.camera)
            self.cursor = self._inside(self.cursor)
        return super().update(seconds)

    def draw(self, rect: Rect) -> None:
        main, side, bar = frame(rect)
        self._draw_board(self.gui.canvas.panel(main))
        self._draw_side(self.gui.canvas.panel(side))
        self.draw_bar(bar)

    def _paint(self, cells: list[Cell], dragging: bool = False) -> None:
        self.document.edit(edits.paint(self.level, cells, self.char), dragging)

    def _paint_area(self, cells: Callable[[], list[Cell]]) -> None:
        level, char = self.level, self.char
        self.host.wait_for(
            "Painting", lambda: edits.paint(level, cells(), char), self.document.edit
        )

    def _inside(self, cell: Cell) -> Cell:
        rows, columns = self.level.shape
        return min(max(cell[0], 0), rows - 1), min(max(cell[1], 0), columns - 1)

    def _move(self, way: int, painting: bool = False) -> None:
        before = self.cursor
        self.cursor = self._inside((before[0] + int(WAYS[way].y), before[1] + int(WAYS[way].x)))
        self.view.camera.reveal(*self.cursor)
        if painting:
            self._paint([before, self.cursor])

    def _drag(self, pointer: Pointer) -> None:
        """The left button paints, and the others pan."""
        camera = self.view.camera
        cell = camera.cell_at(pointer.position)
        if pointer.button != 1:
            camera.pan(pointer.moved)
            return
        self.cursor, began = self._inside(cell), pointer.phase == "down"
        if self.tool == BRUSH:
            self._paint(edits.line(camera.cell_at(pointer.before), cell), dragging=not began)
        elif began and cell == self.cursor:
            self.corner = None
            self.press()
        elif pointer.phase == "up" and self.corner:
            self.press()

    def _change_tile(self, char: str = "") -> None:
        self.take(char or self.char)
        if self.char != WALL:
            self.host.show(tile_form(self.host, self.document, self.char))

    def _resize(self, name: str, value: Any) -> None:
        size = dict(zip(("rows", "columns"), self.level.shape, strict=True)) | {name: value}
        self.document.edit(edits.resize(self.level, **size))

    def _draw_board(self, rect: Rect) -> None:
        gui, canvas, preview, board = self.gui, self.gui.canvas, self.preview.value, Board()
        world = preview.world if preview else None
        if (
            preview
            and preview.board
            and isinstance(world, GridWorld)
            and world.shape == self.level.shape
        ):
            self.view.world, board = world, replace(preview.board, q=None)
        status = cut(rect, "bottom", 36, 6).move(0, 6)
        draw_legend(canvas, cut(status, "right", legend_width(canvas, board), 8).move(0, -9), board)
        self.draw_status(status)
        self.view.draw(canvas, rect, board)
        hot = gui.add(Control("Board", rect, drag=self._drag, wheel=self.view.wheel))
        camera = self.view.camera
        with canvas.clipped(rect):
            for k, cell in enumerate(preview.cells[:200] if preview else ()):
                canvas.outline(camera.square(*cell).inflate(4, 4), Role.BAD, 3, 6)
                if not k and preview:
                    words = "Mend this" if preview.colour == Role.BAD else "Out of reach"
                    canvas.tag(words, camera.square(*cell).move(0, -12).midtop, Role.BAD)
            if hot and (under := camera.cell_at(gui.mouse)) == self._inside(under):
                canvas.outline(camera.square(*under), Role.MUTED, 1, 4)
            area = camera.square(*self.cursor).union(camera.square(*(self.corner or self.cursor)))
            canvas.outline(area.inflate(3, 3), Role.ACCENT, 2.5, 5)

    def _draw_side(self, rect: Rect) -> None:
        gui, half = self.gui, rect.width // 2
        for tool, place in zip(TOOLS, columns(cut(rect, "top", 30, 10), 3, 2), strict=True):
            command_button(gui, place, tool, "chosen" if tool == self.tool else "flat")
        lower = cut(rect, "bottom", 170, 8)
        with scrolling(gui, "Tiles", rect, 42 * ((len(self.palette) + 1) // 2)) as top:
            for k, char in enumerate(self.palette):
                self._draw_tile(
                    Rect(rect.x + k % 2 * half, top + k // 2 * 42, half - 2, 40), char, k
                )
        change, new = columns(cut(lower, "top", 30, 8), 2)
        command_button(gui, change, "Change tile…")
        command_button(gui, new, "New tile…")
        size = dict(zip(("rows", "columns"), self.level.shape, strict=True))
        parameter_rows(self.host, lower, SIZE, size, self._resize)
        command_button(gui, cut(lower, "bottom", 30, 6), "Random maze or lake…")
        command_button(gui, cut(lower, "bottom", 30), "Name and rules…")

    def _draw_tile(self, rect: Rect, char: str, place: int) -> None:
        canvas, name = self.gui.canvas, NAMES.get(char, f"Tile {char}")
        control = Control(name, rect, partial(self.take, char), tip=f"{char} in the file")
        line = list_row(self.gui, control, char == self.char)
        draw_tiles(canvas, char, self.level.tile(char), 30, [rect.move(5, 5).topleft])
        canvas.text(name, (rect.x + 42, rect.centery), sizes.LABEL, bold=char == self.char)
        if place < 9:
            canvas.text(str(place + 1), line.midright, sizes.TINY, Role.MUTED, "midright")
