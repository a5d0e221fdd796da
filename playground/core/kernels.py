"""Kernels: plain Python functions that Numba can also compile, with identical results.

A kernel takes numbers, arrays and named tuples of them. It creates no arrays, and it sums in
explicit loops, because NumPy and Numba add in different orders.

Networks need matrix products, which round differently too. So they are written as matrix kernels,
and a run reaches them only through compiled kernels, which are never interpreted.
"""

import hashlib
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Counting references to arrays would cost several times the learning itself.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
MATRIX_OPTIONS = OPTIONS | {"_nrt": True}

_unregistered: list[Callable[..., Any]] = []
_unregistered_unrolled: list[Callable[..., Any]] = []
_unregistered_matrix: list[Callable[..., Any]] = []
_compiled: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()
_on_compiling: list[Callable[[], object]] = []


def kernel(function: F) -> F:
    """Mark a function as callable from compiled code. Numba is not imported until `compiled`."""
    _unregistered.append(function)
    return function


def unrolled_kernel(function: F) -> F:
    """Mark a kernel that loops over a tuple, such as one of tilings.

    It takes longer to compile than others, since it runs well only if it is optimised by itself.
    """
    _unregistered_unrolled.append(function)
    return function


def matrix_kernel(function: F) -> F:
    """Mark a kernel that may create and multiply arrays. Interpreted, it may round differently."""
    _unregistered_matrix.append(function)
    return function


class CompiledKernel:
    """A matrix kernel that runs as machine code whoever calls it, and so has only one result."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @cached_property
    def code(self) -> Any:
        _hold_blas_to_one_thread()
        return compiled(self.function, MATRIX_OPTIONS)

    def __call__(self, *arguments: Any) -> Any:
        return self.code(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """The type by which other kernels call the same machine code, which is cached by itself."""
        return self.code._numba_type_


def compiled_kernel(function: F) -> F:
    """Make a function a `CompiledKernel`."""
    return cast(F, CompiledKernel(function))


def precompile(function: Any, *arguments: Any) -> None:
    """Make a compiled kernel ready for arguments like these, without running it."""
    _for_types_of(arguments, function.code)


@kernel
def unsigned(index: int) -> int:
    """Return an index as it is, and let the compiler know that it is not negative.

    Compiled code then does not test at each use whether it counts from the end, which would take a
    fifth of a tabular step.
    """
    return int(index) & 0x7FFF_FFFF_FFFF_FFFF


def compiled(function: F, options: dict[str, Any] = OPTIONS) -> F:
    """Return the same function as machine code that releases the GIL, built on its first call."""
    with _lock:
        from numba import njit
        from numba.extending import register_jitable

        from playground.core.kernel_cache import keep_on_disk
        from playground.core.kernel_compiler import KernelCompiler

        _listen_to_compiler()
        register = partial(register_jitable, pipeline_class=KernelCompiler)
        while _unregistered:
            register(forceinline=True, **OPTIONS)(_unregistered.pop())
        while _unregistered_unrolled:
            register_jitable(forceinline=True, **OPTIONS)(_unregistered_unrolled.pop())
        while _unregistered_matrix:
            register(**MATRIX_OPTIONS)(_unregistered_matrix.pop())
        if function not in _compiled:
            jit = njit(nogil=True, pipeline_class=KernelCompiler, **options)
            _compiled[function] = jit(_named(function))
            keep_on_disk(_compiled[function])
        return cast(F, _compiled[function])


@contextmanager
def when_compiling(notify: Callable[[], object]) -> Iterator[None]:
    """Call `notify` once, if the block has to wait for code that is not in the cache."""
    _on_compiling.append(notify)
    try:
        yield
    finally:
        _on_compiling.clear()


@cache
def _listen_to_compiler() -> None:
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            while _on_compiling:
                _on_compiling.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())


@cache
def _hold_blas_to_one_thread() -> None:
    """Keep matrix products on one thread: at these sizes more are slower, and round differently."""
    import scipy.linalg.cython_blas  # noqa: F401  (the library that Numba calls must be loaded first)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")


def without_type_checks(function: F) -> F:
    """Return a compiled function that takes the types of its first call's arguments on trust.

    With a run's state, checking them takes as long as five hundred steps.
    """
    code = None

    def call(*arguments: Any) -> Any:
        nonlocal code
        code = code or _for_types_of(arguments, function)
        return code(*arguments)

    return cast(F, call)


def _for_types_of(arguments: tuple[Any, ...], function: Any) -> Any:
    """Return the machine code that a compiled function has for arguments like these."""
    from numba import config, typeof

    return function if config.DISABLE_JIT else function.compile(tuple(map(typeof, arguments)))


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
    kernel_or_compiler = re.compile(rb"(?m)^ *@\w*kernel|^class KernelCompiler")
    return hashlib.sha256(b"".join(filter(kernel_or_compiler.search, sources))).hexdigest()
