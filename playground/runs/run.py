"""One agent learning in one world. One seed gives one run, however it is stepped."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, FixedPolicy
from playground.agents.memory import NONE, Memory, Transition
from playground.agents.registry import DRIVERS
from playground.agents.support.updates import target_value
from playground.arrays import Floats, arrays_in, best_values
from playground.kernels import compiled
from playground.parameters import Settings
from playground.runs.lookahead import Lookahead
from playground.runs.loop import Loop, diverged, make_loop
from playground.runs.loop_state import Counts, Latest, LoopState, Place, StopCondition, taking
from playground.runs.process import FOREVER, Process, Step, overshot
from playground.runs.settings import ALL_PARAMETERS, run_settings
from playground.runs.tally import Curve, Tally, curve_of, new_tally
from playground.runs.user_steps import take_user_steps
from playground.tasks import TaskGroup, check_in
from playground.worlds.world import World


class State(NamedTuple):
    settings: Settings
    memory: Memory[Any]
    driver_memory: Memory[Any] | None
    tally: Tally
    rng: Generator
    loop: LoopState
    learned: Transition  # what the latest update came from
    by_hand: bool = False  # a person made the latest move


class Run(Process[State]):
    """Run `index` of a seed does not depend on the other runs. The curve keeps `bins` points."""

    def __init__(
        self,
        world: World,
        agent: Agent,
        chosen: Mapping[str, object],
        index: int = 0,
        bins: int = 1024,
    ) -> None:
        settings = run_settings(world, agent, chosen)
        super().__init__()
        world = world.fitted_to(settings)
        self.world = world
        self.agent = agent
        self.index = index
        self.driver = DRIVERS.get(settings["driver"])
        self._data, start, move = world.dynamics
        # A cached loop would keep a user's agent, and so its process, for ever.
        make = make_loop if agent.compiles else make_loop.__wrapped__
        self._loop = self._plain_loop = make(start, move, agent, self.driver)
        self._lookahead = None if agent.compiles or self.driver else Lookahead(world)
        self.fast = False
        rng = np.random.default_rng([settings["seed"], index])
        memory = agent.new_memory(world, settings)
        driver_memory = self.driver.new_memory(world, settings) if self.driver else None
        loop_state = LoopState(Place(*start(self._data, rng)))
        tally = new_tally(world, bins)
        self.state = State(
            settings, memory, driver_memory, tally, rng, loop_state, loop_state.latest.step
        )

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def place(self) -> Place:
        return self.state.loop.place

    @property
    def counts(self) -> Counts:
        return self.state.loop.counts

    @property
    def latest(self) -> Latest:
        return self.state.loop.latest

    @property
    def q(self) -> Floats:
        """What the arrows go by: Q-values, or a policy's preferences."""
        return self.agent.table(self.state.memory)

    @property
    def action_values(self) -> Floats | None:
        return self.q if self.agent.learns == "q" else None

    @property
    def v(self) -> Floats | None:
        """The state values that it learns in place of Q-values."""
        return self.agent.state_values(self.state.memory)

    @property
    def own_policy(self) -> Floats | None:
        """Each action's probability, when the agent itself acts."""
        return self.agent.policy(self.q, self.state.memory) if self.agent.policy else None

    @property
    def actor(self) -> tuple[Agent, Memory[Any]]:
        """The driver if there is one, else the agent itself, with its memory."""
        return self.driver or self.agent, self.state.driver_memory or self.state.memory

    @property
    def curve(self) -> Curve:
        return curve_of(self.state.tally, self.counts.episodes, self.counts.bin_width)

    @property
    def waiting(self) -> bool:
        """Whether the latest move, a person's, awaits the next action to be learned from."""
        waits = self.agent.needs_next_action or (
            self.driver is not None and self.driver.needs_next_action
        )
        return waits and self.state.by_hand and self.place.time > 0

    @property
    def steps(self) -> int:
        return self.counts.steps

    @property
    def rounds(self) -> int:
        return self.counts.episodes

    @property
    def steps_in_round(self) -> int:
        return self.place.time

    @property
    def target_policy(self) -> FixedPolicy | None:
        """The policy that the agent predicts, if that policy never learns."""
        if target := self.agent.target_policy(self.state.memory):
            return target
        driver, memory = self.actor
        fixed = driver.policy_name and not self.driven_by_hand
        if self.agent.estimates == "behaviour policy" and fixed and driver.policy:
            return FixedPolicy(driver.policy_name, driver.policy(memory.q, memory))
        return None

    @property
    def values(self) -> Floats:
        if self.agent.learns != "q":
            return np.full(len(self.q), np.nan) if self.v is None else self.v
        if fixed := self.target_policy:
            return np.asarray((fixed.probabilities * self.q).sum(axis=1))
        return np.where(
            self.world.action_counts > 0, best_values(self.q, self.world.action_counts), 0.0
        )

    @property
    def moves(self) -> Sequence[str]:
        return self.world.action_names(self.place.state)

    @property
    def driven_by_hand(self) -> bool:
        return bool(self.settings["driver"] == "keys")

    @property
    def latest_step(self) -> Step:
        if not self.moved:
            return Step(int(self.place.state))
        step, update = self.latest.step, self.latest.update
        taken = int(step.state), int(step.action), float(step.reward), int(step.next_state)
        record = Step(*taken, bool(step.terminated), truncated=bool(step.truncated))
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
        place = Place(*self.world.dynamics.start(self._data, self.state.rng))
        self._become(self.state._replace(loop=LoopState(place, self.counts)))

    def value(self, state: int, action: int) -> float:
        x, y = self.world.points[state]
        return self.agent.value(self.state.memory, state, (x, y), action)

    def tune(self, settings: Settings) -> None:
        fields = {ALL_PARAMETERS[name].field: value for name, value in settings.items()}
        tuned = self.state._replace(
            settings=self.settings | settings,
            memory=_tuned(self.state.memory, fields),
            driver_memory=_tuned(self.state.driver_memory, fields),
        )
        if "epsilon" in settings:  # what is set is what holds, whatever decay had left of it
            for memory in filter(None, (tuned.memory, tuned.driver_memory)):
                memory.decayed[0] = 1.0
        self._become(tuned)

    def compile(self) -> None:
        """Make later steps fast. Takes seconds the first time ever, and is safe on a thread."""
        if self.agent.compiles and not self.fast:
            loop = compiled(self._plain_loop)
            self._call(loop, StopCondition(0, 0, 0))
            self._loop, self.fast = loop, True

    def advance(
        self, steps: int, rounds: int = FOREVER, tasks: TaskGroup | None = None, **stop: Any
    ) -> None:
        self._check_values()
        if steps <= 0 or self.rounds >= rounds:
            return
        if self.agent.fit:  # it refits its model before each episode but the first
            rounds = self.rounds + 1
            if self.place.time == 0:
                steps = 1  # so that whoever watches a value sees what the fit did to it
                if self.counts.episodes > 0 and not self._worked_on(self._refit, tasks):
                    return
        given = StopCondition(self.steps + steps, rounds, self.settings["max_steps"], **stop)
        if self.agent.compiles:
            self._take(given)
        else:
            lookahead = None if self.waiting else self._lookahead
            take_user_steps(self, self._take, given, lookahead, watched=tasks is not None)
        self._check_values()

    def train(self, episodes: int) -> None:
        """Go on until `episodes` have finished in all. A short run is over before it compiles."""
        began = time.perf_counter()
        steps = 20_000 if self.fast else 50
        first = self.rounds
        while self.rounds < episodes:
            check_in((self.rounds - first) / (episodes - first))
            before = time.perf_counter()
            if before - began > 0.5:
                self.compile()
            self.advance(steps, episodes)
            if time.perf_counter() - before < 0.01:
                steps = min(steps * 8, 10**7)

    def _call(self, loop: Loop, stop: StopCondition) -> LoopState:
        _, memory, driver_memory, tally, rng, loop_state, *_ = self.state
        return loop(self._data, memory, driver_memory or memory, tally, rng, loop_state, stop)

    def _take(self, stop: StopCondition) -> None:
        if self.waiting:
            self._catch_up(stop)
        else:
            self._go(stop)

    def _go(self, stop: StopCondition) -> None:
        loop_state = self._call(self._loop, stop)
        by_hand = stop.action != NONE
        self.state = self.state._replace(
            loop=loop_state, learned=loop_state.latest.step, by_hand=by_hand
        )

    def _catch_up(self, stop: StopCondition) -> None:
        """Learn from a person's last move, now that the next action is known, and take that one."""
        _, memory, driver_memory, _, rng, *_ = self.state
        next_action = self._choose() if stop.action == NONE else stop.action
        step = self.latest.step._replace(next_action=next_action)
        update = self.agent.learn(memory, step, rng)
        if self.driver and driver_memory:
            drivers = self.driver.learn(driver_memory, step, rng)
            update = drivers if diverged(drivers) else update
        # One step only, since the loop cannot see that a watched value has just changed.
        self._go(stop._replace(steps=self.steps + 1))
        if self.waiting or diverged(update):  # no update of its own to show yet, or none to trust
            loop_state = self.state.loop._replace(latest=self.latest._replace(update=update))
            self.state = self.state._replace(loop=loop_state, learned=step)

    def _choose(self) -> int:
        """The driver's next action, which the loop will then take."""
        driver, memory = self.actor
        action, explored = driver.act(memory, self.place.state, self.place.point, self.state.rng)
        probability = driver.probability(memory, self.place.state, action)
        loop_state = self.state.loop._replace(
            place=taking(self.place, action, explored, probability)
        )
        self.state = self.state._replace(loop=loop_state)
        return action

    def _refit(self, state: State) -> State:
        assert self.agent.fit
        self.agent.fit(state.memory)
        return state

    def _check_values(self) -> None:
        if diverged(self.latest.update):
            raise overshot(self.steps)

    def _unchanging(self, state: State) -> Iterable[object]:
        constants = (array for array in arrays_in(state) if not array.flags.writeable)
        return state.settings, state.loop, state.learned, *constants


def _tuned(memory: Any, fields: Settings) -> Any:
    """The named tuple, and its `own` one, with those of the fields that it has replaced."""
    changes = {name: fields[name] for name in getattr(memory, "_fields", ()) if name in fields}
    if isinstance(memory, Memory):
        changes["own"] = _tuned(memory.own, fields)
    return memory._replace(**changes) if changes else memory
