"""Notices when a lesson's file, or that of one of its levels, has been saved."""

from contextlib import suppress

from playground.core.errors import PlaygroundError
from playground.files.source import read_bytes
from playground.teaching.lessons.reader import Lesson, parse_lesson
from playground.teaching.lessons.scene import files_named

INTERVAL = 0.5  # seconds


class WatchedLesson:
    """A lesson that is read again whenever its files change."""

    def __init__(self, lesson: Lesson) -> None:
        self.trouble = ""  # why the file could not be read again
        self._lesson = lesson
        self._seen: bytes | None = lesson.data
        self._levels = _level_dates(lesson)
        self._looked = 0.0

    def changed(self, clock: float) -> Lesson | None:
        """Return the lesson anew, if its files have changed since the last look and it is sound."""
        if clock < self._looked + INTERVAL:
            return None
        self._looked, path = clock, self._lesson.path
        before = self._seen, self._levels
        self._seen, self._levels = None, _level_dates(self._lesson)  # None if it cannot be read
        try:
            self._seen = read_bytes(path)
            if (self._seen, self._levels) == before:
                return None
            self._lesson = parse_lesson(self._seen, path)
        except PlaygroundError as error:
            self.trouble = f"The file is broken, so the last good lesson goes on. {error}"
            return None
        self.trouble, self._levels = "", _level_dates(self._lesson)
        return self._lesson


def _level_dates(lesson: Lesson) -> set[int]:
    """Return when the level files beside the lesson were last saved."""
    levels = (step.open.level for step in lesson.steps if step.open)
    names = {level for level in levels if isinstance(level, str)}
    dates = set()
    for name in names:
        with suppress(OSError):
            dates |= {file.stat().st_mtime_ns for file in files_named(name, lesson.path.parent)}
    return dates
