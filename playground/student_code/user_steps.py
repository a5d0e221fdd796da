"""The steps of a user's agent, which may fail halfway, or answer too late for a frame."""

import copy
from collections.abc import Callable
from typing import Any, Protocol

from playground.core.arrays import arrays_in
from playground.core.tasks import TaskGroup
from playground.runs.loop import StopCondition, diverged
from playground.runs.run import Run
from playground.student_code.adapter import whole_step
from playground.student_code.code import AgentError, NotReady
from playground.student_code.lookahead import Lookahead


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
    memory = run.state.agent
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
        if diverged(latest.update) or not (lookahead and more and memory.extra.stepper.is_ahead):
            break


def _took_step(
    run: HasState, take: Callable[[StopCondition], None], stop: StopCondition, watched: bool
) -> bool:
    """A step that cannot be finished is undone."""
    before, rng_state = run.state, run.state.rng.bit_generator.state
    if watched and (driving := before.driver):
        constants = {id(array): array for array in arrays_in(driving) if not array.flags.writeable}
        before = before._replace(driver=copy.deepcopy(driving, constants))
    try:
        with whole_step(before.agent, watched):
            take(stop)
    except (NotReady, AgentError) as error:
        run.state = before
        before.rng.bit_generator.state = rng_state
        if isinstance(error, AgentError):
            raise
    return run.state is not before


class UserRun(Run):
    """A run of a user's agent."""

    _lookahead: Lookahead | None = None

    def _advance(self, stop: StopCondition, tasks: TaskGroup | None) -> None:
        self._lookahead = self._lookahead or Lookahead(self.world)
        lookahead = None if self.waiting or self.driver else self._lookahead
        take_user_steps(self, self._take, stop, lookahead, watched=tasks is not None)
