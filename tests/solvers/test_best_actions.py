"""The listed actions, against shortest paths, arithmetic and the book."""

from collections import deque
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.agents.dynamic_programming.planners import PolicyIteration, ValueIteration
from playground.levels.generate import random_maze
from playground.solvers.horizon import policy_return
from playground.solvers.solve import METHODS, solve
from playground.worlds.load import compile_level, load_world
from tests.solvers.examples import END, discounted, grid, long_run, optimum, random_table, table_of

WAYS = ((-1, 0), (0, 1), (1, 0), (0, -1))
ODD = st.integers(1, 20).map(lambda half: 2 * half + 1)
LONG_MAZE = load_world(Path(__file__).with_name("long-maze.yaml"))


def shortest_moves(rows):
    """By breadth-first search from the goal, as states x actions."""
    floor = {(r, c) for r, row in enumerate(rows) for c, tile in enumerate(row) if tile != "#"}
    goal = next(cell for cell in floor if rows[cell[0]][cell[1]] == "G")
    distance, queue = {goal: 0}, deque([goal])
    moves = np.zeros((len(rows), len(rows[0]), 4), bool)
    while queue:
        row, column = cell = queue.popleft()
        for action, (down, right) in enumerate(WAYS):
            before = row - down, column - right
            if before in floor and before not in distance:
                distance[before] = distance[cell] + 1
                queue.append(before)
            if distance.get(before) == distance[cell] + 1:
                moves[(*before, action)] = True
    return moves.reshape(-1, 4)


def evenly(actions):
    return actions / np.maximum(actions.sum(axis=1, keepdims=True), 1)


@settings(max_examples=60)
@given(
    size=st.tuples(ODD, ODD),
    seed=st.integers(0, 1000),
    gamma=st.one_of(st.sampled_from([0.5, 0.9, 0.999999, 1]), st.floats(0.5, 1)),
    cost=st.sampled_from([1, 0.04, 1 / 3, 1e-7, 5000]),
    method=st.sampled_from(METHODS),
)
def test_in_a_maze_the_best_actions_are_the_shortest_ways(size, seed, gamma, cost, method):
    rows = [list(row) for row in random_maze(*size, seed).grid]
    rng = np.random.default_rng(seed)
    for row, column in rng.integers(size, size=(seed % 8, 2)):  # gaps, which make for ties
        if rows[row][column] == "#" and (row + column) % 2:
            rows[row][column] = "."
    rows = ["".join(row) for row in rows]
    solution = solve(grid(rows, f"step_reward: {-cost}"), gamma, method)
    assert np.array_equal(solution.optimal, shortest_moves(rows))
    assert not solution.undecided.any()


def test_on_an_open_grid_only_right_and_down_are_best():
    rows = ["S" + "." * 199, *["." * 200] * 198, "." * 199 + "G"]
    assert np.array_equal(solve(grid(rows), 0.9).optimal, shortest_moves(rows))


@pytest.mark.slow
@pytest.mark.parametrize("gamma", [0.5, 0.9, 1])
def test_picking_evenly_among_the_best_actions_earns_the_optimal_values(gamma):
    solved = 0
    for seed in range(400 if gamma == 1 else 60):
        table = random_table(seed)
        if not isinstance(expected := optimum(table, gamma), str):
            policy = evenly(solve(table, gamma).optimal)[None]
            earned = discounted(table, policy, gamma) if gamma < 1 else long_run(table, policy)[1]
            assert earned[0] == pytest.approx(expected, abs=1e-6), seed
            solved += 1
    assert solved >= 60


def gambler(heads, goal=100):
    def bet(capital, stake):
        won, lost = capital + stake, capital - stake
        return [(heads, END if won == goal else won, int(won == goal)), (1 - heads, lost or END, 0)]

    stakes = [[bet(s, k) for k in range(min(s, goal - s) + 1)] for s in range(1, goal)]
    return solve(table_of([], *stakes), 1)


def test_the_gambler_never_stakes_nothing_and_keeps_the_true_ties():
    solution = gambler(0.4)
    assert not solution.optimal[:, 0].any()
    stakes = [np.flatnonzero(solution.optimal[capital]).tolist() for capital in (50, 51, 64)]
    assert stakes == [[50], [1, 49], [11, 14, 36]]


@pytest.mark.parametrize("goal", [100, 220])
def test_with_the_odds_in_favour_the_gambler_stakes_one(goal):
    assert np.argwhere(gambler(0.55, goal).optimal).tolist() == [[s, 1] for s in range(1, goal)]


def test_staying_put_is_best_where_nothing_more_can_be_had():
    table = table_of([[(1, 0, 0)], [(1, END, 0)], [(1, END, -1)]])
    assert solve(table, 1).optimal.tolist() == [[True, True, False]]


def test_a_tie_in_decimals_is_a_tie():
    assert Fraction("0.1") + Fraction("0.2") == Fraction("0.3")
    table = table_of(
        [[(1, 1, 0)], [(1, 2, 0)]], [[(1, 3, 0.1)]], [[(1, END, 0.3)]], [[(1, END, 0.2)]]
    )
    assert solve(table, 1).optimal[0].all()
    assert solve(grid(["S..G"], "tiles: {G: {reward: -10}}"), 0.9).optimal[:3].all()


@pytest.mark.parametrize(
    ("row", "rules", "gamma"),
    [
        ("S" + "." * 450 + "G", "", 0.1),  # too small for a float
        ("S" + "M." * 200 + "G", "bump_reward: -5\ntiles: {M: {reward: -2}}", 0.9),
        ("S" + "M" * 400 + "..G", "tiles: {M: {reward: -2}, S: {reward: -2}}", 0.9),
    ],
)
def test_a_state_is_right_or_too_close_to_call_and_the_route_arrives(row, rules, gamma):
    solution, right = solve(grid([row], rules), gamma), shortest_moves([row])
    decided = ~solution.undecided
    assert np.array_equal(solution.optimal[decided], right[decided])
    assert solution.optimal[right].all() and decided[-100:].all()
    assert (solution.route[:-1] == 1).all()


def test_a_far_loop_that_pays_is_found_with_no_ending():
    table = grid(["S" + "." * 398 + "A"], "tiles: {A: {reward: 1}}")
    assert solve(table, 0.9).optimal[:399].tolist() == [[False, True, False, False]] * 399


@pytest.mark.parametrize("make", [ValueIteration, PolicyIteration])
@pytest.mark.parametrize("gamma", [0.5, 0.9])
def test_a_planner_sweeps_until_its_arrows_are_right(make, gamma):
    planner = make(LONG_MAZE.table, gamma)
    planner.advance(10**8, fast=True)
    assert planner.converged
    assert np.array_equal(planner.greedy, shortest_moves(LONG_MAZE.level.grid))
    assert policy_return(LONG_MAZE.table, evenly(planner.greedy), 1344) == -207


def test_a_generated_maze_is_solved_at_its_own_gamma():
    level = random_maze(61, 61, 1)
    assert np.array_equal(solve(compile_level(level).table, 1).optimal, shortest_moves(level.grid))
