"""A short tour by the random tester, and proof that its watch notices each kind of loss."""

import pytest

from playground.teaching.lessons import progress
from playground.teaching.lessons.reader import parse_lesson
from playground.ui.screens.lecture.screen import LectureEditor
from playground.ui.screens.level import LevelScreen
from playground.ui.state.workspace import Workspace
from tests.ui.losses import LossWatch
from tests.ui.places import ways
from tests.ui.random_tester import RandomTester

LESSON = """steps:
- open: {level: cliff-walk}
  ask: {text: Which, choices: [{text: A, right: true}, B]}
"""


@pytest.mark.slow
def test_a_random_tester_meets_no_fault_on_any_screen(user, tmp_path):
    places = [place for place in ways() if place[0] == "screen"]
    places += [("first screen", "Levels"), ("skill", "returns"), ("picture", "preferences")]
    (folder := tmp_path / "files").mkdir()
    report = RandomTester(user.app, 0, folder).tour(places, 2500)
    assert not report.faults
    assert report.events >= 2500
    assert all(report.reached[place] for place in places)


def leave_a_run(user, lesson):
    user.open("cliff-walk")
    yield user.press("n")
    user.press("escape")


def leave_an_edit(user, lesson):
    user.press("ctrl+n")
    yield user.drag(user.cell(2, 2))
    user.press("escape")


def give_an_answer(user, lesson):
    user.app.navigation.show(lesson)
    yield user.send([])
    user.press("1")


def leave_a_form(user, lesson):
    user.app.navigation.edit_lesson(lesson, 0)
    user.send([])
    yield user.type("Title", "Mine")
    user.press("escape")


def leave_at_once(screen, then):
    then()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("act", "fault", "words"),
    [
        (leave_a_run, (Workspace, "close", lambda _: None), "was lost"),
        (leave_an_edit, (LevelScreen, "leave", leave_at_once), "without a question"),
        (give_an_answer, (progress, "save_progress", lambda *_: None), "not saved"),
        (leave_a_form, (LectureEditor, "leave", leave_at_once), "text was lost"),
    ],
)
def test_the_watch_notices_a_loss(user, tmp_path, monkeypatch, act, fault, words):
    (file := tmp_path / "lesson.yaml").write_text(LESSON)
    watch, acting = LossWatch(user.app), act(user, parse_lesson(file.read_bytes(), file))
    next(acting)
    watch.check()
    monkeypatch.setattr(*fault)
    next(acting, None)
    with pytest.raises(AssertionError, match=words):
        watch.check()
