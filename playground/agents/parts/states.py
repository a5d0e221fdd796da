"""The states of the agents that keep a table of Q-values, or of state values."""

from typing import Generic, NamedTuple, TypeVar

from playground.core.arrays import Floats, Ints
from playground.core.parameters import Parameter, Settings

Extra = TypeVar("Extra")
SAMPLE_MEAN = -1.0  # stands for the step size 1/n


class QState(NamedTuple, Generic[Extra]):
    """The state of an agent that acts on Q-values."""

    q: Floats  # states x actions
    action_counts: Ints
    alpha: float  # or SAMPLE_MEAN
    gamma: float
    epsilon: float
    epsilon_decay: float
    decayed: Floats  # one number: the share of epsilon that decay has left
    first_tie: bool
    strategy: int | None  # of exploration
    temperature: float
    bonus: float
    tries: Floats  # per state and action, for upper confidence bounds; else empty
    updates: Floats  # per state and action, for the sample mean; else empty
    extra: Extra  # what only this agent keeps: traces, a model, weights


class VState(NamedTuple, Generic[Extra]):
    """The state of an agent that follows a fixed policy, and learns each state's value."""

    v: Floats
    policy: Floats  # states x actions
    action_counts: Ints
    alpha: float  # or SAMPLE_MEAN
    gamma: float
    updates: Floats  # per state, in one column, for the sample mean; else empty
    extra: Extra


def step_size_in(settings: Settings, parameter: Parameter) -> float:
    """Return alpha as a number. A driver shares the learner's 1/n, and may have no use for it."""
    alpha = settings.get("alpha", parameter.default)
    if alpha == "1/n":
        return SAMPLE_MEAN if parameter.words else float(parameter.default)
    return float(alpha)
