"""The view of a grid in which the agent carries things: one layer large, and others beside it."""

import math
from dataclasses import replace

from pygame import Rect, Vector2
from pygame.typing import Point

from playground.drawing import sizes
from playground.drawing.camera import LARGEST_CELL, Camera
from playground.drawing.canvas import Canvas
from playground.drawing.grid_cells import CellPainter
from playground.drawing.grid_view import STRIP, WALKING, GridView
from playground.drawing.items import draw_items
from playground.drawing.layout import cut
from playground.drawing.view import View
from playground.levels.layers import layer_words
from playground.levels.model import GridLevel
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.worlds.world import FiniteWorld

MOST_SMALL = 8  # boards beside the large one
LARGE_SHARE = 0.62  # of the room, which the large board may take
LEAST_SMALL = 64  # the width below which a small board is left out
TITLE, MARGIN = 22, 5  # the height of a board's title, and the room around a small board
LEAST_STAY = 1.0  # seconds for which a fast run keeps to one layer, so that it does not flicker


class LayersView(GridView):
    """A view whose large board follows what the agent carries, until a small one is clicked."""

    def __init__(
        self, level: GridLevel, world: FiniteWorld | None = None, camera: Camera | None = None
    ) -> None:
        super().__init__(level, world, camera)
        self.layers = self.map.layers if self.map else (0,)
        self.has_layers = len(self.layers) > 1
        self.chosen: int | None = None  # the layer that stays large
        self._followed = 0  # the layer that would be large if none were chosen
        self.held = False  # the large board keeps its place, as it must while it is painted on
        self._large: Rect | None = None
        self._small: dict[int, GridView] = {}
        self._places: dict[int, Rect] = {}  # of the small boards that were last drawn
        self._latest: object = None  # the step or the lights that were last drawn
        self._behind = False  # the large board has yet to change its layer
        self._since = -math.inf  # when the large board last changed its layer

    @property
    def extent(self) -> tuple[float, float]:
        rows, columns = self.level.shape
        return (rows + 0.3, columns / LARGE_SHARE) if self.has_layers else (rows, columns)

    def copy_camera_from(self, before: View) -> None:
        super().copy_camera_from(before)
        if isinstance(before, LayersView):
            self.chosen = before.chosen if before.chosen in self.layers else None
            self._large = before._large

    def next_layer(self) -> None:
        order = (None, *self.layers, None)
        self.chosen = order[order.index(self.chosen) + 1]

    def click(self, position: Point) -> bool:
        for layer, place in self._places.items():
            if place.collidepoint(position):
                follows = len(self._places) == 1 and layer == self._followed
                self.chosen = None if follows or layer == self.chosen else layer
                return True
        return False

    def pick(self, position: Point) -> tuple[int, int] | None:
        for layer, place in self._places.items():
            if place.collidepoint(position):
                return self._small[layer].pick(position)
        return super().pick(position) if self.camera.rect.collidepoint(position) else None

    def position_of(self, state: int, action: int) -> Vector2 | None:
        if (layer := state // self.cells.size) != self.layer and layer in self._places:
            return self._small[layer].position_of(state, action)
        return super().position_of(state, action)

    def height_at(self, width: int) -> int:
        if not self.has_layers:
            return super().height_at(width)
        rows, columns = self.level.shape
        if columns > 2.5 * rows:  # the small boards go below
            return round(super().height_at(width) / LARGE_SHARE) + 2 * TITLE
        return super().height_at(round(width * LARGE_SHARE)) + TITLE

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        self.follow(board)
        titled, rect = self.has_layers and not board.unlabelled, rect.copy()
        cut(rect, "top", MARGIN * titled)  # which keeps the title clear of any words above
        large, self._places = rect.copy(), {}
        if titled and not (board.bare and not self.live):
            large, self._places = self._arranged(rect)
        if self.held and self._large and self._large != large:
            large, self._places = self._large.copy(), {}
        self._large, self.whole_path = large.copy(), not self._places
        title = cut(large, "top", TITLE) if self._places or (titled and not board.bare) else None
        super().draw(canvas, large, board)
        self.animating |= self._behind
        if title:
            corner = self.camera.square(0, 0)
            left, top = max(title.x, corner.x), max(title.y, corner.y - STRIP - TITLE)
            line = Rect(left, top, title.right - left, TITLE)
            self._draw_title(canvas, line, self.cells, sizes.LABEL, Role.TEXT)
        for layer, place in self._places.items():
            self._draw_small(canvas, place, layer, board)
        if title and (shown := len({self.layer, *self._places})) < len(self.layers):
            more = f"Of its {len(self.layers)} layers, this shows {shown}"
            self.left_out = " · ".join(filter(None, (self.left_out, more)))
            self.hint = f"{shown} of {len(self.layers)} layers; K shows the next"
        if self.chosen is not None and self._places:
            self.hint = "K shows the next layer, or follows the agent"
            if self.layer in self._places:
                self.hint = "Click its small board again to follow the agent"

    def follow(self, board: Board) -> None:
        """Make the agent's layer the large one, or else that of the value that is lit."""
        move, state = board.move, self.cells.first
        if move:
            state = move.step.state if move.progress < WALKING else move.step.next_state
        elif board.agent or board.lights:
            state = (board.agent or board.lights[0])[0]
        self._followed = state // self.cells.size
        wanted = self._followed if self.chosen is None else self.chosen
        latest, self._latest = self._latest, move.step if move else board.lights[:1]
        fast = self.live and latest != self._latest and not (move and move.progress < 1)
        self._behind = wanted != self.layer and wanted in self.layers
        waits = fast and self.chosen is None and board.clock < self._since + LEAST_STAY
        if self._behind and not waits:
            self._since, self._behind = board.clock, False
            self.show_layer(wanted)

    def _arranged(self, rect: Rect) -> tuple[Rect, dict[int, Rect]]:
        """Return the places of the large board, and of the layers that are most like its own."""
        rows, columns = self.level.shape
        room = Vector2(rect.size) - (STRIP + 6, STRIP + TITLE)
        beside = min(LARGEST_CELL, room.x * LARGE_SHARE / columns, room.y / rows)
        below = min(LARGEST_CELL, room.x / columns, room.y * LARGE_SHARE / rows)
        cell, rest = max(beside, below), rect.copy()
        if beside >= below:
            large = cut(rest, "left", cell * columns + STRIP + 7, sizes.PAD)
        else:
            large = cut(rest, "top", cell * rows + STRIP + TITLE + 1, sizes.GAP)
        nearest = sorted(self.layers, key=lambda layer: (layer ^ self.layer).bit_count())
        counts = range(min(MOST_SMALL, len(nearest)), 1, -1)
        if len(nearest) == 2:  # with only one other layer, the large one needs no small copy
            nearest, counts = nearest[1:], range(1, 2)
        for count in counts:
            size, across = self._small_size(rest, count, 0.85 * cell)
            if size.x >= LEAST_SMALL:
                layers = [layer for layer in self.layers if layer in nearest[:count]]
                whole = Rect(0, 0, across * size.x, math.ceil(count / across) * size.y)
                whole.center = rest.center
                if beside >= below:  # the two together stand in the middle
                    large.x += (spare := (rest.width - whole.width) // 2)
                    whole.x = rest.x + spare
                corners = (Vector2(k % across * size.x, k // across * size.y) for k in range(count))
                places = (Rect(corner + whole.topleft, size) for corner in corners)
                return large, dict(zip(layers, places, strict=True))
        return rect.copy(), {}

    def _small_size(self, room: Rect, count: int, largest: float) -> tuple[Vector2, int]:
        """Return the size of each of so many small boards, and how many stand in a row."""
        rows, columns = self.level.shape
        frame = Vector2(2 * MARGIN + 4, 2 * MARGIN + TITLE)

        def cell(across: int) -> float:
            width, height = room.width / across, room.height / math.ceil(count / across)
            return min(largest, (width - frame.x) / columns, (height - frame.y) / rows)

        across = max(range(1, count + 1), key=cell)
        side = math.floor(cell(across)) if cell(across) >= 8 else max(0, cell(across))
        return Vector2(columns, rows) * side + frame, across

    def _draw_small(self, canvas: Canvas, place: Rect, layer: int, board: Board) -> None:
        if layer not in self._small:
            self._small[layer] = GridView(self.level, self.world)
            self._small[layer].show_layer(layer)
            self._small[layer].whole_path = False
        inner = place.inflate(-2 * MARGIN - 4, -2 * MARGIN)
        title, shown = cut(inner, "top", TITLE - 2), layer == self.layer
        self._small[layer].draw(canvas, inner, replace(board, q=None, unlabelled=True))
        self._draw_title(
            canvas, title, self._small[layer].cells, sizes.SMALL, Role.TEXT if shown else Role.MUTED
        )
        if shown:
            colour = Role.LINE if self.chosen is None else Role.ACCENT
            canvas.outline(place.inflate(-2, -2), colour, 1.5, sizes.RADIUS)
        self.animating |= self._small[layer].animating

    def _draw_title(
        self, canvas: Canvas, line: Rect, cells: CellPainter, size: int, ink: Role
    ) -> None:
        """Draw each thing, faintly if the agent lacks it in these cells, and say what it has."""
        things, line = cells.things, line.copy()
        side = min(size + 4, line.width // len(things) - 2)
        for item in cells.inventory:
            spot = cut(line, "left", side, 2)
            draw_items(canvas, item, side, [(spot.x, spot.centery - side / 2 - 1)])
        words = layer_words(cells.first // cells.size, things)
        if canvas.width_of(words, size, True) + 4 < line.width:
            text = words[0].upper() + words[1:]
            canvas.text(text, line.move(3, -1).midleft, size, ink, bold=True)
