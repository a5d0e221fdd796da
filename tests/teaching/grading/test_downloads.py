"""A class's work as course sites hand it over."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from playground.core.errors import PlaygroundError
from playground.teaching.grading.downloads import as_text, submissions_in
from playground.teaching.grading.private_copy import files_in, private_copy, unpacked_download
from tests.teaching.grading.submissions import DOCS, Q_LEARNING, SARSA, changed
from tests.teaching.grading.test_grade import rows_of, write


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def students(download):
    """Each student's name and ID, and the contents of the files that are in their private copy."""
    found = {}
    with unpacked_download(download) as folder:
        for name, submission in submissions_in(folder)[0].items():
            with private_copy(submission.entries) as copy:
                files = {f.relative_to(copy).as_posix(): f.read_text() for f in files_in(copy)}
            found[name, submission.id] = files
    return found


DOWNLOADS = {
    "canvas": (
        {
            "studenta_101_9001_agent.py": "old",
            "studenta_101_9005_agent-1.py": "new",
            "studenta_101_9006_helpers-1.py": "help",
            "studentb_LATE_102_9002_my_work_2.zip": zipped({"hw\\agent.py": "b"}),
            "studentb_103_text.html": "text",
        },
        {
            ("studenta", "101"): {
                "agent.py": "new",
                "helpers.py": "help",
                "(replaced)/9001/agent.py": "old",
            },
            ("studentb (102)", "102"): {"my_work_2.zip/hw/agent.py": "b"},
            ("studentb (103)", "103"): {"studentb_103_text.html": "text"},
        },
    ),
    "moodle": (
        {
            "Étudiant A_7_assignsubmission_file/agent.py": "a",
            "Étudiant A_7_assignsubmission_onlinetext/onlinetext.html": "note",
            "Student B_8_assignsubmission_file_/agent.py": "b",
            "Student C_9_assignsubmission_file_my_agent.py": "c",
            "Student C_9_assignsubmission_file_report.pdf": "pdf",
        },
        {
            ("Étudiant A", "7"): {
                "agent.py": "a",
                "Étudiant A_7_assignsubmission_onlinetext/onlinetext.html": "note",
            },
            ("Student B", "8"): {"agent.py": "b"},
            ("Student C", "9"): {"my_agent.py": "c", "report.pdf": "pdf"},
        },
    ),
    "blackboard": (
        {
            "HW_1_2_s_a_attempt_2026-03-01-10-00-00_agent.py": "old",
            "HW_1_2_s_a_attempt_2026-03-02-10-00-00_q.py": "new",
            "HW_1_2_s_a_attempt_2026-03-02-10-00-00.txt": "Name: Student A (s_a)",
            "HW_1_2_b7_attempt_2026-03-01-11-00-00_agent.py": "b",
        },
        {
            ("Student A", "s_a"): {
                "q.py": "new",
                "HW_1_2_s_a_attempt_2026-03-02-10-00-00.txt": "Name: Student A (s_a)",
            },
            ("b7", "b7"): {"agent.py": "b"},
        },
    ),
    "hw1-submissions": (
        {"hw1-user-a/agent.py": "a", "hw1-user-a/.git/HEAD": "", "hw1-b/src/__init__.py": "b"},
        {("hw1-user-a", "user-a"): {"agent.py": "a"}, ("hw1-b", "b"): {"src/__init__.py": "b"}},
    ),
    "loose": (
        {"hw_2026_1_a.py": "a", "hw_2026_1_b.py": "b", "c.py": "c", "c.pdf": "", "notes.txt": ""},
        {
            ("hw_2026_1_a", "hw_2026_1_a"): {"hw_2026_1_a.py": "a"},
            ("hw_2026_1_b", "hw_2026_1_b"): {"hw_2026_1_b.py": "b"},
            ("c", "c"): {"c.py": "c", "c.pdf": ""},
        },
    ),
}


@pytest.mark.parametrize("site", DOWNLOADS)
def test_each_student_gets_their_own_files(site, tmp_path):
    files, expected = DOWNLOADS[site]
    wrapped = {f"{site}/{name}": content for name, content in files.items()} | {"__MACOSX/x": ""}
    write(tmp_path, wrapped | {f"{site}.zip": zipped(files), "wrapped.zip": zipped(wrapped)})
    for download in (site, f"{site}.zip", "wrapped.zip"):
        assert students(tmp_path / download) == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK", "is damaged"),
        (zipped({"a.py": "x" * 999})[:40] + zipped({"a.py": "y" * 999})[38:], "is damaged"),
        (zipped({"a.py": "", "../b.py": ""}), "leads out of its folder"),
        (zipped({"a\\..\\..\\b.py": ""}), "leads out of its folder"),
        (zipped({"/b.py": ""}), "leads out of its folder"),
        (zipped({"C:/b.py": ""}), "leads out of its folder"),
        (zipped({f"{n}.py": "" for n in range(2001)}), "limit of 2,000 files"),
    ],
    ids=range(7),
)
def test_a_faulty_zip_is_refused(data, message, tmp_path):
    write(tmp_path, {"a.zip": data})
    with pytest.raises(PlaygroundError, match=f"^a.zip: .*{message}"):
        students(tmp_path)


@pytest.mark.slow
def test_zips_share_one_limit_of_size(tmp_path):
    inner = zipped({"zeros": bytes(101 * 2**20)})
    write(tmp_path, {"a.zip": zipped({"one.zip": inner, "two.zip": inner})})
    with pytest.raises(PlaygroundError, match=r"two\.zip: .* limit of 200 MB"):
        students(tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_to_a_neighbours_work_is_not_followed(tmp_path):
    write(tmp_path, {"a/agent.py": "a", "b/notes.py": "b"})
    (tmp_path / "b/agent.py").symlink_to("../a/agent.py")
    assert students(tmp_path)["b", "b"] == {"notes.py": "b"}


def test_a_name_is_one_line_of_text():
    assert as_text("a\x1b[0m\n\udcff") in ("a?[0m?\\xff", "a?[0m?\\xed\\xb3\\xbf")


def test_marks_for_a_gradebook(cli):
    files = {"a_20261234_1_agent.py": Q_LEARNING, "b_007_2_report.pdf": "%PDF"}
    Path("class.zip").write_bytes(zipped(files))
    said = cli("grade class.zip --as q-learning --points 10 --jobs 1")
    assert "Mean score: 10" in said.out and "not in the mean: 1" in said.out
    columns = "name", "id", "status", "score", "update rule"
    assert [[row[column] for column in columns] for row in rows_of("marks.csv")] == [
        ["a", "20261234", "marked", "10.0", "6.0"],
        ["b", "007", "review", "", ""],
    ]
    assert "Score: 10 of 10" in Path("marks-feedback/a.html").read_text("utf-8")


@pytest.mark.slow
def test_the_last_file_that_canvas_got_counts_unless_it_answers_another_rule(cli):
    wrong = changed(Q_LEARNING, ("gamma * ", ""))
    files = {
        "a_1_9_agent-1.py": wrong,
        "a_1_10_agent-2.py": Q_LEARNING,
        "b_2_11_agent.py": Q_LEARNING,
        "b_2_12_agent-1.py": changed(Q_LEARNING, ("MyAgent", "QLearningAgent")),
        "b_2_13_agent-2.py": wrong,
        "c_3_14_part-1.py": Q_LEARNING,
        "c_3_15_part-2.py": changed(SARSA, ("MyAgent", "SarsaAgent")),
        "d_4_16_agent-1.py": Q_LEARNING,
        "d_4_17_agent-2.py": Q_LEARNING + "def (",
    }
    write("class", files)
    marks = cli("grade class --as q-learning --json").json["submissions"]
    assert [mark["score"] for mark in marks] == [1, 0.7, 1, None]


def test_what_one_agent_writes_reaches_nobody_else(cli):
    first = "        import os; os.makedirs('results', exist_ok=True)"
    writes = re.sub(r"(def __init__.*\n)", rf"\1{first}\n", Q_LEARNING)
    write("class", {"a.py": writes})
    assert cli("grade class --as q-learning --json").json["submissions"][0]["score"] == 1
    assert [path.name for path in Path("class").iterdir()] == ["a.py"]


def test_an_untouched_starter_does_not_beat_the_work_beside_it(cli):
    write("class", {"a/mine.py": Q_LEARNING})
    cli("new-agent class/a/q_learning.py --as q-learning")
    assert cli("grade class --as q-learning --json").json["submissions"][0]["score"] == 1


@pytest.mark.skipif(os.name == "nt", reason="Gradescope runs bash")
@pytest.mark.parametrize(
    ("files", "starts", "score"),
    [({"agent.py": Q_LEARNING}, True, 10), ({"a.pdf": ""}, True, 0), ({"a.py": ""}, False, 0)],
)
@pytest.mark.slow
def test_the_manuals_gradescope_script(files, starts, score, tmp_path):
    page = (DOCS / "marking.md").read_text("utf-8")
    script = page.split("`run_autograder`:")[1].split("```")[1].removeprefix("sh")
    program = f"{sys.executable} {DOCS.parent / 'main.py'}" if starts else "/none"
    script = script.replace("/autograder/venv/bin/playground", program)
    write(tmp_path / "submission", files)
    (tmp_path / "results").mkdir()
    subprocess.run(["bash", "-c", script.replace("/autograder", str(tmp_path))], check=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == score
    assert ("ask for a review" in results["output"]) == (score == 0)
