"""The help: the keys of the present screen, and a glossary."""

from collections.abc import Mapping, Sequence
from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.ui.kit.commands import Command
from playground.ui.kit.host import Host, Overlay
from playground.ui.kit.widgets import button, scroll_commands, scrolling, tabs, tabs_width

KEYS, GLOSSARY = PAGES = "Keys", "Glossary"
WIDTH, LEAST_HEIGHT, MARGINS = 960, 600, 120  # of the dialog, and all its height but the page's
KEY_LINE, TERM_WIDTH = 26, 200


class Help(Overlay):
    """A dialog of two pages. Left and Right turn the page, and Up and Down scroll it."""

    def __init__(
        self, host: Host, commands: Sequence[Command], glossary: Mapping[str, str]
    ) -> None:
        super().__init__(host, "Help")
        self.page = KEYS
        self._glossary = sorted(glossary.items(), key=lambda entry: entry[0].casefold())
        self._keys = [(each.key_text, each.help) for each in commands if each.help and each.keys]
        self._keys += [
            ("Tab, Enter", "Reach and explain a control; press it"),
            ("Left, Right", "Move the slider that Tab reached"),
        ]

    def commands(self) -> list[Command]:
        return [
            Command("Close", self.dismiss, ("Esc", "Enter", "F1")),
            Command(KEYS, partial(self._turn_to, KEYS), ("Left",)),
            Command(GLOSSARY, partial(self._turn_to, GLOSSARY), ("Right",)),
            *scroll_commands(self.gui, self.page),
        ]

    def draw(self, rect: Rect) -> None:
        gui, keys_height = self.gui, KEY_LINE * -(-len(self._keys) // 2)
        inner = self.frame(rect, (WIDTH, max(LEAST_HEIGHT, keys_height + MARGINS)))
        pages = Rect(inner.x + 64, inner.y - 35, tabs_width(gui, PAGES), 28)
        tabs(gui, pages, PAGES, self.page, self._turn_to)
        foot = cut(inner, "bottom", sizes.ROW, 10)
        button(gui, cut(foot, "right", 88), "Close", self.dismiss, "primary")
        hint = "Left and Right turn the page. Up and Down scroll it."
        gui.canvas.text(hint, foot.midleft, sizes.SMALL, Role.MUTED)
        cut(inner, "top", 6)
        if self.page == KEYS:
            self._draw_keys(inner, keys_height)
        else:
            self._draw_glossary(inner)

    def _turn_to(self, page: str) -> None:
        self.page = page

    def _draw_keys(self, rect: Rect, height: int) -> None:
        canvas, half = self.gui.canvas, height // KEY_LINE
        with scrolling(self.gui, KEYS, rect, height) as top:
            both = columns(Rect(rect.x, top, rect.width, height), 2, 20)
            for column, part in zip(both, (self._keys[:half], self._keys[half:]), strict=True):
                for keys, text in part:
                    line = cut(column, "top", KEY_LINE)
                    canvas.text(keys, cut(line, "left", 156).midleft, sizes.LABEL, bold=True)
                    canvas.text(text, line.midleft, sizes.LABEL, Role.MUTED, width=line.width)

    def _draw_glossary(self, rect: Rect) -> None:
        canvas, step = self.gui.canvas, sizes.line_height(sizes.BODY)
        width = rect.width - TERM_WIDTH - 8
        heights = [
            step * len(canvas.wrapped(meaning, sizes.BODY, width)) + 14
            for _, meaning in self._glossary
        ]
        with scrolling(self.gui, GLOSSARY, rect, sum(heights)) as top:
            page = Rect(rect.x, top, rect.width, sum(heights))
            for (term, meaning), height in zip(self._glossary, heights, strict=True):
                if (row := cut(page, "top", height)).colliderect(rect):
                    canvas.fill(cut(row, "top", 1, 6), Role.RAISED)
                    canvas.text(term, (row.x, row.y + step / 2), bold=True, width=TERM_WIDTH - 8)
                    place = Rect(row.x + TERM_WIDTH, row.y, width, row.height)
                    canvas.paragraph(meaning, place, sizes.BODY, Role.TEXT)
