"""The screen that is showing, and the ways from a name, a file or a kept run to another.

Each screen but the first is imported when it is first opened, so that the window opens sooner.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

from pygame import Surface

from playground.experiments.reader import Experiment
from playground.levels import edits, graph_edits
from playground.levels.document import Document
from playground.levels.library import SUFFIXES
from playground.simulation.comparison import Comparison
from playground.simulation.setup import Setup
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.reader import Lesson
from playground.teaching.practice.scores import next_set
from playground.teaching.practice.skills import practice_lesson
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Choices, Dialog
from playground.ui.kit.file_dialog import OpenDialog
from playground.ui.kit.host import Host
from playground.ui.preferences import Preferences
from playground.ui.screens.gallery.screen import BOOK, LESSONS, LEVELS, PRACTICE, STUDIES, Gallery
from playground.ui.services import Screen, Services
from playground.ui.state.opening import open_file
from playground.ui.state.recent import KeptRun, RecentRuns
from playground.ui.state.workspace import Workspace


class Navigation:
    """The owner of the present screen, which opens others in its place."""

    def __init__(
        self,
        host: Host,
        recent: RecentRuns,
        preferences: Preferences,
        screenshot: Callable[[], Surface],
    ) -> None:
        self._host = host
        self._recent = recent
        self.screenshot = screenshot
        self._services = Services(host, self, recent, preferences)
        self.gallery = Gallery(self._services)
        self.screen: Screen = self.gallery
        self.origin: Screen | None = None  # the figure or the lesson whose run is on screen

    def commands(self) -> list[Command]:
        return [
            Command("Levels", self.home, ("Esc",), "Go back. Recent keeps the run"),
            Command(
                "Open…", self._ask_for_file, ("Ctrl+O",), "Open a level, lesson, run or experiment"
            ),
            Command("New level", self._new_level, ("Ctrl+N",), "Draw a grid of your own"),
            Command("New graph", self._new_graph, ("Ctrl+Shift+N",), "Draw any MDP as a graph"),
            Command("Drafts", self.offer_draft),
        ]

    def home(self) -> None:
        """Go back to a run's figure or lesson, or else to the first screen's tab for it."""
        from playground.ui.screens.experiment.screen import ExperimentScreen
        from playground.ui.screens.level import LevelScreen

        if origin := self.origin:
            origin.presenting = self.screen.presenting
            self._go(lambda: origin)
            return
        if isinstance(screen := self.screen, LevelScreen):
            self.gallery.tab = STUDIES if screen.workspace.is_lab else LEVELS
        elif isinstance(screen, ExperimentScreen):
            self.gallery.tab = BOOK if screen.is_of_the_book else STUDIES
        elif screen is not self.gallery:
            self.gallery.tab = LESSONS
        self._go(lambda: self.gallery)

    def show(self, found: Workspace | Experiment | Lesson) -> None:
        """Go to the screen of a level, an experiment or a lesson that has been read."""
        from playground.ui.screens.experiment.screen import ExperimentScreen
        from playground.ui.screens.lesson.screen import LessonScreen
        from playground.ui.screens.level import LevelScreen

        if isinstance(found, Experiment):
            self._go(partial(ExperimentScreen, self._services, found))
        elif isinstance(found, Lesson):
            if not found.shipped:
                self._services.recording = str(found.path.absolute())
            self._go(partial(LessonScreen, self._services, found))
        else:
            self._go(partial(LevelScreen, self._services, found))

    def show_run(self, workspace: Workspace) -> None:
        """Go to a run of the experiment or lesson on screen, from which `home` leads back."""
        origin = self.screen
        self.show(workspace)
        self.origin, self.screen.presenting = origin, origin.presenting

    def open(self, setup: Setup, running: bool = False) -> None:
        """Open what a setup describes, and start its run if `running` is set."""

        def show(workspace: Workspace) -> None:
            if running and workspace.learn:
                workspace.learn.playback.toggle()
            self.show(workspace)

        self._host.wait_for("Opening", partial(Workspace.open, setup, self._recent), show)

    def open_path(self, path: Path) -> None:
        """Open the file of a level, a saved run, an experiment or a lesson."""
        read = partial(open_file, path, self._recent)
        self._host.wait_for(f"Opening {path.name}", read, self.show)

    def edit_lesson(self, lesson: Lesson, index: int) -> None:
        """Go to the editor of a lesson's steps. For a shipped one, offer to make a copy."""
        from playground.teaching.lessons.editing import own_copy
        from playground.ui.screens.lecture.screen import LectureEditor

        if not lesson.shipped:
            self._go(partial(LectureEditor, self._services, lesson, index))
            return
        text = "This lesson comes with the program, and stays as it is. A copy of it will be yours."
        choices = (
            ("Edit a copy", lambda: self.edit_lesson(own_copy(lesson), index)),
            ("Cancel", None),
        )
        self._host.show(Dialog(self._host, "Edit a copy?", text, choices))

    def practise(self, skills: Sequence[str]) -> None:
        """Open a fresh set of questions on these skills."""
        from playground.ui.screens.practice import PracticeScreen

        asked = next_set(skills, rng := Random())

        def show(lesson: Lesson) -> None:
            self.gallery.part = PRACTICE
            self._go(partial(PracticeScreen, self._services, lesson, asked, skills))

        self._host.wait_for("Writing the questions", partial(practice_lesson, asked, rng), show)

    def bring_back(self, kept: KeptRun) -> None:
        """Show a kept run again, in the open level if it is of that level."""
        from playground.ui.screens.level import LevelScreen

        def elsewhere(run: Simulation | Comparison) -> Screen:
            self._recent.release(kept)
            workspace = Workspace.from_run(run, kept.setup.screen, self._recent, kept.level_name)
            return LevelScreen(self._services, workspace)

        def show(run: Simulation | Comparison) -> None:
            if isinstance(self.screen, LevelScreen) and self.screen.workspace.suits(run):
                self.screen.workspace.bring_back(kept, run)
            else:
                self._go(partial(elsewhere, run))

        self._host.wait_for("Bringing the run back", kept.reopened, show)

    def offer_draft(self) -> None:
        """Bring back the edits that a crash interrupted, or that were kept as a draft."""
        if document := Document.recover():

            def discard() -> None:
                document.discard()
                self.offer_draft()

            restore = partial(self._edit, document)
            text = f"Your edits to {document.level.name[:80]} were kept, but not saved."
            choices: Choices = [
                ("Bring them back", restore),
                ("Discard", discard),
                ("Later", document.set_aside),
            ]
            dialog = Dialog(self._host, "Unsaved edits", text, choices)
            dialog.lasting = True
            dialog.escape = document.set_aside
            self._host.show(dialog)

    def _go(self, screen: Callable[[], Screen]) -> None:
        """Change screen, once the present one agrees."""

        def change() -> None:
            new = screen()
            self.screen.close()
            for overlay in [overlay for overlay in self._host.overlays if not overlay.lasting]:
                overlay.dismiss()
            self.screen, self.origin = new, None
            self._host.gui.focus, self._host.gui.held, self._host.gui.pointing = "", None, False

        self.screen.leave(change)

    def _ask_for_file(self) -> None:
        title = "Open a level, lesson, run or experiment"
        self._host.show(OpenDialog(self._host, title, (*SUFFIXES, ".run"), self.open_path))

    def _new_level(self) -> None:
        self._edit(Document(edits.new_grid()))

    def _new_graph(self) -> None:
        self._edit(Document(graph_edits.blank_graph()))

    def _edit(self, document: Document) -> None:
        self.show(Workspace(self._recent, "", None, document))
