"""The editor of graphs, in which the optimal values follow each edit."""

from dataclasses import replace
from functools import lru_cache, partial

from pygame import Rect

from playground.agents.records import NONE
from playground.core.tasks import Latest
from playground.drawing import sizes
from playground.drawing.graph.diagram import Diagram, too_large
from playground.drawing.graph.layout import editing_unit, lay_out
from playground.drawing.graph.view import GraphView
from playground.drawing.layout import cut
from playground.drawing.tiles import WAYS
from playground.levels.model import GraphLevel
from playground.presenters.data import Board, Light
from playground.presenters.roles import Role
from playground.ui.kit.commands import ARROWS, Command, arrow_commands, command_group
from playground.ui.kit.gui import Control
from playground.ui.screens.common.board import BoardControl, camera_commands
from playground.ui.screens.edit.graph_editing import GraphEditing
from playground.ui.screens.edit.graph_mouse import SNAP, GraphMouse
from playground.ui.screens.edit.graph_panel import GraphPanel
from playground.ui.screens.edit.page import Editor
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace
from playground.worlds.world import World

HINT = "Double-click to add a state. Drag its + to add an action. Drag an action to add an outcome."


class GraphEditor(Editor):
    """The page on which a graph's states, actions and outcomes are drawn and changed."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self.editing = GraphEditing(self.host, self.document)
        self.editing.select(next(iter(self.editing.level.start), None))
        self.mouse = GraphMouse(self.editing)
        self.panel = GraphPanel(self.editing)
        self.laying_out: Latest[GraphView | None] = Latest(patience=float("inf"))
        self._table: BoardControl | None = None  # of a graph that is too large to draw

    def commands(self) -> list[Command]:
        if not isinstance(self.document.level, GraphLevel):  # an undo has just made it a grid
            return super().commands()
        editing, state, action = self.editing, self.editing.state, self.editing.action
        selected = [
            Command("Add action", partial(editing.add_outcome, None), ("A",), "Add an action"),
            Command("Rename", editing.rename, ("F2", "R"), "Rename the state or action"),
            Command(
                "Delete",
                editing.delete,
                ("Delete", "Backspace"),
                "Delete the state or action",
                "Delete",
            ),
            Command("Start", editing.toggle_start, ("S",), "Make it a start, or not"),
            Command("Ending", editing.toggle_ending, ("X",), "Make it an ending, or not"),
        ]
        outcome = partial(editing.add_outcome, action) if action else None
        arrange = editing.arrange if editing.level.layout else None
        view = editing.view or (self._table and self._table.view)
        return [
            Command("Add state", editing.add_state, ("N",), "Add a state"),
            *(each if state else each._replace(action=None) for each in selected),
            Command("Add outcome", outcome, ("O",), "Add an outcome to the action"),
            *command_group(
                "Select", ARROWS, "Arrows", "Select a state; up, down: an action", self._select
            ),
            *arrow_commands("Move", "Move the state", self._move, "Shift+"),
            Command("Arrange", arrange, ("G",), "Lay the graph out automatically"),
            Command("Fit", editing.fit, ("F",), "Show the whole graph"),
            *super().commands(),
            *(camera_commands(view) if view else ()),
        ]

    def update(self, seconds: float) -> bool:
        busy = super().update(seconds)
        editing, level = self.editing, self.editing.level
        view = self.laying_out.value
        if view and editing.view and view is not editing.view:
            view.camera = editing.view.camera
        editing.view = view
        busy |= self.laying_out.follow(self.tasks, level, lambda: partial(_laid_out, level))
        world = self.preview.value.world if self.preview.value else None
        if view or not world or not self.laying_out.fresh:
            self._table = self._table if not view and world else None
        elif self._table:
            self._table.follow(world)
        else:
            self._table = BoardControl(self.host, world, editing=True)
        return busy or bool(self._table and self._table.moving)

    def band(self, presenting: bool) -> tuple[int, int] | None:
        """Return None. The panel keeps to the right, since editing changes the graph's shape."""
        return None

    def draw(self, rect: Rect) -> None:
        strip, room = self.frame(rect)
        self.draw_strip(strip)
        main = room.world
        side = cut(main, "right", min(320, max(256, main.width // 4)), sizes.GAP)
        canvas = self.gui.canvas
        inner = canvas.panel(main)
        self.draw_status(cut(inner, "bottom", 36, 6).move(0, 6))
        if view := self.editing.view:
            canvas.paragraph(HINT, cut(inner, "top", 18))
            view.draw(canvas, inner, self._board(view.diagram.states, view.diagram.actions))
            self.gui.add(Control("Board", inner, drag=self.mouse.drag, wheel=view.wheel))
            with canvas.clipped(inner):
                self.mouse.draw(view)
            if not view.diagram.states:
                words = "Double-click anywhere to add the first state"
                canvas.text(words, inner.center, sizes.LARGE, Role.MUTED, "center")
        elif self._table:
            world = self._table.world
            self._table.draw(inner, self._board(*_names(world)), partial(self._picked, world))
        self.panel.draw(canvas.panel(side))

    def _board(self, states: tuple[str, ...], actions: tuple[tuple[str, ...], ...]) -> Board:
        """Return the board, with the optimal values if they are of these states and actions."""
        preview, board = self.preview.value, Board()
        world = preview.world if preview else None
        if preview and preview.board and world and _names(world) == (states, actions):
            board = self.mask.board(preview.board)
        lights = []
        if self.editing.state in states:
            state = states.index(self.editing.state)
            lights.append(Light(state, NONE, Role.MARK))
            if self.editing.action in actions[state]:
                lights.append(Light(state, actions[state].index(self.editing.action), Role.MARK))
        if preview and self._table:  # which scrolls to its first light
            lights += [Light(*cell, Role.BAD) for cell in preview.cells[:200]]
        return replace(board, lights=lights) if lights else board

    def _picked(self, world: World, state: int, action: int) -> None:
        self.editing.select(
            world.state_name(state), None if action == NONE else world.action_names(state)[action]
        )

    def _select(self, way: int) -> None:
        editing, step = self.editing, 1 if way in (1, 2) else -1
        if editing.state and way % 2 == 0:
            actions = [None, *editing.level.states[editing.state]]
            editing.select(
                editing.state, actions[(actions.index(editing.action) + step) % len(actions)]
            )
        elif names := list(editing.level.states):
            place = names.index(editing.state) + step if editing.state else 0
            editing.select(names[place % len(names)])

    def _move(self, way: int) -> None:
        state, positions = self.editing.state, self.editing.positions()
        if state in positions:
            self.editing.move_state(state, positions[state] + WAYS[way] * SNAP)
            self.editing.fit()


def _laid_out(level: GraphLevel) -> GraphView | None:
    outcomes = [len(each) for actions in level.states.values() for each in actions.values()]
    if too_large(len(level.states), len(outcomes), sum(outcomes)):
        return None
    diagram = Diagram.of_level(level)
    layout = lay_out(diagram, editing_unit(diagram))
    return GraphView(diagram, layout=layout) if layout else None


@lru_cache(2)
def _names(world: World) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    """Return the names of a world's states, and those of each state's actions."""
    states = range(len(world.action_counts))
    return tuple(map(world.state_name, states)), tuple(tuple(world.action_names(s)) for s in states)
