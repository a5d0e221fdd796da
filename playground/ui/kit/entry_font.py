"""The font of a text box. It has a module of its own, since pygame_gui is slow to import."""

from contextlib import suppress

import pygame
from pygame import Color, Rect, Surface
from pygame_gui.core.gui_font_pygame import GUIFontPygame


class EntryFont(GUIFontPygame):
    """A font that takes text with no width, such as a lone accent or U+200B, for empty text.

    SDL refuses to render such text, and pygame_gui renders whatever lies before the caret.
    """

    def get_rect(self, text: str) -> Rect:
        with suppress(pygame.error):
            return super().get_rect(text)
        space = super().get_rect(" ")
        return Rect(space.topleft, (0, space.height))

    def render_premul_to(
        self,
        text: str,
        text_colour: Color,
        surf_size: tuple[int, int],
        surf_position: tuple[int, int],
    ) -> Surface:
        visible = text if self.get_rect(text).width else ""
        return super().render_premul_to(visible, text_colour, surf_size, surf_position)
