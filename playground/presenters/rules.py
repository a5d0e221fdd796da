"""A level's rules in one line."""

from functools import lru_cache

from playground.levels.model import CLIFF, GOAL, HOLE, GridLevel
from playground.wording import number, signed
from playground.worlds.grid import GridWorld
from playground.worlds.world import World

TILE_NAMES = {CLIFF: "A fall", HOLE: "A hole", GOAL: "The goal"}
EFFECTS = {
    "end": ", and the episode ends",
    "restart": ", and back to the start",
    "jump": ", and a jump",
    "stay": "",
}


@lru_cache(4)
def rules_of(world: World, gamma: float) -> str:
    """A graph shows its own rewards, so its description stands for them."""
    rules = grid_rules(world.level) if isinstance(world, GridWorld) else world.description
    return f"{' '.join(rules.split())} γ {number(gamma, 6)}".strip()


def grid_rules(level: GridLevel) -> str:
    rules = [f"Each step {signed(level.step_reward)}"]
    if level.bump_reward is not None:
        rules.append(f"A bump {signed(level.bump_reward)}")
    present = set("".join(level.grid))
    for char in dict.fromkeys([CLIFF, HOLE, GOAL, *level.tiles]):
        tile = level.tile(char)
        if char in present and (tile.reward is not None or tile.then != "stay"):
            reward = signed(level.step_reward if tile.reward is None else tile.reward)
            name = (
                f"Leaving {char}" if tile.when == "leave" else TILE_NAMES.get(char, f"Tile {char}")
            )
            rules.append(f"{name} {reward}{EFFECTS[tile.then]}")
    if level.slip:
        rules.append(f"{number(100 * level.slip, 0)}% of moves slip sideways")
    if any(level.wind):
        rules.append("Wind pushes as marked")
    return ". ".join(rules) + "."
