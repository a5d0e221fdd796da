"""Changes to a level. Each returns a new level, which may have `checks.problems` for now.

Values are given as typed text or as numbers. One that a file could not hold raises `LevelError`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ValidationError

from playground.core.wording import shown, with_decimal_point
from playground.files.fields import explain
from playground.files.source import LevelError
from playground.levels.arrows import ARROWS, NO_ARROW
from playground.levels.checks import Cell, misshapen
from playground.levels.layers import (
    COIN,
    PLUS,
    is_coin,
    layer_name,
    policy_cells,
    policy_entries,
    policy_layers,
    things_of,
)
from playground.levels.model import (
    BUILT_IN,
    FLOOR,
    GOAL,
    HOLE,
    MAX_SIDE,
    PLAIN,
    START,
    GraphLevel,
    GridLevel,
    Level,
    Tile,
)
from playground.levels.spelling import brief, number_text

Model = TypeVar("Model", bound=BaseModel)
AnyLevel = TypeVar("AnyLevel", bound=GridLevel | GraphLevel)
Typed = str | float | None  # None, or blank text, means the default
STOCK = {  # the editor's ready-made tiles, each with its usual character
    "Ice": ("I", Tile.model_construct(slip=2 / 3)),
    "Key": ("k", Tile.model_construct(gives="key")),
    "Door": ("D", Tile.model_construct(needs="key")),
    "Coin": (COIN, Tile.model_construct(reward=5.0, once=True)),
}


def blank_grid(rows: int, columns: int) -> GridLevel:
    """Return a grid of floor, with the start at the top left and the goal opposite."""
    check_size(rows, columns)
    level = paint(GridLevel(grid=(FLOOR * columns,) * rows), [(rows - 1, columns - 1)], GOAL)
    return paint(level, [(0, 0)], START)


def new_grid() -> GridLevel:
    """Return the editor's first grid, where a hole is worse than walking for ever."""
    return set_tile(set_tile(blank_grid(6, 10), GOAL, reward=10), HOLE, reward=-20)


def ice_of(level: GridLevel) -> str | None:
    """Return the first tile of the level's own that is slippery."""
    return next(
        (c for c, tile in level.tiles.items() if tile.slip and c not in (FLOOR, START)), None
    )


def stock_name(level: GridLevel, char: str) -> str | None:
    """Return which of the editor's ready-made tiles this one is like, if any."""
    tile = level.tile(char)
    if tile.slip and char == ice_of(level):
        return "Ice"
    if char in BUILT_IN or not (tile.needs or tile.gives or is_coin(char, tile)):
        return None
    return "Door" if tile.needs else "Key" if tile.gives else "Coin"


def own_tile_name(level: GridLevel, char: str) -> str:
    """Return what a level's own tile is called. As on the board, an ending is a goal or a trap."""
    tile = level.tile(char)
    kind = "Tile" if tile.then != "end" else "Trap" if (tile.reward or 0) < 0 else "Goal"
    return f"{kind} {char}"


def stock_char(level: GridLevel, name: str) -> str | None:
    """Return the first tile of the level's own that is like this ready-made one."""
    return next((char for char in level.tiles if stock_name(level, char) == name), None)


def with_stock(level: GridLevel, name: str) -> tuple[GridLevel, str]:
    """Return the level with one more ready-made tile, and its character. A door fits the key."""
    char, tile = STOCK[name]
    if char in level.characters:
        capitals = filter(str.isupper, map(chr, count(ord("I"))))
        char = next(each for each in capitals if each not in level.characters)
    keys = (each.gives or each.needs for each in level.tiles.values())
    fields: dict[Any, Any] = brief(tile)
    for field in fields.keys() & {"gives", "needs"}:
        fields[field] = next(filter(None, keys), fields[field])
    return set_tile(level, char, **fields), char


def lost_by_resizing(level: GridLevel, resized: GridLevel) -> list[str]:
    """Return which of the start and the goal the level had, and has no more."""
    before, after = set("".join(level.grid)), set("".join(resized.grid))
    return [name for char, name in ((START, "start"), (GOAL, "goal")) if char in before - after]


def check_size(rows: int, columns: int) -> None:
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE):
        raise LevelError(f"a grid has 1 to {MAX_SIDE} rows and columns, not {rows} x {columns}")


def resize(level: GridLevel, rows: int, columns: int) -> GridLevel:
    """Cut the grid, or add windless floor, at the bottom and the right."""
    check_size(rows, columns)

    def resized(lines: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(row[:columns].ljust(columns, FLOOR) for row in (lines + ("",) * rows)[:rows])

    policies = {name: resized(arrows) for name, arrows in level.policies.items()}
    wind = (level.wind + (0,) * columns)[:columns] if level.wind else ()
    return level.model_copy(
        update={"grid": resized(level.grid), "wind": wind, "policies": policies}
    )


def paint(level: GridLevel, cells: Iterable[Cell], char: str) -> GridLevel:
    """Put a tile on these cells. Those outside the grid are passed over, as in a drag."""
    if char not in level.characters:
        raise LevelError(f"there is no tile {shown(char)}; define it first")
    rows, columns = level.shape
    touched: dict[int, list[str]] = {}
    for row, column in cells:
        if 0 <= row < rows and 0 <= column < columns:
            if row not in touched:
                touched[row] = list(level.grid[row])
            touched[row][column] = char
    grid = ("".join(touched[row]) if row in touched else level.grid[row] for row in range(rows))
    return level.model_copy(update={"grid": tuple(grid)})


def line(start: Cell, end: Cell) -> list[Cell]:
    """Return the cells on a line, so that a drag leaves no gaps however fast the mouse moved."""
    down, right = end[0] - start[0], end[1] - start[1]
    steps = max(abs(down), abs(right), 1)
    shares = (step / steps for step in range(steps + 1))
    cells = ((start[0] + round(down * share), start[1] + round(right * share)) for share in shares)
    return list(dict.fromkeys(cells))


def rectangle(corner: Cell, opposite: Cell) -> list[Cell]:
    (top, bottom), (left, right) = map(sorted, zip(corner, opposite, strict=True))
    return [(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]


def flood(level: GridLevel, cell: Cell) -> list[Cell]:
    """Return the cells with the same tile that are joined to this one by their sides."""
    rows, columns = level.shape
    row, column = cell
    if not (0 <= row < rows and 0 <= column < columns):
        return []
    # In one string with a margin all round, a neighbour needs no test of its bounds.
    width, char = columns + 1, level.grid[row][column]
    unseen = [tile == char for tile in " ".join(level.grid) + " " * (width + 1)]
    region = [row * width + column]
    unseen[region[0]] = False
    for place in region:
        for neighbour in (place - width, place + 1, place + width, place - 1):
            if unseen[neighbour]:
                unseen[neighbour] = False
                region.append(neighbour)
    return [divmod(place, width) for place in region]


def set_key(level: AnyLevel, key: str, typed: Typed) -> AnyLevel:
    """Set the name, description, gamma, max_steps, step_reward, bump_reward, slip or wind."""
    value: Any = _stripped(typed) if key in ("name", "description", "wind") else typed_number(typed)
    if key == "wind" and value is not None:
        value = re.split(r"\s*,\s*|\s+", str(value).strip("[], ")) if value != "[]" else None
    rewritten: dict[str, Any] = {"description_assumes": {}} if key == "description" else {}
    changed = validated(type(level), dict(level) | {key: value} | rewritten)
    if isinstance(changed, GridLevel) and (problem := misshapen(changed)):
        raise LevelError(problem.message)
    return changed


def key_text(model: BaseModel, key: str) -> str:
    """Return a key of a level, tile or outcome, as text that sets the same value again."""
    value = getattr(model, key)
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return number_text(value) if isinstance(value, int | float) else value or ""


def set_tile(level: GridLevel, char: str, **fields: Typed) -> GridLevel:
    """Define a tile, or change one of its fields. Ceasing to jump drops `to`."""
    typed: dict[Any, Any] = brief(level.tiles.get(char) or BUILT_IN.get(char, PLAIN), char)
    typed |= {
        k: typed_number(value) if k in ("reward", "slip") else _stripped(value)
        for k, value in fields.items()
    }
    if "then" in fields and "to" not in fields and str(typed["then"]).lower() != "jump":
        typed["to"] = None
    return validated(GridLevel, dict(level) | {"tiles": level.tiles | {char: typed}})


def remove_tile(level: GridLevel, char: str) -> GridLevel:
    """Remove a tile. A built-in one goes back to what it was, and any other becomes floor."""
    tiles = {other: tile for other, tile in level.tiles.items() if other != char}
    if char in BUILT_IN:
        return level.model_copy(update={"tiles": tiles})
    for other, tile in tiles.items():
        if tile.to == char:
            tiles[other] = tile.model_copy(update={"to": None})
    grid = tuple(row.replace(char, FLOOR) for row in level.grid)
    return level.model_copy(update={"tiles": tiles, "grid": grid})


def set_actions(level: AnyLevel, name: str, actions: Mapping[int, int | None]) -> AnyLevel:
    """Set a policy's actions by number, making it if it is new. None stands for evenly."""
    if isinstance(level, GridLevel):
        return with_policies(level, level.policies | _arrow_rows(level, name, actions))
    assert isinstance(level, GraphLevel)
    states, policy = list(level.states), dict(level.policies.get(name, {}))
    for state, action in actions.items():
        if action is None:
            policy.pop(states[state], None)
        else:
            policy[states[state]] = {list(level.states[states[state]])[action]: 1.0}
    return with_policies(level, {**level.policies, name: policy})


def _arrow_rows(
    level: GridLevel, name: str, actions: Mapping[int, int | None]
) -> dict[str, tuple[str, ...]]:
    """Return the new rows of a policy. Each layer in which an action is set gets its own."""
    (rows, columns), things = level.shape, things_of(level)
    cells, entries = list(policy_cells(level, name)), policy_layers(level).get(name, {})
    for state, action in actions.items():
        cells[state] = NO_ARROW if action is None else ARROWS[action]
    lines = ["".join(cells[first : first + columns]) for first in range(0, len(cells), columns)]
    if not things:
        return {name: tuple(lines)}
    return {
        entries.get(layer, name + PLUS + layer_name(layer, things)): tuple(
            lines[layer * rows : (layer + 1) * rows]
        )
        for layer in sorted({state // (rows * columns) for state in actions})
    }


def with_policies(level: AnyLevel, policies: Mapping[str, Any]) -> AnyLevel:
    """Return the level with these policies in place of its own."""
    changed = cast(AnyLevel, level.model_copy(update={"policies": dict(policies)}))
    return with_suggestions_updated(level, changed)


def rename_policy(level: AnyLevel, name: str, typed: str) -> AnyLevel:
    """Rename a policy, with its rows for single layers and the suggestions that name it."""
    new = typed.strip()
    if not new or not new.isprintable() or new.lower() in ("uniform", "optimal"):
        raise LevelError(f"a policy cannot be named {shown(new)}")
    if new != name and (new in level.policies or new in policy_layers(level)):
        raise LevelError(f"there is already a policy {shown(new)}")
    renamed = {entry: new + entry[len(name) :] for entry in policy_entries(level, name)}
    return with_policies(level, {renamed.get(k, k): v for k, v in level.policies.items()})


def policy_name_after(before: Level, after: Level, name: str) -> str | None:
    """Return what a policy is called after an edit, or None if the edit has deleted it.

    An action's name is a policy too: that of always taking it.
    """
    actions = _actions(before)
    policies = list(policy_layers(before))
    known = [*policies, *(action for names in actions.values() for action in names)]
    old = name if name in known else next((k for k in known if k.lower() == name.lower()), None)
    if old is None:  # it is built in
        return name
    if old in policies:
        found = [_name_after(old, policies, list(policy_layers(after)))]
    else:
        now = _actions(after)
        if any(old in names for names in now.values()):
            return name
        found = [_name_after(old, actions[s], now.get(s, ())) for s in actions if old in actions[s]]
    new = next(filter(None, found), None)
    return name if new == old else new


def with_suggestions_updated(before: Level, after: AnyLevel) -> AnyLevel:
    """Return the edited level, whose suggestions follow a policy that was renamed or deleted."""
    if not (suggest := after.suggest):
        return after

    def updated(settings: dict[str, str]) -> dict[str, str]:
        values = {
            key: policy_name_after(before, after, value.strip())
            if key.lower() == "policy"
            else value
            for key, value in settings.items()
        }
        return {key: value for key, value in values.items() if value is not None}

    agents = {name: updated(settings) for name, settings in suggest.agents.items()}
    suggest = suggest.model_copy(update={"settings": updated(suggest.settings), "agents": agents})
    return cast(AnyLevel, after.model_copy(update={"suggest": suggest}))


def _actions(level: Level) -> dict[str, list[str]]:
    states = level.states if isinstance(level, GraphLevel) else {}
    return {state: list(actions) for state, actions in states.items()}


def _name_after(name: str, before: Sequence[str], after: Sequence[str]) -> str | None:
    """Return the name if it is still listed, or else the new name that stands in its place."""
    if name in after:
        return name
    if len(before) == len(after) and (new := after[before.index(name)]) not in before:
        return new
    return None


def _stripped(typed: Typed) -> Typed:
    if isinstance(typed, str):
        return typed.strip() or None
    return typed


def typed_number(typed: Typed) -> Typed:
    """Return a typed number with a decimal point, since a keypad may have only a comma."""
    return _stripped(with_decimal_point(typed.strip()) if isinstance(typed, str) else typed)


def validated(model: type[Model], typed: dict[str, Any]) -> Model:
    """Return the typed values as a model, or raise an error that names the first fault."""
    try:
        return model.model_validate(typed)
    except ValidationError as error:
        raise LevelError(explain(error)[1]) from None
