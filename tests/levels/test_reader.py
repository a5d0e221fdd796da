import json
import os
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.files.source import LevelError
from playground.levels.model import Tile
from playground.levels.reader import read_level
from playground.worlds.load import compile_level
from tests.levels.examples import FILES, parse

CLEAN = "name: Café 凉\nslip: 0.5\ngrid: |\n  S.#\n  C.G\ntiles:\n  C: {then: restart}\n"
GRID = "grid: SG\n"


def graph(outcomes):
    return f"start: a\nstates:\n  a:\n    go: {outcomes}\n  b:\n"


def test_a_clean_file():
    level = parse(CLEAN)
    assert (level.name, level.slip, level.grid) == ("Café 凉", 0.5, ("S.#", "C.G"))
    assert (level.gamma, level.step_reward, level.bump_reward) == (0.9, -1, None)
    assert level.tile("C") == Tile(reward=-100, then="restart")
    assert level.tile("G") == Tile(reward=0, then="end")


SAME = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 LE": ("\ufeff" + CLEAN).encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "case": CLEAN.replace("grid", "Grid").replace("then: restart", "THEN: Restart"),
    "empty keys": CLEAN.replace("{", "{reward: , ") + "gamma:\nwind:\nversion:\nmax_steps: ~\n",
    "comments": "# top\n" + CLEAN.replace("|", "| # map").replace("tiles:", "# own\ntiles: # C"),
    "aliases": CLEAN.replace("0.5", "&p 0.5").replace("{then: restart}", "{<<: {then: restart}}"),
    "spaces": CLEAN.replace("S.#", "S . #  ").replace("C.G", "C\t. G"),
    "blank lines": CLEAN.replace("|\n", "|\n\n").replace("G\n", "G\n\n  \n"),
    "lower case": CLEAN.replace("S.#", "s.#").replace("C.G", "c.g"),
    "list of rows": CLEAN.replace("|\n  S.#\n  C.G", "\n  - S.#  # top row\n  - 'C.G'"),
    "document marks": f"%YAML 1.1\n---\n{CLEAN}...\n---\n",
    "dumped": yaml.safe_dump(yaml.safe_load(CLEAN)),
    "JSON": json.dumps(yaml.safe_load(CLEAN)),
}


@pytest.mark.parametrize("form", SAME)
def test_files_as_people_write_them(form):
    assert parse(SAME[form]) == parse(CLEAN)


@pytest.mark.parametrize(
    ("typed", "value"),
    [("1e-3", 0.001), ("-.5", -0.5), ("+1", 1), ("2/3", 2 / 3), ('"0.9"', 0.9), ("010", 10)],
)
def test_numbers_as_typed(typed, value):
    assert parse(f"{GRID}step_reward: {typed}").step_reward == value


def test_an_alias_repeats_its_anchor():
    assert parse(f"{GRID}slip: &p 0.25\ngamma: *p").gamma == 0.25


@pytest.mark.parametrize("name", ["on", "no", "010", "凉", "null", "~", "1e3", "Start"])
def test_names_stay_as_typed(name):
    level = parse(f"start: {name}\nstates:\n  {name}:\n    {name}:\n    - to: {name}\n")
    assert level.start[0] == level.states[name][name][0].to == name


def test_a_lower_case_tile_of_ones_own_is_not_the_built_in():
    level = parse("grid: sgG\ntiles: {g: {reward: 2}}")
    assert (level.grid, level.tile("g")) == (("SgG",), Tile(reward=2))


def test_the_file_names_a_level_that_has_no_name(tmp_path):
    (tmp_path / "my.maze.yml").write_text(GRID)
    assert read_level(tmp_path / "my.maze.yml").name == "my.maze"


@pytest.mark.parametrize("chances", [(0.7, 0.2, 0.1), (0.333333,) * 3, (1, 0)])
def test_probabilities_that_sum_to_one(chances):
    level = parse(graph([{"to": "b", "p": p} for p in chances]))
    assert tuple(branch.p for branch in level.states["a"]["go"]) == chances


def doubling(times):
    return "a0: &a0 [x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(times)
    )


MANY_STATES = "start: s0\nstates:\n" + "".join(f"  s{n}:\n" for n in range(1, 10_000))
WIDE_STATE = "  s0: {" + ", ".join(f"a{n}: [{{to: s0}}]" for n in range(101)) + "}\n"
REFUSED = [
    (f"gamma: 1\n{GRID}gamma: 1", 3, "'gamma' is already given on line 1"),
    (f"gamma: 1\n{GRID}Gamma: 1", 3, "Gamma is given twice"),
    (f"{GRID}gama: 1", 2, "did you mean 'gamma'"),
    ("gird: SG", 1, "did you mean 'grid'"),
    (f"{GRID}tiles:\n  X: {{rewards: 1}}", 3, "did you mean 'reward'"),
    (f"{GRID}tiles:\n  X: {{reward:1}}", 3, "space after its colon"),
    ("grid: |\n\n  S..\n  ..\n  ..G", 4, "2 cells where others have 3"),
    ("grid: |\n  ...\n  SXG", 3, "unknown tile 'X' at 1,1"),
    ("grid: |\n  S.G  # way out", 2, "cannot hold comments"),
    ("name: x\ngrid: FFG", 2, "no start"),
    (f"{GRID}slip: 0,5", 2, "decimal point"),
    (graph("[{to: b, reward: 0,5}]"), 4, "decimal point"),
    (f"{GRID}slip: .nan", 2, "must be a number"),
    (f"{GRID}slip: NaN", 2, "must be a number"),
    (f"{GRID}slip: 1/0", 2, "finite"),
    (f"{GRID}slip: 1e999", 2, "finite"),
    (f"{GRID}gamma: 1.5", 2, "at most 1"),
    (f"{GRID}max_steps: 2.5", 2, "whole number"),
    (f"{GRID}wind: [1]", 2, "1 numbers for 2 columns"),
    (f"{GRID}wind: 1 2", 2, "must be a list"),
    (f"{GRID}colour: red\nversion: 2", 3, "upgrade"),
    (graph("[{to: a, p: 0.5}, {to: b, p: 0.4}]"), 4, "state 'a'.* action 'go' sum to 0.9"),
    (graph("[{to: B}]"), 4, "no state 'B'.*did you mean 'b'"),
    (graph("[{p: 1}]"), 4, "to is missing"),
    (graph(""), 4, "must be a list"),
    (graph("[{to: b}]").replace("start: a", "start: b"), 1, "has no actions"),
    (graph("[{to: b}]") + "layout:\n  c: [0, 0]", 7, "no state 'c'"),
    (graph("[{to: b}]") + "layout:\n  a: [0,5, 1]", 7, r"\[x, y\]"),
    (graph("[{to: b}]") + GRID, 2, "either grid or states"),
    ("grid:\n  - S..G\n  - #..G", 3, "for a comment"),
    ("grid:\n  - S . # G\n  - . . # .", 2, "for a comment"),
    ("grid: |\n  S..G\n ####", 2, "for a comment"),
    ("grid:\n  ####\n  #SG#", 1, "for comments"),
    ("grid:\n  ####\n  S..G\n  ####", 1, r"grid: \|"),
    ("grid:\n  S..\n  ..G", 1, r"one line.*grid: \|"),
    ("grid:\n  S..\n  #.#\n  ..G", 4, r"put a \| after"),
    ("grid: >\n  S..\n  ..G", 1, "one line"),
    ('grid: "S..\n  ..G"', 1, "one line"),
    (f"{GRID}tiles:\n  G: {{then: stay, when: leave}}", 3, "needs `then`"),
    ("grid: SJG\ntiles:\n  J: {then: jump, to: G}", 3, "no agent can stand"),
    ("grid: SJG\ntiles:\n  J: {then: jump, to: F}", 3, "not in the grid"),
    ("grid: SJG\ntiles:\n  J: {then: jump}", 3, "jumps nowhere"),
    ("grid: SJG\ntiles:\n  J: {to: S}", 3, "does not jump"),
    (f"{GRID}tiles:\n  S: {{then: end}}", 3, "is the start"),
    (f"{GRID}tiles:\n  '#': {{reward: -5}}", 3, "bump_reward"),
    (f"{GRID}tiles:\n  lava: {{}}", 3, "one visible character"),
    (f"{GRID}tiles:\n  X: {{then: die}}", 3, "'stay', 'end', 'restart' or 'jump'"),
    ("", 1, "no keys"),
    (f"```yaml\n{GRID}```", 1, "code fence"),
    (f"name:\xa0Maze\n{GRID}", 1, "no-break space"),
    (f"name: &a {'.' * 10**6}\ngrid: [{'*a, ' * 100}]", 2, "1,000,000 nodes"),
    (f"{GRID}---\n{GRID}", 3, "second document"),
    (f"{GRID}name: Level 1: the cliff", 2, "in quotes"),
    (f"{GRID}wind: [0, 0\ngamma: 1", 2, "close every bracket"),
    (f"{GRID}name: !!python/object/apply:os.getcwd []", 2, "tag"),
    (f"{GRID}wind: &a [*a]", 2, "no finished anchor"),
    (f'{GRID}name: "\\e[31m"', 2, r"control character '\\x1b'"),
    (f"{GRID}name: Café".encode("cp1252"), 2, "UTF-8"),
    (GRID + "#" * 2**21, 1, "2 MB"),
    ("grid: " + "S" * 501, 1, "500 x 500"),
    ("grid: |\n" + "  S\n" * 501, 1, "500 x 500"),
    (MANY_STATES + "  s0:\n  one more:\n", 2, "10,000"),
    (MANY_STATES + WIDE_STATE, 10_002, "1,000,000"),
    ("wind: " + "[" * 100_000, 1, "20 deep"),
    ("a: &a " + "[" * 15 + "]" * 15 + "\nb: [[[[[*a]]]]]", 2, "20 deep"),
    (doubling(15), 13, "1,000,000 nodes"),
    ("tiles: {C: {then: restart}}\ngrid: |\n" + f"  {'SC' * 50}\n" * 100, 2, "5,000,000"),
    (f"{GRID}step_reward: -1e308", 2, "at least -1,000,000,000"),
    (f"{GRID}max_steps: 1e9", 2, "at most 10,000,000"),
]


@pytest.mark.parametrize(("text", "line", "words"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_fault_is_named_with_its_line(text, line, words):
    with pytest.raises(LevelError, match=rf"^test\.yaml:{line}: .*{words}"):
        parse(text)


def test_the_largest_levels_are_accepted():
    assert parse("grid: |\n" + f"  {'S' * 500}\n" * 500).shape == (500, 500)
    assert len(parse(MANY_STATES + "  s0: {go: [{to: s1}]}").states) == 10_000


def test_what_is_not_a_file_is_refused_without_reading_it(tmp_path):
    with pytest.raises(LevelError, match="is a folder"):
        read_level(tmp_path)
    with pytest.raises(LevelError, match="cannot be read"):
        read_level(tmp_path / "gone.yaml")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(LevelError, match="pipe"):
            read_level(tmp_path / "pipe")


PIECES = [*(bytes([byte]) for byte in b"\n\r\t :,-#[]{}'\"&*!|>?~%0S\0\xff"), b"", b"<<: ", b"---"]


@pytest.mark.slow
@settings(max_examples=600)
@given(st.sampled_from(FILES), st.randoms(use_true_random=True))
def test_any_mutated_file_gives_a_level_or_a_located_error(data, rng):
    for _ in range(rng.randint(1, 3)):
        at, source = rng.randrange(len(data)), rng.randrange(len(data))
        piece = rng.choice([rng.choice(PIECES), data[source : source + rng.randrange(20)]])
        data = data[:at] + piece + data[at + rng.choice([0, 1, 5]) :]
    try:
        level = parse(data)
    except LevelError as error:
        assert re.fullmatch(r"test\.yaml:[1-9]\d*: [^\x00-\x1f]+", str(error))
    else:
        assert compile_level(level).action_counts.any()
