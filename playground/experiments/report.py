"""Turns an experiment's results into tables, and writes them to files."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats
from playground.core.wording import counted, number
from playground.experiments.plan import Plan
from playground.experiments.runner import Measured, PanelResults, Results
from playground.experiments.trials import Trial, value_text
from playground.files.outputs import (
    PICTURES,
    RESULT_CURVES,
    RESULT_TABLE,
    RESULT_VALUES,
    Kind,
    write_outputs,
)
from playground.runs.csv_files import csv_bytes
from playground.runs.many import band

Record = dict[str, Any]


class ResultRows(NamedTuple):
    """A panel's table for people: what it holds, and its rows of text, the header first."""

    title: str
    rows: list[list[str]]


def summary(results: Results) -> list[Record]:
    """Return each trial's mean over the whole run and over its last tenth, with 95% margins."""
    return [names | _figures(panel.plan, each) for panel, names, each in _measured(results)]


def tables(results: Results) -> list[ResultRows]:
    """Return a table for each panel."""
    return [(_of_stills if p.plan.stills else _of_measures)(p) for p in results.panels]


def result_files(results: Results, figure: Path) -> dict[Path, Kind]:
    """Return the files that an experiment writes, which are named after that of its figure."""
    kinds: dict[str, Kind] = {}
    if results.measured:
        kinds |= {"-table.csv": RESULT_TABLE, "-curves.csv": RESULT_CURVES}
    if any(panel.stills for panel in results.panels):
        kinds["-values.csv"] = RESULT_VALUES
    kinds[figure.suffix] = PICTURES[figure.suffix.lower()]
    return {figure.with_name(figure.stem + end): kind for end, kind in kinds.items()}


def write_results(results: Results, figure: Path) -> list[Path]:
    """Write the figure, and the CSV files beside it. Return the paths of them all."""
    from playground.experiments.figure import ExperimentFigure

    records = {RESULT_TABLE: summary, RESULT_CURVES: _curves, RESULT_VALUES: _values}

    def contents(kind: Any) -> bytes:
        if kind not in records:
            return ExperimentFigure(results).picture().encoded(figure.suffix.lower())
        rows = iter(records[kind](results))
        first = next(rows, {"label": "", "state": "", "value": None})
        return csv_bytes(list(first), (row.values() for part in ([first], rows) for row in part))

    files = result_files(results, figure)
    write_outputs(*((path, kind, contents(kind)) for path, kind in files.items()))
    return list(files)


def _names(results: Results, panel: PanelResults, trial: Trial) -> Record:
    """Return the cells that tell a trial's rows from the others in a file."""
    alike = [p.plan for p in results.panels if p.plan.stills == panel.plan.stills]
    swept = {name: trial.swept.get(name) for plan in alike for t in plan.trials for name in t.swept}
    place = {"panel": panel.plan.place + 1} if len(alike) > 1 else {}
    return {"label": trial.label} | place | swept


def _measured(results: Results) -> Iterator[tuple[PanelResults, Record, Measured]]:
    several = len({each.measure.label for each in results.measured}) > 1
    for panel in results.panels:
        for each in (each for trial in panel.measured for each in trial):
            measure = {"measure": each.measure.label} if several else {}
            yield panel, _names(results, panel, each.trial) | measure, each


def _curves(results: Results) -> Iterator[Record]:
    units = sorted(
        {"step" if p.plan.design.steps else "episode" for p in results.panels if p.measured}
    )
    for panel, names, each in _measured(results):
        times, by_step = panel.plan.schedule
        unit, names = "step" if by_step else "episode", names | dict.fromkeys(units)
        for row in zip(*(column.tolist() for column in (times, *band(each.values))), strict=True):
            cells = (None if math.isnan(x) else x for x in row)
            yield names | dict(zip((unit, "mean", "low", "high"), cells, strict=True))


def _values(results: Results) -> Iterator[Record]:
    for panel in results.panels:
        for still in panel.stills:
            if still and still.values is not None:
                names = _names(results, panel, still.trial) | {"view": still.view, "at": still.when}
                for state in np.flatnonzero(still.world.action_counts).tolist():
                    value = None if math.isnan(x := float(still.values[state])) else x
                    yield names | {"state": still.world.state_name(state), "value": value}


def _figures(plan: Plan, measured: Measured) -> Record:
    """Return the numbers in a trial's row of the table."""
    values, cut, record = measured.values, measured.cut, Record()
    record["mean"], record["mean_margin"] = _estimate(plan.run_means(values))
    record["final"], record["final_margin"] = _estimate(plan.run_means(values, last_tenth=True))
    record["cut"] = cut[:, 0].mean() / max(1, cut[:, 1].mean())
    return record | {"diverged": measured.diverged}


def _trial_columns(panel: PanelResults, trials: list[Trial]) -> dict[str, list[str]]:
    columns = {"Lab" if panel.plan.lab else "Agent": [trial.label for trial in trials]}
    for name in dict.fromkeys(name for trial in trials for name in trial.swept):
        columns[name.replace("_", " ")] = [value_text(t.swept.get(name, "")) for t in trials]
    return columns


def _of_measures(panel: PanelResults) -> ResultRows:
    design, measured = panel.plan.design, [each for trial in panel.measured for each in trial]
    records = [_figures(panel.plan, each) for each in measured]
    columns = _trial_columns(panel, [each.trial for each in measured])
    if len(design.measure) > 1:
        columns["Measure"] = [each.measure.label for each in measured]
    for title, key in ("Mean", "mean"), ("Last tenth", "final"):
        if not design.until:
            columns[title] = [_with_margin(r[key], r[f"{key}_margin"]) for r in records]
    if design.until:
        columns["At the end"] = [_with_margin(*_estimate(m.values[:, -1])) for m in measured]
    if any(record["cut"] for record in records):
        columns["Cut by the limit"] = [f"{100 * record['cut']:.3g}%" for record in records]
    if any(record["diverged"] for record in records):
        columns["Diverged"] = [f"{r['diverged']:,} of {design.runs:,} runs" for r in records]
    if "routes" in panel.plan.show and any(each.routes for each in measured):
        columns["Greedy route"] = [_arrivals(each) for each in measured]
    length = counted(design.steps or design.episodes, panel.plan.unit.lower())
    length = f"up to {length}" if design.until else length
    margins = ", with 95% margins" if design.runs > 1 else ""
    title = f"{panel.plan.y_label}, over {counted(design.runs, 'run')} of {length}{margins}"
    return ResultRows(title, _rows(columns))


def _of_stills(panel: PanelResults) -> ResultRows:
    stills = [still for still in panel.stills if still]
    columns = _trial_columns(panel, [still.trial for still in stills])
    columns |= {"View": [s.view for s in stills], "When": [s.when for s in stills]}
    shown = [
        np.zeros(0) if s.values is None else s.values[s.world.action_counts > 0] for s in stills
    ]
    known = [values[~np.isnan(values)] for values in shown]
    for title, pick in ("Lowest", np.min), ("Highest", np.max):
        columns[title] = [number(pick(v), 3).replace("−", "-") if len(v) else "" for v in known]
    return ResultRows("The numbers of the states", _rows(columns))


def _rows(columns: dict[str, list[str]]) -> list[list[str]]:
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def _estimate(values: Floats) -> tuple[float | None, float | None]:
    """Return the mean of one value a run, and its margin. If a run diverged, there is no mean."""
    mean, _, high = band(values)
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
