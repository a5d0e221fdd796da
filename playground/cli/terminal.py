"""Writing to the terminal. Users' text stays text: no markup and no escape codes."""

import atexit
import gc
import json
import math
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from playground.core.kernels import when_compiling
from playground.core.tasks import TaskGroup

T = TypeVar("T")

COMPILING = "Compiling. This takes some seconds, and the result is kept for next time."
NO_CONTROL = dict.fromkeys([*range(32), *range(127, 160)], "?") | {9: " ", 10: " ", 13: " "}


def say(text: str = "") -> None:
    print(text.translate(NO_CONTROL).replace("−", "-"))  # the minus sign that every terminal has


def say_wrapped(items: Iterable[str], separator: str) -> None:
    """Print items in lines that break between them, never inside one."""
    width, line = shutil.get_terminal_size().columns, ""
    for item in items:
        if line and len(line + item + separator) > width:
            say(line.rstrip())
            line = ""
        line += item + separator
    say(line.removesuffix(separator))


def complain(error: Exception) -> None:
    print(str(error).translate(NO_CONTROL), file=sys.stderr)


def say_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, allow_nan=False))


def say_table(rows: Sequence[Sequence[str]], align: str) -> None:
    """Print a table, with < or > in `align` for each column. No number is cut short."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = zip(row, gaps, align, strict=True)
        say("".join(f"  {c}{g}" if side == "<" else f"  {g}{c}" for c, g, side in cells).rstrip())


def with_progress(title: str, work: Callable[[], T]) -> T:
    """Do the work and return its result, with a bar on standard error if that is a terminal."""
    with when_compiling(_prepare_to_compile):
        return _with_bar(title, work) if sys.stderr.isatty() else work()


@cache  # so that a command says it once
def _prepare_to_compile() -> None:
    """Say why there is a wait, and spare it the garbage collector, which would add a fifth."""
    print(COMPILING, file=sys.stderr, flush=True)
    gc.set_threshold(10**6)
    atexit.register(gc.freeze)


def _with_bar(title: str, work: Callable[[], T]) -> T:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with (
        Progress(console=console, transient=True, redirect_stdout=False) as bar,
        TaskGroup() as tasks,
    ):
        console.show_cursor()  # Ctrl-C leaves no chance to bring it back
        line, task = bar.add_task(title, total=1), tasks.start(work)
        tasks.wait(lambda: bar.update(line, completed=task.progress))
    return task.result()


def finite_or_none(value: object) -> object:
    """Return a value as JSON can hold it, with None in place of NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
