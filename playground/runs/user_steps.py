"""The steps of a user's agent, which may fail halfway, or answer too late for a frame."""

import copy
from collections.abc import Callable
from typing import Any, Protocol

from playground.agents.support.user.adapter import whole_step
from playground.agents.support.user.code import AgentError, NotReady
from playground.arrays import arrays_in
from playground.runs.lookahead import Lookahead
from playground.runs.loop import diverged
from playground.runs.loop_state import StopCondition


class HasState(Protocol):
    state: Any


def take_user_steps(
    run: HasState,
    take: Callable[[StopCondition], None],
    stop: StopCondition,
    lookahead: Lookahead | None,
    watched: bool,
) -> None:
    """One step, or as many as the agent has played ahead. The window's are `watched`."""
    memory = run.state.memory
    place, counts, _ = run.state.loop
    if stop != StopCondition(stop.steps, stop.episodes, stop.max_steps):
        lookahead = None  # a person moves, or waits for a value to change
    if lookahead:
        left = stop._replace(
            steps=stop.steps - counts.steps, episodes=stop.episodes - counts.episodes
        )
        lookahead.start(memory, run.state.rng, place, left, watched)
    while _took_step(run, take, stop._replace(steps=counts.steps + 1), watched):
        _, counts, latest = run.state.loop
        more = counts.steps < stop.steps and counts.episodes < stop.episodes
        if diverged(latest.update) or not (lookahead and more and memory.own.stepper.is_ahead):
            break


def _took_step(
    run: HasState, take: Callable[[StopCondition], None], stop: StopCondition, watched: bool
) -> bool:
    """A step that cannot be finished is undone."""
    before, rng_state = run.state, run.state.rng.bit_generator.state
    if watched and (driving := before.driver_memory):
        constants = {id(array): array for array in arrays_in(driving) if not array.flags.writeable}
        before = before._replace(driver_memory=copy.deepcopy(driving, constants))
    try:
        with whole_step(before.memory, watched):
            take(stop)
    except (NotReady, AgentError) as error:
        run.state = before
        before.rng.bit_generator.state = rng_state
        if isinstance(error, AgentError):
            raise
    return run.state is not before
