"""The screen on which a teacher edits a lesson: its steps at the left, and one step's form."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.wording import counted
from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.teaching.lessons import editing
from playground.teaching.lessons.editing import LessonEdit, typed_steps
from playground.teaching.lessons.progress import ProgressKeeper
from playground.teaching.lessons.reader import Lesson
from playground.teaching.lessons.watching import WatchedLesson
from playground.ui.kit.commands import Action, Command
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.gui import Control
from playground.ui.kit.widgets import command_button, list_row, scrolling, tabs_width
from playground.ui.screens.common.header import draw_title, header
from playground.ui.screens.lecture.form import StepForm
from playground.ui.services import Screen, Services

ROW, LIST_WIDTH = 32, 320


class LectureEditor(Screen):
    """An editor that writes each change to the lesson's file, once every step is known to work."""

    def __init__(self, services: Services, lesson: Lesson, index: int) -> None:
        super().__init__(services)
        self._earlier: list[tuple[Lesson, int]] = []  # to undo to
        self._show(lesson, index)

    def commands(self) -> list[Command]:
        def saved(action: Callable[..., object], *given: object) -> Action:
            return partial(self.leave, partial(action, *given))

        up, down = self.index > 0, self.index < len(self.lesson.steps) - 1
        return [
            Command("Save", saved(self.host.notices.say, "Saved"), ("Ctrl+S",), "Save this step"),
            Command("Discard changes", lambda: self._show(self.lesson, self.index)),
            Command("Show this step", saved(self._present), ("Ctrl+E",), "Go back to the lesson"),
            Command(
                "Undo",
                self._undo if self._earlier or self.form.changed else None,
                ("Ctrl+Z",),
                "Undo the latest change",
            ),
            Command(
                "Move up", saved(self._move, -1) if up else None, ("Ctrl+Up",), "Move the step up"
            ),
            Command(
                "Move down",
                saved(self._move, 1) if down else None,
                ("Ctrl+Down",),
                "Move the step down",
            ),
            Command("Delete", saved(self._delete) if up or down else None),
            Command(
                "Previous",
                saved(self._choose, self.index - 1) if up else None,
                ("Page Up",),
                "The step before",
            ),
            Command(
                "Next",
                saved(self._choose, self.index + 1) if down else None,
                ("Page Down",),
                "The next step",
            ),
        ]

    def update(self, seconds: float) -> bool:
        if not (self.host.overlays or self.gui.entry) and (
            lesson := self._file.changed(self.host.clock)
        ):
            self._follow(lesson)
        return super().update(seconds)

    def leave(self, then: Action) -> None:
        """Save what was typed, and call `then`. If the step is refused, its form stays."""
        self.gui.stop_typing()
        if self.form.changed:
            self._edit(partial(editing.with_step, self.lesson, self.index, self.form.step), then)
        else:
            then()

    def draw(self, rect: Rect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        draw_title(self.services, header(self.services, rect), self.lesson.title, "Lessons")
        self._draw_steps(canvas.panel(cut(rect, "left", LIST_WIDTH, sizes.GAP), "Steps"))
        inner = canvas.panel(rect, f"Step {self.index + 1}" + ", not saved yet" * self.form.changed)
        line = cut(inner, "bottom", 34, 8)
        for name in "Show this step", "Save", *["Discard changes"] * self.form.changed:
            place = cut(line, "right", max(90, tabs_width(gui, [name]) + 8), 8)
            command_button(gui, place, name, "primary" if name == "Save" else "raised")
        if trouble := self._file.trouble or self.refusal:
            lines = len(canvas.wrapped(trouble, sizes.LABEL, inner.width))
            place = cut(inner, "bottom", lines * sizes.line_height(sizes.LABEL), 8)
            canvas.paragraph(trouble, place, sizes.LABEL, Role.BAD)
        self.form.draw(inner)

    def _draw_steps(self, rect: Rect) -> None:
        """Draw the list, in which a step that goes on from the one before is indented."""
        gui, canvas, steps = self.gui, self.gui.canvas, self.lesson.steps
        for names in ("Delete", "Undo"), ("Move up", "Move down"):
            for name, place in zip(names, columns(cut(rect, "bottom", 34, 6), 2, 6), strict=True):
                command_button(gui, place, name)
        with scrolling(gui, "Steps", rect, ROW * len(steps)) as y:
            for k, step in enumerate(steps):
                choose = partial(self.leave, partial(self._choose, k))
                row = Control(
                    f"Step {k + 1}", Rect(rect.x, y + k * ROW, rect.width, ROW - 2), choose
                )
                line = list_row(gui, row, k == self.index)
                cut(line, "left", 0 if step.open else 18)
                canvas.text(str(k + 1), cut(line, "left", 28).midleft, sizes.LABEL, Role.MUTED)
                if kind := "question" if step.ask else "task" if step.task else "":
                    canvas.text(
                        kind, cut(line, "right", 56).midright, sizes.SMALL, Role.MUTED, "midright"
                    )
                title = " ".join((step.title or step.say).split()) or "No title"
                canvas.text(
                    title, line.midleft, sizes.LABEL, bold=k == self.index, width=line.width
                )

    def _show(self, lesson: Lesson, index: int) -> None:
        self.gui.stop_typing(commit=False)
        self.lesson, self.index = lesson, index
        self.form = StepForm(self.gui, typed_steps(lesson)[index])
        self.refusal = ""  # why the latest change was not made
        self._file = WatchedLesson(lesson)

    def _choose(self, index: int) -> None:
        if index != self.index:
            self.gui.scrolls["Step"] = 0
        self._show(self.lesson, index)
        top = self.gui.scrolls.get("Steps", 0)
        self.gui.scrolls["Steps"] = min(max(top, (index - 11) * ROW), index * ROW)

    def _follow(self, lesson: Lesson) -> None:
        """Take up a file that another program has saved. What was typed here stays in its step."""
        form, steps = self.form, typed_steps(lesson)
        if lesson.data != self.lesson.data:
            self._earlier.clear()
            self.host.notices.say("The lesson was reloaded from its file")

        def likeness(place: int) -> tuple[int, int]:
            same = sum(steps[place].get(key) == value for key, value in form.saved.items())
            return same, -abs(place - self.index)

        self._show(lesson, max(range(len(steps)), key=likeness))
        self.form = form.rebased(steps[self.index])

    def _edit(
        self, work: Callable[[], LessonEdit], then: Action | None = None, warning: str = ""
    ) -> None:
        """Work an edit out and save it. Ask first if it has a `warning`, or changes other steps."""
        before = self.lesson

        def attempt() -> LessonEdit | PlaygroundError:
            try:
                return work()
            except PlaygroundError as error:
                return error

        def save(edit: LessonEdit) -> None:
            editing.save_edit(before, edit.lesson)
            self._earlier.append((before, self.index))
            self.lesson = edit.lesson
            self._choose(edit.place)
            if then:
                then()

        def offer(edit: LessonEdit | PlaygroundError) -> None:
            if isinstance(edit, PlaygroundError):
                self.refusal = "Not done: " + str(edit).replace(f"{before.path}:", "line ")
            elif text := f"{warning} {_consequence(edit.affected)}".strip():
                choices = ("Go ahead", partial(save, edit)), ("Cancel", None)
                self.host.show(Dialog(self.host, "Change the lesson?", text, choices))
            else:
                save(edit)

        self.host.wait_for("Checking the lesson", attempt, offer, lasting=True)

    def _move(self, way: int) -> None:
        self._edit(partial(editing.with_step_moved, self.lesson, self.index, way))

    def _delete(self) -> None:
        warning = (
            f"Step {self.index + 1} will be deleted. Undo brings it back, until you leave "
            "this screen."
        )
        self._edit(partial(editing.without_step, self.lesson, self.index), warning=warning)

    def _undo(self) -> None:
        if not self.form.changed:
            editing.save_edit(self.lesson, self._earlier[-1][0])
            self.lesson, self.index = self._earlier.pop()
        self._choose(self.index)

    def _present(self) -> None:
        ProgressKeeper(self.lesson).visit(self.index)
        self.services.navigate.show(self.lesson)


def _consequence(affected: list[int]) -> str:
    if not affected:
        return ""
    numbers = ", ".join(str(k + 1) for k in affected)
    return (
        f"{counted(len(affected), 'step')} will go on from another screen than now, and may "
        f"show other numbers: step {numbers}."
    )
