"""The form of one step: its words, its formula, and its question or task."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from typing import Any

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.presenters.roles import Role
from playground.teaching.lessons.model import MOST_CHOICES
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.widgets import button, field, labelled, scrolling, tabs_width

Keys = tuple[str | int, ...]  # that lead to a value in a step
LABELS, LINE = 96, 30  # the width of the labels, and the height of a line
FIGURES = {  # that can be the answer, each with an example
    "number": "A figure, such as new value, or value(2,5)",
    "cell": "A figure, such as next state",
    "action": "A figure, such as greedy action(2,5)",
    "route": "greedy route, or episode route",
    "curve": "A figure, such as episode steps",
}
NEW_QUESTIONS: dict[str, dict[str, Any]] = {
    "With choices": {"choices": [{"text": "", "right": "true"}, {"text": ""}]},
    "For a number": {"number": "new value"},
    "For an action": {"action": ""},
    "For a cell": {"cell": ""},
}


class StepForm:
    """A form that changes a copy of a step, as its file has it. Keys that it does not show stay."""

    def __init__(self, gui: Gui, step: dict[str, Any]) -> None:
        self.gui = gui
        self.saved = step
        self.step = deepcopy(step)
        self._page = Rect()  # the room that is left, while it is drawn
        self._height = 0

    @property
    def changed(self) -> bool:
        return self.step != self.saved

    def rebased(self, step: dict[str, Any]) -> "StepForm":
        """Return the form of a step that was changed elsewhere, with what was typed in this one."""
        form = StepForm(self.gui, step)
        for key in self.saved | self.step:
            if self.step.get(key) != self.saved.get(key):
                form._set((key,), self.step.get(key))
        return form

    def draw(self, rect: Rect) -> None:
        with scrolling(self.gui, "Step", rect, self._height) as y:
            self._page = Rect(rect.x, y, rect.width, 10**6)
            self._text("Title", ("title",))
            self._text("Words", ("say",), "A paragraph. A figure goes in braces: {steps}", True)
            self._text(
                "Formula", ("formula",), r"A line of LaTeX, such as G = \sum_t \gamma^t r_t", True
            )
            self._terms()
            cut(self._page, "top", 10)
            if self._get(("task",)):
                self._prompt("task", "Task")
            elif self._get(("ask",)):
                self._prompt("ask", "Question")
            else:
                add = {
                    name: partial(self._add_question, ask) for name, ask in NEW_QUESTIONS.items()
                }
                self._buttons("Add a question", add)
            self._height = self._page.y - y

    def _terms(self) -> None:
        def commit(typed: str) -> None:
            self._set(("terms",), [term.strip() for term in typed.split(",") if term.strip()])

        terms = self._get(("terms",)) or []
        text = terms if isinstance(terms, str) else ", ".join(terms)
        self._box("In bold", "In bold", text, commit, "The new terms among the words, with commas")

    def _prompt(self, key: str, label: str) -> None:
        self._text(label, (key, "text"), "What to ask")
        if key == "ask":
            self._answer()
        self._text("Hint", (key, "hint"))
        self._text("Explanation", (key, "explain"), "What is said once it is answered")
        if key == "ask":
            self._buttons("", {"Remove the question": partial(self._set, (key,), None)})

    def _answer(self) -> None:
        for kind, hint in FIGURES.items():
            if _key(self._get(("ask",)), kind) in self._get(("ask",)):
                self._text("Answer", ("ask", kind), hint)
        choices = self._get(("ask", "choices")) or []
        for k, choice in enumerate(choices):
            keys: Keys = ("ask", "choices", k)
            right = str(self._get((*keys, "right"))).lower() in ("true", "yes", "on")
            line = Rect(self._page.topleft, (self._page.width, LINE))
            self._page.width -= 150
            self._text(f"Choice {k + 1}", (*keys, "text") if isinstance(choice, dict) else keys)
            self._page.width += 150
            remove = partial(choices.pop, k) if len(choices) > 2 and not right else None
            button(self.gui, cut(line, "right", 68, 6), "Remove", remove, name=f"Remove {k + 1}")
            mark, label = partial(self._mark_right, k), "✓ Right" if right else "Wrong"
            button(
                self.gui,
                cut(line, "right", 70),
                label,
                mark,
                "current" if right else "raised",
                "Make this the right choice.",
                f"Right {k + 1}",
            )
            if self._get((*keys, "reply")):
                self._text(f"Reply {k + 1}", (*keys, "reply"))
        if 0 < len(choices) < MOST_CHOICES:
            self._buttons("", {"Add a choice": partial(choices.append, {"text": ""})})
        then, steps = self._get(("ask", "then")), ("ask", "then", "run", "steps")
        if not then or self._get(steps):
            self._text("Then run", steps, "So many steps, once it is answered")

    def _add_question(self, ask: dict[str, Any]) -> None:
        self._set(("ask",), {"text": ""} | deepcopy(ask))
        self.gui.wanted = "Question"

    def _mark_right(self, right: int) -> None:
        choices = self._get(("ask", "choices"))
        if not isinstance(choices[right], dict):
            choices[right] = {"text": choices[right]}
        for k, choice in enumerate(choices):
            if isinstance(choice, dict):
                choice.pop(_key(choice, "right"), None)
                choice |= {"right": "true"} if k == right else {}

    def _buttons(self, label: str, actions: Mapping[str, Callable[[], object]]) -> None:
        line = labelled(self.gui, cut(self._page, "top", LINE, 6), label, LABELS + 12)
        for name, action in actions.items():
            button(self.gui, cut(line, "left", tabs_width(self.gui, [name]), 6), name, action)

    def _text(self, label: str, keys: Keys, hint: str = "", more: bool = False) -> None:
        """Draw a box for each line of a text, and if it may have `more`, an empty one."""
        lines = [line for line in str(self._get(keys) or "").splitlines() if line.strip()]
        lines += [""] * (more or not lines)

        def commit(place: int, typed: str) -> None:
            lines[place] = typed.strip()
            self._set(keys, "\n".join(filter(None, lines)))

        for k, line in enumerate(lines):
            name = f"{label}, line {k + 1}" if k else label
            self._box(
                name, "" if k else label, line, partial(commit, k), "Another line" if k else hint
            )

    def _box(
        self, name: str, label: str, text: str, commit: Callable[[str], object], hint: str
    ) -> None:
        """Draw a text box that shows all of a long text, until it is opened for typing."""
        gui, step, width = self.gui, sizes.line_height(sizes.LABEL), self._page.width - LABELS - 24
        count = max(1, len(gui.canvas.wrapped(text, sizes.LABEL, width)))
        rect = cut(self._page, "top", LINE + (count - 1) * step, 6)
        first = labelled(gui, Rect(rect.topleft, (rect.width, LINE)), label, LABELS + 12)
        cut(rect, "left", LABELS + 12)
        if count == 1 or f"{name} 1" in (gui.wanted, gui.entry and gui.entry.key):
            field(gui, first, name, text, commit, hint)
            return
        hot = gui.add(Control(name, rect, partial(setattr, gui, "wanted", f"{name} 1"), typed=True))
        gui.canvas.box(rect, Role.HOVER if hot else Role.RAISED, 6)
        gui.canvas.paragraph(text, rect.inflate(-12, step - LINE), sizes.LABEL, Role.TEXT)

    def _get(self, keys: Keys) -> Any:
        value: Any = self.step
        for key in keys:
            if isinstance(value, dict):
                value = value.get(_key(value, key))
            else:
                value = value[key] if isinstance(value, list) and isinstance(key, int) else None
        return value

    def _set(self, keys: Keys, value: Any) -> None:
        """Set a value. An empty one is removed, unless the question cannot do without it."""
        *path, last = keys
        if not isinstance(holder := self._get(tuple(path)), dict | list):
            if value:
                self._set(tuple(path), {last: value})
        elif isinstance(holder, list):
            holder[int(last)] = value
        elif value or last in ("text", *FIGURES):
            holder[_key(holder, last)] = value
        else:
            holder.pop(_key(holder, last), None)
            if path and not holder:
                self._set(tuple(path), None)


def _key(typed: dict[Any, Any], key: str | int) -> str | int:
    """Return a key in the letter case that the file has it in."""
    return next((name for name in typed if name.lower() == key), key)
