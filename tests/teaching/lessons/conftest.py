import textwrap

import pytest

from playground.teaching.lessons.reader import read_lesson
from playground.teaching.lessons.staging import Staging


@pytest.fixture
def staged(tmp_path):
    """The last of these steps, worked out. They start on line 2 of the file."""

    def stage(steps):
        file = tmp_path / "lesson.yaml"
        file.write_text("steps:\n" + textwrap.dedent(steps).lstrip("\n"), "utf-8")
        lesson = read_lesson(file)
        return Staging(lesson).stage(len(lesson.steps) - 1)

    return stage
