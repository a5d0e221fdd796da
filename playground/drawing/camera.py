"""The camera of a grid, which zooms and pans."""

import math

from pygame import FRect, Rect, Vector2
from pygame.typing import Point

LARGEST_CELL = 180


class Camera:
    """A record of which part of a grid is on screen, and how large its cells are."""

    def __init__(self) -> None:
        self.zoom = 1.0  # 1 shows the whole grid
        self.cell = 1.0
        self.rect = Rect(0, 0, 1, 1)
        self.shape = (1, 1)
        self._scale = 1.0  # of the canvas
        self._centre = Vector2(0.5, 0.5)  # as shares of the grid's width and height
        self._origin = Vector2()

    @property
    def gap(self) -> float:
        """The space between two cells."""
        gap = 3 if self.cell >= 54 else 2 if self.cell >= 26 else 1 if self.cell >= 8 else 0
        return round(gap * self._scale) / self._scale

    @property
    def side(self) -> float:
        """The side of a cell, less the gap."""
        return self.cell - self.gap

    def frame(self, rect: Rect, shape: tuple[int, int], scale: float) -> None:
        """Fit the grid into a rectangle, with its cells on whole pixels to keep them sharp."""
        self.rect, self.shape, self._scale = rect, shape, scale
        whole = max(0.01, min(LARGEST_CELL, rect.width / shape[1], rect.height / shape[0]))
        self.zoom = min(max(1.0, self.zoom), LARGEST_CELL / whole)
        cell = whole * self.zoom
        self.cell = math.floor(cell * scale) / scale if cell >= 8 else cell
        size = Vector2(shape[1], shape[0]) * self.cell
        for axis in (0, 1):
            margin = min(0.5, rect.size[axis] / 2 / size[axis])
            self._centre[axis] = min(max(self._centre[axis], margin), 1 - margin)
            origin = rect.center[axis] - self._centre[axis] * size[axis]
            self._origin[axis] = round(origin * scale) / scale

    def zoom_by(self, turns: int, position: Point | None) -> None:
        """Zoom by turns of the wheel, keeping the spot under `position` where it is."""
        anchor = Vector2(position or self.rect.center)
        spot = (anchor - self._origin) / self.cell
        self.zoom *= 1.25**turns
        self.frame(self.rect, self.shape, self._scale)
        self.pan(anchor - self._origin - spot * self.cell)

    def pan(self, by: Point) -> None:
        """Drag the grid, as far as its edges allow."""
        self._centre -= Vector2(by[0] / self.shape[1], by[1] / self.shape[0]) / self.cell
        self.frame(self.rect, self.shape, self._scale)

    def reveal(self, row: int, column: int) -> None:
        """Pan just enough to bring a cell into sight."""
        cell = self.square(row, column)
        self.pan(Vector2(cell.clamp(self.rect).topleft) - cell.topleft)

    def visible(self) -> tuple[range, range]:
        """Return the rows and the columns that are in sight."""
        top, left = self.cell_at(self.rect.topleft)
        bottom, right = self.cell_at(self.rect.bottomright)
        rows = range(max(0, top), min(self.shape[0], bottom + 1))
        return rows, range(max(0, left), min(self.shape[1], right + 1))

    def cell_at(self, position: Point) -> tuple[int, int]:
        """Return the row and column at a position, which may lie outside the grid."""
        spot = (Vector2(position) - self._origin) / self.cell
        return math.floor(spot.y), math.floor(spot.x)

    def position(self, point: Point) -> Vector2:
        """Return where (column, row) is drawn, with whole numbers at the centres of cells."""
        return self._origin + Vector2(point[0], point[1]) * self.cell + Vector2(self.side / 2)

    def square(self, row: int, column: int) -> FRect:
        """Return the rectangle of a cell."""
        return FRect(self._origin + Vector2(column, row) * self.cell, (self.side, self.side))
