"""The small records that go into the loop and come out of it."""

from typing import NamedTuple

from playground.agents.memory import NO_UPDATE, NONE, Transition, Update
from playground.arrays import Point
from playground.kernels import kernel, unsigned
from playground.worlds.table import Outcome


class Place(NamedTuple):
    """Where the agent is in its episode."""

    state: int
    point: Point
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


class Latest(NamedTuple):
    """The record of the last step."""

    step: Transition = Transition(NONE, NONE, 0.0, NONE)
    row: int = NONE
    explored: bool = False
    total: float = 0.0
    update: Update = NO_UPDATE


class LoopState(NamedTuple):
    """What the loop needs to go on from where it stopped."""

    place: Place
    counts: Counts = Counts()
    latest: Latest = Latest()


class StopCondition(NamedTuple):
    """How far to go. The loop stops at the first of the two counts that it reaches."""

    steps: int
    episodes: int
    max_steps: int
    action: int = NONE  # a person's move, in place of the driver's
    watched: tuple[int, int] = (NONE, NONE)  # also stop when this state and action change value
    watched_point: Point = (0.0, 0.0)


@kernel
def beginning(state: int, point: Point) -> Place:
    return Place(state, point, NONE, False, 0, 0.0, NONE, 1.0)


@kernel
def taking(place: Place, action: int, explored: bool, probability: float) -> Place:
    """The same place, with its action chosen."""
    state, point, _, _, time, total, first_action, _ = place
    return Place(state, point, action, explored, time, total, first_action, probability)


@kernel
def after(place: Place, outcome: Outcome) -> Place:
    """Where the place's action led."""
    time, total = place.time + 1, place.total + outcome.reward
    first_action = place.action if place.time == 0 else place.first_action
    state, point = outcome.next_state, outcome.next_point
    return Place(state, point, NONE, False, time, total, first_action, 1.0)


@kernel
def transition(here: Place, there: Place, outcome: Outcome, truncated: bool) -> Transition:
    state, action, next_state = unsigned(here.state), unsigned(here.action), unsigned(there.state)
    return Transition(
        state, action, outcome.reward, next_state, there.action, outcome.terminated,
        truncated, here.time, here.behaviour_probability, here.point, there.point,
    )  # fmt: skip
