"""Turns an experiment's results into a table, and writes them to files."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playground.core.arrays import Floats
from playground.experiments.plan import value_text
from playground.experiments.runner import Measured, Results
from playground.files.outputs import PNG, RESULT_CURVES, RESULT_TABLE, Kind, write_outputs
from playground.runs.csv_files import csv_bytes
from playground.runs.many import band


def summary(results: Results) -> list[dict[str, Any]]:
    """Return each trial's mean over the whole run and over its last tenth, with 95% margins."""
    records = []
    for measured in results.measured:
        trial, values, cut, _ = measured
        last = values[:, -max(1, values.shape[1] // 10) :]
        record = {"label": trial.label, **trial.swept}
        record["mean"], record["mean_margin"] = _estimate(values)
        record["final"], record["final_margin"] = _estimate(last)
        record["cut"] = cut[:, 0].mean() / max(1, cut[:, 1].mean())
        records.append(record | {"diverged": measured.diverged})
    return records


def table_rows(results: Results) -> list[list[str]]:
    """Return the table as text for people, with the header as its first row."""
    records, first = summary(results), results.measured[0]
    columns = {"Lab" if results.experiment.design.lab else "Agent": [r["label"] for r in records]}
    for name in first.trial.swept:
        columns[name.replace("_", " ")] = [value_text(record[name]) for record in records]
    for title, key in ("Mean", "mean"), ("Last tenth", "final"):
        columns[title] = [_with_margin(r[key], r[f"{key}_margin"]) for r in records]
    if any(record["cut"] for record in records):
        columns["Cut by the limit"] = [f"{100 * record['cut']:.3g}%" for record in records]
    if any(record["diverged"] for record in records):
        runs = results.experiment.design.runs
        columns["Diverged"] = [f"{record['diverged']:,} of {runs:,} runs" for record in records]
    if any(measured.routes for measured in results.measured):
        columns["Greedy route"] = [_arrivals(measured) for measured in results.measured]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def result_files(experiment_file: Path, folder: Path) -> dict[Path, Kind]:
    """Return the paths that an experiment writes to, each with its kind of file."""
    kinds = {"-table.csv": RESULT_TABLE, "-curves.csv": RESULT_CURVES, ".png": PNG}
    return {folder / (experiment_file.stem + end): kind for end, kind in kinds.items()}


def write_results(results: Results, folder: Path) -> list[Path]:
    """Write the table, the curves and the figure, and return their paths."""
    from playground.experiments.figure import ExperimentFigure

    table, curves, figure = paths = list(result_files(results.experiment.path, folder))
    records, swept = summary(results), results.measured[0].trial.swept
    time = "step" if results.plan.schedule.by_step else "episode"
    curve_columns = ["label", *swept, time, "mean", "low", "high"]
    write_outputs(
        (table, RESULT_TABLE, csv_bytes(list(records[0]), (row.values() for row in records))),
        (curves, RESULT_CURVES, csv_bytes(curve_columns, _curve_rows(results))),
        (figure, PNG, ExperimentFigure(results).picture().encoded(".png")),
    )
    return paths


def _curve_rows(results: Results) -> Iterator[list[Any]]:
    for trial, values, *_ in results.measured:
        columns = (column.tolist() for column in (results.plan.schedule.times, *band(values)))
        for row in zip(*columns, strict=True):
            yield [trial.label, *trial.swept.values(), *(None if math.isnan(x) else x for x in row)]


def _estimate(values: Floats) -> tuple[float | None, float | None]:
    """Return the mean and its margin. If a run diverged there is none, as it would flatter."""
    mean, _, high = band(values.mean(axis=1))
    if math.isnan(mean):
        return None, None
    return float(mean), float(high - mean) if len(values) > 1 else None


def _with_margin(mean: float | None, margin: float | None) -> str:
    if mean is None:
        return "diverged"
    text = f"{mean:.0f}" if 1e4 <= abs(mean) < 1e9 else f"{mean:.4g}"
    return text if margin is None else f"{text} +/- {float(f'{margin:.2g}'):g}"


def _arrivals(measured: Measured) -> str:
    ends = sum(route.outcome == "end" for route in measured.routes.values())
    return f"ends in {ends} of {len(measured.routes)} runs"
