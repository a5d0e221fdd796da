"""The levels, labs and experiments on offer. A broken file spoils only its own card."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.drawing.grid_view import GridView
from playground.drawing.views import view_for
from playground.experiments.reader import (
    Experiment,
    book_order,
    read_experiment,
    shipped_experiments,
)
from playground.files.paths import bundled
from playground.levels.library import SHIPPED
from playground.levels.model import GridLevel
from playground.levels.reader import read_level
from playground.levels.rules import description_of
from playground.presenters.rules import grid_rules
from playground.simulation.registry import LABS
from playground.simulation.setup import AgentSetup, Setup
from playground.teaching.lessons.progress import Progress
from playground.ui.screens.gallery import thumbnails
from playground.ui.screens.gallery.sketches import LAB_SKETCHES, Painter, sketch_broken
from playground.worlds.load import compile_level
from playground.worlds.registry import WORLDS

Files = list[tuple[Path, int]]  # each with the time of its last change
TOPICS = {
    "Cliffs and mazes": ("cliff-walk", "cliff-walk-book", "windy", "dyna-maze"),
    "Slot machines, keys and coins": ("bandit", "key-and-door", "coin-loop"),
    "Small MDPs, as graphs": ("racing-car", "racing-car-lecture", "recycling-robot", "forest"),
    "Risk and discount": ("four-by-three", "bridge", "two-exits", "frozen-lake"),
    "Planning and prediction": (
        "small-gridworld",
        "jumps",
        "gambler",
        "random-walk",
        "random-walk-19",
    ),
    "Worlds with parts": ("blackjack", "taxi", "car-rental"),
    "Harder for a learner": ("frozen-lake-8x8", "maximization-bias", "mountain-car", "cartpole"),
}

CHAPTERS = {  # of Sutton and Barto's book
    2: "Multi-armed bandits",
    3: "Markov decision processes",
    4: "Dynamic programming",
    5: "Monte Carlo methods",
    6: "Temporal-difference learning",
    7: "n-step methods",
    8: "Planning and learning",
    9: "Prediction with approximation",
    10: "Control with approximation",
    11: "Off-policy approximation",
    12: "Eligibility traces",
}


class Standing(NamedTuple):
    """The learner's result in a lesson, a skill or a challenge, for the foot of its card."""

    words: str = ""
    marks: tuple[bool | None, ...] = ()  # earned, missed or not yet tried
    achieved: bool = False  # it is mastered, or par is met
    tip: str = ""


class Item(NamedTuple):
    """The content of one card, with what a click on it opens."""

    title: str
    description: str
    paint: Painter
    opens: Setup | Path | tuple[str, ...]  # or the skills to practise
    number: int | None = None  # in the course
    progress: Progress = Progress()
    standing: Standing | None = None

    @property
    def broken(self) -> bool:
        """Whether its file could not be read, in which case the description says why."""
        return self.paint is sketch_broken


Sections = dict[str, list[Item]]


def dated(paths: list[Path]) -> Files:
    """Return the files that still exist, each with the time of its last change."""
    found = []
    for path in paths:
        with suppress(OSError):
            found.append((path, path.stat().st_mtime_ns))
    return found


def levels(files: Files) -> Sections:
    """Return the user's levels in these files, and then the shipped ones by topic."""
    others = [key for key in WORLDS if not any(key in names for names in TOPICS.values())]
    topics = TOPICS | ({"More worlds": tuple(others)} if others else {})
    shipped = {topic: list(map(_shipped_item, names)) for topic, names in topics.items()}
    return {"Your levels": [_level_item(*file) for file in files]} | shipped


def studies(files: Files) -> Sections:
    """Return the labs, and the experiments in these files."""
    labs = [
        Item(lab.title, lab.summary, LAB_SKETCHES[name], Setup(agents=(AgentSetup(agent=name),)))
        for name, lab in LABS.items()
    ]
    shipped = shipped_experiments()
    own = [_experiment_item(*file) for file in files if file[0] not in shipped]
    others = [
        _experiment_item(*f) for f in files if f[0] in shipped and not _experiment(*f).design.book
    ]
    return {"Labs": labs, "Your experiments": own, "Experiments": others}


def book(files: Files) -> Sections:
    """Return the book's figures and examples among these shipped files, by chapter."""
    numbered = [found for file in files if (found := _experiment(*file)).design.book]
    sections: Sections = {}
    for found in sorted(numbered, key=lambda each: book_order(each.design.book)):
        chapter = book_order(found.design.book)[0]
        words, paint = f"{found.name}. {found.description}", thumbnails.of_figure(found.stem)
        item = Item(found.design.book.capitalize(), words, paint, found.path)
        sections.setdefault(f"{chapter}. {CHAPTERS[chapter]}", []).append(item)
    return sections


@lru_cache(512)
def _experiment(path: Path, changed: int) -> Experiment:
    return read_experiment(path)


@cache
def _shipped_item(name: str) -> Item:
    paint = thumbnails.of_shipped_level(name)
    if name in WORLDS:
        world = WORLDS[name]()
        return Item(world.name, world.description, paint, Setup(level=SHIPPED + name))
    return _level_item(bundled("levels") / f"{name}.yaml", 0)._replace(paint=paint)


@lru_cache(512)
def _level_item(path: Path, changed: int) -> Item:
    try:
        level = read_level(path)
        view = GridView(level) if isinstance(level, GridLevel) else view_for(compile_level(level))
    except PlaygroundError as error:
        return broken_item(path, error)
    words = description_of(level) or (grid_rules(level) if isinstance(level, GridLevel) else "")
    return Item(level.name, words, thumbnails.of_view(view), path)


@lru_cache(512)
def _experiment_item(path: Path, changed: int) -> Item:
    try:
        found = _experiment(path, changed)
    except PlaygroundError as error:
        return broken_item(path, error)
    paint = thumbnails.of_experiment(found.design, path.parent)
    return Item(found.name, found.description, paint, path)


def broken_item(path: Path, error: PlaygroundError) -> Item:
    """Return the card of a file that cannot be read, which says why."""
    reason = str(error).replace(f"{path}: ", "").replace(f"{path}:", "Line ")
    return Item(path.name, reason, sketch_broken, path)
