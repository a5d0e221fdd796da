"""The dialog that shows an algorithm's real source code."""

import keyword
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pygame import Rect

from playground.agents.pseudocode import SourceFile
from playground.drawing import sizes
from playground.presenters.roles import Role
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import scroll_commands, scrolling

TOKEN = re.compile(
    r"""(?P<muted>#[^\n]*)"""
    r"""|(?P<good>(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    rf"""|(?P<mark>\b(?:{"|".join(keyword.kwlist)})\b)"""
)
WIDTH, LINE, MARGIN, SPACE = 900, 20, 44, 7  # the margin holds line numbers
COLUMNS = 104  # characters, after which a line goes on in the next row

Row = tuple[str, list[tuple[str, Role]]]  # a line's number, and its text in colours


class SourceDialog(Dialog):
    """A scrolling listing of source files, with line numbers and coloured syntax."""

    def __init__(self, host: Host, title: str, files: Sequence[SourceFile]) -> None:
        self._rows = [row for file in files for row in _rows_of(file)]
        size = WIDTH, LINE * len(self._rows)
        super().__init__(host, title, "", [("Close", None)], self._draw_rows, size)
        self.gui.scrolls["Source"] = 0

    def commands(self) -> list[Command]:
        return [*super().commands(), *scroll_commands(self.gui, "Source")]

    def _draw_rows(self, rect: Rect) -> None:
        canvas = self.gui.canvas
        with scrolling(self.gui, "Source", rect, LINE * len(self._rows)) as top:
            first = (rect.y - top) // LINE
            for place in range(first, min(len(self._rows), first + rect.height // LINE + 2)):
                (label, spans), y = self._rows[place], top + (place + 0.5) * LINE
                canvas.text(label, (rect.x + MARGIN - 14, y), sizes.TINY, Role.MUTED, "midright")
                x = float(rect.x + MARGIN)
                for count, (text, colour) in enumerate(spans):
                    if not count:  # the typeface's own spaces are too narrow to show indentation
                        x, text = x + SPACE * (len(text) - len(text.lstrip())), text.lstrip()
                    if x < rect.right:
                        width = rect.right - x
                        x = canvas.text(text, (x, y), sizes.BODY, colour, width=width).right


def _rows_of(file: SourceFile) -> Iterator[Row]:
    """Yield a file's name, and then its lines."""
    text = file.text.expandtabs(4).rstrip()
    colours = [Role.TEXT] * len(text)
    for token in TOKEN.finditer(text):
        colours[token.start() : token.end()] = [Role(token.lastgroup or "")] * len(token[0])
    yield "", [(file.name, Role.ACCENT)]
    start = 0
    for count, line in enumerate(text.split("\n"), 1):
        for left in range(0, len(line) or 1, COLUMNS):
            part = zip(
                line[left : left + COLUMNS], colours[start + left : start + len(line)], strict=False
            )
            runs = groupby(part, key=lambda pair: pair[1])
            yield (
                "" if left else str(count),
                [("".join(c for c, _ in run), role) for role, run in runs],
            )
        start += len(line) + 1
    yield "", []
