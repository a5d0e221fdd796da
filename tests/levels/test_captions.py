"""Each claim in a shipped level's description. The solvers' tests cover the exact values."""

from functools import partial

import numpy as np
import pytest

import playground
from playground.levels.reader import parse_level
from playground.levels.rules import description_of, set_rules
from playground.solvers.totals import policy_values


def outcomes(level, state, action):
    """As a set of (probability, next state, reward, terminated)."""
    world = playground.load(level)
    names = [world.state_name(s) for s in range(len(world.action_counts))]
    table, number = world.table, names.index(state)
    return {
        (
            round(table.probability[k], 3),
            names[table.next_state[k]],
            table.reward[k],
            table.terminated[k],
        )
        for k in table.outcomes(number, world.action_names(number).index(action))
    }


@pytest.mark.parametrize(
    ("level", "state", "action", "expected"),
    [
        ("cliff-walk", "2,1", "down", {(1, "3,1", -100, True)}),
        ("cliff-walk", "2,11", "down", {(1, "3,11", 0, True)}),
        ("cliff-walk-book", "2,1", "down", {(1, "3,0", -100, False)}),
        ("four-by-three", "0,3", "left", {(1, "0,3", 1, True)}),
        ("four-by-three", "1,3", "up", {(1, "1,3", -1, True)}),
        ("jumps", "0,1", "up", {(1, "4,1", 10, False)}),
        ("jumps", "0,3", "up", {(1, "2,3", 5, False)}),
        ("windy", "3,6", "right", {(1, "1,7", -1, False)}),
        ("windy", "3,3", "right", {(1, "2,4", -1, False)}),
        ("racing-car", "cool", "slow", {(1, "cool", 1, False)}),
        ("racing-car", "cool", "fast", {(0.5, "cool", 2, False), (0.5, "warm", 2, False)}),
        ("racing-car", "overheated", "slow", {(1, "overheated", -1, False)}),
        ("racing-car-lecture", "cool", "fast", {(0.5, "cool", 2, False), (0.5, "warm", 2, False)}),
        ("racing-car-lecture", "warm", "fast", {(1, "overheated", -10, True)}),
    ],
)
def test_the_rules_are_as_described(level, state, action, expected):
    assert outcomes(level, state, action) == expected


@pytest.mark.parametrize("level", ["frozen-lake", "frozen-lake-8x8"])
def test_two_moves_in_three_slide_sideways(level):
    assert outcomes(level, "0,1", "right") >= {(0.333, "0,1", 0, False), (0.333, "0,2", 0, False)}


@pytest.mark.parametrize("level", ["frozen-lake", "frozen-lake-8x8", "dyna-maze", "random-walk"])
def test_only_one_ending_pays(level):
    table = playground.load(level).table
    paying = table.reward != 0
    assert table.terminated[paying].all() and len(set(table.next_state[paying])) == 1


def test_a_step_in_four_by_three_costs_a_little_and_jumps_has_no_end():
    table = playground.load("four-by-three").table
    assert set(table.reward[~table.terminated]) == {-0.04}
    assert not playground.load("jumps").table.terminated.any()


def test_a_coin_flipper_is_owed_sixths():
    table = playground.load("random-walk").table
    assert policy_values(table, 1, table.available / 2)[1:6] == pytest.approx(np.arange(1, 6) / 6)


def test_every_bet_loses_yet_the_luckiest_looks_like_a_win():
    assert playground.solve("maximization-bias").q[1] == pytest.approx([-0.1] * 8)
    # Each bet's mean is above 0 with a probability near a half, so one of eight nearly always is.
    train = partial(playground.train, "maximization-bias", episodes=100, epsilon=1, epsilon_decay=1)
    assert sum(np.nanmax(train(seed=seed).q[1]) > 0 for seed in range(20)) >= 17


@pytest.mark.slow
def test_news_travels_slowly_in_the_maze_unless_the_agent_plans():
    train = partial(playground.train, "dyna-maze", episodes=3, epsilon=0.1)
    for seed in range(5):
        alone, planning = (train(agent, seed=seed).q > 0 for agent in ("q-learning", "dyna-q"))
        assert alone.sum() < planning.sum()
        assert alone.any(axis=1).sum() < 46 / 4  # of the maze's open cells


def test_the_car_cannot_drive_straight_up_the_hill():
    init, start, move = playground.load("mountain-car").dynamics
    for rng in map(np.random.default_rng, range(5)):
        data = init(rng)
        state, point = start(data, rng)
        for _ in range(1000):
            state, point, _, arrived, _ = move(data, state, point, 2, rng)
            assert not arrived


def test_a_state_named_once_is_no_switch():
    text = "description: Old\nstart: a\nstates: {a: {go: [{to: once, reward: 1}]}, once: {}}"
    level = set_rules(parse_level(text.encode(), "f.yaml"), {"a, go, once": 3})
    assert description_of(level).endswith("is 3 (was 1).")
