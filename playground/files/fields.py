"""Values as people type them, for pydantic models of YAML files."""

import math
import re
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FailFast,
    ValidationError,
    model_validator,
)

from playground.core.wording import shown, suggestion

Key = TypeVar("Key")
Value = TypeVar("Value")
Keys: TypeAlias = tuple[str | int, ...]  # the way from the top of a file to one value

DECIMAL = r"[-+]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
NUMBER = re.compile(rf"({DECIMAL})(?:\s*/\s*({DECIMAL}))?")
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
NULLS = ("~", "null", "Null", "NULL")
COMMA = "write a decimal point, as in 0.5, and no thousands separator"

# Pydantic's kinds of error, in our words. The braces name parts of the error's context.
MESSAGES = {
    "missing": "is missing; add it",
    "literal_error": "must be {expected}, not {input}",
    "greater_than": "must be more than {gt:,.12g}, not {input}",
    "greater_than_equal": "must be at least {ge:,.12g}, not {input}",
    "less_than": "must be less than {lt:,.12g}, not {input}",
    "less_than_equal": "must be at most {le:,.12g}, not {input}",
    "bool_parsing": "must be true or false, not {input}",
    "bool_type": "must be true or false, not {input}",
    "string_too_long": "is over the limit of {max_length:,} characters",
    "too_short": "needs at least {min_length} in its list",
    "too_long": "has {actual_length:,} entries; the limit is {max_length:,}",
    "string_type": "must be text, not {input}; text with [ ] {{ }} or a colon goes in quotes",
    "dict_type": "must be `key: value` pairs, not {input}",
    "model_type": "must be `key: value` pairs, not {input}",
    "tuple_type": "must be a list, not {input}; write it in [ ], with commas between entries",
    "list_type": "must be a list, not {input}; write it in [ ], with commas between entries",
}


class Null(str):
    """An unquoted `null` or `~`, which is an empty value except where a name belongs."""


class Misfit(ValueError):
    """A fault that a validator found at `keys`, somewhere below the value that it was given."""

    def __init__(self, message: str, *keys: str | int) -> None:
        super().__init__(message)
        self.keys = keys


def is_empty(value: object) -> bool:
    """Return whether a value was left out, or typed as `null`."""
    return value is None or isinstance(value, Null)


def number(value: object) -> float:
    """Return the number that was typed, such as `1e-3`, `-.5`, `+1` or `2/3`."""
    text = str(value).strip().replace("−", "-") if isinstance(value, str | float | int) else ""
    if re.fullmatch(r"[-+]?\d*,[\d,.]+", text):
        raise ValueError(f"has a comma in {shown(value)}; {COMMA}")
    match = NUMBER.fullmatch(text)
    if not match:
        raise ValueError(f"must be a number such as 1, -0.5, 1e-3 or 2/3, not {shown(value)}")
    divisor = float(match[2] or 1)
    if divisor == 0 or not math.isfinite(result := float(match[1]) / divisor):
        raise ValueError(f"must be a finite number, not {shown(value)}")
    return result + 0.0  # turns -0 into 0


def whole(value: object) -> int:
    """Return the whole number that was typed, such as `1000` or `1e3`."""
    result = number(value)
    if not result.is_integer():
        raise ValueError(f"must be a whole number, not {shown(value)}")
    if abs(result) >= 2**53:
        raise ValueError(f"has too many digits in {shown(value)}; the limit is 15")
    return int(result)


def printable(text: str) -> str:
    """Return the text, or raise an error if it holds a control character."""
    if found := CONTROL.search(text):
        raise ValueError(f"holds the control character {found[0]!r}; remove it")
    return text


# Only the first fault is shown, and collecting a million more would take gigabytes.
Many = Annotated[tuple[Value, ...], FailFast()]
Pairs = Annotated[dict[Key, Value], FailFast()]

Number = Annotated[float, BeforeValidator(number)]
Whole = Annotated[int, BeforeValidator(whole)]
Text = Annotated[str, AfterValidator(printable)]
AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


class Section(BaseModel):
    """A mapping with fixed keys. They may be in any letter case, and an empty one is left out."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name_keys: ClassVar[tuple[str, ...]] = ()  # those whose value is a name, which may be `null`

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, typed: Any) -> Any:
        if not isinstance(typed, dict):
            return {} if is_empty(typed) else typed
        known = [field.alias or name for name, field in cls.model_fields.items()]
        values = {}
        for key, value in typed.items():
            word = key.lower()
            if word not in known:
                raise Misfit(_unknown(key, value, known), key)
            if word in values:
                raise Misfit("is given twice; keep one", key)
            values[word] = (
                str(value) if word in cls.name_keys and isinstance(value, Null) else value
            )
        return {word: value for word, value in values.items() if not is_empty(value)}


def _unknown(key: str, value: object, known: list[str]) -> str:
    if value is None and key.isdigit():
        return f"follows a comma in a number; {COMMA}"
    if value is None and ":" in key:
        return "needs a space after its colon"
    return f"is an unknown key; {suggestion(key, known)}"


def explain(error: ValidationError) -> tuple[Keys, str]:
    """Return where the first fault is, and a sentence about it."""
    fault = error.errors(include_url=False)[0]
    keys = tuple(key for key in fault["loc"] if key != "[key]")
    context = fault.get("ctx", {})
    kind = fault["type"]
    if kind == "too_long" and isinstance(fault["input"], str):  # as checked text reports it
        kind = "string_too_long"
    if cause := context.get("error"):
        keys, message = keys + getattr(cause, "keys", ()), str(cause)
    elif kind in MESSAGES:
        message = MESSAGES[kind].format(input=shown(fault["input"]), **context)
    else:
        message = f"cannot be {shown(fault['input'])}: {fault['msg'].lower()}"
    return keys, f"{_subject(keys)} {message}"


def _subject(keys: Keys) -> str:
    words = (f"entry {key + 1}" if isinstance(key, int) else _bare(key) for key in keys)
    return " > ".join(words) or "the file"


def _bare(key: str) -> str:
    return key if key.isidentifier() and len(key) <= 40 else shown(key)
