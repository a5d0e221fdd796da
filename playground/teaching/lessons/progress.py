"""How far the user has come in each lesson. One file a lesson, so a broken one costs no other."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from playground.core.errors import PlaygroundError
from playground.files.paths import user_folder, write_atomically
from playground.teaching.lessons.reader import Lesson


class Progress(BaseModel):
    """The step at which a lesson was left, and whether it was ever finished."""

    step: int = Field(default=0, ge=0)  # at which it was left
    finished: bool = False  # ever


def load_progress(lesson: Lesson) -> Progress:
    try:
        progress = Progress.model_validate_json(_file(lesson).read_bytes())
    except (OSError, ValidationError):
        return Progress()
    return Progress(step=min(progress.step, len(lesson.steps) - 1), finished=progress.finished)


def save_progress(lesson: Lesson, progress: Progress) -> None:
    """Save the progress if possible. A folder that cannot be written must not stop a lesson."""
    with suppress(PlaygroundError):
        write_atomically(_file(lesson), progress.model_dump_json().encode())


def _file(lesson: Lesson) -> Path:
    """Return a lesson's progress file. A shipped one goes by name, which outlasts an upgrade."""
    path = hashlib.sha256(os.fsencode(lesson.path.resolve())).hexdigest()[:16]
    return user_folder("progress") / f"{lesson.name if lesson.number else path}.json"
