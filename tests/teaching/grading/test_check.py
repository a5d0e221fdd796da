"""`new-agent` and `check-agent`, as commands."""

import json
import re
from pathlib import Path

import pytest

from tests.teaching.grading.submissions import EXPECTED_SARSA, Q_LEARNING, SARSA, changed

SOLUTIONS = {"q-learning": Q_LEARNING, "sarsa": SARSA, "expected-sarsa": EXPECTED_SARSA}


@pytest.mark.slow
@pytest.mark.parametrize("rule", SOLUTIONS)
def test_the_starter_earns_nothing_until_its_marked_parts_are_filled_in(rule, cli):
    assert cli(f"new-agent mine.py --as {rule}").code == 0
    said = cli(f"check-agent mine.py --as {rule}")
    assert said.code == 1 and "Score: 0 of 1" in said.out
    assert re.findall(r"mine\.py:\d+: NotImplementedError: (.*)", said.out) == [
        "fill in learn",
        "fill in act",
    ]
    act, learn = re.findall(r"def (?:act|learn).*\n +((?:.+\n?)+)", SOLUTIONS[rule])
    swaps = [
        (f'raise NotImplementedError("fill in {name}")', body)
        for name, body in (("act", act), ("learn", learn))
    ]
    Path("mine.py").write_text(changed(Path("mine.py").read_text(), *swaps))
    assert cli(f"check-agent mine.py --as {rule} --json").json["score"] == 1


def test_the_starter_replaces_no_file(cli):
    Path("mine.py").write_text("my work")
    said = cli("new-agent mine.py --as sarsa")
    assert said.code == 2 and "exists already" in said.err
    assert Path("mine.py").read_text() == "my work"


def test_gradescope_gets_a_test_for_each_part(cli):
    Path("submission").mkdir()
    Path("submission/mine.py").write_text(changed(Q_LEARNING, ("gamma * ", "")))
    said = cli("check-agent submission --as q-learning --points 10 --gradescope out/results.json")
    results = json.loads(Path("out/results.json").read_text())
    assert (said.code, results["score"]) == (1, 7)
    tests = [(test["score"], test["max_score"], test["status"]) for test in results["tests"]]
    assert tests == [(3, 6, "failed"), (1, 1, "passed"), (1, 1, "passed"), (2, 2, "passed")]
    assert "discount is missing" in results["tests"][0]["output"]


def test_gradescope_is_told_of_a_missing_file(cli):
    assert cli("check-agent absent.py --as sarsa --gradescope results.json").code == 2
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 0 and "no file" in results["output"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check-agent absent.py:A --as sarsa", "no file"),
        ("check-agent sarsa --as sarsa", "FILE.py:Class"),
        ("check-agent mine.py --as sarza", "did you mean 'sarsa'"),
        ("check-agent mine.py:Agent --as sarsa", "did you mean 'MyAgent'"),
        ("check-agent mine.py --as sarsa --time-limit 0", "time-limit must be"),
        ("check-agent mine.py --as sarsa --points 5", "goes with --gradescope"),
        ("check-agent mine.py --as sarsa --gradescope mine.py", "not replaced"),
        ("new-agent other.txt --as sarsa", "ends in .py"),
        ("new-agent other.py --as dyna-q", "no check for"),
        ("grade absent --as sarsa", "cannot be read as a folder"),
        ("grade mine.py --as sarsa", "cannot be read as a folder"),
        ("grade . --as sarsa --out mine.py", "ends in .csv"),
    ],
)
def test_a_wrong_request_is_an_error_and_not_a_mark(line, message, cli):
    Path("mine.py").write_text(Q_LEARNING)
    said = cli(line)
    assert (said.code, said.out) == (2, "") and message in said.err
    assert [path.name for path in Path().iterdir()] == ["mine.py"]
