"""The guide: a step's words, its question or task, and the controls that it offers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.teaching.lessons.reader import Lesson
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.widgets import button, command_button, field, scrolling
from playground.ui.screens.lesson.attempt import Attempt

ANSWER = "Answer"  # the name of its text box
PAD = 10  # inside the box of a question


class GuideBlock(NamedTuple):
    """A part of the guide, which can be measured before it is drawn."""

    height: int
    draw: Callable[[Rect], object]


class LessonGuide:
    """The panel that holds a step's words, and the buttons to go back and on."""

    def __init__(self, gui: Gui, lesson: Lesson, answer: Callable[[str], object]) -> None:
        self.gui = gui
        self.lesson = lesson
        self._answer = answer
        self._size: float = sizes.BODY

    def draw(self, rect: Rect, attempt: Attempt, controls: list[GuideBlock], trouble: str) -> None:
        """Draw the guide. Its text shrinks a little before it scrolls."""
        gui, inner = self.gui, self.gui.canvas.panel(rect)
        self._draw_top(inner, attempt)
        buttons = cut(inner, "bottom", 34, 6)
        for self._size in (sizes.LARGE - 1, sizes.BODY, sizes.LABEL, sizes.SMALL):
            blocks = self._paragraphs(trouble, inner.width, Role.BAD)
            blocks += self._paragraphs(attempt.stage.text, inner.width)
            blocks += [*self._box(attempt, inner.width), *controls]
            if (height := sum(block.height for block in blocks)) <= inner.height + 6:
                break
        with scrolling(gui, "Guide", inner, height - 6) as y:
            _stack(blocks, Rect(inner.x, y, inner.width, height))
        command_button(gui, cut(buttons, "left", 84, 8), "Previous", label="Back")
        last = attempt.stage.index == len(self.lesson.steps) - 1
        command_button(gui, buttons, "Next", "primary", "Finish" if last else "Next")

    def _draw_top(self, rect: Rect, attempt: Attempt) -> None:
        canvas, index, count = self.gui.canvas, attempt.stage.index, len(self.lesson.steps)
        canvas.text(
            f"Step {index + 1} of {count}", cut(rect, "top", 14, 5).midleft, sizes.SMALL, Role.MUTED
        )
        bar = cut(rect, "top", 5, 8)
        for place, part in enumerate(columns(bar, min(count, 20), 4)):
            done = place * count <= index * min(count, 20)
            canvas.box(part, Role.ACCENT if done else Role.HOVER, 2)
        if title := " ".join(attempt.stage.step.title.split()):
            size = canvas.fitting_size(title, sizes.TITLE, rect.width, sizes.BODY, bold=True)
            for line in (
                canvas.wrapped(title, size * 1.13, rect.width) if size == sizes.BODY else [title]
            ):
                canvas.text(line, cut(rect, "top", 22).midleft, size, bold=True, width=rect.width)
            cut(rect, "top", 5)

    def _paragraphs(self, text: str, width: int, colour: Role = Role.TEXT) -> list[GuideBlock]:
        gui, size = self.gui, self._size

        def draw(words: str, rect: Rect) -> None:
            gui.canvas.paragraph(words, rect, size, colour)
            gui.add(Control("Words", rect.inflate(0, -6).move(0, -3), readable=colour == Role.TEXT))

        return [
            GuideBlock(
                len(gui.canvas.wrapped(words, size, width)) * sizes.line_height(size) + 7,
                partial(draw, words),
            )
            for words in text.splitlines()
            if words.strip()
        ]

    def _box(self, attempt: Attempt, width: int) -> list[GuideBlock]:
        canvas, question, task = self.gui.canvas, attempt.stage.question, attempt.stage.task
        if not (prompt := question or task):
            return []
        width, colour = width - PAD, Role.OLD if attempt.open else Role.GOOD
        if attempt.open:
            kind = "Predict" if question and question.predicts else "Question"
            title = "Your task" if task else kind
            blocks = [self._heading(title, colour), *self._paragraphs(prompt.text, width)]
            blocks += self._inputs(attempt, width)
            blocks += self._paragraphs(
                attempt.reply, width, Role.BAD if attempt.wrong else Role.MUTED
            )
            blocks.append(GuideBlock(22, self._draw_help))
        else:
            blocks = [self._heading(attempt.outcome, colour)]
            blocks += self._paragraphs(attempt.explanation, width)
            if attempt.can_repeat:
                blocks.append(
                    GuideBlock(
                        32,
                        lambda rect: command_button(self.gui, cut(rect, "top", 28), "Another one"),
                    )
                )

        def draw(rect: Rect) -> None:
            box = Rect(rect.x - 4, rect.y, rect.width + 8, rect.height - 8)
            canvas.box(box, canvas.theme.mix(Role.PANEL, colour, 0.5), 10)
            canvas.box(box.inflate(-2, -2), canvas.theme.mix(Role.PANEL, colour, 0.07), 9)
            _stack(blocks, Rect(rect.x + PAD // 2, rect.y + 7, width, rect.height))

        return [GuideBlock(sum(block.height for block in blocks) + 19, draw)]

    def _heading(self, text: str, colour: Role) -> GuideBlock:
        def draw(rect: Rect) -> None:
            size = self.gui.canvas.fitting_size(text, self._size, rect.width, 10, bold=True)
            self.gui.canvas.text(
                text, (rect.x, rect.y + 9), size, colour, bold=True, width=rect.width
            )

        return GuideBlock(21, draw)

    def _inputs(self, attempt: Attempt, width: int) -> list[GuideBlock]:
        question = attempt.stage.question
        if attempt.options:
            return [self._option(k, text, width) for k, text in enumerate(attempt.options, 1)]
        return [GuideBlock(38, partial(self._draw_answer_box, attempt))] if question else []

    def _option(self, number: int, text: str, width: int) -> GuideBlock:
        gui, size = self.gui, min(self._size, sizes.LABEL)
        height = len(gui.canvas.wrapped(text, size, width - 32)) * sizes.line_height(size) + 8

        def draw(rect: Rect) -> None:
            place = cut(rect, "top", height)
            button(gui, place, "", partial(self._answer, text), name=f"Option {number}")
            gui.canvas.text(str(number), (place.x + 13, place.centery), size, Role.MUTED, "center")
            gui.canvas.paragraph(
                text, Rect(place.x + 26, place.y + 4, width - 32, height), size, Role.TEXT
            )

        return GuideBlock(height + 5, draw)

    def _draw_answer_box(self, attempt: Attempt, rect: Rect) -> None:
        gui, line, question = self.gui, cut(rect, "top", 32), attempt.stage.question
        check = cut(line, "right", 84, 8)
        hint = "Click one, or type it" if question and question.takes_cell else "A number"
        field(gui, line, ANSWER, attempt.typed, partial(setattr, attempt, "typed"), hint)
        if gui.entry and gui.entry.key.startswith(ANSWER):
            gui.entry.after = {"Enter": lambda: self._answer(attempt.typed)}
        button(gui, check, "Check", lambda: self._answer(attempt.typed), "primary")

    def _draw_help(self, rect: Rect) -> None:
        if self.gui.commands["Hint"].action:
            command_button(self.gui, Rect(rect.x - 4, rect.y - 2, 44, 22), "Hint", "flat")
        command_button(self.gui, Rect(rect.right - 74, rect.y - 2, 78, 22), "Show me", "flat")


def _stack(blocks: list[GuideBlock], rect: Rect) -> None:
    for block in blocks:
        block.draw(cut(rect, "top", block.height))
