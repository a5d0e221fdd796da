"""Keeps a learner's place, answers and scores, and says whether a lesson is mastered.

Each lesson has a file of its own, so a broken file loses the progress of only one.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from playground.core.errors import PlaygroundError
from playground.files.paths import user_folder, write_atomically
from playground.teaching.lessons.model import LessonStep
from playground.teaching.lessons.reader import Lesson, comes_with_program, lesson_name

MASTERY = 2 / 3  # the share of marks that masters a lesson. Some predictions are meant to surprise
ADVICE: dict[str, Any] = {  # the keys of a step that can be reworded without changing what it asks
    **dict.fromkeys(("title", "say", "formula", "terms"), True),
    "ask": {"hint": True, "explain": True, "replies": True, "choices": {"__all__": {"reply"}}},
    "task": {"hint", "explain", "replies"},
}


class KeptAnswer(BaseModel):
    """A record of what the learner did at one question or task."""

    given: str = ""  # the answer that ended a question; empty if the learner was shown it
    done: bool = False  # it is over, however it ended
    shown: bool = False  # it ended with "Show me"
    missed: bool = False  # the answer that ended it was wrong
    first_try: bool = False  # it was right at once
    best: float | None = Field(default=None, allow_inf_nan=False)  # score of a challenge


class Progress(BaseModel):
    """A record of how far a lesson has been taken, and of the answers given on the way."""

    step: int = Field(default=0, ge=0)  # at which it was left
    finished: bool = False  # ever
    reached: int = Field(default=0, ge=0)  # the furthest step
    answers: dict[str, KeptAnswer] = Field(default_factory=dict)  # by `answer_key`

    @property
    def begun(self) -> bool:
        return self != Progress()


class Mastery(NamedTuple):
    """A mark for each question and task of a lesson, with None for one that was never tried."""

    marks: tuple[bool | None, ...]
    mastered: bool


def answer_key(lesson: Lesson, index: int) -> str:
    """Return the key of a step's answer, which outlasts moving the step or changing its advice."""

    def content(step: LessonStep) -> str:
        return step.model_dump_json(exclude=ADVICE, exclude_defaults=True)

    def prompt(step: LessonStep) -> str:
        return asked.text if (asked := step.ask or step.task) else ""

    step = lesson.steps[index]
    alike = (other for other in lesson.steps[:index] if prompt(other) == prompt(step))
    twins = sum(content(other) == content(step) for other in alike)
    return hashlib.sha256(f"{twins} {content(step)}".encode()).hexdigest()[:12]


def first_tries(lesson: Lesson, progress: Progress) -> tuple[int, int]:
    """Return how many questions were right at the first try, and how many the lesson has."""
    keys = [answer_key(lesson, k) for k, step in enumerate(lesson.steps) if step.ask]
    return sum(progress.answers.get(key, KeptAnswer()).first_try for key in keys), len(keys)


def mastery_of(lesson: Lesson, progress: Progress) -> Mastery:
    """Return the marks: one for a question right at the first try, or a task done alone."""
    marks: list[bool | None] = []
    for index, step in enumerate(lesson.steps):
        if step.ask or step.task:
            kept = progress.answers.get(answer_key(lesson, index))
            alone = bool(kept and kept.done and not kept.shown)
            marks.append(None if not kept else kept.first_try if step.ask else alone)
    earned = marks.count(True) >= MASTERY * len(marks)
    return Mastery(tuple(marks), progress.finished and earned)


def best_score(lesson: Lesson, progress: Progress) -> float | None:
    """Return the learner's best for a challenge's first score, if there has been a try."""
    scored = (k for k, step in enumerate(lesson.steps) if step.task and step.task.score)
    return next(
        (progress.answers.get(answer_key(lesson, k), KeptAnswer()).best for k in scored), None
    )


def stored_progress(path: Path) -> Progress:
    """Return the progress that is kept for a lesson's file, without reading that file."""
    try:
        return Progress.model_validate_json(_file(path).read_bytes())
    except (OSError, ValidationError):
        return Progress()


def forget_answers(path: Path) -> None:
    """Drop a lesson's answers, so that each can be a first try again. It stays finished."""
    fresh = Progress(finished=stored_progress(path).finished)
    write_atomically(_file(path), fresh.model_dump_json().encode())


def load_progress(lesson: Lesson) -> Progress:
    """Return a lesson's progress, with its places held within the steps that it now has."""
    progress = stored_progress(lesson.path)
    last = len(lesson.steps) - 1
    reached = last if progress.finished else min(max(progress.step, progress.reached), last)
    return progress.model_copy(update={"step": min(progress.step, last), "reached": reached})


def save_progress(lesson: Lesson, progress: Progress) -> None:
    """Save the progress if possible. A folder that cannot be written must not stop a lesson."""
    with suppress(PlaygroundError):
        write_atomically(_file(lesson.path), progress.model_dump_json().encode())


class ProgressKeeper:
    """The progress of the lesson that is open, which is saved whenever it changes."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.progress = load_progress(lesson)

    def change(self, **changes: object) -> None:
        """Change some fields of the progress, and save it."""
        if (progress := self.progress.model_copy(update=changes)) != self.progress:
            self.progress = progress
            save_progress(self.lesson, progress)

    def visit(self, index: int) -> None:
        """Note that the learner is at this step."""
        self.change(step=index, reached=max(index, self.progress.reached))

    def answer(self, index: int) -> KeptAnswer | None:
        """Return what is kept of a step's question or task, if it has ever been tried."""
        return self.progress.answers.get(answer_key(self.lesson, index))

    def keep(self, index: int, right: bool = False, **changes: object) -> None:
        """Record a try at a step. Whether it was `right` is kept only for the very first."""
        answer = (self.answer(index) or KeptAnswer(first_try=right)).model_copy(update=changes)
        self.change(answers=self.progress.answers | {answer_key(self.lesson, index): answer})


def _file(path: Path) -> Path:
    """Return a lesson's progress file. A shipped one goes by name, which outlasts an upgrade."""
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    return (
        user_folder("progress") / f"{lesson_name(path) if comes_with_program(path) else name}.json"
    )
