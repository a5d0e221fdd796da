"""A user's agent in a made-up world, where its values and its episodes can be set."""

import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from playground.core.arrays import available
from playground.student_code.classes import WIDTHS, UserClass
from playground.student_code.code import AgentError
from playground.student_code.instance import UserInstance

STATES = 5  # in which the agent acts
END = STATES  # the state that ends an episode. Nothing is ever written to its values.


class Setting(NamedTuple):
    """The settings that one instance of an agent is made with."""

    alpha: float = 0.5
    gamma: float = 0.8
    epsilon: float = 0.2
    actions: int = 4
    initial_q: float = 0.0


class ScriptedEpisode(NamedTuple):
    """An episode that terminates if its last state is END, and is cut by the limit if not."""

    states: Sequence[int]
    rewards: Sequence[float]


def shown(value: float, digits: int = 7) -> str:
    """Return a number with no exponent, since the examples are to be checked by hand."""
    text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return text.replace("-", "−")


def listed(values: Iterable[float], digits: int = 7) -> str:
    return f"[{', '.join(shown(value, digits) for value in values)}]"


def action_counts_for(user: UserClass) -> tuple[int, ...]:
    """Return the numbers of actions to try: only a grid's four, for an agent that is not told."""
    return (4, 2, 5) if user.takes & (WIDTHS | {"action_counts"}) else (4,)


class AgentHarness:
    """A fresh instance of the agent. Each one gets random numbers that depend only on `seed`."""

    def __init__(self, user: UserClass, setting: Setting, seed: int = 0) -> None:
        random.seed(seed)
        np.random.seed(seed)
        counts = np.array([setting.actions] * STATES + [0])
        self.setting = setting
        self.agent = UserInstance(user, counts, setting._asdict() | {"seed": seed})
        self.agent.take_over_settings()

    def act(self, state: int) -> int:
        return self.agent.act(state)

    def learn(self, episode: ScriptedEpisode, time: int, action: int, next_action: int) -> None:
        state, next_state = episode.states[time : time + 2]
        reward, terminated = float(episode.rewards[time]), next_state == END
        truncated = not terminated and time == len(episode.rewards) - 1
        self.agent.learn(state, action, reward, next_state, next_action, terminated, truncated)

    def check_it_keeps_fractions(self) -> None:
        self.agent.set_values(np.where(available(self.agent.counts), 0.5, 0.0))

    def end_values(self) -> list[float]:
        """Return what the table holds for the ending, which is often nothing."""
        for count in (self.setting.actions, 1):
            with suppress(AgentError):
                row = self.agent.table.row(self.agent.instance, END, count)
                return row * (self.setting.actions // count)
        return [0.0] * self.setting.actions
