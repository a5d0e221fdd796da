"""What the gallery offers, each with a thumbnail. One broken file only spoils its own card."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.drawing.canvas import Canvas
from playground.drawing.grid_view import GridView
from playground.drawing.sketches import sketch_broken, sketch_fit, sketch_weights
from playground.drawing.view import View
from playground.drawing.views import view_for
from playground.experiments.reader import read_experiment
from playground.files.paths import bundled
from playground.levels.library import shipped_levels
from playground.levels.model import GridLevel
from playground.levels.reader import read_level
from playground.levels.rules import description_of
from playground.presenters.data import Board
from playground.simulation.registry import BAIRD, LABS
from playground.simulation.setup import AgentSetup, Setup
from playground.worlds.load import compile_level, load_world
from playground.worlds.registry import WORLDS

Painter = Callable[[Canvas, Rect], object]
Files = list[tuple[Path, int]]  # each with the time of its last change
TOPICS = {
    "Cliffs and mazes": ("cliff-walk", "cliff-walk-book", "windy", "dyna-maze"),
    "Small MDPs, as graphs": ("racing-car", "racing-car-lecture", "recycling-robot", "forest"),
    "Risk and discount": ("four-by-three", "bridge", "two-exits", "frozen-lake", "frozen-lake-8x8"),
    "Planning and prediction": ("small-gridworld", "jumps", "gambler", "random-walk"),
    "Harder for a learner": ("maximization-bias", "mountain-car"),
}


class Item(NamedTuple):
    title: str
    description: str
    paint: Painter
    opens: Setup | Path

    @property
    def broken(self) -> bool:
        return self.paint is sketch_broken


Sections = dict[str, list[Item]]


@cache
def shipped_item(name: str) -> Item:
    if name in WORLDS:
        world = WORLDS[name]()
        return Item(world.name, world.description, _bare(view_for(world)), Setup(level=name))
    return _level_item(bundled("levels") / f"{name}.yaml", 0)


def dated(paths: list[Path]) -> Files:
    found = []
    for path in paths:
        with suppress(OSError):
            found.append((path, path.stat().st_mtime_ns))
    return found


def levels(files: Files) -> Sections:
    others = [key for key in WORLDS if not any(key in names for names in TOPICS.values())]
    topics = TOPICS | ({"More worlds": tuple(others)} if others else {})
    shipped = {topic: list(map(shipped_item, names)) for topic, names in topics.items()}
    return {"Your levels": [_level_item(*file) for file in files]} | shipped


def studies(files: Files) -> Sections:
    labs = [
        Item(lab.title, lab.summary, _sketch(name), Setup(agents=(AgentSetup(agent=name),)))
        for name, lab in LABS.items()
    ]
    return {"Labs": labs, "Experiments": [_experiment_item(*file) for file in files]}


@lru_cache(512)
def _level_item(path: Path, changed: int) -> Item:
    try:
        level = read_level(path)
        view = GridView(level) if isinstance(level, GridLevel) else view_for(compile_level(level))
    except PlaygroundError as error:
        return _broken_item(path, error)
    return Item(level.name, description_of(level), _bare(view), path)


@lru_cache(512)
def _experiment_item(path: Path, changed: int) -> Item:
    try:
        experiment = read_experiment(path)
    except PlaygroundError as error:
        return _broken_item(path, error)
    design, paint = experiment.design, _sketch(experiment.design.lab)
    if design.level in (*(level.stem for level in shipped_levels()), *WORLDS):
        paint = _bare(view_for(load_world(design.level)))
    return Item(experiment.name, experiment.description, paint, path)


def _broken_item(path: Path, error: PlaygroundError) -> Item:
    return Item(path.name, without_path(path, error), sketch_broken, path)


def without_path(path: Path, error: PlaygroundError) -> str:
    return str(error).replace(f"{path}: ", "").replace(f"{path}:", "Line ")


def _bare(view: View) -> Painter:
    return partial(view.draw, board=Board(unlabelled=True))


def _sketch(lab: str | None) -> Painter:
    return sketch_weights if lab == BAIRD.name else sketch_fit
