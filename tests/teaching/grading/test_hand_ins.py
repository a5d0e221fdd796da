"""Files as students hand them in: scripts that train, notebooks, and several rules in one."""

import json
from pathlib import Path

import pytest

from playground.student_code.source import read_program
from playground.teaching.grading.answers import answers_in, rule_named_in
from playground.teaching.grading.check import check_file
from playground.teaching.grading.rules import RULES
from tests.teaching.grading import wrong_answers as sources
from tests.teaching.grading.submissions import EXPECTED_SARSA, Q_LEARNING, SARSA, changed

TD = changed(sources.TD, ("Answer", "td_prediction"))
TRAINS = """
import os, a_package_that_is_missing
open("ran", "w")
env = os._exit(1)
V = td_prediction(policy, env, 10**9, 0.1, 0.9)
while True:
    pass
"""


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "def no("}, *code]})


def checked(folder, name, text, rule="td", seconds=10):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return check_file(folder / name, rule, seconds)


def test_a_notebook_loads_without_its_magics_its_script_or_its_broken_cells(tmp_path):
    first_try = changed(TD, ("gamma * ", ""))
    magics = "!pip install gym\n%matplotlib inline\nfiles = !ls\nnp.zeros?"
    text = notebook(magics, "%%bash\nls -l | wc (", first_try, "%%time" + TD, TRAINS, "print(")
    assert checked(tmp_path, "a.ipynb", text).score == 1
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "get_ipython().run_line_magic('matplotlib', 'inline')\n!pip install x" + TD + TRAINS,
        ('"""Übung – José’s"""' + TD).replace("\n", "\r\n").encode("cp1252"),
        "from tqdm.missing import trange" + changed(TD, ("in range(num", "in trange(num")),
        "from lib import plotting" + changed(TD, ("return v", "return v, plotting.Stats(v)")),
        changed(TD, ("0 if", "ZERO if"))
        + "if __name__ == '__main__':\n    ONE = 1; ZERO = ONE - 1",
        "try:\n    from missing import fsum\nexcept ImportError:\n    from math import fsum\n"
        "from operator import *" + changed(TD, ("alpha * (", "fsum([alpha]) * pos(")),
        TD + "td_prediction = td_prediction(policy, env, 10**9, 0.1, 0.9)",
        changed(TD, ("td_prediction", "train")) + "def plot(env, values):\n    env.step(0)",
    ],
    ids=["exported", "cp1252", "bar", "plots", "globals", "imports", "rebound", "unnamed"],
)
def test_a_script_is_marked_for_its_definitions(text, tmp_path):
    report = checked(tmp_path, "a.py", text)
    assert (report.review, report.score) == ("", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.py", changed(TD, ("over:", "over")), "a.py:6: SyntaxError"),
        ("a.ipynb", notebook("x = 1", changed(TD, ("over:", "over"))), "a.ipynb, cell 3:6: Syntax"),
        ("a.ipynb", notebook(changed(TD, ("reset", "begin"))), "a.ipynb, cell 2:5: AttributeError"),
        ("a.py", changed(TD, ("return v", "raise NotImplementedError")), "a.py:10: delete this"),
        ("a.ipynb", "[1", "a.ipynb:1: this is no notebook"),
        ("a.py", TD.encode("utf-16"), "UTF-8"),
        ("a.py", "from torch import bar" + changed(TD, ("in range", "in bar")), "a.py:1: Module"),
        ("a.py", changed(TD, ("0 if", "k if")) + "for k in [0]: pass", "a.py:8: ImportError: only"),
        ("a.py", "x = 1\nclass Walker:\n    def start(self, reward): 0", "a.py:2: nothing here"),
        (
            "a.py",
            "import time" + changed(TD, ("s, over = s2", "time.sleep(1e-2); s, over = s2")),
            "slow",
        ),
    ],
    ids=lambda _: "",
)
def test_what_cannot_be_read_or_run_gets_a_review_with_its_line(name, text, message, tmp_path):
    report = checked(tmp_path, name, text, seconds=1)
    assert report.score is None and message in report.review


@pytest.mark.slow
def test_an_endless_loop_in_a_notebook_is_found_as_in_a_script(tmp_path):
    endless = changed(TD, ("    return v", "    while True: pass"))
    report = checked(tmp_path, "a.ipynb", notebook("%time", endless), seconds=1)
    assert report.score == 0 and "a.ipynb, cell 3:10" in report.findings[0].detail


THREE = "".join(
    changed(source, ("MyAgent", name))
    for source, name in (
        (Q_LEARNING, "QLearningAgent"),
        (SARSA, "SARSA"),
        (EXPECTED_SARSA, "ExpectedSarsa"),
        (SARSA, "DoubleQLearningAgent"),
    )
)


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["q-learning", "sarsa", "expected-sarsa"])
def test_one_file_may_hold_several_rules(rule, cli):
    Path("all.py").write_text(THREE)
    assert cli(f"check-agent all.py --as {rule} --json").json["score"] == 1


@pytest.mark.slow
def test_a_notebook_gets_the_names_of_a_file_that_it_runs(tmp_path):
    (tmp_path / "given.py").write_text("ZERO = 0")
    assert checked(
        tmp_path, "a.ipynb", notebook("%run ./given.py", changed(TD, ("0 if", "ZERO if")))
    ).passed


HELPER = """
import os, a_package_that_is_missing
from more_help import *
WEIGHTS = []
for k in range(2):
    WEIGHTS.append(1 - k)
def future(value, done):
    return value * WEIGHTS[done] + ZERO
def unused():
    return os._exit(1)
results = unused()
while True:
    pass
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("imports", "call"),
    [("import given", "given.future"), ("from given import *", "future")],
)
def test_a_file_that_the_answer_imports_is_not_run_whole_either(imports, call, tmp_path):
    (tmp_path / "given.py").write_text(HELPER)
    (tmp_path / "more_help.py").write_text("from given import *\nZERO = int('0')\nONE = 2")
    own = changed(TD, ("(0 if done else v[s2])", f"{call}(v[s2], done) * ONE"))
    report = checked(tmp_path, "a.py", f"{imports}\nONE = int('1'){own}")
    assert (report.review, report.score) == ("", 1)


@pytest.mark.slow
def test_a_function_that_only_drives_a_class_gives_way_to_it(tmp_path):
    text = changed(Q_LEARNING, ("gamma * ", "")) + "def q_learning(env, agent): agent.learn()"
    assert checked(tmp_path, "a.py", text, "q-learning").score == 0.7


def test_two_answers_that_disagree_get_a_review_and_exit_1(cli):
    Path("a.py").write_text(
        Q_LEARNING + changed(Q_LEARNING, ("MyAgent", "Other"), ("gamma * ", ""))
    )
    said = cli("check-agent a.py --as q-learning --json")
    report = json.loads(said.out)
    assert (said.code, report["status"], report["score"]) == (1, "review", None)
    assert "(MyAgent, Other)" in report["review"]


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("MySarsaAgent", "sarsa"),
        ("expectedSARSA", "expected-sarsa"),
        ("run_qlearning", "q-learning"),
        ("first_visit_mc_prediction", "monte-carlo-prediction"),
        ("mc_control_epsilon_greedy", "monte-carlo"),
        ("TD0", "td"),
        ("mc_policy_evaluation", "monte-carlo-prediction"),
        ("double_q_learning", None),
        ("stdev", None),
    ],
)
def test_a_name_says_which_rule_it_answers(name, rule):
    assert rule_named_in(name) == rule


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
@pytest.mark.parametrize("rule", RULES)
def test_a_starter_is_known_as_untouched(rule, suffix, cli):
    assert cli(f"new-agent mine{suffix} --as {rule}").code == 0
    [answer] = answers_in(read_program(Path(f"mine{suffix}")), RULES[rule])
    assert answer.is_untouched


SOLUTIONS = {
    "monte-carlo": sources.MONTE_CARLO,
    "td": sources.TD,
    "monte-carlo-prediction": sources.PREDICTION,
    "value-iteration": sources.VALUE_ITERATION,
    "policy-iteration": sources.POLICY_ITERATION,
    "policy-evaluation": sources.EVALUATION,
}


@pytest.mark.slow
@pytest.mark.parametrize("rule", SOLUTIONS)
def test_a_starter_notebook_earns_0_until_it_is_filled_in(rule, cli):
    cli(f"new-agent mine.ipynb --as {rule}")
    assert "Score: 0 of 1" in cli(f"check-agent mine.ipynb --as {rule}").out
    imports, code, check = (
        c["source"] for c in json.loads(Path("mine.ipynb").read_text())["cells"][1:]
    )
    filled = code.partition("raise ")[0] + f"return Answer({RULES[rule].arguments})"
    names = {}
    exec("\n".join([imports, SOLUTIONS[rule], filled]), names)
    assert eval(check, names).score == 1
