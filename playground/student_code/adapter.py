"""A user's plain Python class as an agent. One that is named by its file gets its own process."""

import importlib
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from numpy.random import Generator

from playground.agents.agent import Agent, Explanation
from playground.agents.parts.greedy import epsilon_now
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import ALPHA, EPSILON, EPSILON_DECAY, GAMMA, INITIAL_Q
from playground.agents.parts.states import QState
from playground.agents.records import StateMap, Target, Transition, Update
from playground.agents.registry import AGENTS
from playground.core.arrays import Floats, Observation
from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings
from playground.core.wording import suggestion
from playground.files.paths import is_file, typed_path
from playground.student_code.classes import Description, UserClass
from playground.student_code.code import AgentError, NotReady
from playground.student_code.remote import RemoteClass, RemoteStepper
from playground.student_code.stepper import Learned, LocalStepper
from playground.worlds.world import World

AT_START = ("alpha", "gamma", "epsilon", "initial_q", "seed")


@dataclass
class Own:
    """The user's instance. `agent.q` is a copy of its table, which is read when it is needed."""

    stepper: LocalStepper | RemoteStepper
    stale: bool = True  # `agent.q` may lack changes to other states than those of the steps
    failed: bool = False  # and that has been reported
    learned: list[tuple[int, Learned]] = field(default_factory=list)  # in the unfinished step

    def __deepcopy__(self, memo: dict[int, Any]) -> "Own":
        stepper = memo[id(self.stepper)] = self.stepper.checkpoint(self.stale, memo)
        return Own(stepper, self.stale, self.failed)


def user_agent(cls: type, name: str) -> Agent[Any]:
    """It runs in this process, where a debugger can follow it."""
    user = UserClass(cls)
    return _agent(name, user.description, partial(LocalStepper, user))


def user_file_agent(file: str, class_name: str) -> Agent[Any]:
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
) -> Agent[Any]:
    asked = user.takes - {"epsilon_decay"} | {"gamma"}
    asked |= {"epsilon_decay"} if "epsilon" in asked else set()
    needs_next_action = "next_action" in asked
    estimates: Any = "optimal policy"
    if user.on_policy:
        estimates = "behaviour policy" if needs_next_action else "own policy"
    summary = user.summary or "Your own agent."
    if "gamma" not in user.takes:
        summary += " It takes no γ, so γ sets only the exact answer."

    def init_extra(world: World, settings: Settings) -> Own:
        given = {name: settings[name] for name in AT_START}
        given["alpha"] = ALPHA.default if given["alpha"] == "1/n" else given["alpha"]  # a driver's
        return Own(make(world.action_counts, given))

    return q_agent(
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
        init_extra=init_extra,
        explain=lambda *_: Explanation(
            "Your own code made this update, so its target is not known."
        ),
        act=act,
        probability=lambda *_: math.nan,
        policy=None,  # only its own code knows how it explores
        transfer=transfer,
        value=value,
        action_values=table,
        compiles=False,
        run_type=_user_run,
        takes_gamma="gamma" in user.takes,
    )


@contextmanager
def whole_step(agent: QState[Own], watched: bool) -> Iterator[None]:
    """What the step learned reaches `agent.q` only if the step is finished."""
    own = agent.extra
    try:
        with own.stepper.step(watched):
            yield
    except AgentError:
        own.failed = True
        raise
    finally:
        updates, own.learned = own.learned, []
    for state, learned in updates:
        agent.q[state, : len(learned.row)] = learned.row
        if learned.values is not None:
            agent.q[:] = learned.values
        own.stale = learned.values is None


def act(
    agent: QState[Own], state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    given = _settings(agent) | {"state": int(state)}
    answer, rng.bit_generator.state = agent.extra.stepper.call(
        "act", given, rng.bit_generator.state
    )
    action, explored = answer
    return action, explored


def learn(agent: QState[Own], step: Transition, rng: Generator) -> Update:
    stepper = agent.extra.stepper
    given = _settings(agent) | {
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
    agent.extra.learned.append((step.state, learned))
    unknown = Target(step.reward, math.nan, math.nan)
    return Update(step.state, step.action, unknown, learned.old, math.nan, learned.row[step.action])


def value(agent: QState[Own], state: int, observation: Observation, action: int) -> float:
    own = agent.extra
    if (own.stale or own.learned) and not (own.failed or own.stepper.hurried):
        return own.stepper.row(int(state))[action]
    return float(table(agent)[state, action])


def table(agent: QState[Own]) -> Floats:
    """A run that has failed shows its last good values, and the window those that have come."""
    own = agent.extra
    if own.stale:
        try:
            agent.q[:], own.stale = own.stepper.values(), False
        except NotReady:
            pass
        except AgentError:
            if not (own.failed or own.stepper.hurried):
                raise
    return agent.q


def transfer(old: QState[Own], new: QState[Own], states: StateMap) -> None:
    old.extra.stepper.watched = False  # so that it waits for the whole table
    states.copy_rows(table(old), table(new))
    with new.extra.stepper.step(watched=False):
        new.extra.stepper.call("set_values", new.q.copy())


def _settings(agent: QState[Own]) -> dict[str, Any]:
    return {"alpha": agent.alpha, "gamma": agent.gamma, "epsilon": epsilon_now(agent)}


OWN_AGENT = re.compile(r"(?is)(.+\.py)(?::(\w*))?")  # its file, and perhaps its class


def find_agent(name: str) -> Agent[Any]:
    """A built-in agent by name, or a user's as `FILE.py[:Class]`, read afresh on every call."""
    if own := OWN_AGENT.fullmatch(name):
        return user_file_agent(own[1], own[2] or "")
    if ":" in name:
        raise PlaygroundError(f"name your own agent as FILE.py:Class, not {name!r}")
    if name not in AGENTS:
        advice = suggestion(name, AGENTS)
        raise PlaygroundError(f"there is no agent {name!r}; {advice}")
    return AGENTS[name]


def _user_run(*given: Any, **named: Any) -> Any:
    return importlib.import_module("playground.student_code.user_steps").UserRun(*given, **named)
