"""The playground's speed as a share of that of `reference.c`, which needs a C compiler."""

import ctypes
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from playground.agents.registry import AGENTS
from playground.runs.run import Run
from playground.runs.statistics import RETURN
from playground.worlds.load import load_world

TURNS = 15


def median_and_range(figures: Sequence[float], form: str) -> str:
    return f"{np.median(figures):{form}} ({min(figures):{form}} to {max(figures):{form}})"


def share_of_c(function: str, level: str, agent: str, episodes: int) -> str:
    """The two take turns on the same seeds, and must earn the same return in every episode."""
    world, in_c = load_world(level), getattr(_library(), function)
    in_c.restype = ctypes.c_int64
    ours, theirs = [], []
    for seed in range(TURNS):
        state = np.random.default_rng([seed, 0]).bit_generator.state["state"]
        halves = np.array([*divmod(state["state"], 2**64), *divmod(state["inc"], 2**64)], np.uint64)
        run, returns = Run(world, AGENTS[agent], {"seed": seed}, bins=episodes), np.zeros(episodes)
        run.compile()
        began = time.process_time()
        run.train(episodes)
        between = time.process_time()
        steps = in_c(halves.ctypes, ctypes.c_int64(episodes), returns.ctypes)
        theirs.append(steps / (time.process_time() - between))
        ours.append(run.steps / (between - began))
        np.testing.assert_array_equal(run.curve.means[:, RETURN], returns)
    shares = median_and_range(np.divide(ours, theirs).tolist(), ".0%")
    speeds = f"{np.median(ours) / 1e6:.1f} against {np.median(theirs) / 1e6:.1f}"
    return f"{shares} of C: {speeds} million steps a second"


def _library() -> ctypes.CDLL:
    """With no fused multiply-add, which would round otherwise than Python."""
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_suffix(".c"), Path(folder, "reference.so")
        flags = "-O2", "-ffp-contract=off", "-shared", "-fPIC"
        subprocess.run(["cc", *flags, source, "-o", built, "-lm"], check=True)
        return ctypes.CDLL(str(built))
