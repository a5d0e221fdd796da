import pytest

from playground.files.source import LevelError
from playground.levels import edits
from playground.levels.checks import problems
from playground.levels.model import Tile
from tests.levels.examples import parse

ROOMS = parse("grid: [S.#., .#.., '#..G']\nwind: [0, 1, 2, 3]")
BET = parse("start: a\nstates: {a: {go: [{to: a, p: .5}, {to: a, p: .3}, {to: a, p: .2}]}}")


def test_a_blank_grid_can_run():
    assert edits.blank_grid(2, 3).grid == ("S..", "..G")
    assert problems(edits.blank_grid(1, 1)) == []


@pytest.mark.parametrize("size", [(0, 3), (3, 501), (10**9, 10**9)])
def test_a_size_past_the_limit_is_refused(size):
    with pytest.raises(LevelError, match="1 to 500"):
        edits.resize(ROOMS, *size)


def test_a_drag_has_no_gaps_and_may_leave_the_grid():
    assert edits.line((0, 0), (1, 3)) == [(0, 0), (0, 1), (1, 2), (1, 3)]
    assert edits.paint(ROOMS, edits.line((1, -2), (1, 9)), "C").grid == ("S.#.", "CCCC", "#..G")


def test_a_rectangle_from_any_corner():
    assert edits.rectangle((1, 2), (0, 1)) == [(0, 1), (0, 2), (1, 1), (1, 2)]


def test_a_flood_passes_neither_corners_nor_the_ends_of_rows():
    assert edits.paint(ROOMS, edits.flood(ROOMS, (0, 3)), "H").grid == ("S.#H", ".#HH", "#HHG")


def test_wind_follows_a_resize():
    wider, narrower = edits.resize(ROOMS, 1, 5), edits.resize(ROOMS, 4, 2)
    assert (wider.grid, wider.wind) == (("S.#..",), (0, 1, 2, 3, 0))
    assert (narrower.grid, narrower.wind) == (("S.", ".#", "#.", ".."), (0, 1))


@pytest.mark.parametrize(
    ("key", "typed", "value", "shown"),
    [
        ("slip", " 2/3 ", 2 / 3, "2/3"),
        ("gamma", "", 0.9, "0.9"),
        ("bump_reward", "", None, ""),
        ("max_steps", "1e3", 1000, "1000"),
        ("wind", "[1, 0,-1 2]", (1, 0, -1, 2), "1 0 -1 2"),
        ("name", "null", "null", "null"),
    ],
)
def test_a_key_is_set_from_typed_text(key, typed, value, shown):
    level = edits.set_key(ROOMS, key, typed)
    assert (getattr(level, key), edits.key_text(level, key)) == (value, shown)


@pytest.mark.parametrize(
    ("key", "typed", "words"),
    [("slip", "1,500", "decimal point"), ("gamma", "2", "at most 1"), ("wind", "1 2", "4 columns")],
)
def test_bad_text_gets_the_readers_message(key, typed, words):
    with pytest.raises(LevelError, match=words):
        edits.set_key(ROOMS, key, typed)


def test_a_jump_with_no_landing_is_a_problem_at_its_cells_until_one_is_painted():
    level = edits.set_tile(edits.set_tile(ROOMS, "x"), "J", then="jump", to="x", reward="5")
    level = edits.paint(level, [(0, 1), (2, 2)], "J")
    assert [problem.cells for problem in problems(level)] == [((0, 1), (2, 2))]
    assert problems(edits.paint(level, [(1, 0)], "x")) == []
    assert edits.set_tile(level, "J", then="end").tile("J") == Tile(reward=5, then="end")


def test_removing_a_tile_leaves_floor_and_no_jump_to_it():
    level = edits.remove_tile(parse("grid: SJs\ntiles: {J: {then: jump, to: s}, s: }"), "s")
    assert (level.grid, level.tile("J").to) == (("SJ.",), None)


def test_removing_a_built_in_tile_restores_it():
    assert edits.remove_tile(edits.set_tile(ROOMS, "G", reward=7), "G") == ROOMS


def test_a_number_box_takes_a_decimal_comma():
    level = edits.set_key(edits.blank_grid(1, 2), "slip", "0,25")
    level = edits.set_key(edits.set_tile(level, "G", reward="-1,5"), "wind", "0,1")
    assert (level.slip, level.tile("G").reward, level.wind) == (0.25, -1.5, (0, 1))
