"""The buttons, sliders and boxes. Each call draws one, and registers what it does."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Literal

from pygame import FRect, Rect

from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.ui.kit.commands import Action, Command, command_group
from playground.ui.kit.entry import TextEntry
from playground.ui.kit.gui import Control, Gui, Pointer
from playground.ui.kit.icons import draw_icon

Style = Literal["raised", "primary", "flat", "chosen", "current"]
END = 10**7  # a distance to scroll that is longer than any page
SCROLLS = {"Up": -48, "Down": 48, "Page Up": -400, "Page Down": 400, "Home": -END, "End": END}


def button(
    gui: Gui,
    rect: Rect,
    label: str,
    click: Action | None,
    style: Style = "raised",
    tip: str = "",
    name: str = "",
    size: int = sizes.LABEL,
    icon: str = "",
) -> None:
    """Draw a button, greyed out if it has no `click`. `name` stays the same if `label` changes.

    An `icon` is shown in place of the label. A primary button with an icon is round.
    """
    canvas = gui.canvas
    hot = gui.add(Control(name or label, rect, click, tip=tip)) and click is not None
    ink = Role.MUTED if click is None or (style == "flat" and not (hot or icon)) else Role.TEXT
    radius = rect.height / 2 if icon and style == "primary" else 8
    if style == "primary" and click:
        canvas.box(rect, canvas.theme.mix(Role.ACCENT, Role.TEXT, 0.2 if hot else 0), radius)
        ink = Role.ON_ACCENT
    elif style == "current":
        canvas.box(rect, Role.TEXT)
        ink = Role.PANEL
    elif click is None and style != "flat":
        canvas.box(rect, Role.BACKGROUND, radius)
    elif style != "flat" or hot:
        canvas.box(rect, Role.HOVER if hot else Role.RAISED)
    if icon:
        draw_icon(
            canvas, icon, rect.center, ink if click else canvas.theme.mix(ink, Role.PANEL, 0.55)
        )
    else:
        bold = style in ("primary", "current", "chosen")
        canvas.text(label, rect.center, size, ink, "center", bold, rect.width - 4)


def command_button(
    gui: Gui, rect: Rect, name: str, style: Style = "raised", label: str = "", icon: str = ""
) -> None:
    """Draw the button of one of the screen's commands, with its help and keys as the tip."""
    command = gui.commands[name]
    tip = f"{command.help or name} ({command.key_text})" if command.keys else command.help
    button(gui, rect, label or name, command.action, style, tip, name, icon=icon)


def tabs(
    gui: Gui,
    rect: Rect,
    labels: Sequence[str],
    current: str,
    choose: Callable[[str], object],
    size: int = sizes.LABEL,
) -> None:
    """Draw a row of tabs, and cut their room off the left of the rectangle."""
    for label in labels:
        place = cut(rect, "left", tabs_width(gui, [label], size))
        style: Style = "chosen" if label == current else "flat"
        button(gui, place, label, partial(choose, label), style, size=size)


def tabs_width(gui: Gui, labels: Sequence[str], size: int = sizes.LABEL) -> int:
    """Return the width of a row of tabs with these labels."""
    return sum(round(gui.canvas.width_of(label, size)) + 20 for label in labels)


def slider(
    gui: Gui,
    rect: Rect,
    name: str,
    share: float,
    slide: Callable[[float], object],
    nudge: Callable[[int], object],
    tip: str = "",
    marks: Sequence[float] = (),
    colour: Role = Role.TEXT,
) -> None:
    """Draw a slider. `share` is where its knob stands, from 0 to 1, and `marks` are shares too."""
    canvas, track = gui.canvas, Rect(rect.x + 8, rect.centery - 2, rect.width - 16, 4)

    def drag(pointer: Pointer) -> None:
        if pointer.phase == "down" or pointer.moved.x:
            slide(min(1.0, max(0.0, (pointer.position.x - track.x) / track.width)))

    hot = gui.add(Control(name, rect, drag=drag, nudge=nudge, tip=tip))
    filled = Rect(track.topleft, (round(track.width * min(1, share)), 4))
    canvas.box(track, Role.HOVER, 2)
    canvas.box(filled, colour, 2)
    for mark in marks:
        canvas.fill(FRect(track.x + mark * track.width - 0.75, track.y - 4, 1.5, 12), Role.OLD)
    canvas.disc(filled.midright, 7, colour)
    canvas.disc(filled.midright, 3 if hot else 5, Role.PANEL)


def field(
    gui: Gui,
    rect: Rect,
    name: str,
    text: str,
    commit: Callable[[str], object],
    hint: str = "",
    tip: str = "",
    flat: bool = False,
) -> None:
    """Draw a text box. `commit` may refuse the text by raising a PlaygroundError."""

    def start_typing() -> None:
        gui.stop_typing()
        gui.entry = TextEntry(gui.canvas, key, rect, text, commit)

    hot = gui.add(Control(name, rect, start_typing, tip=tip, typed=not flat))
    canvas, key, inner = gui.canvas, gui.controls[-1].key, rect.inflate(-12, 0)
    if gui.wanted in (name, key) and not gui.entry:
        start_typing()
    if gui.entry and gui.entry.key == key:
        gui.entry.draw(canvas, rect, gui.density)
    elif flat:
        canvas.box(rect, Role.RAISED if hot else Role.PANEL, 6)
        inner = rect.inflate(-8, 0)
        size = canvas.fitting_size(text, sizes.SMALL, inner.width, sizes.TINY, bold=True)
        canvas.text(text, inner.midright, size, Role.TEXT, "midright", True, inner.width)
    else:
        canvas.box(rect, Role.HOVER if hot else Role.RAISED, 6)
        colour = Role.TEXT if text else Role.MUTED
        canvas.text(text or hint, inner.midleft, sizes.LABEL, colour, width=inner.width)


def labelled(gui: Gui, line: Rect, label: str, width: int) -> Rect:
    """Write a label at the left of the line, and return the room beside it."""
    gui.canvas.text(label, cut(line, "left", width).midleft, sizes.LABEL, Role.MUTED)
    return line


def switch(gui: Gui, rect: Rect, label: str, on: bool, flip: Action, tip: str = "") -> None:
    """Draw a label, with an on/off switch at its right, or below it where that has no room."""
    gui.add(Control(label, rect, flip, tip=tip))
    canvas, track = gui.canvas, Rect(rect.right - 34, rect.centery - 9, 34, 18)
    if rect.height > 34 and rect.width - 40 < canvas.width_of(label, sizes.TINY):
        canvas.text(label, (rect.x, rect.y + 9.5), sizes.SMALL, Role.MUTED)
        track.bottomleft = rect.bottomleft
    else:
        size = canvas.fitting_size(label, sizes.LABEL, rect.width - 40, sizes.TINY)
        canvas.text(label, rect.midleft, size, width=rect.width - 40)
    canvas.box(track, Role.TEXT if on else Role.LINE, 9)
    canvas.disc((track.x + (25 if on else 9), track.centery), 6.5, Role.PANEL)


def list_row(gui: Gui, control: Control, chosen: bool = False) -> Rect:
    """Draw a line that can be clicked, and return the room for its text."""
    if (gui.add(control) and control.click) or chosen:
        gui.canvas.box(control.rect, Role.RAISED, 6)
    return control.rect.inflate(-12, 0)


def progress_bar(gui: Gui, rect: Rect, share: float) -> None:
    """Draw a bar that is filled to a share, from 0 to 1."""
    gui.canvas.box(rect, Role.HOVER, 3)
    gui.canvas.box(Rect(rect.topleft, (rect.width * min(1, share), rect.height)), Role.ACCENT, 3)


def figures(gui: Gui, rect: Rect, rows: Sequence[tuple[str, str, str]]) -> None:
    """Draw lines of (label, value, tip), in as many columns as the rectangle's height calls for."""
    canvas, count = gui.canvas, max(1, math.ceil(len(rows) / max(1, rect.height // 17)))
    length = max(1, math.ceil(len(rows) / count))
    height, parts = min(24, rect.height // length), columns(rect, count, 24)
    for place, (label, value, tip) in enumerate(rows):
        line = cut(parts[place // length], "top", height)
        gui.add(Control(label, line, tip=tip, readable=bool(tip)))
        room = line.width - 6 - min(canvas.width_of(value, sizes.LABEL), line.width - 50)
        size = canvas.fitting_size(label, sizes.LABEL, room, sizes.TINY)
        canvas.text(label, line.midleft, size, Role.MUTED, width=room)
        canvas.text(value, line.midright, sizes.LABEL, anchor="midright", width=line.width - 50)


def closable_panel(gui: Gui, rect: Rect, title: str, close: Action) -> tuple[Rect, Rect]:
    """Draw a panel with a title and a button that closes it.

    Return the free part of the title's line, and the room below it.
    """
    inner = gui.canvas.panel(rect, title)
    line = Rect(inner.x, inner.y - 27, inner.width + 6, 24)
    cut(line, "left", gui.canvas.width_of(title, bold=True), 12)
    place = cut(line, "right", 24, 4)
    button(gui, place, "Close", close, "flat", "Close this card.", f"Close {title}", icon="close")
    return line, inner


@contextmanager
def scrolling(gui: Gui, name: str, rect: Rect, height: int) -> Iterator[int]:
    """Clip what is drawn inside to a scrolling area, and yield the y at which it starts."""
    extra = max(0, height - rect.height)
    offset = gui.scrolls[name] = min(max(0, gui.scrolls.get(name, 0)), extra)

    def scroll(by: float) -> None:
        gui.scrolls[name] += by

    gui.add(Control(name, rect, wheel=lambda turns, _: scroll(-60 * turns)))
    first = len(gui.controls)
    with gui.canvas.clipped(rect.inflate(8, 0), scrolls=extra > 0):
        yield rect.y - int(offset)
    for control in gui.controls[first:] if gui.focus_moved else ():
        if control.key == gui.focus:
            scroll(control.rect.y - control.rect.clamp(rect.inflate(0, -8)).y)
    if extra:
        length = max(30, rect.height**2 // height)
        travel = max(1, rect.height - length)
        thumb = Rect(rect.right + 4, rect.y + travel * offset / extra, 5, length)
        grip = Control("Scroll", thumb.inflate(6, 0))
        grip.drag = lambda pointer: scroll(pointer.moved.y * extra / travel)
        gui.canvas.box(thumb, Role.MUTED if gui.add(grip) else Role.LINE, 3)


def scroll_commands(gui: Gui, name: str, help: str = "") -> list[Command]:
    """Return the commands that scroll the area with this name by the keyboard."""
    distances = [*SCROLLS.values()]

    def scroll(key: int) -> None:
        gui.scrolls[name] = gui.scrolls.get(name, 0) + distances[key]

    return command_group("Scroll", [*SCROLLS], "Up, Down", help, scroll)
