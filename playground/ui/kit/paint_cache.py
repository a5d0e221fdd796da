"""A cache that saves painting what has not changed, or what changes too fast to be read."""

from collections.abc import Callable, Container, Hashable
from typing import NamedTuple

from pygame import Rect, Surface

from playground.drawing.canvas import Canvas, Written
from playground.drawing.display_list import Paint
from playground.drawing.pixel_canvas import PixelCanvas
from playground.presenters.roles import Role
from playground.ui.kit.commands import Action
from playground.ui.kit.gui import Control, Gui

TURNS = 3
CYCLE = 2 * TURNS  # frames, after which the same parts are painted again


class Painted(NamedTuple):
    """A part of the screen as it was last drawn, with its text and its controls."""

    paints: list[Paint]
    written: list[Written]
    controls: list[Control]


class PaintCache:
    """A store of parts of the screen, which are kept from one frame for the next."""

    def __init__(self) -> None:
        self.hurried: Container[int] = ()  # the turns whose parts change too fast to be read
        self._frame = 0  # of the cycle
        self._resting = False  # this frame is nobody's turn
        self._since_input = 0  # frames
        self._moving: dict[Hashable, Painted] = {}
        self._still: dict[Hashable, tuple[Surface, list[Written]]] = {}

    def due(self, turn: int) -> bool:
        """Return whether the parts that have this turn are to be painted in this frame."""
        return turn not in self.hurried or (self._frame % TURNS == turn and not self._resting)

    def notice_input(self) -> None:
        """Have the parts that hold controls painted at once, since the user has acted."""
        self._since_input = 0

    def in_turn(self, gui: Gui, turn: int, rect: Rect, paint: Action) -> None:
        """Paint a part, or if it is hurried and not in use, only in the frames of its turn."""
        canvas = gui.canvas
        key = *rect, canvas.scale, canvas.theme
        kept = self._moving.pop(key, None)
        if kept and not (self.due(turn) or self._in_use(gui, kept.controls)):
            canvas.paints += kept.paints
            canvas.written += kept.written
            for control in kept.controls:
                gui.add(control)
            self._moving[key] = kept
            return
        paints, texts, controls = len(canvas.paints), len(canvas.written), len(gui.controls)
        paint()
        if turn in self.hurried:
            self._moving[key] = Painted(
                canvas.paints[paints:], canvas.written[texts:], gui.controls[controls:]
            )

    def _in_use(self, gui: Gui, controls: list[Control]) -> bool:
        """Return whether the user may have just changed any of these controls."""
        if gui.held and all(each.key != gui.held[0].key for each in controls):
            return False
        return bool(controls and (self._since_input < 2 or gui.entry or gui.wanted))

    def once(
        self, canvas: PixelCanvas, rect: Rect, paint: Callable[[Canvas, Rect], object]
    ) -> None:
        """Draw a picture on a panel, and paint it anew only if `paint` or its size changes."""
        key = paint, rect.size, canvas.scale, canvas.theme
        if key not in self._still:
            size = canvas.to_pixels(Rect((0, 0), rect.size)).size
            own = PixelCanvas(Surface(size, 0, canvas.surface), canvas.scale, canvas.theme)
            own.clear(Role.PANEL)
            paint(own, own.rect.copy())
            if sum(p.width * p.height for p, _ in self._still.values()) > 8_000_000:
                self._still.clear()
            self._still[key] = own.surface, own.written
        picture, written = self._still[key]
        canvas.blits([(picture, canvas.to_pixels(rect).topleft)])
        moved = (each._replace(rect=each.rect.move(rect.topleft)) for each in written)
        canvas.written += (each for each in moved if canvas.clip.colliderect(each.rect))

    def end_frame(self, flat_out: bool) -> None:
        """Pass the turn on, and drop what is no longer needed.

        Frames that follow each other `flat_out` are twice as many, so every second one has no turn.
        """
        if not self.hurried or len(self._moving) > 16:
            self._moving.clear()
        self._since_input += 1
        self._frame = (self._frame + 1) % CYCLE
        self._resting = flat_out and self._frame % 2 == 1
        self.hurried = ()
