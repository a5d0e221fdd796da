"""What an agent declares, and the parameters that most of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.memory import Memory, StateMap, Transition, Update
from playground.agents.policy import (
    epsilon_greedy,
    epsilon_greedy_policy,
    epsilon_greedy_probability,
    epsilon_now,
)
from playground.arrays import Floats, Ints, Point, available, constant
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

Defaults = Callable[[World, Mapping[str, object]], Settings]


class Mark(NamedTuple):
    """A value to light up on the board."""

    state: int
    action: int
    strength: float = 1.0
    label: str = ""


class ActiveFeatures(NamedTuple):
    """The features of the state that a linear agent has just updated."""

    spread: Floats  # per state: how far its value for the updated action moved
    indices: Ints
    values: Floats
    rectangles: Floats  # what they cover, in the world's coordinates


class Explanation(NamedTuple):
    """An agent's inner state, for people: one sentence, and marks on the board."""

    note: str = ""
    marks: Sequence[Mark] = ()


class FixedPolicy(NamedTuple):
    """A policy that does not learn, and what to call it."""

    label: str
    probabilities: Floats  # states x actions


@kernel
def table_value(memory: Memory[Any], state: int, point: Point, action: int) -> float:
    return float(memory.q[state, action])


def epsilon_greedy_on(q: Floats, memory: Memory[Any]) -> Floats:
    return epsilon_greedy_policy(q, memory.action_counts, epsilon_now(memory), memory.first_tie)


def step_sizes(certain: float, random: float) -> Defaults:
    """Where an action has several outcomes, it takes smaller steps and more of them to average."""

    def defaults(world: World, chosen: Mapping[str, object]) -> Settings:
        return {"alpha": random, "episodes": 5000} if world.is_random else {"alpha": certain}

    return defaults


USUAL_STEP_SIZES = step_sizes(certain=0.5, random=0.05)


def td_rule(future: str) -> str:
    """A one-step rule as text. {Braces} mark the value that changes, <angles> the future."""
    return f"{{Q(s,a)}} ← {{Q(s,a)}} + α [ r + γ <{future}> − {{Q(s,a)}} ]"


@dataclass(frozen=True, eq=False)
class Agent:
    """A learning rule, and all that the rest of the program may know about it."""

    name: str
    title: str
    summary: str
    rule: str
    learn: Callable[[Memory[Any], Transition, Generator], Update]
    parameters: tuple[Parameter, ...] = TABULAR
    # Defaults that depend on the world, or on the settings chosen so far.
    defaults: Defaults = USUAL_STEP_SIZES
    needs_next_action: bool = False
    needs_behaviour_probability: bool = False  # which takes time to work out
    explain: Callable[[Memory[Any], Transition, Update], Explanation] = lambda *_: Explanation()
    weakness: str = ""  # why it may fail to learn, if not for want of episodes

    # What it estimates: the action values of this policy, unless it has a fixed `target_policy`.
    estimates: Literal["optimal policy", "own policy", "behaviour policy"] = "optimal policy"
    target_policy: Callable[[Memory[Any]], FixedPolicy | None] = lambda memory: None

    # The policy that it acts by: one action, that action's probability, and every probability
    # given its Q-table (None if they are not known). One that never learns has a `policy_name`.
    act: Callable[[Memory[Any], int, Point, Generator], tuple[int, bool]] = epsilon_greedy
    probability: Callable[[Memory[Any], int, int], float] = epsilon_greedy_probability
    policy: Callable[[Floats, Memory[Any]], Floats] | None = epsilon_greedy_on
    policy_name: str = ""

    # What it keeps beside the Q-table: how that is made, moved from an old memory to the new one
    # of an edited level, and checked in a saved run that is at the given time of its episode.
    own_memory: Callable[[World, Settings], Any] = lambda world, settings: None
    transfer: Callable[[Memory[Any], Memory[Any], StateMap], None] = lambda *_: None
    is_sound: Callable[[Memory[Any], int], bool] = lambda memory, time: True

    # For agents whose values are not simply the table `memory.q`:
    value: Callable[[Memory[Any], int, Point, int], float] = table_value
    table: Callable[[Memory[Any]], Floats] = lambda memory: memory.q
    active_features: Callable[[World, Memory[Any], Transition, Update], ActiveFeatures] | None = (
        None
    )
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
