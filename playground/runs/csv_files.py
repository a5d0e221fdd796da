"""Writes curves and Q-tables as CSV files."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from playground.core.arrays import Floats
from playground.files.paths import write_atomically
from playground.runs.run import Run
from playground.runs.statistics import RETURN, STEPS
from playground.worlds.world import World

FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_atomically(path, csv_bytes(header, rows))


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Return rows as CSV, with every digit. Text that a spreadsheet would run gets a ' first."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark


def write_curves(path: Path, returns: ArrayLike, steps: ArrayLike) -> None:
    """Write one row for each run and episode, both counted from 1."""
    runs = zip(np.asarray(returns), np.asarray(steps, np.int64), strict=True)
    rows = (
        (run, episode, *totals)
        for run, (earned, taken) in enumerate(runs, 1)
        for episode, totals in enumerate(zip(earned.tolist(), taken.tolist(), strict=True), 1)
    )
    write_csv(path, ("run", "episode", "return", "steps"), rows)


def write_run_curve(path: Path, run: Run) -> None:
    """Write a run's curve as `write_curves` does, or its bins if it keeps only means."""
    _, means, width = run.curve
    if width == 1:
        write_curves(path, means[None, :, RETURN], means[None, :, STEPS])
        return
    rows = (
        (k * width + 1, min((k + 1) * width, run.counts.episodes), mean[RETURN], mean[STEPS])
        for k, mean in enumerate(means)
    )
    write_csv(path, ("first_episode", "last_episode", "mean_return", "mean_steps"), rows)


def write_q(path: Path, world: World, q: Floats) -> None:
    """Write one row for each action of each state that an agent acts in."""
    rows = (
        (world.state_name(state), action, value)
        for state in np.flatnonzero(world.action_counts).tolist()
        for action, value in zip(world.action_names(state), q[state].tolist(), strict=False)
    )
    write_csv(path, ("state", "action", "q"), rows)


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return "'" + value
    return value
