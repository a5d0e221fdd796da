"""One instance of a user's class: giving it its settings, and calling its methods."""

import copy
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from numbers import Integral
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.student_code.classes import WIDTHS, UserClass, UserMethod
from playground.student_code.code import AgentError, UnusableResult, guarded
from playground.student_code.names import SETTINGS, attributes
from playground.student_code.settings import attribute_for, held_still, places_of
from playground.student_code.table import (
    MISFITS,
    UserTable,
    fills_as_it_goes,
    is_keyed_by_pair,
)

T = TypeVar("T")


class Discrete(int):
    """Stands in for Gymnasium's space of that name, and for its size too."""

    @property
    def n(self) -> int:
        return int(self)

    def sample(self) -> int:
        return int(np.random.randint(self.n))


class UserAgent:
    """After a failure it goes no further, so that replays agree."""

    def __init__(self, user: UserClass, counts: Ints, settings: Mapping[str, Any]) -> None:
        """`settings` are alpha, gamma, epsilon, initial_q and seed."""
        self.user = user
        self.counts = counts
        self.failure = ""
        self.rng = np.random.default_rng(settings["seed"])
        self._settings = dict(settings)
        self._sizes = _sizes(counts, user.takes)
        self._make_instance()
        self.table = guarded(user.init.where, self._find_table)
        self.values()
        self.table.check_rows_apart(self.instance, counts)
        uneven = len(np.unique(counts[counts > 0])) > 1
        if uneven and user.takes & WIDTHS and "action_counts" not in user.takes:
            raise user.init.where.error(
                "here the states differ in their number of actions, so take action_counts"
            )

    def _make_instance(self) -> None:
        # New objects, which can then be found again under whatever names the instance keeps them.
        self._given = {name: float(repr(float(self._settings[name]))) for name in SETTINGS}
        start = {"min_epsilon": 0.0, "epsilon_decay": 1.0, "rng": self.rng}
        init = self.user.init
        arguments = init.arguments(self._settings | self._given | self._sizes | start)
        try:
            self.instance = guarded(init.where, lambda: self.user.cls(**arguments))
        except AgentError as error:
            if isinstance(error.__cause__, TypeError) and {"states", "actions"} & init.takes.keys():
                advice = (
                    "`states` and `actions` are lists; to get counts, take n_states and n_actions"
                )
                raise AgentError(f"{error}. {advice}") from error
            raise
        self._kept = {
            name: places_of(self.instance, name, value)
            for name, value in self._given.items()
            if name in init.takes
        }
        # A schedule that ends where it starts stays at ε, whatever its formula.
        if self._kept.get("epsilon") and (end := attribute_for(self.instance, "min_epsilon")):
            self._kept["epsilon"].append((self.instance, end))

    def take_over_settings(self) -> None:
        """From now on, also set those that the class fixes for itself, as in `self.lr = 0.1`."""
        for setting in SETTINGS.keys() - self.user.takes:
            if name := attribute_for(self.instance, setting):
                self._kept[setting] = [(self.instance, name)]

    def dropped(self, setting: str) -> str:
        """Where `__init__` takes the setting, and puts something else in the attribute for it."""
        name = attribute_for(self.instance, setting)
        if not name or self._kept.get(setting) != []:
            return ""
        message = f"self.{name} is not set to `{self.user.init.takes[setting]}`"
        return str(self.user.line_that_sets(name).error(message))

    def can_set(self, setting: str) -> bool:
        return setting in self.user.takes or setting in self._kept

    def _find_table(self) -> UserTable:
        found = attributes(self.instance, "q")
        name = next((n for n in found if hasattr(getattr(self.instance, n), "__getitem__")), None)
        if name is None:
            raise UnusableResult("the agent has no Q-table; keep it as self.q")
        q = getattr(self.instance, name)
        table = UserTable(name, self.user.line_that_sets(name), is_keyed_by_pair(q))
        if not (isinstance(q, Mapping) or fills_as_it_goes(q)):
            return table
        state = int(np.flatnonzero(self.counts)[0])
        spare = self._after_a_step(state)
        if isinstance(q, Mapping):
            table.check_keys(spare)
        if not fills_as_it_goes(q):
            return table
        one, other = (
            _first_entry(table, each, state) for each in (spare, self._after_a_step(state))
        )
        return one if one.missing == other.missing else replace(one, missing=0.0, predictable=False)

    def _after_a_step(self, state: int) -> object:
        """A spare instance, after a step of size 0 in this state."""
        spare = copy.copy(self)
        spare._make_instance()
        step = {"state": state, "action": 0, "reward": 0.0, "next_state": state, "next_action": 0}
        given = step | {"terminated": False, "truncated": False, "alpha": 0.0, "gamma": 1.0}
        spare.take_over_settings()
        for method in (self.user.act, self.user.learn):
            with suppress(Exception):  # it will fail again, and be reported, in the run itself
                spare._call(method, given | {"epsilon": 1.0})
        return spare.instance

    def attempt(self, method: UserMethod, work: Callable[[], T]) -> T:
        if self.failure:
            raise AgentError(self.failure)
        try:
            return guarded(method.where, work)
        except AgentError as error:
            self.failure = str(error)
            raise

    def _call(self, method: UserMethod, given: dict[str, Any]) -> Any:
        for name, places in self._kept.items():
            for holder, key in places:
                if isinstance(holder, dict):
                    holder[key] = given[name]
                else:
                    object.__setattr__(holder, key, given[name])
        arguments = method.arguments(given | self._sizes | {"rng": self.rng})
        decays = "epsilon" if method is self.user.act else "alpha"  # perhaps, just before its use
        scheduled = self._kept.get(decays)
        with held_still(self.instance, scheduled) if scheduled else nullcontext():
            return getattr(self.instance, method.name)(**arguments)

    def check_settings_reach_it(self, given: Mapping[str, Any]) -> None:
        for name, places in self._kept.items():
            passed = name in self.user.act.takes or name in self.user.learn.takes
            if not (places or passed) and given[name] != self._given[name]:
                raise self.user.init.where.error(
                    f"{name} has changed, and the agent cannot be told; keep it as self.{name}"
                )

    def act(self, given: dict[str, Any]) -> int:
        """`given` holds the state and the settings."""
        method, state = self.user.act, given["state"]
        action = self.attempt(method, lambda: self._call(method, given))
        if not (isinstance(action, Integral) and 0 <= int(action) < self.counts[state]):
            shown = action.item() if isinstance(action, np.generic) else action
            self.failure = str(
                method.where.error(
                    f"{method.name} returned {shown!r:.40} in state {state}; "
                    f"it must return a whole number from 0 to {self.counts[state] - 1}"
                )
            )
            raise AgentError(self.failure)
        return int(action)

    def learn(self, given: dict[str, Any]) -> None:
        """`given` holds the step and the settings."""
        self.attempt(self.user.learn, lambda: self._call(self.user.learn, given))

    def row(self, state: int) -> list[float]:
        count = int(self.counts[state])
        return self.attempt(self.user.learn, lambda: self.table.row(self.instance, state, count))

    def values(self) -> Floats:
        return self.attempt(self.user.learn, lambda: self.table.read(self.instance, self.counts))

    def set_row(self, state: int, values: Sequence[float]) -> None:
        guarded(self.table.where, lambda: self.table.write(self.instance, state, values))

    def set_values(self, q: Floats) -> None:
        for state in np.flatnonzero(self.counts).tolist():
            self.set_row(state, q[state, : self.counts[state]].tolist())
        if not np.allclose(self.values(), q, rtol=1e-3):
            raise self.table.where.error(
                f"self.{self.table.name} must keep the values put in it; make it a table of floats"
            )

    def __deepcopy__(self, memo: dict[int, Any]) -> "UserAgent":
        twin = copy.copy(self)
        try:
            changing = copy.deepcopy((self.instance, self._kept, self.rng), memo)
        except Exception as error:
            message = f"rewind copies the agent, so keep this outside it: {error}"
            raise self.user.init.where.error(message) from error
        twin.instance, twin._kept, twin.rng = changing
        return twin


def _first_entry(table: UserTable, instance: object, state: int) -> UserTable:
    """The layout of a dictionary that starts empty, from an instance that has met one state."""
    q = getattr(instance, table.name)
    if is_keyed_by_pair(q):
        return replace(table, by_pair=True, missing=float(q.get((state, 0), 0.0)))
    table = replace(table, by_pair=False, missing=0.0)
    try:
        table.missing = table.row(instance, state, len(q[state]) or 1)[0]
    except MISFITS:
        raise table.where.error(
            f"the keys of self.{table.name} must be states, or (state, action)"
        ) from None
    return replace(table, new_row=q[state] if isinstance(q, Mapping) else None)


def _sizes(counts: Ints, wanted: frozenset[str]) -> dict[str, Any]:
    states, actions = Discrete(len(counts)), Discrete(counts.max())
    spaces = {"observation_space": states, "action_space": actions}
    sizes = spaces | {
        "n_states": states.n,
        "n_actions": actions.n,
        # An ending gets one action, so that `max(self.q[next_state])` never meets an empty row.
        "action_counts": counts.clip(1).tolist(),
        "states": list(range(states)),
        "actions": list(range(actions)),
        "env": SimpleNamespace(**spaces),
    }
    return {name: size for name, size in sizes.items() if name in wanted}
