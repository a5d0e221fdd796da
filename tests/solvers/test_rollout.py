import numpy as np

from playground.solvers.rollout import roll_out
from playground.worlds.load import load_world
from tests.solvers.examples import END, grid, named, table_of

RIGHT, LEFT = 1, 3


def follow(table, actions, max_steps=100):
    return roll_out(table, np.array(actions), max_steps, np.random.default_rng(0))


def test_a_route_that_ends_on_its_last_allowed_step_has_ended():
    table = grid(["S..G"])
    path = follow(table, [RIGHT] * 4, max_steps=3)
    assert (path.states, path.actions, path.outcome) == ([0, 1, 2, 3], [RIGHT] * 3, "end")
    assert table.reward[path.rows].tolist() == [-1, -1, 0]
    assert path.total_reward == -2


def test_a_route_that_could_still_end_is_cut_by_the_limit():
    assert follow(grid(["S..G"]), [RIGHT] * 4, max_steps=2).outcome == "limit"


def test_a_loop_is_shown_once():
    path = follow(grid(["S..G"]), [RIGHT, RIGHT, LEFT, 0])
    assert (path.states, path.outcome, path.stuck) == ([0, 1, 2, 1], "loop", False)


def test_coming_back_by_chance_is_no_loop():
    path = follow(table_of([[(0.99, 0, 0), (0.01, END, 0)]]), [0], max_steps=10_000)
    assert path.outcome == "end"
    assert len(path.actions) > 2


def test_a_level_with_no_ending_runs_to_the_limit():
    path = follow(load_world("racing-car").table, [0, 0, 0])
    assert (len(path.actions), path.outcome, path.stuck) == (100, "limit", False)


def test_the_overheated_car_is_stuck():
    world = load_world("racing-car")
    path = follow(world.table, [1, 1, 1])
    assert path.states[-2:] == [named(world, "warm"), named(world, "overheated")]
    assert (path.outcome, path.stuck) == ("limit", True)


def test_being_stuck_beside_an_ending_is_a_loop():
    path = follow(table_of([[(1, 1, 0)], [(1, END, 0)]], [[(1, 1, -1)]]), [0, 0])
    assert (path.states, path.outcome, path.stuck) == ([0, 1], "loop", True)


def test_actions_are_drawn_with_their_probabilities():
    table = table_of([[(1, 1, 0)], [(1, 1, 1)]], [[(1, 0, 0)]])
    path = follow(table, [[0.25, 0.75], [1, 0]], max_steps=4000)
    assert 1400 < path.total_reward < 1600
