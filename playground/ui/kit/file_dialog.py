"""The dialogs for choosing a file to open, or a place to save one."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.files.outputs import Kind, check_output
from playground.files.paths import typed_path
from playground.presenters.roles import Role
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host, Overlay
from playground.ui.kit.widgets import button, field, list_row, scrolling, tabs

LINE = 26


class OpenDialog(Overlay):
    """A dialog that lists a folder, and passes the file that is picked or typed to `then`."""

    def __init__(
        self, host: Host, title: str, suffixes: tuple[str, ...], then: Callable[[Path], object]
    ) -> None:
        super().__init__(host, title)
        self.suffixes = suffixes
        self.then = then
        self.name = ""
        self._fresh = True  # its text box is about to open
        self._entries: list[tuple[bool, str]] = []  # whether it is a file, and its name
        self._enter(host.folder if host.folder.is_dir() else Path.home())

    def pick(self, path: Path) -> None:
        """Accept the file that was clicked or typed."""
        if not os.path.lexists(path):
            raise PlaygroundError(f"{path}: there is no such file")
        self.dismiss(partial(self.then, path))

    def entered(self) -> None:
        """Respond to Enter in the text box, once its text has been accepted."""
        self._fresh = True

    def draw_buttons(self, row: Rect) -> None:
        button(self.gui, cut(row, "right", 90, 8), "Cancel", self.dismiss)

    def draw(self, rect: Rect) -> None:
        gui, canvas, inner = self.gui, self.gui.canvas, self.frame(rect, (640, 500))
        folder = str(self.host.folder)
        folder = folder if len(folder) < 70 else "…" + folder[-69:]
        canvas.paragraph(folder, cut(inner, "top", 18, 6), sizes.LABEL)
        hint = "Type a path, or pick below"
        field(gui, cut(inner, "top", 30, 10), "File", self.name, self._typed, hint)
        box = gui.controls[-1]
        if self._fresh and box.click:
            self._fresh = False
            box.click()
        if gui.entry and gui.entry.key == box.key:
            gui.entry.after = {"Esc": self.dismiss, "Enter": self.entered}
        self.draw_buttons(cut(inner, "bottom", sizes.ROW, 10))
        with scrolling(gui, "Files", inner, LINE * len(self._entries)) as top:
            first = max(0, (inner.y - top) // LINE - 1)
            for place, (is_file, name) in enumerate(self._entries[first : first + 20], first):
                line = Rect(inner.x, top + place * LINE, inner.width, LINE)
                line = list_row(
                    gui, Control(name, line, partial(self._go, self.host.folder / name))
                )
                label, colour = (name, Role.TEXT) if is_file else (name + "/", Role.ACCENT)
                canvas.text(label, line.midleft, sizes.LABEL, colour, width=line.width)

    def _typed(self, text: str) -> None:
        self._go(self.host.folder / typed_path(text.strip().strip('"')))

    def _go(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112 (Path's own methods raise on odd names)
            self._enter(path)
        else:
            self.pick(path)

    def _enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as found:
                entries = [(not entry.is_dir(), entry.name) for entry in found]
        except OSError as error:
            raise PlaygroundError(f"{folder}: {error.strerror}") from error
        shown = [
            (is_file, name)
            for is_file, name in entries
            if name[0] != "." and (not is_file or name.lower().endswith(self.suffixes))
        ]
        self._entries = [(False, ".."), *sorted(shown, key=lambda e: (e[0], e[1].casefold()))]
        self.host.folder = folder.resolve()
        self.gui.scrolls["Files"] = 0
        self._fresh = True


class SaveDialog(OpenDialog):
    """A dialog for naming a file to write.

    `outputs` says which files a name stands for. It asks before it replaces any of them.
    """

    def __init__(
        self,
        host: Host,
        title: str,
        name: str,
        suffixes: tuple[str, ...],
        outputs: Callable[[Path], Mapping[Path, Kind]],
        then: Callable[[Path], object],
    ) -> None:
        super().__init__(host, title, suffixes, then)
        self.name = name
        self._outputs = outputs

    def commands(self) -> list[Command]:
        return [*super().commands(), Command("Save", self._save, ("Enter",))]

    def pick(self, path: Path) -> None:
        self.name = path.name if path.parent == self.host.folder else str(path)
        if path.suffix.lower() not in self.suffixes:
            self.name += self.suffixes[0]

    def draw_buttons(self, row: Rect) -> None:
        if len(self.suffixes) > 1:
            formats = [suffix[1:].upper() for suffix in self.suffixes]
            tabs(self.gui, row, formats, Path(self.name).suffix[1:].upper(), self._use_format)
        super().draw_buttons(row)
        button(self.gui, cut(row, "right", 90), "Save", self._save, "primary")

    def entered(self) -> None:
        if not self._fresh:  # or it was a folder's name
            self._save()

    def _use_format(self, name: str) -> None:
        self.name = str(Path(self.name).with_suffix(f".{name.lower()}"))

    def _save(self) -> None:
        path = self.host.folder / self.name
        outputs = self._outputs(path)
        for file, kind in outputs.items():
            check_output(file, kind)
        go = partial(self.dismiss, partial(self.then, path))
        if taken := [f"{file} already exists." for file in outputs if file.exists()]:
            choices = [("Cancel", None), ("Replace", go)]
            self.host.show(Dialog(self.host, "Replace it?", "\n".join(taken), choices))
        else:
            go()
