import re
from pathlib import Path

import pytest

from playground.teaching.worksheets import sweeps

STEPS = "state,action,reward,next_state\ncool,fast,2,warm\nwarm,slow,1,cool\ncool,fast,2,warm\n"
OWN = "worksheet racing-car --experience steps.csv --alpha 0.5"


@pytest.fixture(autouse=True)
def experience(cli):
    Path("steps.csv").write_text(STEPS)


def test_a_teachers_own_steps_make_a_sheet_and_its_key(cli):
    (sheet,) = cli(f"{OWN} --out week.1.pdf --json").json["sheets"]
    names = "state", "action", "reward", "next_state", "old", "target", "new"
    assert [tuple(step[name] for name in names) for step in sheet["steps"]] == [
        ("cool", "fast", 2, "warm", 0, 2, 1),
        ("warm", "slow", 1, "cool", 0, pytest.approx(1.9), pytest.approx(0.95)),
        ("cool", "fast", 2, "warm", 1, pytest.approx(2.855), pytest.approx(1.9275)),
    ]
    for name in ("week.1.pdf", "week.1-key.pdf"):
        assert Path(name).read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_variants_of_fixed_steps_start_from_their_own_values_and_can_be_made_again(cli):
    line = f"{OWN} --agent sarsa --steps 2 --variants 2 --out a.pdf"
    report, data = cli(f"{line} --json").json, Path("a.pdf").read_bytes()
    for sheet in report["sheets"]:
        q, first = sheet["start"]["Q"], sheet["steps"][0]
        assert (first["old"], first["next_action"]) == (q["cool"]["fast"], "slow")
        assert first["target"] == pytest.approx(2 + 0.9 * q["warm"]["slow"])
    assert len(re.findall(rb"/Type /Page\b", data)) == 2
    assert "start from random values" in cli(line).out
    assert Path("a.pdf").read_bytes() == data


def test_sarsa_says_where_it_chose_the_next_action(cli):
    assert "chose the next action after step 3." in cli(f"{OWN} --agent sarsa --out a.pdf").out


def test_sweeps_imply_a_planner(cli):
    (sheet,) = cli("worksheet racing-car-lecture --sweeps 2 --gamma 1 --out a.pdf --json").json[
        "sheets"
    ]
    assert [step["new"] for step in sheet["steps"]] == [2, 1, 3.5, 2.5]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("mountain-car", "continuous states"),
        ("gym:Taxi-v4", "too large for a worksheet"),
        ("racing-car --agent dyna-q", "dyna-q has no worksheet"),
        ("racing-car --agent monte-carlo", "needs whole episodes"),
        (f"racing-car --title {'x' * 101}", "title is over the limit of 100"),
        ("racing-car --agent mine.py", "mine.py has no worksheet"),
        ("racing-car --agent sarsaa", "did you mean 'sarsa'"),
        ("racing-car --steps 0", "steps must be a whole number from 1 to 200"),
        ("racing-car --agent sarsa --sweeps 2", "sweeps goes with a planner"),
        ("racing-car --agent value-iteration --alpha 0.1", "alpha does not apply"),
        ("racing-car --agent value-iteration --experience steps.csv", "takes no experience"),
        ("racing-car --agent policy-iteration --evaluation-sweeps 0", "1 or more"),
        ("racing-car --initial-q 1 --random-values", "either initial-q or random-values"),
        ("racing-car --experience missing.csv", "missing.csv: there is no such file"),
        ("racing-car --experience steps.csv --steps 4", "has only 3 of the 4 steps"),
        ("random-walk --experience steps.csv", "steps.csv:2: there is no state 'cool'"),
        ("racing-car --out steps.csv", "must end in .pdf"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, flags, message):
    said = cli(f"worksheet --out a.pdf {flags}")
    assert said.code == 2 and message in said.err and said.err.count("\n") == 1
    assert not list(Path().glob("*.pdf"))


@pytest.mark.parametrize("name", ["a.pdf", "a-key.pdf"])
def test_the_input_is_never_replaced(cli, name):
    Path(name).write_text(STEPS)
    said = cli(f"worksheet racing-car --experience {name} --out a.pdf")
    assert said.code == 2 and "not replaced" in said.err
    assert [file.read_text() for file in Path().glob("*.pdf")] == [STEPS]


@pytest.mark.slow
def test_too_many_pages_are_refused_before_every_variant_is_made(cli, monkeypatch):
    made, sweep_sheet = [], sweeps.sweep_sheet
    monkeypatch.setattr(sweeps, "sweep_sheet", lambda *a: made.append(a) or sweep_sheet(*a))
    said = cli("worksheet frozen-lake-8x8 --sweeps 20 --variants 200 --out a.pdf")
    assert said.code == 2 and "over 2,000 pages" in said.err
    assert 0 < len(made) < 20
