"""Judging what a learner types or picks."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from playground.files import fields
from playground.teaching.lessons.mistakes import Mistake


class Reply(NamedTuple):
    """The response to an answer: whether it is right, and what to say."""

    right: bool
    text: str = ""


def readings(typed: str) -> list[float]:
    """Return what a text may mean: `-1,5`, `3/2` and `50%` one number each, and `1,600` two."""
    text = re.sub(r"[\s'’]", "", re.sub("[−–—]", "-", typed)).strip("=≈").rstrip(".")
    text, factor = (text[:-1], 0.01) if text.endswith("%") else (text, 1.0)
    spellings = [text.replace(",", ".")]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        spellings.insert(0, text.replace(",", ""))
    found = []
    for spelling in spellings:
        with suppress(ValueError):
            found.append(fields.number(spelling.removeprefix("(").removesuffix(")")) * factor)
    return found


@dataclass(frozen=True)
class NumberAnswer:
    """An answer that is a number, with the mistakes that get replies of their own."""

    exact: float
    by_hand: float  # from the operands as the screen rounds them
    within: float = 0
    mistakes: Sequence[Mistake] = ()

    @property
    def tolerance(self) -> float:
        """The error that is allowed: two decimals, or three for a small number."""
        return max(self.within, 0.005 if abs(self.exact) >= 0.1 else 0.0005) + 1e-9

    def judge(self, typed: str) -> Reply:
        if not (numbers := readings(typed)):
            return Reply(False, "Type one number, such as −1.5, −1,5 or 3/2.")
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

    def judge(self, given: str) -> Reply:
        names = given.strip(), ",".join(re.findall(r"\d+", given))  # as in "row 2, column 5"
        if any(name in self.rights for name in names[: 1 if self.options else 2]):
            return Reply(True)
        reply = self.replies.get(names[0]) or (not self.options and self.replies.get(names[1]))
        return Reply(False, reply or "Not that one. Try again, or take the hint.")
