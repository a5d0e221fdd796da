"""A Setup describes a run in plain data, from which any screen opens at any step."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from playground.files.fields import Pairs, Section, Text
from playground.levels.model import GraphLevel, GridLevel

Tab = Literal["learn", "play", "compare", "edit", "policy"]  # of an open level


class AgentSetup(Section):
    """A learner, planner or lab with its settings. Those that are left out take their defaults."""

    agent: str = ""  # its name
    label: Text | None = None  # of its line in an experiment's figure
    settings: Pairs[str, Any] = Field(default_factory=dict)  # the seed is one of them


# In a file, an agent's name alone may stand for its entry.
NameOrEntry = BeforeValidator(lambda typed: {"agent": typed} if isinstance(typed, str) else typed)
AgentEntry = Annotated[AgentSetup, NameOrEntry]


class Change(Section):
    """A change that a person made at one step: to the settings, the next move or the level."""

    step: int
    settings: dict[str, Any] = Field(default_factory=dict)
    action: int | None = None  # the next move
    knock: float = 0.0  # its strength, from -1 to 1
    restarts: bool = False  # the episode is given up, and what was learned is kept
    level: str | GridLevel | GraphLevel | None = None  # on a restart, the level as it then was


class Setup(Section):
    """A level, the agents on it, the changes made to their run, and the step that is shown."""

    level: str | GridLevel | GraphLevel | None = None  # by name, or whole; a lab has its own
    rules: dict[str, Any] = Field(default_factory=dict)  # numbers in place of the level's own
    agents: tuple[AgentSetup, ...] = ()  # if none, those that the screen starts with
    screen: Tab = "learn"
    resume: str | None = None  # a saved run to go on from, in place of the level and the agent
    changes: tuple[Change, ...] = ()
    step: int = 0
    last_step: int = 0  # of the timeline, if it has been rewound
    view: str = ""

    def until(self, step: int) -> "Setup":
        """Return the setup at this step, without the changes that come later."""
        changes = tuple(change for change in self.changes if change.step <= step)
        return self.model_copy(update={"changes": changes, "step": step, "last_step": 0})
