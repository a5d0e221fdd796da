"""Choosing a file to open, or a place to save one."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.shapes import box
from playground.drawing.text import write
from playground.errors import PlaygroundError
from playground.files import typed_path
from playground.ui.kit.dialogs import Dialog, Overlay
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.keys import Key
from playground.ui.kit.layout import cut
from playground.ui.kit.widgets import button, field, scrolling

if TYPE_CHECKING:
    from playground.ui.app import App

LINE = 26


class FileDialog(Overlay):
    """With a `name` to suggest it saves, and asks before it replaces any file `written`."""

    def __init__(
        self,
        app: "App",
        title: str,
        suffixes: tuple[str, ...],
        then: Callable[[Path], object],
        name: str = "",
        written: Callable[[Path], list[Path]] = lambda path: [path],
    ) -> None:
        super().__init__(app)
        self.title, self.suffixes, self.then = title, suffixes, then
        self.name, self.saving, self.written = name, bool(name), written
        self.entries: list[tuple[bool, str]] = []
        self.enter(app.folder if app.folder.is_dir() else Path.home())

    def keys(self) -> list[Key]:
        return [*super().keys(), Key("Enter", "", self.choose)]

    def enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as found:
                entries = [(not entry.is_dir(), entry.name) for entry in found]
        except OSError as error:
            raise PlaygroundError(f"{folder}: {error.strerror}") from error
        shown = (
            e
            for e in entries
            if e[1][0] != "." and (not e[0] or e[1].lower().endswith(self.suffixes))
        )
        self.entries = [(False, ".."), *sorted(shown, key=lambda e: (e[0], e[1].casefold()))]
        self.app.folder, self.app.gui.scrolls["Files"] = folder.resolve(), 0

    def typed(self, text: str) -> None:
        path = self.app.folder / typed_path(text.strip().strip('"'))
        if os.path.isdir(path):  # noqa: PTH112 (Path's own methods raise on odd names)
            self.enter(path)
        elif self.saving:
            self.name = str(typed_path(text.strip()))
        else:
            self.dismiss(partial(self.then, path))

    def choose(self) -> None:
        if not self.saving:
            return
        path = self.app.folder / self.name
        if path.suffix.lower() not in self.suffixes:
            path = Path(f"{path}{self.suffixes[0]}")
        go = partial(self.dismiss, partial(self.then, path))
        if taken := list(filter(os.path.lexists, self.written(path))):
            choices = [("Cancel", None), ("Replace", go)]
            text = "\n".join(f"{file} already exists." for file in taken)
            self.app.show(Dialog(self.app, "Replace it?", text, choices))
        else:
            go()

    def draw(self, gui: Gui, rect: Rect) -> None:
        inner = self.window(rect, self.title, (640, 500))
        folder = str(self.app.folder)
        folder = folder if len(folder) < 75 else "…" + folder[-74:]
        write(
            gui.surface,
            folder,
            cut(inner, "top", 18, 6).midleft,
            13,
            theme.MUTED,
            width=inner.width,
        )
        field(
            gui,
            cut(inner, "top", 30, 10),
            "File",
            self.name,
            self.typed,
            "Type a path, or pick below",
        )
        row = cut(cut(inner, "bottom", theme.ROW, 10), "right", 98 + 98 * self.saving)
        if self.saving:
            button(gui, cut(row, "left", 90, 8), "Save", self.choose, "primary")
        button(gui, row, "Cancel", self.dismiss)
        with scrolling(gui, "Files", inner, LINE * len(self.entries)) as top:
            first = max(0, (inner.y - top) // LINE - 1)
            for place, (is_file, name) in list(enumerate(self.entries))[first : first + 20]:
                line = Rect(inner.x, top + place * LINE, inner.width, LINE)
                if gui.add(Control(name, line, partial(self.typed, name))):
                    box(gui.surface, line, theme.RAISED, 6)
                label, colour = (name, theme.TEXT) if is_file else (name + "/", theme.ACCENT)
                write(gui.surface, label, (line.x + 8, line.centery), 13, colour, width=line.width)
