"""Random levels that can always be solved. One size and seed give one level."""

from random import Random
from typing import TypeVar

from playground.files.source import LevelError
from playground.levels.cells import DIRECTIONS
from playground.levels.edits import check_size
from playground.levels.model import FLOOR, GOAL, HOLE, START, WALL, GridLevel, Tile

T = TypeVar("T")

NEARBY = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if abs(r) + abs(c) <= 2]


def random_maze(rows: int, columns: int, seed: int) -> GridLevel:
    """Return a maze that is dug depth first between the cells of even row and column."""
    _check_room(rows, columns)
    rng = Random(seed)
    height, width = (rows - 1) | 1, (columns - 1) | 1
    grid = [[WALL] * width for _ in range(height)]
    grid[0][0] = FLOOR
    trail = [(0, 0)]
    while trail:
        row, column = trail[-1]
        rooms = [(row + 2 * down, column + 2 * right) for down, right in DIRECTIONS]
        rooms = [(r, c) for r, c in rooms if 0 <= r < height and 0 <= c < width]
        if closed := [(r, c) for r, c in rooms if grid[r][c] == WALL]:
            r, c = rng.choice(closed)
            grid[r][c] = grid[(row + r) // 2][(column + c) // 2] = FLOOR
            trail.append((r, c))
        else:
            trail.pop()
    return GridLevel(
        name=f"Maze {rows} x {columns}, seed {seed}",
        description="Every step costs 1, so the shortest way out is the best.",
        gamma=1,
        grid=_with_ends([_stretched(row, columns) for row in _stretched(grid, rows)]),
    )


def random_lake(rows: int, columns: int, seed: int) -> GridLevel:
    """Return a lake in which no cell touches two holes, so that there is a safe way across."""
    _check_room(rows, columns)
    cells = [(row, column) for row in range(rows) for column in range(columns)][1:-1]
    Random(seed).shuffle(cells)
    grid = [["F"] * columns for _ in range(rows)]
    crowded: set[tuple[int, int]] = set()
    for row, column in cells if min(rows, columns) > 1 else ():
        if (row, column) not in crowded:
            grid[row][column] = HOLE
            crowded.update((row + down, column + right) for down, right in NEARBY)
    return GridLevel(
        name=f"Lake {rows} x {columns}, seed {seed}",
        description="Two moves in three slide sideways, yet a careful agent never falls in.",
        gamma=0.99 if rows + columns <= 100 else 0.999,  # or a far goal is worth nothing
        step_reward=0,
        slip=2 / 3,
        tiles={GOAL: Tile(reward=1)},
        grid=_with_ends(grid),
    )


def _check_room(rows: int, columns: int) -> None:
    check_size(rows, columns)
    if rows * columns < 2:
        raise LevelError("a start and a goal need two cells; make the grid larger")


def _stretched(lines: list[T], length: int) -> list[T]:
    """Bring a maze, whose size is odd, to an even size by doubling a wall near the middle."""
    middle = min(len(lines) // 2 | 1, len(lines) - 1)
    return lines[: middle + length - len(lines)] + lines[middle:]


def _with_ends(grid: list[list[str]]) -> tuple[str, ...]:
    grid[0][0], grid[-1][-1] = START, GOAL
    return tuple("".join(row) for row in grid)
