"""The Policy page: draw a policy, and see its exact values follow."""

import math
from dataclasses import replace
from functools import partial
from itertools import count, pairwise

from pygame import Rect, Vector2

from playground.agents.records import NONE
from playground.core.tasks import Latest
from playground.core.wording import counted
from playground.drawing import sizes
from playground.drawing.card import draw_verdict, verdict_height
from playground.drawing.grid_view import GridView
from playground.drawing.layout import columns, cut
from playground.drawing.legend import draw_legend
from playground.drawing.tiles import nearest_way
from playground.levels import edits
from playground.levels.layers import policy_entries, policy_layers
from playground.levels.model import Level
from playground.presenters.data import Board, Light
from playground.presenters.drawn_policy import DrawnPolicy, evaluated, first_policy
from playground.presenters.roles import Role
from playground.ui.kit.commands import Command, arrow_commands, digit_commands
from playground.ui.kit.dialogs import dropdown
from playground.ui.kit.gui import Control, Pointer
from playground.ui.kit.widgets import command_button, field, labelled
from playground.ui.screens.common.board import BoardControl, camera_commands
from playground.ui.screens.common.layout import fitting_cell
from playground.ui.screens.edit.page import DocumentPage
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace

HOW = (
    "On a grid, click the side of a cell or drag a route. On a graph, click an action. "
    "Click a choice again, and the state acts evenly.\n"
    "In Learn, pick this policy for a prediction agent, or let it drive any other."
)


class PolicyPage(DocumentPage):
    """The page on which a policy is drawn by hand, and evaluated exactly."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self.name = first_policy(self.document.level)
        self.cursor = NONE  # a state
        self._drew_arrows = False  # the drag under way has set an arrow, and so is no click
        self._first: int | None = 0  # the first state of the layer that it is drawing in
        self.drawn: Latest[DrawnPolicy] = Latest(patience=2)
        self._improved: tuple[Level | None, list[int]] = None, []  # to what, and which states

    def commands(self) -> list[Command]:
        drawn, level = self.drawn.value, self.document.level
        improve = None if self.drawn.fresh and drawn and not drawn.improvement else self._improve
        commands = [
            Command("Improve", improve, ("I",), "One greedy step in every state"),
            Command("New", self._new),
            Command("Delete", self._delete if self.name in policy_layers(level) else None),
            *super().commands(),
        ]
        if not self.board:
            return commands
        actions = int(self.board.world.action_counts[self.cursor])
        if isinstance(self.board.view, GridView):
            commands += arrow_commands(
                "Draw", "Set the arrow, and follow it", self._set_arrow, "Shift+"
            )
        return [
            *commands,
            *arrow_commands("Cursor", "Move the cursor", self._move),
            *digit_commands("Choose", actions, "Take that action here", self._choose),
            Command("Evenly", partial(self._choose, None), ("Space",), "Act evenly here"),
            *camera_commands(self.board.view),
        ]

    def exports(self) -> list[Command]:
        drawn = self.drawn.value
        if not (self.drawn.fresh and drawn and drawn.world and (board := drawn.board)):
            return []
        return [self.picture_export("Board", drawn.world, lambda: board, f"Policy {self.name}")]

    def update(self, seconds: float) -> bool:
        level, name = self.document.level, self.name
        busy = super().update(seconds)
        busy |= self.drawn.follow(
            self.tasks, (level, name), lambda: partial(evaluated, level, name)
        )
        world = self.drawn.value.world if self.drawn.value else None
        if (
            world
            and world.level
            and world.level.model_copy(update={"policies": level.policies}) == level
        ):
            self.board = self.board or BoardControl(self.host, world, editing=True)
            self.board.follow(world)
            if (
                not 0 <= self.cursor < len(world.action_counts)
                or not world.action_counts[self.cursor]
            ):
                self.cursor = int(world.table.starts[0])
        else:  # its states may be those of another level
            self.board = None
        return busy or bool(self.board and self.board.view.pending)

    def cell_in(self, room: Rect) -> float:
        return fitting_cell(room, self.board.view.extent if self.board else None, (44, 100))

    def band(self, presenting: bool) -> tuple[int, int] | None:
        return None if self.guide else (264, 124)

    def draw(self, rect: Rect) -> None:
        strip, room = self.frame(rect)
        self.draw_strip(strip)
        canvas, drawn = self.gui.canvas, self.drawn.value
        inner = canvas.panel(room.world)
        if drawn:
            verdict = self.mask.verdict(drawn.verdict)
            draw_verdict(
                canvas, cut(inner, "top", verdict_height(canvas, verdict, inner.width)), verdict
            )
        if drawn and drawn.board and self.board:
            self._draw_board(inner, self.board, drawn.board)
        if not self.guide:
            self._draw_tools(canvas.panel(room.band, "Your policy"), room.beside)

    def _draw_board(self, rect: Rect, control: BoardControl, board: Board) -> None:
        changed = self._improved[1] if self._improved[0] is self.document.level else []
        lights = (
            [] if self.mask.lights or self.mask.hidden else [Light(self.cursor, NONE, Role.MARK)]
        )
        lights += [Light(state, NONE, Role.OLD) for state in changed[:500]]
        board = self.mask.board(replace(board, lights=lights))
        line = cut(rect, "bottom", 20, 4)
        draw_legend(self.gui.canvas, line, board)
        if changed:
            text = f"Improve changed the {counted(len(changed), 'outlined state')}."
            self.gui.canvas.text(text, line.midleft, sizes.LABEL, Role.OLD)
        control.draw(rect, board, self._toggle)
        if isinstance(view := control.view, GridView):
            self.gui.add(Control("Arrows", rect, drag=partial(self._drag, view)))

    def _draw_tools(self, rect: Rect, beside: bool) -> None:
        gui, names = self.gui, dict.fromkeys([*policy_layers(self.document.level), self.name])
        choices = [(name, partial(setattr, self, "name", name)) for name in names]
        first, second = (
            cut(rect, "top", 74, 0) if beside else cut(rect, "left", 240, 20) for _ in range(2)
        )
        dropdown(self.host, cut(first, "top", sizes.ROW, 6), "Which", self.name, lambda: choices)
        field(
            gui, labelled(gui, cut(first, "top", 28), "Name", 56), "Name", self.name, self._rename
        )
        command_button(gui, cut(second, "top", sizes.ROW, 6), "Improve", "primary")
        for place, name in zip(columns(cut(second, "top", 28), 2), ("New", "Delete"), strict=True):
            command_button(gui, place, name)
        gui.canvas.paragraph(HOW, rect.move(0, 8 * beside))

    def _set(self, actions: dict[int, int | None], dragging: bool = False) -> None:
        self.document.edit(edits.set_actions(self.document.level, self.name, actions), dragging)

    def _choose(self, action: int | None) -> None:
        self._set({self.cursor: action})

    def _toggle(self, state: int, action: int) -> None:
        if self.board and self.board.world.action_counts[state]:
            self.cursor = state
            before = self.document.level
            if action != NONE:
                self._choose(action)
                if self.document.level is before:
                    self._choose(None)

    def _move(self, way: int) -> None:
        assert self.board
        self.cursor = self.board.world.state_beside(self.cursor, way)

    def _set_arrow(self, way: int) -> None:
        assert self.board
        self._choose(way)
        if (state := self._state_after(self.cursor, way)) != self.cursor:
            self.cursor = state
        else:
            self._move(way)

    def _state_after(self, state: int, way: int) -> int:
        """Return the state in another layer that a move leads to, or else the same state."""
        assert self.board and self.board.world.finite
        table, grid = self.board.world.finite.table, self.board.world.grid_map
        if not (grid and grid.things and table.action_counts[state]):
            return state
        size = math.prod(grid.level.shape)
        for row in table.outcomes(state, way):
            if grid.heading[row] in (way, NONE) and table.next_state[row] // size != state // size:
                return int(table.next_state[row])
        return state

    def _drag(self, view: GridView, pointer: Pointer) -> None:
        """Point each cell that the left button leaves to the next. The other buttons pan.

        A route that picks something up goes on in the layer that this leads to.
        """
        camera, (rows, width) = view.camera, view.level.shape
        if pointer.button != 1:
            camera.pan(pointer.moved)
            return
        cell = camera.cell_at(pointer.position)
        if pointer.phase == "down":
            self._drew_arrows = False
            self._first = None if view.click(pointer.position) else view.cells.first
        if self._first is None:
            return
        arrows: dict[int, int | None] = {}
        for (row, column), after in pairwise(edits.line(camera.cell_at(pointer.before), cell)):
            if 0 <= row < rows and 0 <= column < width:
                state = self._first + row * width + column
                arrows[state] = way = nearest_way(Vector2(after[1] - column, after[0] - row))
                if view.cells.things:
                    self.cursor = self._state_after(state, way)
                    self._first = self.cursor - self.cursor % (rows * width)
        if arrows:
            self._set(arrows, dragging=self._drew_arrows)
            self._drew_arrows = True
        clicked = pointer.phase == "up" and not self._drew_arrows
        clicked &= cell == camera.cell_at(pointer.start)
        if clicked and (found := view.pick(pointer.position)):
            self._toggle(found[0], nearest_way(pointer.position - camera.position(cell[::-1])))

    def _improve(self) -> None:
        def apply(drawn: DrawnPolicy) -> None:
            if drawn.improvement:
                self._set(dict(drawn.improvement))
                self._improved = self.document.level, list(drawn.improvement)

        self.host.wait_for("Improving", partial(evaluated, self.document.level, self.name), apply)

    def _new(self) -> None:
        names = (f"policy-{number}" for number in count(2))
        self.name = next(name for name in names if name not in policy_layers(self.document.level))

    def _delete(self) -> None:
        level = self.document.level
        own = policy_entries(level, self.name)
        others = {name: each for name, each in level.policies.items() if name not in own}
        self.document.edit(edits.with_policies(level, others))
        self.name = first_policy(self.document.level)

    def _rename(self, typed: str) -> None:
        self.document.edit(edits.rename_policy(self.document.level, self.name, typed))
        self.name = typed.strip()
