"""The panel beside a graph that is being edited: the selected state, its actions and outcomes."""

from collections.abc import Callable, Iterator
from functools import partial

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.wording import shown, suggestion
from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.levels import graph_edits as edits
from playground.levels.edits import key_text
from playground.presenters.roles import Role
from playground.ui.kit.dialogs import dropdown
from playground.ui.kit.widgets import button, command_button, field, scrolling, switch
from playground.ui.screens.edit.graph_editing import STATE_NAME, GraphEditing, action_box

LINE = 30
MOST_LISTED = 40  # states in a menu; with more, the next state is typed
HOW = (
    "Click a state to name it, and to set its actions, probabilities and rewards.\n \n"
    "Drag states to place them, or leave that to Arrange.\n \n"
    "Drag an arrow's head to send it elsewhere. Help lists the keys."
)


class GraphPanel:
    """The boxes and switches for the selected state of a graph."""

    def __init__(self, editing: GraphEditing) -> None:
        self.editing = editing
        self.gui = editing.host.gui
        self._shown: tuple[str | None, str | None] = None, None  # the selection, at the last frame

    def draw(self, rect: Rect) -> None:
        gui, state = self.gui, self.editing.state
        top = cut(rect, "top", 30, 10)
        command_button(gui, cut(top, "left", top.width * 0.42, 6), "Add state", "primary")
        command_button(gui, cut(top, "right", 44, 6), "Fit")
        command_button(gui, top, "Arrange")
        bottom = cut(rect, "bottom", 30, 8)
        if state:
            self._draw_state(rect, state)
        else:
            gui.canvas.paragraph(HOW, rect, sizes.LABEL)
        command_button(gui, bottom, "Name and rules…")

    def _draw_state(self, rect: Rect, state: str) -> None:
        gui, editing, level = self.gui, self.editing, self.editing.level
        line = cut(rect, "top", 28, 4)
        remove = cut(line, "right", 22, 2)
        gui.canvas.text("State", cut(line, "left", 50).midleft, sizes.LABEL, bold=True)
        field(gui, line, STATE_NAME, state, partial(editing.rename_state, state))
        self._remove_button(remove, "state", partial(editing.edit, edits.remove_state, state))
        start, ending = columns(cut(rect, "top", 26, 8), 2, 24)
        tip = "Episodes begin here. With several starts, each is equally likely."
        switch(gui, start, "Start", state in level.start, editing.toggle_start, tip)
        tip = "It has no actions, so coming here ends the episode."
        switch(gui, ending, "Ending", not level.states[state], editing.toggle_ending, tip)
        add = cut(rect, "bottom", 28, 6)
        lines = list(self._lines(state))
        self._reveal(state)
        with scrolling(gui, "Outcomes", rect, LINE * len(lines)) as top:
            first = max(0, (rect.y - top) // LINE - 3)
            for place, draw in enumerate(lines[first : first + rect.height // LINE + 7], first):
                draw(Rect(rect.x, top + place * LINE, rect.width, LINE - 3))
        command_button(gui, add, "Add action")

    def _lines(self, state: str) -> Iterator[Callable[[Rect], None]]:
        for action, branches in self.editing.level.states[state].items():
            yield partial(self._draw_action, state, action)
            yield self._draw_titles
            for index in range(len(branches)):
                yield partial(self._draw_outcome, state, action, index)

    def _reveal(self, state: str) -> None:
        """Scroll to an action as it becomes selected."""
        action, actions = self.editing.action, self.editing.level.states[state]
        if (state, action) != self._shown:
            self._shown = state, action
            before = list(actions)[: list(actions).index(action)] if action else []
            self.gui.scrolls["Outcomes"] = LINE * sum(len(actions[name]) + 2 for name in before)

    def _draw_action(self, state: str, action: str, line: Rect) -> None:
        gui, editing = self.gui, self.editing
        line = line.move(0, 8)  # nearer to its own outcomes than to those above
        remove, add = cut(line, "right", 22, 2), cut(line, "right", 26, 4)
        colour = Role.ACCENT if action == editing.action else Role.TEXT
        gui.canvas.text("Action", cut(line, "left", 50).midleft, sizes.LABEL, colour, bold=True)
        field(gui, line, action_box(action), action, partial(editing.rename_action, state, action))
        click = partial(editing.add_outcome, action)
        button(gui, add, "+", click, tip="Give it another outcome.", name="Add outcome")
        self._remove_button(
            remove, "action", partial(editing.edit, edits.remove_action, state, action)
        )

    def _draw_titles(self, line: Rect) -> None:
        for title, place in zip(("leads to", "probability", "reward"), _cells(line), strict=False):
            self.gui.canvas.text(title, place.move(0, 5).center, sizes.TINY, Role.MUTED, "center")

    def _draw_outcome(self, state: str, action: str, index: int, line: Rect) -> None:
        editing, level, name = self.editing, self.editing.level, f"{action} {index + 1}"
        branch = level.states[state][action][index]
        target, probability, reward, remove = _cells(line)

        def lead_to(typed: str) -> None:
            if (to := typed if typed in level.states else typed.strip()) not in level.states:
                raise PlaygroundError(
                    f"there is no state {shown(to)}; {suggestion(to, level.states)}"
                )
            editing.edit(edits.set_target, state, action, index, to)

        if len(level.states) > MOST_LISTED:
            field(self.gui, target, f"{name} to", branch.to, lead_to)
        else:
            choices = [(to, partial(lead_to, to)) for to in level.states]
            dropdown(editing.host, target, f"{name} to", branch.to, lambda: choices)
        boxes = (probability, "p", edits.set_probability), (reward, "reward", edits.set_reward)
        for place, key, change in boxes:
            commit = partial(editing.edit, change, state, action, index)
            field(self.gui, place, f"{name} {key}", key_text(branch, key), commit)
        click = partial(editing.edit, edits.remove_outcome, state, action, index)
        self._remove_button(remove, "outcome", click)

    def _remove_button(self, rect: Rect, what: str, click: Callable[[], None]) -> None:
        button(self.gui, rect, "✕", click, "flat", f"Delete this {what}.", f"Delete {what}")


def _cells(line: Rect) -> tuple[Rect, Rect, Rect, Rect]:
    """Return the places for an outcome's next state, probability, reward and ✕."""
    remove, reward = cut(line, "right", 22, 2), cut(line, "right", 50, 4)
    probability = cut(line, "right", 54, 4)
    return line, probability, reward, remove
