"""The loop of reinforcement learning: act, move, learn. It runs interpreted or compiled."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.memory import NO_UPDATE, NONE, Memory, Update
from playground.agents.random_walker import learn_nothing
from playground.kernels import kernel
from playground.runs.cursor import (
    Cursor,
    Latest,
    Orders,
    Place,
    after,
    beginning,
    taking,
    transition,
)
from playground.runs.tally import Tally, count_step

DIVERGED = 1e30

Loop = Callable[[Any, Memory[Any], Memory[Any], Tally, Generator, Cursor, Orders], Cursor]


@kernel
def diverged(update: Update) -> bool:
    return not abs(update.new) < DIVERGED


@cache
def make_loop(start: Any, move: Any, agent: Agent, driver: Agent | None) -> Loop:
    """One agent learning in one kind of world, from its own moves or from a driver's."""
    learn, value = agent.learn, agent.value
    act, chance = (driver or agent).act, (driver or agent).chance
    weighs = agent.weighs or (driver is not None and driver.weighs)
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
        def choose(place: Place) -> Place:
            action, explored = act(driving, place.state, place.point, rng)
            likelihood = chance(driving, place.state, action) if weighs else 1.0
            return taking(place, action, explored, likelihood)

        def watched_value() -> float:
            state, action = orders.watched
            return 0.0 if state == NONE else value(memory, state, orders.watched_point, action)

        here, counts, latest = cursor
        by_hand, before = orders.action != NONE, watched_value()

        while counts.steps < orders.steps and counts.episodes < orders.episodes:
            # Act.
            if by_hand:
                here = taking(here, orders.action, False, 1.0)
            elif here.action == NONE:
                here = choose(here)

            # Move.
            outcome = move(world, here.state, here.point, here.action, rng)
            there = after(here, outcome)
            truncated = there.time >= orders.max_steps and not outcome.terminated
            over = outcome.terminated or truncated

            # Learn. Sarsa waits for the next action, and a person's is not known until later.
            later = waits and by_hand and not over
            if waits and not (outcome.terminated or later):
                there = choose(there)
            step, update = transition(here, there, outcome, truncated), NO_UPDATE
            if not later:
                update = learn(memory, step, rng)
                drivers = driver_learn(driving, step, rng)
                update = drivers if diverged(drivers) else update

            counts = count_step(tally, counts, step, outcome.row, there)
            latest = Latest(step, outcome.row, here.explored, there.total, update)
            here = there
            if over:
                state, point = start(world, rng)
                here = beginning(state, point)
                memory.decayed[0] *= memory.epsilon_decay
                if driven:
                    driving.decayed[0] *= driving.epsilon_decay
            if diverged(update) or watched_value() != before:
                break

        return Cursor(here, counts, latest)

    return loop
