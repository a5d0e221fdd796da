"""The one text box being typed in. pygame_gui brings selection, the clipboard and the caret."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import pygame
from pygame import FRect, Rect

from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.fonts import font_files
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import Theme
from playground.presenters.roles import Role
from playground.ui.kit.keyboard import latin_key

if TYPE_CHECKING:
    from pygame_gui import UIManager

LONGEST = 2000  # characters
COLOURS = {
    "dark_bg": Role.PANEL,
    "normal_text": Role.TEXT,
    "text_cursor": Role.TEXT,
    "normal_border": Role.ACCENT,
    "selected_bg": Role.ACCENT,
    "selected_text": Role.ON_ACCENT,
}


@lru_cache(2)
def _manager(theme: Theme, font_size: int) -> "UIManager":
    """Return a pygame_gui manager whose text boxes have our colours and fonts."""
    from pygame_gui import UIManager

    from playground.ui.kit.entry_font import EntryFont

    look = {
        "colours": {name: "#" + bytes(theme.rgb(role)).hex() for name, role in COLOURS.items()},
        "font": {
            "name": "inter",
            "size": str(font_size),
            "regular_path": str(font_files(False)[0]),
        },
        "misc": {
            "shape": "rounded_rectangle",
            "shape_corner_radius": "6",
            "shadow_width": "0",
            "padding": "4,2",
        },
    }
    manager = UIManager((16384, 16384), {"text_entry_line": look})
    fonts = manager.ui_theme.ele_font_res["text_entry_line"]  # type: ignore[attr-defined]
    fonts["en"].loaded_font = EntryFont(font_size)
    return manager


class TextEntry:
    """An open text box, which passes its text to `commit` if that has changed."""

    def __init__(
        self, canvas: PixelCanvas, key: str, rect: Rect, text: str, commit: Callable[[str], object]
    ) -> None:
        from pygame_gui.elements import UITextEntryLine

        self.key = key
        self.rect = rect
        self.after: dict[str, Callable[[], object]] = {}  # what Enter or Esc does besides
        self.composition = ""  # what an input method has not yet turned into text
        self._commit = commit
        self._candidates_at: Rect | None = None
        self._whole = len(text) <= LONGEST
        self._first = text.replace("\n", " ")[:LONGEST]
        self._manager = _manager(canvas.theme, round(canvas.pixels(sizes.LABEL)))
        self._box = UITextEntryLine(canvas.to_pixels(rect), self._manager, initial_text=self._first)
        self._box.set_text_length_limit(LONGEST)
        self._box.focus()
        self._box.select_range = [0, len(self._first)]
        self._box.edit_position = len(self._first)
        pygame.key.set_repeat(0)  # pygame_gui has just turned it on

    def handle(self, event: pygame.Event) -> None:
        """Pass on an event of the keyboard, the mouse or an input method."""
        if event.type in (pygame.TEXTEDITING, pygame.TEXTINPUT):
            self.composition = event.text if event.type == pygame.TEXTEDITING else ""
        if event.type == pygame.KEYDOWN:  # pygame_gui knows Ctrl+V only by its Latin letter
            event = pygame.Event(event.type, event.dict | {"key": latin_key(event)})
        self._manager.process_events(event)

    def draw(self, canvas: PixelCanvas, rect: Rect, density: float) -> None:
        """Draw the box, and tell an input method where to put its list of candidates."""
        self.rect, area = rect, canvas.to_pixels(rect)
        if area != self._box.rect:
            self._box.set_dimensions(area.size)
            self._box.set_position(area.topleft)
        self._manager.mouse_pos_scale_factor = [density, density]
        self._manager.update(1 / 60)
        assert self._box.image
        canvas.blits([(self._box.image.copy(), area.topleft)])
        if self.composition:
            area = canvas.to_pixels(self._draw_composition(canvas, rect.inflate(-12, -6)))
        if (place := Rect([round(each / density) for each in area])) != self._candidates_at:
            self._candidates_at = place
            pygame.key.set_text_input_rect(place)

    def commit(self) -> None:
        """Hand over the text as it is shown, with any composition that is under way."""
        before, after = self._around_caret()
        text = before + self.composition + after if self.composition else self._box.get_text()
        if text != self._first:
            if not self._whole:
                raise PlaygroundError(f"text of over {LONGEST:,} characters is edited in its file")
            self._commit(text)

    def close(self) -> None:
        self._box.kill()

    def _around_caret(self) -> tuple[str, str]:
        """Return the text before and after what typing would replace."""
        text, (low, high) = self._box.get_text(), sorted(self._box.select_range)
        if low == high:
            low = high = self._box.edit_position
        return text[:low], text[high:]

    def _draw_composition(self, canvas: PixelCanvas, inner: Rect) -> FRect:
        """Draw the text with the composition underlined in its place, and return that place."""
        before, after = self._around_caret()
        start, width = (canvas.width_of(text, sizes.LABEL) for text in (before, self.composition))
        left = min(inner.x, inner.right - start - width)
        place = FRect(left + start, inner.y, width, inner.height)
        canvas.fill(inner.inflate(6, 0), Role.PANEL)
        with canvas.clipped(inner, scrolls=True):
            canvas.text(before + self.composition + after, (left, inner.centery), sizes.LABEL)
            canvas.fill(FRect(place.x, inner.centery + 8, width, 1.5), Role.ACCENT)
        return place
