"""The cards of the course, of practice and of the challenges, with how the learner stands."""

from functools import lru_cache
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.teaching.lessons.figures import worded
from playground.teaching.lessons.progress import (
    best_score,
    load_progress,
    mastery_of,
    stored_progress,
)
from playground.teaching.lessons.reader import (
    CHAPTERS,
    Lesson,
    course_number,
    is_level,
    lesson_name,
    read_heading,
    read_lesson,
    shipped_challenges,
    shipped_lessons,
)
from playground.teaching.practice.scores import MIXED_SET, RECENT, load_score
from playground.teaching.practice.skills import SKILLS
from playground.ui.screens.gallery import thumbnails
from playground.ui.screens.gallery.catalogue import (
    Files,
    Item,
    Sections,
    Standing,
    broken_item,
    dated,
)
from playground.ui.screens.gallery.sketches import (
    LESSON_SKETCHES,
    SKILL_SKETCHES,
    Painter,
    sketch_book,
)

OWN_LESSONS, OWN_CHALLENGES, MIXED = UNCOUNTED = "Your lessons", "Your challenges", "A mixed set"
FIRST_SKILLS = 3  # that a mixed set has before any lesson is finished


def outline() -> list[Item]:
    """Return the course's cards without their marks, for which no lesson's steps need be read."""
    return [
        Item(
            *read_heading(path),
            LESSON_SKETCHES.get(lesson_name(path), sketch_book),
            path,
            course_number(path),
            stored_progress(path),
            Standing(),
        )
        for path in shipped_lessons()
    ]


def by_chapter(course: list[Item]) -> Sections:
    """Return the course's cards under the names of their chapters."""
    return {
        name: [item for item in course if item.number in span] for name, span in CHAPTERS.items()
    }


def next_lesson(course: list[Item]) -> Item | None:
    """Return the first unfinished lesson that is begun or follows a finished one, else any."""
    done = [item.progress.finished for item in course]
    for item, follows in zip(course, [False, *done], strict=False):
        if not item.progress.finished and (follows or item.progress.step):
            return item
    return next((item for item in course if not item.progress.finished), None)


def lessons(files: Files) -> Sections:
    """Return the user's lessons in these files, and then the course with its marks."""
    course = [
        _lesson_item(*_lesson(path, 0)) if item.progress.begun else item
        for item, path in zip(outline(), shipped_lessons(), strict=True)
    ]
    return {OWN_LESSONS: cards(files)} | by_chapter(course)


def challenges(files: Files) -> Sections:
    """Return the user's challenges in these files, and then the shipped ones."""
    shipped = cards(dated(shipped_challenges()), scored=True)
    return {OWN_CHALLENGES: cards(files, scored=True), "Meet par, and then beat your best": shipped}


def practice(files: Files) -> Sections:
    """Return the mixed sets, and a card for each skill."""
    every, met = tuple(SKILLS), skills_met()
    names = ", ".join(SKILLS[skill].title for skill in met)
    mixed = [
        Item(
            "What you have met",
            f"{MIXED_SET} questions, with more on your weak skills. So far: {names}.",
            SKILL_SKETCHES["met"],
            met,
            standing=Standing(f"{len(met)} of the {len(every)} skills"),
        ),
        Item(
            "Every skill",
            f"{MIXED_SET} questions from the whole course, with more on your weak skills.",
            SKILL_SKETCHES["every"],
            every,
            standing=Standing(f"All {len(every)} skills"),
        ),
    ]
    return {MIXED: mixed, "One skill": list(map(_skill_item, SKILLS))}


def skills_met() -> tuple[str, ...]:
    """Return the first skills, and any other that was practised or whose lesson is finished."""
    finished = {lesson_name(path) for path in shipped_lessons() if stored_progress(path).finished}
    return tuple(
        name
        for place, (name, skill) in enumerate(SKILLS.items())
        if place < FIRST_SKILLS or skill.lesson in finished or load_score(name).tries
    )


def cards(files: Files, scored: bool = False) -> list[Item]:
    """Return the lessons in these files, or else the challenges. A broken file is a lesson."""
    found = []
    for path, changed in files:
        try:
            lesson, paint = _lesson(path, changed)
        except PlaygroundError as error:
            if not (scored or is_level(path)):
                found.append(broken_item(path, error))
        else:
            if bool(lesson.score) == scored:
                found.append(_lesson_item(lesson, paint))
    return found


@lru_cache(256)
def _lesson(path: Path, changed: int) -> tuple[Lesson, Painter]:
    lesson = read_lesson(path)
    return lesson, thumbnails.of_lesson(lesson)


def _lesson_item(lesson: Lesson, paint: Painter) -> Item:
    progress, standing = load_progress(lesson), Standing()
    if (score := lesson.score) and not lesson.number:
        best = best_score(lesson, progress)
        yours = "No score yet" if best is None else f"Your best {worded(best)}"
        words = f"Par {worded(score.par)}  ·  {yours}"
        tip = f"{score.aim}."
        standing = Standing(words, (), best is not None and score.meets_par(best), tip)
    elif progress.begun:
        marks, mastered = mastery_of(lesson, progress)
        words = (
            "Finished" if progress.finished else f"Page {progress.step + 1} of {len(lesson.steps)}"
        )
        tip = (
            f"{marks.count(True)} of {len(marks)} right at the first try, or done alone. Finish "
            "with two in three to master it."
        )
        standing = Standing(
            "Mastered" if mastered and marks else words, marks, mastered, tip if marks else ""
        )
    return Item(
        lesson.title, lesson.description, paint, lesson.path, lesson.number, progress, standing
    )


def _skill_item(name: str) -> Item:
    skill, score = SKILLS[name], load_score(name)
    words = "Begun" if score.tries else "Not tried"
    words = "Weak" if score.weak else "Mastered" if score.mastered else words
    marks = (*score.recent, *[None] * RECENT)[:RECENT]
    tip = (
        f"{sum(score.tries)} of {len(score.tries)} right at the first try. Four of the latest "
        "five master it."
    )
    standing = Standing(words, marks, score.mastered and not score.weak, tip if score.tries else "")
    paint = SKILL_SKETCHES.get(name) or LESSON_SKETCHES.get(skill.lesson, sketch_book)
    return Item(skill.title, skill.description, paint, (name,), standing=standing)
