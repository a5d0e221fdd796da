"""An update's arithmetic, which the cards, the lessons, the marker and the worksheets share."""

from collections.abc import Callable
from typing import NamedTuple

from playground.agents.records import NONE, Update
from playground.core.wording import in_brackets


class WorkedUpdate(NamedTuple):
    """The operands of an update toward a target, and the results that follow from them."""

    old: float
    alpha: float
    reward: float
    discount: float
    future: float
    ratio: float = 1.0
    has_future: bool = True

    @classmethod
    def of(cls, update: Update) -> "WorkedUpdate":
        reward, discount, future, source, _, ratio = update.target
        return cls(update.old, update.alpha, reward, discount, future, ratio, source != NONE)

    @property
    def target(self) -> float:
        return self.ratio * (self.reward + self.discount * self.future)

    @property
    def error(self) -> float:
        return self.target - self.old

    @property
    def new(self) -> float:
        return self.old + self.alpha * self.error

    @property
    def results(self) -> dict[str, float]:
        """The three results, by the names that lessons ask for them."""
        return {"target": self.target, "td error": self.error, "new value": self.new}

    @property
    def error_name(self) -> str:
        return "TD error" if self.has_future else "target error"

    def target_text(self, given: Callable[[float], str], value: Callable[[float], str]) -> str:
        """Return the target's sum as plain text. `given` writes what is known exactly."""
        return f"{given(self.reward)} + {given(self.discount)} × {in_brackets(value(self.future))}"

    def new_text(self, given: Callable[[float], str], old: str, target: str) -> str:
        """Return the new value's sum as plain text."""
        return f"{old} + {given(self.alpha)} × ({target} − {in_brackets(old)})"
