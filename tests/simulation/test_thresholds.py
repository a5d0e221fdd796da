import pytest
from scipy.optimize import brentq

import playground
from playground.levels.rules import level_rules
from playground.simulation.thresholds import RuleScale, thresholds
from tests.runs.helpers import world_of


def found(name, rule, reach):
    world = playground.load(name)
    return thresholds(level_rules(world.level)[rule], RuleScale(reach), world.gamma).values


@pytest.mark.slow
def test_four_by_three_changes_where_russell_and_norvig_say():
    values = found("four-by-three", "step_reward", 2)
    assert {-0.085, -0.0221} <= set(values)
    assert not any(-0.0221 < value < -1e-4 for value in values)


def test_the_car_risks_it_once_that_pays_more_than_going_slowly():
    assert found("racing-car-lecture", "warm, fast, overheated", 40) == [14.5]
    assert found("racing-car", "warm, fast, overheated", 40) == [14.5 + 0.9 * 10]


def test_a_slider_moves_at_every_nudge_and_passes_through_zero():
    scale, values = RuleScale(2), [-2.0]
    while (value := scale.nudged(values[-1], 1)) != values[-1]:
        values.append(value)
    assert values == sorted(values)
    assert (0 in values, values[-1]) == (True, 2)


def test_no_mark_stands_where_a_loop_begins_to_gain_for_ever():
    states = "{a: {loop: [{to: a, reward: -1}], low: [{to: b}], high: [{to: b, reward: 3}]}, b: }"
    rules = level_rules(world_of(f"gamma: 1\nstart: a\nstates: {states}").level)
    assert thresholds(rules["a, loop, a"], RuleScale(40), 1) == ([], None)
    assert thresholds(rules["a, low, b"], RuleScale(40), 1) == ([3], None)


STEEP_BRIDGE = """
gamma: 0.9
step_reward: 0
grid: ["#CCCCC#", "NS....G", "#CCCCC#"]
tiles: {N: {reward: 1, then: end}, G: {reward: 10}, C: {reward: -10000}}
"""


def test_a_change_at_a_tiny_slip_is_marked():
    def gain_of_crossing(slip):
        """Five steps to the right against one to the left, each of which may slip off."""
        crossing = 10
        for discount in (1, 0.9, 0.9, 0.9, 0.9):
            crossing = (1 - slip) * discount * crossing - 10000 * slip
        return crossing - ((1 - slip) - 10000 * slip)

    first = thresholds(level_rules(world_of(STEEP_BRIDGE).level)["slip"], RuleScale(None), 0.9)
    assert first.values[0] == pytest.approx(brentq(gain_of_crossing, 1e-4, 2e-4), abs=1e-6)


@pytest.mark.slow
def test_past_its_limit_the_search_keeps_its_marks_and_says_where_it_stopped(monkeypatch):
    monkeypatch.setattr("playground.simulation.thresholds.MOST", 3)
    rule = level_rules(playground.load("four-by-three").level)["step_reward"]
    assert thresholds(rule, RuleScale(2), 1) == ([-1.6497, -1.5643, -0.7311], -0.7311)


def test_a_change_at_the_far_end_of_a_slider_is_marked():
    states = "{a: {low: [{to: b}], high: [{to: b, reward: 39.9}]}, b: }"
    rules = level_rules(world_of(f"start: a\nstates: {states}").level)
    assert thresholds(rules["a, low, b"], RuleScale(40), 0.9).values == [39.9]


def test_no_mark_stands_where_walking_for_ever_begins_to_pay():
    assert found("windy", "step_reward", 40) == []
