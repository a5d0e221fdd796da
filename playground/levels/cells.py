"""A grid as arrays. Cells are numbered row by row, from 0 at the top left."""

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.levels.model import START, WALL, GridLevel

DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down, left, as (rows, columns)
TURNS = np.array([0, 3, 1])  # to the right of the intended direction: straight on, left, right


class Cells:
    """A grid as arrays. `chars` are the tiles in use, and `kind` is each cell's place there."""

    def __init__(self, level: GridLevel) -> None:
        codes = np.frombuffer("".join(level.grid).encode("utf-32-le"), "<u4")
        used, self.kind = np.unique(codes, return_inverse=True)
        self.level = level
        self.chars = [chr(code) for code in used]
        self.tiles = [level.tile(char) for char in self.chars]
        self.acting: Bools = np.array([level.acts_on(char) for char in self.chars])[self.kind]
        self.leaving: Bools = np.array([tile.when == "leave" for tile in self.tiles])[self.kind]
        by_kind = np.split(np.argsort(self.kind, kind="stable"), np.bincount(self.kind).cumsum())
        self._where = dict(zip(self.chars, by_kind, strict=False))

    def where(self, char: str | None) -> Ints:
        return self._where.get(char or "", np.zeros(0, np.int64))

    def throws(self) -> list[Ints]:
        """Return, for each tile in use, the cells that it restarts or jumps to, if any."""
        return [self.where({"restart": START, "jump": t.to}.get(t.then)) for t in self.tiles]

    def turn_probabilities(self) -> Floats:
        """Return how likely a move from each cell is to take each of the TURNS."""
        slips = [self.level.slip if tile.slip is None else tile.slip for tile in self.tiles]
        return np.array([(1 - slip, slip / 2, slip / 2) for slip in slips])[self.kind]

    def moves(self) -> tuple[Ints, Bools]:
        """Return where each move from each cell ends after the wind, and whether it was blocked."""
        rows, columns = self.level.shape
        wall = np.zeros((rows, columns), np.bool_)
        wall.flat[self.where(WALL)] = True
        row, column = np.indices(wall.shape)
        top = np.maximum.accumulate(np.where(wall, row + 1, 0))
        bottom = np.minimum.accumulate(np.where(wall, row - 1, rows - 1)[::-1])[::-1]

        down, right = np.array(DIRECTIONS).T
        row, column = row.reshape(-1, 1), column.reshape(-1, 1)
        wind = np.array(self.level.wind or [0] * columns)[column]
        blocked = np.pad(wall, 1, constant_values=True)[row + down + 1, column + right + 1]
        row, column = row + down * ~blocked, column + right * ~blocked
        row = np.clip(row - wind, top[row, column], bottom[row, column])
        return row * columns + column, blocked
