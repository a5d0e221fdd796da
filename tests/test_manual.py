"""The manual's examples run as they are written, and what it names and links to exists.

The Python examples are run by test_api.py and student_code/test_user_styles.py.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from playground.cli import main
from playground.ui.app import App

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
LINK = re.compile(r"\]\((?!http)([^)#]*)#?([^)]*)\)")
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("playground")]


def draw_and_close(app):
    app.frame([], 0)
    app.navigation.screen.close()
    app.window.destroy()
    assert app.gui.written
    assert not app.host.faults


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.stem)
def test_its_commands(page, tmp_path, monkeypatch):
    """The files that a reader would write are taken from the manual's own examples."""
    solution = blocks(DOCS / "your-agent.md", "python")[0]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(App, "run", draw_and_close)
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    Path("submissions").mkdir()
    for name in ("my_agent.py", "submissions/student-01.py"):
        Path(name).write_text(solution)
    Path("mine.yaml").write_text(blocks(DOCS / "experiments.md", "yaml")[0])
    Path("steps.csv").write_text(blocks(DOCS / "worksheets.md", "csv")[0])
    for words in commands(page):
        main(words)
        if words[:1] == ["new-agent"] and words[1].endswith(".py"):
            Path(words[1]).write_text(solution)
        assert "--out" not in words or Path(words[words.index("--out") + 1]).exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["level-format", "experiments", "writing-lessons"])
def test_its_yaml_files_pass_check(name, tmp_path, capsys):
    for example in blocks(DOCS / f"{name}.md", "yaml"):
        (tmp_path / "example.yaml").write_text(example, "utf-8")
        main(["check", str(tmp_path / "example.yaml")])
        assert ": ok, " in capsys.readouterr().out


@every_page
def test_its_links(page):
    for file, anchor in LINK.findall(page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


@every_page
def test_the_source_files_that_it_names(page):
    for name in re.findall(r"`(\w+/[\w/]*(?:\.py|/))`", page.read_text("utf-8")):
        assert name == "results/" or (ROOT / name).exists() or (ROOT / "playground" / name).exists()


def test_the_readme_links_to_every_page():
    linked = {ROOT / file for file, _ in LINK.findall(PAGES[0].read_text("utf-8"))}
    assert set(PAGES[1:]) <= linked


def test_the_plan_has_13_weeks_with_every_lesson_in_order():
    weeks = (DOCS / "teachers.md").read_text("utf-8").split("### Week ")[1:]
    taken = [re.search(r"[Ll]essons? (\d+)(?: and (\d+))?", week).groups() for week in weeks]
    assert len(weeks) == 13
    assert [int(number) for week in taken for number in week if number] == list(range(1, 21))
    for name in re.findall(r"challenge `(.*?)`", "".join(weeks)):
        assert list((ROOT / "levels" / "challenges").glob(f"??-{name}.yaml")), name


@pytest.mark.slow
def test_the_film_can_be_recorded_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    subprocess.run([sys.executable, DOCS / "make_film.py", tmp_path / "film.gif"], check=True)
    with Image.open(tmp_path / "film.gif") as new, Image.open(DOCS / "film.gif") as shown:
        assert new.size == shown.size
        assert new.n_frames > 60


@pytest.mark.slow
def test_the_notebook_runs_with_no_display(tmp_path, monkeypatch):
    import nbclient
    import nbformat

    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    notebook = nbformat.read(DOCS / "first-steps.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs).splitlines()
    assert printed == ["-3.439", "Found the best route.", "[6. 2.]", "1.0"]  # 1 + .9 + .81 + .729
    shown = [max(each.data.keys() - {"text/plain"}) for each in outputs if "data" in each]
    assert shown == ["image/png"] * 4 + ["text/html"] * 2
