"""The words that float over everything: a passing message, and tips."""

from collections.abc import Callable, Iterable

from pygame import Rect

from playground.core.wording import sentence
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.presenters.roles import Role
from playground.ui.kit.gui import Gui

TIP_DELAY = 0.5  # seconds
Terms = Callable[[str], Iterable[tuple[int, int, str]]]  # in a text: start, end and meaning


class Notices:
    """The passing message at the foot of the window, and the tip by the mouse or the focus."""

    def __init__(self, terms: Terms) -> None:
        self.text = ""
        self.tip = ""
        self._terms = terms
        self._bad = False
        self._until = 0.0
        self._clock = 0.0
        self._attention: tuple[object, float] = None, 0.0  # where the attention is, and since when

    def say(self, text: str, bad: bool = False) -> None:
        """Show a message for long enough to be read."""
        self.text, self._bad = sentence(text), bad
        self._until = self._clock + min(12, 3 + len(text) / 20)

    def draw(self, gui: Gui, room: Rect, clock: float) -> None:
        self._clock = clock
        self.tip = ""
        attention = gui.focus or tuple(gui.mouse // 8)
        if attention != self._attention[0] or gui.held or gui.entry:
            self._attention = attention, clock
        elif clock > self._attention[1] + TIP_DELAY and (gui.focus or gui.pointing):
            self._draw_tip(gui, room)
        if clock < self._until:
            place = bubble_size(gui.canvas, self.text, sizes.BODY, 700)
            place.midbottom = room.centerx, room.bottom - 20
            bubble(gui.canvas, place, self.text, sizes.BODY, Role.BAD if self._bad else Role.GOOD)

    def _draw_tip(self, gui: Gui, room: Rect) -> None:
        """Draw a control's tip, and explain its terms or the one that the mouse is on."""
        if control := gui.focused:
            near = control.rect
            texts = (each.text for each in gui.written if near.collidepoint(each.rect.center))
            meanings = [meaning for text in texts for _, _, meaning in self._terms(text)]
        else:
            control, near = gui.hovered, Rect(gui.mouse, (0, 0)).inflate(0, 24)
            meanings = self._meanings_under_mouse(gui)
        if control and control.key == gui.used:  # its tip would cover what it has just done
            return
        if control and control.nudge:  # a slider has its value on the line above it
            near = near.inflate(0, 44)
        elif control and control.click and control.rect.height <= 2 * sizes.ROW:
            near = near.union(control.rect)
        self.tip = "\n".join(
            filter(None, dict.fromkeys([control.tip if control else "", *meanings]))
        )
        if self.tip:
            tip_bubble(gui.canvas, room, near, self.tip, 560 if meanings[2:] else 320)

    def _meanings_under_mouse(self, gui: Gui) -> list[str]:
        for text, rect, size, bold, *_ in gui.written:
            if rect.inflate(4, 4).collidepoint(gui.mouse):
                for start, end, meaning in self._terms(text):
                    left, right = (gui.canvas.width_of(text[:k], size, bold) for k in (start, end))
                    if left - 2 <= gui.mouse.x - rect.x <= right + 2:
                        return [meaning]
        return []


def banner(canvas: Canvas, rect: Rect, text: str, edge: Role = Role.LINE) -> None:
    """Draw a message across the middle of the rectangle."""
    place = bubble_size(canvas, text, sizes.LABEL, rect.width - 60)
    place.center = rect.center
    bubble(canvas, place, text, sizes.LABEL, edge)


def tip_bubble(canvas: Canvas, room: Rect, near: Rect, text: str, widest: int) -> None:
    """Draw a tip above the rectangle `near`, or below it if the room ends there."""
    place = bubble_size(canvas, text, sizes.SMALL, widest)
    place.midbottom = near.centerx, near.top - 8
    if place.top < room.top:
        place.top = near.bottom + 8
    bubble(canvas, place.clamp(room), text, sizes.SMALL, Role.LINE)


def bubble_size(canvas: Canvas, text: str, size: int, widest: int) -> Rect:
    """Return a rectangle of the size that `bubble` needs for this text."""
    lines = canvas.wrapped(text, size, widest)[:20]
    width = max((canvas.width_of(line, size) for line in lines), default=0)
    return Rect(0, 0, width + 28, len(lines) * sizes.line_height(size) + 14)


def bubble(canvas: Canvas, rect: Rect, text: str, size: int, edge: Role) -> None:
    """Draw text in a rounded box with a coloured edge."""
    canvas.box(rect.inflate(3, 3), edge, 9)
    canvas.box(rect, Role.PANEL)
    canvas.paragraph(text, rect.inflate(-24, -14), size, Role.TEXT)
