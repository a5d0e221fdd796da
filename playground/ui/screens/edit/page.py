"""The parts that the editors share: history, saving, and the live solution."""

from functools import partial

from pygame import Rect

from playground.core.tasks import Latest
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.levels.document import Document
from playground.levels.model import GridLevel
from playground.presenters.preview import Preview, preview_of
from playground.presenters.rules import grid_rules
from playground.ui.kit.commands import Command
from playground.ui.kit.widgets import command_button, switch
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.strip import middle, strip_row
from playground.ui.screens.edit.forms import level_form
from playground.ui.screens.edit.saving import save_as
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace

KEEP_TIP = "Block its route in the middle of a run, and watch it adapt. A planner starts again."


class DocumentPage(Page):
    """A page that changes the level."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        assert workspace.document
        self.document: Document = workspace.document
        self._rules: tuple[object, str] = None, ""

    def rules(self) -> str:
        if (level := self.document.level) is not self._rules[0]:
            rules = grid_rules(level) if isinstance(level, GridLevel) else ""
            self._rules = level, f"{rules} γ\N{NO-BREAK SPACE}{number(level.gamma, 6)}".strip()
        return self._rules[1]

    def commands(self) -> list[Command]:
        undo = self.document.undo if self.document.can_undo else None
        redo = self.document.redo if self.document.can_redo else None
        rename = partial(save_as, self.host, self.document)
        return [
            Command("Undo", undo, ("Ctrl+Z",), "Undo", repeats=True),
            Command("Redo", redo, ("Ctrl+Y", "Ctrl+Shift+Z"), "Redo", "Ctrl+Y", repeats=True),
            Command("Save as…", rename, ("Ctrl+Shift+S",), "Save under another name"),
            Command("Name and rules…", self._show_form, ("L",), "The level's name and rules"),
        ]

    def _show_form(self) -> None:
        self.host.show(level_form(self.host, self.document))

    def draw_strip(self, rect: Rect) -> None:
        """Draw the strip: the way to Learn, undo and redo, and saving."""
        gui, document, workspace = self.gui, self.document, self.workspace
        row = middle(strip_row(gui, rect))
        if not self.guide:
            command_button(gui, cut(row, "left", 96, 6), "Edit or Learn", "primary", "Learn")
        command_button(gui, cut(row, "left", 66, 6), "Undo")
        command_button(gui, cut(row, "left", 66, 24), "Redo")
        if self.guide:
            return
        if workspace.learn and workspace.learn.steps:
            flip = partial(setattr, workspace, "keep_learning", not workspace.keep_learning)
            label = "The agent keeps what it learned"
            switch(gui, cut(row, "left", 264), label, workspace.keep_learning, flip, KEEP_TIP)
        other, first = cut(row, "right", 96, 6), cut(row, "right", 120)
        label = "Save a copy" if document.path and document.needs_file_name else "Save"
        command_button(gui, first, "Save", label=label)
        command_button(gui, other, "Save as…")


class Editor(DocumentPage):
    """A page that changes the level, and shows the optimal values after each edit."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services, workspace)
        self.preview: Latest[Preview] = Latest(patience=2)

    def exports(self) -> list[Command]:
        preview = self.preview.value
        if not (self.preview.fresh and preview and preview.world and (board := preview.board)):
            return []
        return [self.picture_export("Board", preview.world, lambda: board, "Optimal values")]

    def update(self, seconds: float) -> bool:
        level = self.document.level
        busy = super().update(seconds)
        return busy | self.preview.follow(self.tasks, level, lambda: partial(preview_of, level))

    def draw_status(self, rect: Rect) -> None:
        """Say what the start is worth, or what is wrong with the level."""
        if self.mask.asking or self.mask.hidden:
            return
        if (preview := self.preview.value) and self.preview.lag < 0.3:
            self.gui.canvas.paragraph(preview.message, rect, sizes.LABEL, preview.colour)
        else:
            self.gui.canvas.paragraph("Solving…", rect, sizes.LABEL)
