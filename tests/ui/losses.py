"""The random tester's check that no frame loses an edit or a run."""

from typing import Any

from playground.levels.document import Document
from playground.levels.model import Level
from playground.levels.reader import read_level
from playground.ui.app import App
from playground.ui.screens.level import LevelScreen
from playground.ui.state.workspace import Workspace


class LossWatch:
    def __init__(self, app: App) -> None:
        self._app = app
        self._kept: list[Any] = []  # the runs that went to Recent during this frame
        self._runs: list[Any] = []
        self._edited: tuple[Document, Level] | None = None
        self._asked = False  # whether the user was being asked about the edits
        recent = app.navigation.gallery.services.recent
        keep = recent.keep

        def noting(run: Any, screen: Any, level_name: str) -> Any:
            self._kept.append(run)
            return keep(run, screen, level_name)

        recent.keep = noting  # type: ignore[method-assign]

    def before_frame(self) -> None:
        workspace = self._workspace()
        document = workspace.document if workspace else None
        self._edited = (
            (document, document.level) if document and document.differs_from_file() else None
        )
        self._asked = bool(self._app.host.overlays)
        self._runs, self._kept = self._runs_of(workspace), []

    def after_frame(self) -> None:
        workspace = self._workspace()
        for run in self._runs:
            held = run in self._runs_of(workspace) or run in self._kept
            assert held or not run.timeline.last or self._rerun(run), f"{run.title} was lost"
        if self._edited:
            document, level = self._edited
            if workspace and workspace.document is document:
                assert document.can_undo or document.can_redo or document.level == level, (
                    "an edit cannot be undone"
                )
                assert (
                    document.differs_from_file()
                    or not document.path
                    or read_level(document.path) == document.level
                )
            else:
                assert self._asked, "edits were left without a question"

    def _rerun(self, run: Any) -> bool:
        """A run that a rule's slider made, and the next move of that slider replaced."""
        page: Any = getattr(self._app.navigation.screen, "page", None)
        sliders = getattr(page, "sliders", None)
        return bool(
            sliders and not run.timeline.events and run.world.level != sliders.live.document.level
        )

    def _workspace(self) -> Workspace | None:
        screen = self._app.navigation.screen
        return screen.workspace if isinstance(screen, LevelScreen) else None

    @staticmethod
    def _runs_of(workspace: Workspace | None) -> list[Any]:
        runs = (workspace.learn, workspace.play, workspace.comparison) if workspace else ()
        return [run for run in runs if run]
