"""Noticing that a lesson's file has been saved."""

from playground.errors import PlaygroundError
from playground.lessons.reader import Lesson, parse_lesson
from playground.levels.source import read_bytes

INTERVAL = 0.5  # seconds


class WatchedLesson:
    def __init__(self, lesson: Lesson) -> None:
        self.trouble = ""  # why the file could not be read again
        self._path = lesson.path
        self._seen: bytes | None = lesson.data
        self._looked = 0.0

    def changed(self, clock: float) -> Lesson | None:
        """The lesson anew, if its file differs from when it was last looked at, and is sound."""
        if clock < self._looked + INTERVAL:
            return None
        self._looked = clock
        before = self._seen
        self._seen = None  # stays so if the file cannot be read
        try:
            self._seen = read_bytes(self._path)
            if self._seen == before:
                return None
            lesson = parse_lesson(self._seen, self._path)
        except PlaygroundError as error:
            self.trouble = f"The file is broken, so the last good lesson goes on. {error}"
            return None
        self.trouble = ""
        return lesson
