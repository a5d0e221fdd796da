"""The loop of reinforcement learning, which acts, steps and learns, and the records that it keeps.

The same code runs interpreted or compiled.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.random_walker import learn_nothing
from playground.agents.records import NO_UPDATE, NONE, Transition, Update
from playground.core.arrays import Floats, Ints, Observation
from playground.core.kernels import kernel, unsigned
from playground.runs.statistics import Counts, Statistics, count_step
from playground.worlds.table import Outcome, Table

DIVERGED = 1e30


class EpisodeState(NamedTuple):
    """The agent's place in its episode, and what it has earned there."""

    state: int
    observation: Observation
    action: int = NONE  # already chosen, if an agent has used it in a target
    explored: bool = False
    time: int = 0
    total: float = 0.0  # the undiscounted return so far
    first_action: int = NONE
    behaviour_probability: float = 1.0  # that `action` had when it was chosen


class LatestStep(NamedTuple):
    """The record of the last step."""

    step: Transition
    row: int = NONE
    explored: bool = False
    total: float = 0.0
    update: Update = NO_UPDATE


class LoopState(NamedTuple):
    """The state that the loop needs to go on from where it stopped."""

    episode: EpisodeState
    counts: Counts
    latest: LatestStep


class StopCondition(NamedTuple):
    """The limits of one call of the loop, which stops at the first count that it reaches."""

    steps: int
    episodes: int
    max_steps: int
    action: int = NONE  # a person's move, in place of the driver's, for a call of one step
    watched: tuple[int, int] = (NONE, NONE)  # also stop when this state and action change value
    watched_observation: Observation = ()


@cache
def no_latest_step(variables: int) -> LatestStep:
    """Return the record that stands for no step, where an observation has so many variables."""
    zeros = (0.0,) * variables
    return LatestStep(Transition(NONE, NONE, 0.0, NONE, observation=zeros, next_observation=zeros))


@kernel
def episode_start(state: int, observation: Observation) -> EpisodeState:
    """Return the state of an episode that has taken no step."""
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
def no_first_action(world: Any, start: EpisodeState, rng: Generator) -> EpisodeState:
    """Return the start of an episode as it is, so that the agent chooses its first action."""
    return start


@kernel
def random_first_action(table: Table, start: EpisodeState, rng: Generator) -> EpisodeState:
    """Return the start of an episode with a random action chosen, for exploring starts."""
    actions = int(table.action_counts[unsigned(start.state)])
    return with_action(start, int(rng.random() * actions), True, 1 / actions)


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
    """Return the step from `here` to `there`, as an agent learns from it."""
    state, action, next_state = unsigned(here.state), unsigned(here.action), unsigned(there.state)
    return Transition(
        state, action, outcome.reward, next_state, there.action, outcome.terminated,
        truncated, here.time, here.behaviour_probability, here.observation, there.observation,
    )  # fmt: skip


# Takes the states of the world, the learner and any driver, and then the rest of a run's state.
Loop = Callable[[Any, Any, Any, Statistics, Generator, LoopState, StopCondition], LoopState]
StateReader = Callable[[Any, Any, Counts], float]  # takes the world's state and the agent's


@kernel
def diverged(update: Update) -> bool:
    """Return whether an update gave a value so large that learning has run away."""
    return not abs(update.new) < DIVERGED


@kernel
def nothing(agent: Any, state: Any = None, second: Any = None, third: Any = None) -> float:
    """Stand in for a function that an agent does not have, or that nobody needs."""
    return 1.0


@cache
def make_loop(
    reset: Any,
    step: Any,
    is_cut: Any,
    learner: Agent[Any],
    driver: Agent[Any] | None,
    goes_on: Any = nothing,
    begin: Any = no_first_action,
) -> Loop:
    """Return the loop for an agent that learns from its own actions, or from a driver's.

    After each step, `goes_on` gets the learner's state and the loop's, and may stop the loop.
    `begin` may choose each episode's first action.
    """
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
    is_driven = driver is not None

    def loop(
        world: Any,
        agent: Any,
        driver_state: Any,
        statistics: Statistics,
        rng: Generator,
        loop_state: LoopState,
        stop: StopCondition,
    ) -> LoopState:
        behaviour = driver_state if is_driven else agent

        def choose(here: EpisodeState) -> EpisodeState:
            action, explored = act(behaviour, unsigned(here.state), here.observation, rng)
            return with_action(here, action, explored, probability(behaviour, here.state, action))

        def watched_value() -> float:
            state, action = stop.watched
            return 0.0 if state == NONE else value(agent, state, stop.watched_observation, action)

        here, counts, latest = loop_state
        by_hand, watching, before = stop.action != NONE, stop.watched[0] != NONE, watched_value()
        if by_hand:
            here = with_action(here, stop.action, False, 1.0)

        while counts.steps < stop.steps and counts.episodes < stop.episodes:
            # Act.
            if here.action == NONE:
                here = choose(here)

            # Step.
            outcome = step(
                world, unsigned(here.state), here.observation, unsigned(here.action), rng
            )
            count_action(behaviour, here.state, here.action)
            there = after_step(here, outcome)
            cut = there.time >= stop.max_steps or is_cut(world)
            truncated = cut and not outcome.terminated
            over = outcome.terminated or truncated

            # Learn. Sarsa waits for the next action, and a person's is not known until later.
            later = needs_next_action and by_hand and not over
            if needs_next_action and not (outcome.terminated or later):
                there = choose(there)
            taken, update = transition(here, there, outcome, truncated), NO_UPDATE
            if not later:
                update = learn(agent, taken, rng)
                drivers = driver_learn(driver_state, taken, rng)
                update = drivers if diverged(drivers) else update

            counts = count_step(
                statistics, counts, taken, outcome.row, there.total, there.first_action
            )
            latest = LatestStep(taken, outcome.row, here.explored, there.total, update)
            here = there
            if over:
                state, observation = reset(world, rng)
                here = begin(world, episode_start(state, observation), rng)
                end_episode(agent)
                driver_end_episode(driver_state)
            if not goes_on(agent, here, counts, latest):
                break
            if diverged(update) or (watching and watched_value() != before):
                break

        return LoopState(here, counts, latest)

    return loop


@cache
def make_recorder(loop: Loop, read: StateReader | None) -> Callable[..., Any]:
    """Return a loop that also reads a measure at given steps or episodes, and can be compiled.

    With no measure, it copies the agent's table of state values, into a row for each time.
    """
    kernel(loop)
    keeps_table, measure = read is None, read or nothing

    def recorder(
        by_step: bool,
        times: Ints,
        values: Floats,
        world: Any,
        agent: Any,
        driver_state: Any,
        statistics: Statistics,
        rng: Generator,
        loop_state: LoopState,
        stop: StopCondition,
    ) -> LoopState:
        steps, episodes, max_steps, action, watched, observation = stop
        for k in range(len(times)):
            if by_step:
                steps = min(stop.steps, times[k])
            else:
                episodes = times[k]
            next_stop = StopCondition(steps, episodes, max_steps, action, watched, observation)
            loop_state = loop(world, agent, driver_state, statistics, rng, loop_state, next_stop)
            counts = loop_state.counts
            reached = counts.steps if by_step else counts.episodes
            if reached < times[k] or diverged(loop_state.latest.update):
                break
            if keeps_table:
                for state in range(len(agent.v)):
                    values[k, state] = agent.v[state]
            else:
                values[k] = measure(world, agent, counts)
        return loop_state

    return recorder
