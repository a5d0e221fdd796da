"""Saves painting what has not changed, or what changes too fast to be read."""

from collections.abc import Callable, Container, Hashable

from pygame import Rect, Surface

from playground.drawing.canvas import Canvas, Written
from playground.drawing.pixel_canvas import PixelCanvas
from playground.presenters.roles import Role
from playground.ui.kit.commands import Action

TURNS = 3


class PaintCache:
    def __init__(self) -> None:
        self.hurried: Container[int] = ()  # the turns whose parts change too fast to be read
        self._turn = 0
        self._moving: dict[Hashable, tuple[Surface, list[Written]]] = {}
        self._still: dict[Hashable, tuple[Surface, list[Written]]] = {}

    def due(self, turn: int) -> bool:
        return turn not in self.hurried or self._turn == turn

    def in_turn(self, canvas: PixelCanvas, turn: int, rect: Rect, paint: Action) -> None:
        """A hurried part is painted in one frame of every three."""
        area = canvas.to_pixels(rect).clip(canvas.surface.get_rect())
        key = *area, canvas.theme
        if not self.due(turn) and key in self._moving:
            canvas.surface.blit(self._moving[key][0], area)
            canvas.written += self._moving[key][1]
            return
        first = len(canvas.written)
        paint()
        if turn not in self.hurried:
            self._moving.pop(key, None)
            return
        copy = (
            self._moving[key][0] if key in self._moving else Surface(area.size, 0, canvas.surface)
        )
        copy.blit(canvas.surface, (0, 0), area)
        self._moving[key] = copy, canvas.written[first:]

    def once(
        self, canvas: PixelCanvas, rect: Rect, paint: Callable[[Canvas, Rect], object]
    ) -> None:
        """For a picture on a panel, which depends on nothing but `paint` and its size."""
        key = paint, rect.size, canvas.scale, canvas.theme
        if key not in self._still:
            size = canvas.to_pixels(Rect((0, 0), rect.size)).size
            own = PixelCanvas(Surface(size, 0, canvas.surface), canvas.scale, canvas.theme)
            own.surface.fill(canvas.theme.rgb(Role.PANEL))
            paint(own, own.rect.copy())
            if sum(p.width * p.height for p, _ in self._still.values()) > 8_000_000:
                self._still.clear()
            self._still[key] = own.surface, own.written
        picture, written = self._still[key]
        canvas.surface.blit(picture, canvas.to_pixels(rect))
        moved = (each._replace(rect=each.rect.move(rect.topleft)) for each in written)
        canvas.written += (each for each in moved if canvas.clip.colliderect(each.rect))

    def end_frame(self) -> None:
        if not self.hurried or len(self._moving) > 12:
            self._moving.clear()
        self._turn, self.hurried = (self._turn + 1) % TURNS, ()
