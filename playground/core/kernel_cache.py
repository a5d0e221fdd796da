"""Numba's cache on disk, made so that any trouble with it costs a compile and nothing else."""

import hashlib
import os
import pickle
from contextlib import suppress
from typing import Any

import platformdirs
from numba.core import caching, config, serialize


class CheckedResults(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """A store of machine code with checksums, since to load damaged code would end the process."""

    def reduce(self, result: Any) -> tuple[bytes, bytes]:
        data = serialize.dumps(super().reduce(result))
        return hashlib.sha256(data).digest(), data

    def rebuild(self, context: Any, stored: tuple[bytes, bytes]) -> Any:
        checksum, data = stored
        if hashlib.sha256(data).digest() != checksum:
            raise ValueError("the cached code is damaged")
        return super().rebuild(context, pickle.loads(data))


class ForgivingCache(caching.FunctionCache):  # type: ignore[misc]
    """A cache in which a file that cannot be read or written only costs a compile."""

    _impl_class = CheckedResults

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged file can raise anything
            with suppress(OSError):
                self.flush()  # so that the next compile can be kept
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


def keep_on_disk(dispatcher: Any) -> None:
    """Cache a compiled function, as `cache=True` would, if some folder can be written."""
    if config.DISABLE_JIT:  # as for a debugger
        return
    folder = config.CACHE_DIR
    if os.name == "nt" and not folder:  # Numba would try for ever in an install that it is denied
        config.CACHE_DIR = platformdirs.user_cache_dir("rl-playground", False)
    try:
        with suppress(RuntimeError, OSError):
            dispatcher._cache = ForgivingCache(dispatcher.py_func)
    finally:
        config.CACHE_DIR = folder
