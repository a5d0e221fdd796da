"""What the gallery offers, each with a thumbnail. One broken file only spoils its own card."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import Rect, Surface

from playground.drawing import theme
from playground.drawing.board import Board
from playground.drawing.grid_view import GridView
from playground.drawing.sketches import sketch_broken, sketch_fit, sketch_weights
from playground.drawing.views import view_for
from playground.errors import PlaygroundError
from playground.experiments.reader import experiment_files, read_experiment
from playground.levels.library import saved_levels, shipped_levels
from playground.levels.model import GridLevel
from playground.levels.reader import read_level
from playground.ui.labs import prediction, triad
from playground.ui.opening import open_level, open_path
from playground.worlds.load import compile_level, load_world
from playground.worlds.mountain_car import MountainCar

if TYPE_CHECKING:
    from playground.ui.app import App

Painter = Callable[[Surface, Rect], object]
FIRST = ("cliff-walk", "racing-car", "frozen-lake", "windy", "dyna-maze", "cliff-walk-book")


@dataclass
class Item:
    kind: str
    title: str
    description: str
    paint: Painter
    open: Callable[[], object]
    _pictures: dict[tuple[int, int], Surface] = field(default_factory=dict)

    @property
    def tip(self) -> str:
        """What may not fit on the card."""
        long = len(self.title) > 26 or len(self.description) > 90
        return f"{self.title}\n{self.description}" * long

    def picture(self, size: tuple[int, int]) -> Surface:
        if size not in self._pictures:
            self._pictures = dict(list(self._pictures.items())[-1:]) | {size: Surface(size)}
            self._pictures[size].fill(theme.PANEL)
            self.paint(self._pictures[size], Rect((0, 0), size))
        return self._pictures[size]


def shipped_items(app: "App") -> list[Item]:
    order = (*FIRST, *(path.stem for path in shipped_levels()))
    items = [
        _level_item(app, path)
        for path in sorted(shipped_levels(), key=lambda p: order.index(p.stem))
    ]
    car = MountainCar()
    paint = partial(view_for(car).draw, board=Board())
    items.insert(
        4,
        Item("Levels", car.name, car.description, paint, partial(open_level, app, "mountain-car")),
    )
    return items


def own_files() -> list[tuple[Path, int]]:
    """The user's files, and when each last changed."""
    found = []
    for path in saved_levels() + experiment_files():
        with suppress(OSError):
            found.append((path, path.stat().st_mtime_ns))
    return found


def own_items(app: "App") -> list[Item]:
    return [_level_item(app, path) for path in saved_levels()]


def study_items(app: "App") -> list[Item]:
    predict = partial(prediction.open_prediction, app)
    diverge = partial(app.go, partial(triad.TriadScene, app))
    return [
        Item("Labs", prediction.TITLE, prediction.SUMMARY, sketch_fit, predict),
        Item("Labs", triad.TITLE, triad.SUMMARY, sketch_weights, diverge),
        *(_experiment_item(app, path) for path in experiment_files()),
    ]


def _level_item(app: "App", path: Path) -> Item:
    show = partial(open_level, app, str(path))
    try:
        level = read_level(path)
        view = GridView(level) if isinstance(level, GridLevel) else view_for(compile_level(level))
    except PlaygroundError as error:
        return Item("Broken", path.name, _short(error, path), sketch_broken, show)
    return Item("Levels", level.name, level.description, partial(view.draw, board=Board()), show)


def _experiment_item(app: "App", path: Path) -> Item:
    try:
        experiment = read_experiment(path)
    except PlaygroundError as error:
        return Item(
            "Experiments",
            path.name,
            _short(error, path),
            sketch_broken,
            partial(read_experiment, path),
        )
    design = experiment.design
    paint: Painter = sketch_weights if design.lab == "baird" else sketch_fit
    if design.level in (*(level.stem for level in shipped_levels()), "mountain-car"):
        paint = partial(view_for(load_world(design.level)).draw, board=Board())
    show = partial(open_path, app, path)
    return Item("Experiments", experiment.name, experiment.description, paint, show)


def _short(error: PlaygroundError, path: Path) -> str:
    return str(error).replace(f"{path}: ", "").replace(f"{path}:", "Line ")
