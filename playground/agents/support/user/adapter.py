"""A user's plain Python class as an agent. One that is named by its file gets its own process."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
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
from playground.agents.support.user.classes import Description, UserClass
from playground.agents.support.user.code import AgentError, NotReady
from playground.agents.support.user.remote import RemoteClass, RemoteStepper
from playground.agents.support.user.stepper import Learned, LocalStepper
from playground.arrays import Floats, Point
from playground.errors import PlaygroundError
from playground.files import is_file, typed_path
from playground.parameters import Settings
from playground.worlds.world import World

AT_START = ("alpha", "gamma", "epsilon", "initial_q", "seed")


@dataclass
class Own:
    """The user's instance. `memory.q` is a copy of its table, which is read when it is needed."""

    stepper: LocalStepper | RemoteStepper
    stale: bool = True  # `memory.q` may lack changes to other states than those of the steps
    failed: bool = False  # and that has been reported
    learned: list[tuple[int, Learned]] = field(default_factory=list)  # in the unfinished step

    def __deepcopy__(self, memo: dict[int, Any]) -> "Own":
        stepper = memo[id(self.stepper)] = self.stepper.checkpoint(self.stale, memo)
        return Own(stepper, self.stale, self.failed)


def user_agent(cls: type, name: str) -> Agent:
    """It runs in this process, where a debugger can follow it."""
    user = UserClass(cls)
    return _agent(name, user.description, partial(LocalStepper, user))


def user_file_agent(file: str, class_name: str) -> Agent:
    """With no `class_name`, the file's one agent."""
    user = RemoteClass(existing(file), class_name)
    name = f"{file}:{class_name or user.description.title}"
    return _agent(name, user.description, partial(RemoteStepper, user))


def existing(file: str) -> str:
    if not is_file(typed_path(file)):
        raise PlaygroundError(f"there is no file {file!r}")
    return str(typed_path(file))


def _agent(
    name: str, user: Description, make: Callable[..., LocalStepper | RemoteStepper]
) -> Agent:
    asked = user.takes - {"epsilon_decay"} | {"gamma"}
    asked |= {"epsilon_decay"} if "epsilon" in asked else set()
    needs_next_action = "next_action" in asked
    estimates: Any = "optimal policy"
    if user.on_policy:
        estimates = "behaviour policy" if needs_next_action else "own policy"
    summary = user.summary or "Your own agent."
    if "gamma" not in user.takes:
        summary += " It takes no γ, so γ sets only the exact answer."

    def own_memory(world: World, settings: Settings) -> Own:
        given = {name: settings[name] for name in AT_START}
        given["alpha"] = ALPHA.default if given["alpha"] == "1/n" else given["alpha"]  # a driver's
        return Own(make(world.action_counts, given))

    return Agent(
        name=name,
        title=user.title,
        summary=summary,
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
        takes_gamma="gamma" in user.takes,
    )


@contextmanager
def whole_step(memory: Memory[Own], watched: bool) -> Iterator[None]:
    """What the step learned reaches `memory.q` only if the step is finished."""
    own = memory.own
    try:
        with own.stepper.step(watched):
            yield
    except AgentError:
        own.failed = True
        raise
    finally:
        updates, own.learned = own.learned, []
    for state, learned in updates:
        memory.q[state, : len(learned.row)] = learned.row
        if learned.values is not None:
            memory.q[:] = learned.values
        own.stale = learned.values is None


def act(memory: Memory[Own], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    given = _settings(memory) | {"state": int(state)}
    answer, rng.bit_generator.state = memory.own.stepper.call("act", given, rng.bit_generator.state)
    action, explored = answer
    return action, explored


def learn(memory: Memory[Own], step: Transition, rng: Generator) -> Update:
    stepper = memory.own.stepper
    given = _settings(memory) | {
        "state": int(step.state),
        "action": int(step.action),
        "reward": float(step.reward),
        "next_state": int(step.next_state),
        "next_action": max(int(step.next_action), 0),
        "terminated": bool(step.terminated),
        "truncated": bool(step.truncated),
    }
    learned, rng.bit_generator.state = stepper.call(
        "learn", given, stepper.watched, rng.bit_generator.state
    )
    memory.own.learned.append((step.state, learned))
    unknown = Target(step.reward, math.nan, math.nan)
    return Update(step.state, step.action, unknown, learned.old, math.nan, learned.row[step.action])


def value(memory: Memory[Own], state: int, point: Point, action: int) -> float:
    own = memory.own
    if (own.stale or own.learned) and not (own.failed or own.stepper.hurried):
        return own.stepper.row(int(state))[action]
    return float(table(memory)[state, action])


def table(memory: Memory[Own]) -> Floats:
    """A run that has failed shows its last good values, and the window those that have come."""
    own = memory.own
    if own.stale:
        try:
            memory.q[:], own.stale = own.stepper.values(), False
        except NotReady:
            pass
        except AgentError:
            if not (own.failed or own.stepper.hurried):
                raise
    return memory.q


def transfer(old: Memory[Own], new: Memory[Own], states: StateMap) -> None:
    old.own.stepper.watched = False  # so that it waits for the whole table
    states.copy_rows(table(old), table(new))
    with new.own.stepper.step(watched=False):
        new.own.stepper.call("set_values", new.q.copy())


def _settings(memory: Memory[Own]) -> dict[str, Any]:
    return {"alpha": memory.alpha, "gamma": memory.gamma, "epsilon": epsilon_now(memory)}
