"""Numbers and hints, worded the same way everywhere."""

import difflib
import math
import re
from collections.abc import Collection
from functools import lru_cache


def number(value: float, decimals: int = 2) -> str:
    """Format a number with a real minus sign, never a false 0, and 1.00 for not quite 1."""
    if math.isnan(value):
        return "?"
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


def in_brackets(text: str) -> str:
    """Return a number as it is written after an operator: in brackets, if it is negative."""
    return f"({text})" if text.startswith("−") else text


def shown(value: object) -> str:
    """Quote something that a user typed, short and with no control characters, for a message."""
    if isinstance(value, dict):
        return "`key: value` pairs"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None:
        return "empty"
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def suggestion(word: str, known: Collection[str]) -> str:
    """Return a hint on how to mend a word that is not among the known ones."""
    by_case = {name.lower(): name for name in known if len(name) < 200}
    if nearest := difflib.get_close_matches(word.lower()[:200], by_case, n=1):
        return f"did you mean {shown(by_case[nearest[0]])}?"
    listed = ", ".join(map(shown, list(known)[:20]))
    return f"use one of {listed}, …" if len(known) > 20 else f"use one of {listed}"


def percent(chance: float) -> str:
    """Format a chance, with no 0% or 100% for what is not certain."""
    return "<1%" if 0 < chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def signed(value: float) -> str:
    """Format a reward as it was typed: +2, −0.04 or 0."""
    return f"+{number(value, 4)}" if value > 0 else number(value, 4)


@lru_cache(8192, typed=True)
def compact(value: float, length: int = 4) -> str:
    """Format a number in `length` characters and up to three digits: −8.3, −13, 0.54, 12k."""
    if value == 0:
        return "0"
    if not abs(value) < 1e15:
        return number(value)
    size, suffix, sign = abs(value), "", "−" if value < 0 else ""
    for unit in "kMGT":
        if size >= 999.5:
            size, suffix = size / 1000, unit
    whole = len(f"{size:.{max(0, length - len(sign + suffix) - 2)}f}".partition(".")[0])
    decimals = min(length - len(sign + suffix) - whole - 1, 3 - whole + (size < 0.1))
    if size == round(size) and (isinstance(value, int) or size >= 10 or suffix):
        decimals = 0
    text = f"{size:.{max(0, decimals)}f}"
    return sign + text + suffix if float(text) else "≈0"


def with_decimal_point(text: str) -> str:
    """Turn `0,25` into `0.25`. The comma of `1,250` could separate thousands, so it stays."""
    decimal = re.fullmatch(r"[-+−]?\d*,\d+([eE][-+]?\d+)?", text)
    thousands = re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", text)
    return text.replace(",", ".") if decimal and not thousands else text


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as 1 step or 2,000 steps."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def brief(name: str) -> str:
    """Shorten a name to at most 16 characters."""
    return name if len(name) <= 16 else f"{name[:8]}…{name[-7:]}"


def slug(name: str) -> str:
    """Spell a name from the window as the command line has it."""
    return "-".join(name.lower().replace("_", " ").split())


def sentence(text: str) -> str:
    """Turn an error's message into a sentence. A file's name keeps its letter case."""
    first = text.split(" ")[0]
    return (text[0].upper() + text[1:] if first.isalpha() else text).rstrip(".") + "."


def capitalised(name: str) -> str:
    """Spell a measure's name as a label: "mean q" becomes "Mean Q"."""
    return re.sub(r"^[a-z]|\b[qv]\b", lambda found: found[0].upper(), name.replace("_", " "))


def distinct(labels: list[str]) -> list[str]:
    """Make labels distinct: the second of two alike gets a (2), and so on."""
    counts = (labels[: place + 1].count(label) for place, label in enumerate(labels))
    return [f"{label} ({n})" if n > 1 else label for label, n in zip(labels, counts, strict=True)]
