"""The small records that go into the loop and come out of it."""

from typing import NamedTuple

from playground.agents.records import NO_UPDATE, NONE, Transition, Update
from playground.core.arrays import Observation
from playground.core.kernels import kernel, unsigned
from playground.worlds.table import Outcome


class EpisodeState(NamedTuple):
    """Where the agent is in its episode."""

    state: int
    observation: Observation
    action: int = NONE  # already chosen, if an agent has used it in a target
    explored: bool = False
    time: int = 0
    total: float = 0.0  # the undiscounted return so far
    first_action: int = NONE
    behaviour_probability: float = 1.0  # that `action` had when it was chosen


class Counts(NamedTuple):
    steps: int = 0
    episodes: int = 0
    falls: int = 0
    bin_width: int = 1


class LatestStep(NamedTuple):
    """The record of the last step."""

    step: Transition
    row: int = NONE
    explored: bool = False
    total: float = 0.0
    update: Update = NO_UPDATE


class LoopState(NamedTuple):
    """What the loop needs to go on from where it stopped."""

    episode: EpisodeState
    counts: Counts
    latest: LatestStep


class StopCondition(NamedTuple):
    """How far to go. The loop stops at the first of the two counts that it reaches."""

    steps: int
    episodes: int
    max_steps: int
    action: int = NONE  # a person's move, in place of the driver's
    watched: tuple[int, int] = (NONE, NONE)  # also stop when this state and action change value
    watched_observation: Observation = ()


def before_any_step(state: int, observation: Observation, counts: Counts) -> LoopState:
    """Return the loop's state at the start of an episode, with no latest step to show."""
    nowhere = (0.0,) * len(observation)
    no_step = Transition(NONE, NONE, 0.0, NONE, observation=nowhere, next_observation=nowhere)
    return LoopState(EpisodeState(state, observation), counts, LatestStep(no_step))


@kernel
def episode_start(state: int, observation: Observation) -> EpisodeState:
    return EpisodeState(state, observation, NONE, False, 0, 0.0, NONE, 1.0)


@kernel
def with_action(
    episode: EpisodeState, action: int, explored: bool, probability: float
) -> EpisodeState:
    """Return the same state of the episode, with its action chosen."""
    state, observation, _, _, time, total, first_action, _ = episode
    return EpisodeState(
        state, observation, action, explored, time, total, first_action, probability
    )


@kernel
def after_step(episode: EpisodeState, outcome: Outcome) -> EpisodeState:
    """Return the state of the episode once its action has had this outcome."""
    time, total = episode.time + 1, episode.total + outcome.reward
    first_action = episode.action if episode.time == 0 else episode.first_action
    state, observation = outcome.next_state, outcome.next_observation
    return EpisodeState(state, observation, NONE, False, time, total, first_action, 1.0)


@kernel
def transition(
    here: EpisodeState, there: EpisodeState, outcome: Outcome, truncated: bool
) -> Transition:
    state, action, next_state = unsigned(here.state), unsigned(here.action), unsigned(there.state)
    return Transition(
        state, action, outcome.reward, next_state, there.action, outcome.terminated,
        truncated, here.time, here.behaviour_probability, here.observation, there.observation,
    )  # fmt: skip
