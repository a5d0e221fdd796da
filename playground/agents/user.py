"""A user's plain Python class as an agent. Each method gets the arguments that it names."""

import inspect
import math
from contextlib import suppress
from numbers import Integral
from typing import Any

from numpy.random import Generator

from playground.agents.agent import ALPHA, EPSILON, EPSILON_DECAY, GAMMA, INITIAL_Q, Agent, Inside
from playground.agents.memory import Memory, Target, Transition, Update
from playground.agents.policy import epsilon_now
from playground.agents.pupil import Method, Pupil
from playground.agents.user_code import AgentError, Mistake, Where, guarded, seeded_globals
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
            advice = suggestion(argument.name, OFFERED[method])
            raise where.error(f"{method} cannot be given {argument.name!r}; {advice}")
    return Method(where, tuple(asks))
