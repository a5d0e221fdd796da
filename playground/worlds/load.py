"""The functions that turn a level, or its name, into a world."""

import os
from collections.abc import Mapping
from dataclasses import replace

from playground.files.source import LevelError
from playground.levels.checks import each_problem
from playground.levels.library import bare_name, find_level, own_level
from playground.levels.model import GraphLevel, GridLevel, Level
from playground.levels.reader import level_of_dict, read_level
from playground.levels.rules import set_rules
from playground.worlds.from_gym import PREFIX, env_world, gym_world
from playground.worlds.graph import compile_graph
from playground.worlds.grid import compile_grid
from playground.worlds.registry import WORLDS
from playground.worlds.world import FiniteWorld, World


def load_world(level: object) -> World:
    """Return the world of a level, a dict, an environment or a name. A user's level comes first."""
    if isinstance(level, World):
        return level
    if isinstance(level, GridLevel | GraphLevel):
        return compile_level(level)
    if isinstance(level, Mapping):
        return compile_level(level_of_dict(level))
    if hasattr(level, "unwrapped") or hasattr(level, "P"):
        return env_world(level)
    if not isinstance(level, str | os.PathLike):
        raise LevelError(
            "a level is a name, a path, a dict or a Gymnasium environment, "
            f"not a {type(level).__name__}"
        )
    name = os.fspath(level)
    if not own_level(name):
        if make := WORLDS.get(bare_name(name).casefold()):
            return make()
        if name.casefold().startswith(PREFIX):
            return gym_world(name[len(PREFIX) :])
    return compile_level(read_level(find_level(name, WORLDS)))


def compile_level(level: Level) -> FiniteWorld:
    """Return the world of a level, or raise an error for its first problem."""
    for problem in each_problem(level):
        raise LevelError(problem.message)
    return compile_grid(level) if isinstance(level, GridLevel) else compile_graph(level)


def with_rules(world: World, rules: Mapping[str, object]) -> World:
    """Return the world of the same level with other numbers, named as in `levels.rules`."""
    if not rules:
        return world
    if world.level is None:
        name = next(iter(rules)).replace("_", "-")
        raise LevelError(f"{name} changes a level's rules, and {world.name} has no level file")
    return compile_edited(set_rules(world.level, rules), world)


def compile_edited(level: Level, before: World | None) -> FiniteWorld:
    """Compile an edited level, noting what kind of world its suggestions were written for."""
    world = compile_level(level)
    if before is None or before.suggest != world.suggest:
        return world
    was_random = before.is_random if before.was_random is None else before.was_random
    return replace(world, was_random=was_random)
