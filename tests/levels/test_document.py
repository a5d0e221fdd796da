import errno
import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from playground.core.errors import PlaygroundError
from playground.files.source import LevelError
from playground.levels import edits
from playground.levels.document import Document, SaveConflict
from playground.levels.library import find_level
from playground.levels.reader import read_level
from tests.levels.examples import FILES, edited, parse, save

TEXT = "version: 1\ngrid: |  # mine\n  S..G\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.yaml").write_text(TEXT)
    return tmp_path / "mine.yaml"


def painted(document, column=1, dragging=False):
    document.edit(edits.paint(document.level, [(0, column)], "#"), dragging)
    return document


@pytest.mark.slow
@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(FILES), st.data())
def test_any_edits_undo_to_the_start_and_redo_to_the_end(file, data):
    document = Document(parse(file))
    for _ in range(data.draw(st.integers(1, 8))):
        document.edit(edited(document.level, data.draw), dragging=data.draw(st.booleans()))
    end = document.level
    while document.can_undo:
        document.undo()
    assert document.level == parse(file)
    assert not document.dirty
    while document.can_redo:
        document.redo()
    assert document.level == end
    document.discard()


def test_a_drag_is_one_step_even_if_it_starts_on_its_own_paint():
    document = painted(Document(edits.blank_grid(1, 5)))
    painted(painted(painted(document), 2, dragging=True), 3, dragging=True)
    document.undo()
    assert document.level.grid == ("S#..G",)
    painted(document, 3)
    assert not document.can_redo


def test_saving_keeps_comments_and_history(path):
    document = painted(Document.open(path))
    assert save(document) == path
    assert path.read_text() == TEXT.replace("S.", "S#")
    assert not document.dirty
    assert not document.changed_on_disk()
    document.undo()
    assert document.dirty


def test_a_shipped_level_is_saved_as_a_copy(home):
    shipped = find_level("windy").read_bytes()
    document = painted(Document.open(find_level("windy")))
    assert save(document, "breeze") == home / "levels" / "breeze.yaml" == save(document)
    assert read_level(find_level("breeze")) == document.level
    assert find_level("windy").read_bytes() == shipped


@pytest.mark.parametrize("name", ["windy", "Cliff Walk.yaml", "mountain-car"])
def test_a_shipped_name_is_refused(name):
    with pytest.raises(LevelError, match="shipped"):
        save(Document(edits.blank_grid(1, 2)), name, overwrite=True)


def test_overwriting_another_level_asks_first():
    first = save(Document(edits.blank_grid(1, 2)))
    second = Document(edits.blank_grid(1, 3))
    with pytest.raises(SaveConflict, match="already a level"):
        save(second, "UNTITLED")
    assert read_level(first).grid == ("SG",)
    assert save(second, "UNTITLED", overwrite=True) == first
    assert save(Document(edits.blank_grid(1, 4))).name == "untitled-2.yaml"


def test_a_change_outside_asks_first_even_when_it_was_ignored(path):
    document = painted(Document.open(path))
    path.write_text("grid: SG")
    assert document.changed_on_disk()
    document.ignore_change()
    assert not document.changed_on_disk()
    with pytest.raises(SaveConflict, match="changed outside"):
        save(document)
    assert read_level(save(document, overwrite=True)).grid == ("S#.G",)


def test_a_broken_file_is_reported_once_and_a_reload_can_be_undone(path):
    document = painted(Document.open(path))
    path.write_text("grid: SXG")
    document.ignore_change()
    document.reload(document.read_again())
    assert "unknown tile" in document.file_error
    assert not document.changed_on_disk()
    path.write_text("grid: SCG")
    read = document.read_again()
    assert document.level.grid == ("S#.G",)  # reading, which is done on a thread, changes nothing
    document.reload(read)
    assert (document.level.grid, document.dirty) == (("SCG",), False)
    document.undo()
    assert document.level.grid == ("S#.G",)


def test_a_level_that_cannot_run_does_not_replace_one_that_can(path):
    with pytest.raises(LevelError, match="no start"):
        save(painted(Document.open(path), 0))
    assert path.read_text() == TEXT


def test_a_full_disk_keeps_the_file_and_the_edits(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    document = painted(Document.open(path))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PlaygroundError, match="No space left"):
        save(document)
    assert (path.read_text(), document.dirty) == (TEXT, True)


def test_editing_goes_on_when_no_draft_can_be_written(home):
    home.write_text("a file where the folder should be")
    document = painted(Document(edits.blank_grid(1, 3)))
    assert document.level.grid == ("S#G",)
    assert "save soon" in document.draft_error


CRASH = """
import os, sys
from pathlib import Path
from playground.levels import document, edits
opened = document.Document.open(Path(sys.argv[1]))
opened.edit(edits.paint(opened.level, [(0, 0)], "C"))
print(flush=True)
sys.stdin.read()
os._exit(1)
"""


def test_invalid_edits_come_back_after_a_crash_but_not_from_a_live_window(path, home):
    command = [sys.executable, "-c", CRASH, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as window:
        assert window.stdout.readline()
        assert Document.recover() is None
    document = Document.recover()
    assert (document.level.grid, document.path, document.dirty) == (("C..G",), path, True)
    assert Document.recover() is None

    document.edit(edits.paint(document.level, [(0, 1)], "S"))
    assert save(document).read_text() == TEXT.replace("S.", "CS")
    assert list((home / "drafts").iterdir()) == []


def test_two_windows_on_one_file_keep_their_own_drafts(path, home):
    windows = [painted(Document.open(path), column) for column in (1, 2)]
    (home / "drafts" / "0.draft").write_text("damaged")
    del windows
    gc.collect()
    recovered = [Document.recover(), Document.recover()]
    assert {document.level.grid for document in recovered} == {("S#.G",), ("S.#G",)}


def test_discarded_edits_stay_gone():
    painted(Document(edits.blank_grid(1, 3))).discard()
    assert Document.recover() is None


def test_a_draft_of_the_first_release_comes_back(home):
    (home / "drafts").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "released/version-1.draft", home / "drafts")
    assert Document.recover().level.grid == ("S#.", "..G")
