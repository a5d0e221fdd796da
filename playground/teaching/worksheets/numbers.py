"""Numbers on paper. What is given is printed exactly, and answers round a half away from zero."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from playground.worlds.world import FiniteWorld

HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)


def answer_decimals(world: FiniteWorld) -> int:
    """Return the decimals of an answer: four, or more where every reward is tiny."""
    largest = abs(world.table.reward).max() or 1.0
    return min(12, max(4, 3 - math.floor(math.log10(largest))))


def rounded(value: float, decimals: int) -> str:
    """Return a number with a half rounded away from zero, even if floating point left it short."""
    cleaned = Decimal(f"{value:.{decimals + 7}f}")
    result = cleaned.quantize(Decimal(10) ** -decimals, context=HALF_UP)
    return f"{result:f}".rstrip("0").rstrip(".").replace("-", "−") if result else "0"


def exact(value: float) -> str:
    """Return a setting, a reward or a probability without rounding: 0.25, or 1/3."""
    text, fraction = f"{value + 0.0:.12g}", Fraction(value).limit_denominator(1000)
    if len(text) > 12 and math.isclose(fraction, value, rel_tol=1e-13):
        text = str(fraction)
    return text.replace("-", "−")


def rounding_advice(decimals: int) -> str:
    """Return the sentence that tells a student how to round."""
    return f"Write answers to {decimals} decimals, but go on from the unrounded values."
