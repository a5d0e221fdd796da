"""Questions, forms, menus and the help."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.ui.kit.commands import Action, Command
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host, Overlay
from playground.ui.kit.widgets import button, list_row, scrolling

Choices = Sequence[tuple[str, Action | None]]
LINE = 27  # of a menu


class Dialog(Overlay):
    """Some text, an optional body of widgets, and buttons. The first button is Enter's."""

    def __init__(
        self,
        host: Host,
        title: str,
        text: str = "",
        choices: Choices = (("Done", None),),
        body: Callable[[Rect], object] | None = None,
        size: tuple[int, int] = (500, 0),  # its width, and the height of the body
    ) -> None:
        super().__init__(host, title)
        self.text = text
        self.choices = choices
        self.body = body
        self.size = size

    def commands(self) -> list[Command]:
        accept = Command("Accept", partial(self.dismiss, self.choices[0][1]), ("Enter",))
        return [*super().commands(), accept]

    def draw(self, rect: Rect) -> None:
        canvas, (width, height) = self.gui.canvas, self.size
        lines = min(14, len(canvas.wrapped(self.text, sizes.BODY, width - 40)))
        text_height = lines * sizes.line_height(sizes.BODY)
        inner = self.frame(rect, (width, height + text_height + 120))
        canvas.paragraph(self.text, cut(inner, "top", text_height), sizes.BODY, Role.TEXT)
        row = cut(inner, "bottom", sizes.ROW, 12)
        if self.body:
            self.body(inner)
        widths = [
            max(88, round(canvas.width_of(label, bold=True)) + 20) for label, _ in self.choices
        ]
        row = cut(row, "right", sum(widths) + 8 * (len(widths) - 1))
        for place, (label, action) in enumerate(self.choices):
            click, spot = partial(self.dismiss, action), cut(row, "left", widths[place], 8)
            button(self.gui, spot, label, click, "raised" if place else "primary")


class Menu(Overlay):
    dims = False

    def __init__(self, host: Host, anchor: Rect, choices: Choices, ticked: Sequence[str]) -> None:
        super().__init__(host, "Menu")
        self.anchor = anchor
        self.choices = choices
        self.ticked = ticked

    def draw(self, rect: Rect) -> None:
        gui, canvas, height = self.gui, self.gui.canvas, LINE * len(self.choices)
        gui.add(Control("Outside", canvas.rect, drag=lambda _: self.dismiss()))
        widest = max(canvas.width_of(label, sizes.LABEL) for label, _ in self.choices)
        size = min(620, max(self.anchor.width, widest + 56)), min(rect.height, height + 12)
        frame = Rect((self.anchor.x, self.anchor.bottom + 4), size).clamp(rect)
        canvas.box(frame.inflate(2, 2), Role.LINE, 9)
        canvas.box(frame, Role.PANEL)
        inner = frame.inflate(-16, -12)
        with scrolling(gui, "Menu", inner, height) as top:
            for place, (label, action) in enumerate(self.choices):
                line = Rect(inner.x, top + place * LINE, inner.width, LINE)
                line = list_row(gui, Control(label, line, action and partial(self.dismiss, action)))
                if label in self.ticked:
                    canvas.text("✓", line.midright, sizes.LABEL, Role.ACCENT, "midright")
                colour = Role.TEXT if action else Role.MUTED
                canvas.text(label, line.midleft, sizes.LABEL, colour, width=line.width - 16)


def unfold(host: Host, anchor: Rect, choices: Choices, *ticked: str) -> None:
    """Opens a menu. Someone who came by keyboard starts on its ticked entry."""
    by_keys = bool(host.gui.focus)
    host.show(Menu(host, anchor, choices, ticked))
    if by_keys:
        label = ticked[0] if ticked else choices[0][0]
        host.gui.focus = f"{label} 1"  # the key of the first control with that name
        host.gui.focus_moved = True


def dropdown(
    host: Host, rect: Rect, name: str, current: str, choices: Callable[[], Choices], tip: str = ""
) -> None:
    canvas, inner = host.gui.canvas, rect.inflate(-16, 0)
    hot = host.gui.add(Control(name, rect, lambda: unfold(host, rect, choices(), current), tip=tip))
    canvas.box(rect, Role.HOVER if hot else Role.RAISED, 7)
    size = canvas.fitting_size(current, sizes.LABEL, inner.width - 10, sizes.TINY)
    canvas.text(current, inner.midleft, size, width=inner.width - 10)
    canvas.text("▾", inner.midright, sizes.LABEL, Role.MUTED, "midright")


def help_dialog(host: Host, commands: Sequence[Command]) -> Dialog:
    lines = [(each.key_text, each.help) for each in commands if each.help and each.keys]
    lines += [
        ("Tab, Enter", "Reach and explain a control; press it"),
        ("Left, Right", "Move the slider that Tab reached"),
    ]
    half = (len(lines) + 1) // 2

    def body(rect: Rect) -> None:
        for column, part in zip(columns(rect, 2, 20), (lines[:half], lines[half:]), strict=True):
            for keys, text in part:
                line = cut(column, "top", 26)
                host.gui.canvas.text(keys, cut(line, "left", 156).midleft, sizes.LABEL, Role.ACCENT)
                host.gui.canvas.text(text, line.midleft, sizes.LABEL, width=line.width)

    return Dialog(host, "Keys", choices=[("Close", None)], body=body, size=(940, 26 * half))
