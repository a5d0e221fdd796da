"""This module reads and writes a user's Q-table, however it is laid out."""

import copy
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from numbers import Real
from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints, available
from playground.student_code.code import UnusableResult, Where
from playground.student_code.names import attributes

MISFITS = (AttributeError, LookupError, TypeError, ValueError)


@dataclass
class UserTable:
    """The layout of an instance's table: `q[state][action]`, or else `q[state, action]`."""

    name: str
    where: Where  # the line that makes it
    by_pair: bool = False
    # A plain dictionary may get its entries only as they are needed.
    missing: float | None = None  # what such a value starts at
    new_row: Any = None

    def row(self, instance: object, state: int, count: int) -> list[float]:
        """Return the `count` values of a state, or raise an error that says what is wrong."""
        try:
            row = list(map(float, self.entries(instance, state, count)))
        except MISFITS:
            row = []
        if len(row) != count:
            raise self.where.error(
                f"self.{self.name} must hold {count} numbers for state {state}, one for each "
                "action of that state; make it as [np.zeros(n) for n in action_counts]"
            )
        if not all(map(math.isfinite, row)):
            raise UnusableResult(
                f"self.{self.name}[{state}] is {row}; every value must be a finite number"
            )
        return row

    def value(self, instance: object, state: int, action: int) -> float:
        """Return one value, unchecked."""
        q = getattr(instance, self.name)
        if self.missing is None:
            return float(q[state, action] if self.by_pair else q[state][action])
        if self.by_pair:
            return float(q.get((state, action), self.missing))
        return float(self.entries(instance, state, action + 1)[action])

    def entries(self, instance: object, state: int, count: int) -> list[Any]:
        """Return what the table holds for a state that has `count` actions, unchecked."""
        q, missing = getattr(instance, self.name), self.missing
        if self.by_pair:
            if missing is None:
                return [q[state, action] for action in range(count)]
            return [q.get((state, action), missing) for action in range(count)]
        if missing is not None and not isinstance(q, list) and state not in q:
            return [missing] * count
        row = q[state]
        if isinstance(row, np.ndarray):
            row = row.tolist()
        if isinstance(row, list):
            return row
        if not isinstance(row, Mapping):
            return [row[action] for action in range(len(row))]
        actions = range(max(count, len(row)))
        return [row[a] if missing is None else row.get(a, missing) for a in actions]

    def read(self, instance: object, counts: Ints) -> Floats:
        """Return the whole table, as states x actions."""
        q, exists = getattr(instance, self.name, None), available(counts)
        values, acting = np.zeros(exists.shape), np.flatnonzero(counts).tolist()
        with suppress(*MISFITS):
            values[exists] = self._all(q, counts, acting)
            if np.isfinite(values).all():
                return values
        for state in acting:  # This is much slower, but it reads any row and names a bad one.
            values[state, : counts[state]] = self.row(instance, state, counts[state])
        return values

    def _all(self, q: Any, counts: Ints, acting: list[int]) -> Any:
        """Return all the values in order, if the layout is a usual one. Else raise a misfit."""
        if self.by_pair:
            pairs = zip(*(part.tolist() for part in np.nonzero(available(counts))), strict=True)
            if self.missing is None:
                return list(map(q.__getitem__, pairs))
            return list(map(q.get, pairs, repeat(self.missing)))
        sizes = counts[acting].tolist()
        if isinstance(q, np.ndarray) and q.ndim == 2 and set(sizes) == {q.shape[1]}:
            return q[acting].ravel()
        if self.missing is None:
            rows = list(map(q.__getitem__, acting))
        else:
            rows = list(map(q.get, acting, ([self.missing] * size for size in sizes)))
        kinds = set(map(type, rows))
        if list(map(len, rows)) != sizes or not kinds <= {list, np.ndarray}:
            raise ValueError
        return np.concatenate(rows) if kinds == {np.ndarray} else list(chain.from_iterable(rows))

    def write(self, instance: object, state: int, values: Sequence[float]) -> None:
        """Set the values of a state's actions."""
        q = getattr(instance, self.name)
        if self.new_row is not None and state not in q:
            q[state] = copy.deepcopy(self.new_row)
        for action, value in enumerate(values):
            if self.by_pair:
                q[state, action] = float(value)
            else:
                q[state][action] = float(value)

    def check_keys(self, instance: object) -> None:
        """Raise an error if a dictionary has text in its keys."""
        for key in getattr(instance, self.name):
            if any(isinstance(part, str) for part in (key if isinstance(key, tuple) else [key])):
                raise self.where.error(
                    f"the keys of self.{self.name} must be states, or (state, action), as the "
                    f"numbers that they are; it has {key!r:.40}"
                )

    def check_rows_apart(self, instance: object, counts: Ints) -> None:
        """Raise an error if several states share one row."""
        if not self.by_pair and self.missing is None:
            q = getattr(instance, self.name)
            rows = [q[state] for state in np.flatnonzero(counts)[:100].tolist()]
            if len(set(map(id, rows))) < len(rows):
                raise self.where.error(
                    f"the states share one row of self.{self.name}, so a change to one state's "
                    "values changes them all; make each its own, as in "
                    "[[0.0] * n_actions for _ in range(n_states)]"
                )


def table_name(instance: object) -> str:
    """Return the name of the attribute that holds an instance's table."""
    for name in attributes(instance, "q"):
        if hasattr(getattr(instance, name), "__getitem__"):
            return name
    raise UnusableResult("the agent has no Q-table; keep it as self.q")


def is_keyed_by_pair(q: object) -> bool:
    """Return whether a table is a dictionary whose keys are (state, action)."""
    if factory := getattr(q, "default_factory", None):
        return isinstance(factory(), Real)
    return isinstance(q, Mapping) and all(isinstance(key, tuple) for key in q)


def fills_as_it_goes(q: Any) -> bool:
    """Return whether a table has no entry for a value until the agent makes one."""

    def is_bare(values: object) -> bool:
        return isinstance(values, Mapping) and not values and not hasattr(values, "__missing__")

    if factory := getattr(q, "default_factory", None):
        return is_bare(factory())
    rows = q.values() if isinstance(q, Mapping) else q if isinstance(q, list) else [None]
    return is_bare(q) or (len(q) > 0 and all(map(is_bare, rows)))
