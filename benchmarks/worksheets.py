"""The command that makes 200 variants of a worksheet, against the one that makes one sheet."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

MAIN = Path(__file__).parents[1] / "main.py"
VARIANTS = 200
KINDS = {
    "Q-learning on the cliff": "cliff-walk --agent q-learning",
    "Monte Carlo on the lake": "frozen-lake --agent monte-carlo",
    "value iteration on the 4 x 3 grid": "four-by-three --agent value-iteration --sweeps 2",
}


def seconds(flags: str, variants: int) -> float:
    """Return the processor time of the whole command, which writes the sheets and their key."""
    with tempfile.TemporaryDirectory() as folder:
        words = [*flags.split(), "--variants", str(variants), "--out", f"{folder}/sheet.pdf"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.check_output([sys.executable, str(MAIN), "worksheet", *words])
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure() -> list[tuple[str, str, str]]:
    rows = []
    for name, flags in KINDS.items():
        one, many = median(seconds(flags, 1) for _ in range(3)), seconds(flags, VARIANTS)
        measured = f"{many / one:.1f} times one sheet: {many:.1f} s against {one:.2f} s"
        rows.append((f"{VARIANTS} worksheets, {name}", measured, "10 times"))
    return rows
