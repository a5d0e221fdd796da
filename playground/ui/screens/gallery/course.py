"""The first screen's list of lessons, with how far the user has come."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.presenters.roles import Role
from playground.teaching.lessons.progress import Progress, load_progress
from playground.teaching.lessons.reader import Lesson, is_level, read_lesson
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.widgets import progress_bar
from playground.ui.screens.gallery.catalogue import Files, without_path

CARD = 296, 84  # the least width, and the height


class CourseEntry(NamedTuple):
    path: Path
    title: str
    description: str
    number: int | None = None
    steps: int = 0  # none, if its file is broken
    progress: Progress = Progress()


def entries(files: Files) -> list[CourseEntry]:
    found = []
    for path, changed in files:
        try:
            lesson = _lesson(path, changed)
        except PlaygroundError as error:
            if not is_level(path):
                found.append(CourseEntry(path, path.name, without_path(path, error)))
        else:
            words = lesson.title, lesson.description
            found.append(
                CourseEntry(path, *words, lesson.number, len(lesson.steps), load_progress(lesson))
            )
    return found


def next_entry(listed: list[CourseEntry]) -> CourseEntry:
    """The first of the course that is not finished."""
    course = [entry for entry in listed if entry.number]
    return next((entry for entry in course if not entry.progress.finished), course[0])


@lru_cache(256)
def _lesson(path: Path, changed: int) -> Lesson:
    return read_lesson(path)


def draw_entry(
    gui: Gui, open_path: Callable[[Path], object], rect: Rect, entry: CourseEntry
) -> None:
    canvas, inner, progress = gui.canvas, rect.inflate(-24, -16), entry.progress
    step, finished = progress.step, progress.finished
    control = Control(entry.title, rect, partial(open_path, entry.path))
    hot = gui.add(control)
    if not control.visible:
        return
    canvas.box(rect, Role.ACCENT if hot else Role.PANEL, sizes.RADIUS)
    if hot:
        canvas.box(rect.inflate(-4, -4), Role.PANEL, sizes.RADIUS - 2)
    badge = cut(inner, "left", 32, 10).center
    canvas.disc(badge, 16, Role.GOOD if finished else Role.RAISED)
    mark = "✓" if finished else str(entry.number or ("•" if entry.steps else "!"))
    canvas.text(mark, badge, sizes.BODY, Role.PANEL if finished else Role.TEXT, "center", True)
    size = canvas.fitting_size(entry.title, sizes.BODY, inner.width, sizes.TINY, bold=True)
    canvas.text(entry.title, cut(inner, "top", 22).midleft, size, bold=True, width=inner.width)
    if step and not finished:
        progress_bar(gui, Rect(inner.x, inner.bottom - 4, inner.width, 4), step / entry.steps)
    canvas.paragraph(
        entry.description, cut(inner, "top", 36), colour=Role.MUTED if entry.steps else Role.BAD
    )
    if len(canvas.wrapped(entry.description, sizes.SMALL, inner.width)) > 2:
        control.tip = entry.description
