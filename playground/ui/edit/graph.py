"""Change a graph's rewards and probabilities, and see its best policy follow."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.board import Board, View
from playground.drawing.graph_view import GraphView
from playground.drawing.shapes import panel
from playground.drawing.text import write
from playground.drawing.views import view_for
from playground.levels import edits
from playground.levels.document import Document
from playground.levels.model import GraphLevel
from playground.ui.edit.page import Editor
from playground.ui.kit.boards import board_control
from playground.ui.kit.gui import Gui
from playground.ui.kit.layout import cut, frame
from playground.ui.kit.widgets import button, field, scrolling
from playground.worlds.world import World

if TYPE_CHECKING:
    from playground.ui.studio import Studio

LINE, TITLE = 30, -1  # a line's height, and what stands for an outcome's index on a title line


class GraphEditor(Editor):
    def __init__(self, studio: "Studio", document: Document) -> None:
        super().__init__(studio, document)
        self._drawn: tuple[World, View] | None = None
        self._lines: tuple[object, list[tuple[str, str, int]]] = None, []

    @property
    def level(self) -> GraphLevel:
        assert isinstance(self.document.level, GraphLevel)
        return self.document.level

    @property
    def lines(self) -> list[tuple[str, str, int]]:
        """State, action and outcome of each line in the list."""
        if self._lines[0] is not self.level:
            self._lines = self.level, [
                (state, action, index)
                for state, actions in self.level.states.items()
                for action, branches in actions.items()
                for index in range(TITLE, len(branches))
            ]  # fmt: skip
        return self._lines[1]

    def draw(self, gui: Gui, rect: Rect) -> None:
        main, side, bar = frame(rect)
        inner, preview = panel(gui.surface, main), self.preview.value
        self.draw_status(gui, cut(inner, "bottom", 36, 6).move(0, 6))
        if preview and preview.world:
            if not self._drawn or self._drawn[0] is not preview.world:
                view = view_for(preview.world)
                self._drawn = (
                    preview.world,
                    GraphView(view.world) if isinstance(view, GraphView) else view,
                )
            board = preview.board or Board()
            board_control(gui, inner, self._drawn[1], board, self._scroll_to)
        self._draw_list(gui, panel(gui.surface, side, "Outcomes"))
        self.draw_bar(gui, bar)

    def _scroll_to(self, state: int, action: int) -> None:
        name = list(self.level.states)[state]
        places = (k for k, line in enumerate(self.lines) if line[0] == name)
        self.app.gui.scrolls["Outcomes"] = LINE * next(places, 0)

    def _draw_list(self, gui: Gui, rect: Rect) -> None:
        for label, right in (("chance", rect.right - 70), ("reward", rect.right - 6)):
            write(gui.surface, label, (right, rect.y - 16), theme.SMALL, theme.MUTED, "midright")
        settings = cut(rect, "bottom", theme.ROW, 8)
        with scrolling(gui, "Outcomes", rect, LINE * len(self.lines)) as top:
            first = max(0, (rect.y - top) // LINE - 2)
            for k, line in enumerate(self.lines[first : first + rect.height // LINE + 5], first):
                self._draw_line(gui, Rect(rect.x, top + k * LINE, rect.width, LINE - 3), *line)
        button(gui, settings, "Name and rules…", self.show_settings, tip="L", size=13)

    def _draw_line(self, gui: Gui, rect: Rect, state: str, action: str, index: int) -> None:
        if index == TITLE:
            write(
                gui.surface,
                f"{state}, {action}",
                rect.move(0, 4).midleft,
                13,
                bold=True,
                width=rect.width,
            )
            return
        branch, where = self.level.states[state][action][index], (state, action, index)
        reward, chance = cut(rect, "right", 60, 4), cut(rect, "right", 60, 4)
        write(gui.surface, f"→ {branch.to}", rect.midleft, 13, theme.MUTED, width=rect.width)
        for place, key, edit in (
            (chance, "p", edits.set_probability),
            (reward, "reward", edits.set_reward),
        ):
            commit = partial(
                lambda edit, text: self.document.edit(edit(self.level, *where, text)), edit
            )
            field(
                gui, place, f"{state} {action} {index} {key}", edits.key_text(branch, key), commit
            )
