"""The dialogs and menus that lie over a screen."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.presenters.roles import Role
from playground.ui.kit.commands import Action, Command, command_group
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host, Overlay
from playground.ui.kit.icons import draw_icon
from playground.ui.kit.widgets import button, list_row, scrolling

Choices = Sequence[tuple[str, Action | None]]
LINE = 27  # of a menu
COLUMN = 13  # the lines of a menu's column, past which the next heading starts another


class Heading(str):
    """The label of a menu's entry that names the group of entries after it."""


class Dialog(Overlay):
    """A dialog with text, an optional body of widgets, and buttons. Enter presses the first."""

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
    """A list of choices under a button. One with headings is set in columns."""

    dims = False

    def __init__(self, host: Host, anchor: Rect, choices: Choices, ticked: Sequence[str]) -> None:
        super().__init__(host, "Menu")
        self.anchor = anchor
        self.choices = choices
        self.ticked = ticked
        self._columns = _in_columns(choices)

    def commands(self) -> list[Command]:
        sideways = command_group("Column", ("Left", "Right"), "", "", self._move_sideways)
        return [*(sideways if self._columns[1:] else ()), *super().commands()]

    def draw(self, rect: Rect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        gui.add(Control("Outside", canvas.rect, drag=lambda _: self.dismiss()))
        height = LINE * max(map(len, self._columns))
        widths = [
            min(604, round(max(canvas.width_of(label, sizes.LABEL) for label, _ in column)) + 40)
            for column in self._columns
        ]
        widths[-1] += max(0, self.anchor.width - 16 - sum(widths))
        size = sum(widths) + 16, min(rect.height, height + 12)
        frame = Rect((self.anchor.x, self.anchor.bottom + 4), size).clamp(rect)
        canvas.box(frame.inflate(2, 2), canvas.theme.mix(Role.HOVER, Role.LINE, 0.4), 11)
        canvas.box(frame, Role.PANEL, sizes.RADIUS)
        inner = frame.inflate(-16, -12)
        with scrolling(gui, "Menu", inner, height) as top:
            page = Rect(inner.x, top, inner.width, height)
            for choices, width in zip(self._columns, widths, strict=True):
                column = cut(page, "left", width)
                for label, action in choices:
                    self._draw_entry(cut(column, "top", LINE), label, action)

    def _draw_entry(self, line: Rect, label: str, action: Action | None) -> None:
        canvas = self.gui.canvas
        if isinstance(label, Heading):
            canvas.text(label, (line.x + 6, line.centery + 2), sizes.SMALL, Role.MUTED, bold=True)
            canvas.fill(Rect(line.x + 6, line.bottom - 2, line.width - 18, 1), Role.HOVER)
            return
        line = list_row(self.gui, Control(label, line, action and partial(self.dismiss, action)))
        if label in self.ticked:
            canvas.text("✓", line.midright, sizes.LABEL, Role.ACCENT, "midright")
        colour = Role.TEXT if action else Role.MUTED
        canvas.text(label, line.midleft, sizes.LABEL, colour, width=line.width - 16)

    def _move_sideways(self, rightward: int) -> None:
        """Move the focus to the nearest entry in the next column on that side."""
        gui, way = self.gui, 1 if rightward else -1
        if not gui.focused:
            gui.move_focus(way)
            return
        x, y = gui.focused.rect.topleft
        if beyond := [each for each in gui.controls if each.click and (each.rect.x - x) * way > 0]:
            nearest = min(beyond, key=lambda each: (abs(each.rect.x - x), abs(each.rect.y - y)))
            gui.focus, gui.focus_moved = nearest.key, True


def _in_columns(choices: Choices) -> list[Choices]:
    """Split a menu into columns, without splitting a group."""
    starts = [k for k, (label, _) in enumerate(choices) if k and isinstance(label, Heading)]
    split: list[Choices] = []
    for start, end in pairwise([0, *starts, len(choices)]):
        earlier = split.pop() if split and len(split[-1]) + end - start <= COLUMN else ()
        split.append([*earlier, *choices[start:end]])
    return split


def open_menu(host: Host, anchor: Rect, choices: Choices, *ticked: str) -> None:
    """Open a menu. Someone who came by keyboard starts on its ticked entry."""
    by_keys = bool(host.gui.focus)
    host.show(Menu(host, anchor, choices, ticked))
    if by_keys:
        label = ticked[0] if ticked else choices[0][0]
        host.gui.focus = f"{label} 1"  # the key of the first control with that name
        host.gui.focus_moved = True


def dropdown(
    host: Host, rect: Rect, name: str, current: str, choices: Callable[[], Choices], tip: str = ""
) -> None:
    """Draw a button that shows the current choice, and opens a menu of the others."""
    canvas, inner = host.gui.canvas, rect.inflate(-18, 0)
    hot = host.gui.add(
        Control(name, rect, lambda: open_menu(host, rect, choices(), current), tip=tip)
    )
    canvas.box(rect, Role.HOVER if hot else Role.RAISED, 8 if rect.height > 24 else 6)
    bold = rect.height >= sizes.ROW
    size = canvas.fitting_size(current, sizes.LABEL, inner.width - 10, sizes.TINY, bold)
    canvas.text(current, inner.midleft, size, bold=bold, width=inner.width - 10)
    draw_icon(canvas, "dropdown", (inner.right - 3, inner.centery), Role.TEXT)
