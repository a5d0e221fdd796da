"""From a level and an agent to one sheet, or to a different one for each student."""

import itertools
from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from playground.agents.agent import Agent
from playground.agents.records import Transition
from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings
from playground.core.wording import counted, suggestion
from playground.simulation.registry import LABS, METHODS
from playground.simulation.simulation import Simulation
from playground.teaching.worksheets import sweeps, updates
from playground.teaching.worksheets.choosing import NO_FAULTS, Faults, StepChooser
from playground.teaching.worksheets.numbers import answer_decimals, rounded
from playground.teaching.worksheets.sheet import Sheet
from playground.teaching.worksheets.working import MONTE_CARLO, WorkedSteps
from playground.worlds.world import FiniteWorld, World

AGENTS = (*updates.RULES, *sweeps.RULES)
MOST_STATES, MOST_ACTIONS, LONGEST_SIDE = 225, 12, 25
PATIENCE = 50  # sheets in a row that repeat an earlier one, after which the search ends
EVALUATION_SWEEPS = 2  # of each policy, since nobody evaluates one to the end by hand
PLAIN_ACTING = {"exploration": "epsilon-greedy", "epsilon_decay": 1}
PLAIN_SETTINGS: dict[str, Settings] = {  # Monte Carlo's usual steps are too small to see by hand.
    "td": {"n": 1},
    "monte-carlo": PLAIN_ACTING | {"alpha": 0.5},
    "monte-carlo-prediction": {"alpha": 0.5},
}


class Worksheet(NamedTuple):
    """The variants of one exercise, with the world and the settings that they share."""

    world: FiniteWorld
    settings: Settings
    sheets: list[Sheet]
    random_values: bool
    title: str = ""  # in place of the level's name
    instructions: str = ""  # the teacher's own


def small_world(world: World) -> FiniteWorld:
    """Return the world if its table fits on paper, or else raise an error."""
    if not world.finite:
        raise PlaygroundError(f"{world.name} {world.why_no_table}; a worksheet needs a table")
    states, actions = world.q_shape
    side = max(world.shape or [0])
    if states > MOST_STATES or actions > MOST_ACTIONS or side > LONGEST_SIDE:
        raise PlaygroundError(
            f"{world.name} is too large for a worksheet, which takes {MOST_STATES} states, "
            f"{MOST_ACTIONS} actions in each, and {LONGEST_SIDE} cells a side at most"
        )
    return world.finite


def check_agent(name: str) -> None:
    """Raise an error unless there is a worksheet for the agent of this name."""
    if name in AGENTS:
        return
    if name in METHODS | LABS or ".py" in name.lower():
        raise PlaygroundError(
            f"{name} has no worksheet, which needs a built-in rule that can be followed by "
            f"hand in a table; use one of {', '.join(AGENTS)}"
        )
    raise PlaygroundError(f"there is no agent {name!r}; {suggestion(name, AGENTS)}")


def make_worksheet(
    world: FiniteWorld,
    agent: str,
    chosen: Settings,
    steps: int | Sequence[Transition],
    variants: int = 1,
    random_values: bool = False,
) -> Worksheet:
    """Return a worksheet of a teacher's `steps`, or of so many steps or sweeps.

    Variants differ in their steps. If that cannot make their answers differ, from each other's
    and from those of similar rules, each starts from random values of its own.
    """
    settings, method = _settings(world, agent, chosen), METHODS[agent]
    make: Callable[[int, bool], Sheet]
    if not method.agent:
        assert isinstance(steps, int)
        make = partial(sweeps.sweep_sheet, world, agent, method.title, settings, steps)
    elif isinstance(steps, int):
        make = _chosen_sheets(world, method.agent, settings, steps)
    else:
        make = partial(_given_sheet, world, method.agent, settings, steps)
    initial = next((name for name in chosen if name.startswith("initial")), "").replace("_", "-")
    if initial and random_values:
        raise PlaygroundError(f"give either {initial} or random-values")
    sampled = method.agent is not None and isinstance(steps, int)
    if not initial and not sampled and variants > 1:
        random_values = True
    first = range(min(variants, 5))
    if not (initial or random_values) and (alike := max(make(n, False).alike for n in first)):
        random_values = make(0, True).alike < alike
    sheets = _different(world, lambda index: make(index, random_values), variants)
    if len(sheets) < variants and not (initial or random_values):
        return make_worksheet(world, agent, chosen, steps, variants, random_values=True)
    if len(sheets) < variants:
        advice = f"leave out {initial}" if initial else "take more steps"
        found = counted(len(sheets), "sheet")
        raise PlaygroundError(f"found only {found} with different answers; {advice}")
    return Worksheet(world, settings, sheets, random_values)


def _chosen_sheets(
    world: FiniteWorld, agent: Agent[Any], settings: Settings, count: int
) -> Callable[[int, bool], Sheet]:
    """Return a maker of sheets whose steps are chosen anew for each index."""
    example = WorkedSteps(world, agent, settings, np.random.default_rng(0), True)
    chooser = StepChooser(world, example, count, answer_decimals(world))

    @cache
    def choose(index: int, random_values: bool) -> tuple[WorkedSteps, Faults]:
        rng = np.random.default_rng([settings["seed"], index, 1])
        begin = partial(WorkedSteps, world, agent, settings, rng, random_values)
        enough = choose(0, random_values)[1] if index else NO_FAULTS  # what the level allows
        return chooser.best(begin, Random(f"{settings['seed']} {index}"), enough)

    def make(index: int, random_values: bool) -> Sheet:
        working, faults = choose(index, random_values)
        sheet = updates.update_sheet(world, working, random_values, chosen=True)
        return sheet._replace(alike=faults.alike)

    return make


def _given_sheet(
    world: FiniteWorld,
    agent: Agent[Any],
    settings: Settings,
    steps: Sequence[Transition],
    index: int,
    random_values: bool,
) -> Sheet:
    """Return a sheet of the teacher's own steps."""
    if agent.name in MONTE_CARLO:
        _check_episodes(steps)
        settings = settings | {"max_steps": len(steps)}  # which is the room for one episode
    rng = np.random.default_rng([settings["seed"], index, 1])
    working = WorkedSteps(world, agent, settings, rng, random_values)
    for step in steps:
        working.learn(step)
    return updates.update_sheet(world, working, random_values, chosen=False)


def _check_episodes(steps: Sequence[Transition]) -> None:
    for number, (step, after) in enumerate(zip(steps, [*steps[1:], None], strict=True), 1):
        if not (step.terminated or (after and after.state == step.next_state)):
            raise PlaygroundError(
                f"Monte Carlo needs whole episodes, and step {number} neither ends one nor leads "
                "to the state of the next step"
            )


def _settings(world: FiniteWorld, agent: str, chosen: Settings) -> Settings:
    """Return a run's settings, which follow the printed rule whatever the level suggests."""
    if agent in updates.RULES:
        plain = PLAIN_SETTINGS.get(agent, PLAIN_ACTING)
        return Simulation(world, agent, **{"driver": "self", **plain, **chosen}).settings
    own = {name: value for name, value in chosen.items() if name != "seed"}
    if agent != "policy-iteration":
        own.setdefault("sweep", "synchronous")
    elif own.setdefault("evaluation_sweeps", EVALUATION_SWEEPS) == 0:
        raise PlaygroundError("on a worksheet, evaluation-sweeps must be 1 or more")
    usual = {"sweep": "in-place", "seed": chosen.get("seed", 0)}
    return usual | Simulation(world, agent, **own).settings


def _different(world: FiniteWorld, make: Callable[[int], Sheet], count: int) -> list[Sheet]:
    """Return up to `count` sheets, of which no two have the same new values."""
    sheets: dict[tuple[str, ...], Sheet] = {}
    decimals, latest, alike = answer_decimals(world), 0, make(0).alike
    for index in itertools.count():
        if len(sheets) == count or index > latest + PATIENCE:
            break
        sheet = make(index)
        answers = tuple(rounded(step["new"], decimals) for step in sheet.steps)
        useful = count == 1 or not (sheet.changes_nothing or sheet.alike > alike)
        if answers not in sheets and useful:
            sheets[answers], latest = sheet, index
    return list(sheets.values())
