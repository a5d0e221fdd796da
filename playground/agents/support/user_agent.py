"""One instance of a user's class: calling its methods, and reading its table `self.q`."""

import copy
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from playground.agents.memory import NONE
from playground.agents.support.user_code import AgentError, Mistake, Where, guarded, seeded_globals
from playground.arrays import Floats, Ints, available

T = TypeVar("T")


class Method(NamedTuple):
    where: Where
    asks: tuple[str, ...]

    def arguments(self, offered: dict[str, Any]) -> dict[str, Any]:
        return {name: offered[name] for name in self.asks}


@dataclass
class UserAgent:
    """One instance of the user's class. After a failure it goes no further, so replays agree."""

    instance: Any
    methods: dict[str, Method]
    failure: str = ""
    calls: int = 0

    def attempt(self, method: str, work: Callable[[], T]) -> T:
        if self.failure:
            raise AgentError(self.failure)
        try:
            return guarded(self.methods[method].where, work)
        except AgentError as error:
            self.failure = str(error)
            raise

    def call(self, method: str, offered: dict[str, Any]) -> Any:
        function = getattr(self.instance, method)
        arguments = self.methods[method].arguments(offered)
        # `random` and `np.random` follow the run's generator, without drawing from it.
        self.calls += 1
        seed = offered["rng"].bit_generator.state["state"]["state"] + self.calls
        with seeded_globals(seed % 2**32):
            return function(**arguments)

    def row(self, state: int, count: int) -> list[float]:
        try:
            values = self.instance.q[state]
            row, size = [float(values[action]) for action in range(count)], len(values)
        except (AttributeError, LookupError, TypeError, ValueError):
            size = NONE
        if size != count:
            raise Mistake(
                f"self.q[{state}] must hold {count} numbers, one for each action of that state; "
                "make self.q as [np.zeros(n) for n in action_counts]"
            )
        if not all(map(math.isfinite, row)):
            raise Mistake(f"self.q[{state}] is {row}; every value must be a finite number")
        return row

    def table(self, counts: Ints) -> Floats:
        q, acting = np.zeros((len(counts), counts.max())), np.flatnonzero(counts).tolist()
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            rows = [self.instance.q[state] for state in acting]
            q[available(counts)] = np.concatenate(rows)
            if list(map(len, rows)) == counts[acting].tolist() and np.isfinite(q).all():
                return q
        for state in acting:  # ten times slower, but it reads any kind of row and names a bad one
            q[state, : counts[state]] = self.row(state, counts[state])
        return q

    def set_values(self, q: Floats, counts: Ints) -> None:
        """Write these values into the instance's own table."""

        def work() -> None:
            for state, action in np.argwhere(available(counts)).tolist():
                self.instance.q[state][action] = float(q[state, action])
            if not np.allclose(self.table(counts), q):
                raise Mistake("self.q must keep the values put in it; make it a table of floats")

        self.attempt("__init__", work)

    def __deepcopy__(self, memo: dict[int, Any]) -> "UserAgent":
        twin = guarded(self.methods["__init__"].where, lambda: _copied(self.instance, memo))
        return replace(self, instance=twin)


def _copied(instance: object, memo: dict[int, Any]) -> object:
    try:
        return copy.deepcopy(instance, memo)
    except TypeError as error:
        raise Mistake(f"rewind copies the agent, so keep this outside it: {error}") from error
