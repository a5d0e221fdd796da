"""The controls that a step can offer or point at, by name."""

from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.core.wording import shown, slug, suggestion
from playground.drawing.lesson_pictures.picture import PictureState
from playground.levels.model import GridLevel
from playground.levels.rules import level_rules
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.model import Actions, Ask
from playground.teaching.lessons.scene import Scene, by_name

RUN, STEP, MOVE, VIEWS, WALLS, KNOCK = "Run", "Step", "Move", "Views", "Walls", "Knock"
# The screen's commands of these names.
BUTTONS = ("Reset", "Start again", "Greedy run", "Many seeds", "Improve")
PARTS_TO_POINT_AT = {  # by screen
    "learn": ("Board", "Verdict", "Update", "Chart", "Timeline", "Speed", "Rules"),
    "compare": ("Board", "Chart", "Timeline", "Speed", "Rules"),
}


class Controls(NamedTuple):
    """The names of the commands, settings and rules that a step offers."""

    commands: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()


def available(scene: Scene | PictureState) -> Controls:
    """Return every control that a step could offer on this screen or picture."""
    if isinstance(scene, PictureState):
        return Controls(settings=tuple(scene.settings))
    level = scene.world.level
    rules = tuple(level_rules(level)) if level else ()
    if scene.screen != "learn":
        own = {
            "play": (MOVE, "Start again"),
            "compare": (RUN, STEP, "Reset", "Many seeds"),
            "policy": ("Improve",),
        }
        lanes = scene.simulations if scene.screen == "compare" else []
        shared = (
            p.name
            for lane in lanes[:1]
            for p in lane.parameters
            if all(p.name in o.settings for o in lanes)
        )
        return Controls(own.get(scene.screen, ()), tuple(shared), rules if lanes else ())
    simulation = scene.run
    assert isinstance(simulation, Simulation)
    commands = [RUN, STEP, VIEWS, "Reset"]
    if simulation.algorithm.moves:
        commands.append(MOVE)
    if isinstance(level, GridLevel) and not simulation.method.home:
        commands.append(WALLS)
    if scene.world.can_be_knocked:
        commands.append(KNOCK)
    if simulation.display.presenter.measurable:
        commands.append("Greedy run")
    return Controls(
        tuple(commands), tuple(simulation.settings), () if simulation.method.home else rules
    )


def offered(scene: Scene | PictureState, names: tuple[str, ...]) -> Controls:
    """Return the named controls. Letter case, hyphens, underscores and spaces do not matter."""
    known = available(scene)
    places = {slug(name): (kind, name) for kind in (2, 1, 0) for name in known[kind]}
    found: list[list[str]] = [[], [], []]
    for name in names:
        if slug(name) not in places:
            advice = suggestion(name, [each for kind in known for each in kind] or ["none"])
            raise PlaygroundError(f"this screen has no control {shown(name)}; {advice}")
        kind, exact = places[slug(name)]
        found[kind].append(exact)
    return Controls(*(tuple(dict.fromkeys(kind)) for kind in found))


def after_prediction(scene: Scene | PictureState, controls: Controls, ask: Ask) -> Controls:
    """Return a step's controls, with the timeline and with whatever its prediction changes."""
    then = ask.then or Actions()
    known = {slug(name) for kind in available(scene) for name in kind}
    by_hand = isinstance(scene, Scene) and scene.screen == "play"
    names = [*(name for kind in controls for name in kind), *then.set, *then.rules, *ask.across]
    names += [] if by_hand else [RUN]
    return offered(scene, tuple(name for name in names if slug(name) in known))


def pointed(scene: Scene, controls: Controls, name: str) -> str:
    """Return the exact name of a part or an offered control that a step points at."""
    known = [
        *PARTS_TO_POINT_AT.get(scene.screen, ("Board", "Rules")),
        *(each for kind in controls for each in kind),
    ]
    for each in known:
        if slug(each) == slug(name):
            return each
    raise PlaygroundError(f"this step shows no control {shown(name)}; {suggestion(name, known)}")


def check_within_reach(solution: Actions, scene: Scene | None, controls: Controls) -> None:
    """Raise an error unless the controls let a learner do what the solution does."""
    if scene and scene.screen == "edit":
        return
    needed = [*by_name(solution.set), *solution.rules]
    if solution.grid is not None:
        needed.append(WALLS)
    if solution.moves:
        needed.append(MOVE)
    if solution.run and STEP not in controls.commands:
        needed.append(RUN)
    if solution.improve:
        needed.append("Improve")
    there = {slug(name) for kind in controls for name in kind}
    for name in needed:
        if slug(name) not in there:
            raise PlaygroundError(
                f"the task cannot be met without {shown(name)}; add it to `controls`"
            )
