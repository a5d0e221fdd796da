"""Numbers and hints, worded the same way everywhere."""

import difflib
import math
import re
from collections.abc import Collection
from functools import lru_cache


def number(value: float, decimals: int = 2) -> str:
    """A number for people: a real minus sign, never a false 0, and 1.00 for what is not quite 1."""
    if math.isnan(value):
        return "none"
    if abs(value) < 1e-10:  # no more than the rounding of a sum
        return "0"
    if math.isinf(value):
        text = "∞"
    elif abs(value) >= 1e7 or 0 < abs(value) < 0.5 * 10.0**-decimals:
        text = f"{abs(value):.2g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    else:
        text = f"{abs(value):.{decimals}f}"
        if decimals and abs(float(text) - abs(value)) < 1e-9:
            text = text.rstrip("0").rstrip(".")
    return "−" + text if value < 0 else text


def shown(value: object) -> str:
    """Something that a user typed, short and with no control characters, for a message."""
    if isinstance(value, dict):
        return "`key: value` pairs"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None:
        return "empty"
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def suggestion(word: str, known: Collection[str]) -> str:
    """How to mend a word that is not among the known ones."""
    by_case = {name.lower(): name for name in known if len(name) < 200}
    if nearest := difflib.get_close_matches(word.lower()[:200], by_case, n=1):
        return f"did you mean {shown(by_case[nearest[0]])}?"
    return "use one of " + ", ".join(map(shown, list(known)[:20])) + ", …" * (len(known) > 20)


def signed(value: float) -> str:
    """A reward, as it was typed: +2, −0.04 or 0."""
    return "+" * bool(value > 0) + number(value, 4)


@lru_cache(4096, typed=True)
def compact(value: float, digits: int = 2, trim: bool = False) -> str:
    """About so many digits, for a tight spot: −8.3, −13, .54, 12k."""
    size, suffix = abs(value), ""
    if not size < 1e15:
        return number(value)
    for unit in "kMGT" if size >= 999.5 else "":
        if size >= 999.5:
            size, suffix = size / 1000, unit
    rounded = round(size, digits if size < 1 else digits - 1)
    whole = (rounded >= 1 or trim) + (rounded >= 10) + (rounded >= 100)
    decimals = max(0, digits - whole)
    text = f"{size:.{decimals}f}"
    if decimals and (trim or size == 0 or (isinstance(value, int) and not suffix)):
        text = text.rstrip("0").rstrip(".")
    elif not trim:
        text = text.removeprefix("0")
    return "−" * bool(value < 0) + text + suffix


def with_decimal_point(text: str) -> str:
    """`0,25` as `0.25`. The comma of `1,250` could as well separate thousands, so it stays."""
    decimal = re.fullmatch(r"[-+−]?\d*,\d+([eE][-+]?\d+)?", text)
    thousands = re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", text)
    return text.replace(",", ".") if decimal and not thousands else text
