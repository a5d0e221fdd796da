"""Saving an edit to a graph of 1.8 MB, against reading that file."""

import os
import time
from pathlib import Path

from playground.levels.document import Document
from playground.levels.graph_edits import set_reward

STATES = 10_000


def large_graph() -> str:
    def action(state: int, number: int) -> str:
        near, far = (state + number + 1) % STATES, (7 * state + number) % STATES
        return f"[{{to: s{near}, p: 0.5, reward: 1.5}}, {{to: s{far}, p: 0.5, reward: -2.25}}]"

    lines = (
        f"  s{k}:\n    a: {action(k, 0)}\n    b: {action(k, 1)}\n    stay: [{{to: s{k}}}]\n"
        for k in range(STATES)
    )
    return "start: s0\nstates:\n" + "".join(lines)


def measure() -> list[tuple[str, str, str]]:
    file = Path(os.environ["PLAYGROUND_HOME"]) / "large.yaml"
    file.write_text(large_graph())
    began = time.perf_counter()
    document = Document.open(file)
    reading = time.perf_counter() - began
    document.edit(set_reward(document.level, "s5000", "a", 0, 3))  # type: ignore[arg-type]
    began = time.perf_counter()
    document.write(*document.prepared())
    saving = time.perf_counter() - began
    measured = f"{saving / reading:.2f} times ({saving:.2f} against {reading:.2f} s)"
    return [("Saving a graph of 1.8 MB", measured, "no slower than reading it")]
