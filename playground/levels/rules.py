"""The numbers of a level that can be tried at other values: slip, the rewards and `once`.

A level's description may quote them, so a change is noted, and then shown in its place.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from playground.core.parameters import Parameter
from playground.core.wording import number, shown, suggestion
from playground.files.source import LevelError
from playground.levels import edits, graph_edits
from playground.levels.checks import each_problem
from playground.levels.model import (
    BUILT_IN,
    CLIFF,
    GOAL,
    HOLE,
    MAX_REWARD,
    GraphLevel,
    GridLevel,
    Level,
    Tile,
)

SLIP = Parameter("slip", "Slip", 0.0, "How likely a move on a grid is to go sideways")
STEP_REWARD = Parameter(
    "step_reward", "Step reward", -1.0, "What a move on a grid pays", -MAX_REWARD, MAX_REWARD
)
GRID_RULES = SLIP, STEP_REWARD
TILE_NAMES: dict[str | None, str] = {GOAL: "Goal", CLIFF: "Cliff", HOLE: "Hole"}
MOST_LISTED = 3  # changes, in the place of a description


class Rule(NamedTuple):
    """A number in a level that a slider or a flag can change."""

    name: str  # as a lesson or a flag has it
    label: str
    value: float
    set: Callable[[Any], Level]  # the level, with another value
    is_probability: bool = False
    is_switch: bool = False  # it is 1 or 0, for on or off


def level_rules(level: Level) -> dict[str, Rule]:
    """Return the level's rules by name."""
    rules = _grid_rules(level) if isinstance(level, GridLevel) else _graph_rules(level)
    return {rule.name: rule for rule in rules}


def description_of(level: Level) -> str:
    """Return the level's description, or if its rules have changed since that, the changes."""
    if not (level.description and level.description_assumes):
        return level.description
    numbers, changes = _numbers(level), []
    for name, old in level.description_assumes.items():
        label, new = numbers.get(name, (name, None))
        if new is None:
            changes.append(f"{label} was {number(old, 6)}")
        elif new != old and name.endswith(" once") and isinstance(level, GridLevel):
            changes.append(f"{label} is {'on' if new else 'off'}")
        elif new != old:
            changes.append(f"{label} is {number(new, 6)} (was {number(old, 6)})")
    if len(changes) > MOST_LISTED:
        changes[MOST_LISTED:] = [f"and {len(changes) - MOST_LISTED:,} more"]
    return f"Changed rules: {'; '.join(changes)}." if changes else level.description


def with_changes_noted(before: Level, after: Level) -> Level:
    """Return the edited level, with the old value of each number that its description assumed."""
    if not after.description:
        return after
    now = {name: value for name, (_, value) in _numbers(after).items()}
    earlier = {name: value for name, (_, value) in _numbers(before).items() if name in now}
    assumed = earlier | after.description_assumes
    changed = {name: value for name, value in assumed.items() if value != now.get(name)}
    return after.model_copy(update={"description_assumes": changed})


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


def _numbers(level: Level) -> dict[str, tuple[str, float]]:
    """Return the label and the value of each rule, and of each probability of a graph, by name."""
    if isinstance(level, GridLevel):
        return {rule.name: (rule.label, rule.value) for rule in _grid_rules(level)}
    numbers = {}
    for name, label, (state, action, index) in _outcomes(level):
        branch = level.states[state][action][index]
        numbers[name] = f"the reward of {label}", branch.reward
        numbers[f"{name} p"] = f"the probability of {label}", branch.p
    return numbers


def _grid_rules(level: GridLevel) -> Iterator[Rule]:
    def set_key(key: str, value: Any) -> Level:
        return with_changes_noted(level, edits.set_key(level, key, value))

    def set_tile(char: str, field: str, value: Any) -> Level:
        return with_changes_noted(level, edits.set_tile(level, char, **{field: value}))

    def set_once(char: str, value: Any) -> Level:
        changed = set_tile(char, "once", value)
        for problem in each_problem(changed):
            raise LevelError(problem.message)
        return changed

    for key in ("step_reward", "slip", "bump_reward"):
        if (value := getattr(level, key)) is not None:
            label = key.replace("_", " ").capitalize()
            yield Rule(key, label, value, partial(set_key, key), key == "slip")
    present = set("".join(level.grid))
    names = {edits.stock_char(level, name): name for name in edits.STOCK} | TILE_NAMES
    for char in filter(present.__contains__, level.characters):
        name = names.get(char) or edits.own_tile_name(level, char)
        for field in ("reward", "slip"):
            if (value := getattr(level.tile(char), field)) is not None:
                label = f"{name} {field}"
                yield Rule(
                    f"{char} {field}", label, value, partial(set_tile, char, field), field == "slip"
                )
        tile = level.tile(char)
        if char not in BUILT_IN and (tile.once or _pays_at_each_visit(tile)):
            label = f"{name} only once"
            yield Rule(
                f"{char} once", label, float(tile.once), partial(set_once, char), False, True
            )


def _pays_at_each_visit(tile: Tile) -> bool:
    """Return whether a tile has a reward of its own, of either sign, and leaves the agent on it."""
    return tile.then == "stay" and tile.reward is not None


def _graph_rules(level: GraphLevel) -> Iterator[Rule]:
    def set_reward(state: str, action: str, index: int, value: Any) -> Level:
        return with_changes_noted(level, graph_edits.set_reward(level, state, action, index, value))

    for name, label, (state, action, index) in _outcomes(level):
        reward = level.states[state][action][index].reward
        yield Rule(name, label, reward, partial(set_reward, state, action, index))


def _outcomes(level: GraphLevel) -> Iterator[tuple[str, str, tuple[str, str, int]]]:
    """Yield each outcome's name, its label, and its state, action and index.

    An outcome is named `state, action, next state`, and a second of that name has a 2 more.
    """
    names: dict[str, int] = {}
    for state, actions in level.states.items():
        for action, branches in actions.items():
            for index, branch in enumerate(branches):
                name, label = f"{state}, {action}, {branch.to}", f"{state}, {action} → {branch.to}"
                if len(branches) == 1 and branch.to == state:
                    label = f"{state}, {action}"
                names[name] = names.get(name, 0) + 1
                again = f" {names[name]}" if names[name] > 1 else ""
                yield name + again, label + again, (state, action, index)
