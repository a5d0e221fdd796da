"""The loop of reinforcement learning: act, move, learn. It runs interpreted or compiled."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.memory import NO_UPDATE, NONE, Memory, Transition, Update
from playground.agents.random_walker import learn_nothing
from playground.arrays import Point
from playground.kernels import kernel
from playground.runs.tally import Tally, count_episode, count_step

DIVERGED = 1e30


class Place(NamedTuple):
    """Where the agent is in its episode."""

    state: int
    point: Point
    action: int = NONE  # already chosen, if an agent that waits has used it in a target
    explored: bool = False
    time: int = 0
    total: float = 0.0  # the undiscounted return so far
    first_action: int = NONE
    chance: float = 1.0  # that `action` had when it was chosen, before any later update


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


class Cursor(NamedTuple):
    place: Place
    counts: Counts = Counts()
    latest: Latest = Latest()


class Orders(NamedTuple):
    """How far to go. The loop stops at the first of the two counts that it reaches."""

    steps: int
    episodes: int
    max_steps: int
    action: int = NONE  # a person's move, in place of the driver's
    watched: tuple[int, int] = (NONE, NONE)  # also stop when this state and action change value
    watched_point: Point = (0.0, 0.0)


Loop = Callable[[Any, Memory[Any], Memory[Any], Tally, Generator, Cursor, Orders], Cursor]


@kernel
def diverged(update: Update) -> bool:
    return not abs(update.new) < DIVERGED


@cache
def make_loop(start: Any, move: Any, agent: Agent, driver: Agent | None) -> Loop:
    """One agent learning in one kind of world, from its own moves or from a driver's."""
    learn, value = agent.learn, agent.value
    act, chance = (driver or agent).act, (driver or agent).chance
    driver_learn = driver.learn if driver else learn_nothing
    driven, waits = driver is not None, agent.waits or (driver is not None and driver.waits)

    def loop(
        world: Any,
        memory: Memory[Any],
        driving: Memory[Any],
        tally: Tally,
        rng: Generator,
        cursor: Cursor,
        orders: Orders,
    ) -> Cursor:
        state, point, action, explored, time, total, first_action, likelihood = cursor.place
        steps, episodes, falls, bin_width = cursor.counts
        latest, by_hand = cursor.latest, orders.action != NONE
        watched, watched_action = orders.watched
        before = (
            0.0 if watched == NONE else value(memory, watched, orders.watched_point, watched_action)
        )

        while steps < orders.steps and episodes < orders.episodes:
            if by_hand:
                action, explored, likelihood = orders.action, False, 1.0
            elif action == NONE:
                action, explored = act(driving, state, point, rng)
                likelihood = chance(driving, state, action)
            next_state, next_point, reward, terminated, row = move(world, state, point, action, rng)
            truncated = time + 1 >= orders.max_steps and not terminated

            # A person's next action is not known yet, so an agent that waits learns later.
            later = waits and by_hand and not (terminated or truncated)
            next_action, next_explored, next_likelihood = NONE, False, 1.0
            if waits and not (terminated or later):
                next_action, next_explored = act(driving, next_state, next_point, rng)
                next_likelihood = chance(driving, next_state, next_action)
            step = Transition(
                state, action, reward, next_state, next_action, terminated, truncated,
                time, likelihood, point, next_point,
            )  # fmt: skip
            update = NO_UPDATE
            if not later:
                update = learn(memory, step, rng)
                drivers = driver_learn(driving, step, rng)
                update = drivers if diverged(drivers) else update

            count_step(tally, steps, step, row)
            first_action = action if time == 0 else first_action
            steps, time, total = steps + 1, time + 1, total + reward
            falls += tally.is_fall[row]
            latest = Latest(step, row, explored, total, update)
            state, point, action, explored = next_state, next_point, next_action, next_explored
            likelihood = next_likelihood

            if terminated or truncated:
                totals = (total, float(time), 1.0 if truncated else 0.0, float(first_action))
                bin_width = count_episode(tally.curve, episodes, bin_width, totals)
                episodes, action, time, total = episodes + 1, NONE, 0, 0.0
                state, point = start(world, rng)
                memory.decayed[0] *= memory.epsilon_decay
                if driven:
                    driving.decayed[0] *= driving.epsilon_decay
            if diverged(update):
                break
            if (
                watched != NONE
                and value(memory, watched, orders.watched_point, watched_action) != before
            ):
                break

        place = Place(state, point, action, explored, time, total, first_action, likelihood)
        return Cursor(place, Counts(steps, episodes, falls, bin_width), latest)

    return loop
