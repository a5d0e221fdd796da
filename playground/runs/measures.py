"""The table of measures: those that any run has, and those that its world and its agent add."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from playground.agents.agent import Agent
from playground.agents.registry import AGENTS
from playground.core.arrays import Floats, available
from playground.core.errors import PlaygroundError
from playground.core.kernels import kernel
from playground.core.measures import Measure
from playground.runs.algorithm import Algorithm
from playground.runs.evaluation import reference_for
from playground.runs.loop import StateReader
from playground.runs.metrics import Evaluator, Policies, Returns, policies_of
from playground.runs.run import Run
from playground.runs.statistics import FIRST_ACTION, RETURN, STEPS, Counts
from playground.worlds.registry import WORLDS
from playground.worlds.world import World

T = TypeVar("T")


def known(value: T | None) -> T:
    """Return the value, or raise an error if there is none."""
    if value is None:
        raise PlaygroundError("this run does not have it at this step")
    return value


def evaluator_for(algorithm: Algorithm[Any]) -> Evaluator | None:
    """Return a new evaluator for an algorithm's world and step limit, if that has a table."""
    world = algorithm.world.finite
    if not world:
        return None
    return Evaluator(world, algorithm.settings.get("max_steps", world.max_steps))


class Readings(NamedTuple):
    """The sources from which measures are read, at whatever step the algorithm has come to."""

    algorithm: Algorithm[Any]
    evaluator: Evaluator | None = None
    planner_policies: Callable[[], Policies] | None = None

    @property
    def run(self) -> Run:
        return known(self.algorithm if isinstance(self.algorithm, Run) else None)

    @property
    def policies(self) -> Policies:
        if isinstance(run := self.algorithm, Run) and run.agent.learns != "other":
            return policies_of(run)
        return known(self.planner_policies)()

    @property
    def returns(self) -> Returns:
        return known(self.evaluator).returns(self.policies)


class RunMeasure(NamedTuple):
    """A measure is a number that can be read from a run, such as its return.

    `read` gives its present value. `of_episodes` and `kernel` are faster ways to get a whole curve.
    """

    label: str
    read: Callable[[Readings], float]
    of_episodes: Callable[[Floats], Floats] | None = None  # takes rows of the run's curve
    kernel: StateReader | None = None
    needs_table: bool = False

    @property
    def fast(self) -> bool:
        """Whether it costs so little that it can be taken after every episode or step."""
        return bool(self.of_episodes or self.kernel)


def _of_state(label: str, read: StateReader, compiles: bool = True) -> RunMeasure:
    def present(readings: Readings) -> float:
        run = readings.run
        return read(run.state.world, run.state.agent, run.counts)

    return RunMeasure(label, present, kernel=read if compiles else None)


@kernel
def _cumulative_reward(world: Any, agent: Any, counts: Counts) -> float:
    return counts.reward


@kernel
def _episodes(world: Any, agent: Any, counts: Counts) -> float:
    return counts.episodes


@kernel
def _falls(world: Any, agent: Any, counts: Counts) -> float:
    return counts.falls


def _error(readings: Readings) -> float:
    """Return the RMS error of the learned values. A lab works out its own."""
    algorithm = readings.algorithm
    if (own := algorithm.error) is not None:
        return own
    evaluator = known(readings.evaluator)
    if isinstance(algorithm, Run):  # its policies are not needed, and would take longer than this
        return evaluator.error(reference_for(algorithm), algorithm.action_values, algorithm.v)
    policies = readings.policies
    return evaluator.error(policies.reference, policies.q, policies.v)


def _start_value(readings: Readings) -> float:
    value = known(readings.algorithm.world.finite).table.start_value(readings.algorithm.values)
    return known(None if math.isnan(value) else value)


def _squared_start_error(readings: Readings) -> float:
    run, evaluator = readings.algorithm, known(readings.evaluator)
    reference = reference_for(run) if isinstance(run, Run) else readings.policies.reference
    true = evaluator.world.table.start_value(evaluator.exact(reference).values)
    return (_start_value(readings) - true) ** 2


def _states_with_values(readings: Readings) -> int:
    q, counts = known(readings.algorithm.action_values), readings.algorithm.world.action_counts
    return int((available(counts) & (np.nan_to_num(q) != 0)).any(axis=1).sum())


def _exact(label: str, read: Callable[[Readings], float]) -> RunMeasure:
    return RunMeasure(label, read, needs_table=True)


MEASURES = {
    "return": RunMeasure(
        "Return per episode", lambda r: r.run.latest.total, lambda rows: rows[:, RETURN]
    ),
    "episode steps": RunMeasure(
        "Steps per episode",
        lambda r: int(r.run.latest.step.time + r.run.moved),
        lambda rows: rows[:, STEPS],
    ),
    "cumulative reward": _of_state("Cumulative reward", _cumulative_reward),
    "episodes": RunMeasure("Episodes finished", lambda r: r.algorithm.rounds, kernel=_episodes),
    "falls": _of_state("Falls so far", _falls),
    "error": _exact("RMS error of the values", _error),
    "start value": _exact("Learned value of the start", _start_value),
    "squared start error": _exact("Squared error of the start's value", _squared_start_error),
    "greedy return": _exact("Mean return of the greedy policy", lambda r: r.returns.greedy.total),
    "greedy steps": _exact("Mean steps of the greedy policy", lambda r: r.returns.greedy.steps),
    "optimal": _exact("Best policy found", lambda r: known(r.evaluator).is_optimal(r.policies)),
    "exploring return": _exact(
        "Mean return of the behaviour policy", lambda r: known(r.returns.behaviour).total
    ),
    "states visited": RunMeasure(
        "States visited", lambda r: int(r.run.state.statistics.visits.any(axis=1).sum())
    ),
    "states with values": RunMeasure("States with a Q-value other than 0", _states_with_values),
}
# The names of all measures, with those of every registered agent and world.
MEASURE_NAMES = MEASURES.keys() | {
    measure.name
    for measures in (
        *(agent.measures for agent in AGENTS.values()),
        *(make().measures for make in WORLDS.values()),
    )
    for measure in measures
}


def share_of_action(name: str, action: int) -> RunMeasure:
    """Return the measure that is 1 for an episode that begins with this action, and else 0."""
    return RunMeasure(
        f"Share of episodes that begin with {name}",
        lambda r: float(r.run.curve.means[-1, FIRST_ACTION] == action),
        lambda rows: rows[:, FIRST_ACTION] == action,
    )


def of_lab(measure: Measure) -> RunMeasure:
    """Return a measure that is read from a lab as a whole."""
    return RunMeasure(measure.label, lambda readings: measure.read(readings.algorithm))


def measures_for(world: World, agent: Agent[Any] | None) -> dict[str, RunMeasure]:
    """Return the whole table for a run of this agent in this world, by name."""
    of_world = {each.name: _of_world(each, world.own_state) for each in world.measures}
    declared = agent.measures if agent else ()
    of_agent = {each.name: _of_agent(each) for each in declared}
    return MEASURES | of_world | of_agent


@cache
def _of_world(measure: Measure, own_state: Callable[[Any], Any]) -> RunMeasure:
    read, own = measure.read, kernel(own_state)

    @kernel
    def from_world(world: Any, agent: Any, counts: Counts) -> float:
        return read(own(world))

    return _of_state(measure.label, from_world, measure.compiles)


@cache
def _of_agent(measure: Measure) -> RunMeasure:
    read = measure.read

    @kernel
    def from_agent(world: Any, agent: Any, counts: Counts) -> float:
        return read(agent)

    return _of_state(measure.label, from_agent, measure.compiles)
