"""The numbers of a level that can be tried at other values: slip, and the rewards."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from playground.levels import edits, graph_edits
from playground.levels.model import CLIFF, GOAL, HOLE, MAX_REWARD, GraphLevel, GridLevel, Level
from playground.levels.source import LevelError
from playground.parameters import Parameter
from playground.wording import shown, suggestion

SLIP = Parameter("slip", "Slip", 0.0, "How likely a move on a grid is to go sideways")
STEP_REWARD = Parameter(
    "step_reward", "Step reward", -1.0, "What a move on a grid pays", -MAX_REWARD, MAX_REWARD
)
GRID_RULES = SLIP, STEP_REWARD
TILE_NAMES: dict[str | None, str] = {GOAL: "Goal", CLIFF: "Cliff", HOLE: "Hole"}


class Rule(NamedTuple):
    name: str  # as a lesson or a flag has it
    label: str
    value: float
    set: Callable[[Any], Level]  # the level, with another value
    is_probability: bool = False


def level_rules(level: Level) -> dict[str, Rule]:
    rules = _grid_rules(level) if isinstance(level, GridLevel) else _graph_rules(level)
    return {rule.name: rule for rule in rules}


def find_rule(level: Level, name: str) -> Rule:
    rules = level_rules(level)
    if found := rules.get(name) or rules.get(name.lower().replace("-", "_")):
        return found
    if any(name == rule.name for rule in GRID_RULES):
        raise LevelError(f"{name.replace('_', '-')} applies to grids, and {level.name} is a graph")
    raise LevelError(f"this level has no rule {shown(name)}; {suggestion(name, rules)}")


def set_rules(level: Level, values: Mapping[str, object]) -> Level:
    for name, value in values.items():
        level = find_rule(level, name).set(value)
    return level


def _grid_rules(level: GridLevel) -> Iterator[Rule]:
    def set_tile(char: str, field: str, value: Any) -> Level:
        return edits.set_tile(level, char, **{field: value})

    for key in ("step_reward", "slip", "bump_reward"):
        if (value := getattr(level, key)) is not None:
            label = key.replace("_", " ").capitalize()
            yield Rule(key, label, value, partial(edits.set_key, level, key), key == "slip")
    present = set("".join(level.grid))
    names = {edits.ice_of(level): "Ice"} | TILE_NAMES
    for char in filter(present.__contains__, level.characters):
        for field in ("reward", "slip"):
            if (value := getattr(level.tile(char), field)) is not None:
                label = f"{names.get(char, f'Tile {char}')} {field}"
                yield Rule(
                    f"{char} {field}", label, value, partial(set_tile, char, field), field == "slip"
                )


def _graph_rules(level: GraphLevel) -> Iterator[Rule]:
    """An outcome is named `state, action, next state`, and a second of that name has a 2 more."""
    names: dict[str, int] = {}
    for state, actions in level.states.items():
        for action, branches in actions.items():
            for index, branch in enumerate(branches):
                name, label = f"{state}, {action}, {branch.to}", f"{state}, {action} → {branch.to}"
                if len(branches) == 1 and branch.to == state:
                    label = f"{state}, {action}"
                names[name] = names.get(name, 0) + 1
                again = f" {names[name]}" if names[name] > 1 else ""
                change = partial(graph_edits.set_reward, level, state, action, index)
                yield Rule(name + again, label + again, branch.reward, change)
