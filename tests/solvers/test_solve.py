import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.core.tasks import Cancelled, Task
from playground.solvers.evaluate import policy_q
from playground.solvers.rollout import roll_out
from playground.solvers.solve import METHODS, NoFiniteSolution, solve
from playground.worlds.load import load_world
from tests.solvers.examples import (
    END,
    STAY_OR_GO,
    every_policy,
    grid,
    long_run,
    named,
    optimum,
    random_table,
    table_of,
)

TESTS = Path(__file__).parents[1]
OPTIMAL = json.loads((TESTS / "optimal_values.json").read_text())
WAYS = [
    ("value-iteration", "in-place"),
    ("value-iteration", "synchronous"),
    ("policy-iteration", "in-place"),
]


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


def close(expected):
    return pytest.approx(expected, abs=1e-6, rel=0)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", OPTIMAL)
def test_shipped_levels_match_a_linear_program(name, way):
    world = load_world(name)
    values = solve(world.table, world.gamma, *way).values
    found = {world.state_name(s): values[s] for s in np.flatnonzero(world.action_counts)}
    assert found == close(OPTIMAL[name])


def test_the_car_goes_fast_when_cool_and_slow_when_warm(method):
    world = load_world("racing-car")
    optimal = solve(world.table, 0.9, method).optimal
    states = [named(world, name) for name in ("cool", "warm", "overheated")]
    assert optimal[states].tolist() == [[False, True], [True, False], [True, True]]


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [
        ("cliff-walk", 0.9, -7.175705),
        ("frozen-lake", 1, 14 / 17),
        ("racing-car", 0, 2),
        ("racing-car", 0.999999, 1.5 / (1 - 0.999999) + 0.5),
    ],
)
def test_known_start_values(name, gamma, value, method):
    table = load_world(name).table
    assert solve(table, gamma, method).values[table.starts[0]] == close(value)


def test_missing_actions_and_terminated_outcomes_are_worth_nothing(method):
    table = table_of([[(1, END, -1)], [(1, 1, -5)]], [[(1, 2, -3)]], [])
    solution = solve(table, 0.5, method)
    assert solution.values.tolist() == [-1, -3, 0]
    assert solution.q.tolist() == [[-1, -6.5], [-3, 0], [0, 0]]
    assert solution.optimal.tolist() == [[True, False], [True, False], [False, False]]


def swing_with_exit(reward):
    return [[(1, 1, 1)], [(1, END, reward)]], [[(1, 0, -1)]]


@pytest.mark.parametrize(
    ("states", "values"),
    [
        (STAY_OR_GO, [0, -2]),
        (swing_with_exit(5), [5, 4]),
        (([[(0.5, 0, 1), (0.5, 1, 1)]], [[(0.5, 0, -1), (0.5, 1, -1)]]), [1, -1]),
        (([[(0.1, 0, 9), (0.9, 0, -1)], [(1, END, -1)]],), [0]),
        (([[(1, 1, 0.1)], [(1, END, 1)]], [[(1, 2, 0.2)]], [[(1, 0, -0.3)]]), [1, 0.9, 0.7]),
        (([[(1, 1, 3)], [(1, END, 0)]], [[(1, 0, -4)]]), [0, -4]),
    ],
    ids=["free", "swing", "settling", "fair bet", "rounded", "losing"],
)
def test_loops_with_a_finite_worth(states, values, method):
    assert solve(table_of(*states), 1, method).values == close(values)


@pytest.mark.parametrize(
    ("states", "kind", "culprits"),
    [
        (([[(1, END, 0)]], [[(1, 1, 1e-9)], [(1, END, 5)]]), "above", {1}),
        (([[(1, 1, 3)], [(1, END, 9)]], [[(1, 0, -2)]]), "above", {0, 1}),
        (([[(1, END, 0)], [(1, 1, 0)]], [[(1, 1, -1)]]), "below", {1}),
        (([[(1, 1, 1)]], [[(1, 0, -1)]]), "oscillating", {0, 1}),
        (swing_with_exit(0), "oscillating", {0, 1}),
    ],
)
def test_loops_with_no_finite_worth_are_refused(states, kind, culprits, method):
    with pytest.raises(NoFiniteSolution, match="gamma below 1") as refusal:
        solve(table_of(*states), 1, method)
    assert refusal.value.kind == kind
    assert refusal.value.state in culprits


def test_the_undiscounted_car_is_unbounded():
    with pytest.raises(NoFiniteSolution, match="unbounded above") as refusal:
        solve(load_world("racing-car").table, 1)
    assert "state cool" in refusal.value.naming("cool")


@pytest.mark.parametrize("chance", [1e-6, 1e-9, 1e-14, 1e-30])
def test_a_rare_exit_is_worth_waiting_for(chance, method):
    waiting = [(1 - chance, 1, 0), (chance, END, 1)]
    solution = solve(table_of([[(1, END, 0)], waiting], [[(1, 0, 0)]]), 1, method)
    assert solution.values == close([1, 1])
    assert solution.route[0] == 1


def test_a_long_wait_is_priced_to_the_last_digit(method):
    table = table_of([[(1 - 1e-8, 1, -1), (1e-8, END, -1)]], [[(0.3, 0, -1), (0.7, 1, -1)]])
    expected = -(1 + (1 - Fraction(1, 10**8)) / Fraction(3, 10)) * 10**8
    assert solve(table, 1, method).values[0] == close(float(expected))


def test_a_tiny_lead_counts_when_it_is_earned_a_million_times(method):
    solution = solve(table_of([[(1, 0, 1)], [(1, 0, 1 + 1e-10)]]), 0.999999, method)
    assert solution.values[0] == close((1 + 1e-10) / (1 - 0.999999))
    assert solution.route[0] == 1


def test_on_a_dry_lake_every_start_action_ties_and_the_route_arrives(method):
    table = grid(["SFFF", "FHFH", "FFFH", "HFFG"], "step_reward: 0\ntiles: {G: {reward: 1}}")
    solution = solve(table, 1, method)
    path = roll_out(table, solution.route, 100, np.random.default_rng(0))
    assert solution.q[0] == close([1, 1, 1, 1])
    assert (path.outcome, path.total_reward, len(path.actions)) == ("end", 1, 6)


def test_the_route_arrives_where_the_goal_is_too_far_to_show_in_the_values(method):
    table = grid(["S" + "." * 98 + "G"])
    assert solve(table, 0.5, method).route[:99].tolist() == [1] * 99


def test_the_route_prefers_a_sure_arrival_to_a_gamble(method):
    table = table_of([[(1, END, 0), (1, 1, 0)], [(1, 2, 0)]], [[(1, 1, 0)]], [[(1, END, 0)]])
    assert solve(table, 1, method).route[0] == 1


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99])
def test_random_tables_match_trying_every_policy(gamma, method):
    for seed in range(40):
        table = random_table(seed)
        assert solve(table, gamma, method).values == close(optimum(table, gamma)), seed


@pytest.mark.slow
def test_undiscounted_random_tables_match_trying_every_policy(method):
    verdicts = set()
    for seed in [*range(250), 2331]:  # the last ties a loop that swings with one that settles
        table = random_table(seed)
        expected = optimum(table, 1)
        if isinstance(expected, str):
            with pytest.raises(NoFiniteSolution) as refusal:
                solve(table, 1, method)
            assert refusal.value.kind == expected, seed
            verdicts.add(expected)
        else:
            solution = solve(table, 1, method)
            assert solution.values == close(expected), seed
            assert_earns_and_arrives(table, solution.route, expected)
    assert verdicts == {"above", "below", "oscillating"}


def assert_earns_and_arrives(table, route, values):
    policies = np.concatenate([[np.eye(table.width)[route] * table.available], every_policy(table)])
    gain, bias, swings, arrival = long_run(table, policies)
    earns = (np.abs(gain) < 1e-8) & (np.abs(bias - values) < 1e-7) & ~swings
    assert earns[0].all()
    for level in (1e-6, 1 - 1e-6):
        assert ((arrival[0] > level) == (earns & (arrival > level)).any(axis=0)).all()


@pytest.mark.parametrize("gamma", [0.99, 0.999999, 1])
@pytest.mark.parametrize("way", WAYS)
def test_a_large_grid_satisfies_the_bellman_equation(way, gamma):
    table = grid(["." * 50] * 49 + ["S" + "C" * 48 + "G"], "slip: 0.2\ntiles: {C: {then: restart}}")
    solution = solve(table, gamma, *way)
    q = policy_q(table, gamma, solution.route)
    assert solution.q == close(q)
    assert solution.values == close(q.max(axis=1))


@pytest.mark.slow
def test_small_levels_do_not_import_numba():
    code = (
        "import sys; from playground.solvers.solve import solve;"
        "from playground.worlds.load import load_world;"
        "solve(load_world('frozen-lake-8x8').table, 1); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=TESTS.parent).returncode == 0


def test_solving_can_be_cancelled():
    table = table_of(*STAY_OR_GO)
    task = Task(lambda: [solve(table, 1) for _ in range(10_000)])
    task.start()
    task.cancel()
    with pytest.raises(Cancelled):
        task.result()


@pytest.mark.parametrize("wrong", [{"gamma": np.nan}, {"gamma": 2}, {"method": "x"}, {"sweep": ""}])
def test_bad_settings_are_named(wrong):
    with pytest.raises(PlaygroundError, match=next(iter(wrong))):
        solve(table_of(*STAY_OR_GO), **{"gamma": 0.9, **wrong})


def test_one_rich_tile_makes_a_large_grid_unbounded_and_a_poor_one_does_not():
    rows = ["S" + "." * 49, *["." * 50] * 24, "." * 25 + "A" + "." * 24, *["." * 50] * 23, "G" * 50]
    with pytest.raises(NoFiniteSolution, match="unbounded above"):
        solve(grid(rows, "slip: 0.2\ntiles: {A: {reward: 10}}"), 1)
    poor = solve(grid(rows, "slip: 0.2\ntiles: {A: {reward: 0.5}}"), 1)
    assert poor.values[0] == close(poor.q[0].max())
    assert poor.values[0] < -48
