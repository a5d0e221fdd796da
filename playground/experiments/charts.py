"""Turns an experiment's results into charts and boards."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.experiments.plan import Trial, value_text, worded
from playground.experiments.runner import Measured, Results, ending
from playground.presenters.boards import path_trail
from playground.presenters.data import Board, Chart, Guide, Series
from playground.presenters.roles import series_places
from playground.runs.many import band, binned

MOST_POINTS = 1000


def charts_of(results: Results) -> list[Chart]:
    """Return the charts, which all have the same lines in one order, and one vertical axis."""
    design = results.experiment.design
    if design.plot == "sweep":
        early = [design.early] if design.early else []
        charts = [_sweep(results, length) for length in (*early, results.plan.schedule.length)]
    else:
        charts = [_curves(results, title, lines) for title, lines in _groups(results).items()]
    lines = [series for chart in charts for series in chart.series]
    scale: Any = design.scale
    if scale == "log" and min(design.range or [np.nanmin([s.y for s in lines], initial=1)]) <= 0:
        scale = "symlog"
    limits = (design.range[0], design.range[1]) if design.range else _limits(lines, scale)
    return [replace(chart, y_scale=scale, y_range=limits, legend=False) for chart in charts]


def route_boards(results: Results) -> list[tuple[Trial, Board]]:
    """Return a board for each trial, with its commonest greedy route bold and the rest faint."""
    boards = []
    styles = [series for chart in charts_of(results) for series in chart.series]
    trials = [each for lines in _groups(results).values() for _, each in lines]
    for measured, style in zip(trials, styles, strict=True):
        board = Board(
            caption=f"{measured.trial.title}\nDiverged", trail_colour=style.colour, unlabelled=True
        )
        if measured.routes:
            usual, count = measured.usual_route()
            board.trail = path_trail(usual)
            board.other_trails = [path_trail(route) for route in measured.routes.values()]
            share = f"{count} of {len(measured.routes)} runs"
            board.caption = f"{measured.trial.title}\nGreedy: {ending(usual)} in {share}"
        boards.append((measured.trial, board))
    return boards


def _groups(results: Results) -> dict[str, list[tuple[str, Measured]]]:
    """Return each chart's title, with its labelled trials."""
    by_value = defaultdict(list)
    for each in results.measured:
        by_value[_title(results, each)].append((_label(each), each))
    if len(by_value) in (1, len(results.measured)):
        return {"": [(each.trial.title, each) for each in results.measured]}
    return by_value


def _curves(results: Results, title: str, lines: list[tuple[str, Measured]]) -> Chart:
    times, design = results.plan.schedule.times, results.experiment.design
    width = max(design.smooth, math.ceil(len(times) / MOST_POINTS))
    x = binned(times, width)
    places = _places([each for _, each in lines])
    series, guides = [], []
    for (label, each), place in zip(lines, places, strict=True):
        line = _series(x, binned(each.values, width), label).styled(place)
        series.append(line._replace(diverged=line.diverged[:1]))
        if "means" in design.show and not each.diverged:
            guides.append(Guide(float(each.values.mean()), colour=line.colour))
    x_label = results.plan.unit.lower()
    if width > 1:
        x_label += f" (means of {min(width, len(times)):,})"
    return Chart(title, series, guides, x_label)


def _sweep(results: Results, length: int) -> Chart:
    """Return a chart of the mean over the first episodes or steps, by the first swept setting."""
    name = next(iter(results.measured[0].trial.swept))
    groups = defaultdict[str, dict[Any, Measured]](dict)
    for each in results.measured:
        groups[_label(each)][each.trial.swept[name]] = each
    values = sorted(next(iter(groups.values())), key=lambda value: (isinstance(value, str), value))
    names = [*map(value_text, values)] if isinstance(values[-1], str) else []
    taken = results.plan.schedule.times <= length
    x = np.array(range(len(names)) if names else values, float)
    places = _places([group[values[0]] for group in groups.values()])
    series = []
    for (label, group), place in zip(groups.items(), places, strict=True):
        means = np.column_stack([group[value].values[:, taken].mean(axis=1) for value in values])
        series.append(_series(x, means, label).styled(place)._replace(style="points"))
    title = f"{results.plan.unit} 1 to {length:,}"
    x_label = f"{results.plan.known[name].label} ({name})"
    return Chart(title, series, x_label=x_label, x_names=names, counts=False)


def _series(x: Floats, runs: Floats, label: str) -> Series:
    mean, _, high = band(runs)
    return Series(x, mean, label=label, band=high - mean, diverged=x[np.isnan(mean)].tolist())


def _places(trials: list[Measured]) -> list[int]:
    return series_places(
        [each.trial.method.name if each.trial.method.agent else "" for each in trials]
    )


def _limits(lines: list[Series], scale: str) -> tuple[float, float] | None:
    """Return the range of the vertical axis, or None if the lines are flat.

    A linear scale ignores a line that diverges, or the others would look flat.
    """
    shown = [line for line in lines if not line.diverged and scale == "linear"] or lines
    values = np.concatenate([line.y for line in shown])
    values = values[np.isfinite(values)]
    if not len(values) or np.ptp(values) == 0:
        return None
    low, high = float(values.min()), float(values.max())
    if scale == "linear":
        return low - (high - low) / 20, high + (high - low) / 20
    return low - abs(low) / 5, high + abs(high) / 5


def _title(results: Results, measured: Measured) -> str:
    swept, known = measured.trial.swept, results.plan.known
    return next((f"{known[name].label}: {value_text(swept[name])}" for name in swept), "")


def _label(measured: Measured) -> str:
    """Return a trial's label without the first swept setting, which a title or axis gives."""
    return ", ".join([measured.trial.label, *worded(measured.trial.swept)[1:]])
