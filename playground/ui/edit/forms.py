"""The editor's forms. Every change is made at once, and is one step to undo."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.text import write
from playground.errors import PlaygroundError
from playground.levels import edits
from playground.levels.document import Document
from playground.levels.generate import random_lake, random_maze
from playground.levels.model import BUILT_IN, MAX_SIDE, GridLevel
from playground.parameters import Parameter, Settings
from playground.runs.settings import SEED
from playground.ui.kit.dialogs import Dialog, dropdown
from playground.ui.kit.gui import Gui
from playground.ui.kit.layout import cut
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import field

if TYPE_CHECKING:
    from playground.ui.app import App

LINE = 38
COMMON_KEYS = (  # key, label, what an empty box means
    ("name", "Name", ""),
    ("description", "Description", "none"),
    ("gamma", "Discount γ", ""),
    ("max_steps", "Step limit", "1000, or 4 per state if that is more"),
)
GRID_KEYS = (
    ("step_reward", "Step reward", ""),
    ("bump_reward", "Bump reward", "as any move"),
    ("slip", "Slip, 0 to 1", ""),
    ("wind", "Wind", "none; one whole number per column, such as 0 0 1 2"),
)
SIZE = (
    Parameter("rows", "Rows", 1, "Cells are added or cut at the bottom", 1, MAX_SIDE, step=0),
    Parameter("columns", "Columns", 1, "Cells are added or cut at the right", 1, MAX_SIDE, step=0),
)


def grid_of(document: Document) -> GridLevel:
    assert isinstance(document.level, GridLevel)
    return document.level


def _labelled(gui: Gui, rect: Rect, label: str) -> Rect:
    """Cuts a line off `rect`, and returns the room beside its label."""
    line = cut(rect, "top", LINE - 8, 8)
    write(gui.surface, label, cut(line, "left", 116).midleft, 13, theme.MUTED)
    return line


def level_form(app: "App", document: Document) -> Dialog:
    keys = COMMON_KEYS + GRID_KEYS if isinstance(document.level, GridLevel) else COMMON_KEYS

    def commit(key: str, text: str) -> None:
        document.edit(edits.set_key(document.level, key, text))

    def body(gui: Gui, rect: Rect) -> None:
        for key, label, hint in keys:
            text = edits.key_text(document.level, key)
            field(gui, _labelled(gui, rect, label), label, text, partial(commit, key), hint)

    return Dialog(app, "Name and rules", body=body, size=(640, LINE * len(keys)))


def tile_form(app: "App", document: Document, char: str) -> Dialog:
    def commit(key: str, text: str) -> None:
        document.edit(edits.set_tile(grid_of(document), char, **{key: text}))

    def choice(gui: Gui, rect: Rect, label: str, key: str, options: dict[str, str]) -> None:
        current = options.get(getattr(grid_of(document).tile(char), key), "choose one")
        choices = [(text, partial(commit, key, value)) for value, text in options.items()]
        dropdown(app, _labelled(gui, rect, label), label, current, lambda: choices)

    def body(gui: Gui, rect: Rect) -> None:
        level = grid_of(document)
        reward = edits.key_text(level.tile(char), "reward")
        field(
            gui,
            _labelled(gui, rect, "Reward"),
            "Reward",
            reward,
            partial(commit, "reward"),
            "the step reward",
        )
        thens = {
            "stay": "stay on it",
            "end": "end the episode",
            "restart": "restart",
            "jump": "jump",
        }
        choice(gui, rect, "Then", "then", thens)
        choice(gui, rect, "When", "when", {"enter": "on entering it", "leave": "on leaving it"})
        if level.tile(char).then == "jump":
            choice(gui, rect, "Jump to", "to", {c: c for c in level.characters if level.acts_on(c)})

    def remove() -> None:
        document.edit(edits.remove_tile(grid_of(document), char))

    choices = [("Done", None), ("Reset tile" if char in BUILT_IN else "Remove tile", remove)]
    return Dialog(app, f"Tile {char}", choices=choices, body=body, size=(440, LINE * 4))


def new_tile_form(app: "App", document: Document, then: Callable[[str], object]) -> Dialog:
    taken = grid_of(document).characters
    typed = {"char": next((c for c in "ABDEIJKLMNOPQRTUVWXYZ" if c not in taken), "")}

    def add() -> None:
        if typed["char"] in taken:
            raise PlaygroundError(f"there is already a tile {typed['char']}")
        document.edit(edits.set_tile(grid_of(document), typed["char"]))
        then(typed["char"])

    def body(gui: Gui, rect: Rect) -> None:
        place = _labelled(gui, rect, "Character")
        field(gui, place, "Character", typed["char"], lambda text: typed.update(char=text.strip()))

    return Dialog(
        app,
        "A tile of your own",
        choices=[("Add", add), ("Cancel", None)],
        body=body,
        size=(360, LINE),
    )


def generate_form(app: "App", document: Document) -> Dialog:
    values: Settings = dict(
        zip(("rows", "columns", "seed"), (*grid_of(document).shape, 0), strict=True)
    )

    def body(gui: Gui, rect: Rect) -> None:
        parameter_rows(app, rect, (*SIZE, SEED), values, values.__setitem__)

    def make(generator: Callable[..., GridLevel]) -> None:
        app.wait_for("Generating", partial(generator, **values), document.edit)

    choices = [
        ("Maze", partial(make, random_maze)),
        ("Lake", partial(make, random_lake)),
        ("Cancel", None),
    ]
    text = "It replaces this level, can always be solved, and can be undone."
    return Dialog(app, "A random level", text, choices, body, (380, LINE * 3))
