"""Numbers and hints, worded the same way everywhere."""

import difflib
import math
from collections.abc import Iterable


def number(value: float, decimals: int = 2) -> str:
    """A number for people: a real minus sign, no trailing zeros, and never a false 0."""
    if math.isnan(value):
        return "none"
    if math.isinf(value):
        text = "∞"
    elif abs(value) >= 1e7 or 0 < abs(value) < 0.5 * 10.0**-decimals:
        text = f"{abs(value):.2g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    else:
        text = f"{abs(value):.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    return "−" + text if value < 0 else text


def nearest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the closest known one, or all of them."""
    names = list(known)
    close = difflib.get_close_matches(word.lower(), names, 1)
    return f"; did you mean {close[0]}?" if close else f"; choose from {', '.join(names)}"
