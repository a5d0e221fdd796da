"""An open level or lab: its header, its tabs, and its file, which may change at any time."""

from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.files.source import LevelError
from playground.levels.document import Document
from playground.levels.model import Level
from playground.presenters.roles import Role
from playground.simulation.setup import Tab
from playground.ui.kit.commands import Action, Command
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.widgets import command_button, tabs_width
from playground.ui.screens.common.exports import window_command
from playground.ui.screens.common.header import draw_rules, draw_title, header
from playground.ui.screens.common.layout import CARD, HEADER
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.recording import ask_for_lesson
from playground.ui.screens.edit.saving import confirm_leaving, save
from playground.ui.screens.pages import page_kind
from playground.ui.services import Screen, Services
from playground.ui.state.level_switch import LevelSwitch
from playground.ui.state.workspace import RUN_SCREENS, Workspace

PURPOSES = {
    "learn": "Watch an agent learn",
    "play": "Play the level yourself",
    "compare": "Race several agents",
    "edit": "Change the level",
    "policy": "Draw a policy",
}
WATCH_SECONDS = 0.5


class LevelScreen(Screen):
    """The screen of an open level or lab, which shows one of its pages under the header."""

    def __init__(self, services: Services, workspace: Workspace) -> None:
        super().__init__(services)
        self.workspace = workspace
        self._pages: dict[type[Page], Page] = {}
        self._watched = self.host.clock
        self.page = self._wanted_page()

    def switch(self, tab: Tab) -> None:
        """Show another tab. Leaving the editor builds the level, or reports its first problem."""
        show = partial(self.workspace.show, tab)
        if tab not in RUN_SCREENS:
            show()
        elif tab == "compare" and self.workspace.own_agents:  # which take a while to load
            self._rebuild(partial(self.host.wait_for, "Setting up", show, lambda _: None))
        else:
            self._rebuild(show)

    def commands(self) -> list[Command]:
        workspace, commands = self.workspace, self.page.commands() + self.present_commands()
        if self.presenting:
            return commands
        for number, tab in enumerate(workspace.screens, 1):
            name, keys = tab.title(), (f"Ctrl+{number}",)
            commands.append(Command(name, partial(self.switch, tab), keys, PURPOSES[tab]))
        if document := workspace.document:
            other = partial(self.switch, "edit" if workspace.screen in RUN_SCREENS else "learn")
            commands += [
                Command("Edit or Learn", other, ("E",), "Switch between Edit and Learn"),
                Command("Save", partial(save, self.host, document), ("Ctrl+S",), "Save the level"),
            ]
        return [*commands, *self._exports()]

    def present(self) -> None:
        """Enter or leave Present. A page that cannot be presented gives way to Learn."""

        def in_learn() -> None:
            self.workspace.show("learn")
            self.presenting = True

        if self.page.can_present:
            super().present()
        else:
            self._rebuild(in_learn)

    def update(self, seconds: float) -> bool:
        document = self.workspace.document
        if document and self.host.clock > self._watched + WATCH_SECONDS and not self.host.overlays:
            self._watched = self.host.clock
            if document.changed_on_disk():
                self._file_changed(document)
        if (page := self._wanted_page()) is not self.page:
            self.page.close()
            self.page = page
        self.presenting = page.presenting = self.presenting and page.can_present
        return page.update(seconds)

    def leave(self, then: Action) -> None:
        if (document := self.workspace.document) and document.differs_from_file():
            confirm_leaving(self.host, document, then)
        else:
            then()

    def close(self) -> None:
        self.page.close()
        self.workspace.close()

    def cell_size(self, rect: Rect, presenting: bool) -> float:
        return self.page.cell_size(rect, presenting)

    def draw(self, rect: Rect) -> None:
        if not self.presenting:
            line = cut(rect, "top", HEADER)
            self.host.paints.in_turn(self.gui, CARD, line, partial(self._draw_header, line.copy()))
            self._draw_trouble(rect)
        self.page.draw(rect)

    def _draw_header(self, rect: Rect) -> None:
        gui, workspace = self.gui, self.workspace
        line = header(self.services, rect, self._exports())
        names = [tab.title() for tab in workspace.screens] if workspace.screens[1:] else []
        row = cut(line, "right", tabs_width(gui, names) + (20 if line.width > 800 else 4), 6)
        for name in names:
            place, chosen = cut(row, "left", tabs_width(gui, [name])), workspace.screen.title()
            command_button(gui, place, name, "current" if name == chosen else "flat")
        if (document := workspace.document) and (document.dirty or document.file_error):
            spot = cut(line, "right", 72).center
            gui.canvas.text("Not saved", spot, sizes.SMALL, Role.OLD, "center")
        draw_title(
            self.services,
            line,
            workspace.title,
            origin.kind if (origin := self.services.navigate.origin) else "Levels",
        )
        draw_rules(gui, line, self.page.rules())

    def _draw_trouble(self, rect: Rect) -> None:
        """Say what is wrong with the level's file, if anything is, at the top of the rectangle."""
        canvas, document = self.gui.canvas, self.workspace.document
        if trouble := document and (document.file_error or document.draft_error):
            lines = min(4, len(canvas.wrapped(trouble, sizes.SMALL, rect.width - 24)))
            strip = cut(rect, "top", 6 + 17 * lines, 8)
            canvas.box(strip, canvas.theme.mix(Role.PANEL, Role.BAD, 0.2))
            canvas.paragraph(trouble, strip.inflate(-24, -4), colour=Role.TEXT)

    def _exports(self) -> list[Command]:
        def record() -> None:
            ask_for_lesson(self.services, self.workspace.setup)

        lesson = Command(
            "Add this screen to a lesson…", record, ("Ctrl+L",), "Add this screen to a lesson"
        )
        return [*self.page.exports(), window_command(self.services, self.workspace.stem), lesson]

    def _wanted_page(self) -> Page:
        kind = page_kind(self.workspace)
        if kind not in self._pages:
            self._pages[kind] = kind(self.services, self.workspace)
        return self._pages[kind]

    def _rebuild(self, then: Action) -> None:
        def build() -> LevelSwitch:
            return LevelSwitch(self.workspace, self.workspace.built())

        def finish(switch: LevelSwitch) -> None:
            for error in switch.finish():
                self.host.report(error)
            then()

        if self.workspace.outdated:
            self.host.wait_for("Building the level", build, finish)
        else:
            then()

    def _file_changed(self, document: Document) -> None:
        def reloaded(read: tuple[bytes, Level] | LevelError) -> None:
            document.reload(read)
            if not document.file_error:
                self.host.notices.say("The level was reloaded from its file")
                self._rebuild(lambda: None)

        document.ignore_change()
        reload = partial(self.host.wait_for, "Reading the level", document.read_again, reloaded)
        if document.dirty:
            text = "The file was changed outside this window, and you have unsaved edits here."
            choices = [("Keep my edits", None), ("Load the file", reload)]
            self.host.show(Dialog(self.host, "Which do you want?", text, choices))
        else:
            reload()
