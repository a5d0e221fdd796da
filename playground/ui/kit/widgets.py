"""Buttons, sliders and boxes. Each call draws one, and registers what it does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Literal

from pygame import Rect

from playground.drawing import theme
from playground.drawing.shapes import box, clipped, disc
from playground.drawing.text import width_of, write
from playground.ui.kit.entry import Entry
from playground.ui.kit.gui import Control, Gui, Pointer

Action = Callable[[], object]
Style = Literal["raised", "primary", "flat", "chosen"]


def tip_for(text: str) -> str:
    """A button's or a dropdown's tip is a sentence, or else the name of its key."""
    return text if text.endswith(".") or not text else f"Key: {text}"


def button(
    gui: Gui,
    rect: Rect,
    label: str,
    click: Action | None,
    style: Style = "raised",
    tip: str = "",
    name: str = "",
    size: int = theme.BODY,
) -> None:
    """Greyed out with no `click`. `name` stays if `label` changes."""
    hot = gui.add(Control(name or label, rect, click, tip=tip_for(tip))) and click is not None
    ink = (
        theme.LINE if click is None else theme.MUTED if style == "flat" and not hot else theme.TEXT
    )
    if style == "primary" and click:
        box(gui.surface, rect, theme.mix(theme.ACCENT, theme.WHITE, 0.25 * hot))
        ink = theme.INK
    elif style != "flat" or hot:
        lighter = style == "chosen" or (hot and style != "flat")
        box(gui.surface, rect, theme.HOVER if lighter else theme.RAISED)
    write(gui.surface, label, rect.center, size, ink, "center", style == "primary", rect.width - 4)


def tabs(
    gui: Gui,
    topleft: tuple[int, int],
    labels: Sequence[str],
    current: str,
    choose: Callable[[str], object],
    size: int = theme.BODY,
) -> None:
    x, y = topleft
    for label in labels:
        rect = Rect(x, y, tabs_width([label], size), 2 * size + 4)
        button(
            gui,
            rect,
            label,
            partial(choose, label),
            "chosen" if label == current else "flat",
            size=size,
        )
        x = rect.right


def tabs_width(labels: Sequence[str], size: int = theme.BODY) -> int:
    return sum(width_of(label, size) + (34 if size >= theme.BODY else 16) for label in labels)


def slider(
    gui: Gui,
    rect: Rect,
    name: str,
    share: float,
    slide: Callable[[float], object],
    nudge: Callable[[int], object],
    tip: str = "",
) -> None:
    """`share` is where its knob stands, from 0 to 1."""
    track = Rect(rect.x + 7, rect.centery - 2, rect.width - 14, 4)

    def drag(pointer: Pointer) -> None:
        if pointer.phase == "down" or pointer.moved[0]:
            slide(min(1.0, max(0.0, (pointer.position[0] - track.x) / track.width)))

    hot = gui.add(Control(name, rect, drag=drag, nudge=nudge, tip=tip))
    filled = Rect(track.topleft, (round(track.width * min(1, share)), 4))
    box(gui.surface, track, theme.HOVER, 2)
    box(gui.surface, filled, theme.ACCENT, 2)
    disc(gui.surface, filled.midright, 7 + hot, theme.WHITE if hot else theme.TEXT)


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
    """A text box. `commit` may refuse the text by raising a PlaygroundError."""

    def start_typing() -> None:
        gui.stop_typing()
        gui.entry = Entry(key, rect, text, commit)

    hot = gui.add(Control(name, rect, start_typing, tip=tip, typed=not flat))
    key = gui.controls[-1].key
    if gui.entry and gui.entry.key == key:
        gui.entry.draw(gui.surface, rect)
    elif flat:
        if hot:
            box(gui.surface, rect, theme.RAISED, 6)
        write(
            gui.surface,
            text,
            (rect.right - 4, rect.centery),
            13,
            theme.ACCENT,
            "midright",
            width=rect.width - 4,
        )
    else:
        box(gui.surface, rect, theme.HOVER if hot else theme.RAISED, 6)
        colour = theme.TEXT if text else theme.MUTED
        write(
            gui.surface, text or hint, (rect.x + 8, rect.centery), 13, colour, width=rect.width - 14
        )


def switch(gui: Gui, rect: Rect, label: str, on: bool, flip: Action, tip: str = "") -> None:
    gui.add(Control(label, rect, flip, tip=tip))
    track = Rect(rect.right - 38, rect.centery - 10, 38, 20)
    write(gui.surface, label, rect.midleft, 13, width=rect.width - 44)
    box(gui.surface, track, theme.ACCENT if on else theme.HOVER, 10)
    disc(
        gui.surface,
        (track.x + (28 if on else 10), track.centery),
        7,
        theme.INK if on else theme.TEXT,
    )


def progress_bar(gui: Gui, rect: Rect, share: float) -> None:
    box(gui.surface, rect, theme.HOVER, 3)
    box(gui.surface, Rect(rect.topleft, (rect.width * min(1, share), rect.height)), theme.ACCENT, 3)


def figures(gui: Gui, rect: Rect, rows: Sequence[tuple[str, str, str]]) -> None:
    """Lines of (label, value, tip), spread over the rectangle."""
    height = min(26, rect.height // max(1, len(rows)))
    for place, (label, value, tip) in enumerate(rows):
        line = Rect(rect.x, rect.y + place * height, rect.width, height)
        gui.add(Control(label, line, tip=tip))
        used = write(
            gui.surface, value, line.midright, 13, anchor="midright", width=line.width - 50
        )
        write(gui.surface, label, line.midleft, 13, theme.MUTED, width=line.width - used.width - 6)


@contextmanager
def scrolling(gui: Gui, name: str, rect: Rect, height: int) -> Iterator[int]:
    """Clips what is drawn inside, and yields the y at which to start drawing it."""
    extra = max(0, height - rect.height)
    offset = gui.scrolls[name] = min(max(0, gui.scrolls.get(name, 0)), extra)

    def scroll(pixels: float) -> None:
        gui.scrolls[name] += pixels

    gui.add(Control(name, rect, wheel=lambda turns, _: scroll(-60 * turns)))
    first = len(gui.controls)
    with clipped(gui.surface, rect):
        yield rect.y - int(offset)
    for control in gui.controls[first:] if gui.focus_moved else ():
        if control.key == gui.focus:
            scroll(control.rect.y - control.rect.clamp(rect.inflate(0, -8)).y)
    if extra:
        length = max(30, rect.height**2 // height)
        travel = max(1, rect.height - length)
        thumb = Rect(rect.right + 3, rect.y + travel * offset / extra, 6, length)
        grip = Control(
            "Scroll", thumb.inflate(6, 0), drag=lambda p: scroll(p.moved[1] * extra / travel)
        )
        box(gui.surface, thumb, theme.MUTED if gui.add(grip) else theme.HOVER, 3)
