"""What an agent's process holds for runs: the user's class, and its instances by their keys."""

import copy
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from playground.student_code.classes import Description, UserClass, load_class
from playground.student_code.code import AgentError
from playground.student_code.stepper import Stepper
from playground.student_code.worker import Channel

Call: TypeAlias = tuple[str, tuple[Any, ...]]  # a method of Stepper, and its arguments

classes: list[UserClass] = []  # just the one
kept: dict[int, Any] = {}


def load(file: str, name: str) -> Description:
    classes.append(load_class(file, name))
    return classes[0].description


def keep(key: int, make: Callable[..., object], arguments: tuple[Any, ...]) -> int:
    """Returns its size in bytes, if it is a copy."""
    kept[key] = make(*arguments)
    return int(getattr(kept[key], "bytes", 0))


def drop(key: int) -> None:
    kept.pop(key, None)


def new_stepper(*arguments: Any) -> Stepper:
    return Stepper(classes[0], *arguments)


def duplicate(key: int) -> Stepper:
    """A copy that cannot be made fails only if it is used."""
    parts: dict[int, Any] = {}
    try:
        twin: Stepper = copy.deepcopy(kept[key], parts)
    except AgentError as error:
        twin = copy.copy(kept[key])
        twin.agent = copy.copy(twin.agent)
        twin.agent.failure = str(error)
    twin.bytes = sum(map(sys.getsizeof, parts.values()))
    return twin


def call(key: int, call: Call) -> Any:
    Channel.printed = 0
    return getattr(kept[key], call[0])(*call[1])


def replay(key: int, calls: list[Call]) -> None:
    for each in calls:
        call(key, each)
