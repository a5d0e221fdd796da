import sys

import numpy as np
import pytest

from playground.agents.records import NONE
from playground.core.errors import PlaygroundError
from playground.runs.algorithm import Diverged
from playground.runs.statistics import CUT, RETURN, STEPS, trail_of
from tests.runs.helpers import assert_same, go, run_of, world_of

UP, RIGHT, DOWN, LEFT = range(4)


def by_hand(run, *actions):
    for action in actions:
        run.advance(1, action=action)
    return run


def test_an_episode_that_ends_on_its_last_step_is_not_cut():
    run = by_hand(run_of(world_of("grid: S.G"), max_steps=2), RIGHT, RIGHT, LEFT, RIGHT)
    assert run.curve.means[:, [RETURN, STEPS, CUT]].tolist() == [[-1, 2, 0], [-2, 2, 1]]
    assert (run.steps, run.counts.episodes, run.episode.state) == (4, 2, 0)


def test_mountain_car_is_cut_at_a_limit_that_can_be_changed():
    run = run_of("mountain-car", max_steps=30)
    run.train(2)
    assert run.curve.means[:, [RETURN, STEPS, CUT]].tolist() == [[-30, 30, 1]] * 2


@pytest.mark.parametrize("level", ["cliff-walk", "cliff-walk-book"])
def test_falls_are_counted(level):
    assert by_hand(run_of(level), RIGHT, UP, RIGHT, DOWN, LEFT).counts.falls == 2


def test_a_full_curve_keeps_the_means_of_wider_bins():
    whole, binned = run_of("cliff-walk"), run_of("cliff-walk", bins=4)
    whole.train(10)
    binned.train(10)
    returns = whole.curve.means[:, RETURN]
    assert binned.curve.episodes.tolist() == [2.5, 6.5, 9.5]
    assert binned.curve.means[:, RETURN].tolist() == [returns[k : k + 4].mean() for k in (0, 4, 8)]


def test_a_move_by_hand_is_one_step():
    run = run_of("cliff-walk", "sarsa")
    run.advance(5, action=UP)
    assert (run.steps, run.latest.step.action) == (1, UP)


def test_the_trail_holds_the_latest_places_in_order():
    run = by_hand(run_of("cliff-walk"), UP, RIGHT, UP)
    assert trail_of(run.state.statistics, 3)[:, 2:].tolist() == [[0, 3], [0, 2], [1, 2]]


def test_epsilon_decays_once_an_episode():
    run = go(run_of("racing-car", max_steps=2, epsilon_decay=0.5), 7)
    assert run.state.agent.decayed[0] == 0.5**3


@pytest.mark.parametrize("driver", ["self", "random", "q-learning"])
def test_sarsa_takes_the_action_that_it_used_in_its_target(driver):
    run, promised = run_of("cliff-walk-book", "sarsa", epsilon=0.5, driver=driver), NONE
    for _ in range(200):
        run.advance(1)
        step = run.latest.step
        assert step.time == 0 or step.action == promised
        promised = run.latest.update.target.action


def test_sarsa_learns_from_a_move_by_hand_once_the_next_is_known():
    run = run_of(world_of("grid: S..G"), "sarsa", alpha=1, gamma=0.5)
    run.q[1] = [100, 8, 100, 100]
    assert by_hand(run, RIGHT).waiting
    assert run.q[0, RIGHT] == 0
    assert by_hand(run, RIGHT).latest.update.new == run.q[0, RIGHT] == -1 + 0.5 * 8
    assert not by_hand(run, RIGHT).waiting
    assert run.q[:3, RIGHT].tolist() == [3, -1, 0]


@pytest.mark.parametrize("driver", ["sarsa", "q-learning", "random"])
def test_a_driver_moves_as_it_would_alone(driver):
    driven = go(run_of("windy", "expected-sarsa", driver=driver, max_steps=40), 500)
    alone = go(run_of("windy", driver, max_steps=40), 500)
    np.testing.assert_array_equal(driven.state.statistics.visits, alone.state.statistics.visits)
    np.testing.assert_array_equal(driven.driver.action_values(driven.state.driver), alone.q)


def test_a_driven_run_compiles_to_the_same_run():
    slow, fast = (run_of("four-by-three", driver="sarsa", epsilon_decay=0.9) for _ in range(2))
    fast.compile()
    for run in (slow, fast):
        go(by_hand(go(run, 100), UP, LEFT), 300)
    assert_same(fast.state, slow.state)


def test_compiled_steps_keep_no_hold_on_the_generator():
    run = run_of("four-by-three")
    run.compile()
    rng = run.state.rng
    before = sys.getrefcount(rng)
    for _ in range(20):
        run.advance(5)
    assert sys.getrefcount(rng) == before


def test_a_step_carries_the_chance_that_its_action_had_when_it_was_chosen():
    """Sarsa picks its next action, and then an update can make that action look worse."""
    run = run_of("cliff-walk-book", "off-policy-monte-carlo", driver="sarsa", epsilon=0)
    for _ in range(300):
        run.advance(1)
        assert run.latest.step.behaviour_probability >= 0.25


def test_the_walkers_bias_favours_the_first_action():
    visits = go(run_of("cliff-walk", "random", bias=0.6), 5000).state.statistics.visits
    assert visits.sum(axis=0) / 5000 == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.03)


def test_values_that_run_away_stop_the_run():
    run = run_of("cliff-walk", "semi-gradient-q", alpha=3)
    with pytest.raises(Diverged, match="diverged at step"):
        go(run, 100_000)
    steps = run.steps
    with pytest.raises(Diverged):
        run.advance(1)
    assert run.steps == steps
    assert np.isfinite(run.q).all()


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"alpha": "nan"}, "alpha must be a number from 0 to 1"),
        ({"max_steps": 1.5}, "max-steps must be a whole number"),
        ({"n": 3}, "n does not apply to q-learning"),
        ({"cells": 9}, "cells does not apply"),
        ({"driver": "nobody"}, "driver must be one of"),
    ],
)
def test_a_setting_that_is_wrong_or_would_do_nothing_is_refused(chosen, message):
    with pytest.raises(PlaygroundError, match=message):
        run_of("cliff-walk", **chosen)
