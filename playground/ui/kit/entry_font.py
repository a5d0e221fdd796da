"""The font of a text box. It has a module of its own, since pygame_gui is slow to import."""

from math import ceil

import pygame
from pygame import Color, Rect, Surface
from pygame_gui.core.gui_font_pygame import GUIFontPygame

from playground.drawing import fonts


class EntryFont(GUIFontPygame):
    """A font for pygame_gui that measures and renders as the canvas does, fallbacks included."""

    def __init__(self, size: int) -> None:
        super().__init__(fonts.font_files(False)[0], size)
        self._height = fonts.rendered(" ", size, (0, 0, 0), False).height
        self._ascent = self._height // 2 + round(size * fonts.BASELINE)

    def get_rect(self, text: str) -> Rect:
        """Return the text's size, with the height of its baseline as y."""
        width = ceil(fonts.width_of(text, self.point_size, False))
        return Rect(0, self._ascent, width, self._height)

    def get_metrics(self, text: str) -> list[tuple[int, ...]]:
        """Return a box for each character. pygame_gui refuses to type one that has none."""
        return [tuple(self.get_rect(character)) for character in text]

    def get_padding_height(self) -> int:
        """Return the room below the baseline."""
        return self._height - self._ascent

    def render_premul_to(
        self,
        text: str,
        text_colour: Color,
        surf_size: tuple[int, int],
        surf_position: tuple[int, int],
    ) -> Surface:
        """Return a premultiplied image in which the text's baseline starts at this position."""
        surface, ink = Surface(surf_size, pygame.SRCALPHA), Color(text_colour)
        image = fonts.rendered(text, self.point_size, (ink.r, ink.g, ink.b), False)
        surface.blit(image, (surf_position[0], surf_position[1] - self._ascent))
        return surface.premul_alpha()
