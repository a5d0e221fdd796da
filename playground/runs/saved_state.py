"""The changing parts of a state as named arrays and plain JSON, and back again.

A file never says which class to make. A fresh state, made from the run's settings, is filled in.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playground.core.errors import PlaygroundError

Arrays: TypeAlias = dict[str, NDArray[Any]]


def changing_parts(state: object, path: str) -> Iterator[tuple[str, Any]]:
    """Yield each array, collection or dataclass in nested tuples, with a name like `agent.q`.

    Numbers in a tuple and read-only arrays cannot change, so the fresh state has them already.
    """
    if isinstance(state, tuple):
        for name, part in named_parts(state).items():
            yield from changing_parts(part, f"{path}.{name}")
    elif not (_is_plain(state) or _is_constant(state)):
        yield path, state


def packed(value: Any, path: str, arrays: Arrays, has_fresh: bool = True) -> Any:
    """Return a value as JSON's types, and put its arrays into `arrays`. Refuse what would be lost.

    The items of a collection have no counterpart in the fresh state, and so must be plain data.
    """
    if _is_plain(value):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        arrays[path] = value
        return {"array": path}
    kind = type(value)
    if has_fresh and is_dataclass(value):
        parts = vars(value).items()
        return {"fields": {name: packed(part, f"{path}.{name}", arrays) for name, part in parts}}
    if kind in (list, tuple, dict) or (has_fresh and kind in (defaultdict, deque)):
        items = enumerate(value.items() if isinstance(value, dict) else value)
        listed = [packed(item, f"{path}.{k}", arrays, has_fresh=False) for k, item in items]
        return {"dict" if isinstance(value, dict) else "tuple" if kind is tuple else "list": listed}
    raise PlaygroundError(
        f"this run cannot be saved whole, because {path} is a {kind.__name__}; a state that is "
        "saved holds numbers, text, arrays, and tuples, lists and dictionaries of those"
    )


def unpacked(stored: Any, arrays: Arrays, fresh: Any = None) -> Any:
    """Return what `packed` stored. The `fresh` counterpart is filled in place, if it can be."""
    if not isinstance(stored, dict):
        return stored
    ((kind, content),) = stored.items()
    if kind == "array":
        return arrays[content]
    if kind == "fields":
        own = vars(fresh)
        own.update({name: unpacked(content[name], arrays, part) for name, part in own.items()})
        return fresh
    items = [unpacked(item, arrays) for item in content]
    if isinstance(fresh, dict | list | deque):
        fresh.clear()
        fresh.update(items) if isinstance(fresh, dict) else fresh.extend(items)
        return fresh
    return {"dict": dict, "list": list, "tuple": tuple}[kind](items)


def named_parts(value: tuple[Any, ...]) -> dict[str, Any]:
    """Return a tuple's parts by their names, or by their places if they have none."""
    return dict(zip(getattr(value, "_fields", map(str, range(len(value)))), value, strict=True))


def _is_plain(value: object) -> bool:
    return value is None or isinstance(value, bool | int | float | str | np.bool_ | np.number)


def _is_constant(value: object) -> bool:
    return isinstance(value, np.ndarray) and not value.flags.writeable
