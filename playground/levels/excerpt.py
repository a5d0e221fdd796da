"""A graph's file without the states that an edit left alone, so that a large one saves quickly."""

import re
import uuid
from itertools import groupby, pairwise
from typing import NamedTuple

from playground.levels.model import GraphLevel

STATES = re.compile(rb"^states:[ \t]*(?:#.*|\r)?\n(?:[ \t]*(?:#.*|\r)?\n)*( +)", re.MULTILINE)
NEXT_KEY = re.compile(rb"^[^\s#]|\Z", re.MULTILINE)
ANCHOR = re.compile(rb"[:,\[-]\s*&")


class Excerpt(NamedTuple):
    """A shortened file, in which a placeholder state stands for each stretch left out."""

    data: bytes
    before: GraphLevel  # what `data` should say
    after: GraphLevel  # and what it is to say
    left_out: dict[bytes, bytes]  # by the line of its placeholder

    def restored(self, data: bytes) -> bytes:
        for line, text in self.left_out.items():
            data = data.replace(line, text)
        return data


def excerpt(data: bytes, before: GraphLevel, after: GraphLevel) -> Excerpt | None:
    """Shorten the file `data`, which says `before`, to the states that an edit changed.

    Returns None unless each state starts a line, and no alias could reach it.
    """
    if not (heading := STATES.search(data)) or ANCHOR.search(data):
        return None
    indent, end = heading[1], NEXT_KEY.search(data, heading.end())
    assert end
    lines = re.compile(rb"^%s[^\s#]" % indent, re.MULTILINE)
    starts = [found.start() for found in lines.finditer(data, heading.start(1), end.start())]
    if len(starts) != len(before.states):
        return None
    texts = dict(
        zip(before.states, (data[a:b] for a, b in pairwise([*starts, end.start()])), strict=True)
    )
    parts = [data[: starts[0]]]
    left_out: dict[bytes, bytes] = {}
    placeholders: dict[str, str] = {}
    for shift, names in _stretches(before, after):
        text = b"".join(texts[name] for name in names)
        if shift is not None:
            placeholder = f"s{uuid.uuid4().hex}"
            placeholders |= dict.fromkeys(names, placeholder)
            line = b"%s%s: {}" % (indent, placeholder.encode())
            body = text.rstrip()
            left_out[line] = body
            text = line + text[len(body) :]
        parts.append(text)
    parts.append(data[end.start() :])
    return Excerpt(
        b"".join(parts), _shortened(before, placeholders), _shortened(after, placeholders), left_out
    )


def _shortened(level: GraphLevel, placeholders: dict[str, str]) -> GraphLevel:
    """Return the level with empty placeholders for the states that are left out."""
    states = {
        placeholders.get(name, name): {} if name in placeholders else actions
        for name, actions in level.states.items()
    }
    return level.model_copy(update={"states": states})


def _stretches(before: GraphLevel, after: GraphLevel) -> list[tuple[int | None, list[str]]]:
    """Group neighbouring states by how far they have moved, or by None if they changed."""
    old, new = ({name: k for k, name in enumerate(level.states)} for level in (before, after))

    def shift(name: str) -> int | None:
        same = name in new and list(before.states[name].items()) == list(after.states[name].items())
        return new[name] - old[name] if same else None

    return [(moved, list(names)) for moved, names in groupby(before.states, shift)]
