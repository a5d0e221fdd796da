"""One agent learning in one world. One seed gives one run, however it is stepped."""

import copy
import sys
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.memory import NONE, Memory, Transition
from playground.agents.registry import AGENTS
from playground.arrays import Floats, arrays_in
from playground.errors import PlaygroundError
from playground.jobs import Job, check_in
from playground.kernels import compiled
from playground.parameters import Settings
from playground.runs.loop import Counts, Cursor, Latest, Loop, Orders, Place, diverged, make_loop
from playground.runs.settings import ALL_PARAMETERS, resolve
from playground.runs.tally import Curve, Tally, curve_of, new_tally
from playground.worlds.mountain_car import MountainCar
from playground.worlds.world import World

FOREVER = 2**62


class Diverged(PlaygroundError):
    """The values have run away, and the run cannot go on."""


class State(NamedTuple):
    """Everything that changes in a run. A copy of it is a checkpoint."""

    settings: Settings
    memory: Memory[Any]
    driver_memory: Memory[Any] | None
    tally: Tally
    rng: Generator
    cursor: Cursor
    learned: Transition  # what the latest update came from
    by_hand: bool = False  # a person made the latest move

    def copy(self) -> tuple["State", int]:
        """An independent copy, and its size in bytes."""
        shared = {id(array): array for array in arrays_in(self) if not array.flags.writeable}
        shared |= {id(part): part for part in (self.settings, self.cursor, self.learned)}  # type: ignore[misc]
        memo = dict(shared)
        twin = copy.deepcopy(self, memo)
        return twin, sum(sys.getsizeof(part) for key, part in memo.items() if key not in shared)


class Run:
    """Run `index` of a seed does not depend on the other runs. The curve keeps `bins` points."""

    finished = False  # unlike a planner, a learner can always go on

    def __init__(
        self,
        world: World,
        agent: Agent,
        chosen: Mapping[str, object],
        index: int = 0,
        bins: int = 1024,
    ) -> None:
        settings = resolve(world, agent, chosen)
        if isinstance(world, MountainCar):
            world = replace(world, cells=settings["cells"])
        self.world, self.agent, self.index = world, agent, index
        self.driver = AGENTS.get(settings["driver"])
        self._data, start, move = world.dynamics
        self._loop = self._plain_loop = make_loop(start, move, agent, self.driver)
        self._fitting: Job[Memory[Any]] | None = None
        self.fast = False
        rng = np.random.default_rng([settings["seed"], index])
        memory = agent.new_memory(world, settings)
        driver_memory = self.driver.new_memory(world, settings) if self.driver else None
        cursor = Cursor(Place(*start(self._data, rng)))
        tally = new_tally(world, bins)
        self.state = State(settings, memory, driver_memory, tally, rng, cursor, cursor.latest.step)

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def place(self) -> Place:
        return self.state.cursor.place

    @property
    def counts(self) -> Counts:
        return self.state.cursor.counts

    @property
    def latest(self) -> Latest:
        return self.state.cursor.latest

    @property
    def q(self) -> Floats:
        return self.agent.table(self.state.memory)

    @property
    def curve(self) -> Curve:
        return curve_of(self.state.tally, self.counts.episodes, self.counts.bin_width)

    @property
    def waiting(self) -> bool:
        """Whether the latest move, a person's, awaits the next action to be learned from."""
        waits = self.agent.waits or (self.driver is not None and self.driver.waits)
        return waits and self.state.by_hand and self.place.time > 0

    @property
    def steps(self) -> int:
        return self.counts.steps

    @property
    def laps(self) -> int:
        return self.counts.episodes

    @property
    def moved(self) -> bool:
        """Whether there is a latest step to show."""
        return self.latest.step.state != NONE

    def abandon_episode(self) -> None:
        place = Place(*self.world.dynamics.start(self._data, self.state.rng))
        self.state = self.state._replace(cursor=Cursor(place, self.counts))

    def value(self, state: int, action: int) -> float:
        x, y = self.world.points[state]
        return self.agent.value(self.state.memory, state, (x, y), action)

    def snapshot(self) -> tuple[State, int]:
        return self.state.copy()

    def restore(self, state: State) -> None:
        self.state, self._fitting = state.copy()[0], None

    def tune(self, settings: Settings) -> None:
        """Change live settings from the next step on."""
        fields = {ALL_PARAMETERS[name].field: value for name, value in settings.items()}
        memory, driver_memory = self.state.memory, self.state.driver_memory
        self._fitting = None
        self.state = self.state._replace(
            settings=self.settings | settings,
            memory=_tuned(memory, fields),
            driver_memory=driver_memory and _tuned(driver_memory, fields),
        )

    def compile(self) -> None:
        """Make later steps fast. Takes seconds the first time ever, and is safe on a thread."""
        if self.agent.compiles and not self.fast:
            loop = compiled(self._plain_loop)
            self._call(loop, Orders(0, 0, 0))
            self._loop, self.fast = loop, True

    def advance(
        self, steps: int, episodes: int = FOREVER, wait: bool = True, **orders: Any
    ) -> None:
        """Take up to `steps` steps, stopping once the run has finished `episodes` in all.

        With `wait` false it takes none while the agent is fitting a model on a thread.
        """
        if diverged(self.latest.update):
            raise self._divergence()
        if steps <= 0 or self.counts.episodes >= episodes or not self._fitted(wait):
            return
        if self.agent.fit:  # stop before the next fit, and just after this one
            episodes, steps = self.counts.episodes + 1, steps if self.place.time else 1
        elif not self.agent.compiles:  # a user's code may raise, and the cursor must keep up
            steps = 1
        action = orders.get("action", NONE)
        late = self._learn_late(action) if self.waiting else None
        steps = 1 if late else steps  # the loop cannot see that a watched value has just changed
        limits = self.counts.steps + steps, episodes, self.settings["max_steps"]
        cursor = self._call(self._loop, Orders(*limits, **orders))
        learned = cursor.latest.step
        self.state = self.state._replace(cursor=cursor, learned=learned, by_hand=action != NONE)
        if late and self.waiting:
            cursor = cursor._replace(latest=cursor.latest._replace(update=late.update))
            self.state = self.state._replace(cursor=cursor, learned=late.step)
        if diverged(self.latest.update):
            raise self._divergence()

    def train(self, episodes: int) -> None:
        """Go on until `episodes` have finished in all. A short run is over before it compiles."""
        began, steps = time.perf_counter(), 20_000 if self.fast else 50
        while self.counts.episodes < episodes:
            check_in()
            before = time.perf_counter()
            if before - began > 0.5:
                self.compile()
            self.advance(steps, episodes)
            steps = min(steps * 8, 10**7) if time.perf_counter() - before < 0.01 else steps

    def _call(self, loop: Loop, orders: Orders) -> Cursor:
        _, memory, driver_memory, tally, rng, cursor, *_ = self.state
        return loop(self._data, memory, driver_memory or memory, tally, rng, cursor, orders)

    def _learn_late(self, action: int) -> Latest:
        """Learn from a person's last move, now that the action after it is known."""
        _, memory, driver_memory, _, rng, cursor, *_ = self.state
        if action == NONE:
            driver, driving, place = self.driver or self.agent, driver_memory or memory, self.place
            action, explored = driver.act(driving, place.state, place.point, rng)
            chance = driver.chance(driving, place.state, action)
            place = place._replace(action=action, explored=explored, chance=chance)
            cursor = cursor._replace(place=place)
            self.state = self.state._replace(cursor=cursor)
        step = cursor.latest.step._replace(next_action=action)
        update = self.agent.learn(memory, step, rng)
        if self.driver and driver_memory:
            self.driver.learn(driver_memory, step, rng)
        return Latest(step, update=update)

    def _fitted(self, wait: bool) -> bool:
        """An agent with a model refits it, on a copy, before each episode but the first."""
        fit = self.agent.fit
        if fit is None or self.place.time > 0 or self.counts.episodes == 0:
            return True
        if wait:
            fit(self.state.memory)
        elif self._fitting is None:
            memory = self.state.copy()[0].memory
            self._fitting = Job(lambda: (fit(memory), memory)[1])
            return False
        elif not self._fitting.done:
            return False
        else:
            self.state = self.state._replace(memory=self._fitting.result())
        self._fitting = None
        return True

    def _divergence(self) -> Diverged:
        return Diverged(
            f"the values diverged at step {self.counts.steps:,}: each update overshot and made "
            "the next error larger. Lower the step size alpha and start again"
        )


def _tuned(memory: Any, fields: Settings) -> Any:
    """The named tuple, and its `own` one, with those of the fields that it has replaced."""
    changes = {name: fields[name] for name in getattr(memory, "_fields", ()) if name in fields}
    if isinstance(memory, Memory):
        changes["own"] = _tuned(memory.own, fields)
    return memory._replace(**changes) if changes else memory
