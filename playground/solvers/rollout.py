"""One episode of a fixed policy, as a sample path or a greedy replay."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Floats, Ints, Observation
from playground.core.tasks import raise_if_cancelled
from playground.solvers.chains import as_probabilities
from playground.solvers.paths import destinations, steps_to_end
from playground.worlds.table import Outcome, Table, sample_outcome, sample_start


@dataclass
class Rollout:
    """The states, actions and rewards of one episode of a fixed policy, and how it ended."""

    states: list[int]  # one more than there are actions
    observations: list[Observation]
    actions: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # each step's outcome in the table
    outcome: Literal["end", "loop", "limit"] = "limit"
    stuck: bool = False  # it stopped in a state that no action can leave
    start: Any = None  # what the world's view needs of its state, as the episode began

    @property
    def total_reward(self) -> float:
        return sum(self.rewards, 0.0)

    def add(self, action: int, outcome: Outcome) -> None:
        self.states.append(int(outcome.next_state))
        self.observations.append(outcome.next_observation)
        self.actions.append(action)
        self.rewards.append(float(outcome.reward))
        self.rows.append(int(outcome.row))


def roll_out(table: Table, policy: Floats | Ints, max_steps: int, rng: Generator) -> Rollout:
    """Follow `policy`, given as probabilities or as one action per state.

    Once the level's endings are out of the policy's reach the outcome is `loop`, and the path
    stops at the first state that it comes back to.
    """
    policy = as_probabilities(table, policy)
    source, target = table.pairs // table.width, destinations(table)
    has_ending = (target == len(policy)).any()
    hopeless = np.logical_and(has_ending, steps_to_end(table, policy > 0) < 0)
    can_leave = np.bincount(source[target != source], minlength=len(policy)) > 0
    certain = np.where((policy > 0).sum(axis=1) == 1, policy.argmax(axis=1), -1).tolist()

    state, observation = sample_start(table, rng)
    path = Rollout([int(state)], [observation])
    seen = set()
    ended = not table.action_counts[state]
    while not ended and can_leave[state] and state not in seen and len(path.rows) < max_steps:
        raise_if_cancelled()
        if hopeless[state]:
            seen.add(state)
        action = certain[state] if certain[state] >= 0 else _draw(policy[state], rng)
        path.add(action, sample_outcome(table, state, observation, action, rng))
        state = path.states[-1]
        ended = target[path.rows[-1]] == len(policy)
    if ended:
        path.outcome = "end"
    elif hopeless[state]:
        path.outcome = "loop"
    else:
        path.outcome = "limit"
    path.stuck = not (ended or can_leave[state])
    return path


def _draw(probabilities: Floats, rng: Generator) -> int:
    actions = np.flatnonzero(probabilities)
    return int(rng.choice(actions, p=probabilities[actions]))
