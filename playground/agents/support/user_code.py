"""Loading and calling a user's own code, with every failure pinned to their file and line."""

import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import NamedTuple, TextIO, TypeVar

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from playground.errors import PlaygroundError
from playground.files import is_file, typed_path
from playground.wording import suggestion

T = TypeVar("T")


class AgentError(PlaygroundError):
    """A user's agent failed. The message starts with `file:line:`."""


class Mistake(Exception):
    """Code that ran, and gave something that cannot be used."""


class Where(NamedTuple):
    """The place to blame when a traceback shows no better line of that file."""

    file: str
    line: int

    def error(self, message: str) -> AgentError:
        return AgentError(f"{self.file}:{self.line}: {message}")


class PrintsAside:
    """Sends prints to standard error. Unlike `redirect_stdout`, it is safe on several threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._replaced: list[TextIO] = []

    def __enter__(self) -> None:
        with self._lock:
            self._replaced.append(sys.stdout)
            sys.stdout = sys.stderr

    def __exit__(self, *_: object) -> None:
        with self._lock:
            sys.stdout = self._replaced.pop()


PRINTS_ASIDE = PrintsAside()
_seeding = threading.RLock()
_spare = np.random.MT19937()


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Code that calls `random` or `np.random` must repeat too. Their states are put back after."""
    with _seeding:
        python, numpy = random.getstate(), get_bit_generator()
        set_bit_generator(_spare)  # far quicker than copying the state out and back
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(python)
            set_bit_generator(numpy)


def guarded(where: Where, work: Callable[[], T]) -> T:
    try:
        with PRINTS_ASIDE:
            return work()
    except Mistake as mistake:
        raise where.error(str(mistake)) from None
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == where.file]
        reason = str(error)
        if isinstance(error, SyntaxError) and error.filename == where.file and error.lineno:
            lines, reason = [error.lineno], error.msg
        message = " ".join(f"{type(error).__name__}: {reason}".split()).removesuffix(":")
        raise Where(where.file, lines[-1] if lines else where.line).error(message) from error


def load_class(file: str, name: str) -> type:
    """Runs the file afresh from its source, so that an edit is never hidden by old bytecode."""
    path = typed_path(file)
    if not is_file(path):
        raise PlaygroundError(f"there is no file {file!r}")
    module = ModuleType(f"user_agent_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    guarded(Where(file, 1), lambda: exec(compile(path.read_bytes(), file, "exec"), vars(module)))
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if name in classes:
        return classes[name]
    own = [key for key, value in classes.items() if value.__module__ == module.__name__]
    if not own:
        raise PlaygroundError(f"{file} defines no class")
    if not name:
        raise PlaygroundError(f"name the class too, as in {file}:{own[-1]}")
    raise PlaygroundError(f"{file} has no class {name!r}; {suggestion(name, own)}")
