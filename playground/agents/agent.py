"""What an agent declares, and the parameters that most of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.exploration import (
    STRATEGIES,
    UCB,
    explore,
    exploring_policy,
    exploring_probability,
)
from playground.agents.memory import SAMPLE_MEAN, Memory, StateMap, Transition, Update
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

# What an agent with a Q-table has besides.
TABULAR_ALPHA = replace(ALPHA, words=("1/n",), help=f"{ALPHA.help}; 1/n gives the sample mean")
EXPLORATION = Parameter(
    "exploration",
    "Strategy",
    STRATEGIES[0],
    "How it explores",
    choices=STRATEGIES,
    live=False,
    titles=(("epsilon-greedy", "ε-greedy"), ("ucb", "UCB")),
)
TEMPERATURE = Parameter(
    "temperature",
    "Temperature",
    1.0,
    "The higher, the more evenly softmax picks",
    1e-6,
    1e9,
    step=0,
    only_with=("exploration", "softmax"),
)
BONUS = Parameter(
    "bonus",
    "Bonus",
    2.0,
    "How much UCB favours actions that were seldom tried",
    0,
    1e9,
    step=0,
    only_with=("exploration", "ucb"),
)
STRATEGIC = (
    GAMMA,
    EXPLORATION,
    *(replace(p, only_with=("exploration", "epsilon-greedy")) for p in (EPSILON, EPSILON_DECAY)),
    TEMPERATURE,
    BONUS,
    INITIAL_Q,
    TIES,
)
TABULAR = (TABULAR_ALPHA, *STRATEGIC)

# Takes the settings chosen so far, among which `gamma` and `max_steps` always are, as numbers.
Defaults = Callable[[World, Mapping[str, Any]], Settings]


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


class GradientStep(NamedTuple):
    """Of one preference: new = old + alpha x discount x error x (1 - probability)."""

    old: float
    alpha: float
    discount: float
    error: float
    probability: float
    new: float


class FixedPolicy(NamedTuple):
    """A policy that does not learn, and what to call it."""

    label: str
    probabilities: Floats  # states x actions


@kernel
def table_value(memory: Memory[Any], state: int, point: Point, action: int) -> float:
    return float(memory.q[state, action])


@kernel
def state_value(memory: Memory[Any], state: int, point: Point, action: int) -> float:
    return float(memory.own.v[state])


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
    # The defaults that hold against what a level suggests for agents in general.
    keeps_defaults: tuple[str, ...] = ()
    needs_next_action: bool = False
    needs_behaviour_probability: bool = False  # which takes time to work out
    explain: Callable[[Memory[Any], Transition, Update], Explanation] = lambda *_: Explanation()
    weakness: str = ""  # why it may fail to learn, if not for want of episodes

    # What it learns. One that learns "v" or a "policy" has `state_values` in place of Q-values.
    learns: Literal["q", "v", "policy"] = "q"
    state_values: Callable[[Memory[Any]], Floats | None] = lambda memory: None
    gradient_step: Callable[[Memory[Any]], GradientStep] | None = None

    # Whose values it estimates, unless it has a fixed `target_policy`.
    estimates: Literal["optimal policy", "own policy", "behaviour policy"] = "optimal policy"
    target_policy: Callable[[Memory[Any]], FixedPolicy | None] = lambda memory: None

    # The policy that it acts by: one action, that action's probability, and every probability
    # given its Q-table (None if they are not known). One that never learns has a `policy_name`.
    act: Callable[[Memory[Any], int, Point, Generator], tuple[int, bool]] = explore
    probability: Callable[[Memory[Any], int, int], float] = exploring_probability
    policy: Callable[[Floats, Memory[Any]], Floats] | None = exploring_policy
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
    compiles: bool = True  # all do but a user's
    takes_gamma: bool = True

    @property
    def tabular(self) -> bool:
        return self.value is table_value and self.fit is None

    def new_memory(self, world: World, settings: Settings) -> Memory[Any]:
        given: Settings = {parameter.name: parameter.default for parameter in TABULAR} | settings
        own = {parameter.name: parameter for parameter in self.parameters}
        strategy = STRATEGIES.index(given["exploration"]) if "exploration" in own else 0
        states, width = world.q_shape
        alpha = given["alpha"]
        if alpha == "1/n":  # a driver shares the agent's settings, and may have no use for this one
            usual = own.get("alpha", ALPHA)
            alpha = SAMPLE_MEAN if usual.words else usual.default
        return Memory(
            q=np.where(available(world.action_counts), given["initial_q"], 0.0),
            action_counts=constant(world.action_counts),
            alpha=alpha,
            gamma=given["gamma"],
            epsilon=given["epsilon"],
            epsilon_decay=given["epsilon_decay"],
            decayed=np.ones(1),
            first_tie=given["ties"] == "first",
            strategy=strategy,
            temperature=given["temperature"],
            bonus=given["bonus"],
            tries=np.zeros((states if strategy == UCB else 0, width)),
            # Double Q-learning counts the updates of each of its two tables.
            updates=np.zeros((states if alpha == SAMPLE_MEAN else 0, 2 * width)),
            own=self.own_memory(world, given),
        )
