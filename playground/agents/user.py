"""A user's plain Python class as an agent. Each method gets the arguments that it names."""

import copy
import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from playground.agents.agent import ALPHA, EPSILON, EPSILON_DECAY, GAMMA, INITIAL_Q, Agent, Inside
from playground.agents.memory import NONE, Memory, Target, Transition, Update
from playground.agents.policy import epsilon_now
from playground.agents.user_code import AgentError, Mistake, Where, guarded, seeded_globals
from playground.arrays import Floats, Ints, Point
from playground.parameters import Settings
from playground.wording import nearest
from playground.worlds.world import World

T = TypeVar("T")

LIVE = ("alpha", "gamma", "epsilon", "rng")
STEP = ("state", "action", "reward", "next_state", "next_action", "terminated", "truncated")
OFFERED = {
    "__init__": ("action_counts", "n_states", "n_actions", "initial_q"),
    "act": ("state", *LIVE),
    "learn": (*STEP, *LIVE),
}


class Method(NamedTuple):
    where: Where
    asks: tuple[str, ...]

    def arguments(self, offered: dict[str, Any]) -> dict[str, Any]:
        return {name: offered[name] for name in self.asks}


@dataclass
class Pupil:
    """One instance of the user's class. After a failure it goes no further, so replays agree."""

    instance: Any
    methods: dict[str, Method]
    failure: str = ""

    def attempt(self, method: str, work: Callable[[], T]) -> T:
        if self.failure:
            raise AgentError(self.failure)
        try:
            return guarded(self.methods[method].where, work)
        except AgentError as error:
            self.failure = str(error)
            raise

    def call(self, method: str, offered: dict[str, Any]) -> Any:
        function, arguments = (
            getattr(self.instance, method),
            self.methods[method].arguments(offered),
        )
        if "rng" in self.methods["act"].asks:
            return function(**arguments)
        with seeded_globals(int(offered["rng"].integers(2**32))):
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
            q[np.arange(q.shape[1]) < counts[:, None]] = np.concatenate(rows)
            if list(map(len, rows)) == counts[acting].tolist() and np.isfinite(q).all():
                return q
        for state in acting:  # ten times slower, but it reads any kind of row and names a bad one
            q[state, : counts[state]] = self.row(state, counts[state])
        return q

    def teach(self, q: Floats, counts: Ints) -> None:
        """Write these values into the instance's own table."""

        def work() -> None:
            for state, action in np.argwhere(np.arange(q.shape[1]) < counts[:, None]).tolist():
                self.instance.q[state][action] = float(q[state, action])
            if not np.allclose(self.table(counts), q):
                raise Mistake("self.q must keep the values put in it; make it a table of floats")

        self.attempt("__init__", work)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Pupil":
        twin = guarded(self.methods["__init__"].where, lambda: _copied(self.instance, memo))
        return Pupil(twin, self.methods, self.failure)


def user_agent(cls: type, name: str) -> Agent:
    methods = {method: _method(cls, method, name) for method in OFFERED}
    asked = {argument for method in methods.values() for argument in method.asks} | {"gamma"}
    asked |= {"epsilon_decay"} if "epsilon" in asked else set()
    waits = "next_action" in asked
    on_policy = getattr(cls, "on_policy", waits)

    def own_memory(world: World, settings: Settings) -> Pupil:
        with seeded_globals(settings["seed"]):
            return _new_pupil(cls, methods, world.action_counts, settings["initial_q"])

    return Agent(
        name=name,
        title=cls.__name__,
        summary=(cls.__doc__ or "").strip().partition("\n")[0] or "Your own agent.",
        rule="",
        learn=learn,
        parameters=tuple(
            p for p in (ALPHA, GAMMA, EPSILON, EPSILON_DECAY, INITIAL_Q) if p.name in asked
        ),
        learns=("driver" if waits else "own policy") if on_policy else "optimum",
        waits=waits,
        own_memory=own_memory,
        inside=lambda *_: Inside("Your own code made this update, so its target is not known."),
        act=act,
        chance=lambda *_: math.nan,
        value=value,
        table=table,
        compiles=False,
    )


def _new_pupil(cls: type, methods: dict[str, Method], counts: Ints, initial_q: float) -> Pupil:
    # An ending gets one action, so that `max(self.q[next_state])` never meets an empty row.
    offered = {"action_counts": counts.clip(1).tolist(), "initial_q": initial_q}
    offered |= {"n_states": len(counts), "n_actions": int(counts.max())}
    init = methods["__init__"]
    pupil = Pupil(guarded(init.where, lambda: cls(**init.arguments(offered))), methods)
    pupil.attempt("__init__", lambda: pupil.table(counts))
    return pupil


def act(memory: Memory[Pupil], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    """An action, and whether it is other than a best one."""
    pupil, count = memory.own, int(memory.action_counts[state])

    def work() -> tuple[int, bool]:
        action = pupil.call("act", {"state": int(state), **_live(memory, rng)})
        if not (isinstance(action, Integral) and 0 <= int(action) < count):
            raise Mistake(
                f"act returned {action!r:.40} in state {state}; "
                f"it must return a whole number from 0 to {count - 1}"
            )
        row = pupil.row(state, count)
        return int(action), row[int(action)] < max(row)

    return pupil.attempt("act", work)


def learn(memory: Memory[Pupil], step: Transition, rng: Generator) -> Update:
    pupil, count = memory.own, int(memory.action_counts[step.state])
    plain = (int(step.state), int(step.action), float(step.reward), int(step.next_state))
    ending = (max(int(step.next_action), 0), bool(step.terminated), bool(step.truncated))

    def work() -> Update:
        old = pupil.row(step.state, count)[step.action]
        pupil.call("learn", dict(zip(STEP, plain + ending, strict=True)) | _live(memory, rng))
        new = pupil.row(step.state, count)[step.action]
        if step.terminated or step.truncated:  # a rule may change any value, not only this one
            memory.q[:] = pupil.table(memory.action_counts)
        unknown = Target(step.reward, math.nan, math.nan)
        return Update(step.state, step.action, unknown, old, math.nan, new)

    return pupil.attempt("learn", work)


def value(memory: Memory[Pupil], state: int, point: Point, action: int) -> float:
    pupil, count = memory.own, int(memory.action_counts[state])
    with suppress(AgentError):
        memory.q[state, :count] = pupil.attempt("learn", lambda: pupil.row(state, count))
    return float(memory.q[state, action])


def table(memory: Memory[Pupil]) -> Floats:
    """Looking never fails: a broken table shows its last good values, and stops the next step."""
    pupil = memory.own
    with suppress(AgentError):
        memory.q[:] = pupil.attempt("learn", lambda: pupil.table(memory.action_counts))
    return memory.q


def _live(memory: Memory[Pupil], rng: Generator) -> dict[str, Any]:
    return dict(zip(LIVE, (memory.alpha, memory.gamma, epsilon_now(memory), rng), strict=True))


def _method(cls: type, method: str, name: str) -> Method:
    function = getattr(cls, method, None)
    if not inspect.isfunction(function):
        raise AgentError(f"{name}: the class needs a method `{method}`")
    code = inspect.unwrap(function).__code__
    where, asks = Where(code.co_filename, code.co_firstlineno), []
    for argument in list(inspect.signature(function).parameters.values())[1:]:
        if argument.name in OFFERED[method]:
            asks.append(argument.name)
        elif argument.name in LIVE:
            raise where.error(f"{argument.name} changes during a run: take it in `act` or `learn`")
        elif argument.default is argument.empty and not str(argument).startswith("*"):
            advice = nearest(argument.name, OFFERED[method])
            raise where.error(f"{method} cannot be given {argument.name!r}{advice}")
    return Method(where, tuple(asks))


def _copied(instance: object, memo: dict[int, Any]) -> object:
    try:
        return copy.deepcopy(instance, memo)
    except TypeError as error:
        raise Mistake(f"rewind copies the agent, so keep this outside it: {error}") from error
