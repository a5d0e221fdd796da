"""What the grid editor and the graph editor share: history, saving, and the live solution."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pygame import Rect

from playground.drawing import theme
from playground.drawing.board import Board
from playground.drawing.boards import solution_board
from playground.drawing.shapes import box
from playground.drawing.text import paragraph
from playground.drawing.theme import Colour
from playground.errors import PlaygroundError
from playground.levels.checks import Cell, problems
from playground.levels.document import Document
from playground.levels.model import Level
from playground.planning.solve import solve
from playground.ui.edit.forms import level_form
from playground.ui.edit.saving import save, save_as
from playground.ui.kit.background import Background
from playground.ui.kit.gui import Gui
from playground.ui.kit.keys import Key
from playground.ui.kit.layout import cut
from playground.ui.kit.notices import sentence
from playground.ui.kit.widgets import button, switch
from playground.ui.page import Page
from playground.wording import number
from playground.worlds.grid import GridWorld
from playground.worlds.load import compile_level
from playground.worlds.warnings import warnings
from playground.worlds.world import FiniteWorld

if TYPE_CHECKING:
    from playground.ui.studio import Studio

LONGEST_ROUTE = 5000  # steps that are drawn


class Preview(NamedTuple):
    """A level, solved as far as it can be."""

    message: str
    colour: Colour
    cells: tuple[Cell, ...] = ()  # what the message is about
    world: FiniteWorld | None = None
    board: Board | None = None


def preview_of(level: Level) -> Preview:
    for problem in problems(level):
        return Preview(sentence(problem.message), theme.BAD, problem.cells)
    world = compile_level(level)
    try:
        solution = solve(world.table, world.gamma)
    except PlaygroundError as error:
        found = Preview(sentence(str(error)), theme.OLD, world=world)
    else:
        board = solution_board(world, solution, min(LONGEST_ROUTE, world.max_steps))
        value = number(world.table.start_value(solution.values))
        text = (
            f"Optimal values, discounted by γ {number(world.gamma, 6)}. The start is worth {value}."
        )
        found = Preview(text, theme.MUTED, world=world, board=board)
    for warning in warnings(world):
        states = warning.states.tolist() if isinstance(world, GridWorld) else []
        cells = tuple(divmod(state, world.shape[1]) for state in states)  # type: ignore[attr-defined]
        return found._replace(message=sentence(warning.message), colour=theme.OLD, cells=cells)
    return found


class Editor(Page):
    def __init__(self, studio: "Studio", document: Document) -> None:
        super().__init__(studio)
        self.document = document
        self.preview: Background[Preview] = Background()

    def keys(self) -> list[Key]:
        return [
            Key("Ctrl+Z", "Undo", self.document.undo),
            Key("Ctrl+Y", "Redo", self.document.redo),
            Key("Ctrl+Shift+Z", "", self.document.redo),
            Key(
                "Ctrl+Shift+S", "Save under another name", partial(save_as, self.app, self.document)
            ),
            Key("L", "The level's name and rules", self.show_settings),
        ]

    def show_settings(self) -> None:
        self.app.show(level_form(self.app, self.document))

    def update(self, seconds: float) -> bool:
        level = self.document.level
        self.preview.drop_if_overtaken(2.0)
        return self.preview.follow(level, lambda: partial(preview_of, level))

    def close(self) -> None:
        self.preview.cancel()

    def draw_status(self, gui: Gui, rect: Rect) -> None:
        if (preview := self.preview.value) and self.preview.lag < 0.3:
            paragraph(gui.surface, preview.message, rect, 13, preview.colour)
        else:
            paragraph(gui.surface, "Solving…", rect, 13)

    def draw_bar(self, gui: Gui, rect: Rect) -> None:
        document, studio = self.document, self.studio
        box(gui.surface, rect, theme.PANEL, theme.RADIUS)
        row = rect.inflate(-22, -20)
        button(
            gui,
            cut(row, "left", 104, 8),
            "▶  Learn",
            partial(studio.switch, "Learn"),
            "primary",
            "E",
        )
        button(
            gui,
            cut(row, "left", 70, 8),
            "Undo",
            document.undo if document.can_undo else None,
            tip="Ctrl+Z",
        )
        button(
            gui,
            cut(row, "left", 70, 24),
            "Redo",
            document.redo if document.can_redo else None,
            tip="Ctrl+Y",
        )
        flip = partial(setattr, studio, "keep_learning", not studio.keep_learning)
        tip = "Block its route in the middle of a run, and watch it adapt."
        switch(
            gui,
            cut(row, "left", 264),
            "The agent keeps what it learned",
            studio.keep_learning,
            flip,
            tip,
        )
        other, first = cut(row, "right", 96, 8), cut(row, "right", 120)
        label = "Save a copy" if document.path and document.needs_file_name else "Save"
        button(gui, first, label, partial(save, self.app, document), tip="Ctrl+S", name="Save")
        button(gui, other, "Save as…", partial(save_as, self.app, document), tip="Ctrl+Shift+S")
