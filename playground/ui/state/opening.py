"""Reads any file that the window can show, whichever kind it is."""

from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.experiments.reader import Experiment, is_experiment, read_experiment
from playground.simulation.setup import Setup
from playground.teaching.lessons.reader import Lesson, is_lesson, read_lesson
from playground.ui.state.recent import RecentRuns
from playground.ui.state.workspace import Workspace


def open_file(path: Path, recent: RecentRuns) -> Workspace | Experiment | Lesson:
    """Return the level, saved run, experiment or lesson that a file holds."""
    if path.suffix.lower() == ".run":
        return Workspace.open(Setup(resume=str(path)), recent)
    try:
        return Workspace.open(Setup(level=str(path)), recent)
    except PlaygroundError:
        if is_lesson(path):
            return read_lesson(path)
        if not is_experiment(path):
            raise
    return read_experiment(path)
