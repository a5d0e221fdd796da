"""How good is it? The exact figures, worked out beside the frame loop."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from playground.arrays import Floats
from playground.errors import PlaygroundError
from playground.planning.horizon import best_return, policy_return
from playground.planning.solve import Solution
from playground.runs.evaluation import ReferencePolicy, correct_states, rms_error
from playground.ui.kit.background import Background
from playground.wording import number
from playground.worlds.table import Table

Figure = tuple[str, str, str]  # label, value, tip
PENDING = "…"


class Subject(NamedTuple):
    """A still copy of what is being judged."""

    reference: ReferencePolicy
    q: Floats
    policies: tuple[Floats, ...]  # the greedy one, then perhaps the exploring one


@dataclass(eq=False)
class Grade:
    subject: Subject
    exact: Solution | None = None
    why_not: str = ""
    right: int = 0
    error: float = 0.0


class Appraisal:
    def __init__(self, table: Table, max_steps: int) -> None:
        self.table, self.max_steps = table, max_steps
        self.grade: Background[Grade] = Background(ease=36)
        self.best: Background[float] = Background()
        self.returns: Background[list[float]] = Background()
        self._current = time.perf_counter()  # when every figure was last up to date
        self._gamma, self._states = -1.0, np.count_nonzero(table.action_counts)

    def follow(
        self, key: object, gamma: float, freeze: Callable[[], Callable[[], Subject]]
    ) -> bool:
        """One job at a time, the most useful first. Returns whether any figure is behind."""
        if gamma != self._gamma:
            self._gamma = gamma
            self.grade.forget()
        behind = self.grade.follow(key, lambda: partial(self._graded, freeze(), self.grade.value))
        if grade := self.grade.value:
            behind |= self.best.follow(0, lambda: partial(best_return, self.table, self.max_steps))
            if self.best.fresh:
                behind |= self.returns.follow(grade, lambda: partial(self._returns, grade))
                self.returns.drop_if_overtaken(0.5)
        self._current = self._current if behind else time.perf_counter()
        return behind

    def close(self) -> None:
        for work in (self.grade, self.best, self.returns):
            work.cancel()

    @property
    def exact(self) -> Solution | None:
        return self.grade.value.exact if self.grade.value else None

    @property
    def absent(self) -> str:
        """Why there is no exact answer to show."""
        return self.grade.value.why_not if self.grade.value else "Working out the exact answer…"

    @property
    def against(self) -> str:
        """With a sign while the figures are those of a moment ago."""
        if not self.grade.value:
            return ""
        lagging = time.perf_counter() > self._current + 0.5
        return f"Against {self.grade.value.subject.reference.label}" + " ↻" * lagging

    def figures(self, policies: int) -> list[Figure]:
        grade, arrows, error = self.grade.value, PENDING, PENDING
        if grade and grade.exact is None:
            arrows = error = "none"
        elif grade:
            arrows = f"{grade.right:,} of {self._states:,}"
            error = number(grade.error)
        returns = [number(value) for value in self.returns.value or ()] or [PENDING] * policies
        exact = "The exact undiscounted return to expect within the step limit, if it "
        labels = [
            ("Greedy policy earns", exact + "always followed the arrows."),
            ("Exploring, it earns", exact + "went on acting as it does now, and learned no more."),
        ]
        return [
            (
                "Correct arrows",
                arrows,
                "States where every greedy action is within 1e-6 of the best.",
            ),
            ("Error in Q", error, "Root mean square, over every action of every state."),
            *((label, value, tip) for (label, tip), value in zip(labels, returns, strict=False)),
        ]

    def _graded(self, frozen: Callable[[], Subject], last: Grade | None) -> Grade:
        grade, available = Grade(frozen()), self.table.available
        reference, q, (greedy, *_) = grade.subject
        if last and reference.same_as(last.subject.reference):
            grade.exact, grade.why_not = last.exact, last.why_not
        else:
            try:
                grade.exact = reference.solution(self.table)
            except PlaygroundError as error:
                grade.why_not = str(error)
        if grade.exact is not None:
            accepted = reference.accepted_arrows(self.table, grade.exact, greedy)
            grade.right = int(correct_states(greedy, accepted, grade.exact.undecided).sum())
            grade.error = rms_error(q, grade.exact.q, available)
        return grade

    def _returns(self, grade: Grade) -> list[float]:
        return [policy_return(self.table, p, self.max_steps) for p in grade.subject.policies]
