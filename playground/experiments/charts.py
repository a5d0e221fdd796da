"""Which lines go on which chart of an experiment's figure."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from playground.experiments.plan import value_text, worded
from playground.experiments.runner import Measured, Results
from playground.runs.many import Band, band, binned

MOST_POINTS = 1000


class Line(NamedTuple):
    label: str
    band: Band
    measured: Measured  # the first of its trials

    @property
    def diverged(self) -> bool:
        return bool(np.isnan(self.band.mean).any())


class Subplot(NamedTuple):
    title: str
    x_label: str
    x: list[Any]
    lines: list[Line]


def charts_of(results: Results) -> list[Subplot]:
    """Every chart has the same lines, in the same order."""
    design, measured = results.experiment.design, results.measured
    if design.plot == "sweep":
        early = [design.early] if design.early else []
        return [_sweep(results, episodes) for episodes in (*early, design.episodes)]
    by_value = defaultdict(list)
    for each in measured:
        by_value[_title(results, each)].append(each)
    if len(by_value) in (1, len(measured)):
        return [_curves(results, "", [(each.trial.title, each) for each in measured])]
    return [
        _curves(results, title, [(_label(each), each) for each in group])
        for title, group in by_value.items()
    ]


def _curves(results: Results, title: str, labelled: list[tuple[str, Measured]]) -> Subplot:
    episodes, design = results.subject.episodes, results.experiment.design
    width = max(design.smooth, math.ceil(len(episodes) / MOST_POINTS))
    lines = [Line(label, band(binned(each.values, width)), each) for label, each in labelled]
    means = f" (means of {min(width, len(episodes)):,})" * (width > 1)
    return Subplot(
        title, results.subject.axis_labels[0] + means, binned(episodes, width).tolist(), lines
    )


def _sweep(results: Results, episodes: int) -> Subplot:
    """The mean of the first `episodes`, against the first setting that is swept."""
    name = next(iter(results.measured[0].trial.swept))
    groups = defaultdict[str, dict[Any, Measured]](dict)
    for each in results.measured:
        groups[_label(each)][each.trial.swept[name]] = each
    x, taken = sorted(next(iter(groups.values()))), results.subject.episodes <= episodes
    lines = []
    for label, group in groups.items():
        means = np.column_stack([group[value].values[:, taken].mean(axis=1) for value in x])
        lines.append(Line(label, band(means), group[x[0]]))
    title = f"{results.subject.axis_labels[0]} 1 to {episodes:,}"
    return Subplot(title, f"{results.subject.known[name].label} ({name})", x, lines)


def _title(results: Results, measured: Measured) -> str:
    swept, known = measured.trial.swept, results.subject.known
    return next((f"{known[name].label}: {value_text(swept[name])}" for name in swept), "")


def _label(measured: Measured) -> str:
    """Without the first swept setting, which a title or an axis already gives."""
    return ", ".join([measured.trial.label, *worded(measured.trial.swept)[1:]])
