"""From a name or a file to the scene that shows it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from playground.errors import PlaygroundError
from playground.experiments.reader import read_experiment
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


def open_level(
    app: "App",
    name: str,
    agent: str | None = None,
    chosen: Settings | None = None,
    running: bool = False,
) -> None:
    def read() -> tuple[World, Document | None]:
        try:
            path = find_level(name)
        except PlaygroundError:
            return load_world(name), None
        document = Document.open(path)
        return compile_level(document.level), document

    def studio(world: World, document: Document | None) -> Studio:
        scene = Studio(app, name, world, document)
        scene.learn(agent or first_agent(world), chosen or {}).player.playing = running
        return scene

    app.wait_for("Opening the level", read, lambda found: app.go(partial(studio, *found)))


def open_path(app: "App", path: Path) -> None:
    """A level, a saved run or an experiment."""
    if path.suffix.lower() == ".run":
        app.wait_for(
            "Opening the run",
            partial(load_run, path),
            lambda run: app.go(partial(_resumed, app, run)),
        )
        return
    try:
        experiment = read_experiment(path)
    except PlaygroundError:
        experiment = None
    if experiment and (experiment.design.level or experiment.design.lab):
        app.go(partial(ExperimentScene, app, experiment))
    else:
        open_level(app, str(path))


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
