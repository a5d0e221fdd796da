"""Judges what a learner types or picks."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playground.core.wording import counted, number
from playground.teaching.lessons.arithmetic import calculate
from playground.teaching.lessons.mistakes import Mistake

Cell = tuple[int, int]  # a row and a column


class Reply(NamedTuple):
    """The response to an answer: whether it is right, and what to say."""

    right: bool
    text: str = ""
    understood: bool = True  # what could not be read is no try


def readings(typed: str) -> list[float]:
    """Return what a text may mean: `-1,5`, `1+0.9*2` and `50%` one number each, and `1,600` two."""
    text = re.sub(r"[\s'’]", "", typed).strip("=≈").rstrip(".")
    thousands = re.sub(
        r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])", lambda m: m[0].replace(",", ""), text
    )
    found = []
    for spelling in dict.fromkeys((thousands, text)):
        with suppress(ValueError):
            found.append(calculate(spelling.replace(",", ".")))
    return found


@dataclass(frozen=True)
class NumberAnswer:
    """An answer that is a number, with the mistakes that get replies of their own."""

    exact: float
    by_hand: float  # from the operands as the screen rounds them
    within: float = 0
    mistakes: Sequence[Mistake] = ()
    ranges: Sequence[tuple[Callable[[float, float], bool], float, str]] = ()  # such as above 100
    is_guess: bool = False  # it is a prediction, and not a calculation

    @property
    def tolerance(self) -> float:
        """The error that is allowed: two decimals, or three for a small number."""
        return max(self.within, 0.005 if abs(self.exact) >= 0.1 else 0.0005) + 1e-9

    def judge(self, typed: str) -> Reply:
        if not (numbers := readings(typed)):
            return Reply(False, "Type a number or a sum, such as −1.5, 3/2 or 1 + 0.9 × 2.", False)
        rights = self.exact, self.by_hand
        if any(abs(number - right) <= self.tolerance for number in numbers for right in rights):
            return Reply(True)
        given = min(numbers, key=lambda number: abs(number - self.exact))
        # A mistake was made with rounded operands too.
        loose = self.tolerance + max(self.tolerance, abs(self.exact - self.by_hand))
        for value, reply in self.mistakes:
            if (
                abs(value - given) <= min(loose, abs(self.exact - given))
                and abs(value - self.exact) > self.tolerance
            ):
                return Reply(False, reply)
        for compare, bound, reply in self.ranges:
            if compare(given, bound):
                return Reply(False, reply)
        if self.is_guess:
            way = "lower" if given > self.exact else "higher"
            return Reply(False, f"It came out {way}, by {number(abs(given - self.exact), 3)}.")
        if abs(given + self.exact) <= self.tolerance:
            return Reply(False, "The size is right. Check the sign.")
        if abs(given - self.exact) <= 10 * self.tolerance and not self.within:
            decimals = "two" if abs(self.exact) >= 0.1 else "three"
            return Reply(False, f"Very close. Round only at the end, to {decimals} decimals.")
        return Reply(
            False, f"The answer is {'lower' if given > self.exact else 'higher'} than that."
        )


@dataclass(frozen=True)
class NameAnswer:
    """An answer that is a cell, an action or a choice."""

    rights: Sequence[str]
    replies: Mapping[str, str] = field(default_factory=dict)
    options: Sequence[str] = ()  # to pick from; a cell is clicked or typed
    is_cell: Callable[[str], bool] = bool

    def judge(self, given: str) -> Reply:
        names = [given.strip()]
        if not self.options:
            names.append(",".join(re.findall(r"\d+", given)))  # as in "row 2, column 5"
        if any(name in self.rights for name in names):
            return Reply(True)
        if not (names[0] in self.options if self.options else any(map(self.is_cell, names))):
            return Reply(False, "Click a state on the board, or type its name.", False)
        return Reply(False, next(filter(None, map(self.replies.get, names)), ""))


def cells_between(start: Cell, end: Cell) -> list[Cell]:
    """Return the cells after `start` on the way to `end`: along the row, and then the column."""
    (row, column), cells = start, []
    while (row, column) != end:
        if column != end[1]:
            column += 1 if end[1] > column else -1
        else:
            row += 1 if end[0] > row else -1
        cells.append((row, column))
    return cells


@dataclass(frozen=True)
class RouteAnswer:
    """An answer that is drawn on a grid, and given as its cells: `3,0 2,0 2,1`."""

    cells: Sequence[Cell]
    open_cells: frozenset[Cell]  # that are not walls
    within: float = 0  # how many cells apart the two routes may be
    lane: int = 0  # whose board it is drawn on, in a comparison
    loops: bool = False  # it stops only because it has come round to where it was

    @property
    def path(self) -> list[Cell]:
        """The true route as it would be drawn: through the cells that a wind or a jump skips."""
        return [
            self.cells[0],
            *(cell for ends in pairwise(self.cells) for cell in cells_between(*ends)),
        ]

    def read(self, given: str) -> list[Cell]:
        """Return the cells of a drawn route, which always begins where the true one does."""
        drawn = [(int(r), int(c)) for r, c in re.findall(r"(\d{1,4}),(\d{1,4})", given)]
        return [self.cells[0], *drawn[1:]]

    def judge(self, given: str) -> Reply:
        drawn = self.read(given)
        if len(drawn) < 2:
            return Reply(False, "Draw a route first: drag on the board, or use the arrows.", False)
        apart = np.abs(np.array(drawn)[:, None] - np.array(self.path)).sum(axis=2)
        furthest = int(max(apart.min(axis=0).max(), apart.min(axis=1).max()))
        if furthest <= self.within:
            return Reply(True)
        if self.loops:
            return Reply(False, "The real one goes round in a loop, and never reaches an ending.")
        lengths = (
            f"Yours has {counted(len(drawn) - 1, 'step')}, and the real one {len(self.cells) - 1}."
        )
        return Reply(False, f"{lengths} They are up to {counted(furthest, 'cell')} apart.")


@dataclass(frozen=True)
class CurveAnswer:
    """An answer that is drawn on a chart, and given as its height at each of the places."""

    label: str
    x_label: str
    places: Sequence[str]  # along the horizontal axis
    heights: Sequence[float]
    steps: Sequence[int]  # of the run, at which each height is known
    range: tuple[float, float]
    within: float  # how far off the drawn heights may be, on average
    over_time: bool  # or else over the values of a setting

    def read(self, given: str) -> list[float]:
        """Return a drawn curve's heights, with NaN where nothing has been drawn."""
        found = [next(iter(readings(word)), np.nan) for word in given.split()]
        return found if len(found) == len(self.places) else [np.nan] * len(self.places)

    def judge(self, given: str) -> Reply:
        drawn = self.read(given)
        if np.isnan(drawn).any():
            return Reply(False, "Draw the curve across the whole chart first.", False)
        errors = np.abs(np.clip(self.heights, *self.range) - drawn)
        if errors.mean() <= self.within:
            return Reply(True)
        k = int(errors.argmax())
        decimals = 0 if self.range[1] - self.range[0] >= 30 else 2
        yours, real = number(drawn[k], decimals), number(self.heights[k], decimals)
        where = f"{self.x_label} {'' if self.over_time else '= '}{self.places[k]}"
        return Reply(False, f"The widest gap is at {where}: you drew {yours}, and it was {real}.")


AnyAnswer = NumberAnswer | NameAnswer | RouteAnswer | CurveAnswer
