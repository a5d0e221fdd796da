"""From a name or a file to the scene that shows it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from playground.errors import PlaygroundError
from playground.experiments.reader import Experiment, is_experiment, read_experiment
from playground.levels import edits
from playground.levels.document import Document
from playground.levels.library import SUFFIXES, find_level
from playground.parameters import Settings
from playground.runs.run import Run
from playground.runs.saved import load_run
from playground.ui.experiment_scene import ExperimentScene
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.file_dialog import FileDialog
from playground.ui.studio import Studio, first_agent
from playground.worlds.load import compile_level, load_world
from playground.worlds.world import World

if TYPE_CHECKING:
    from playground.ui.app import App

Opened = tuple[World, Document | None]


def open_level(
    app: "App",
    name: str,
    agent: str | None = None,
    chosen: Settings | None = None,
    running: bool = False,
) -> None:
    show = partial(_show_level, app, name, agent=agent, chosen=chosen, running=running)
    app.wait_for("Opening the level", partial(_read_level, name), show)


def open_path(app: "App", path: Path, saved: bool = False) -> None:
    """A level, a saved run or an experiment. A run known to be `saved` may have any name."""

    def read() -> Opened | Run | Experiment:
        if saved or path.suffix.lower() == ".run":
            return load_run(path)
        try:
            return _read_level(str(path))
        except PlaygroundError:
            if not is_experiment(path):
                raise
        return read_experiment(path)

    def show(found: Opened | Run | Experiment) -> None:
        if isinstance(found, Run):
            app.go(partial(_resumed, app, found))
        elif isinstance(found, Experiment):
            app.go(partial(ExperimentScene, app, found))
        else:
            _show_level(app, str(path), found)

    app.wait_for(f"Opening {path.name}", read, show)


def _read_level(name: str) -> Opened:
    try:
        path = find_level(name)
    except PlaygroundError:
        return load_world(name), None
    document = Document.open(path)
    return compile_level(document.level), document


def _show_level(
    app: "App",
    name: str,
    opened: Opened,
    agent: str | None = None,
    chosen: Settings | None = None,
    running: bool = False,
) -> None:
    def studio() -> Studio:
        scene = Studio(app, name, *opened)
        scene.learn(agent or first_agent(opened[0]), chosen or {}).player.playing = running
        return scene

    app.go(studio)


def ask_for_file(app: "App") -> None:
    title = "Open a level, run or experiment"
    app.show(FileDialog(app, title, (*SUFFIXES, ".run"), partial(open_path, app)))


def new_level(app: "App") -> None:
    app.go(lambda: Studio(app, "", None, Document(edits.blank_grid(6, 10))))


def offer_draft(app: "App") -> None:
    """Bring back the edits that a crash interrupted."""
    if document := Document.recover():

        def discard() -> None:
            document.discard()
            offer_draft(app)

        restore = partial(app.go, lambda: Studio(app, "", None, document))
        text = f"The window closed before your edits to {document.level.name[:80]} were saved."
        app.show(
            Dialog(
                app,
                "Unsaved edits",
                text,
                [("Bring them back", restore), ("Discard", discard), ("Later", None)],
            )
        )


def _resumed(app: "App", run: Run) -> Studio:
    level = getattr(run.world, "level", None)
    studio = Studio(app, run.world.name, run.world, Document(level) if level else None)
    studio.learn(run.agent.name, run.settings, run)
    return studio
