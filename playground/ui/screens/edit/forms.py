"""The editor's forms. Every change is made at once, and is one step to undo."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter, Settings
from playground.drawing.layout import cut
from playground.levels import edits
from playground.levels.document import Document
from playground.levels.generate import random_lake, random_maze
from playground.levels.model import BUILT_IN, MAX_SIDE, GridLevel
from playground.runs.settings import SEED
from playground.ui.kit.dialogs import Dialog, dropdown
from playground.ui.kit.gui import Gui
from playground.ui.kit.host import Host
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import button, field, labelled, switch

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
OUTDATED = "The description is not shown, since rules have changed after it was written."
ONCE_TIP = "Each cell of this tile then fires once, and is floor until the episode ends."
SIZE = (
    Parameter("rows", "Rows", 1, "Cells are added or cut at the bottom", 1, MAX_SIDE, step=0),
    Parameter("columns", "Columns", 1, "Cells are added or cut at the right", 1, MAX_SIDE, step=0),
)


def grid_of(document: Document) -> GridLevel:
    """Return the level of a document that is known to hold a grid."""
    assert isinstance(document.level, GridLevel)
    return document.level


def size_of(level: GridLevel) -> Settings:
    """Return the values that the settings in `SIZE` have for this grid."""
    return {each.name: length for each, length in zip(SIZE, level.shape, strict=True)}


def _labelled(gui: Gui, rect: Rect, label: str) -> Rect:
    """Cut a line off `rect`, write a label on it, and return the room beside that."""
    return labelled(gui, cut(rect, "top", LINE - 8, 8), label, 116)


def level_form(host: Host, document: Document) -> Dialog:
    """Return the form for the level's name, description and rules."""
    keys = COMMON_KEYS + GRID_KEYS if isinstance(document.level, GridLevel) else COMMON_KEYS

    def commit(key: str, text: str) -> None:
        document.revise(edits.set_key(document.level, key, text))

    def body(rect: Rect) -> None:
        if document.level.description_assumes:
            line = cut(rect, "bottom", LINE - 8)
            confirm = partial(commit, "description", document.level.description)
            button(host.gui, cut(line, "right", 120), "It still holds", confirm)
            host.gui.canvas.paragraph(OUTDATED, line)
        for key, label, hint in keys:
            text = edits.key_text(document.level, key)
            field(
                host.gui, _labelled(host.gui, rect, label), label, text, partial(commit, key), hint
            )

    return Dialog(host, "Name and rules", body=body, size=(640, LINE * (len(keys) + 1)))


def tile_form(host: Host, document: Document, char: str) -> Dialog:
    """Return the form for what the tile with this character does."""

    def commit(key: str, text: str) -> None:
        document.revise(edits.set_tile(grid_of(document), char, **{key: text}))

    def typed(rect: Rect, label: str, key: str, hint: str) -> None:
        text = edits.key_text(grid_of(document).tile(char), key)
        field(host.gui, _labelled(host.gui, rect, label), label, text, partial(commit, key), hint)

    def choice(rect: Rect, label: str, key: str, options: dict[str, str]) -> None:
        current = options.get(getattr(grid_of(document).tile(char), key), "choose one")
        choices = [(text, partial(commit, key, value)) for value, text in options.items()]
        dropdown(host, _labelled(host.gui, rect, label), label, current, lambda: choices)

    def body(rect: Rect) -> None:
        level = grid_of(document)
        typed(rect, "Reward", "reward", "the step reward")
        thens = {
            "stay": "stay on it",
            "end": "end the episode",
            "restart": "restart",
            "jump": "jump",
        }
        choice(rect, "Then", "then", thens)
        choice(rect, "When", "when", {"enter": "on entering it", "leave": "on leaving it"})
        if level.tile(char).then == "stay" or level.tile(char).slip is not None:
            typed(rect, "Slip, 0 to 1", "slip", "the level's")
        if level.tile(char).then == "jump":
            choice(rect, "Jump to", "to", {c: c for c in level.characters if level.acts_on(c)})
        typed(rect, "Gives", "gives", "nothing, or a key's name")
        typed(rect, "Needs", "needs", "nothing, or the key that opens it")
        once, label = level.tile(char).once, "Fires only once in an episode"
        flip = partial(commit, "once", str(not once))
        switch(host.gui, cut(rect, "top", LINE - 8), label, once, flip, ONCE_TIP)

    def remove() -> None:
        document.revise(edits.remove_tile(grid_of(document), char))

    choices = [("Done", None), ("Reset tile" if char in BUILT_IN else "Remove tile", remove)]
    return Dialog(host, f"Tile {char}", choices=choices, body=body, size=(440, LINE * 8))


def new_tile_form(host: Host, document: Document, then: Callable[[str], object]) -> Dialog:
    """Return the form that adds a tile, and passes its character to `then`."""
    taken = grid_of(document).characters
    typed = {"char": next((c for c in "ABDEIJKLMNOPQRTUVWXYZ" if c not in taken), "")}

    def add() -> None:
        if typed["char"] in taken:
            raise PlaygroundError(f"there is already a tile {typed['char']}")
        document.edit(edits.set_tile(grid_of(document), typed["char"]))
        then(typed["char"])

    def body(rect: Rect) -> None:
        place = _labelled(host.gui, rect, "Character")
        field(host.gui, place, "Character", typed["char"], lambda t: typed.update(char=t.strip()))

    choices = [("Add", add), ("Cancel", None)]
    return Dialog(host, "A tile of your own", "", choices, body, (360, LINE))


def generate_form(host: Host, document: Document) -> Dialog:
    """Return the form that replaces the level with a random maze or lake."""
    values = size_of(grid_of(document)) | {SEED.name: 0}

    def body(rect: Rect) -> None:
        parameter_rows(host, rect, (*SIZE, SEED), values, values.__setitem__)

    def make(generator: Callable[..., GridLevel]) -> None:
        host.wait_for("Generating", partial(generator, **values), document.edit)

    choices = [
        ("Maze", partial(make, random_maze)),
        ("Lake", partial(make, random_lake)),
        ("Cancel", None),
    ]
    text = "It replaces this level, can always be solved, and can be undone."
    return Dialog(host, "A random level", text, choices, body, (380, LINE * 3))
