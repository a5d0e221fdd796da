"""Measuring in a fresh process, which nothing measured before has warmed or swollen."""

import multiprocessing
import os
import resource
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Row: TypeAlias = tuple[str, str, str]  # the work, what was measured, and the target


@contextmanager
def benchmark_environment() -> Iterator[None]:
    """Give the benchmarks a folder of their own, and SDL's dummy display if there is no other."""
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as os.environ["PLAYGROUND_HOME"]:
        yield


def print_rows(rows: Iterable[Row]) -> None:
    """Print each row of a Markdown table as soon as it has been measured."""
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def print_benchmark(name: str) -> None:
    """Run one of this package's benchmarks, and print its rows."""
    print_rows(import_module(f"benchmarks.{name}").measure())


def apart(work: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def peak_megabytes() -> float:
    """Of this process, or of its parent at the time it was started, if that was more."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
