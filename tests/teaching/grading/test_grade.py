import csv
from pathlib import Path

import pytest

from playground.teaching.grading.downloads import submissions_in
from playground.teaching.grading.feedback import page_html
from playground.teaching.grading.functions import ARGUMENTS
from playground.teaching.grading.grade import StudentMark, write_marks
from playground.teaching.grading.report import CheckReport
from playground.teaching.grading.rules import RULES
from playground.teaching.grading.submissions import answer_files
from tests.teaching.grading.submissions import DOCS, Q_LEARNING, SARSA, changed, examples_in

HELPED = "from helpers import DISCOUNT\n" + changed(Q_LEARNING, ("gamma * ", "DISCOUNT(gamma) * "))
RANDOM_BEST = "rng.choice(np.flatnonzero(values == values.max()))"


def write(folder, files):
    for name, text in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def rows_of(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


@pytest.mark.slow
def test_a_class_is_marked_whatever_it_hands_in(cli):
    files = {
        "student-01.py": Q_LEARNING.replace("\n", "\r\n").encode("utf-8-sig"),
        "student-02/work/agent.py": HELPED,
        "student-02/work/helpers.py": "DISCOUNT = lambda gamma: gamma",
        "student-03/agent.py": HELPED,
        "student-03/helpers.py": "DISCOUNT = lambda gamma: 1",
        "student-04 é.py": changed(Q_LEARNING, (RANDOM_BEST, "values.argmax()")),
        "student-05.py": "class Agent(:",
        "student-06.py": "import os\nos._exit(0)",
        "student-07/agent.ipynb": "{}",
        "student-08.py": changed(SARSA, ("MyAgent", "Sarsa"))
        + changed(Q_LEARNING, ("MyAgent", "QLearning")),
        "statistics.py": "def q_learning(env): raise SystemExit('<b>bold</b>\\udcff')",
        "student-09.py": "import statistics, sys\nsys.stdout.reconfigure(encoding='utf-8')\n"
        + changed(Q_LEARNING, ("values = ", "print(state); values = ")),
        "student-10.zip": "PK",
        "notes.txt": "",
        "__MACOSX/._student-01.py": b"\0\5\26\7",
    }
    write("class", files)
    said = cli("grade class --as q-learning --out class/marks.csv --json")
    marked = {each["name"]: each for each in said.json["submissions"]}
    scores = [None, 1, 1, 0.7, 0.9, None, None, None, 1, 1, None]
    assert [each["score"] for each in marked.values()] == scores
    assert [each["passed"] for each in marked.values()] == [score == 1 for score in scores]
    assert (said.json["skipped"], said.err) == (["notes.txt"], "")
    assert marked["student-05"]["review"].startswith("student-05.py:1: SyntaxError")

    rows = rows_of("class/marks.csv")
    assert [(row["name"], float(row["score"]) if row["score"] else None) for row in rows] == list(
        zip(marked, scores, strict=True)
    )
    pages = {page.stem: page.read_text("utf-8") for page in Path("class/marks-feedback").iterdir()}
    assert pages.keys() == marked.keys()
    assert "Score: 0.7 of 1" in pages["student-03"] and "should become" in pages["student-03"]
    assert "&lt;b&gt;bold" in pages["statistics"]
    assert submissions_in(Path("class"))[0].keys() == marked.keys()
    assert not list(Path("class").rglob("__pycache__"))


@pytest.mark.slow
def test_marks_depend_on_neither_the_run_nor_the_order(cli):
    chancy = changed(
        Q_LEARNING, ("rng.random() < epsilon", "np.random.default_rng().random() < epsilon / 2")
    )
    write("class", {"a.py": chancy, "b.py": "import numpy\nnumpy.zeros = None", "c.py": chancy})
    first, _, last = cli("grade class --as q-learning --json").json["submissions"]
    marks = Path("marks.csv").read_bytes()
    assert first["checks"] == last["checks"] and first["score"] == 0.8
    assert "3 submissions, 0 right. Mean score: 0.8" in cli("grade class --as q-learning").out
    assert Path("marks.csv").read_bytes() == marks


@pytest.mark.slow
def test_an_endless_loop_is_one_finding_with_its_line(cli):
    write("class", {"é/a.py": changed(Q_LEARNING, ("values = ", "while True: values = "))})
    [marked] = cli("grade class --as q-learning --time-limit 1 --json").json["submissions"]
    [check] = marked["checks"]
    assert marked["score"] == 0 and check["detail"].startswith("a.py:9: it ran past the time limit")


def test_an_agent_in_a_subfolder_imports_from_the_top_of_its_submission(cli):
    write("class", {"a/agents/q.py": HELPED, "a/helpers.py": "DISCOUNT = lambda gamma: gamma"})
    assert cli("grade class --as q-learning --json").json["submissions"][0]["score"] == 1


@pytest.mark.parametrize("file", ["marks.csv", "marks-feedback/a.html"])
def test_a_teachers_own_file_is_not_replaced(file, cli):
    write(".", {"class/a.py": Q_LEARNING, file: "name,score,comment\n"})
    said = cli("grade class --as sarsa")
    assert said.code == 2 and "not replaced" in said.err
    assert Path(file).read_text() == "name,score,comment\n"


def test_names_stay_text(tmp_path):
    risky, safe = (
        ["=1+1", "@a", "-a", "007", "1e5", "3-4", "sep2"],
        ["student-01", "1a", "20261234"],
    )
    report = CheckReport("sarsa", review="=1")
    write_marks(tmp_path / "marks.csv", "sarsa", [StudentMark(n, n, report) for n in risky + safe])
    assert [row["name"] for row in rows_of(tmp_path / "marks.csv")] == [
        f"'{n}" for n in risky
    ] + safe
    assert b"<script>" not in page_html("<script>", "sarsa", report)


def test_two_submissions_never_share_a_name(tmp_path):
    write(tmp_path, {"a.py": "", "A/agent.py": "", "b.PY": "", ".hidden/c.py": ""})
    assert list(submissions_in(tmp_path)[0]) == ["A", "a.py", "b"]


@pytest.mark.parametrize(
    "others",
    [
        {
            "main.py": "from agent import MyAgent",
            "env.py": "class Env:\n    def step(self, action): 0",
        },
        {"venv/pyvenv.cfg": "", "venv/a.py": SARSA, ".ipynb_checkpoints/a.py": SARSA},
        {"base.py": changed(SARSA, ("MyAgent", "Base")), "agent.py": "class Mine(base.Base): pass"},
        {"other.py": Q_LEARNING, "agent.py": changed(SARSA, ("MyAgent", "SARSA_Agent"))},
        {"expected_sarsa.py": SARSA, "agent.py": changed(SARSA, ("MyAgent", "Sarsa"))},
        {"agent.py": SARSA + "(", "notes.py": "x = 1"},
        {"tests/test_sarsa.py": "def test_sarsa(env): 0"},
    ],
)
def test_the_agents_file_is_found_among_others(others, tmp_path):
    write(tmp_path, {"agent.py": SARSA} | others)
    assert answer_files(tmp_path, "sarsa") == [tmp_path / "agent.py"]


@pytest.mark.slow
def test_it_does_not_guess_between_two_agents(cli):
    wrong = changed(SARSA, ("gamma * ", ""))
    write("class", {"a/old.py": wrong, "a/new.py": SARSA, "b/old.py": SARSA, "b/new.py": SARSA})
    doubtful, alike = cli("grade class --as sarsa --json").json["submissions"]
    assert doubtful["score"] is None and "(new.py, old.py)" in doubtful["review"]
    assert alike["score"] == 1


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_manual_has_the_weights(rule):
    parts = ", ".join(f"{part.name} {part.weight:g}" for part in rule.parts)
    rows = (DOCS / "marking.md").read_text("utf-8").splitlines()
    assert any(f"`{rule.name}`" in row and row.endswith(f"| {parts} |") for row in rows)
    assert sum(part.weight for part in rule.parts) == pytest.approx(1)


def test_the_manual_has_the_names_of_a_functions_arguments():
    page = (DOCS / "marking.md").read_text("utf-8")
    for name, others in ARGUMENTS.items():
        assert f"| `{name}` | `{'`, `'.join(others.split())}` |" in page


def test_the_manuals_example_runs():
    [example] = examples_in("marking.md")
    exec(example, {"__name__": "example"})
