"""Finds and reads lesson files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.core.wording import suggestion
from playground.files.fields import CONTROL
from playground.files.paths import bundled, is_file, typed_path, user_folder
from playground.files.source import LevelError, Source, read_bytes
from playground.levels.library import yaml_files
from playground.teaching.lessons.model import LessonFile, LessonStep, Score

SPLIT_FIGURE = re.compile(rb"(?:holds|until|replies): *\{[^\"'\n(]{0,200}\([^)\n]{0,80},")
CHAPTERS = {  # with the numbers of their lessons
    "Decisions": range(1, 6),
    "Learning from experience": range(6, 11),
    "Learning faster": range(11, 14),
    "Too many states": range(14, 17),
    "Deep learning": range(17, 21),
}


class LessonError(LevelError):
    """A fault that has been given its line in a lesson file."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """A lesson as it was read, with its source for errors that name a line."""

    title: str
    description: str
    steps: tuple[LessonStep, ...]
    path: Path
    data: bytes
    source: Source

    @property
    def name(self) -> str:
        return lesson_name(self.path)

    @property
    def number(self) -> int | None:
        """The lesson's place in the shipped course, if it has one."""
        return course_number(self.path) if self.path.resolve() in shipped_lessons() else None

    @property
    def chapter(self) -> str | None:
        """The chapter of the course that the lesson belongs to, if any."""
        return next((name for name, numbers in CHAPTERS.items() if self.number in numbers), None)

    @property
    def shipped(self) -> bool:
        """Whether it comes with the program, as a lesson of the course or as a challenge."""
        return comes_with_program(self.path)

    @property
    def score(self) -> Score | None:
        """The first score of a challenge. An ordinary lesson has none."""
        return next((s.task.score for s in self.steps if s.task and s.task.score), None)

    def encoded(self, text: str) -> bytes:
        """Return a new text for the file as bytes, with its encoding and byte-order mark."""
        encoding = self.source.encoding
        return self.data.removesuffix(self.source.text.encode(encoding)) + text.encode(encoding)

    @contextmanager
    def at(self, *keys: str | int) -> Iterator[None]:
        """Give any error inside the line of these keys, unless it has a line already."""
        try:
            yield
        except LessonError:
            raise
        except PlaygroundError as error:
            raise LessonError(str(self.source.error(keys, str(error)))) from None


@cache
def shipped_lessons() -> list[Path]:
    """Return the files of the course, in order."""
    return yaml_files(bundled("levels").resolve() / "lessons")


@cache
def shipped_challenges() -> list[Path]:
    """Return the files of the shipped challenges, in order."""
    return yaml_files(bundled("levels").resolve() / "challenges")


def comes_with_program(path: Path) -> bool:
    """Return whether a file is a shipped lesson or challenge."""
    return path.resolve() in shipped_lessons() + shipped_challenges()


def course_number(path: Path) -> int:
    """Return the place of a shipped lesson in the course."""
    return int(path.resolve().stem.partition("-")[0])


def own_lessons() -> list[Path]:
    """Return the lessons and challenges in the user's folder."""
    return [path for path in yaml_files(user_folder("lessons")) if not is_level(path)]


def is_level(path: Path) -> bool:
    """Return whether a file beside lessons is a level. One too broken to tell is a lesson."""
    try:
        root = Source(read_bytes(path), str(path)).root
    except PlaygroundError:
        return False
    return any(map(root.child, ("grid", "states")))


def lesson_name(path: Path) -> str:
    """Return a lesson's name, without the number that puts a shipped file in order."""
    return re.sub(r"^\d+-", "", path.stem) if comes_with_program(path) else path.stem


def find_lesson(name_or_path: str) -> Path:
    """Return the lesson file with this path, or else this name, or else this number."""
    if is_file(path := typed_path(name_or_path)):
        return path
    files = shipped_challenges() + own_lessons() + shipped_lessons()
    named = {lesson_name(file).casefold(): file for file in files}
    numbered = {str(course_number(file)): file for file in shipped_lessons()}
    if found := (numbered | named).get(name_or_path.casefold()):
        return found
    advice = suggestion(path.stem, named)
    raise PlaygroundError(f"there is no file or lesson {name_or_path!r}; {advice}")


def is_lesson(path: Path) -> bool:
    """Return whether a file is meant as a lesson, sound or not.

    An experiment may have `steps` and a `title` too, but it says what to run.
    """
    root = Source(read_bytes(path), str(path)).root
    experiment = any(map(root.child, ("agents", "lab", "panels")))
    return any(map(root.child, ("steps", "title"))) and not (experiment or is_level(path))


def read_heading(path: Path) -> tuple[str, str]:
    """Return the title and the description of a shipped lesson, without parsing its steps."""
    head = Source(read_bytes(path).partition(b"\nsteps:")[0], str(path)).root.data
    return head["title"], head["description"].strip()


def read_lesson(path: Path) -> Lesson:
    return parse_lesson(read_bytes(path), path)


def parse_lesson(data: bytes, path: Path) -> Lesson:
    """Return the lesson in these bytes, or raise an error that names the line of the fault."""
    try:
        source = Source(data, str(path))
        plan = source.validate(LessonFile)
    except LevelError:
        if split := SPLIT_FIGURE.search(data):
            line = data.count(b"\n", 0, split.start()) + 1
            message = "inside { }, YAML splits a figure at its comma; put the figure in quotes"
            raise LevelError(f"{CONTROL.sub('?', str(path))}:{line}: {message}") from None
        raise
    title = " ".join(plan.title.split()) or CONTROL.sub("?", path.stem)
    return Lesson(title, plan.description.strip(), plan.steps, path, data, source)
