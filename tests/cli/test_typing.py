"""What people type in files and on the command line means what it looks like, or is warned of."""

from pathlib import Path

import pytest

from playground import Simulation
from playground.experiments.reader import experiment_files
from playground.files.cut_text import cut_text_warnings
from playground.files.source import Source
from playground.levels.library import shipped_levels
from playground.levels.reader import parse_level
from playground.levels.writer import level_text
from playground.simulation.command import command_for
from playground.teaching.lessons.reader import shipped_lessons

EMOJI, TEXT = "\N{VARIATION SELECTOR-16}", "\N{VARIATION SELECTOR-15}"
FULL_WIDTH = "\uff3e\uff1e\uff56\uff1c"


def with_policy(row, grid="S...G", tiles="{}"):
    return f"tiles: {tiles}\ngrid: |\n  {grid}\npolicies:\n  p: |\n    {row}\n".encode()


@pytest.mark.parametrize("after", ["", " ", EMOJI, TEXT])
@pytest.mark.parametrize(
    "arrows",
    ["URDL", "urdl", "↑→↓←", "⬆➡⬇⬅", "⇧⇨⇩⇦", "▲▶▼◀", "👆👉👇👈", "￪￫￬￩", "🡅🡆🡇🡄", FULL_WIDTH],
)
def test_an_arrow_in_a_policy_means_what_it_looks_like(arrows, after):
    row = "".join(arrow + after for arrow in arrows) + "G"
    assert parse_level(with_policy(row), "a.yaml").policies["p"] == ("^>v<G",)


def test_an_arrow_with_no_single_direction_acts_evenly():
    assert parse_level(with_policy("↔↗↻↵G"), "a.yaml").policies["p"] == ("↔↗↻↵G",)


def test_a_cells_own_tile_is_no_arrow_even_after_it_is_painted_over():
    text = with_policy("RRD➡v", "SR.➡v", "{R: {reward: 1}, ➡: {reward: 2}, v: {reward: 3}}")
    level = parse_level(text, "a.yaml")
    assert level.policies["p"] == (">.v.v",)
    painted = level.model_copy(update={"grid": ("S..➡v",)})
    assert parse_level(level_text(painted, text, "a.yaml"), "a.yaml") == painted


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (with_policy("EEEE>"), "a.yaml:5: warning: the policy 'p' sets no cell"),
        (b"start: a\nstates: {a: {go: [{to: b}]}, b: {}}\npolicies: {p: {}}", "sets no state"),
        (with_policy("R...."), "a.yaml: ok"),
    ],
)
def test_a_policy_that_sets_nothing_is_a_warning(cli, text, warning):
    Path("a.yaml").write_bytes(text)
    said = cli("check a.yaml")
    assert said.code == 0 and warning in said.out


@pytest.mark.parametrize(
    "rest",
    [
        "description: {}\ngrid: [S.G]",
        "description: {}\nlevel: windy\nagents: sarsa",
        "steps:\n- {{open: {{level: windy}}}}\n- say: {}",
    ],
)
@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("Question #2. Warm is", "#2. Warm is"),
        ("Café is done. #3 is next", "#3 is next"),
        ("#1 of 3", "#1 of 3"),
        ("Post it under #homework", "#homework"),
        ("Each # is a wall.", "# is a wall."),
        ("A short walk # shown in the gallery", None),
        ("A short walk  # This is for week 2.", None),
        ("A short walk. #todo", None),
        ("'Question #2' #quoted", None),
        ("In C# and F#", None),
        ("|\n    Question #2", None),
    ],
)
def test_check_warns_of_text_that_yaml_took_for_a_comment(cli, rest, text, lost):
    Path("a.yaml").write_text("#1 comment\n" + rest.format(text) + "\n#2 comment\n", "utf-8")
    (report,) = cli("check a.yaml --json").json["levels"]
    line = 4 if "say" in rest else 2
    expected = [f"a.yaml:{line}: warning: YAML took {lost!r}"] if lost else []
    assert [warning.partition(" for a comment")[0] for warning in report["warnings"]] == expected


def test_no_shipped_file_has_text_that_is_cut():
    for path in shipped_levels() + shipped_lessons() + experiment_files():
        assert not cut_text_warnings(Source(path.read_bytes(), path.name))


def test_an_experiment_warns_of_its_cut_text(cli):
    Path("e.yaml").write_text("name: Try #2\nlevel: windy\nagents: sarsa\nepisodes: 1\nruns: 1")
    assert "YAML took '#2'" in cli("experiment e.yaml").out


@pytest.mark.parametrize("title", ["action'", "Action’", "a′", "next a", "action_prime", "a_next"])
def test_the_next_action_is_read_and_other_columns_are_named(cli, title):
    rows = "3 0,up,-1,2 0,left,x,\n2 0,right,-1,2 1,left,y,"
    Path("e.csv").write_text(f"state,action,reward,state',{title},Notes,\n{rows}", "utf-8")
    made = cli("worksheet cliff-walk --agent sarsa --experience e.csv --out s.pdf --json").json
    assert [step["next_action"] for step in made["sheets"][0]["steps"]] == ["left", "left"]
    assert made["notes"] == ["Columns that were ignored: 'Notes'."]


@pytest.mark.parametrize("name", ["-p", "--json", "-h", "v1.0"])
def test_the_copied_command_works_whatever_a_policy_is_called(cli, name):
    Path("-a.yaml").write_text(f"grid: [S.G]\npolicies: {{first: ['>..'], '{name}': ['>>.']}}")
    simulation = Simulation("-a.yaml", "td", policy=name)
    simulation.run(episodes=1)
    line = command_for(simulation, "-a.yaml").removeprefix("playground ")
    assert cli(f"{line} --json").json["settings"]["policy"] == name


def test_a_value_or_a_file_may_begin_with_a_dash(cli):
    Path("-a.yaml").write_text("grid: [S.G]\npolicies: {-p: ['>>.']}")
    assert cli("solve --json -a.yaml --policy -p --gamma 1").json["values"]["0,0"] == -1
    assert cli("train -a.yaml --episodes 1 --curves -c.csv").code == 0
    assert Path("-c.csv").exists()
