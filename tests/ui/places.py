"""The places that the random tester must reach, the way to each, and where the window is now."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from random import Random
from typing import Any

from playground.experiments.reader import shipped_experiments
from playground.levels.library import SHIPPED, shipped_levels
from playground.runs.saved import save_run
from playground.simulation.registry import LABS, METHODS
from playground.simulation.setup import AgentSetup, Setup, Tab
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.editing import own_copy
from playground.teaching.lessons.model import LessonStep
from playground.teaching.lessons.progress import ProgressKeeper, forget_answers
from playground.teaching.lessons.reader import (
    Lesson,
    read_lesson,
    shipped_challenges,
    shipped_lessons,
)
from playground.teaching.practice.skills import SKILLS
from playground.ui import screens
from playground.ui.app import App
from playground.ui.screens.gallery.screen import LESSONS, PARTS, TABS, Gallery
from playground.ui.services import Screen
from playground.worlds.load import load_world
from playground.worlds.registry import WORLDS
from playground.worlds.world import World
from tests.teaching.grading.submissions import Q_LEARNING

Place = tuple[str, str]  # its kind and its name, such as ("agent", "dqn")
Way = Callable[[App, Random], object]

GYM = "gym:FrozenLake-v1", "gym:Blackjack-v1", "gym:Acrobot-v1"
RUN_TABS: tuple[Tab, ...] = "learn", "learn", "play", "compare"
OWN_AGENT = "a user's own"
PAGES: dict[str, tuple[Tab, Sequence[str]]] = {
    "LearnPage": ("learn", ("cliff-walk", "key-and-door", "racing-car")),
    "ComparePage": ("compare", ("cliff-walk", "key-and-door", "bandit", "cartpole", "blackjack")),
    "PlayPage": ("play", ("cliff-walk", "key-and-door", "taxi", "blackjack", "car-rental")),
    "BanditPlayPage": ("play", ("bandit",)),
    "TimedPlayPage": ("play", ("cartpole", "mountain-car")),
    "GridEditor": ("edit", ("four-by-three", "key-and-door", "coin-loop", "windy", "jumps")),
    "GraphEditor": ("edit", ("racing-car", "recycling-robot", "forest")),
    "PolicyPage": ("policy", ("cliff-walk", "key-and-door", "racing-car", "gambler")),
}


@cache
def ways() -> dict[Place, Way]:
    """Return a way to every place. What is added to a registry or shipped joins them."""
    found: dict[Place, Way] = {}
    for level, world in _worlds().items():
        found["world", world.name] = partial(_to_world, level)
    for name in METHODS:
        found["agent", name] = partial(_to_agent, name)
    for name in LABS:
        found["agent", name] = partial(_to_lab, name)
    found["agent", OWN_AGENT] = _to_own_agent
    for path in shipped_experiments():
        found["experiment", path.stem] = partial(_to_file, path)
    steps: dict[Place, list[tuple[Lesson, int]]] = {}
    for lesson in _lessons():
        for index, step in enumerate(lesson.steps):
            for place in ("lesson", lesson.path.stem), *_places_in(step):
                steps.setdefault(place, []).append((lesson, index))
    found |= {place: partial(_to_step, choices) for place, choices in steps.items()}
    for skill in SKILLS:
        found["skill", skill] = partial(_to_skill, skill)
    for tab in (*TABS, *PARTS):
        found["first screen", tab] = partial(_to_gallery, tab)
    for name, (tab, levels) in PAGES.items():
        found["screen", name] = partial(_to_page, tab, levels)
    found["screen", "LectureEditor"] = _to_lecture_editor
    found["file", "a saved run"] = _to_saved_run
    return found


def every_place() -> set[Place]:
    """Return the places that have a way, and every kind of screen, whether or not it has one."""
    for module in walk_packages(screens.__path__, f"{screens.__name__}."):
        import_module(module.name)  # The window imports a screen only when it is first shown.
    kinds = {("screen", name) for name in _last_subclasses(Screen)}
    return {*ways(), *kinds, ("look", "light"), ("look", "dark"), ("look", "Present")}


def where(app: App) -> Iterator[Place]:
    """Yield the places that the window is at."""
    screen: Any = app.navigation.screen
    holder = getattr(screen, "shown", None) or screen
    yield from {
        ("screen", type(each).__name__) for each in (screen, getattr(holder, "page", screen))
    }
    yield "look", app.preferences.theme
    if screen.presenting:
        yield "look", "Present"
    if isinstance(screen, Gallery):
        yield "first screen", screen.tab
        if screen.tab == LESSONS:
            yield "first screen", screen.part
    if experiment := getattr(screen, "experiment", None):
        yield "experiment", experiment.path.stem
    if attempt := getattr(screen, "attempt", None):
        yield from _places_in(attempt.stage.step)
        if skills := getattr(screen.keeper, "skills", None):
            yield "skill", skills[attempt.stage.index]
        else:
            yield "lesson", screen.lesson.path.stem
    if (workspace := getattr(holder, "workspace", None)) and (run := workspace.run):
        yield "world", run.world.name
        for lane in getattr(run, "simulations", [run]):
            yield "agent", lane.method.name if lane.method.name in METHODS | LABS else OWN_AGENT
        if run.setup.resume:
            yield "file", "a saved run"


def _last_subclasses(kind: type) -> Iterator[str]:
    """Yield the names of the classes below this one from which no other is derived."""
    for each in kind.__subclasses__():
        yield from _last_subclasses(each) if each.__subclasses__() else [each.__name__]


def _places_in(step: LessonStep) -> Iterator[Place]:
    if step.picture:
        yield "picture", step.picture
    for kind in ("number", "cell", "action", "route", "curve", "choices") if step.ask else ():
        if getattr(step.ask, kind):
            yield "question", kind
    if step.task and step.task.score:
        yield "question", "scored task"


@cache
def _worlds() -> dict[str, World]:
    names = [SHIPPED + name for name in (*(path.stem for path in shipped_levels()), *WORLDS)]
    return {name: load_world(name) for name in (*names, *GYM)}


@cache
def _lessons() -> list[Lesson]:
    return [read_lesson(path) for path in shipped_lessons() + shipped_challenges()]


def _open(app: App, level: str | None, agent: str = "", tab: Tab = "learn") -> None:
    agents = (AgentSetup(agent=agent),) if agent else ()
    app.navigation.open(Setup(level=level, agents=agents, screen=tab), running=bool(agent))


def _to_world(level: str, app: App, rng: Random) -> None:
    suited = [name for name, method in METHODS.items() if not method.refusal(_worlds()[level])]
    tab = rng.choice(RUN_TABS)
    _open(app, level, rng.choice(["", rng.choice(suited)]) if tab == "learn" else "", tab)


def _to_agent(name: str, app: App, rng: Random) -> None:
    suited = [level for level, world in _worlds().items() if not METHODS[name].refusal(world)]
    _open(app, rng.choice(suited), name)


def _to_lab(name: str, app: App, rng: Random) -> None:
    _open(app, None, name)


def _to_own_agent(app: App, rng: Random) -> None:
    (file := app.host.folder / "mine.py").write_text(Q_LEARNING)
    _open(app, rng.choice(("cliff-walk", "key-and-door", "racing-car")), str(file))


def _to_file(path: Path, app: App, rng: Random) -> None:
    app.navigation.open_path(path)


def _to_saved_run(app: App, rng: Random) -> None:
    level, agent = rng.choice([("key-and-door", "sarsa"), ("bandit", "thompson"), ("taxi", "td")])
    simulation: Any = Simulation(level, agent)
    simulation.run(steps=50)
    save_run(simulation.algorithm, file := app.host.folder / "saved.run")
    app.navigation.open_path(file)


def _to_step(choices: Sequence[tuple[Lesson, int]], app: App, rng: Random) -> None:
    lesson, index = rng.choice(choices)
    if rng.random() < 0.5:
        forget_answers(lesson.path)
    ProgressKeeper(lesson).visit(index)
    app.navigation.open_path(lesson.path)


def _to_skill(skill: str, app: App, rng: Random) -> None:
    app.navigation.practise([skill])


def _to_gallery(tab: str, app: App, rng: Random) -> None:
    app.navigation.origin = None
    app.navigation.home()
    gallery = app.navigation.gallery
    gallery.tab, gallery.part = (LESSONS, tab) if tab in PARTS else (tab, gallery.part)


def _to_page(tab: Tab, levels: Sequence[str], app: App, rng: Random) -> None:
    _open(app, rng.choice(levels), "", tab)


def _to_lecture_editor(app: App, rng: Random) -> None:
    lesson = own_copy(rng.choice(_lessons()[:9]))  # The later lessons take long to check.
    app.navigation.edit_lesson(lesson, rng.randrange(len(lesson.steps)))
