"""Opens the screen that a lesson's step shows, and performs the step's actions on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings, fitting
from playground.core.wording import shown, suggestion
from playground.files.paths import is_file
from playground.levels import edits
from playground.levels.layers import policy_layers
from playground.levels.library import name_in
from playground.levels.model import GraphLevel, GridLevel, Level
from playground.presenters.drawn_policy import evaluated, first_policy
from playground.runs.algorithm import FOREVER
from playground.runs.measures import known
from playground.simulation.comparison import Comparison
from playground.simulation.registry import DEFAULT_AGENT, LABS, METHODS
from playground.simulation.setup import AgentSetup, Setup, Tab
from playground.simulation.simulation import Simulation
from playground.simulation.suggestions import first_agent, load_level
from playground.teaching.lessons.model import LONGEST_RUN, Actions, Opening, RunLength
from playground.teaching.lessons.reader import is_lesson
from playground.worlds.load import compile_level, with_rules
from playground.worlds.world import World

NO_CODE = "a lesson never runs code"


@dataclass(frozen=True)
class Scene:
    """The screen of a lesson's step, with its world and its run. Policy and Edit have no run.

    `moved_from` is the step at which its latest moves began.
    """

    screen: Tab
    world: World
    run: Simulation | Comparison | None
    moved_from: int | None = None

    @cached_property
    def simulations(self) -> list[Simulation]:
        """The simulations that figures are read from. Policy and Edit use a planner's answer."""
        if self.run:
            return self.run.simulations if isinstance(self.run, Comparison) else [self.run]
        assert self.world.level
        planner = Simulation(self.world, "value-iteration")
        if self.screen == "policy":
            name = next(iter(policy_layers(self.world.level)), "uniform")
            planner = planner.restarted("policy-evaluation", policy=name)
        planner.algorithm.skip_to_end()
        return [planner]

    def copy(self) -> "Scene":
        """Return an independent scene at the same step."""
        if not self.run:
            return self
        twin = self.run.forked()
        twin.timeline.seek(self.run.timeline.run.steps)
        twin.playback.pause()
        return replace(self, run=twin)


def opened(opening: Opening, folder: Path, seed: int | None = None) -> Scene:
    """Return the scene that a step's `open` describes, with another seed if one is given.

    `folder` holds the lesson.
    """
    world = None if opening.level is None else _world(opening.level, folder)
    world = world and with_rules(world, opening.rules)
    screen = opening.screen or ("compare" if opening.agents else "learn")
    if world is None and (opening.agent not in LABS or screen != "learn" or opening.rules):
        raise PlaygroundError("open needs a `level`; name one")
    if screen in ("edit", "policy"):
        if not (world and world.level):
            raise PlaygroundError(f"the {screen} screen needs a level that has a file")
        return Scene(screen, world, None)
    if max((change.step for change in opening.changes), default=0) > LONGEST_RUN:
        raise PlaygroundError(f"a change is past the limit of {LONGEST_RUN:,} steps")
    agents = tuple(agent_of(opening, entry) for entry in _entries(opening, screen, world))
    if seed is not None:
        agents = tuple(_with_seed(agent, world, seed) for agent in agents)
    setup = Setup(
        level=world.level if world else None,
        agents=agents,
        changes=opening.changes,
        step=opening.step,
    )
    run = (Comparison if screen == "compare" else Simulation).open(setup, world)
    if isinstance(run, Comparison):  # which would get there only as frames pass
        run.playback.pause()
        run.playback.run_now(opening.step - run.timeline.run.steps)
    return Scene(screen, run.world, run)


def _with_seed(entry: AgentSetup, world: World | None, seed: int) -> AgentSetup:
    """Return the agent with this seed. A planner has none, and stays as it is."""
    method = (METHODS | LABS)[entry.agent]
    parameters = method.parameters(world or known(method.home)(), entry.settings)
    seeded = entry.settings | fitting(parameters, {"seed": seed})
    return entry.model_copy(update={"settings": seeded})


def _world(level: Any, folder: Path) -> World:
    if isinstance(level, dict):
        is_grid = "grid" in map(str.lower, level)
        return load_level(edits.validated(GridLevel if is_grid else GraphLevel, level))
    if not isinstance(level, str):
        raise PlaygroundError(f"level must be a name or a whole level, not {shown(level)}")
    if level.lower().startswith("gym:") and ":" in level[4:]:
        raise PlaygroundError(f"{NO_CODE}, and that level would import some")
    beside = (path for path in files_named(level, folder) if not is_lesson(path))
    return load_level(next(beside, name_in(folder, level)))


def files_named(level: str, folder: Path) -> list[Path]:
    """Return the files beside a lesson that a level's name could mean."""
    return list(filter(is_file, (folder / f"{level}{end}" for end in ("", ".yaml", ".yml"))))


def _entries(opening: Opening, screen: Tab, world: World | None) -> tuple[AgentSetup, ...]:
    if opening.agents and (screen != "compare" or opening.agent):
        raise PlaygroundError("`agents` is for the compare screen, and `agent` for the others")
    if screen == "compare":
        return opening.agents or (AgentSetup(agent=DEFAULT_AGENT), AgentSetup(agent="sarsa"))
    if screen == "play":
        return (AgentSetup(agent="random", settings={"driver": "keys"}),)
    return (AgentSetup(agent=opening.agent or (first_agent(world) if world else "")),)


def agent_of(opening: Opening, entry: AgentSetup) -> AgentSetup:
    """Return a built-in agent, with the opening's settings and then its own."""
    if (name := entry.agent.strip().lower()) not in METHODS | LABS:
        advice = NO_CODE if ".py" in name else suggestion(name, METHODS | LABS)
        raise PlaygroundError(f"there is no agent {shown(name)}; {advice}")
    return AgentSetup(agent=name, settings=by_name(opening.settings) | by_name(entry.settings))


def by_name(typed: dict[str, str]) -> Settings:
    """Return settings under their own names, however their keys were typed."""
    return {name.lower().replace("-", "_"): value for name, value in typed.items()}


def performed(before: Scene, actions: Actions) -> Scene:
    """Return the scene after these actions. The one before stays as it is."""
    scene = replace(before.copy(), moved_from=None)
    if actions.rules:
        scene = _with_world(scene, with_rules(scene.world, actions.rules))
    if actions.grid is not None:
        scene = _with_grid(scene, actions.grid)
    if actions.draw is not None or actions.improve:
        scene = _with_world(scene, compile_level(_drawn(scene, actions)))
    if not (actions.set or actions.moves or actions.run):
        return scene
    if not scene.run:
        raise PlaygroundError(f"the {scene.screen} screen has no agent to set, move or run")
    run = _with_settings(scene.run, by_name(actions.set))
    first = run.timeline.run.steps
    for move in actions.moves:
        _move(run, move)
    if actions.run:
        _run(run, actions.run)
    return Scene(scene.screen, run.world, run, first)


def _with_world(scene: Scene, world: World) -> Scene:
    """Return the scene in another world. A planner converges again, and a learner reruns."""
    run = scene.run and scene.run.in_level(world, keep_learning=False)
    if isinstance(run, Simulation) and isinstance(scene.run, Simulation):
        if not run.method.agent and not run.method.home:
            run.settle()
        elif not run.algorithm.driven_by_hand:
            run.run(steps=scene.run.steps)
    return Scene(scene.screen, world, run)


def _with_grid(scene: Scene, rows: Any) -> Scene:
    """Return the scene on another grid. A learner keeps what it knows, as when a wall moves."""
    if not isinstance(level := scene.world.level, GridLevel):
        raise PlaygroundError("`grid` is for a level that has one")
    world = compile_level(edits.validated(GridLevel, dict(level) | {"grid": rows}))
    if scene.run and scene.simulations[0].method.agent:
        lanes = [each.in_level(world) for each in scene.simulations]
        run = scene.run.replaced(lanes) if isinstance(scene.run, Comparison) else lanes[0]
        return Scene(scene.screen, world, run)
    return _with_world(scene, world)


def _drawn(scene: Scene, actions: Actions) -> Level:
    level = scene.world.level
    if scene.screen != "policy" or not level:
        raise PlaygroundError("draw and improve are for the policy screen")
    name = first_policy(level)
    if actions.draw is not None:
        level = edits.validated(type(level), dict(level) | {"policies": {name: actions.draw}})
    for _ in range(actions.improve):
        level = edits.set_actions(level, name, evaluated(level, name).improvement or {})
    return level


def _with_settings(run: Simulation | Comparison, settings: Settings) -> Simulation | Comparison:
    """Return the run with new settings. One that cannot change live starts it again."""
    if not settings:
        return run
    for lane in run.simulations if isinstance(run, Comparison) else [run]:
        lane.check_settings(settings)
    if isinstance(run, Comparison):
        return run.replaced([lane.restarted(**settings) for lane in run.simulations])
    if not run.changes_live(settings):
        return run.restarted(**settings)
    run.set(**settings)
    return run


def _move(run: Simulation | Comparison, move: str) -> None:
    if isinstance(run, Comparison) or not run.algorithm.moves:
        raise PlaygroundError("nobody moves by hand on this screen")
    if move not in (moves := list(run.algorithm.moves)):
        raise PlaygroundError(f"there is no move {shown(move)} here; {suggestion(move, moves)}")
    run.step(moves.index(move))


def _run(run: Simulation | Comparison, asked: RunLength) -> None:
    algorithm = run.timeline.run
    counts = asked.model_dump(exclude_none=True)
    unit = f"{algorithm.round_name.lower()}s"
    if len(counts) > 1 or not counts.keys() <= {"steps", unit}:
        raise PlaygroundError(f"run takes either steps or {unit} here")
    if not counts:
        (run.simulations[0] if isinstance(run, Comparison) else run).algorithm.check_ends()
    rounds = min(FOREVER, algorithm.rounds + counts.get(unit, FOREVER))
    run.playback.run_now(
        min(counts.get("steps", FOREVER), LONGEST_RUN + 1 - algorithm.steps), rounds
    )
    if algorithm.steps > LONGEST_RUN:
        raise PlaygroundError(f"the run is over the limit of {LONGEST_RUN:,} steps")
