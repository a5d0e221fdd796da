"""Words that float over everything: a passing message, and the tip of a control."""

import time

from pygame import Rect, Surface

from playground.drawing import theme
from playground.drawing.shapes import box
from playground.drawing.text import line_height, paragraph, width_of, wrapped
from playground.drawing.theme import Colour
from playground.ui.kit.gui import Control, Gui

TIP_DELAY = 0.6  # seconds


class Notices:
    def __init__(self) -> None:
        self.text, self._bad, self._until = "", False, 0.0
        self._pointed: tuple[str, float] = "", 0.0

    def say(self, text: str, bad: bool = False) -> None:
        self.text, self._bad = sentence(text), bad
        self._until = time.perf_counter() + min(12, 3 + len(text) / 20)

    def draw(self, gui: Gui, room: Rect) -> None:
        now, control = time.perf_counter(), gui.focused or gui.hovered
        if control is None or control.key != self._pointed[0] or gui.held or gui.entry:
            self._pointed = control.key if control else "", now
        elif control.tip and 0 < now - self._pointed[1] - TIP_DELAY < 6:
            self._tip(gui.surface, control, room)
        if now < self._until:
            place = bubble_size(self.text, theme.BODY, 700)
            place.midbottom = room.centerx, room.bottom - theme.BAR - 20
            bubble(
                gui.surface, place, self.text, theme.BODY, theme.BAD if self._bad else theme.GOOD
            )

    def _tip(self, surface: Surface, control: Control, room: Rect) -> None:
        place = bubble_size(control.tip, theme.SMALL, 280)
        place.midbottom = control.rect.centerx, control.rect.top - 20
        if place.top < room.top:
            place.top = control.rect.bottom + 6
        bubble(surface, place.clamp(room), control.tip, theme.SMALL, theme.LINE)


def sentence(text: str) -> str:
    """Errors are worded for the command line. A file's name keeps its letter case."""
    first = text.split(" ")[0]
    return (text[0].upper() + text[1:] if first.isalpha() else text).rstrip(".") + "."


def bubble_size(text: str, size: int, widest: int) -> Rect:
    lines = wrapped(text, size, widest)[:6]
    width = max((width_of(line, size) for line in lines), default=0)
    return Rect(0, 0, width + 26, len(lines) * line_height(size) + 14)


def bubble(surface: Surface, rect: Rect, text: str, size: int, edge: Colour) -> None:
    box(surface, rect.inflate(2, 2), edge, 9)
    box(surface, rect, theme.INK)
    paragraph(surface, text, rect.inflate(-24, -14), size, theme.TEXT)
