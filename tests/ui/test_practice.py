"""Practice, and what the first screen shows of the course."""

import pytest

from playground.teaching.lessons import reader
from playground.teaching.lessons.progress import KeptAnswer, Progress, answer_key, save_progress
from playground.teaching.lessons.reader import find_lesson, read_lesson, shipped_lessons
from playground.teaching.practice.scores import load_score
from playground.teaching.practice.skills import SKILLS
from playground.ui.display import SMALLEST
from playground.ui.screens.gallery import course
from tests.ui.legibility import faults, show_on

CHALLENGE = """
title: Quickly
steps:
  - open: {level: {grid: [S.G]}, agent: q-learning}
    controls: alpha
    task:
      text: Learn.
      score: {figure: episodes, better: lower, par: 7, run: {episodes: 5}}
      solution: {set: {alpha: 1}}
"""


def answer(user):
    return user.app.navigation.screen.attempt.stage.question.answer.exact


def finish(path, **kept):
    lesson = read_lesson(path)
    answers = {answer_key(lesson, k): KeptAnswer(**kept) for k in range(len(lesson.steps))}
    save_progress(lesson, Progress(finished=True, answers=answers))


def come_back(user):
    user.do("New level", "Levels")
    user.click("Lessons")


def test_only_first_tries_count(user, home):
    user.click("Practice")
    user.waits_to_see("0 of 10 skills mastered")
    user.click("Returns")
    user.enter("no number")
    user.enter("1000")
    user.enter(f"{answer(user):.4f}")
    user.until(lambda: user.app.gui.commands["Try again"].action)
    user.do("Try again")
    user.enter(f"{answer(user):.4f}")
    assert load_score("returns").tries == [False]


@pytest.mark.slow
def test_a_set_ends_with_its_score(user, home):
    user.app.navigation.practise(["policies"])
    user.send([])
    for page in range(5):
        user.enter(f"{answer(user):.4f}") if page else user.do("Show me")
        user.until(lambda: user.app.gui.commands["Next"].action)
        user.do("Next")
    assert user.dialog == "4 of 5 right at the first try"
    user.click("Done")
    user.waits_to_see("1 of 10 skills mastered")
    assert [path.name for path in (home / "progress").iterdir()] == ["practice"]


def test_every_skill_names_a_lesson_of_the_course():
    assert all(find_lesson(skill.lesson) in shipped_lessons() for skill in SKILLS.values())


def test_the_outline_parses_no_steps_and_agrees_with_the_lessons(monkeypatch):
    whole = [(each.title, each.description) for each in map(read_lesson, shipped_lessons())]
    monkeypatch.delattr(reader, "parse_lesson")
    assert [item[:2] for item in course.outline()] == whole
    assert sum(map(len, course.lessons([]).values())) == len(whole)


def test_a_lesson_that_was_clicked_through_is_finished_and_not_mastered(user):
    finish(find_lesson("1"), done=True, shown=True)
    finish(find_lesson("3"), done=True, first_try=True)
    come_back(user)
    user.waits_to_see(f"1 of {len(shipped_lessons())} lessons mastered, 2 finished")
    assert user.sees("Start lesson 2")
    user.click("Take afresh", "Forget my answers")
    assert user.sees("Page 1 of")
    assert user.app.navigation.screen.keeper.progress.answers == {}


def test_the_last_lesson_alone_does_not_end_the_course(user):
    save_progress(read_lesson(shipped_lessons()[-1]), Progress(finished=True))
    come_back(user)
    assert user.sees("Start lesson 1")


def test_after_the_last_lesson_comes_practice(user):
    for path in shipped_lessons():
        save_progress(read_lesson(path), Progress(finished=True))
    come_back(user)
    assert user.sees("end of the course") and not user.sees("Start lesson")
    user.press("return")
    assert user.sees("Page 1 of 10")


def test_a_teachers_challenge_shows_its_par_and_the_best_score(user, home):
    (home / "lessons").mkdir(parents=True)
    (file := home / "lessons" / "quickly.yaml").write_text(CHALLENGE)
    finish(file, best=5)
    user.click("Challenges")
    user.waits_to_see("✓ Par 7 · Your best 5")
    assert user.sees("Your challenges")


@pytest.mark.slow
@pytest.mark.parametrize(("size", "theme"), [(SMALLEST, "light"), ((1920, 1080), "dark")])
def test_practice_and_its_cards_are_legible(user, home, size, theme):
    (home / "lessons").mkdir(parents=True)
    (home / "lessons" / "quickly.yaml").write_text(CHALLENGE)
    show_on(user, size, 1, theme)
    finish(find_lesson("1"), done=True, shown=True)
    for part, words in ("Challenges", "Par 7"), ("The course", "mastered"), ("Practice", "skills"):
        user.click(part)
        user.waits_to_see(words)
        assert not faults(user), part
    user.click("Every skill")
    for _ in SKILLS:
        assert not faults(user)
        user.do("Hint", "Show me")
        user.until(lambda: user.app.gui.commands["Next"].action)
        assert not faults(user)
        user.do("Next")
    assert user.dialog == "0 of 10 right at the first try" and not faults(user)
