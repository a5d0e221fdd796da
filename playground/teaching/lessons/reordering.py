"""Puts the steps of a lesson's text in another order, with their comments and anchors."""

import re
from collections.abc import Iterator, Sequence

from playground.files.source import Node, Source
from playground.levels.spelling import inline
from playground.levels.splices import LINE_BREAK

BLANK_LINES = re.compile(r"(?:[ \t]*(?:\r\n?|\n))*")


class Reorderer:
    """A lesson's text, cut into steps. Each has the comments that stand just above it."""

    def __init__(self, source: Source) -> None:
        steps = source.root.child("steps")
        assert steps and steps.key
        if steps.style != "block":
            raise source.error(
                ("steps",), "to move or delete steps, write them as lines that start with -"
            )
        self.source, self.text, self.steps = source, source.text, steps
        self.newline = found[0] if (found := LINE_BREAK.search(self.text)) else "\n"
        self.spans: list[tuple[int, int]] = []
        rest = re.compile(rf"[^\r\n]*(?:(?:\r\n?|\n) {{{steps.column + 1},}}#[^\r\n]*)*")
        end = self._past(rest, steps.key.end)
        for step in steps.children.values():
            start, end = self._past(BLANK_LINES, end), self._past(rest, self._end(step))
            self.spans.append((start, end))
        self._targets: dict[Node, Node] = {}  # the anchored value that each anchor or alias means
        latest: dict[str, Node] = {}
        for node in source.root.walk():
            if node.anchor:
                latest |= {} if node.style == "*" else {node.anchor: node}
                self._targets[node] = latest[node.anchor]
        self._written: set[Node] = set()

    def text_with(self, order: Sequence[int]) -> str:
        """Return the text with the steps in this order. A step left out leaves its comments.

        An anchored value goes to whichever step now uses it first.
        """
        self._written = {node for node in self._targets.values() if node.start < self.spans[0][0]}
        text, upcoming = self.text[: self.spans[0][0]], iter(order)
        for place, (start, end) in enumerate(self.spans):
            gap = self.text[end : self.spans[place + 1][0]] if self.spans[place + 1 :] else ""
            if place in order:
                index = next(upcoming)
                text += self._stretch(*self.spans[index], self.steps, False) + gap
            elif comments := self.source.comments(self.steps.children[place], start, end):
                text += self.newline.join(" " * self.steps.column + c for c in comments) + gap
            elif not gap:
                text = text.rstrip()
        return text + self._stretch(self.spans[-1][1], len(self.text), self.source.root, False)

    def _stretch(self, start: int, end: int, around: Node, flow: bool) -> str:
        """Return a stretch of the text, with its anchors and aliases as they now must be."""
        text = ""
        for node, in_flow in self._anchored(around, flow):
            if start <= node.start < end:
                text += self.text[start : node.start] + self._value(node, in_flow)
                start = self._end(node)
        return text + self.text[start:end]

    def _value(self, place: Node, flow: bool) -> str:
        target = self._targets[place]
        if target in self._written:
            return f"*{target.anchor}"
        self._written.add(target)
        if flow and target.style in ("block", "|", ">", "") and place is not target:
            return f"&{target.anchor} {inline(target.data)}"
        text = self._stretch(target.start, self._end(target), target, flow)
        shift = (place.key or place).column - (target.key or target).column
        return re.sub(r"(?<=[\r\n]) +", lambda margin: " " * (len(margin[0]) + shift), text)

    def _anchored(self, node: Node, flow: bool) -> Iterator[tuple[Node, bool]]:
        """Yield the anchors and aliases inside a node, and whether each is within brackets."""
        flow |= node.style == "flow"
        for child in node.children.values() if node.style != "*" else ():
            if child.anchor:
                yield child, flow
            yield from self._anchored(child, flow)

    def _end(self, node: Node) -> int:
        return node.start + len(self.text[node.start : node.end].rstrip(" \t\r\n"))

    def _past(self, pattern: re.Pattern[str], index: int) -> int:
        found = pattern.match(self.text, index)
        return found.end() if found else index
