"""A layout by Graphviz's `dot`, which runs in a child process since it holds the GIL."""

import json
import subprocess
import sys
from functools import lru_cache
from typing import Any

import numpy as np
from pygame import Vector2

from playground.core.arrays import Floats, Point
from playground.drawing.graph.diagram import Arrow, Diagram, Layout, box_at

TIMEOUT = 10  # seconds
PROGRAM = (
    "import sys, pygraphviz; "
    "sys.stdout.buffer.write(pygraphviz.AGraph(sys.stdin.read()).draw(format='json0', prog='dot'))"
)
INCH = 72  # of Graphviz's points


def automatic_layout(diagram: Diagram) -> Layout | None:
    """Return Graphviz's layout, or None if it fails or takes too long."""
    if not (found := _run(_source(diagram))):
        return None
    centres = {node["name"]: _point(node["pos"]) for node in found["objects"]}
    edges = {edge["id"]: edge for edge in found.get("edges", ())}
    layout = Layout([Vector2(centres[_name(state)]) for state in range(len(diagram.states))])
    for pair, size in diagram.action_sizes.items():
        layout.actions[pair] = box_at(centres[_name(*pair)], size)
        layout.stems[pair] = _spline(edges[_name(*pair)]["pos"])
    for edge, size in diagram.label_sizes.items():
        drawn = edges[_name(*edge)]
        layout.arrows[edge] = Arrow(_spline(drawn["pos"]), box_at(_point(drawn["lp"]), size))
    return layout


def _source(diagram: Diagram) -> str:
    """Return the graph in Graphviz's language, with sizes only and none of the user's text."""
    lines = ['rankdir=LR; ranksep=0.12; nodesep=0.16; node [fixedsize=true, label=""]']
    others = (state for state in range(len(diagram.states)) if state not in diagram.starts)
    for state in (*diagram.starts, *others):
        lines.append(f"{_name(state)} [shape=circle, width={2 * (diagram.radius + 2) / INCH:.3f}]")
    for pair, (width, height) in diagram.action_sizes.items():
        name = _name(*pair)
        lines.append(f"{name} [shape=box, width={width / INCH:.3f}, height={height / INCH:.3f}]")
        lines.append(f"{_name(pair[0])} -> {name} [id={name}, arrowhead=none, weight=3]")
    for edge, (width, height) in diagram.label_sizes.items():
        size = f'WIDTH="{width:.0f}" HEIGHT="{height}"'
        label = f'<<TABLE FIXEDSIZE="TRUE" BORDER="0" {size}><TR><TD></TD></TR></TABLE>>'
        lines.append(f"{_name(*edge[:2])} -> {_name(edge[2])} [id={_name(*edge)}, label={label}]")
    return "digraph {\n" + "\n".join(lines) + "\n}"


@lru_cache(32)
def _run(source: str) -> Any:
    command = [sys.executable, "-P", "-c", PROGRAM]
    try:
        done = subprocess.run(
            command, input=source.encode(), capture_output=True, timeout=TIMEOUT, check=True
        )
    except (subprocess.SubprocessError, OSError):
        return None
    return json.loads(done.stdout)


def _name(*numbers: int) -> str:
    return "n" + "_".join(map(str, numbers))


def _point(text: str) -> Point:
    """Return a point that Graphviz wrote, with y turned to go down."""
    x, y = map(float, text.split(",")[-2:])
    return x, -y


def _spline(text: str) -> Floats:
    """Return points along Graphviz's Bézier curves, and last the tip, which it lists first."""
    words = text.split()
    tip = [_point(word) for word in words if word.startswith("e,")]
    controls = np.array([_point(word) for word in words[len(tip) :]])
    t = np.linspace(0, 1, 17)[1:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    curves = [weights @ controls[k : k + 4] for k in range(0, len(controls) - 1, 3)]
    return np.vstack([controls[:1], *curves, *tip])
