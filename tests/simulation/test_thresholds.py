import playground
from playground.levels.rules import level_rules
from playground.simulation.thresholds import RuleScale, thresholds
from tests.runs.helpers import world_of


def found(name, rule, reach):
    world = playground.load(name)
    return thresholds(level_rules(world.level)[rule], RuleScale(reach), world.gamma)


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
    assert thresholds(rules["a, loop, a"], RuleScale(40), 1) == []
    assert thresholds(rules["a, low, b"], RuleScale(40), 1) == [3]
