"""The parameters that most agents share, and the usual defaults of the step size."""

from collections.abc import Mapping
from dataclasses import replace

from playground.agents.agent import Defaults
from playground.agents.parts.exploration import STRATEGIES
from playground.core.parameters import Parameter, Settings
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
    "epsilon-greedy",
    "How it explores",
    choices=tuple(STRATEGIES),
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
EXPLORING_STARTS = Parameter(
    "exploring_starts",
    "Exploring starts",
    "off",
    "Begin each episode with a random action in a random state",
    choices=("on", "off"),
    live=False,
)


def has_exploring_starts(chosen: Mapping[str, object]) -> bool:
    """Return whether these settings begin each episode in a random state, with a random action."""
    return bool(EXPLORING_STARTS.value_in(chosen) == "on")


def step_sizes(certain: float, random: float) -> Defaults:
    """Return defaults with smaller steps, and more episodes, where outcomes are random."""

    def defaults(world: World, chosen: Mapping[str, object]) -> Settings:
        return {"alpha": random, "episodes": 5000} if world.is_random else {"alpha": certain}

    return defaults


USUAL_STEP_SIZES = step_sizes(certain=0.5, random=0.05)
