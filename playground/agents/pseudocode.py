"""An algorithm in a few lines, which the window shows with the present line lit.

In a line, as in an agent's `rule`, `_a` is a subscript and `^t` a superscript. One of several
characters goes in square brackets: `Σ_[s′,r]`. Spaces at the start indent the line.
"""

import inspect
import linecache
from contextlib import suppress
from enum import Flag, auto
from pathlib import Path
from typing import Any, NamedTuple


class Phase(Flag):
    """A part of one step."""

    NEVER = 0
    CHOOSE = auto()
    MOVE = auto()
    READ = auto()  # the future value, or the return
    UPDATE = auto()
    WAIT = auto()  # in place of the last two, in a step that updates nothing


class Line(NamedTuple):
    """A line of pseudocode, and the phases in which it is lit."""

    text: str
    phase: Phase = Phase.NEVER


class SourceFile(NamedTuple):
    """The real code of an algorithm."""

    name: str
    text: str


def reads(text: str) -> Line:
    """Return a line that is lit while the future value is read."""
    return Line(text, Phase.READ)


def updates(text: str) -> Line:
    """Return a line that is lit while the update is made."""
    return Line(text, Phase.UPDATE)


def waits(text: str) -> Line:
    """Return a line that is lit in a step that updates nothing."""
    return Line(text, Phase.WAIT)


def one_step(future: str, value: str = "Q(s,a)") -> list[Line]:
    """Return the lines of a one-step update, whose target reads this future value."""
    return [reads(f"target = r + γ {future}, or r at an ending"), updates(toward(value))]


def n_step(n: int, future: str, value: str) -> list[Line]:
    """Return the lines of an update from n rewards. `value` is that of the step at time τ."""
    if n == 1:
        return one_step(future, value.replace("_τ", ""))
    return [
        waits(f"for the step τ that is {n - 1} back (at the end, all left):"),
        reads(f"  target = its rewards since, discounted, + γ^n {future}"),
        updates("  " + toward(value)),
    ]


def td_error_line(future: str, value: str) -> Line:
    """Return the line that works out the TD error."""
    return reads(f"δ = r + γ {future} − {value}, with no γ term at an ending")


def toward(value: str, target: str = "target") -> str:
    """Return the text of an update that moves a value toward a target."""
    return f"{value} ← {value} + α [ {target} − {value} ]"


def source_of(code: Any) -> SourceFile | None:
    """Return the file that defines a function or a class, if Python still has its text."""
    with suppress(OSError, TypeError):
        linecache.checkcache(file := inspect.getfile(code))
        if lines := linecache.getlines(file):
            return SourceFile(Path(file).name, "".join(lines))
    return None
