from itertools import product

import pytest

from playground.files.source import LevelError
from playground.levels import edits
from playground.levels.generate import random_lake, random_maze

SIZES = [size for size in product([1, 2, 3, 4, 9, 12], repeat=2) if size != (1, 1)]


@pytest.mark.parametrize("generate", [random_maze, random_lake])
def test_the_goal_can_be_walked_to(generate):
    for (rows, columns), seed in product(SIZES, range(3)):
        level = generate(rows, columns, seed)
        assert level.shape == (rows, columns)
        assert (level.grid[0][0], level.grid[-1][-1]) == ("S", "G")
        ends = [(0, 0), (rows - 1, columns - 1)]
        floor = edits.paint(level, ends, "F" if generate is random_lake else ".")
        assert ends[1] in edits.flood(floor, ends[0])


@pytest.mark.parametrize("generate", [random_maze, random_lake])
def test_the_seed_picks_the_level(generate):
    assert generate(9, 9, 1) == generate(9, 9, 1)
    assert generate(9, 9, 1).grid != generate(9, 9, 2).grid


def test_no_cell_of_a_lake_touches_two_holes():
    grid = random_lake(20, 20, 0).grid
    holes = [(r, c) for r, c in product(range(20), repeat=2) if grid[r][c] == "H"]
    shores = [
        (r + down, c + right)
        for r, c in holes
        for down, right in [(0, 1), (0, -1), (1, 0), (-1, 0)]
    ]
    assert len(holes) > 30
    assert len(set(shores)) == len(shores)


def test_one_cell_is_too_small():
    with pytest.raises(LevelError, match="two cells"):
        random_maze(1, 1, 0)
