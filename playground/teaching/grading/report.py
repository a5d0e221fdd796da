"""What the checker found, and the score that it gives."""

from typing import NamedTuple

RULES = {
    "q-learning": "the max over the next actions",
    "sarsa": "the value of the next action",
    "expected-sarsa": "the ε-greedy mean of the next values",
}
TIME_LIMIT = 10.0  # seconds, for all the checks of one agent
UPDATE_CHECKS = ("step size", "discount", "next value", "termination", "time limit", "any step")


class Check(NamedTuple):
    """The result of one check, with a sentence for the student."""

    name: str
    passed: bool
    detail: str


class Part(NamedTuple):
    """A share of the score, which is earned by passing all of its checks."""

    name: str
    weight: float
    checks: tuple[str, ...]


PARTS = (
    Part("update rule", 0.6, UPDATE_CHECKS),
    Part("greedy", 0.1, ("greedy",)),
    Part("ties", 0.1, ("ties",)),
    Part("exploration", 0.2, ("exploration",)),
)


class CheckReport(NamedTuple):
    """The checks of one agent. One that an earlier mistake would spoil is left out, unearned."""

    checks: list[Check]

    @property
    def findings(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def score(self) -> float:
        return round(sum(map(self.earned, PARTS)), 6)

    def earned(self, part: Part) -> float:
        passed = {check.name for check in self.checks if check.passed}
        return part.weight if passed.issuperset(part.checks) else 0.0

    def outcome(self, part: Part) -> str:
        """Return the part's finding, or else why it earns what it does."""
        if self.earned(part):
            return "Right."
        found = (check.detail for check in self.findings if check.name in part.checks)
        return next(found, "Not checked, because of another finding.")

    def as_json(self) -> dict[str, object]:
        checks = [check._asdict() for check in self.checks]
        return {"score": self.score, "passed": self.passed, "checks": checks}


def failure(name: str, error: Exception) -> CheckReport:
    return CheckReport([Check(name, False, str(error))])


def as_text(report: CheckReport) -> CheckReport:
    """Return the report with escapes for any characters that no file can hold."""
    details = (check.detail.encode("utf-8", "backslashreplace").decode() for check in report.checks)
    return CheckReport([c._replace(detail=d) for c, d in zip(report.checks, details, strict=True)])
