"""An output replaces only what this program wrote, and nobody has changed since."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from PIL import Image, PngImagePlugin

from playground import Simulation
from playground.cli import homework
from playground.core.errors import PlaygroundError
from tests.teaching.grading.submissions import Q_LEARNING

WRITERS = {
    "a.run": "train windy --episodes 1 --save {}",
    "curves.csv": "train windy --episodes 1 --curves {}",
    "q.csv": "train windy --episodes 1 --q-table {}",
    "a.png": "render windy --episodes 1 --out {}",
    "a.gif": "render windy --episodes 1 --out {}",
    "a.svg": "render windy --episodes 1 --out {}",
    "a.pdf": "render windy --episodes 1 --out {}",
    "sheet.pdf": "worksheet racing-car --out {}",
}
GRADE = "grade class --as q-learning"


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refusal(cli, line):
    """Return the error of a command that has to fail and leave every file as it was."""
    before, said = snapshot(), cli(line)
    assert said.code == 2 and snapshot() == before
    return said.err


@pytest.fixture
def hand_ins(cli):
    Path("class").mkdir()
    Path("class/ann.py").write_text(Q_LEARNING)


@pytest.mark.parametrize("file", WRITERS)
def test_its_own_kind_and_an_empty_file_are_replaced(cli, file):
    Path(file).touch()
    assert cli(WRITERS[file].format(file)).code == 0
    first = Path(file).read_bytes()
    assert cli(WRITERS[file].format(file) + " --seed 1").code == 0
    assert Path(file).read_bytes() != first != b""


@pytest.mark.parametrize("file", WRITERS)
@pytest.mark.parametrize("text", ["grid: S.G", "name,mark\nA,1", "state,action,q,my notes\n"])
def test_any_other_file_is_kept(cli, file, text):
    Path(file).write_text(text)
    said = cli(WRITERS[file].format(file))
    assert (said.code, Path(file).read_text()) == (2, text)
    assert "so it is not replaced" in said.err


def test_a_saved_level_is_kept_when_it_is_named_by_its_name(cli, home):
    (home / "levels").mkdir(parents=True)
    (level := home / "levels" / "mine.yaml").write_text("grid: S.G")
    assert cli(f"train mine --save '{level}'").code == 2
    assert level.read_text() == "grid: S.G"


def test_one_kind_of_csv_does_not_replace_another(cli):
    cli("train windy --episodes 1 --curves a.csv")
    assert "is not a Q-table" in cli("train windy --q-table a.csv").err


def test_names_that_differ_only_in_case_are_one_file(cli):
    assert "already uses" in cli("train windy --curves D.csv --q-table d.csv").err
    assert not Path("D.csv").exists()


def test_an_experiment_replaces_only_its_own_results(cli):
    Path("e.yaml").write_text(
        "level: windy\nagents: sarsa\nepisodes: 1\nruns: 1\nsweep: {alpha: 1}"
    )
    assert cli("experiment e.yaml").code == cli("experiment e.yaml").code == 0
    Path("results/e-table.csv").write_text("mine")
    assert "not replaced" in cli("experiment e.yaml").err


@pytest.mark.parametrize("edit", ["gamma: 0.5", "max_steps: 7", "slip: 0.1"])
def test_a_run_is_not_resumed_on_an_edited_level(cli, edit):
    Path("lv.yaml").write_text("grid: S.G")
    cli("train lv.yaml --episodes 1 --save l.run")
    Path("lv.yaml").write_text("grid: S.G\nname: Renamed")
    assert cli("train lv.yaml --resume l.run").code == 0
    Path("lv.yaml").write_text(f"grid: S.G\n{edit}")
    assert "leave out the level" in cli("train lv.yaml --resume l.run").err


@pytest.mark.parametrize("file", ["a.png", "a.gif", "a.pdf", "sheet.pdf"])
def test_someone_elses_picture_is_kept(cli, file):
    Image.new("RGB", (4, 4)).save(file)
    assert "has no checksum" in refusal(cli, WRITERS[file].format(file))


@pytest.mark.parametrize("file", ["a.png", "a.gif", "a.svg", "a.pdf", "sheet.pdf"])
def test_our_picture_is_kept_once_something_is_added_to_it(cli, file):
    cli(WRITERS[file].format(file))
    Path(file).write_bytes(Path(file).read_bytes() + b"% a note, as a PDF viewer appends it\n")
    assert "has been changed" in refusal(cli, WRITERS[file].format(file))


def test_a_picture_that_was_painted_on_is_kept_though_its_comment_survives(cli):
    picture = Simulation("windy").picture()
    for _ in range(2):
        picture.save("a.png")
    with Image.open("a.png") as image:
        comments = PngImagePlugin.PngInfo()
        comments.add_text("Comment", image.text["Comment"])
        image.putpixel((0, 0), (255, 0, 0))
        image.save("a.png", pnginfo=comments)
    with pytest.raises(PlaygroundError, match="has been changed"):
        picture.save("a.png")


def test_a_checksum_leaves_a_picture_valid_and_goes_with_a_copy(cli):
    for file in "a.png", "a.gif", "a.svg":
        cli(WRITERS[file].format(file))
    with Image.open("a.png") as png, Image.open("a.gif") as gif:
        png.verify()
        assert gif.n_frames == 2
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    Path("a.png").rename("b.png")
    assert cli(WRITERS["a.png"].format("b.png")).code == 0


@pytest.mark.parametrize(
    "text",
    [
        "state,action,q\na,go,1.5\n",
        "\ufeffstate,action,q\na,go,2\n",
        "\ufeffstate,action,q\nNB,,\n",
    ],
)
def test_a_table_that_someone_typed_is_kept(cli, text):
    Path("q.csv").write_text(text, "utf-8")
    assert "is not a Q-table" in refusal(cli, WRITERS["q.csv"].format("q.csv"))


def test_a_teachers_own_key_stops_the_sheet_too(cli):
    Image.new("RGB", (4, 4)).save("exam-key.pdf")
    assert "exam-key.pdf" in refusal(cli, "worksheet racing-car --out exam.pdf")


@pytest.mark.slow
@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("locked", ["exam.pdf", "exam-key.pdf"])
def test_a_sheet_and_its_key_are_written_together_or_not_at_all(cli, monkeypatch, locked, again):
    def replace(draft, target, real=Path.replace):
        if target.name == locked:
            raise PermissionError(13, "Permission denied")
        return real(draft, target)

    if again:
        cli("worksheet racing-car --out exam.pdf")
    monkeypatch.setattr(Path, "replace", replace)
    assert locked in refusal(cli, "worksheet racing-car --out exam.pdf --seed 5")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("marks.csv", b"1.0", b"0.9"), ("marks-feedback/ann.html", b"</h1>", b"</h1>Well done")],
)
def test_changed_marks_and_feedback_are_kept(cli, hand_ins, monkeypatch, file, old, new):
    assert cli(GRADE).code == cli(GRADE).code == 0
    Path(file).write_bytes(Path(file).read_bytes().replace(old, new))
    monkeypatch.setattr(homework, "grade", lambda *_: pytest.fail("it began to mark"))
    assert "has been changed" in refusal(cli, GRADE)


def test_marks_that_are_changed_during_the_marking_are_kept(cli, hand_ins, monkeypatch):
    def grade(*arguments, real=homework.grade):
        Path("marks.csv").write_text("mine")
        return real(*arguments)

    monkeypatch.setattr(homework, "grade", grade)
    assert cli(GRADE).code == 2 and Path("marks.csv").read_text() == "mine"


def test_marks_are_plain_rows_and_are_kept_without_their_checksum(cli, hand_ins):
    cli(GRADE)
    rows = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert [(row[0], row[-3]) for row in rows] == [("name", "findings"), ("ann", "")]
    Path(".marks.csv.checksum").unlink()
    assert "has no checksum" in refusal(cli, GRADE)


@pytest.mark.slow
def test_a_changed_result_for_gradescope_is_kept(cli, hand_ins):
    line = "check-agent class/ann.py --as q-learning --gradescope r.json"
    assert cli(line).code == cli(line).code == 0
    results = json.loads(Path("r.json").read_text())
    Path("r.json").write_text(json.dumps(results | {"score": 0.5}, indent=2))
    assert "has been changed" in refusal(cli, line)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["a.svg", "a.pdf", "sheet.pdf"])
def test_a_users_matplotlib_settings_change_nothing(cli, file):
    cli(WRITERS[file].format(file))
    plain = snapshot()
    own = {"text.usetex": True, "savefig.bbox": "tight", "lines.marker": "o", "figure.dpi": 300}
    with matplotlib.rc_context(own | {"path.sketch": (1, 100, 2), "font.style": "italic"}):
        assert cli(WRITERS[file].format(file)).code == 0
        assert matplotlib.rcParams["text.usetex"]
    assert snapshot() == plain
