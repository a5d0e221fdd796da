import pytest

from playground.files.source import LevelError
from playground.levels import graph_edits as edits
from playground.levels.checks import problems
from playground.levels.reader import parse_level
from playground.levels.writer import level_text

TEXT = b"""# a bet
start: a
states:
  a:  # the only choice
    go: [{to: a, p: 0.5}, {to: b, p: 0.3}, {to: c, p: 0.2, reward: 5}]
    stop: [{to: c}]
  b: {back: [{to: a}]}
  c: {}
layout: {a: [0, 0]}
policies:
  bold: {a: go}
"""
BET = parse_level(TEXT, "bet.yaml")


def chances(level):
    return [branch.p for branch in level.states["a"]["go"]]


def test_probabilities_can_be_typed_from_the_top_down():
    level = edits.set_probability(BET, "a", "go", 0, "0.9")
    assert chances(level) == [0.9, 0.06, 0.04]
    level = edits.set_probability(
        edits.set_probability(BET, "a", "go", 0, "20%"), "a", "go", 1, "0,7"
    )
    assert chances(level) == [0.2, 0.7, 0.1]


def test_where_too_little_is_left_all_the_others_make_way():
    certain = edits.set_probability(BET, "a", "go", 1, 1)
    assert chances(certain) == [0, 1, 0]
    assert chances(edits.set_probability(certain, "a", "go", 2, "1/3")) == [0, 2 / 3, 1 / 3]


def test_a_new_outcome_takes_what_is_lacking_or_an_even_share():
    level = edits.add_action(edits.add_state(edits.blank_graph(), "a"), "a", "go")
    assert "leads nowhere" in problems(level)[0].message
    for _ in range(3):
        level = edits.add_outcome(level, "a", "go", "a")
    assert b"p: 1/3}, {to: a, p: 1/3}, {to: a, p: 1/3}" in level_text(level)
    level = edits.remove_state(BET, "b")
    assert "sum to 0.7" in problems(level)[0].message
    assert chances(edits.add_outcome(level, "a", "go", "c")) == [0.5, 0.2, 0.3]


def test_a_new_name_reaches_outcomes_starts_places_and_policies():
    level = edits.rename_action(edits.rename_state(BET, "a", " no "), "no", "go", "bet")
    assert (level.start, level.layout) == (("no",), {"no": (0, 0)})
    assert level.policies == {"bold": {"no": {"bet": 1}}}
    assert list(level.states) == ["no", "b", "c"]
    assert level.states["b"]["back"][0].to == "no"
    assert b"# the only choice" in level_text(level, TEXT, "bet.yaml")


@pytest.mark.parametrize(
    ("name", "why"), [("b", "already"), (" ", "needs a name"), ("x\ty", "one line")]
)
def test_a_name_that_a_file_could_not_hold_is_refused(name, why):
    with pytest.raises(LevelError, match=why):
        edits.rename_state(BET, "a", name)


def test_deleting_leaves_no_mention_behind():
    assert problems(edits.remove_action(BET, "a", "go")) == []
    level = edits.remove_state(BET, "a")
    assert (level.start, level.layout, level.policies) == ((), {}, {"bold": {}})


def test_several_starts_are_written_as_a_list():
    level = edits.set_start(BET, "b", True)
    assert b"start: [a, b]\n" in level_text(level, TEXT, "bet.yaml")
    assert b"start: a\n" in level_text(BET)
