"""A user's agent as a run steps it. All that goes in and out is plain data, fit for a pipe."""

import copy
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

from playground.core.arrays import Floats, Ints
from playground.student_code.classes import UserClass
from playground.student_code.code import seeded_globals
from playground.student_code.instance import UserAgent

SMALL = 1000  # values: a table of so few takes no longer to read than a step does


class Learned(NamedTuple):
    old: float
    row: list[float]  # of the state, as it is now
    values: Floats | None  # the whole table, if it was read


class Stepper:
    """`act` and `learn` take the state of the run's generator, and return it with their answer."""

    def __init__(self, user: UserClass, counts: Ints, settings: Mapping[str, Any]) -> None:
        with seeded_globals(settings["seed"]):
            self.agent = UserAgent(user, counts, settings)
        self.bytes = 0  # known of a copy
        self._size = int(counts.sum())
        self._calls = self._steps_unread = 0
        self._next_reading = 0.0

    def act(self, given: dict[str, Any], rng: Any) -> tuple[tuple[int, bool], Any]:
        """An action, and whether it is other than a best one."""
        with self._in_run(given, rng):
            action = self.agent.act(given)
        row = self.agent.row(given["state"])
        return (action, row[action] < max(row)), self.agent.rng.bit_generator.state

    def learn(self, given: dict[str, Any], watched: bool, rng: Any) -> tuple[Learned, Any]:
        """A rule may change any value, so the whole table is read as often as that is cheap."""
        old = self.agent.row(given["state"])[given["action"]]
        with self._in_run(given, rng):
            self.agent.learn(given)
        self._steps_unread += 1
        ended = given["terminated"] or given["truncated"]
        due = ended and self._steps_unread * SMALL >= 5 * self._size
        due |= watched and (self._size <= SMALL or time.perf_counter() > self._next_reading)
        learned = Learned(old, self.row(given["state"]), self.values() if due else None)
        return learned, self.agent.rng.bit_generator.state

    def row(self, state: int) -> list[float]:
        return self.agent.row(state)

    def values(self) -> Floats:
        began, values = time.perf_counter(), self.agent.values()
        self._next_reading = began + 10 * (time.perf_counter() - began)
        self._steps_unread = 0
        return values

    def set_values(self, q: Floats) -> None:
        self.agent.set_values(q)

    @contextmanager
    def _in_run(self, given: dict[str, Any], rng: Any) -> Iterator[None]:
        self.agent.check_settings_reach_it(given)
        self.agent.rng.bit_generator.state = rng
        # `random` and `np.random` follow the run's generator, without drawing from it.
        self._calls += 1
        with seeded_globals((rng["state"]["state"] + self._calls) % 2**32):
            yield


class LocalStepper(Stepper):
    """One in the run's own process, which answers every call at once."""

    watched = hurried = is_ahead = False

    def step(self, watched: bool) -> AbstractContextManager[None]:
        return nullcontext()

    def call(self, method: str, *arguments: Any) -> Any:
        return getattr(self, method)(*arguments)

    def checkpoint(self, with_values: bool, memo: dict[int, Any]) -> "LocalStepper":
        return copy.deepcopy(self, memo)
