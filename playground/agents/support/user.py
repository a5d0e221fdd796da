"""A user's plain Python class as an agent. Each method gets the arguments that it names."""

import inspect
import math
from contextlib import suppress
from numbers import Integral
from typing import Any

from numpy.random import Generator

from playground.agents.agent import (
    ALPHA,
    EPSILON,
    EPSILON_DECAY,
    GAMMA,
    INITIAL_Q,
    Agent,
    Explanation,
)
from playground.agents.memory import Memory, StateMap, Target, Transition, Update
from playground.agents.policy import epsilon_now
from playground.agents.support.user_agent import Method, UserAgent
from playground.agents.support.user_code import AgentError, Mistake, Where, guarded, seeded_globals
from playground.arrays import Floats, Ints, Point
from playground.parameters import Settings
from playground.wording import suggestion
from playground.worlds.world import World

LIVE = ("alpha", "gamma", "epsilon", "rng")
STEP = ("state", "action", "reward", "next_state", "next_action", "terminated", "truncated")
OFFERED = {
    "__init__": ("action_counts", "n_states", "n_actions", "initial_q"),
    "act": ("state", *LIVE),
    "learn": (*STEP, *LIVE),
}


def user_agent(cls: type, name: str) -> Agent:
    methods = {method: _method(cls, method, name) for method in OFFERED}
    asked = {argument for method in methods.values() for argument in method.asks} | {"gamma"}
    asked |= {"epsilon_decay"} if "epsilon" in asked else set()
    needs_next_action = "next_action" in asked
    estimates: Any = "optimal policy"
    if getattr(cls, "on_policy", needs_next_action):
        estimates = "behaviour policy" if needs_next_action else "own policy"

    def own_memory(world: World, settings: Settings) -> UserAgent:
        with seeded_globals(settings["seed"]):
            return _new_instance(cls, methods, world.action_counts, settings["initial_q"])

    return Agent(
        name=name,
        title=cls.__name__,
        summary=(cls.__doc__ or "").strip().partition("\n")[0] or "Your own agent.",
        rule="",
        learn=learn,
        parameters=tuple(
            p for p in (ALPHA, GAMMA, EPSILON, EPSILON_DECAY, INITIAL_Q) if p.name in asked
        ),
        estimates=estimates,
        needs_next_action=needs_next_action,
        own_memory=own_memory,
        explain=lambda *_: Explanation(
            "Your own code made this update, so its target is not known."
        ),
        act=act,
        probability=lambda *_: math.nan,
        policy=None,  # only its own code knows how it explores
        transfer=transfer,
        value=value,
        table=table,
        compiles=False,
    )


def _new_instance(
    cls: type, methods: dict[str, Method], counts: Ints, initial_q: float
) -> UserAgent:
    # An ending gets one action, so that `max(self.q[next_state])` never meets an empty row.
    offered = {"action_counts": counts.clip(1).tolist(), "initial_q": initial_q}
    offered |= {"n_states": len(counts), "n_actions": int(counts.max())}
    init = methods["__init__"]
    instance = UserAgent(guarded(init.where, lambda: cls(**init.arguments(offered))), methods)
    instance.attempt("__init__", lambda: instance.table(counts))
    return instance


def act(memory: Memory[UserAgent], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    """An action, and whether it is other than a best one."""
    instance, count = memory.own, int(memory.action_counts[state])

    def work() -> tuple[int, bool]:
        action = instance.call("act", {"state": int(state), **_live(memory, rng)})
        if not (isinstance(action, Integral) and 0 <= int(action) < count):
            raise Mistake(
                f"act returned {action!r:.40} in state {state}; "
                f"it must return a whole number from 0 to {count - 1}"
            )
        row = instance.row(state, count)
        return int(action), row[int(action)] < max(row)

    return instance.attempt("act", work)


def learn(memory: Memory[UserAgent], step: Transition, rng: Generator) -> Update:
    instance, count = memory.own, int(memory.action_counts[step.state])
    plain = (int(step.state), int(step.action), float(step.reward), int(step.next_state))
    ending = (max(int(step.next_action), 0), bool(step.terminated), bool(step.truncated))

    def work() -> Update:
        old = instance.row(step.state, count)[step.action]
        instance.call("learn", dict(zip(STEP, plain + ending, strict=True)) | _live(memory, rng))
        new = instance.row(step.state, count)[step.action]
        if step.terminated or step.truncated:  # a rule may change any value, not only this one
            memory.q[:] = instance.table(memory.action_counts)
        unknown = Target(step.reward, math.nan, math.nan)
        return Update(step.state, step.action, unknown, old, math.nan, new)

    return instance.attempt("learn", work)


def value(memory: Memory[UserAgent], state: int, point: Point, action: int) -> float:
    instance, count = memory.own, int(memory.action_counts[state])
    with suppress(AgentError):
        memory.q[state, :count] = instance.attempt("learn", lambda: instance.row(state, count))
    return float(memory.q[state, action])


def table(memory: Memory[UserAgent]) -> Floats:
    """Looking never fails: a broken table shows its last good values, and stops the next step."""
    instance = memory.own
    with suppress(AgentError):
        memory.q[:] = instance.attempt("learn", lambda: instance.table(memory.action_counts))
    return memory.q


def transfer(old: Memory[UserAgent], new: Memory[UserAgent], states: StateMap) -> None:
    states.copy_rows(table(old), table(new))
    new.own.set_values(new.q, new.action_counts)


def _live(memory: Memory[UserAgent], rng: Generator) -> dict[str, Any]:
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
            advice = suggestion(argument.name, OFFERED[method])
            raise where.error(f"{method} cannot be given {argument.name!r}; {advice}")
    return Method(where, tuple(asks))
