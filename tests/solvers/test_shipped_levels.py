"""The shipped levels, against published figures or arithmetic."""

import numpy as np
import pytest

import playground


def best(solved, state):
    names = solved.world.action_names(state)
    return [names[action] for action in np.flatnonzero(solved.optimal[state])]


@pytest.mark.slow
def test_the_gambler():
    solved = playground.solve("gambler")
    assert solved.values[[25, 50, 75]] == pytest.approx([0.4**2, 0.4, 0.4 + 0.6 * 0.4])
    assert (best(solved, 51), best(solved, 64)) == (["1", "49"], ["11", "14", "36"])


def test_the_forest_has_pymdptoolbox_s_values():
    assert playground.solve("forest").values == pytest.approx([26.244, 29.484, 33.484])


def test_the_recycling_robot_searches_when_high_and_recharges_when_low():
    solved = playground.solve("recycling-robot")
    high = 2 / (1 - 0.9 * 0.8 - 0.9 * 0.2 * 0.9)  # with low = 0.9 high
    assert solved.values == pytest.approx([high, 0.9 * high])
    assert (best(solved, 0), best(solved, 1)) == (["search"], ["recharge"])


def test_the_bridge_is_crossed_only_with_a_sure_foot():
    start = 8
    slippery = playground.solve("bridge")
    assert best(slippery, start) == ["left"]
    assert slippery.values[start] == pytest.approx(0.8 * 1 + 0.2 * -100)
    sure = playground.solve(playground.load("bridge", slip=0))
    assert (best(sure, start), sure.values[start]) == (["right"], pytest.approx(10 * 0.9**4))


@pytest.mark.parametrize(("gamma", "way", "value"), [(0.9, "right", 10 * 0.9**5), (0.6, "left", 1)])
def test_the_discount_decides_between_two_exits(gamma, way, value):
    solved = playground.solve("two-exits", gamma=gamma)
    assert (best(solved, 9), solved.values[9]) == ([way], pytest.approx(value))
