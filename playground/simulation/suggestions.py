"""Reads what a level suggests: the agent to watch, how many episodes, and its settings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from playground.agents.deep.parts import SCHEDULE
from playground.agents.parts.settings import ALPHA, EPSILON, EPSILON_DECAY, has_exploring_starts
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter, Settings, fitting
from playground.core.wording import shown, suggestion
from playground.files.fields import COMMA, Keys
from playground.files.source import LevelError, Source, read_bytes
from playground.levels.checks import Problem
from playground.levels.library import find_level
from playground.runs.settings import EPISODES, agent_defaults
from playground.simulation.registry import DEFAULT_AGENT, METHODS, SETTINGS, Method
from playground.solvers.policies import POLICY, TARGET_POLICY, policy_names
from playground.worlds.load import load_world
from playground.worlds.world import World

OWN_KEYS = ("gamma", "max_steps")  # settings that a level states itself, and so never suggests
# These suggestions are dropped once a level is made stochastic, since it then needs a smaller step
# size and more episodes.
ONLY_IF_DETERMINISTIC = (ALPHA.name, EPISODES.name)


def first_agent(world: World) -> str:
    """Return the name of the agent that the window opens with."""
    return world.suggest.agent or DEFAULT_AGENT


def suggested(world: World, method: Method) -> Settings:
    """Return the level's settings for this method, over its general ones, `episodes` included."""
    suggest = world.suggest
    general = _by_name({EPISODES.name: suggest.episodes or ""} | suggest.settings)
    if method.agent and method.name != suggest.agent:
        general = _without(general, method.agent.keeps_defaults)
    own = (given for name, given in suggest.agents.items() if name.lower() == method.name)
    found = general | _by_name(next(own, {}))
    return _without(found, ONLY_IF_DETERMINISTIC) if world.made_random else found


def suggested_episodes(world: World, method: Method) -> int:
    """Return how many episodes the level suggests, or else the agent does."""
    usual = agent_defaults(world, method.agent, {}) if method.agent else {}
    return int(EPISODES.value_in(usual | suggested(world, method)))


def suggested_steps(world: World, method: Method, settings: Settings) -> int | None:
    """Return the length of the agent's schedule, if it has one and no episodes are suggested."""
    return None if EPISODES.name in suggested(world, method) else settings.get(SCHEDULE.name)


def with_suggestions(world: World, method: Method, chosen: Mapping[str, object]) -> Settings:
    """Return the chosen settings, and for the rest the suggestions that the method can use."""
    offered = suggested(world, method) if method.home is None else {}
    if EPSILON.name in chosen:  # a decay suits only the epsilon that it came with
        offered.pop(EPSILON_DECAY.name, None)
    if has_exploring_starts(chosen):  # what is suggested suits an agent that explores by epsilon
        offered = _without(offered, (ALPHA.name, EPSILON.name, EPSILON_DECAY.name))
    wanted = offered | dict(chosen)
    return fitting(method.parameters(world, wanted), wanted) | dict(chosen)


def load_level(level: object) -> World:
    """Load a world as `load_world` does, and check its suggestions against the agents."""
    world = load_world(level)
    if world is not level:
        check_suggestions(world, level if isinstance(level, str | Path) else None)
    return world


def check_suggestions(world: World, level: str | Path | None) -> None:
    """Raise an error for a faulty suggestion, with its line if `level` names the file."""
    for message, keys, _ in _problems(world):
        if level is None:
            raise LevelError(message)
        path = find_level(level)
        raise Source(read_bytes(path), str(path)).error(("suggest", *keys), message)


def _problems(world: World) -> Iterator[Problem]:
    """Yield the faults in a level's suggestions. Each check relies on the earlier ones."""
    suggest = world.suggest
    named: list[tuple[str, Keys]] = [(name, ("agents", name)) for name in suggest.agents]
    for name, keys in [(first_agent(world), ("agent",)), *named]:
        if name.lower() not in METHODS:
            yield Problem(f"there is no agent {shown(name)}; {suggestion(name, METHODS)}", keys)
    known = SETTINGS | {
        p.name: replace(p, choices=policy_names(world)) for p in (POLICY, TARGET_POLICY)
    }
    yield from _setting_problems(suggest.settings, known, ("settings",))
    for name, given in suggest.agents.items():
        yield from _setting_problems(given, SETTINGS | {EPISODES.name: EPISODES}, ("agents", name))
        method = METHODS[name.lower()]
        own = method.parameters(world, suggested(world, method))
        yield from _setting_problems(given, {p.name: p for p in (*own, EPISODES)}, ("agents", name))


def _setting_problems(
    given: Mapping[str, str], known: Mapping[str, Parameter], keys: Keys
) -> Iterator[Problem]:
    seen = set()
    for key, value in given.items():
        name, where = _name(key), (*keys, key)
        if name in seen:
            yield Problem(f"{name} is given twice; keep one", where)
        elif name in OWN_KEYS:
            yield Problem(f"{name} is a key of the level itself; move it out of suggest", where)
        elif name not in known:
            advice = COMMA if key.isdigit() else suggestion(name, known)
            yield Problem(f"there is no setting {shown(key)} here; {advice}", where)
        elif value:
            try:
                known[name].check(value)
            except PlaygroundError as error:
                yield Problem(str(error), where)
        seen.add(name)


def _name(key: str) -> str:
    return key.lower().replace("-", "_")


def _without(settings: Settings, names: tuple[str, ...]) -> Settings:
    return {name: value for name, value in settings.items() if name not in names}


def _by_name(given: Mapping[str, object]) -> Settings:
    return {_name(key): value for key, value in given.items() if value != ""}
