"""The one text box being typed in. pygame_gui brings selection, the clipboard and the caret."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import pygame
from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import Theme
from playground.files.paths import bundled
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
    from pygame_gui import UIManager

    from playground.ui.kit.entry_font import EntryFont

    font = bundled("assets") / "Inter-Regular.ttf"
    look = {
        "colours": {name: "#" + bytes(theme.rgb(role)).hex() for name, role in COLOURS.items()},
        "font": {"name": "dejavu", "size": str(font_size), "regular_path": str(font)},
        "misc": {
            "shape": "rounded_rectangle",
            "shape_corner_radius": "6",
            "shadow_width": "0",
            "padding": "4,2",
        },
    }
    manager = UIManager((16384, 16384), {"text_entry_line": look})
    fonts = manager.ui_theme.ele_font_res["text_entry_line"]  # type: ignore[attr-defined]
    fonts["en"].loaded_font = EntryFont(font, font_size)
    return manager


class TextEntry:
    def __init__(
        self, canvas: PixelCanvas, key: str, rect: Rect, text: str, commit: Callable[[str], object]
    ) -> None:
        from pygame_gui.elements import UITextEntryLine

        self.key = key
        self.rect = rect
        self.after: dict[str, Callable[[], object]] = {}  # what Enter or Esc does besides
        self._commit = commit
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
        if event.type == pygame.KEYDOWN:  # pygame_gui knows Ctrl+V only by its Latin letter
            event = pygame.Event(event.type, event.dict | {"key": latin_key(event)})
        self._manager.process_events(event)

    def draw(self, canvas: PixelCanvas, rect: Rect, density: float) -> None:
        self.rect, area = rect, canvas.to_pixels(rect)
        if area != self._box.rect:
            self._box.set_dimensions(area.size)
            self._box.set_position(area.topleft)
        self._manager.mouse_pos_scale_factor = [density, density]
        self._manager.update(1 / 60)
        self._manager.draw_ui(canvas.surface)

    def commit(self) -> None:
        if (text := self._box.get_text()) != self._first:
            if not self._whole:
                raise PlaygroundError(f"text of over {LONGEST:,} characters is edited in its file")
            self._commit(text)

    def close(self) -> None:
        self._box.kill()
