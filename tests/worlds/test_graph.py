import numpy as np
import pytest

from playground.worlds.load import compile_level
from playground.worlds.table import draw
from tests.levels.examples import parse

LEVEL = """
start: b
states:
  a: {quit: [{to: end, reward: 3}]}
  end:
  b:
    bet: [{to: a, p: 1/4, reward: 1}, {to: end, p: 0}, {to: a, p: 3/4, reward: -1}]
    wait: [{to: b}]
layout: {a: [1, 2], b: }
"""


def test_states_keep_their_order_and_their_own_actions():
    world = compile_level(parse(LEVEL))
    assert world.states == ("a", "end", "b")
    assert world.actions == (("quit",), (), ("bet", "wait"))
    assert list(world.table.starts) == [2]
    assert world.layout == {"a": (1, 2)}


def test_outcomes_stay_apart_and_a_state_with_no_actions_ends_the_episode():
    table = compile_level(parse(LEVEL)).table
    assert list(table.pairs) == [0, 4, 4, 5]
    assert list(table.probability) == [1, 0.25, 0.75, 1]
    assert list(table.next_state) == [1, 0, 0, 2]
    assert list(table.reward) == [3, 1, -1, 0]
    assert list(table.terminated) == [True, False, False, False]


@pytest.mark.parametrize("count", [2, 16, 17, 18, 257, 5000])
def test_a_draw_is_the_first_outcome_whose_running_sum_is_above_the_random_number(count):
    weights = np.random.default_rng(count).random(count) ** 8
    cumulative = np.cumsum(weights) / weights.sum()
    padded, rng = np.concatenate([[0.5] * 3, cumulative, [0.0]]), np.random.default_rng(1)
    expected = 3 + cumulative.searchsorted(np.random.default_rng(1).random(200), "right")
    assert [draw(padded, 3, count + 2, rng) for _ in range(200)] == expected.tolist()
