"""YAML as located text: every value stays as typed, and knows where it stands in its file."""

import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from playground.core.errors import PlaygroundError
from playground.core.wording import shown
from playground.files.fields import CONTROL, NULLS, Keys, Null, explain

MAX_BYTES = 2 * 1024 * 1024
MAX_DEPTH = 20
MAX_NODES = 1_000_000

PLAIN_TAGS = {None, *(f"tag:yaml.org,2002:{tag}" for tag in ("str", "int", "float", "seq", "map"))}
TOO_DEEP = f"nesting is over the limit of {MAX_DEPTH} deep; flatten it"
QUOTE = "text that holds ': ' or starts with a sign such as * & ! @ % [ { goes in quotes"

# What copying from a web page brings along. YAML stumbles only later, and names something else.
PASTED = {
    r"^(```|~~~)": "this line is a Markdown code fence; remove it",
    r"^ *(\w+:)?\xa0": "this line has a no-break space; type an ordinary space in its place",
}

Model = TypeVar("Model", bound=BaseModel)


class LevelError(PlaygroundError):
    """The error for a YAML file or a level that cannot be found, read or changed as asked."""


@dataclass(slots=True, eq=False)
class Node:
    """A value in a YAML file. `start` and `end` count characters, and take in its anchor."""

    data: Any  # text or None, or a list or dictionary of the same
    line: int
    column: int
    start: int
    end: int
    style: str  # a scalar's quote or block sign, "flow", "block", or "*" for an alias
    anchor: str | None = None
    children: dict[str | int, "Node"] = field(default_factory=dict)
    key: "Node | None" = None
    size: int = 1  # in nodes, and
    depth: int = 0  # in levels, once aliases are expanded

    def child(self, key: str | int) -> "Node | None":
        """Return the child of that name; failing that, of that name in another letter case."""
        others = (child for name, child in self.children.items() if str(name).lower() == key)
        return self.children.get(key) or next(others, None)

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all that is typed inside it, keys included, in the file's order."""
        yield self
        for child in self.children.values() if self.style != "*" else ():
            if child.key:
                yield child.key
            yield from child.walk()


def read_bytes(path: Path) -> bytes:
    """Return a file's content, or enough of it to show that it is too large."""
    try:
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise LevelError(f"{path}: is a folder, pipe or device; name a YAML file")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as cause:
        raise LevelError(f"{path}: cannot be read: {cause.strerror}") from cause


class Source:
    """A parsed file. Its faults read `origin:line: what is wrong, and how to mend it`."""

    def __init__(self, data: bytes, origin: str) -> None:
        self.origin = CONTROL.sub("?", origin)
        self._anchors: dict[str, Node] = {}
        self._nodes = 0
        if len(data) > MAX_BYTES:
            raise self._fault(1, "the file is over the limit of 2 MB; make it smaller")
        try:
            events: Iterator[Any] = yaml.parse(data, yaml.CBaseLoader)
            self.encoding: str = next(events).encoding
            self.text = data.decode(self.encoding, "replace").removeprefix("\ufeff")
            self.root = self._document(events)
        except yaml.reader.ReaderError as cause:
            line = data[: cause.position].count(b"\n") + 1
            message = f"this is not plain text ({cause.reason}); save the file as UTF-8"
            raise self._fault(line, message) from cause
        except yaml.MarkedYAMLError as cause:
            raise self._syntax_fault(cause) from cause

    def validate(self, model: type[Model]) -> Model:
        """Return the file's data as a model, or raise an error that gives the faulty line."""
        try:
            return model.model_validate(self.root.data)
        except ValidationError as cause:
            raise self.error(*explain(cause)) from None

    def error(self, keys: Keys, message: str) -> LevelError:
        """Return an error that gives the line of the value at these keys."""
        return self._fault(self.line(keys), message)

    def line(self, keys: Keys) -> int:
        """Return the line of a value, or of the nearest one around it.

        A `|` block counts as a list.
        """
        node = self.root
        for key in keys:
            if node.style == "|" and isinstance(key, int):
                rows = enumerate(node.data.split("\n"), node.line + 1)
                return [line for line, row in rows if row.strip()][key]
            if not (child := node.child(key)):
                break
            node = child
        return (node.key or node).line

    def comments(self, node: Node, start: int, end: int) -> list[str]:
        """Return the comments in a stretch of the text that holds only `node` and its key."""
        gaps = []
        for part in (node.key, *node.walk()):
            if part and isinstance(part.data, str):
                gaps.append(self.text[start : part.start])
                if part.style in ("|", ">"):
                    gaps.append(self.text[part.start : part.end].splitlines()[0])
                start = part.end
        return re.findall("#[^\r\n]*", "\n".join([*gaps, self.text[start:end]]))

    def _fault(self, line: int, message: str) -> LevelError:
        return LevelError(f"{self.origin}:{line}: {message}")

    def _syntax_fault(self, cause: yaml.MarkedYAMLError) -> LevelError:
        problem, mark = str(cause.problem), cause.problem_mark
        for pattern, message in PASTED.items():
            if found := re.search(pattern, self.text, re.MULTILINE):
                return self._fault(self.text.count("\n", 0, found.start()) + 1, message)
        advice = f"check the indentation, with spaces and no tabs; {QUOTE}"
        if "expected key" in problem:
            advice = f"line up the keys, and put a | after a key whose rows follow below; {QUOTE}"
        if re.search("expected (':'|',')|end of stream", problem):
            mark = cause.context_mark
            advice = "close every bracket and quote, put ': ' after a key, and indent rows alike"
        line = mark.line + 1 if mark else 1
        if "nesting" in problem:  # libyaml reads ahead, and may meet its own limit first
            return self._fault(line, TOO_DEEP)
        return self._fault(line, f"this is not valid YAML ({problem}); {advice}")

    def _document(self, events: Iterator[Any]) -> Node:
        root = None
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(events), events, 0)
                if root and node.data is not None:
                    message = "a second document starts here; remove the --- or split the file"
                    raise self._fault(node.line, message)
                root = root or (None if node.data is None else node)
        if not root or not isinstance(root.data, dict):
            message = "the file has no keys; write lines of `key: value`"
            raise self._fault(root.line if root else 1, message)
        return root

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        mark = event.start_mark
        node = Node(
            None, mark.line + 1, mark.column, mark.index, event.end_mark.index, "", event.anchor
        )
        if isinstance(event, yaml.AliasEvent):
            node = self._alias(node)
        elif event.tag not in PLAIN_TAGS:
            raise self._fault(node.line, f"the tag {shown(event.tag)} means nothing here; {QUOTE}")
        elif isinstance(event, yaml.ScalarEvent):
            node.data, node.style = _scalar(event), event.style or ""
            node.size += len(event.value) // 100  # or aliases could repeat a long text without end
        else:
            node.depth, node.style = 1, "flow" if event.flow_style else "block"
        self._count(node, depth)
        if isinstance(event, yaml.CollectionStartEvent):
            self._collect(node, isinstance(event, yaml.MappingStartEvent), events, depth + 1)
        if node.anchor and node.style != "*":
            self._anchors[node.anchor] = node
        return node

    def _alias(self, alias: Node) -> Node:
        # An anchor is known only once its value is complete, so nothing can contain itself.
        if alias.anchor not in self._anchors:
            name = shown(f"*{alias.anchor}")
            raise self._fault(alias.line, f"the alias {name} follows no finished anchor; {QUOTE}")
        target = self._anchors[alias.anchor]
        return replace(
            alias,
            data=target.data,
            style="*",
            children=target.children,
            size=target.size,
            depth=target.depth,
        )

    def _count(self, node: Node, depth: int) -> None:
        self._nodes += node.size
        if depth + node.depth > MAX_DEPTH:
            raise self._fault(node.line, TOO_DEEP)
        if self._nodes > MAX_NODES:
            message = f"the file is over the limit of {MAX_NODES:,} nodes, with aliases expanded"
            raise self._fault(node.line, f"{message}; make it smaller")

    def _collect(self, node: Node, mapping: bool, events: Iterator[Any], depth: int) -> None:
        before = self._nodes
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            child = self._node(event, events, depth)
            if mapping:
                key, name = child, self._key(child, node)
                child = node.children[name] = self._node(next(events), events, depth)
                child.key = key
            else:
                node.children[len(node.children)] = child
            node.depth, node.end = max(node.depth, child.depth + 1), child.end
        if node.style == "flow" and event.end_mark:
            node.end = event.end_mark.index
        node.size += self._nodes - before
        node.data = self._merged(node) if mapping else [c.data for c in node.children.values()]

    def _key(self, key: Node, mapping: Node) -> str:
        if not isinstance(key.data, str):
            raise self._fault(key.line, f"a key must be text, not {shown(key.data)}; {QUOTE}")
        if first := mapping.children.get(key.data):
            line = (first.key or first).line
            raise self._fault(
                key.line, f"{shown(key.data)} is already given on line {line}; keep one"
            )
        return str(key.data)

    def _merged(self, node: Node) -> dict[str | int, Any]:
        """Return a mapping's data, with what `<<: *other` brings in."""
        data: dict[str | int, Any] = {}
        for name, child in node.children.items():
            if name != "<<" or (child.key and child.key.style):
                data[name] = child.data
                continue
            for other in child.data if isinstance(child.data, list) else [child.data]:
                if not isinstance(other, dict):
                    raise self._fault(child.line, "<< takes an alias of `key: value` pairs")
                data |= {key: value for key, value in other.items() if key not in data}
        return data


def _scalar(event: Any) -> str | None:
    text: str = event.value
    if event.style or event.tag:
        return text
    return Null(text) if text in NULLS else text or None
