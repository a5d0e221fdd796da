from playground.worlds.load import compile_level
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
