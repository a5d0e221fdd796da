"""Change a graph's rewards and probabilities, and see its best policy follow."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.graph_view import GraphView
from playground.drawing.layout import cut
from playground.levels import edits
from playground.levels.model import GraphLevel, Level
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.simulation.workspace import Workspace
from playground.ui.kit.widgets import command_button, field, scrolling
from playground.ui.screens.common.board import BoardControl
from playground.ui.screens.common.layout import frame
from playground.ui.screens.edit.page import Editor
from playground.ui.services import Services

LINE, TITLE = 30, -1  # a line's height, and what stands for an outcome's index on a title line


class GraphEditor(Editor):
    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self._board: BoardControl | None = None
        self._listed: GraphLevel | None = None
        self._lines: list[tuple[str, str, int]] = []  # the state, action and outcome of each

    @property
    def level(self) -> GraphLevel:
        assert isinstance(self.document.level, GraphLevel)
        return self.document.level

    def update(self, seconds: float) -> bool:
        busy = super().update(seconds)
        world = self.preview.value.world if self.preview.value else None
        if world and not (self._board and self._board.world is world):
            self._board = BoardControl(self.host, world)
            if isinstance(view := self._board.view, GraphView):  # with no picture above it
                self._board.view = GraphView(view.world)
        if self._listed is not self.level:
            self._listed = self.level
            self._lines = [
                (state, action, index)
                for state, actions in self.level.states.items()
                for action, branches in actions.items()
                for index in range(TITLE, len(branches))
            ]
        return busy

    def draw(self, rect: Rect) -> None:
        (main, side, bar), canvas, preview = frame(rect), self.gui.canvas, self.preview.value
        inner = canvas.panel(main)
        self.draw_status(cut(inner, "bottom", 36, 6).move(0, 6))
        if self._board and preview and preview.world is self._board.world:
            self._board.draw(inner, preview.board or Board(), self._scroll_to)
        self._draw_list(canvas.panel(side, "Outcomes"))
        self.draw_bar(bar)

    def _scroll_to(self, state: int, action: int) -> None:
        name = list(self.level.states)[state]
        places = (k for k, line in enumerate(self._lines) if line[0] == name)
        self.gui.scrolls["Outcomes"] = LINE * next(places, 0)

    def _draw_list(self, rect: Rect) -> None:
        gui = self.gui
        for label, right in (("probability", rect.right - 62), ("reward", rect.right - 6)):
            gui.canvas.text(label, (right, rect.y - 14), sizes.TINY, Role.MUTED, "midright")
        settings = cut(rect, "bottom", sizes.ROW, 8)
        with scrolling(gui, "Outcomes", rect, LINE * len(self._lines)) as top:
            first = max(0, (rect.y - top) // LINE - 2)
            for k, line in enumerate(self._lines[first : first + rect.height // LINE + 5], first):
                self._draw_line(Rect(rect.x, top + k * LINE, rect.width, LINE - 3), *line)
        command_button(gui, settings, "Name and rules…")

    def _draw_line(self, rect: Rect, state: str, action: str, index: int) -> None:
        def commit(edit: Callable[..., Level], text: str) -> None:
            self.document.edit(edit(self.level, state, action, index, text))

        canvas = self.gui.canvas
        if index == TITLE:
            spot = rect.move(0, 4).midleft
            canvas.text(f"{state}, {action}", spot, sizes.LABEL, bold=True, width=rect.width)
            return
        branch = self.level.states[state][action][index]
        reward, probability = cut(rect, "right", 60, 4), cut(rect, "right", 60, 4)
        canvas.text(f"→ {branch.to}", rect.midleft, sizes.LABEL, Role.MUTED, width=rect.width)
        boxes = (probability, "p", edits.set_probability), (reward, "reward", edits.set_reward)
        for place, key, edit in boxes:
            name = f"{state} {action} {index} {key}"
            field(self.gui, place, name, edits.key_text(branch, key), partial(commit, edit))
