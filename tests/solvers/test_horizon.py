import numpy as np
import pytest

from playground.solvers.horizon import best_return, policy_return
from playground.worlds.load import load_world
from tests.solvers.examples import END, dense, every_policy, grid, random_table, table_of

COUNTLESS = 10**9  # steps: a test that took them one by one would never end


@pytest.mark.parametrize(
    ("name", "steps", "expected"),
    [
        ("frozen-lake", 100, pytest.approx(0.7442, abs=5e-5)),
        ("frozen-lake", COUNTLESS, pytest.approx(14 / 17, abs=1e-9)),
        ("cliff-walk-book", 5, -5),
        ("cliff-walk-book", COUNTLESS, -13),
        ("racing-car", 0, 0),
        ("racing-car", 100, 150.5),
        ("racing-car", COUNTLESS, 1.5 * COUNTLESS + 0.5),
    ],
)
def test_best_possible_on_shipped_levels(name, steps, expected):
    assert best_return(load_world(name).table, steps) == expected


def test_several_starts_are_averaged():
    assert best_return(grid(["S..GS"]), 10) == -1


def test_a_loop_with_a_rhythm_is_skipped_in_whole_laps():
    table = table_of([[(1, 1, 10)]], [[(1, 2, 0)]], [[(1, 0, -1)]])
    assert best_return(table, 3 * COUNTLESS + 1) == 9 * COUNTLESS + 10


def test_loops_that_pay_at_different_rates_are_skipped_too():
    table = table_of([[(1, 1, 0), (1, 2, 0)]], [[(1, 1, 0.1)]], [[(1, 2, -0.7)]])
    assert best_return(table, COUNTLESS + 1) == pytest.approx(-0.3 * COUNTLESS, rel=1e-12)


def test_a_dear_exit_is_noticed_although_it_pays_off_late():
    table = table_of([[(1, 0, -1)], [(1, END, -500)]])
    assert [best_return(table, steps) for steps in (400, COUNTLESS)] == [-400, -500]


def test_a_rare_exit_is_not_mistaken_for_none():
    table = table_of([[(1 - 1e-9, 0, -1), (1e-9, END, -1)]])
    expected = np.expm1(5000 * np.log1p(-1e-9)) / 1e-9
    assert best_return(table, 5000) == pytest.approx(expected, abs=1e-6, rel=0)


def test_random_tables_match_taking_every_step():
    for seed in range(60):
        table, steps = random_table(seed), 400 + seed
        (moves, rewards), policy = dense(table), every_policy(table, 0.2 * (seed % 2))[-1]
        best = followed = np.zeros(len(rewards))
        for _ in range(steps):
            q = np.where(table.available, rewards + moves @ best, -np.inf)
            best = np.where(table.action_counts, q.max(axis=1), 0)
            followed = (policy * (rewards + moves @ followed)).sum(axis=1)
        assert best_return(table, steps) == pytest.approx(best[0], abs=1e-7), seed
        assert policy_return(table, policy, steps) == pytest.approx(followed[0], abs=1e-7), seed
