"""This module makes an instance of a user's class, gives it its settings, and calls it."""

import copy
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from numbers import Integral
from types import SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.student_code.classes import WIDTHS, Caller, UserClass, UserMethod
from playground.student_code.code import (
    AgentError,
    GlobalGenerators,
    UnusableResult,
    guarded,
    raise_located,
)
from playground.student_code.names import SETTINGS
from playground.student_code.settings import Places, attribute_for, ignoring_assignments, places_of
from playground.student_code.table import (
    MISFITS,
    UserTable,
    fills_as_it_goes,
    is_keyed_by_pair,
    table_name,
)

WHOLE_NUMBERS = (int, np.integer, Integral)  # The last covers the others, but is slow to test.


class Discrete(int):
    """A number that also stands in for Gymnasium's space of that size."""

    @property
    def n(self) -> int:
        return int(self)

    def sample(self) -> int:
        return int(np.random.randint(self.n))


class UserInstance:
    """An instance of a user's class. `failure` is the message of the last error that it raised."""

    def __init__(
        self,
        user: UserClass,
        counts: Ints,
        settings: Mapping[str, Any],
        generators: GlobalGenerators | None = None,
        instead: Mapping[str, Any] = {},
    ) -> None:
        """Make the instance. The `settings` hold alpha, gamma, epsilon, initial_q and seed.

        The arguments in `instead` take the place of the usual ones.
        """
        self.user = user
        self.counts = counts
        self.failure = ""
        self.rng = np.random.default_rng(settings["seed"])
        self.generators = generators or GlobalGenerators(settings["seed"])
        self._count_list: list[int] = counts.tolist()
        self._settings = dict(settings)
        self._sizes = sizes_of(counts, user.takes, instead)
        self._make_instance()
        self._check_table()
        uneven = len(np.unique(counts[counts > 0])) > 1
        if uneven and user.takes & WIDTHS and "action_counts" not in user.takes:
            raise user.init.where.error(
                "here the states differ in their number of actions, so take action_counts"
            )

    def _check_table(self) -> None:
        self.table = guarded(self.user.init.where, self._find_table)
        self.values()
        self.table.check_rows_apart(self.instance, self.counts)

    def _make_instance(self) -> None:
        # New objects, which can then be found again under whatever names the instance keeps them.
        self._given = {name: float(repr(float(self._settings[name]))) for name in SETTINGS}
        start = {"min_epsilon": 0.0, "epsilon_decay": 1.0, "rng": self.rng}
        init, offered = self.user.init, self._settings | self._given | start | self._sizes
        arguments = {name: offered[meaning] for meaning, name in init.takes.items()}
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
        # All that `act` and `learn` may ask for, by meaning.
        self.offered: dict[str, Any] = self._given | self._sizes | {"rng": self.rng}
        self._bind()

    def _bind(self) -> None:
        """Prepare the calls of `act` and `learn`, so that each step does as little as it can."""
        self._act = _caller(self.instance, self.user.act, self._kept, "epsilon")
        self._learn = _caller(self.instance, self.user.learn, self._kept, "alpha")
        passed = self.user.act.takes | self.user.learn.takes
        self._lost = [name for name, kept in self._kept.items() if not (kept or name in passed)]

    def take_over_settings(self) -> None:
        """From now on, also set those that the class fixes for itself, as in `self.lr = 0.1`."""
        for setting in SETTINGS.keys() - self.user.takes:
            if name := attribute_for(self.instance, setting):
                self._kept[setting] = [(self.instance, name)]
        self._bind()

    def _find_table(self) -> UserTable:
        name = table_name(self.instance)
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
        return one if one.missing == other.missing else replace(one, missing=0.0)

    def _after_a_step(self, state: int) -> object:
        """Return a spare instance that has taken a step of size 0 in this state."""
        spare = copy.copy(self)
        spare._make_instance()
        spare.offered |= {"alpha": 0.0, "gamma": 1.0, "epsilon": 1.0}
        spare.take_over_settings()
        with suppress(AgentError):  # It will fail again, and be reported, in the run itself.
            spare.act(state)
        with suppress(AgentError):
            spare.learn(state, 0, 0.0, state, 0, False, False)
        return spare.instance

    def tune(self, alpha: float, gamma: float, epsilon: float) -> None:
        """Change the settings. One that only `__init__` takes, and does not keep, cannot change."""
        self.offered |= {"alpha": alpha, "gamma": gamma, "epsilon": epsilon}
        for name in self._lost:
            if self.offered[name] != self._given[name]:
                message = (
                    f"{name} has changed, and the agent cannot be told; keep it as self.{name}"
                )
                self._fail(UnusableResult(message), self.user.init)

    def act(self, state: int, observed: Any = None) -> int:
        """Return the action that the instance picks in a state, which it may see as `observed`."""
        self.offered["state"] = seen = state if observed is None else observed
        count = self._count_list[state]
        try:
            action = self._act(self.instance, self.offered)
            if not (isinstance(action, WHOLE_NUMBERS) and 0 <= int(action) < count):
                raise UnusableResult(bad_action(self.user.act.name, action, seen, count))
        except BaseException as error:
            self._fail(error, self.user.act)
        return int(action)

    def learn(
        self,
        state: Any,
        action: int,
        reward: float,
        next_state: Any,
        next_action: int,
        terminated: bool,
        truncated: bool,
    ) -> None:
        """Let the instance learn from one step."""
        offered = self.offered
        offered["state"], offered["action"], offered["reward"] = state, action, reward
        offered["next_state"], offered["next_action"] = next_state, next_action
        offered["terminated"], offered["truncated"] = terminated, truncated
        try:
            self._learn(self.instance, offered)
        except BaseException as error:
            self._fail(error, self.user.learn)

    def value(self, state: int, action: int) -> float:
        """Return one value of the table."""
        try:
            if math.isfinite(value := self.table.value(self.instance, state, action)):
                return value
        except Exception:
            pass  # Reading the row finds out what is wrong.
        return self.row(state)[action]

    def is_best(self, state: int, action: int) -> bool:
        """Return whether no other action of the state has a higher value."""
        try:
            row = self.table.entries(self.instance, state, self._count_list[state])
            return bool(row[action] >= max(row))
        except Exception:
            row = self.row(state)  # which finds out what is wrong
            return bool(row[action] >= max(row))

    def row(self, state: int) -> list[float]:
        """Return the values of a state's actions."""
        try:
            return self.table.row(self.instance, state, self._count_list[state])
        except BaseException as error:
            self._fail(error, self.user.learn)

    def values(self) -> Floats:
        """Return the whole table, as states x actions."""
        try:
            return self.table.read(self.instance, self.counts)
        except BaseException as error:
            self._fail(error, self.user.learn)

    def _fail(self, error: BaseException, method: UserMethod) -> NoReturn:
        """Raise an error with the user's line, and keep its message as `failure`."""
        try:
            raise_located(error, method.where)
        except AgentError as located:
            self.failure = self.failure or str(located)
            raise

    def set_values(self, q: Floats) -> None:
        """Write the whole table, and raise an error if it does not keep the values."""
        for state in np.flatnonzero(self.counts).tolist():
            row = q[state, : self.counts[state]].tolist()
            guarded(self.table.where, partial(self.table.write, self.instance, state, row))
        if not np.allclose(self.values(), q, rtol=1e-3):
            raise self.table.where.error(
                f"self.{self.table.name} must keep the values put in it; make it a table of floats"
            )

    def __deepcopy__(self, memo: dict[int, Any]) -> "UserInstance":
        twin = copy.copy(self)
        try:
            changing = copy.deepcopy((self.instance, self._kept, self.rng, self.generators), memo)
        except Exception as error:
            message = f"rewind copies the agent, so keep this outside it: {error}"
            raise self.user.init.where.error(message) from error
        twin.instance, twin._kept, twin.rng, twin.generators = changing
        twin.offered = self.offered | {"rng": twin.rng}
        twin._bind()
        return twin


def bad_action(method: str, action: object, state: object, count: int) -> str:
    """Return the message about a result of `act` that is none of a state's actions."""
    shown = action.item() if isinstance(action, np.generic) else action
    return (
        f"{method} returned {shown!r:.40} in state {state!s:.60}; "
        f"it must return a whole number from 0 to {count - 1}"
    )


def _caller(instance: Any, method: UserMethod, kept: dict[str, Places], held: str) -> Caller:
    """Return a function that sets the settings which an instance keeps, and calls a method.

    During the call the instance cannot change the `held` one, which it might decay before its use.
    """
    call, cls = method.caller(), instance.__class__
    setters = [
        (dict.__setitem__ if isinstance(holder, dict) else object.__setattr__, holder, key, setting)
        for setting, places in kept.items()
        for holder, key in places
    ]
    fixed = frozenset(key for holder, key in kept.get(held, ()) if holder is instance)
    stand_in = ignoring_assignments(cls, fixed) if fixed else None

    def call_with_settings(instance: Any, offered: dict[str, Any]) -> Any:
        for put, holder, key, setting in setters:
            put(holder, key, offered[setting])
        if not stand_in:
            return call(instance, offered)
        object.__setattr__(instance, "__class__", stand_in)
        try:
            return call(instance, offered)
        finally:
            object.__setattr__(instance, "__class__", cls)

    return call_with_settings if setters else call


def _first_entry(table: UserTable, instance: object, state: int) -> UserTable:
    """Return the layout of a dictionary that starts empty, once it has met one state."""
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


def sizes_of(counts: Ints, wanted: frozenset[str], instead: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of the world's sizes and spaces that the class takes, by meaning."""
    states, actions = Discrete(len(counts)), Discrete(counts.max())
    spaces = {
        "observation_space": instead.get("observation_space", states),
        "action_space": actions,
    }
    sizes = spaces | {
        "n_states": states.n,
        "n_actions": actions.n,
        # An ending gets one action, so that `max(self.q[next_state])` never meets an empty row.
        "action_counts": counts.clip(1).tolist(),
        "states": list(range(states)),
        "actions": list(range(actions)),
        "env": SimpleNamespace(**spaces),
    }
    return {name: size for name, size in (sizes | dict(instead)).items() if name in wanted}
