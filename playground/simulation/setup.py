"""A Setup: plain data that opens any screen at any step."""

from typing import Any, Literal

from pydantic import Field

from playground.files.fields import Section
from playground.levels.model import GraphLevel, GridLevel

Screen = Literal["learn", "play", "compare", "edit", "policy"]


class AgentSetup(Section):
    """A learner, planner or lab. A setting that is left out comes from the level, or the agent."""

    name: str
    settings: dict[str, Any] = Field(default_factory=dict)  # the seed is one of them


class Change(Section):
    """What a person did at one step."""

    step: int
    settings: dict[str, Any] = Field(default_factory=dict)
    action: int | None = None  # the next move
    restarts: bool = False  # the episode is given up, and what was learned is kept
    level: GridLevel | GraphLevel | None = None  # on a restart, the level as it had been edited


class Setup(Section):
    """`model_dump(mode="json")` and `model_validate` turn it into JSON's types and back."""

    level: str | GridLevel | GraphLevel | None = None  # by name, or whole; a lab has its own
    rules: dict[str, Any] = Field(default_factory=dict)  # numbers in place of the level's own
    agents: tuple[AgentSetup, ...] = ()  # if none, those that the screen starts with
    screen: Screen = "learn"
    resume: str | None = None  # a saved run to go on from, in place of the level and the agent
    changes: tuple[Change, ...] = ()
    step: int = 0
    last_step: int = 0  # of the timeline, if it has been rewound
    view: str = ""
