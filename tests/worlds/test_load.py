import pytest

from playground.files.source import LevelError
from playground.levels import edits
from playground.levels.library import shipped_levels
from playground.worlds.load import compile_level, load_world
from playground.worlds.warnings import located_warnings
from tests.levels.examples import parse


@pytest.mark.parametrize("name", [path.stem for path in shipped_levels()])
def test_shipped_levels_load_by_name_with_no_warning(name):
    assert load_world(name).find_warnings() == []


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("grid: SHG", [[2]]),
        ("grid: GS#GG", [[3, 4]]),
        ("grid: GS#HC", []),
        ("grid: S#SG", []),
        ("grid: SG\ntiles: {G: {then: restart}}", []),
        ("grid: SJ#.G\ntiles: {J: {then: jump, to: .}}", []),
        ("grid: SGX\ntiles: {X: {then: end}}", [[2]]),
        ("grid: [.., SG]\nwind: [2, 2]", [[3]]),
        ("start: a\nstates: {a: {go: [{to: a}, {to: b, p: 0}]}, b: }", [[1]]),
    ],
)
def test_goals_and_exits_that_no_start_reaches(text, states):
    assert [list(found.states) for found in compile_level(parse(text)).find_warnings()] == states


def test_a_warning_has_its_line(tmp_path):
    path = tmp_path / "cut.yaml"
    path.write_text("grid: |\n  S.#\n  .#G\n")
    (message,) = located_warnings(load_world(path), path)
    assert message.startswith(f"{path}:3: warning: the goal at 1,2 cannot be reached")


def test_a_level_with_a_problem_does_not_compile():
    with pytest.raises(LevelError, match="no start"):
        compile_level(edits.paint(edits.blank_grid(2, 2), [(0, 0)], "."))
