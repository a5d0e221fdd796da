"""`python -m benchmarks [NAME...]` prints every figure of docs/performance.md, or those named."""

import importlib
import os
import sys
import tempfile

from benchmarks.processes import apart

NAMES = (
    "learning",
    "figures",
    "tiles",
    "deep",
    "environment",
    "solving",
    "saving",
    "launch",
    "frames",
    "worksheets",
    "grading",
    "own_agent",
)

if __name__ == "__main__":
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print("| Work | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as os.environ["PLAYGROUND_HOME"]:
        for name in sys.argv[1:] or NAMES:
            for row in apart(importlib.import_module(f"benchmarks.{name}").measure):
                print("|", " | ".join(row), "|", flush=True)
