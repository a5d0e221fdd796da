"""A run is one agent learning in one world. One seed gives one run, however it is stepped."""

import copy
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, FixedPolicy
from playground.agents.parts.settings import has_exploring_starts
from playground.agents.parts.updates import target_value
from playground.agents.records import NONE, Transition
from playground.core.arrays import Floats, Ints, arrays_in, best_values
from playground.core.errors import PlaygroundError
from playground.core.kernels import compiled, without_type_checks
from playground.core.measures import Measure
from playground.core.parameters import Settings
from playground.core.tasks import TaskGroup, raise_if_cancelled
from playground.runs.algorithm import FOREVER, Algorithm, StepRecord, is_worth_compiling, overshot
from playground.runs.loop import (
    EpisodeState,
    LatestStep,
    Loop,
    LoopState,
    StateReader,
    StopCondition,
    diverged,
    episode_start,
    make_loop,
    make_recorder,
    no_first_action,
    no_latest_step,
    random_first_action,
    with_action,
)
from playground.runs.measure_log import MeasureLog
from playground.runs.settings import DRIVERS, run_settings
from playground.runs.statistics import Counts, Curve, Statistics, curve_of, new_statistics
from playground.worlds.table import sample_any_state
from playground.worlds.world import World

T = TypeVar("T")


class RunState(NamedTuple):
    """The state of a run: everything in it that changes."""

    settings: Settings
    world: Any  # the world's own state
    agent: Any  # the learner's
    driver: Any  # that of the agent which acts in its place, if one does
    statistics: Statistics
    rng: Generator
    loop: LoopState
    learned: Transition  # what the latest update came from
    by_hand: bool = False  # a person made the latest move
    log: MeasureLog = MeasureLog()


@dataclass(frozen=True, eq=False, kw_only=True)
class HostedAgent(Agent[Any]):
    """An agent whose code must be guarded, or lives in another process, as a user's does."""

    new_run: Callable[..., "Run"]  # takes the arguments of `Run`


def new_run(world: World, agent: Agent[Any], *given: Any, **named: Any) -> "Run":
    """Start a run of any agent. The arguments are those of `Run`."""
    start = agent.new_run if isinstance(agent, HostedAgent) else Run
    return start(world, agent, *given, **named)


class Run(Algorithm[RunState]):
    """A run of one agent that learns in one world. It is compiled if all of its parts can be.

    Run `index` of a seed does not depend on the other runs. The curve keeps `bins` points.
    """

    _logs = False  # whether it keeps the past of its measures

    def __init__(
        self,
        world: World,
        agent: Agent[Any],
        chosen: Mapping[str, object],
        index: int = 0,
        bins: int = 1024,
    ) -> None:
        settings = run_settings(world, agent, chosen)
        self.world = world = world.fitted_to(settings)
        self.agent = agent
        self.driver = driver = DRIVERS.get(settings["driver"])
        self.compiles = world.compiles and agent.compiles and (not driver or driver.compiles)
        self.fast = False
        self._warm = agent.warm_up is None
        _, reset, step = world.dynamics
        first: Callable[..., EpisodeState] = no_first_action
        if has_exploring_starts(settings):
            reset, first = sample_any_state, random_first_action
        self._start = reset, first
        # Only a compiled loop is worth caching, which keeps its agent for ever.
        make = make_loop if self.compiles else make_loop.__wrapped__
        self.plain_loop = make(reset, step, world.is_cut, agent, driver, begin=first)
        self._loop = self.plain_loop
        self._begin(settings, index, bins)

    def another(self, index: int, bins: int) -> "Run":
        """Start the run with another index, compiled if it can be.

        It checks neither its settings nor their types again, which would take longer than the
        steps of a short run.
        """
        loop = self._unchecked_loop if self.compiles else self.plain_loop
        twin = copy.copy(self)
        twin._loop, twin.fast = loop, self.compiles
        twin._begin(self.settings, index, bins)
        return twin

    @cached_property
    def _unchecked_loop(self) -> Loop:
        return without_type_checks(compiled(self.plain_loop))

    def _begin(self, settings: Settings, index: int, bins: int) -> None:
        super().__init__()
        self.index = index
        world, agent, driver = self.world, self.agent, self.driver
        rng = np.random.default_rng([settings["seed"], index])
        own = world.dynamics.init(rng)
        agents = agent.init(world, settings, rng), driver and driver.init(world, settings, rng)
        loop = self.new_episode(own, rng, Counts())
        statistics = new_statistics(world, bins)
        self.state = RunState(settings, own, *agents, statistics, rng, loop, loop.latest.step)

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def episode(self) -> EpisodeState:
        return self.state.loop.episode

    @property
    def counts(self) -> Counts:
        return self.state.loop.counts

    @property
    def latest(self) -> LatestStep:
        return self.state.loop.latest

    @property
    def action_values(self) -> Floats | None:
        return self.agent.action_values(self.state.agent) if self.agent.action_values else None

    @property
    def q(self) -> Floats:
        """The Q-values of an agent that is known to have them."""
        if (q := self.action_values) is None:
            raise PlaygroundError(f"{self.agent.title} has no Q-table")
        return q

    @property
    def v(self) -> Floats | None:
        """The state values that the agent learns in place of Q-values."""
        return self.agent.state_values(self.state.agent) if self.agent.state_values else None

    @property
    def own_policy(self) -> Floats | None:
        """The probability of each action when the agent itself acts."""
        return self.agent.policy(self.state.agent) if self.agent.policy else None

    @property
    def epsilon(self) -> float | None:
        """The agent's epsilon after decay, if it acts epsilon-greedily."""
        return self.agent.epsilon(self.state.agent)

    @property
    def first_tie(self) -> bool:
        """Whether the first of several best actions is taken, and not a random one."""
        return bool(self.settings.get("ties") == "first")

    @property
    def behaviour(self) -> tuple[Agent[Any], Any]:
        """The agent whose policy picks the actions, and its state: the driver, or the learner."""
        return (self.driver, self.state.driver) if self.driver else (self.agent, self.state.agent)

    @property
    def curve(self) -> Curve:
        return curve_of(self.state.statistics, self.counts.episodes, self.counts.bin_width)

    @property
    def measures(self) -> dict[Measure, float]:
        """The present value of each measure that its world and its agent declare."""
        world = self.world.own_state(self.state.world) if self.world.measures else None
        owners = (self.world.measures, world), (self.agent.measures, self.state.agent)
        return {each: float(each.read(state)) for declared, state in owners for each in declared}

    @property
    def waiting(self) -> bool:
        """Whether the latest move, a person's, awaits the next action to be learned from."""
        waits = self.agent.needs_next_action or (
            self.driver is not None and self.driver.needs_next_action
        )
        return waits and self.state.by_hand and self.episode.time > 0

    @property
    def steps(self) -> int:
        return self.state.loop.counts.steps

    @property
    def rounds(self) -> int:
        return self.state.loop.counts.episodes

    @property
    def steps_in_round(self) -> int:
        return self.episode.time

    @property
    def target_policy(self) -> FixedPolicy | None:
        """The policy that the agent predicts, if that policy never learns."""
        if target := self.agent.target_policy(self.state.agent):
            return target
        driver, state = self.behaviour
        fixed = driver.policy_name and not self.driven_by_hand
        if self.agent.estimates == "behaviour policy" and fixed and driver.policy:
            return FixedPolicy(driver.policy_name, driver.policy(state))
        return None

    @property
    def values(self) -> Floats:
        if self.agent.learns != "q":
            return np.full(len(self.world.action_counts), np.nan) if self.v is None else self.v
        if fixed := self.target_policy:
            return np.asarray((fixed.probabilities * self.q).sum(axis=1))
        return np.where(
            self.world.action_counts > 0, best_values(self.q, self.world.action_counts), 0.0
        )

    @property
    def moves(self) -> Sequence[str]:
        return self.world.action_names(self.episode.state)

    @property
    def driven_by_hand(self) -> bool:
        return bool(self.settings["driver"] == "keys")

    @property
    def latest_step(self) -> StepRecord:
        if not self.moved:
            return StepRecord(int(self.episode.state))
        step, update = self.latest.step, self.latest.update
        taken = int(step.state), int(step.action), float(step.reward), int(step.next_state)
        record = StepRecord(*taken, bool(step.terminated), truncated=bool(step.truncated))
        if update.state == NONE:
            return record
        target = float(target_value(update.target))  # NaN if a user's code made the update
        return record._replace(
            old=float(update.old),
            target=None if np.isnan(target) else target,
            new=float(update.new),
            updated=(int(update.state), int(update.action)),
        )

    @property
    def moved(self) -> bool:
        """Whether there is a latest step to show."""
        return self.latest.step.state != NONE

    def abandon_episode(self) -> None:
        """Give up the episode that is under way, without counting it, and start another."""
        loop = self.new_episode(self.state.world, self.state.rng, self.counts)
        self._become(self.state._replace(loop=loop))

    def new_episode(self, world_state: Any, rng: Generator, counts: Counts) -> LoopState:
        """Reset a state of the run's world, and return the loop's state before the first step."""
        reset, begin = self._start
        episode = begin(world_state, episode_start(*reset(world_state, rng)), rng)
        return LoopState(episode, counts, no_latest_step(len(episode.observation)))

    def call(self, work: Callable[["Run"], T]) -> T:
        """Return the result of work that calls the agent's code, which may have to be guarded."""
        return work(self)

    def grow_curve(self, bins: int) -> None:
        """Make room for so many more points in the curve, before it has to merge any."""
        statistics = self.state.statistics
        curve = np.pad(statistics.curve, ((0, bins), (0, 0)))
        self.state = self.state._replace(statistics=statistics._replace(curve=curve))

    def value(self, state: int, action: int) -> float:
        """Return one Q-value at the centre of a state, or V if that is what the agent learns."""
        assert self.agent.value
        centre = tuple(self.world.points[state])
        return self.agent.value(self.state.agent, state, centre, action)

    def tune(self, settings: Settings) -> None:
        state = self.state
        agent = self.agent.tune(state.agent, settings)
        driver = self.driver and self.driver.tune(state.driver, settings)
        self._become(state._replace(settings=self.settings | settings, agent=agent, driver=driver))

    def knock(self, strength: float) -> None:
        self.world.knock(self.state.world, strength)
        self._become(self.state)

    def log_measures(self) -> None:
        self._logs = bool(self.world.measures or self.agent.measures)

    def compile(self) -> None:
        """Make later steps fast. It takes seconds the first time ever, and is safe on a thread."""
        if self.compiles and not self.fast:
            self._call(compiled(self.plain_loop), StopCondition(0, 0, 0))
            self.compile_lazily()

    def compile_lazily(self) -> None:
        """Make later steps fast, but leave any compiling that is needed to the next of them."""
        if self.compiles:
            self._loop, self.fast = compiled(self.plain_loop), True

    def advance(
        self, steps: int, rounds: int = FOREVER, tasks: TaskGroup | None = None, **stop: Any
    ) -> None:
        self._check_values()
        if steps <= 0 or self.rounds >= rounds:
            return
        if tasks and not self._warmed_by(tasks):
            return
        if self.agent.fit:  # it refits its model before each episode but the first
            rounds = self.rounds + 1
            if self.episode.time == 0:
                steps = 1  # so that whoever watches a value sees what the fit did to it
                if self.counts.episodes > 0 and not self._worked_on(self._refit, tasks):
                    return
        if self._logs:
            steps = min(steps, self.state.log.due_after(self.steps) - self.steps)
        limit = self.settings["max_steps"]
        self._take(StopCondition(self.steps + steps, rounds, limit, **stop))
        self._log_if_due()
        self._check_values()

    def train(self, rounds: int = FOREVER, steps: int = FOREVER) -> None:
        """Go on until either total is reached. A short run is over before it would compile."""
        began, first = time.perf_counter(), self.counts
        batch = 20_000 if self.fast else 50
        while (counts := self.counts).episodes < rounds and counts.steps < steps:
            done = max(
                (counts.episodes - first.episodes) / (rounds - first.episodes),
                (counts.steps - first.steps) / (steps - first.steps),
            )
            raise_if_cancelled(done)
            before = time.perf_counter()
            if not self.fast and is_worth_compiling(before - began, done):
                self.compile()
            self.advance(min(batch, steps - counts.steps), rounds)
            if time.perf_counter() - before < 0.01:
                batch = min(batch * 8, 10**7)

    def record(
        self,
        read: StateReader | None,
        by_step: bool,
        times: Ints,
        values: Floats,
        last_step: int,
    ) -> None:
        """Read a kernel into `values` at each of these steps or episodes, all in compiled code.

        With no kernel, each row of `values` gets the state values. It stops early at `last_step`.
        The agent must compile, and have no `fit`.
        """
        recorder = compiled(make_recorder(self.plain_loop, read))
        while len(times) and self.steps < last_step:
            raise_if_cancelled()
            steps = min(last_step, self.steps + 100_000)
            stop = StopCondition(steps, FOREVER, self.settings["max_steps"])
            loop_state = self._call(partial(recorder, by_step, times, values), stop)
            self.state = self.state._replace(loop=loop_state, learned=loop_state.latest.step)
            self._check_values()
            done = times.searchsorted(self.steps if by_step else self.rounds, "right")
            times, values = times[done:], values[done:]

    @property
    def warming_up(self) -> bool:
        """Whether its next step has been kept waiting for the compiler."""
        return not self._warm and self._slow_work.lag > 0.3

    def _warmed_by(self, tasks: TaskGroup) -> bool:
        """Leave the warm-up to a task, so that no frame waits, and return whether it is done."""
        if not self._warm:
            working = self._slow_work.follow(tasks, "warm-up", lambda: self._warm_up)
            if not (working or self._warm):
                self._slow_work.forget()
                raise PlaygroundError("the network could not be compiled")
        return self._warm

    def _warm_up(self) -> Any:
        """Compile what the agent cannot take a step without. It is safe on a thread."""
        if self.agent.warm_up and not self._warm:
            self.agent.warm_up(self.state.agent)
            self._warm = True

    def _call(self, loop: Loop, stop: StopCondition) -> LoopState:
        self._warm_up()
        _, world, agent, driver, statistics, rng, loop_state, *_ = self.state
        if not stop.watched_observation:  # compiled code needs one of the right length
            stop = stop._replace(watched_observation=loop_state.episode.observation)
        return loop(world, agent, driver, statistics, rng, loop_state, stop)

    def _take(self, stop: StopCondition) -> None:
        if stop.action != NONE:  # a person's move is one step
            stop = stop._replace(steps=self.steps + 1)
        if self.waiting:
            self._catch_up(stop)
        else:
            self._go(stop)

    def _go(self, stop: StopCondition) -> None:
        self._arrive(self._call(self._loop, stop), stop)

    def _arrive(self, loop_state: LoopState, stop: StopCondition) -> None:
        """Keep the state in which the loop has stopped."""
        by_hand = stop.action != NONE
        self.state = self.state._replace(
            loop=loop_state, learned=loop_state.latest.step, by_hand=by_hand
        )

    def _catch_up(self, stop: StopCondition) -> None:
        """Learn from a person's last move, now that the next action is known, and take that one."""
        _, _, agent, driver, _, rng, *_ = self.state
        next_action = self._choose() if stop.action == NONE else stop.action
        step = self.latest.step._replace(next_action=next_action)
        update = self.agent.learn(agent, step, rng)
        if self.driver:
            drivers = self.driver.learn(driver, step, rng)
            update = drivers if diverged(drivers) else update
        # One step only, since the loop cannot see that a watched value has just changed.
        self._go(stop._replace(steps=self.steps + 1))
        if self.waiting or diverged(update):  # no update of its own to show yet, or none to trust
            loop_state = self.state.loop._replace(latest=self.latest._replace(update=update))
            self.state = self.state._replace(loop=loop_state, learned=step)

    def _choose(self) -> int:
        """Choose the behaviour policy's next action, which the loop will then take."""
        (actor, own), here = self.behaviour, self.episode
        action, explored = actor.act(own, here.state, here.observation, self.state.rng)
        probability = actor.probability(own, here.state, action) if actor.probability else 1.0
        loop_state = self.state.loop._replace(
            episode=with_action(here, action, explored, probability)
        )
        self.state = self.state._replace(loop=loop_state)
        return action

    def _log_if_due(self) -> None:
        if self._logs and self.state.log.is_due(self.steps):
            log = self.state.log.with_reading(self.steps, [*self.measures.values()])
            self.state = self.state._replace(log=log)

    def _refit(self, state: RunState) -> RunState:
        assert self.agent.fit
        self.agent.fit(state.agent)
        return state

    def _check_values(self) -> None:
        if diverged(self.latest.update):
            raise overshot(self.steps, self.agent.divergence)

    def _unchanging(self, state: RunState) -> Iterable[object]:
        constants = (array for array in arrays_in(state) if not array.flags.writeable)
        return state.settings, state.loop, state.learned, state.log, *constants
