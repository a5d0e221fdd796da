"""The loop of reinforcement learning: act, step, learn. It runs interpreted or compiled."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.random_walker import learn_nothing
from playground.agents.records import NO_UPDATE, NONE, Update
from playground.core.kernels import kernel, unsigned
from playground.runs.loop_state import (
    EpisodeState,
    LatestStep,
    LoopState,
    StopCondition,
    after_step,
    episode_start,
    transition,
    with_action,
)
from playground.runs.statistics import Statistics, count_step

DIVERGED = 1e30

# Takes the states of the world, the learner and whoever acts, and then the rest of a run's state.
Loop = Callable[[Any, Any, Any, Statistics, Generator, LoopState, StopCondition], LoopState]


@kernel
def diverged(update: Update) -> bool:
    return not abs(update.new) < DIVERGED


@kernel
def nothing(agent: Any, state: Any = None, second: Any = None, third: Any = None) -> float:
    """Stand in for a function that an agent does not have, or that nobody needs."""
    return 1.0


@cache
def make_loop(reset: Any, step: Any, learner: Agent[Any], driver: Agent[Any] | None) -> Loop:
    """Return the loop for an agent that learns from its own actions, or from a driver's."""
    actor, both = driver or learner, (learner, driver or learner)
    act, count_action = actor.act, actor.count_action or nothing
    learn, end_episode, value = (
        learner.learn,
        learner.end_episode or nothing,
        learner.value or nothing,
    )
    driver_learn = driver.learn if driver else learn_nothing
    driver_end_episode = (driver and driver.end_episode) or nothing
    needs_probability = any(each.needs_behaviour_probability for each in both)
    probability = actor.probability if actor.probability and needs_probability else nothing
    needs_next_action = any(each.needs_next_action for each in both)

    def loop(
        world: Any,
        agent: Any,
        behaviour: Any,
        statistics: Statistics,
        rng: Generator,
        loop_state: LoopState,
        stop: StopCondition,
    ) -> LoopState:
        def choose(here: EpisodeState) -> EpisodeState:
            action, explored = act(behaviour, unsigned(here.state), here.observation, rng)
            return with_action(here, action, explored, probability(behaviour, here.state, action))

        def watched_value() -> float:
            state, action = stop.watched
            return 0.0 if state == NONE else value(agent, state, stop.watched_observation, action)

        here, counts, latest = loop_state
        by_hand, before = stop.action != NONE, watched_value()

        while counts.steps < stop.steps and counts.episodes < stop.episodes:
            # Act.
            if by_hand:
                here = with_action(here, stop.action, False, 1.0)
            elif here.action == NONE:
                here = choose(here)

            # Step.
            outcome = step(
                world, unsigned(here.state), here.observation, unsigned(here.action), rng
            )
            count_action(behaviour, here.state, here.action)
            there = after_step(here, outcome)
            truncated = there.time >= stop.max_steps and not outcome.terminated
            over = outcome.terminated or truncated

            # Learn. Sarsa waits for the next action, and a person's is not known until later.
            later = needs_next_action and by_hand and not over
            if needs_next_action and not (outcome.terminated or later):
                there = choose(there)
            taken, update = transition(here, there, outcome, truncated), NO_UPDATE
            if not later:
                update = learn(agent, taken, rng)
                drivers = driver_learn(behaviour, taken, rng)
                update = drivers if diverged(drivers) else update

            counts = count_step(statistics, counts, taken, outcome.row, there)
            latest = LatestStep(taken, outcome.row, here.explored, there.total, update)
            here = there
            if over:
                state, observation = reset(world, rng)
                here = episode_start(state, observation)
                end_episode(agent)
                driver_end_episode(behaviour)
            if diverged(update) or watched_value() != before:
                break

        return LoopState(here, counts, latest)

    return loop
