from collections import Counter

import gymnasium
import pytest

from playground.levels import edits
from playground.levels.library import find_level
from playground.levels.reader import read_level
from playground.worlds.load import compile_level
from tests.levels.examples import parse

UP, RIGHT, DOWN, LEFT = range(4)


def world(text):
    return compile_level(parse(text))


def shipped(name, slip):
    return compile_level(edits.set_key(read_level(find_level(name)), "slip", slip))


def totals(outcomes):
    """The probability of each (next state, reward, terminated)."""
    summed = Counter()
    for probability, *result in outcomes:
        summed[tuple(result)] += probability
    return dict(summed)


def outcomes(world, state, action):
    t = world.table
    rows = t.outcomes(state, action)
    return [(t.probability[i], t.next_state[i], t.reward[i], t.terminated[i]) for i in rows]


@pytest.mark.parametrize("slippery", [False, True])
@pytest.mark.parametrize(
    ("name", "environment", "actions", "acting"),
    [
        ("cliff-walk-book", "CliffWalking-v1", [UP, RIGHT, DOWN, LEFT], 37),
        ("frozen-lake", "FrozenLake-v1", [LEFT, DOWN, RIGHT, UP], 11),
        ("frozen-lake-8x8", "FrozenLake8x8-v1", [LEFT, DOWN, RIGHT, UP], 53),
    ],
)
def test_tables_equal_gymnasiums(name, environment, actions, acting, slippery):
    ours = shipped(name, "2/3" if slippery else "0")
    theirs = gymnasium.make(environment, is_slippery=slippery).unwrapped
    assert list(ours.table.starts) == list(theirs.initial_state_distrib.nonzero()[0])
    assert (ours.action_counts > 0).sum() == acting
    for state in ours.action_counts.nonzero()[0]:
        for their_action, action in enumerate(actions):
            expected = totals(theirs.P[state][their_action])
            assert totals(outcomes(ours, state, action)) == pytest.approx(expected)


def test_a_fall_and_a_bump_share_a_next_state_and_keep_their_rewards():
    cliff = shipped("cliff-walk-book", "2/3")
    rows = cliff.table.outcomes(36, RIGHT)
    assert [result[1:3] for result in outcomes(cliff, 36, RIGHT)] == [
        (36, -100),
        (24, -1),
        (36, -1),
    ]
    assert list(cliff.heading[rows]) == [RIGHT, UP, DOWN]
    assert list(cliff.landed[rows]) == [37, 24, 36]


@pytest.mark.parametrize(
    ("action", "wall", "sides"),
    [(UP, (0, 1), (3, 5)), (RIGHT, (1, 2), (1, 7)), (DOWN, (2, 1), (3, 5)), (LEFT, (1, 0), (1, 7))],
)
def test_slipping_along_a_wall(action, wall, sides):
    room = compile_level(edits.paint(parse("grid: [S.., ..., ...]\nslip: 0.2"), [wall], "#"))
    expected = {(4, -1, False): 0.8} | {(side, -1, False): 0.1 for side in sides}
    assert totals(outcomes(room, 4, action)) == pytest.approx(expected)


def test_the_wind_of_the_first_column_pushes_past_a_cliff_until_a_wall():
    windy = world("grid: ['.#', '..', '.C', 'S.']\nwind: [3, -9]")
    assert outcomes(windy, 6, RIGHT) == [(1, 3, -1, False)]
    assert outcomes(windy, 3, LEFT) == [(1, 6, -1, False)]


def test_a_bump_pays_only_if_blocked_and_back_where_it_began():
    windy = world("grid: [X, S]\nwind: [1]\nbump_reward: -7\ntiles: {X: {reward: 2}}")
    assert outcomes(windy, 0, UP) == [(1, 0, -7, False)]
    assert outcomes(windy, 0, DOWN) == [(1, 0, 2, False)]
    assert outcomes(windy, 1, LEFT) == [(1, 0, 2, False)]


def test_without_a_bump_reward_the_tile_fires_again():
    assert outcomes(world("grid: SX\ntiles: {X: {reward: 2}}"), 1, UP) == [(1, 1, 2, False)]


def test_a_leave_tile_fires_on_the_next_action_and_nothing_else_happens():
    exit_ = world("grid: SG\nslip: 0.2\nbump_reward: -7\ntiles: {G: {reward: 1, when: leave}}")
    assert outcomes(exit_, 0, RIGHT)[0] == (0.8, 1, -1, False)
    assert [outcomes(exit_, 1, action) for action in range(4)] == [[(1, 1, 1, True)]] * 4
    assert list(exit_.heading[exit_.table.outcomes(1, UP)]) == [-1]


def test_restarts_and_jumps_land_evenly_and_fire_nothing():
    tiles = "{C: {then: restart}, J: {then: jump, to: x}, x: {reward: 9}}"
    grid = world(f"grid: CSJxxSxx\ntiles: {tiles}")
    assert list(grid.table.start_probability) == [0.5, 0.5]
    assert outcomes(grid, 1, LEFT) == [(0.5, 1, -100, False), (0.5, 5, -100, False)]
    assert outcomes(grid, 1, RIGHT) == [(0.25, cell, -1, False) for cell in (3, 4, 6, 7)]


def test_every_cell_is_a_named_state_with_a_point():
    grid = world("grid: [S.#, H.G]")
    assert list(grid.action_counts) == [4, 4, 0, 0, 4, 0]
    assert (grid.state_name(5), list(grid.points[5])) == ("1,2", [2, 1])
    assert (grid.shape, grid.bounds) == ((2, 3), ((-0.5, -0.5), (2.5, 1.5)))


def test_the_step_limit_grows_with_the_grid():
    limits = [compile_level(edits.blank_grid(side, side)).max_steps for side in (5, 20)]
    assert limits == [1000, 4 * 399]
