"""`python -m benchmarks [NAME...]` prints every figure of docs/performance.md, or those named."""

import sys

from benchmarks.processes import apart, benchmark_environment, print_benchmark

NAMES = (
    "learning",
    "commands",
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
    print("| Work | Measured | Target |\n|---|---|---|", flush=True)
    with benchmark_environment():
        for name in sys.argv[1:] or NAMES:
            apart(print_benchmark, name)
