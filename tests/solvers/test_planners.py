import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from playground.agents.dynamic_programming.planners import (
    KEPT_CHANGES,
    PolicyIteration,
    ValueIteration,
)
from playground.solvers.evaluate import policy_q
from playground.worlds.load import load_world
from tests.solvers.examples import END, STAY_OR_GO, named, optimum, random_table, table_of

OPTIMAL = json.loads((Path(__file__).parents[1] / "optimal_values.json").read_text())
PLENTY = 10**6  # backups


@pytest.fixture(
    params=[ValueIteration, partial(ValueIteration, sweep="synchronous"), PolicyIteration],
    ids=["in place", "synchronous", "policy"],
)
def make(request):
    return request.param


def shown(planner):
    arrays = [array.tolist() for array in (planner.values, planner.q, planner.policy)]
    return arrays, planner.last, planner.backups, list(planner.changes), planner.phase


@pytest.mark.parametrize("name", OPTIMAL)
def test_planners_converge_to_the_optimal_values(make, name):
    world = load_world(name)
    planner = make(world.table, world.gamma)
    planner.advance(PLENTY, fast=True)
    found = {world.state_name(s): planner.values[s] for s in np.flatnonzero(world.action_counts)}
    assert planner.converged
    assert found == pytest.approx(OPTIMAL[name], abs=1e-6, rel=0)


def test_synchronous_sweeps_give_the_lecture_figures():
    world = load_world("racing-car-lecture")
    planner = ValueIteration(world.table, 1, "synchronous")
    for expected in ([2, 1], [3.5, 2.5]):
        planner.advance(planner.backups_left_in_sweep)
        assert planner.values[[named(world, "cool"), named(world, "warm")]].tolist() == expected
    assert (planner.sweeps, planner.changes) == (2, [2, 1.5])


def test_a_backup_in_place_shows_the_values_that_it_used():
    planner = ValueIteration(load_world("racing-car-lecture").table, 1)
    planner.advance(2)
    last = planner.last
    assert (last.state, last.action_values, last.action) == (1, (2, -10), 0)
    assert [outcome[:4] for outcome in last.outcomes] == [(0.5, 1, 0, 2), (0.5, 1, 1, 0)]
    assert (last.old, last.new) == (0, 2)


def test_every_backup_adds_up(make):
    planner = make(load_world("four-by-three").table, 0.9)
    for _ in range(200):
        planner.advance(1)
        last = planner.last
        terms = [o.probability * (o.reward + last.gamma * o.next_value) for o in last.outcomes]
        assert sum(terms) == pytest.approx(last.new, abs=1e-12)
        assert last.new == planner.values[last.state]


@pytest.mark.parametrize("action", range(4))
def test_policy_iteration_ends_on_the_cliff_from_a_policy_that_never_does(action):
    world = load_world("cliff-walk-book")
    planner = PolicyIteration(world.table, 1)
    planner.policy[:] = action
    planner.advance(PLENTY, fast=True)
    assert planner.converged
    assert planner.values[named(world, "3,0")] == -13


def test_a_stale_value_on_a_free_loop_is_not_the_answer():
    planner = ValueIteration(table_of(*STAY_OR_GO), 1)
    planner.advance(2)
    assert planner.values[0] == 1
    planner.advance(PLENTY)
    assert (planner.values.tolist(), planner.converged) == ([0, -2], True)
    assert "began again" in planner.note


@pytest.mark.slow
def test_undiscounted_random_tables_converge_only_to_the_truth(make):
    for seed in range(100):
        table = random_table(seed)
        expected, planner = optimum(table, 1), make(table, 1)
        planner.advance(300 if isinstance(expected, str) else PLENTY, fast=True)
        assert planner.converged != isinstance(expected, str), seed
        if planner.converged:
            earned = policy_q(table, 1, planner.policy)[np.arange(len(expected)), planner.policy]
            assert planner.values == pytest.approx(expected, abs=1.1e-6), seed
            assert earned == pytest.approx(expected, abs=1.1e-6), seed


def test_small_changes_are_not_taken_for_convergence(make):
    planner = make(table_of([[(1 - 1e-9, 0, 0), (1e-9, END, 1)]]), 1)
    planner.advance(100)
    assert not planner.converged


def test_unbounded_values_keep_growing_in_bounded_memory(make):
    planner = make(table_of([[(1, 0, 1)]]), 1)
    planner.advance(3000)
    assert (planner.values[0], planner.converged) == (3000, False)
    assert len(planner.changes) == KEPT_CHANGES


def test_a_new_gamma_sets_a_converged_planner_going_again(make):
    planner = make(table_of([[(1, 0, 1)]]), 0.5)
    planner.advance(PLENTY)
    planner.gamma = 0.75
    assert not planner.converged
    planner.advance(PLENTY)
    assert planner.values[0] == pytest.approx(4, abs=1e-6)


def test_a_sweep_made_with_two_gammas_proves_nothing():
    planner = ValueIteration(table_of([[(1, 0, 1)]], [[(1, END, 0)]]), 0.5)
    planner.advance(5)
    planner.gamma = 0
    planner.advance(PLENTY)
    assert planner.values.tolist() == [1, 0]


def test_stepped_compiled_and_rewound_runs_are_identical(make):
    table = load_world("frozen-lake").table
    stepped, fast = make(table, 0.99), make(table, 0.99)
    for _ in range(1000):
        stepped.advance(1)
    fast.advance(137, fast=True)
    snapshot = fast.copy()
    for _ in range(3):
        fast.advance(863, fast=True)
        assert shown(fast) == shown(stepped)
        fast.gamma = 0.3
        fast = snapshot.copy()
