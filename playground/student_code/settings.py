"""This module finds where a user's instance keeps its settings, so that sliders can set them."""

import inspect
import math
from functools import cache
from numbers import Real
from typing import Any, TypeAlias

from playground.student_code.names import attributes

# Each is an object and its attribute, or a dictionary and its key.
Places: TypeAlias = list[tuple[Any, str]]


def attribute_for(instance: object, setting: str) -> str | None:
    """Return the attribute that holds a number under one of the setting's names, if any."""
    names = attributes(instance, setting)
    numbers = (n for n in names if isinstance(inspect.getattr_static(instance, n, None), Real))
    return next(numbers, None)


def places_of(instance: object, setting: str, given: float) -> Places:
    """Return where an instance, or an attribute of it, holds the given object or else a copy."""
    holders = [instance, *_contents(instance).values()]
    places = [(h, key) for h in holders for key, value in _contents(h).items() if value is given]
    name = attribute_for(instance, setting)
    if not places and name and math.isclose(getattr(instance, name), given, rel_tol=1e-6):
        return [(instance, name)]
    return places


@cache
def ignoring_assignments(cls: Any, names: frozenset[str]) -> type:
    """Return a subclass on which assignments to these attributes have no effect."""

    def set_others(instance: object, name: str, value: object) -> None:
        if name not in names:
            cls.__setattr__(instance, name, value)

    return type(cls.__name__, (cls,), {"__slots__": (), "__setattr__": set_others})


def _contents(holder: Any) -> dict[str, Any]:
    slots = {name: getattr(holder, name, None) for name in getattr(holder, "__slots__", ())}
    return holder if type(holder) is dict else dict(getattr(holder, "__dict__", slots))
