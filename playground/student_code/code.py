"""Loading and calling a user's own code, with every failure pinned to their file and line."""

import random
import signal
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TextIO, TypeVar

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from playground.core.errors import PlaygroundError

T = TypeVar("T")

LIBRARIES = Path(sysconfig.get_path("stdlib")), Path(np.__file__).parent, Path(__file__).parents[1]


class AgentError(PlaygroundError):
    """A user's agent failed. The message starts with `file:line:`."""


class NotReady(Exception):
    """An agent in another process has not answered yet."""


class UnusableResult(Exception):
    """Code that ran, and gave something that cannot be used."""


class Where(NamedTuple):
    """A line of a user's file."""

    file: str
    line: int

    def error(self, message: str, folder: Path = Path()) -> AgentError:
        """A file in the folder goes by its short name."""
        path, folder = Path(self.file), folder.resolve()
        name = path.relative_to(folder) if path.is_relative_to(folder) else self.file
        return AgentError(f"{name}:{self.line}: {message}")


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


def is_users(file: str) -> bool:
    """Whether a file of a traceback is neither Python's, a package's nor this program's."""
    path = Path(file)
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return path.suffix == ".py" and not (installed or any(map(path.is_relative_to, LIBRARIES)))


def guarded(where: Where, work: Callable[[], T]) -> T:
    """`where` is blamed for a failure whose traceback shows no line of the user's."""
    try:
        with PRINTS_ASIDE:
            return work()
    except AgentError:
        raise
    except UnusableResult as mistake:
        raise where.error(str(mistake)) from None
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) and _hears_ctrl_c():
            raise
        frames = traceback.walk_tb(error.__traceback__)
        places = [Where(frame.f_code.co_filename, line) for frame, line in frames]
        reason = str(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places.append(Where(error.filename, error.lineno))
            reason = error.msg
        own = [place for place in places if place.file == where.file or is_users(place.file)]
        message = " ".join(f"{type(error).__name__}: {reason[:500]}".split()).removesuffix(":")
        raise (own[-1] if own else where).error(message) from error


def _hears_ctrl_c() -> bool:
    on_main_thread = threading.current_thread() is threading.main_thread()
    return on_main_thread and callable(signal.getsignal(signal.SIGINT))


def load_module(file: str) -> ModuleType:
    """Runs the file from its source. It changes `sys.path`, so it is for the agent's process."""
    folder = Path(file).absolute().parent
    # In a folder of submissions, one called statistics.py must not hide Python's from the others.
    hides = any(path.stem in sys.stdlib_module_names for path in folder.glob("*.py"))
    sys.path.insert(len(sys.path) if hides else 0, str(folder))
    module = ModuleType("user_agent")
    module.__file__, module.__path__, module.__package__ = file, [str(folder)], module.__name__
    sys.modules[module.__name__] = module  # dataclasses and relative imports look for it there

    def run() -> None:
        if b"\0" in (source := Path(file).read_bytes()):
            raise UnusableResult("Python cannot read this file; save it as plain text in UTF-8")
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))

    with seeded_globals(0):
        guarded(Where(file, 1), run)
    return module
