"""An open level: its tabs, and its file, which may change at any time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from playground.agents.registry import AGENTS
from playground.drawing import theme
from playground.drawing.shapes import box
from playground.drawing.text import paragraph, wrapped, write
from playground.errors import PlaygroundError
from playground.levels.document import Document
from playground.levels.library import find_level
from playground.levels.model import GraphLevel, GridLevel
from playground.parameters import Settings
from playground.runs.run import Run
from playground.ui.compare.page import ComparePage, Entrant
from playground.ui.edit.graph import GraphEditor
from playground.ui.edit.grid import GridEditor
from playground.ui.edit.page import Editor
from playground.ui.edit.saving import confirm_leaving, save
from playground.ui.exports import screen_export
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.gui import Gui
from playground.ui.kit.header import header
from playground.ui.kit.keys import Key, family
from playground.ui.kit.layout import cut
from playground.ui.kit.widgets import tabs, tabs_width
from playground.ui.learn.activities import PLANNER_TITLES
from playground.ui.learn.page import LearnPage
from playground.ui.page import Page
from playground.ui.play import PlayPage
from playground.ui.scene import Scene
from playground.worlds.load import compile_level
from playground.worlds.world import FiniteWorld, World

if TYPE_CHECKING:
    from playground.ui.app import App

LEARN, PLAY, COMPARE, EDIT = "Learn", "Play", "Compare", "Edit"
EDITORS: dict[type, type[Editor]] = {GridLevel: GridEditor, GraphLevel: GraphEditor}
WATCH_SECONDS = 0.5


class Studio(Scene):
    """A world with no file has no `document`. A level that cannot run yet has no `world`."""

    def __init__(
        self, app: "App", name: str, world: World | None, document: Document | None
    ) -> None:
        super().__init__(app)
        self.name, self.world, self.document = name, world, document
        self.tabs = [LEARN, PLAY, COMPARE] + [EDIT] * bool(document)
        self.tab, self.pages = LEARN if world else EDIT, dict[str, Page]()
        self.own_agents: dict[str, str] = {}  # titles, by FILE.py:Class
        self.keep_learning = True
        self._built = document.level if document and world else None
        self._watched = app.clock

    @property
    def page(self) -> Page:
        editor = self.pages.get(EDIT)
        if self.document and editor and type(editor) is not EDITORS[type(self.document.level)]:
            self.pages.pop(EDIT).close()  # a reload, or its undoing, changed the kind of level
        if self.tab not in self.pages:
            self.pages[self.tab] = self._new_page()
        return self.pages[self.tab]

    @property
    def stem(self) -> str:
        """For the names of exported files."""
        if self.document and self.document.path:
            return self.document.path.stem
        return "".join(c if c.isalnum() else "-" for c in self.name) or "level"

    def learn(self, agent: str, chosen: Settings, run: Run | None = None) -> LearnPage:
        assert self.world
        page = self.pages[LEARN] = LearnPage(self, self.world, agent, chosen, run)
        if page.agent not in AGENTS | PLANNER_TITLES:
            self.own_agents[agent] = page.activity.title
        return page

    def agent_titles(self, planners: bool) -> dict[str, str]:
        """The agents that suit this world. Features need states that have a position."""
        placed, finite = self.world and self.world.bounds, isinstance(self.world, FiniteWorld)
        titles = {name: agent.title for name, agent in AGENTS.items() if placed or agent.tabular}
        return self.own_agents | titles | (PLANNER_TITLES if planners and finite else {})

    def command_name(self) -> str:
        """What the command line calls this level."""
        if self.document is None:
            return self.name
        path = self.document.path
        if path is None or self.document.dirty or self.document.file_error:
            raise PlaygroundError("no command repeats this run until the level is saved")
        try:
            return path.stem if find_level(path.stem).resolve() == path.resolve() else str(path)
        except PlaygroundError:
            return str(path)

    def switch(self, tab: str) -> None:
        """Leaving the editor builds the edited level, which fails with its first problem."""

        def arrive() -> None:
            self.tab = tab

        if tab == EDIT:
            arrive()
        else:
            self._rebuild(arrive)

    def keys(self) -> list[Key]:
        numbers = [f"Ctrl+{k + 1}" for k in range(len(self.tabs))]
        keys = family(
            numbers,
            f"Ctrl+1 to {len(numbers)}",
            ", ".join(self.tabs),
            lambda k: self.switch(self.tabs[k]),
        )
        if document := self.document:
            keys.append(
                Key(
                    "E",
                    "Switch between Edit and Learn",
                    lambda: self.switch(LEARN if self.tab == EDIT else EDIT),
                )
            )
            keys.append(Key("Ctrl+S", "Save the level", lambda: save(self.app, document)))
        return [*self.page.keys(), *keys]

    def update(self, seconds: float) -> bool:
        if (
            self.document
            and self.app.clock > self._watched + WATCH_SECONDS
            and not self.app.overlays
        ):
            self._watched = self.app.clock
            if self.document.changed_on_disk():
                self._file_changed(self.document)
        return self.page.update(seconds)

    def leave(self, then: Callable[[], object]) -> None:
        if self.document and self.document.dirty:
            confirm_leaving(self.app, self.document, then)
        else:
            then()

    def close(self) -> None:
        for page in self.pages.values():
            page.close()

    def draw(self, gui: Gui, rect: Rect) -> None:
        document, left, top = self.document, rect.centerx - tabs_width(self.tabs) // 2, rect.y
        title = document.level.name if document else self.world.name if self.world else ""
        exports = [*self.page.exports(), screen_export(self.app, self.stem)]
        line = header(self.app, rect, title, exports, left - rect.x - 104)
        tabs(gui, (left, top), self.tabs, self.tab, self.switch)
        if document and document.dirty:
            write(
                gui.surface,
                "Not saved",
                line.move(-8, 0).midright,
                theme.SMALL,
                theme.OLD,
                "midright",
            )
        if trouble := document and (document.file_error or document.draft_error):
            lines = min(4, len(wrapped(trouble, theme.SMALL, rect.width - 24)))
            strip = cut(rect, "top", 6 + 17 * lines, 8)
            box(gui.surface, strip, theme.mix(theme.PANEL, theme.BAD, 0.25))
            paragraph(gui.surface, trouble, strip.inflate(-24, -4), colour=theme.TEXT)
        self.page.draw(gui, rect)

    def _new_page(self) -> Page:
        if self.tab == EDIT and self.document:
            return EDITORS[type(self.document.level)](self, self.document)
        assert self.world
        if self.tab == PLAY:
            return PlayPage(self, self.world)
        if self.tab == COMPARE:
            return ComparePage(self, self.world, self._first_entrants())
        return self.learn(first_agent(self.world), {})

    def _first_entrants(self) -> list[Entrant]:
        if self.own_agents:
            return [(next(iter(self.own_agents)), {}), ("q-learning", {})]
        finite = isinstance(self.world, FiniteWorld)
        pair = ("q-learning", "sarsa") if finite else ("semi-gradient-sarsa", "q-learning")
        return [(name, {}) for name in pair]

    def _rebuild(self, then: Callable[[], object]) -> None:
        if not self.document or self.document.level == self._built:
            then()
            return
        level = self.document.level

        def adopt(world: World) -> None:
            self.world, self._built = world, level
            for tab, page in list(self.pages.items()):
                try:
                    page.adopt(world)
                except PlaygroundError as error:  # its agent does not suit the level any more
                    self.pages.pop(tab).close()
                    self.app.notices.say(str(error), bad=True)
            then()

        self.app.wait_for("Building the level", partial(compile_level, level), adopt)

    def _file_changed(self, document: Document) -> None:
        def read() -> None:
            with suppress(PlaygroundError):  # it shows as the document's `file_error`
                document.reload()

        def reloaded(_: None) -> None:
            if not document.file_error:
                self._rebuild(lambda: self.app.notices.say("The level was reloaded from its file"))

        reload = partial(self.app.wait_for, "Reading the level", read, reloaded)
        if document.dirty:
            document.ignore_change()
            text = "The file was changed outside this window, and you have unsaved edits here."
            self.app.show(
                Dialog(
                    self.app,
                    "Which do you want?",
                    text,
                    [("Keep my edits", None), ("Load the file", reload)],
                )
            )
        else:
            reload()


def first_agent(world: World) -> str:
    return "q-learning" if isinstance(world, FiniteWorld) else "semi-gradient-sarsa"
