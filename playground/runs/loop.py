"""The loop of reinforcement learning: act, move, learn. It runs interpreted or compiled."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.exploration import UCB
from playground.agents.memory import NO_UPDATE, NONE, Memory, Update
from playground.agents.random_walker import learn_nothing
from playground.kernels import kernel, unsigned
from playground.runs.loop_state import (
    Latest,
    LoopState,
    Place,
    StopCondition,
    after,
    beginning,
    taking,
    transition,
)
from playground.runs.tally import Tally, count_step

DIVERGED = 1e30

Loop = Callable[
    [Any, Memory[Any], Memory[Any], Tally, Generator, LoopState, StopCondition], LoopState
]


@kernel
def diverged(update: Update) -> bool:
    return not abs(update.new) < DIVERGED


@cache
def make_loop(start: Any, move: Any, agent: Agent, driver: Agent | None) -> Loop:
    """One agent learning in one kind of world, from its own moves or from a driver's."""
    learn, value = agent.learn, agent.value
    act, probability = (driver or agent).act, (driver or agent).probability
    driven = driver is not None
    driver_learn = driver.learn if driver else learn_nothing
    both = agent, driver or agent
    needs_probability = any(each.needs_behaviour_probability for each in both)
    needs_next_action = any(each.needs_next_action for each in both)

    def loop(
        world: Any,
        memory: Memory[Any],
        driving: Memory[Any],
        tally: Tally,
        rng: Generator,
        loop_state: LoopState,
        stop: StopCondition,
    ) -> LoopState:
        def choose(place: Place) -> Place:
            action, explored = act(driving, unsigned(place.state), place.point, rng)
            likelihood = probability(driving, place.state, action) if needs_probability else 1.0
            return taking(place, action, explored, likelihood)

        def watched_value() -> float:
            state, action = stop.watched
            return 0.0 if state == NONE else value(memory, state, stop.watched_point, action)

        here, counts, latest = loop_state
        by_hand, before = stop.action != NONE, watched_value()

        while counts.steps < stop.steps and counts.episodes < stop.episodes:
            # Act.
            if by_hand:
                here = taking(here, stop.action, False, 1.0)
            elif here.action == NONE:
                here = choose(here)

            # Move.
            outcome = move(world, unsigned(here.state), here.point, unsigned(here.action), rng)
            if driving.strategy == UCB:
                driving.tries[here.state, here.action] += 1
            there = after(here, outcome)
            truncated = there.time >= stop.max_steps and not outcome.terminated
            over = outcome.terminated or truncated

            # Learn. Sarsa waits for the next action, and a person's is not known until later.
            later = needs_next_action and by_hand and not over
            if needs_next_action and not (outcome.terminated or later):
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

        return LoopState(here, counts, latest)

    return loop
