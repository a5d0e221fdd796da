"""What opens over a scene: questions, forms, menus, progress and help."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from playground.drawing import theme
from playground.drawing.shapes import box, panel
from playground.drawing.text import line_height, paragraph, width_of, wrapped, write
from playground.jobs import Job
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.keys import Key, family
from playground.ui.kit.layout import columns, cut
from playground.ui.kit.widgets import Action, button, progress_bar, scrolling, tip_for
from playground.ui.scene import Scene

if TYPE_CHECKING:
    from playground.ui.app import App

Choices = Sequence[tuple[str, Action | None]]


class Overlay(Scene):
    dims = True

    def keys(self) -> list[Key]:
        move = self.app.gui.move_focus
        names = ("Up", "Down", "Left", "Right")
        return [Key("Esc", "", self.dismiss), *family(names, "", "", lambda k: move(k % 2 * 2 - 1))]

    def dismiss(self, then: Action | None = None) -> None:
        self.app.dismiss(self)
        if then:
            then()

    def window(self, rect: Rect, title: str, size: tuple[int, int]) -> Rect:
        """A framed panel in the middle. Returns the room inside."""
        frame = Rect((0, 0), (min(size[0], rect.width), min(size[1], rect.height)))
        frame.center = rect.center
        box(self.app.gui.surface, frame.inflate(2, 2), theme.HOVER, theme.RADIUS + 1)
        inner = panel(self.app.gui.surface, frame).inflate(-12, -12)
        write(
            self.app.gui.surface,
            title,
            cut(inner, "top", 22, 10).midleft,
            16,
            bold=True,
            width=inner.width,
        )
        return inner


class Dialog(Overlay):
    """Some text, an optional body of widgets, and buttons. The first button is Enter's."""

    def __init__(
        self,
        app: "App",
        title: str,
        text: str = "",
        choices: Choices = (("Done", None),),
        body: Callable[[Gui, Rect], object] | None = None,
        size: tuple[int, int] = (500, 0),  # its width, and the height of the body
    ) -> None:
        super().__init__(app)
        self.title, self.text, self.choices, self.body, self.size = title, text, choices, body, size

    def keys(self) -> list[Key]:
        return [*super().keys(), Key("Enter", "", partial(self.dismiss, self.choices[0][1]))]

    def draw(self, gui: Gui, rect: Rect) -> None:
        lines = min(14, len(wrapped(self.text, theme.BODY, self.size[0] - 40)))
        text_height = lines * line_height(theme.BODY)
        inner = self.window(rect, self.title, (self.size[0], self.size[1] + text_height + 120))
        paragraph(gui.surface, self.text, cut(inner, "top", text_height), theme.BODY, theme.TEXT)
        row = cut(inner, "bottom", theme.ROW, 12)
        if self.body:
            self.body(gui, inner)
        widths = [max(88, width_of(label, theme.BODY, True) + 28) for label, _ in self.choices]
        row = cut(row, "right", sum(widths) + 8 * (len(widths) - 1))
        for place, ((label, action), width) in enumerate(zip(self.choices, widths, strict=True)):
            click = partial(self.dismiss, action)
            button(gui, cut(row, "left", width, 8), label, click, "raised" if place else "primary")


class Menu(Overlay):
    dims = False
    LINE = 27

    def __init__(self, app: "App", anchor: Rect, choices: Choices, current: str = "") -> None:
        super().__init__(app)
        self.anchor, self.choices, self.current = anchor, choices, current

    def draw(self, gui: Gui, rect: Rect) -> None:
        gui.add(Control("Outside", gui.surface.get_rect(), drag=lambda _: self.dismiss()))
        widest = max(width_of(label, 13) for label, _ in self.choices)
        height = self.LINE * len(self.choices)
        size = min(420, max(self.anchor.width, widest + 44)), min(rect.height, height + 12)
        frame = Rect((self.anchor.x, self.anchor.bottom + 4), size).clamp(rect)
        box(gui.surface, frame.inflate(2, 2), theme.LINE, 9)
        box(gui.surface, frame, theme.RAISED)
        inner = frame.inflate(-12, -12)
        with scrolling(gui, "Menu", inner, height) as top:
            for place, (label, action) in enumerate(self.choices):
                line = Rect(inner.x, top + place * self.LINE, inner.width, self.LINE)
                if (
                    gui.add(Control(label, line, action and partial(self.dismiss, action)))
                    and action
                ):
                    box(gui.surface, line, theme.HOVER, 6)
                colour = (
                    theme.ACCENT if label == self.current else theme.TEXT if action else theme.LINE
                )
                write(
                    gui.surface,
                    label,
                    (line.x + 10, line.centery),
                    13,
                    colour,
                    width=line.width - 14,
                )


def dropdown(
    app: "App", rect: Rect, name: str, current: str, choices: Callable[[], Choices], tip: str = ""
) -> None:
    def unfold() -> None:
        by_keys = bool(app.gui.focus)
        app.show(Menu(app, rect, choices(), current))
        app.gui.focus, app.gui.focus_moved = f"{current} 1" * by_keys, True

    hot = app.gui.add(Control(name, rect, unfold, tip=tip_for(tip)))
    box(app.gui.surface, rect, theme.HOVER if hot else theme.RAISED, 7)
    write(app.gui.surface, current, (rect.x + 10, rect.centery), 13, width=rect.width - 30)
    write(app.gui.surface, "▾", (rect.right - 9, rect.centery), 13, theme.MUTED, "midright")


class Waiting(Overlay):
    """Holds the window while a job runs, and hands on its result. Quick jobs never show."""

    def __init__(
        self, app: "App", title: str, job: Job[Any], then: Callable[[Any], object]
    ) -> None:
        super().__init__(app)
        self.title, self.job, self.then = title, job, then
        self.dims, self._age = False, 0.0

    def update(self, seconds: float) -> bool:
        self._age += seconds
        self.dims = self._age > 0.3
        if self.job.done:
            self.dismiss(lambda: self.then(self.job.result()))
        return True

    def draw(self, gui: Gui, rect: Rect) -> None:
        if self.dims:
            inner = self.window(rect, self.title, (420, 136))
            progress_bar(
                gui, cut(inner, "top", 6), self.job.progress or self._age / (self._age + 3)
            )
            button(gui, cut(cut(inner, "bottom", theme.ROW), "right", 90), "Cancel", self.dismiss)

    def close(self) -> None:
        self.job.cancel()


def help_dialog(app: "App", keys: Sequence[Key]) -> Dialog:
    lines = [(key.shown or key.name, key.help) for key in keys if key.help]
    lines += [
        ("Tab, Enter", "Reach any control, and press it"),
        ("Left, Right", "Move the slider that Tab reached"),
    ]
    half = (len(lines) + 1) // 2

    def body(gui: Gui, rect: Rect) -> None:
        for column, part in zip(columns(rect, 2, 20), (lines[:half], lines[half:]), strict=True):
            for name, text in part:
                line = cut(column, "top", 26)
                write(gui.surface, name, cut(line, "left", 132, 6).midleft, 13, theme.ACCENT)
                write(gui.surface, text, line.midleft, 13, width=line.width)

    return Dialog(app, "Keys", choices=[("Close", None)], body=body, size=(920, 26 * half))
