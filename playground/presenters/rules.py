"""A level's rules in one line."""

from functools import lru_cache

from playground.core.wording import number, signed
from playground.levels.edits import ice_of, own_tile_name, stock_name
from playground.levels.layers import is_coin, key_words
from playground.levels.model import CLIFF, GOAL, HOLE, START, WALL, GridLevel, Tile
from playground.worlds.world import World

TILE_NAMES = {CLIFF: "A fall", HOLE: "A hole", GOAL: "The goal"}
PLACES = {CLIFF: "the cliff", HOLE: "a hole", GOAL: "the goal"}  # which show no letter
ITEM_NAMES: dict[str | None, str] = {"Key": "A key", "Door": "A door", "Coin": "A coin"}
EFFECTS = {
    "end": ", and the episode ends",
    "restart": ", and back to the start",
    "jump": ", and a jump",
    "stay": "",
}


@lru_cache(4)
def rules_of(world: World, gamma: float) -> str:
    """Return a world's rules in one line. A graph shows its rewards, so it gets its description."""
    rules = grid_rules(world.level) if isinstance(world.level, GridLevel) else world.description
    if world.max_steps == 1 and world.key:  # a bandit has nothing to discount
        return rules
    return f"{' '.join(rules.split())} γ\N{NO-BREAK SPACE}{number(gamma, 6)}".strip()


def grid_rules(level: GridLevel) -> str:
    """Return a grid's rewards, endings, slips and wind, in a short sentence each."""
    rules = [f"Each step {signed(level.step_reward)}"]
    if level.bump_reward is not None:
        rules.append(f"A bump {signed(level.bump_reward)}")
    present = set("".join(level.grid))
    for char in dict.fromkeys([CLIFF, HOLE, GOAL, *level.tiles]):
        tile = level.tile(char)
        if char not in present:
            continue
        if tile.reward is not None or tile.then != "stay" or tile.once:
            reward = signed(level.step_reward if tile.reward is None else tile.reward)
            name = TILE_NAMES.get(char) or ITEM_NAMES.get(stock_name(level, char))
            name = name or own_tile_name(level, char)
            name = f"Leaving {PLACES.get(char, char)}" if tile.when == "leave" else name
            often = " once" if tile.once else " every time" * is_coin(char, tile)
            rules.append(f"{name} {reward}{often}{EFFECTS[tile.then]}")
        if tile.needs:
            rules.append(
                f"{TILE_NAMES[GOAL] if char == GOAL else 'A door'} needs {key_words(tile.needs)}"
            )
    for char, tile in level.tiles.items():
        if char in present and tile.slip is not None:
            name = "ice" if char == ice_of(level) else char
            rules.append(f"On {name}, {number(100 * tile.slip)}% of moves slip sideways")
    if level.slip:
        others = "other " if any(level.tile(char).slip is not None for char in present) else ""
        rules.append(f"{number(100 * level.slip)}% of {others}moves slip sideways")
    if any(level.wind):
        rules.append("Wind pushes as marked")
    return ". ".join(rules) + "."


def tile_rules(level: GridLevel, char: str, tile: Tile) -> str:
    """Return what one tile does, in a few words."""
    if char == WALL:
        return "Blocks the way"
    parts = ["Episodes begin here"] if char == START else []
    parts += [f"needs {tile.needs}"] if tile.needs else []
    parts += [f"gives {tile.gives}"] if tile.gives else []
    if not parts or tile.reward is not None:
        parts.append(f"pays {signed(level.step_reward if tile.reward is None else tile.reward)}")
    if tile.once or is_coin(char, tile):
        parts[-1] += " once" if tile.once else " every time"
    if tile.then != "stay":
        parts.append(
            {"end": "ends", "restart": "restarts", "jump": f"jumps to {tile.to or '?'}"}[tile.then]
        )
        parts[-1] += " on leaving" if tile.when == "leave" else ""
    elif slip := (level.slip if tile.slip is None else tile.slip):
        parts.append(f"{number(100 * slip, 1)}% slip")
    text = ", ".join(parts)
    return text[0].upper() + text[1:]
