"""A parameter is declared once. Flags, sliders and checks are all made from the declaration."""

import keyword
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from playground.errors import PlaygroundError

Settings: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Parameter:
    """A number from `low` to `high` (whole, if its default is), or one of `choices`."""

    name: str
    label: str
    default: float | str
    help: str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    symbol: str = ""
    step: float = 0.01  # of its slider; 0 gives it a box to type in
    live: bool = True  # can change in the middle of a run
    only_with: tuple[str, str] | None = None  # another parameter, and the choice it must have

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def field(self) -> str:
        """Its name in an agent's memory."""
        return self.name + "_" if keyword.iskeyword(self.name) else self.name

    def check(self, value: object) -> Any:
        """The value, typed or given as text, in its proper type."""
        text, name = str(value).strip().replace("−", "-"), self.flag[2:]
        if self.choices:
            if text.lower() in self.choices:
                return text.lower()
            raise PlaygroundError(f"{name} must be one of {', '.join(self.choices)}, not {text!r}")
        whole = isinstance(self.default, int)
        try:
            number = float(Fraction(text) if "/" in text else text)
        except (ValueError, ArithmeticError):
            number = float("nan")
        if self.low <= number <= self.high and (number.is_integer() or not whole):
            return int(number) if whole else number
        kind = "a whole number" if whole else "a number"
        raise PlaygroundError(
            f"{name} must be {kind} from {self.low:,.12g} to {self.high:,.12g}, not {text!r}"
        )
