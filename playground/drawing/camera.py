"""Which part of a grid is on screen, and how large."""

import math

from pygame import Rect, Vector2
from pygame.typing import Point

LARGEST_CELL = 150


class Camera:
    def __init__(self) -> None:
        self.zoom = 1.0  # 1 shows the whole grid
        self.cell = 1.0  # pixels
        self.rect = Rect(0, 0, 1, 1)
        self.shape = (1, 1)
        self._centre = Vector2(0.5, 0.5)  # as shares of the grid's width and height
        self._origin = Vector2()

    def frame(self, rect: Rect, shape: tuple[int, int]) -> None:
        self.rect, self.shape = rect, shape
        whole = min(LARGEST_CELL, rect.width / shape[1], rect.height / shape[0])
        self.zoom = min(max(1.0, self.zoom), LARGEST_CELL / whole)
        cell = whole * self.zoom
        self.cell = math.floor(cell) if cell >= 8 else cell  # whole pixels keep edges sharp
        size = Vector2(shape[1], shape[0]) * self.cell
        for axis in (0, 1):
            margin = min(0.5, rect.size[axis] / 2 / size[axis])
            self._centre[axis] = min(max(self._centre[axis], margin), 1 - margin)
            self._origin[axis] = round(rect.center[axis] - self._centre[axis] * size[axis])

    def zoom_by(self, turns: int, position: Point | None) -> None:
        """The spot under `position` stays where it is."""
        anchor = Vector2(position or self.rect.center)
        spot = (anchor - self._origin) / self.cell
        self.zoom *= 1.25**turns
        self.frame(self.rect, self.shape)
        self.pan(anchor - self._origin - spot * self.cell)

    def pan(self, pixels: Point) -> None:
        self._centre -= Vector2(pixels[0] / self.shape[1], pixels[1] / self.shape[0]) / self.cell
        self.frame(self.rect, self.shape)

    def reveal(self, row: int, column: int) -> None:
        cell = self.square(row, column)
        self.pan(Vector2(cell.clamp(self.rect).topleft) - cell.topleft)

    def visible(self) -> tuple[range, range]:
        top, left = self.cell_at(self.rect.topleft)
        bottom, right = self.cell_at(self.rect.bottomright)
        rows, columns = self.shape
        return range(max(0, top), min(rows, bottom + 1)), range(
            max(0, left), min(columns, right + 1)
        )

    def cell_at(self, position: Point) -> tuple[int, int]:
        """Row and column, which may lie outside the grid."""
        spot = (Vector2(position) - self._origin) / self.cell
        return math.floor(spot.y), math.floor(spot.x)

    def pixel(self, point: Point) -> Vector2:
        """Where (column, row) is, with whole numbers at the centres of cells."""
        return self._origin + Vector2(point[0] + 0.5, point[1] + 0.5) * self.cell

    def square(self, row: int, column: int) -> Rect:
        """A cell, less the gap to its neighbours."""
        gap = 4 if self.cell >= 56 else 2 if self.cell >= 26 else 1 if self.cell >= 8 else 0
        x, y = self._origin.x + column * self.cell, self._origin.y + row * self.cell
        side = math.ceil(self.cell) - gap
        return Rect(x + gap // 2, y + gap // 2, side, side)
