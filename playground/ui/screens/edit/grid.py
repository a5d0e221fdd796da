"""The editor of grids, in which the optimal values follow each stroke."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.items import draw_items, item_of
from playground.drawing.layers_view import LayersView
from playground.drawing.layout import columns, cut
from playground.drawing.legend import draw_legend
from playground.drawing.terrain import draw_signs, draw_tiles
from playground.drawing.tiles import WAYS
from playground.levels import edits
from playground.levels.checks import Cell
from playground.levels.layers import things_of
from playground.levels.model import WALL, GridLevel
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.rules import tile_rules
from playground.ui.kit.commands import Command, arrow_commands, digit_commands
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.gui import Control, Pointer
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import command_button, list_row, scrolling, switch
from playground.ui.screens.common.board import camera_commands
from playground.ui.screens.common.layout import fitting_cell
from playground.ui.screens.edit.forms import (
    SIZE,
    generate_form,
    grid_of,
    new_tile_form,
    size_of,
    tile_form,
)
from playground.ui.screens.edit.page import Editor
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace

BRUSH, _, FILL = TOOLS = ("Brush", "Rectangle", "Fill")
NAMES = {".": "Floor", "#": "Wall", "S": "Start", "G": "Goal", "C": "Cliff", "H": "Hole"}
TILE_ROWS = 31, 38  # the least and the most height of a tile in the palette


class GridEditor(Editor):
    """The page on which a grid is painted with tiles."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self.view = LayersView(self.level)
        self.tool = BRUSH
        self.cursor: Cell = (0, 0)
        self.corner: Cell | None = None  # of a rectangle that is being drawn
        self.heat = False  # cells are coloured by their values, and not by their tiles
        self._char = WALL
        self._painting = False  # the drag under way did not begin on a small board

    @property
    def level(self) -> GridLevel:
        return grid_of(self.document)

    @property
    def palette(self) -> list[str]:
        """The tiles to paint with. A ready-made one goes by its name, until the level has it."""
        level = self.level
        names = {char: edits.stock_name(level, char) for char in level.tiles}
        (ice,), *others = (
            [char for char in names if names[char] == name] or [name] for name in edits.STOCK
        )
        own = [char for char in names if not names[char]]
        frozen = ["F"] if any("F" in row for row in level.grid) else []
        return list(dict.fromkeys([*NAMES, ice, *frozen, *own, *chain(*others)]))

    @property
    def char(self) -> str:
        """The tile in hand, unless it has been removed or undone."""
        if self._char in edits.STOCK:
            return edits.stock_char(self.level, self._char) or self._char
        return self._char if self._char in self.palette else WALL

    def take(self, char: str) -> None:
        """Choose the tile to paint with."""
        self._char = char

    def use(self, tool: str) -> None:
        """Choose the tool, and drop any rectangle that was begun."""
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
            Command("Next view", self._toggle_heat, ("V",), "Colour by tile, or by value"),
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
        busy = super().update(seconds)
        self._follow_level()
        return busy

    def _follow_level(self) -> None:
        """Show the level as it is, with the latest solved world if that has the same states."""
        level, before, preview = self.level, self.view, self.preview.value
        world = preview.world if preview and preview.board else None
        grid = world and world.grid_map
        if not (grid and grid.level.shape == level.shape and grid.things == things_of(level)):
            world = None
        if level is not before.level or world is not before.world:
            self.view = LayersView(level, world)
            self.view.copy_camera_from(before)
            self.cursor = self._inside(self.cursor)

    def cell_in(self, room: Rect) -> float:
        return fitting_cell(room, self.level.shape, (44, 80))

    def band(self, presenting: bool) -> tuple[int, int] | None:
        return 264, 180

    def draw(self, rect: Rect) -> None:
        strip, room = self.frame(rect)
        self.draw_strip(strip)
        self._draw_board(self.gui.canvas.panel(room.world))
        self._draw_tools(self.gui.canvas.panel(room.band), room.beside)

    def _with_tile(self, char: str) -> tuple[GridLevel, str]:
        return edits.with_stock(self.level, char) if char in edits.STOCK else (self.level, char)

    def _paint(self, cells: list[Cell], dragging: bool = False) -> None:
        level, char = self._with_tile(self.char)
        self.document.edit(edits.paint(level, cells, char), dragging)

    def _paint_area(self, cells: Callable[[], list[Cell]]) -> None:
        level, char = self._with_tile(self.char)
        self.host.wait_for(
            "Painting", lambda: edits.paint(level, cells(), char), self.document.edit
        )

    def _toggle_heat(self) -> None:
        self.heat = not self.heat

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
        """Paint with the left button, and pan with the others."""
        camera = self.view.camera
        cell = camera.cell_at(pointer.position)
        if pointer.button != 1:
            camera.pan(pointer.moved)
            return
        began = pointer.phase == "down"
        if began:
            self._painting = not self.view.click(pointer.position)
        if not self._painting:
            return
        self.cursor = self._inside(cell)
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
            level, self._char = self._with_tile(self.char)
            self.document.edit(level)
            self.host.show(tile_form(self.host, self.document, self.char))

    def _resize(self, name: str, value: Any) -> None:
        size = size_of(self.level) | {name: value}
        resized = edits.resize(self.level, **size)
        resize = partial(self.document.edit, resized)
        if lost := edits.lost_by_resizing(self.level, resized):
            text = f"The grid would be left with no {' and no '.join(lost)}."
            self.host.show(
                Dialog(self.host, "Cut it off?", text, [("Cancel", None), ("Resize", resize)])
            )
        else:
            resize()

    def _draw_board(self, rect: Rect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        preview = self.preview.value
        board = Board()
        self._follow_level()
        self.view.held = bool(gui.held and gui.held[0].name == "Board")
        if preview and preview.board and self.view.world:
            board = replace(preview.board, q=None, terrain=not self.heat)
        status = cut(rect, "bottom", 36, 6).move(0, 6)
        options = cut(status, "right", 150, 12)
        switch(gui, cut(options, "top", 20), "Colour by value", self.heat, self._toggle_heat)
        draw_legend(canvas, options, board)
        self.draw_status(status)
        self.view.draw(canvas, rect, self.mask.board(board))
        hot = gui.add(Control("Board", rect, drag=self._drag, wheel=self.view.wheel))
        camera = self.view.camera
        with canvas.clipped(rect):
            for k, cell in enumerate(preview.cells[:200] if preview else ()):
                canvas.outline(camera.square(*cell).inflate(4, 4), Role.BAD, 3, 6)
                if not k and preview:
                    canvas.tag(preview.label, camera.square(*cell).move(0, -12).midtop, Role.BAD)
            if hot and (under := camera.cell_at(gui.mouse)) == self._inside(under):
                canvas.outline(camera.square(*under), Role.MUTED, 1, 4)
            area = camera.square(*self.cursor).union(camera.square(*(self.corner or self.cursor)))
            canvas.outline(area.inflate(3, 3), Role.ACCENT, 2.5, 5)

    def _draw_tools(self, rect: Rect, beside: bool) -> None:
        gui, palette, chosen = self.gui, self.palette, self.char
        lower = cut(rect, "bottom", 158, 6) if beside else cut(rect, "right", 240, 24)
        line = cut(cut(rect, "top", 26, 4), "left", min(rect.width, 300))
        for tool, place in zip(TOOLS, columns(line, 3, 2), strict=True):
            command_button(gui, place, tool, "chosen" if tool == self.tool else "flat")
        parts = columns(rect, max(1, rect.width // 210))
        lines = math.ceil(len(palette) / len(parts))
        pitch = min(max(TILE_ROWS[0], rect.height // lines), TILE_ROWS[1])
        with scrolling(gui, "Tiles", rect, pitch * lines) as top:
            for k, char in enumerate(palette):
                part, y = parts[k % len(parts)], top + k // len(parts) * pitch
                self._draw_tile(Rect(part.x, y, part.width, pitch - 1), char, k, char == chosen)
        change, new = columns(cut(lower, "top", 28, 5), 2)
        command_button(gui, change, "Change tile…")
        command_button(gui, new, "New tile…")
        size = size_of(self.level)
        parameter_rows(self.host, lower, SIZE, size, self._resize)
        command_button(gui, cut(lower, "bottom", 28, 5), "Random maze or lake…")
        command_button(gui, cut(lower, "bottom", 28), "Name and rules…")

    def _draw_tile(self, rect: Rect, entry: str, place: int, chosen: bool) -> None:
        canvas, level, name, tip = self.gui.canvas, self.level, entry, ""
        if entry in edits.STOCK:
            char, tile = edits.STOCK[entry]
        else:
            char, tile, tip = entry, level.tile(entry), f"{entry} in the file"
            name = edits.stock_name(level, char) or "Tile"
            name += "" if char == edits.stock_char(level, name) else f" {char}"
            name = name if name == "Ice" else NAMES.get(char, name)
        line = list_row(self.gui, Control(name, rect, partial(self.take, entry), tip=tip), chosen)
        for draw in (draw_tiles, draw_signs):
            draw(canvas, char, tile, 28, [(rect.x + 4, rect.centery - 14)])
        if item := item_of(level, char, tile):
            draw_items(canvas, item, 24, [(rect.x + 6, rect.centery - 12)])
        canvas.text(name, (rect.x + 42, rect.centery - 7), sizes.LABEL, bold=chosen)
        rules, room = tile_rules(self.level, char, tile), rect.width - 46
        size = canvas.fitting_size(rules, sizes.TINY, room, 9)
        canvas.text(rules, (rect.x + 42, rect.centery + 7), size, Role.MUTED, width=room)
        if place < 9:
            canvas.text(
                str(place + 1), line.move(0, -8).midright, sizes.TINY, Role.MUTED, "midright"
            )
