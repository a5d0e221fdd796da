"""The one text box being typed in. pygame_gui brings selection, the clipboard and the caret."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from playground.drawing import theme
from playground.files import bundled
from playground.ui.kit.keys import KEY_REPEAT

if TYPE_CHECKING:
    from pygame_gui import UIManager

LONGEST = 2000  # characters


@cache
def _manager() -> "UIManager":
    from pygame_gui import UIManager

    colours = {
        "dark_bg": theme.INK,
        "normal_text": theme.TEXT,
        "text_cursor": theme.TEXT,
        "normal_border": theme.ACCENT,
        "selected_bg": theme.ACCENT,
        "selected_text": theme.INK,
    }
    look = {
        "colours": {name: "#{:02x}{:02x}{:02x}".format(*rgb) for name, rgb in colours.items()},
        "font": {
            "name": "dejavu",
            "size": "13",
            "regular_path": str(bundled("assets") / "DejaVuSans.ttf"),
        },
        "misc": {
            "shape": "rounded_rectangle",
            "shape_corner_radius": "6",
            "shadow_width": "0",
            "padding": "4,2",
        },
    }
    return UIManager((16384, 16384), {"text_entry_line": look})


class Entry:
    def __init__(self, key: str, rect: Rect, text: str, commit: Callable[[str], object]) -> None:
        from pygame_gui.elements import UITextEntryLine

        self.key, self.rect, self._commit = key, rect, commit
        self._first = text.replace("\n", " ")[:LONGEST]
        self._box = UITextEntryLine(rect, _manager(), initial_text=self._first)
        self._box.set_text_length_limit(LONGEST)
        self._box.focus()
        self._box.select_range = [0, len(self._first)]
        self._box.edit_position = len(self._first)

    def handle(self, event: pygame.Event) -> None:
        _manager().process_events(event)

    def draw(self, surface: Surface, rect: Rect) -> None:
        if rect != self.rect:
            self.rect = rect
            self._box.set_dimensions(rect.size)
            self._box.set_position(rect.topleft)
        _manager().update(1 / 60)
        _manager().draw_ui(surface)

    def commit(self) -> None:
        if (text := self._box.get_text()) != self._first:
            self._commit(text)

    def close(self) -> None:
        self._box.kill()
        pygame.key.set_repeat(*KEY_REPEAT)  # pygame_gui sets its own
