"""Paint a grid, and see its solution follow."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pygame
from pygame import Rect

from playground.drawing import theme
from playground.drawing.board import Board
from playground.drawing.grid_view import GridView
from playground.drawing.heat import draw_legend
from playground.drawing.shapes import box, clipped, panel, tag
from playground.drawing.text import write
from playground.drawing.tiles import WAYS, tile_picture
from playground.levels import edits
from playground.levels.checks import Cell
from playground.levels.document import Document
from playground.levels.model import WALL, GridLevel
from playground.ui.edit.forms import SIZE, generate_form, grid_of, new_tile_form, tile_form
from playground.ui.edit.page import Editor
from playground.ui.kit.boards import LEGEND, banner, board_keys
from playground.ui.kit.gui import Control, Gui, Pointer
from playground.ui.kit.keys import Key, arrow_keys, family
from playground.ui.kit.layout import columns, cut, frame
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import button, scrolling
from playground.worlds.grid import GridWorld

if TYPE_CHECKING:
    from playground.ui.studio import Studio

BRUSH, _, FILL = TOOLS = ("Brush", "Rectangle", "Fill")
NAMES = {
    ".": "Floor",
    "#": "Wall",
    "S": "Start",
    "G": "Goal",
    "C": "Cliff",
    "H": "Hole",
    "F": "Ice",
}


class GridEditor(Editor):
    def __init__(self, studio: "Studio", document: Document) -> None:
        super().__init__(studio, document)
        self.view = GridView(self.level)
        self.tool, self._char = BRUSH, WALL
        self.cursor: Cell = (0, 0)
        self.corner: Cell | None = None  # of a rectangle that is being drawn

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

    def keys(self) -> list[Key]:
        digits = [str(k + 1) for k in range(min(9, len(self.palette)))]
        return [
            *arrow_keys("Move the cursor", self._move),
            *arrow_keys("Paint while moving", partial(self._move, painting=True), "Shift+"),
            Key("Space", "Use the tool at the cursor", self.press),
            *family(
                digits,
                f"1 to {len(digits)}",
                "Take that tile",
                lambda k: self.take(self.palette[k]),
            ),
            *family("BRF", "B, R, F", "Brush, rectangle, fill", lambda k: self.use(TOOLS[k])),
            Key("T", "Change what the tile does", self._change_tile),
            *([Key("Esc", "", lambda: self.use(self.tool))] if self.corner else []),
            *super().keys(),
            *board_keys(self.view),
        ]

    def draw(self, gui: Gui, rect: Rect) -> None:
        main, side, bar = frame(rect)
        self._draw_board(gui, panel(gui.surface, main))
        self._draw_side(gui, panel(gui.surface, side))
        self.draw_bar(gui, bar)

    def _paint(self, cells: list[Cell], dragging: bool = False) -> None:
        self.document.edit(edits.paint(self.level, cells, self.char), dragging)

    def _paint_area(self, cells: Callable[[], list[Cell]]) -> None:
        level, char = self.level, self.char
        self.app.wait_for("Painting", lambda: edits.paint(level, cells(), char), self.document.edit)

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
            self.app.show(tile_form(self.app, self.document, self.char))

    def _resize(self, name: str, value: Any) -> None:
        size = dict(zip(("rows", "columns"), self.level.shape, strict=True)) | {name: value}
        self.document.edit(edits.resize(self.level, **size))

    def _draw_board(self, gui: Gui, rect: Rect) -> None:
        level, preview, board = self.level, self.preview.value, Board()
        if level is not self.view.level:
            self.view = GridView(level, camera=self.view.camera)
        world = preview.world if preview else None
        if (
            preview
            and preview.board
            and isinstance(world, GridWorld)
            and world.shape == level.shape
        ):
            self.view.world, board = world, replace(preview.board, q=None)
        status = cut(rect, "bottom", 36, 6).move(0, 6)
        if board.values is not None:
            draw_legend(
                gui.surface,
                cut(status, "right", LEGEND, 8).move(0, -9).midright,
                LEGEND,
                board.scale,
            )
        self.draw_status(gui, status)
        self.view.draw(gui.surface, rect, board)
        hot = gui.add(Control("Board", rect, drag=self._drag, wheel=self.view.wheel))
        camera, self.cursor = self.view.camera, self._inside(self.cursor)
        with clipped(gui.surface, rect):
            for k, cell in enumerate(preview.cells[:200] if preview else ()):
                pygame.draw.rect(gui.surface, theme.BAD, camera.square(*cell).inflate(4, 4), 3, 6)
                if not k and preview:
                    words = "Mend this" if preview.colour == theme.BAD else "Out of reach"
                    tag(gui.surface, words, camera.square(*cell).move(0, -12).midtop, theme.BAD)
            if hot and (under := camera.cell_at(gui.mouse)) == self._inside(under):
                pygame.draw.rect(gui.surface, theme.MUTED, camera.square(*under), 1, 4)
            area = camera.square(*self.cursor).union(camera.square(*(self.corner or self.cursor)))
            pygame.draw.rect(gui.surface, theme.WHITE, area.inflate(2, 2), 2, 5)
        if preview and preview.colour == theme.BAD and not preview.cells:
            banner(gui, rect, preview.message, theme.BAD, top=True)

    def _draw_side(self, gui: Gui, rect: Rect) -> None:
        app, document = self.app, self.document
        for tool, place in zip(TOOLS, columns(cut(rect, "top", 30, 10), 3, 2), strict=True):
            style: Any = "chosen" if tool == self.tool else "flat"
            button(gui, place, tool, partial(self.use, tool), style, tool[0], size=13)
        lower = cut(rect, "bottom", 194, 8)
        with scrolling(gui, "Tiles", rect, 42 * ((len(self.palette) + 1) // 2)) as top:
            for k, char in enumerate(self.palette):
                half = rect.width // 2
                self._draw_tile(
                    gui, Rect(rect.x + k % 2 * half, top + k // 2 * 42, half - 2, 40), char, k
                )
        change, new = columns(cut(lower, "top", 30, 8), 2)
        button(
            gui,
            change,
            "Change tile…",
            self._change_tile if self.char != WALL else None,
            tip="T",
            size=13,
        )
        button(
            gui,
            new,
            "New tile…",
            lambda: app.show(new_tile_form(app, document, self._change_tile)),
            size=13,
        )
        size = dict(zip(("rows", "columns"), self.level.shape, strict=True))
        parameter_rows(app, cut(lower, "top", 72, 8), SIZE, size, self._resize)
        button(
            gui, cut(lower, "top", 34, 8), "Name and rules…", self.show_settings, tip="L", size=13
        )
        button(
            gui,
            lower,
            "Random maze or lake…",
            lambda: app.show(generate_form(app, document)),
            size=13,
        )

    def _draw_tile(self, gui: Gui, rect: Rect, char: str, place: int) -> None:
        name = NAMES.get(char, f"Tile {char}")
        hot = gui.add(Control(name, rect, partial(self.take, char), tip=f"{char} in the file"))
        if hot or char == self.char:
            box(gui.surface, rect, theme.HOVER if char == self.char else theme.RAISED)
        gui.surface.blit(tile_picture(char, self.level.tile(char), 30), rect.move(5, 5))
        write(gui.surface, name, (rect.x + 42, rect.centery), 13, width=rect.width - 56)
        if place < 9:
            write(
                gui.surface,
                str(place + 1),
                (rect.right - 7, rect.centery),
                11,
                theme.MUTED,
                "midright",
            )
