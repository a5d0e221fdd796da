"""The selection in a graph that is being edited, and the edits that start from there."""

from collections.abc import Callable
from typing import Any

from pygame import Vector2

from playground.drawing.graph.layout import UNIT, free_spot
from playground.drawing.graph.view import GraphView
from playground.levels import graph_edits as edits
from playground.levels.document import Document
from playground.levels.model import GraphLevel
from playground.ui.kit.host import Host

STATE_NAME = "State name"


def action_box(action: str) -> str:
    """Return the name of the text box that holds an action's name."""
    return f"Action {action}"


class GraphEditing:
    """The selected state and action, with the edits that the mouse and the keys share."""

    def __init__(self, host: Host, document: Document) -> None:
        self.host = host
        self.document = document
        self.view: GraphView | None = None  # it may be a moment behind the level
        self._state: str | None = None
        self._action: str | None = None

    @property
    def level(self) -> GraphLevel:
        assert isinstance(self.document.level, GraphLevel)
        return self.document.level

    @property
    def state(self) -> str | None:
        """The selected state, unless it has been removed or undone."""
        return self._state if self._state in self.level.states else None

    @property
    def action(self) -> str | None:
        """The selected action, unless it has been removed or undone."""
        return (
            self._action if self.state and self._action in self.level.states[self.state] else None
        )

    def select(self, state: str | None, action: str | None = None) -> None:
        self._state, self._action = state, action

    def edit(self, change: Callable[..., GraphLevel], *arguments: Any) -> None:
        """Apply a function that takes the level and these arguments, and returns a new level."""
        self.document.revise(change(self.level, *arguments))

    def add_state(self, point: Vector2 | None = None) -> None:
        """Add a state at a point of the picture, or else wherever there is room."""
        level, name = self._with_new_state(point)
        self.document.edit(level)
        self.select(name)
        self.rename()

    def move_state(self, state: str, point: Vector2, dragging: bool = False) -> None:
        self.document.edit(self._placed(self.level, state, point), dragging)

    def connect(
        self, state: str, action: str | None, target: str | Vector2, index: int | None = None
    ) -> None:
        """Lead a new action or outcome, or with an `index` an old outcome, to `target`.

        Where that is a point, a new state appears there.
        """
        level, is_new = self.level, action is None
        if not isinstance(target, str):
            level, target = self._with_new_state(target)
        if action is None:
            action = edits.free_name("a", level.states[state])
            level = edits.add_action(level, state, action)
        if index is None:
            self.document.revise(edits.add_outcome(level, state, action, target))
        else:
            self.document.edit(edits.set_target(level, state, action, index, target))
        self.select(state, action)
        if is_new:
            self.rename()

    def add_outcome(self, action: str | None) -> None:
        """Give an action of the selected state, or a new action, an outcome that it lacks."""
        assert self.state
        names, place = list(self.level.states), list(self.level.states).index(self.state) + 1
        taken = {branch.to for branch in self.level.states[self.state].get(action or "", ())}
        unused = (name for name in names[place:] + names[:place] if name not in taken)
        self.connect(self.state, action, next(unused, self.state))

    def rename(self) -> None:
        """Open the text box for the name of what is selected."""
        self.host.gui.wanted = action_box(self.action) if self.action else STATE_NAME

    def rename_state(self, state: str, typed: str) -> None:
        self.edit(edits.rename_state, state, typed)
        self.select(typed.strip())

    def rename_action(self, state: str, action: str, typed: str) -> None:
        self.edit(edits.rename_action, state, action, typed)
        self.select(state, typed.strip())

    def delete(self) -> None:
        """Delete the selected action, or else the selected state."""
        if self.action:
            self.edit(edits.remove_action, self.state, self.action)
        else:
            self.edit(edits.remove_state, self.state)

    def toggle_start(self) -> None:
        self.edit(edits.set_start, self.state, self.state not in self.level.start)

    def toggle_ending(self) -> None:
        """Make the selected state an ending by removing its actions, or give an ending one."""
        assert self.state
        if self.level.states[self.state]:
            self.edit(edits.make_ending, self.state)
            self.host.notices.say(
                "An ending has no actions, so its own are gone. Undo brings them back"
            )
        else:
            self.add_outcome(None)

    def arrange(self) -> None:
        """Forget where the states were placed, so that they are laid out automatically."""
        self.edit(edits.unplaced)
        self.fit()

    def fit(self) -> None:
        """Zoom so that the whole graph shows."""
        if self.view:
            self.view.camera.fitting = True

    def positions(self) -> dict[str, Vector2]:
        """Return the position of each state that the picture has."""
        if not (self.view and self.view.layout):
            return {}
        if (
            self.view.diagram.placed.keys() >= set(range(len(self.view.diagram.states)))
            and self.view.layout.unit == UNIT
        ):
            return {name: Vector2(point) * UNIT for name, point in self.level.layout.items()}
        shown = zip(self.view.diagram.states, self.view.layout.states, strict=True)
        return {name: point for name, point in shown if name in self.level.states}

    def _with_new_state(self, point: Vector2 | None) -> tuple[GraphLevel, str]:
        name = edits.free_name("s", self.level.states)
        level, others = edits.add_state(self.level, name), self.positions()
        if point is not None:
            return self._placed(level, name, point), name
        if level.layout and self.view:
            near = others.get(self.state or "", Vector2())
            level = self._placed(
                level, name, free_spot(near, list(others.values()), self.view.diagram.radius)
            )
        self.fit()
        return level, name

    def _placed(self, level: GraphLevel, state: str, point: Vector2) -> GraphLevel:
        """Return the level with this state at a point, and the others fixed where they are."""
        if self.view:
            self.view.camera.fitting = False
        positions = self.positions() | {state: point}
        return edits.place(
            level, {name: (at.x / UNIT, at.y / UNIT) for name, at in positions.items()}
        )
