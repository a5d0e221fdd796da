"""What an agent's process holds for runs: the class, and its instances by their keys."""

import copy
import sys
from typing import Any

from playground.agents.support.user_class import Description, UserClass, load_class
from playground.agents.support.user_code import AgentError
from playground.agents.support.user_steps import Stepper

_classes: list[UserClass] = []
_steppers: dict[int, Stepper] = {}


def load(file: str, name: str) -> Description:
    _classes.append(load_class(file, name))
    return _classes[0].description


def make(key: int, *arguments: Any) -> None:
    _steppers[key] = Stepper(_classes[0], *arguments)


def call(key: int, method: str, arguments: tuple[Any, ...]) -> Any:
    return getattr(_steppers[key], method)(*arguments)


def duplicate(source: int, key: int) -> int:
    """Returns the copy's size in bytes. One that cannot be made fails only when it is used."""
    parts: dict[int, Any] = {}
    try:
        _steppers[key] = copy.deepcopy(_steppers[source], parts)
    except AgentError as error:
        stepper = _steppers[key] = copy.copy(_steppers[source])
        stepper.agent = copy.copy(stepper.agent)
        stepper.agent.failure = str(error)
    return sum(map(sys.getsizeof, parts.values()))


def drop(key: int) -> None:
    _steppers.pop(key, None)
