"""Values as a person would type them in YAML."""

import io
import json
import re
from fractions import Fraction
from typing import Any

from pydantic import BaseModel
from yaml.emitter import Emitter

from playground.files.fields import NULLS, Null
from playground.levels.model import BUILT_IN, PLAIN, Level, Tile

Key = str | int

_EMITTER = Emitter(io.StringIO(), allow_unicode=True)


def fresh_text(level: Level) -> str:
    """Return the whole text of a new file for a level."""
    keys = {"version": level.version, "name": level.name} | brief(level)
    return "".join(block_entry(str(key), value) for key, value in keys.items())


def block_entry(key: str, value: Any) -> str:
    """Return the lines for one of a level's own keys."""
    if key == "grid":
        return "grid: |\n" + "".join(f"  {row}\n" for row in value)
    if key == "policies" and value:
        entries = (policy_lines(name, policy) for name, policy in value.items())
        return "policies:\n" + "".join(f"  {line}\n" for lines in entries for line in lines)
    return nested_entry(key, value, {"states": 2, "tiles": 1, "layout": 1}.get(key, 0))


def policy_lines(name: Key, policy: Any) -> list[str]:
    """Return the lines of a policy: a block of rows for a grid, and one line for a graph."""
    if isinstance(policy, tuple):
        return [f"{inline(name)}: |", *(f"  {row}" for row in policy)]
    short = {s: next(iter(c)) if list(c.values()) == [1] else c for s, c in policy.items()}
    return [f"{inline(name)}: {inline(short)}"]


def nested_entry(key: str, value: Any, depth: int, indent: str = "") -> str:
    """Return an entry that is indented for `depth` levels, and in brackets below that."""
    if not (depth and value):
        return f"{indent}{inline(key)}: {inline(value, key, flow=False)}\n"
    entries = (nested_entry(name, part, depth - 1, indent + "  ") for name, part in value.items())
    return f"{indent}{inline(key)}:\n" + "".join(entries)


def brief(model: BaseModel, key: Key = "") -> dict[Key, Any]:
    """Return the fields that a file has to give.

    A tile's `key` says which built-in tile lies under it.
    """
    if isinstance(model, Tile):
        defaults = dict(BUILT_IN.get(str(key), PLAIN))
    else:
        fields = type(model).model_fields.items()
        defaults = {name: field.get_default(call_default_factory=True) for name, field in fields}
    return {name: value for name, value in model if value != defaults[name]}


def inline(value: Any, key: Key = "", flow: bool = True) -> str:
    """Return a value on one line. Inside brackets (`flow`), more text needs quotes."""
    if isinstance(value, BaseModel):
        value = brief(value, key)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(k)}: {inline(v, k)}" for k, v in value.items()) + "}"
    if (
        key == "start"
        and isinstance(value, tuple)
        and len(value) == 1
        and isinstance(value[0], str)
    ):
        value = value[0]
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return number_text(value)
    if value is None or isinstance(value, Null):
        return value or ""
    analysis = _EMITTER.analyze_scalar(value)
    plain = analysis.allow_flow_plain if flow else analysis.allow_block_plain
    return value if plain and value not in ("", "<<", *NULLS) else quoted(value)


def quoted(text: str) -> str:
    """Quote text as JSON does, which YAML reads alike but for two line breaks and the BOM."""
    string = json.dumps(text, ensure_ascii=False)
    return re.sub("[\u2028\u2029\ufeff]", lambda found: f"\\u{ord(found[0]):04x}", string)


def number_text(value: float) -> str:
    """Return short text that reads back as exactly this number: `1`, `0.25` or `2/3`."""
    decimal = repr(value).removesuffix(".0")
    if len(decimal) > 15 and float(fraction := Fraction(value).limit_denominator(100)) == value:
        return str(fraction)
    return decimal
