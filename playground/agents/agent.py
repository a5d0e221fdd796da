"""What an agent declares, and the parameters that most of them share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.memory import Memory, Transition, Update
from playground.agents.policy import epsilon_greedy, epsilon_greedy_chance
from playground.arrays import Floats, Point, available, constant
from playground.kernels import kernel
from playground.parameters import Parameter, Settings
from playground.worlds.world import World

ALPHA = Parameter("alpha", "Step size", 0.5, "How far a value moves toward its target", symbol="α")
GAMMA = Parameter("gamma", "Discount", 0.9, "What a reward one step later is worth", symbol="γ")
EPSILON = Parameter("epsilon", "Exploration", 0.1, "The chance of a random action", symbol="ε")
EPSILON_DECAY = Parameter(
    "epsilon_decay", "Decay of ε", 1.0, "Multiplies epsilon after each episode", step=0
)
INITIAL_Q = Parameter(
    "initial_q", "Initial Q", 0.0, "What every value starts at", -1e9, 1e9, step=0, live=False
)
TIES = Parameter(
    "ties", "Ties", "random", "Which best action is taken", choices=("random", "first"), live=False
)
EXPLORING = (GAMMA, EPSILON, EPSILON_DECAY, INITIAL_Q, TIES)
TABULAR = (ALPHA, *EXPLORING)


class Mark(NamedTuple):
    """A value to light up on the board."""

    state: int
    action: int
    strength: float = 1.0
    label: str = ""


class Inside(NamedTuple):
    """An agent's inner state, for people: one sentence, and marks on the board."""

    note: str = ""
    marks: Sequence[Mark] = ()


@kernel
def table_value(memory: Memory[Any], state: int, point: Point, action: int) -> float:
    return float(memory.q[state, action])


def td_rule(future: str) -> str:
    """A one-step rule as text. {Braces} mark the value that changes, <angles> the future."""
    return f"{{Q(s,a)}} ← {{Q(s,a)}} + α [ r + γ <{future}> − {{Q(s,a)}} ]"


@dataclass(frozen=True, eq=False)
class Agent:
    name: str
    title: str
    summary: str
    rule: str
    learn: Callable[[Memory[Any], Transition, Generator], Update]
    parameters: tuple[Parameter, ...] = TABULAR
    # Whose values it learns: the best policy's, its own exploring policy's, or the driver's.
    learns: Literal["optimum", "own policy", "driver"] = "optimum"
    waits: bool = False  # for the next action, before it learns
    weighs: bool = False  # its steps by their `chance`, which takes time to work out
    own_memory: Callable[[World, Settings], Any] = lambda world, settings: None
    inside: Callable[[Memory[Any], Transition, Update], Inside] = lambda *_: Inside()
    act: Callable[[Memory[Any], int, Point, Generator], tuple[int, bool]] = epsilon_greedy
    chance: Callable[[Memory[Any], int, int], float] = epsilon_greedy_chance

    # For agents whose values are not simply the table `memory.q`:
    value: Callable[[Memory[Any], int, Point, int], float] = table_value
    table: Callable[[Memory[Any]], Floats] = lambda memory: memory.q
    fit: Callable[[Memory[Any]], None] | None = None  # slow work between episodes
    compiles: bool = True

    @property
    def tabular(self) -> bool:
        return self.value is table_value and self.fit is None

    def new_memory(self, world: World, settings: Settings) -> Memory[Any]:
        given: Settings = {parameter.name: parameter.default for parameter in TABULAR} | settings
        return Memory(
            q=np.where(available(world.action_counts), given["initial_q"], 0.0),
            action_counts=constant(world.action_counts),
            alpha=given["alpha"],
            gamma=given["gamma"],
            epsilon=given["epsilon"],
            epsilon_decay=given["epsilon_decay"],
            decayed=np.ones(1),
            first_tie=given["ties"] == "first",
            own=self.own_memory(world, given),
        )
