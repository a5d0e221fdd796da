import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.files.source import Source
from playground.levels import edits, graph_edits, writer
from playground.levels.reader import level_in
from playground.levels.writer import level_text
from tests.levels.examples import BLOCKS, FILES, GRAPH, LISTED, ONE_ROW, edited, parse

NOTE = re.compile(r"# note \d+")


def saved(level, original):
    return level_text(level, original.encode(), "test.yaml").decode()


def test_a_new_file_looks_hand_written():
    level = edits.set_key(edits.blank_grid(2, 3), "slip", "2/3")
    level = edits.set_tile(edits.set_key(level, "wind", "0 1 0"), "G", reward=1)
    assert level_text(level).decode() == (
        "version: 1\nname: Untitled\nslip: 2/3\nwind: [0, 1, 0]\n"
        "tiles:\n  G: {reward: 1}\ngrid: |\n  S..\n  ..G\n"
    )


def test_a_new_graph_has_a_line_for_each_action():
    assert level_text(parse(GRAPH)).decode().splitlines()[3:] == [
        "states:",
        "  on:",
        "    go: [{to: off, p: 0.5}, {to: on, p: 0.5, reward: 1}]",
        "    wait: [{to: on, p: 0.5, reward: 1}, {to: on, p: 0.5, reward: 1}]",
        "  off: {}",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_what_changed_is_rewritten(encoding, newline):
    def file(text):
        return text.replace("note 1\n", "凉🔥\n").replace("\n", newline).encode(encoding)

    level = edits.paint(edits.set_key(parse(BLOCKS), "slip", ".25"), [(1, 1)], "X")
    expected = BLOCKS.replace("Name", "version: 1\nName").replace("slip:", "slip: 0.25")
    assert level_text(level, file(BLOCKS)) == file(expected.replace("# a g", "# X G"))


def test_an_alias_keeps_its_meaning_when_its_anchor_changes():
    text = saved(edits.set_key(parse(BLOCKS), "step_reward", 0), BLOCKS)
    assert "step_reward: 0  # note 4\nbump_reward: -2/3\n" in text
    assert "Y: *trap" in text


def test_a_list_of_rows_stays_a_list():
    assert saved(edits.resize(parse(LISTED), 3, 2), LISTED) == (
        'version: 1\ngrid:  # note 1\n  - "S."  # note 2\n  - ..\n  - ..\n'
        'wind: [0, 1,  # note 3\n       ]\ngamma: "0.5"\n'
    )


def test_a_single_row_becomes_a_block():
    text = saved(edits.resize(parse(ONE_ROW), 2, 3), ONE_ROW)
    assert "  grid: |  # note 1\n    S.G\n    ...\n  tiles:\n" in text


def test_a_name_that_came_from_the_file_is_written_only_into_another_file():
    level = parse("grid: SG\n")
    assert level_text(level, b"grid: SG\n", "test.yaml") == b"version: 1\ngrid: SG\n"
    assert b"name: test\n" in level_text(level, b"grid: SG\n", "other.yaml")


def test_comments_survive_even_when_the_layout_cannot():
    text = saved(edits.blank_grid(1, 2), GRAPH)
    assert text == "# note 1\n# note 2\n# note 3\nversion: 1\nname: Untitled\ngrid: |\n  SG\n"


@pytest.mark.slow
@settings(max_examples=400)
@given(st.sampled_from(FILES), st.data())
def test_write_then_read_gives_the_same_level(original, data):
    level = said = parse(original)
    for _ in range(data.draw(st.integers(0, 6))):
        level = edited(level, data.draw)
    fresh = Source(level_text(level, None, "test.yaml"), "test.yaml")
    known = data.draw(st.sampled_from([None, said]))
    revised = Source(level_text(level, original, "test.yaml", known), "test.yaml")
    assert level_in(fresh) == level_in(revised) == level
    assert list(getattr(level_in(revised), "states", ())) == list(getattr(level, "states", ()))

    before = Source(original, "test.yaml")
    assert revised.encoding == before.encoding
    assert sorted(NOTE.findall(revised.text)) == sorted(NOTE.findall(before.text))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_large_graph_s_other_states_are_not_read_again(newline, monkeypatch):
    lines = [f"  s{k}:  # note {k}\n    go: [{{to: s{(k + 1) % 300}}}]\n" for k in range(300)]
    text = ("version: 1\nstart: s0\nstates:\n" + "".join(lines) + "gamma: 0.5\n").replace(
        "\n", newline
    )
    level = parse(text)
    read = []
    monkeypatch.setattr(
        writer, "Source", lambda data, origin: read.append(len(data)) or Source(data, origin)
    )
    edited = graph_edits.set_reward(level, "s7", "go", 0, 3)
    data = level_text(edited, text.encode(), "test.yaml", level)
    assert data.decode() == text.replace("{to: s8}", "{to: s8, reward: 3}")
    assert max(read) < 300
