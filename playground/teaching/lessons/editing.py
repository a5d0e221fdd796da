"""Changes, moves and deletes a lesson's steps. The rest of its file stays as it was typed."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from playground.core.errors import PlaygroundError
from playground.files.paths import user_folder, write_atomically
from playground.files.source import Source, read_bytes
from playground.levels.splices import Splicer
from playground.teaching.lessons.figures import figure_name
from playground.teaching.lessons.model import Actions, LessonStep
from playground.teaching.lessons.questions import UPDATE_FIGURES
from playground.teaching.lessons.reader import Lesson, parse_lesson, read_lesson
from playground.teaching.lessons.reordering import Reorderer
from playground.teaching.lessons.staging import Staging

TOO_TANGLED = "that would change other parts of the file too; make this change in a text editor"


class LessonEdit(NamedTuple):
    """A changed lesson that is yet to be saved."""

    lesson: Lesson
    place: int  # of the step that was changed or moved, or that follows a deleted one
    affected: list[int]  # the steps that now go on from another screen, by their old places


def typed_steps(lesson: Lesson) -> list[Any]:
    """Return the steps as the file has them: dictionaries and lists of text."""
    steps = lesson.source.root.child("steps")
    assert steps
    return list(steps.data)


def with_step(lesson: Lesson, index: int, step: dict[str, Any]) -> LessonEdit:
    """Return the lesson with other keys in one step."""
    steps = typed_steps(lesson)
    steps[index] = step
    old, new = (_with_tuples(data) for data in (lesson.source.root.data, _data_with(lesson, steps)))
    text = Splicer(lesson.source).rewrite(old, new, keep_aliases=True)
    if not _holds(lesson, text, steps):  # an anchored value changes, so its aliases are spelled out
        text = Splicer(lesson.source).rewrite(old, new)
    return _checked(lesson, text, steps, range(len(steps)), index, rewritten=True)


def without_step(lesson: Lesson, index: int) -> LessonEdit:
    """Return the lesson without one step."""
    order = [k for k in range(len(lesson.steps)) if k != index]
    if not order:
        raise PlaygroundError("a lesson needs at least one step")
    return _reordered(lesson, order, min(index, len(order) - 1))


def with_step_moved(lesson: Lesson, index: int, way: int) -> LessonEdit:
    """Return the lesson with a step moved up (-1) or down (1).

    A step that opens a screen takes along the steps that go on from it, and passes another's.
    """
    whole, groups = bool(lesson.steps[index].open), list[list[int]]()
    for k, step in enumerate(lesson.steps):
        if step.open or not (whole and groups):
            groups.append([])
        groups[-1].append(k)
    place = next(k for k, group in enumerate(groups) if index in group)
    if not 0 <= place + way < len(groups):
        raise PlaygroundError(
            f"no step is left for it to pass on the way {'up' if way < 0 else 'down'}"
        )
    groups.insert(place + way, groups.pop(place))
    order = [k for group in groups for k in group]
    return _reordered(lesson, order, order.index(index))


def save_edit(before: Lesson, after: Lesson) -> None:
    """Write a changed lesson, unless it is shipped or its file has changed meanwhile."""
    if before.shipped:
        raise PlaygroundError(f"{before.path.name} is a shipped lesson; edit a copy")
    if read_bytes(before.path) != before.data:
        raise PlaygroundError("the file has been changed by another program; look, and try again")
    write_atomically(before.path, after.data)


def own_copy(lesson: Lesson) -> Lesson:
    """Copy a lesson to a new file among the user's own, and return the copy."""
    names = (f"my-{lesson.name}{f'-{k}' if k > 1 else ''}.yaml" for k in count(1))
    path: Path = next(p for name in names if not (p := user_folder("lessons") / name).exists())
    write_atomically(path, lesson.data)
    return read_lesson(path)


def _reordered(lesson: Lesson, order: Sequence[int], index: int) -> LessonEdit:
    steps, text = typed_steps(lesson), Reorderer(lesson.source).text_with(order)
    return _checked(lesson, text, [steps[k] for k in order], order, index)


def _checked(
    old: Lesson,
    text: str,
    steps: list[Any],
    order: Sequence[int],
    index: int,
    rewritten: bool = False,
) -> LessonEdit:
    """Return the edit, if the text holds these steps and breaks none that worked before."""
    if not _holds(old, text, steps):
        raise PlaygroundError(TOO_TANGLED)
    new = parse_lesson(old.encoded(text), old.path)
    before, after = _histories(old), _histories(new)
    affected = [k for k, was in enumerate(order) if after[k] != before[was]]
    staging = Staging(new)
    for k in sorted({*affected, *[index] * rewritten}):
        if (fault := _fault(staging, k)) and not _fault(Staging(old), order[k]):
            raise PlaygroundError(f"step {order[k] + 1} would be broken: {fault}")
    return LessonEdit(new, index, sorted(order[k] for k in affected))


def _holds(old: Lesson, text: str, steps: list[Any]) -> bool:
    """Return whether a text has just these steps, and all the other keys and comments of `old`."""
    try:
        found = Source(old.encoded(text), str(old.path))
    except PlaygroundError:
        return False
    same = _with_tuples(found.root.data, True) == _with_tuples(_data_with(old, steps), True)
    return same and _comments(old.source) <= _comments(found)


def _fault(staging: Staging, index: int) -> str:
    try:
        staging.stage(index)
    except PlaygroundError as error:
        return str(error).replace(f"{staging.lesson.path}:", "line ")
    return ""


def _histories(lesson: Lesson) -> list[list[object]]:
    """Return for each step all that has been done to the screen that it goes on from."""
    histories: list[list[object]] = []
    done: list[object] = []
    for step in lesson.steps:
        histories.append([] if step.open else done)
        done = [*histories[-1], *filter(None, _effects(step))]
    return histories


def _effects(step: LessonStep) -> list[object]:
    own = step.model_dump(
        include={"open", "picture", "view", *Actions.model_fields}, exclude_defaults=True
    )
    then = step.ask and (step.ask.then or figure_name(step.ask.number or "") in UPDATE_FIGURES)
    return [own, then, step.task and step.task.solution]


def _data_with(lesson: Lesson, steps: list[Any]) -> dict[str, Any]:
    return {k: steps if k.lower() == "steps" else v for k, v in lesson.source.root.data.items()}


def _comments(source: Source) -> Counter[str]:
    return Counter(source.comments(source.root, 0, len(source.text)))


def _with_tuples(data: Any, trimmed: bool = False) -> Any:
    """Return the data with tuples for lists. If `trimmed`, no text ends in a line break."""
    if isinstance(data, dict):
        return {key: _with_tuples(value, trimmed) for key, value in data.items()}
    if isinstance(data, list):
        return tuple(_with_tuples(value, trimmed) for value in data)
    return data.rstrip("\n") if trimmed and data else data
