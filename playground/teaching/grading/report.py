"""This module holds what the checker found, and the score that it gives."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from playground.core.wording import counted
from playground.teaching.grading.rules import RULES, UPDATE, ScorePart

TIME_LIMIT = 10.0  # seconds, for all the checks of one answer
MOST_TRIED = 4  # files or definitions, when their text leaves a doubt which is the answer
UPDATE_CHECKS = ("step size", "discount", "next value", "termination", "time limit", "any step")


def shown(value: float, digits: int = 7) -> str:
    """Return a number with no exponent, since the examples are to be checked by hand."""
    text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return text.replace("-", "−")


def listed(values: Iterable[float], digits: int = 7) -> str:
    return f"[{', '.join(shown(value, digits) for value in values)}]"


def as_likeness(mistake: str) -> str:
    """Return a sentence that likens the values to a mistake's, since other code may give them."""
    return f"Its values look as if {mistake[0].lower()}{mistake[1:]}."


class Check(NamedTuple):
    """The result of one check, with a sentence for the student."""

    name: str
    passed: bool
    detail: str
    earns_half: bool = False  # it failed by one mistake, which leaves half of its part

    @property
    def part(self) -> str:
        """The name of the part of the score that the check belongs to."""
        return UPDATE if self.name in ("learn", *UPDATE_CHECKS) else self.name


class CheckReport(NamedTuple):
    """The checks of one answer. A part that a mistake keeps from being checked earns nothing."""

    rule: str
    checks: Sequence[Check] = ()
    review: str = ""  # why the checker could not read or fit the work, with the line to change

    @property
    def status(self) -> str:
        """The word `marked`, or `review` if a person has to look at the work."""
        return "review" if self.review else "marked"

    @property
    def parts(self) -> tuple[ScorePart, ...]:
        return RULES[self.rule].parts

    @property
    def findings(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    @property
    def passed(self) -> bool:
        return not (self.review or self.findings)

    @property
    def score(self) -> float | None:
        """The score from 0 to 1. Work under review has none."""
        return None if self.review else round(sum(map(self.earned, self.parts)), 6)

    def earned(self, part: ScorePart) -> float:
        """Return all of a part's weight, half of it after one mistake, or else 0."""
        checks = [check for check in self.checks if check.part == part.name]
        failed = [check for check in checks if not check.passed]
        if len(failed) == 1 and failed[0].earns_half:
            return part.weight / 2
        return part.weight if checks and not failed else 0.0

    def outcome(self, part: ScorePart) -> str:
        """Return the part's findings, or else why it earns what it does."""
        if self.earned(part) == part.weight:
            return "Right."
        found = " ".join(check.detail for check in self.findings if check.part == part.name)
        return found or f"Not checked{'' if self.review else ', because of another finding'}."

    def lines(self) -> list[str]:
        """Return the report as text: a line for each check, and then the score."""
        if self.review:
            ending = f"This could not be checked as {self.rule}, so it has no score."
            return [f"REVIEW  {self.review}", ending]
        lines = [f"{'pass' if c.passed else 'FAIL'}  {c.name}: {c.detail}" for c in self.checks]
        made = {check.part for check in self.checks}
        if later := [part.name for part in self.parts if part.name not in made]:
            lines.append(f"Not checked until that is mended: {', '.join(later)}.")
        found = counted(len(self.findings), "finding") if self.findings else "Every check passes"
        return [*lines, f"{found} as {self.rule}. Score: {self.score:g} of 1."]

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        """Return the lines for a notebook, each with a bar in the colour of its result."""
        *lines, ending = self.lines()
        colours = {"pass": "#2e8b57", "FAIL": "#d0453a", "REVI": "#d08a00"}
        paragraphs = (
            f'<p style="border-left: 4px solid {colours.get(line[:4], "#888")}; margin: .3em 0; '
            f'padding-left: .7em" class="tex2jax_ignore mathjax_ignore">{escape(line)}</p>'
            for line in lines
        )
        return f"<div><p><strong>{escape(ending)}</strong></p>{''.join(paragraphs)}</div>"

    def as_json(self) -> dict[str, object]:
        checks = [{"name": c.name, "passed": c.passed, "detail": c.detail} for c in self.checks]
        verdict = {"status": self.status, "score": self.score, "passed": self.passed}
        return verdict | {"review": self.review or None, "checks": checks}


def agreed_report(reports: Sequence[CheckReport]) -> CheckReport | None:
    """Return the report on one of several possible answers, if it does not matter which."""
    scores = {report.score for report in reports}
    agree = len(scores) == 1 or scores == {1, None}
    return max(reports, key=lambda report: report.passed) if agree else None


def with_escapes(report: CheckReport) -> CheckReport:
    """Return the report with escapes for any characters that no file can hold."""

    def escaped(text: str) -> str:
        return text.encode("utf-8", "backslashreplace").decode()

    checks = [check._replace(detail=escaped(check.detail)) for check in report.checks]
    return CheckReport(report.rule, checks, escaped(report.review))
