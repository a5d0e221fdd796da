"""Kernels: plain Python functions that Numba can also compile, with identical results.

A kernel takes numbers, arrays and named tuples of them. It creates no arrays, and it sums in
explicit loops, because NumPy and Numba add in different orders.
"""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Counting references to arrays would cost several times the learning itself.
OPTIONS = {"_nrt": False, "error_model": "numpy"}

_unregistered: list[Callable[..., Any]] = []
_compiled: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()


def kernel(function: F) -> F:
    """Mark a function as callable from compiled code. Numba is not imported until `compiled`."""
    _unregistered.append(function)
    return function


@kernel
def unsigned(index: int) -> int:
    """Return an index as it is, and let the compiler know that it is not negative.

    Compiled code then does not test at each use whether it counts from the end, which would take a
    fifth of a tabular step.
    """
    return int(index) & 0x7FFF_FFFF_FFFF_FFFF


def compiled(function: F) -> F:
    """Return the same function as machine code that releases the GIL, built on its first call."""
    with _lock:
        from numba import njit
        from numba.extending import register_jitable

        from playground.core.kernel_cache import keep_on_disk

        while _unregistered:
            register_jitable(forceinline=True, **OPTIONS)(_unregistered.pop())
        if function not in _compiled:
            _compiled[function] = njit(nogil=True, **OPTIONS)(_named(function))
            keep_on_disk(_compiled[function])
        return cast(F, _compiled[function])


def _named(function: Any) -> FunctionType:
    """Return a copy whose name, and so its cache file, changes with any kernel that it could call.

    Numba watches only the function's own file, so an edited agent would run stale code.
    """
    copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    digest = hashlib.sha256(f"{_source_hash()} {_description(function)}".encode()).hexdigest()
    copy.__qualname__ = f"{function.__name__}_{digest[:16]}"
    return copy


def _description(value: Any) -> str:
    """Describe a constant, or a function by its name, its file and all that it closes over."""
    if not isinstance(value, FunctionType):
        return repr(value)
    inner = [_description(cell.cell_contents) for cell in value.__closure__ or ()]
    return (
        f"{value.__module__}.{value.__qualname__} {_file_hash(value.__code__.co_filename)} {inner}"
    )


@cache
def _file_hash(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


@cache
def _source_hash() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"@kernel" in text)).hexdigest()
