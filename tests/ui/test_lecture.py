"""Editing a lecture in the window."""

import pytest

from playground.teaching.lessons.reader import read_lesson, shipped_lessons
from playground.ui.display import SMALLEST
from tests.ui.legibility import faults, show_on

TEXT = """\
title: Mine
steps:
  - title: One  # first
    open: {level: {grid: [S..G]}, agent: q-learning}
    say: |
      It costs $5, or $x^2$.
      A second paragraph.
  - {title: Two, moves: right}
  - {title: Three, moves: right}
"""


@pytest.fixture
def file(user, tmp_path):
    (path := tmp_path / "mine.yaml").write_text(TEXT)
    user.drop(path)
    user.click("Edit steps")
    return path


@pytest.mark.slow
def test_a_teacher_adds_a_question_and_a_formula(user, file):
    user.type("Words, line 2", "Changed.")
    user.type("Formula", r"\gamma^2")
    user.click("With choices")
    user.enter("Which way?")
    user.type("Choice 1", "Left")
    user.click("Right 2", "Choice 2")
    user.write("Right")
    user.click("Show this step")
    assert user.sees("It costs $5, or $x^2$. Changed.") and not user.sees("gamma")
    user.press("2")
    assert user.waits_to_see("Correct")
    assert "One  # first" in file.read_text() and read_lesson(file).steps[0].formula == r"\gamma^2"


def test_a_refused_step_keeps_what_was_typed_and_so_does_a_save_from_outside(user, file):
    user.type("Title", "Uno")
    user.type("Formula", r"\alpah")
    user.press("escape")
    assert user.sees("line 8: the formula") and file.read_text() == TEXT
    file.write_text(
        TEXT.replace("costs", "pays").replace("steps:\n", "steps:\n  - open: {level: windy}\n")
    )
    user.waits_to_see("It pays")
    user.type("Formula", r"\alpha")
    user.press("ctrl+s")
    step = read_lesson(file).steps[1]
    assert (step.title, step.formula, step.say[:7]) == ("Uno", r"\alpha", "It pays")


@pytest.mark.slow
def test_a_recorded_step_gets_a_question_on_its_next_update(user, home):
    user.open("cliff-walk", "q-learning", alpha=0.5)
    user.press("ctrl+l")
    user.click("Add")
    user.drop(home / "lessons" / "My-lecture.yaml")
    user.click("Edit steps", "For a number")
    user.enter("And now?")
    user.click("Show this step")
    user.enter("0 + 0.5 * (-1 + 0)")
    assert user.waits_to_see("Correct")


def test_a_deletion_is_confirmed_and_can_be_undone(user, file):
    user.click("Step 2", "Delete")
    assert user.sees("another screen") and file.read_text() == TEXT
    assert user.sees("may show other numbers: step 3.")
    user.click("Go ahead")
    assert [step.title for step in read_lesson(file).steps] == ["One", "Three"]
    user.press("ctrl+z")
    assert file.read_text() == TEXT


def test_a_shipped_lesson_is_edited_as_a_copy(user, home):
    path = shipped_lessons()[2]
    before = path.read_bytes()
    user.drop(path)
    user.press("ctrl+e", "return")
    user.type("Title", "My own")
    user.click("Save")
    assert read_lesson(home / "lessons" / "my-policies.yaml").steps[0].title == "My own"
    assert path.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize(("size", "theme"), [(SMALLEST, "light"), ((1920, 1080), "dark")])
def test_the_editor_is_legible(user, file, size, theme):
    show_on(user, size, 1, theme)
    user.type("Words", "A long paragraph. " * 20)
    assert not faults(user)
    user.click("With choices")
    user.enter("Which way?")
    user.click("Add a choice", "Save")
    assert user.sees("Not done") and not faults(user)
