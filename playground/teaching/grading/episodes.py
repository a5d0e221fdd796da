"""The episodes that an agent learns from: first those with the simplest numbers, then any.

None leaves a state twice, so each value that changes shows one update, whenever that was made.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playground.student_code.classes import UserClass
from playground.teaching.grading.harness import (
    END,
    STATES,
    ScriptedEpisode,
    Setting,
    action_counts_for,
)

SIZES = (1, 0.01, 0.000001, 1000, 1_000_000)  # of the values and rewards of random episodes


class InstanceTrial(NamedTuple):
    """The episodes for one instance of an agent, each with the table rows to write first."""

    check: str
    setting: Setting
    episodes: Sequence[tuple[dict[int, Sequence[float]], ScriptedEpisode]]


def trials(user: UserClass) -> Iterator[InstanceTrial]:
    twos, tens = [2.0] * 4, [10.0] * 4  # the rules agree on such a state, whatever is taken
    one_step, two_steps = ScriptedEpisode([0, END], [-1]), ScriptedEpisode([0, 1, END], [-1, 10])
    yield InstanceTrial("step size", Setting(alpha=0.25), [({0: twos}, one_step)])
    yield InstanceTrial("discount", Setting(), [({0: twos, 1: tens}, two_steps)])
    for values in ([4.0, 10.0, -6.0, 0.0], [-3.0, -8.0, -5.0, -4.0]):
        yield InstanceTrial(
            "next value", Setting(epsilon=0.8), [({0: twos, 1: values}, two_steps)] * 10
        )
    # An agent that is not told of endings relies on their values being 0, as the book has them.
    initial_q = 3.0 if "terminated" in user.takes else 0.0
    yield InstanceTrial("termination", Setting(initial_q=initial_q), [({0: twos}, one_step)])
    yield InstanceTrial(
        "time limit", Setting(), [({0: twos, 1: tens}, ScriptedEpisode([0, 1], [-1]))]
    )

    rng, counts = random.Random(0), action_counts_for(user)
    for index, size in enumerate(SIZES * 3):
        alpha, gamma, epsilon = (rng.randint(1, 10) / 10 for _ in range(3))
        if index >= 2 * len(SIZES):  # the ends of their ranges
            alpha, gamma, epsilon = rng.choice([0.01, 1]), index % 2, rng.choice([0, 1])
        setting = Setting(alpha, gamma, epsilon, counts[index % len(counts)])
        # The first few episodes start from the agent's own table, with nothing written to it.
        episodes = [
            (_rows(rng, size, setting.actions) if turn >= 6 else {}, _episode(rng, size))
            for turn in range(12)
        ]
        yield InstanceTrial("any step", setting, episodes)


def _rows(rng: random.Random, size: float, actions: int) -> dict[int, Sequence[float]]:
    return {state: [size * rng.randint(-9, 9) for _ in range(actions)] for state in range(STATES)}


def _episode(rng: random.Random, size: float) -> ScriptedEpisode:
    """Return a random episode. One that is cut may end anywhere, even where it has just been."""
    states = rng.sample(range(STATES), rng.randint(1, STATES))
    last = rng.choice([END, END, states[-1], rng.randrange(STATES)])
    return ScriptedEpisode([*states, last], [size * rng.randint(-9, 6) for _ in states])
