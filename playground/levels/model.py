"""What a level file says. Each value is checked here, and how they fit together in `checks`."""

from itertools import chain, repeat
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from playground.core.wording import shown
from playground.files.fields import (
    AnyCase,
    Many,
    Misfit,
    Number,
    Pairs,
    Section,
    Text,
    Whole,
    is_empty,
    printable,
)
from playground.levels.arrows import plain_row

VERSION = 1
UNTITLED = "Untitled"
MAX_SIDE = 500
MAX_STATES = 10_000
MAX_STEPS = 10_000_000
MAX_EPISODES = 10_000_000
MAX_REWARD = 1e9
LONGEST_KEY = 20  # characters in the name of a key

FLOOR, START, WALL, GOAL, CLIFF, HOLE = ".S#GCH"


def _character(text: str) -> str:
    if len(text) != 1 or text.isspace() or not text.isprintable():
        raise ValueError(f"must be one visible character, not {shown(text)}")
    return text


def _name(text: str) -> str:
    if not text.strip() or "\n" in text or "\t" in text:
        raise ValueError("must be a name on one line, with no tabs")
    return printable(text)


def _key_name(text: str) -> str:
    if len(text) > LONGEST_KEY or set(text) & set("+,") or text.strip().lower() == "nothing":
        message = f"must name one key, in up to {LONGEST_KEY} characters with no + or comma, "
        raise ValueError(f"{message}not {shown(text)}; try `key` or `red key`")
    return " ".join(text.split())


Chance = Annotated[Number, Field(ge=0, le=1)]
Reward = Annotated[Number, Field(ge=-MAX_REWARD, le=MAX_REWARD)]
Coordinate = Annotated[Number, Field(ge=-1e9, le=1e9)]
Character = Annotated[str, AfterValidator(_character)]
Name = Annotated[str, AfterValidator(_name)]
KeyName = Annotated[Name, AfterValidator(_key_name)]


class Tile(Section):
    """The rules of one kind of cell: what it pays, and what happens next."""

    name_keys = ("to",)

    reward: Reward | None = None  # None pays the level's step_reward
    then: Annotated[Literal["stay", "end", "restart", "jump"], AnyCase] = "stay"
    to: Character | None = None
    when: Annotated[Literal["enter", "leave"], AnyCase] = "enter"
    slip: Chance | None = None  # of the moves that begin on it; None is the level's
    gives: KeyName | None = None  # the agent carries that key until the episode ends
    needs: KeyName | None = None  # the tile is a wall, unless the agent carries that key
    once: bool = False  # each cell fires once in an episode, and is floor after that


PLAIN = Tile.model_construct()
BUILT_IN = {
    FLOOR: PLAIN,
    "F": PLAIN,
    START: PLAIN,
    WALL: PLAIN,
    GOAL: Tile.model_construct(reward=0.0, then="end"),
    CLIFF: Tile.model_construct(reward=-100.0, then="end"),
    HOLE: Tile.model_construct(reward=0.0, then="end"),
}


def _one_value(typed: Any) -> Any:
    if isinstance(typed, list | dict):
        raise ValueError(f"must be one number or word, not {shown(typed)}")
    return "" if is_empty(typed) else str(typed)


OrNothing = BeforeValidator(lambda typed: {} if is_empty(typed) else typed)
TypedSettings = Annotated[Pairs[Name, Annotated[Text, BeforeValidator(_one_value)]], OrNothing]


class Suggestion(Section):
    """The agent and settings that a level is best watched with. Loading checks them."""

    agent: Annotated[Name, AnyCase] | None = None
    episodes: Annotated[Whole, Field(ge=1, le=MAX_EPISODES)] | None = None
    settings: TypedSettings = Field(default_factory=dict)
    agents: Pairs[Name, TypedSettings] = Field(default_factory=dict)


NO_SUGGESTION = Suggestion.model_construct()


class BaseLevel(Section):
    """The keys that grids and graphs share."""

    version: Annotated[Whole, Field(ge=1, le=VERSION)] = VERSION
    name: Text = UNTITLED
    description: Text = ""
    # The values that the description was written for, of those rules that have changed since.
    description_assumes: Pairs[Name, Number] = Field(default_factory=dict)
    gamma: Chance = 0.9
    max_steps: Annotated[Whole, Field(ge=1, le=MAX_STEPS)] | None = None
    suggest: Suggestion | None = None

    def step_limit(self, acting_states: int) -> int:
        return self.max_steps or usual_step_limit(acting_states)


def usual_step_limit(states: int) -> int:
    """Return the most steps of an episode, in a world of so many states that sets no limit."""
    return max(1000, 4 * states)


def _arrow_rows(typed: Any, info: Any) -> tuple[str, ...]:
    rows = typed.split("\n") if isinstance(typed, str) else typed
    if not isinstance(rows, list | tuple) or not all(isinstance(row, str) for row in rows):
        raise ValueError("must be rows of ^ > v <; write `|` and indent the rows below it")
    tiles = chain(info.data.get("grid", ()), repeat(""))
    return tuple(map(plain_row, filter(str.strip, rows), tiles))


class GridLevel(BaseLevel):
    """A level that is drawn as rows of tiles."""

    step_reward: Reward = -1.0
    bump_reward: Reward | None = None
    slip: Chance = 0.0
    wind: Many[Annotated[Whole, Field(ge=-MAX_SIDE, le=MAX_SIDE)]] = ()
    tiles: Pairs[Character, Tile] = Field(default_factory=dict)  # with built-in fields filled in
    grid: tuple[str, ...]
    policies: Pairs[Name, Annotated[tuple[str, ...], BeforeValidator(_arrow_rows)]] = Field(
        default_factory=dict
    )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.grid), len(self.grid[0])

    @property
    def characters(self) -> tuple[str, ...]:
        """The tiles that can be painted, the built-in ones first."""
        return tuple(BUILT_IN | self.tiles)

    def tile(self, char: str) -> Tile:
        return self.tiles.get(char) or BUILT_IN[char]

    def acts_on(self, char: str) -> bool:
        """Return whether an agent ever stands on this tile and picks an action."""
        tile = self.tile(char)
        return char != WALL and (tile.then == "stay" or tile.when == "leave")

    @field_validator("tiles")
    @classmethod
    def _overlay(cls, typed: dict[str, Tile]) -> dict[str, Tile]:
        if typed.get(WALL, PLAIN) != PLAIN:
            raise Misfit("is a wall, which is never entered; set bump_reward instead", WALL)
        tiles = {}
        for char, tile in typed.items():
            fields = tile.model_dump(exclude_unset=True)
            if tile.to:
                fields["to"] = tile.to.translate(_capitals(typed))
            tiles[char] = BUILT_IN.get(char, PLAIN).model_copy(update=fields)
        return tiles

    @field_validator("grid", mode="before")
    @classmethod
    def _rows(cls, typed: Any, info: Any) -> tuple[str, ...]:
        rows = (
            [row for row in typed.split("\n") if row.strip()] if isinstance(typed, str) else typed
        )
        if not isinstance(rows, list | tuple) or not rows:
            raise ValueError("has no rows; write `grid: |` and indent the rows below it")
        for index, row in enumerate(rows):
            if not isinstance(row, str) or not row.strip():
                raise Misfit("must be a row of tiles; write it as text in quotes", index)
        capitals = _capitals(info.data.get("tiles", {}))
        grid = tuple("".join(row.split()).translate(capitals) for row in rows)
        if max(len(grid), *map(len, grid)) > MAX_SIDE:
            size, limit = f"{len(grid)} x {max(map(len, grid))}", f"{MAX_SIDE} x {MAX_SIDE}"
            raise ValueError(f"has {size} cells, over the limit of {limit}; make it smaller")
        return grid


def _capitals(tiles: dict[str, Tile]) -> dict[int, str]:
    """Map each lower-case built-in tile to its capital, unless it is a tile of its own."""
    return {ord(char.lower()): char for char in BUILT_IN if char.lower() not in tiles}


class Branch(Section):
    """A branch is one outcome of an action in a graph."""

    name_keys = ("to",)

    to: Name
    p: Chance = 1.0
    reward: Reward = 0.0


def _pair(typed: Any) -> Any:
    if not isinstance(typed, list | tuple) or len(typed) != 2:
        raise ValueError("must be [x, y]: two numbers, with a decimal point and no decimal comma")
    return typed


Actions = Annotated[Pairs[Name, Many[Branch]], OrNothing]
# One action's name, or each action's probability.
Choice = Annotated[
    Pairs[Name, Chance], BeforeValidator(lambda c: {str(c): 1} if isinstance(c, str) else c)
]
Position = Annotated[tuple[Coordinate, Coordinate], BeforeValidator(_pair)]


OneOrMore = BeforeValidator(lambda typed: [typed] if isinstance(typed, str) else typed)


class GraphLevel(BaseLevel):
    """A level that lists its states, with their actions and outcomes."""

    name_keys = ("start",)

    start: Annotated[Many[Name], OneOrMore]  # each is equally likely
    states: Pairs[Name, Actions]
    layout: Pairs[Name, Position] = Field(default_factory=dict)
    policies: Pairs[Name, Annotated[Pairs[Name, Choice], OrNothing]] = Field(default_factory=dict)

    @field_validator("states", mode="before")
    @classmethod
    def _few_enough(cls, typed: Any) -> Any:
        if isinstance(typed, dict) and len(typed) > MAX_STATES:
            raise ValueError(
                f"has {len(typed):,} states, over the limit of {MAX_STATES:,}; use fewer"
            )
        return typed

    @field_validator("layout", mode="before")
    @classmethod
    def _placed(cls, typed: Any) -> Any:
        if isinstance(typed, dict):
            return {state: point for state, point in typed.items() if not is_empty(point)}
        return typed


Level: TypeAlias = GridLevel | GraphLevel
