"""A grid as arrays. Cells are numbered row by row, from 0 at the top left."""

from copy import copy

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.levels.layers import carried_in, things_of
from playground.levels.model import FLOOR, START, WALL, GridLevel

DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down, left, as (rows, columns)
TURNS = np.array([0, 3, 1])  # to the right of the intended direction: straight on, left, right


class Cells:
    """A grid as arrays. `chars` are the tiles in use, and `kind` is each cell's place there."""

    def __init__(self, level: GridLevel) -> None:
        codes = np.frombuffer("".join(level.grid).encode("utf-32-le"), "<u4")
        used, kind = np.unique(codes, return_inverse=True)
        self.level, self.things = level, things_of(level)
        self._set_tiles([chr(code) for code in used], kind)
        by_kind = np.split(np.argsort(kind, kind="stable"), np.bincount(kind).cumsum())
        self._where = dict(zip(self.chars, by_kind, strict=False))

    def _set_tiles(self, chars: list[str], kind: Ints) -> None:
        self.chars, self.kind = chars, kind
        self.tiles = [self.level.tile(char) for char in chars]
        self.acting: Bools = np.array([self.level.acts_on(char) for char in chars])[kind]
        self.leaving: Bools = np.array([tile.when == "leave" for tile in self.tiles])[kind]

    def where(self, char: str | None) -> Ints:
        """Return the cells in which the level has this tile."""
        return self._where.get(char or "", np.zeros(0, np.int64))

    def layers(self) -> list["Cells"]:
        """Return the grid as the agent finds it in each layer.

        A door to which it has no key is a wall, and a `once` cell that has fired is floor.
        """
        if not self.things:
            return [self]
        layers = []
        for layer in range(2 ** len(self.things)):
            carried = carried_in(layer, self.things)
            keys = {None, *(thing.name for thing in carried if thing.is_key)}
            locked = np.array([tile.needs not in keys for tile in self.tiles])[self.kind]
            kind = np.where(locked, len(self.chars), self.kind)
            kind[[thing.cell for thing in carried if thing.cell is not None]] = len(self.chars) + 1
            layers.append(copy(self))
            layers[-1]._set_tiles([*self.chars, WALL, FLOOR], kind)
        return layers

    def gains(self) -> Ints:
        """Return the things that each cell adds when it fires, as bits."""
        gains = np.zeros(len(self.kind), np.int64)
        for bit, thing in enumerate(self.things):
            if thing.is_key:
                gives = [tile.gives == thing.name and tile.then != "end" for tile in self.tiles]
                gains[np.array(gives)[self.kind]] |= 1 << bit
            elif thing.cell is not None:
                gains[thing.cell] |= 1 << bit
        return gains

    def landing_cells(self) -> list[Ints]:
        """Return, for each tile in use, the cells that it restarts or jumps to, if any."""
        return [self.where({"restart": START, "jump": t.to}.get(t.then)) for t in self.tiles]

    def turn_probabilities(self) -> Floats:
        """Return how likely a move from each cell is to take each of the TURNS."""
        slips = [self.level.slip if tile.slip is None else tile.slip for tile in self.tiles]
        return np.array([(1 - slip, slip / 2, slip / 2) for slip in slips])[self.kind]

    def moves(self) -> tuple[Ints, Bools]:
        """Return where each move from each cell ends after the wind, and whether it was blocked."""
        rows, columns = self.level.shape
        wall = np.array([char == WALL for char in self.chars])[self.kind].reshape(rows, columns)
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
