"""Turns an experiment's results, whole or so far, into charts and boards."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats
from playground.core.wording import counted
from playground.experiments.plan import Plan
from playground.experiments.runner import Measured, PanelResults, Results, ending
from playground.experiments.stills import Still
from playground.experiments.trials import LEVEL, Trial, value_text, worded
from playground.presenters.boards import path_trail
from playground.presenters.data import Board, Chart, Guide, Series
from playground.presenters.roles import SERIES, Role, series_places
from playground.runs.many import band, binned
from playground.runs.settings import SEED
from playground.simulation.display import PLAIN
from playground.worlds.world import World

MOST_POINTS = 1000
MOST_NAMED = 21  # states, beyond which an axis has no room for their names
WAITING = "Running. A first run must also compile."
SCALES = {"linear": "", "log": ", on a log scale", "symlog": ", on a symmetric log scale"}


class Part(NamedTuple):
    """A chart or a board of a figure, with the runs that it shows."""

    title: str
    note: str
    plan: Plan
    shown: Chart | Board | None  # None while a board's run is on its way
    world: World | None = None  # of a board
    # For each series, its trial or still, or the trial of each point of a sweep. A board has one.
    sources: Sequence[Sequence[Trial | Still]] = ()


def parts_of(results: Results) -> list[Part]:
    """Return the charts and boards of every panel, in order."""
    return [
        part
        for panel in results.panels
        for part in (_boards if panel.plan.design.plot == "board" else _charts)(panel)
    ]


def route_parts(results: Results) -> list[Part]:
    """Return a board for each trial, with its commonest greedy route bold and the rest faint."""
    parts = []
    for panel in (panel for panel in results.panels if "routes" in panel.plan.show):
        charts = [(part.shown, part.sources) for part in _charts(panel)]
        colours = {
            id(source[0]): series.colour
            for chart, sources in charts
            if isinstance(chart, Chart)
            for series, source in zip(chart.series, sources, strict=True)
        }
        for measured, *_ in panel.measured:
            trial, note = measured.trial, "Diverged" if measured.diverged else ""
            board = Board(trail_colour=colours[id(trial)], unlabelled=True)
            if routes := measured.routes:
                usual, count = measured.usual_route()
                board.trail = path_trail(usual)
                board.other_trails = [path_trail(route) for route in routes.values()]
                note = f"Greedy: {ending(usual)} in {count} of {len(routes)} runs"
            parts.append(Part(trial.title, note, panel.plan, board, trial.worlds[-1], [[trial]]))
    return parts


def _boards(panel: PanelResults) -> list[Part]:
    plan, parts = panel.plan, []
    for still in panel.stills:
        if not still:
            parts.append(Part(plan.design.title, "", plan, None))
            continue
        named = plan.design.title and len(plan.design.view) == 1
        title = f"{plan.design.title if named else still.view} {still.when}"
        note = still.trial.title if len(plan.trials) > 1 else ""
        board = replace(still.board, unlabelled=True)
        if plan.design.range and "range" in plan.own_keys:
            board.scale = replace(board.scale, low=plan.design.range[0], high=plan.design.range[1])
        if still.view == PLAIN:
            title = plan.design.title or still.world.name
        parts.append(Part(title, note, plan, board, still.world, [[still]]))
    return parts


def _charts(panel: PanelResults) -> list[Part]:
    """Return a panel's charts, which all have one vertical axis."""
    plan, design = panel.plan, panel.plan.design
    if design.plot == "values":
        found = [_values(panel, view) for view in range(len(design.view))]
    elif design.plot == "sweep":
        lengths = *([design.early] if design.early else []), plan.schedule.length
        found = [_sweep(panel, length) for length in lengths]
    else:
        found = [_curves(panel, *chart) for chart in plan.curve_charts().items()]
    lines = [series for chart, _ in found for series in chart.series]
    guides = [Guide(y, label, Role.MUTED) for label, y in design.guides.items()]
    heights = np.concatenate([[*design.guides.values()], *(series.y for series in lines)])
    scale: Any = design.scale
    if scale == "log" and min(design.range or [np.nanmin(heights, initial=1)]) <= 0:
        scale = "symlog"
    limits = (design.range[0], design.range[1]) if design.range else _limits(lines, guides, scale)
    parts = []
    for chart, sources in found:
        chart = replace(chart, y_scale=scale, y_range=limits, guides=[*chart.guides, *guides])
        chart = replace(chart, x_label=design.x_label or chart.x_label, empty=WAITING)
        chart = _legible(chart)
        measured = plan.y_label + SCALES[scale]
        title = ": ".join(filter(None, (design.title, chart.title)))
        if design.plot == "sweep" and chart.title:
            measured, title = f"{measured}, {chart.title}", design.title
        note = f"{measured}. {_how(panel)}" if title else _how(panel)
        parts.append(Part(title or measured, note, plan, chart, None, sources))
    return parts


def _legible(chart: Chart) -> Chart:
    """Return the chart with labels on its lines if they are many, and no dashes that blur."""
    lines = chart.series
    direct = len(lines) > 4 and all(len(line.label) <= 14 for line in lines)
    turns = (np.diff(line.y)[1:] * np.diff(line.y)[:-1] < 0 for line in lines)
    jagged = any(np.count_nonzero(each) > 50 for each in turns)
    if jagged:
        lines = [line._replace(style="dense") if line.style == "line" else line for line in lines]
    if direct or len(lines) == 1 or (jagged and len(lines) <= len(SERIES)):
        lines = [line._replace(dashes=0) for line in lines]
    families = list(dict.fromkeys(line.label.partition(", ")[0] for line in lines))
    if direct and 1 < len(families) <= len(lines) / 2:  # such as TD, with several step sizes
        places = (families.index(line.label.partition(", ")[0]) for line in lines)
        lines = [line.styled(k)._replace(dashes=0) for line, k in zip(lines, places, strict=True)]
    return replace(chart, series=lines, direct_labels=direct)


def _how(panel: PanelResults) -> str:
    """Return the sentences that say how a panel's lines were made."""
    design, trials = panel.plan.design, panel.plan.trials
    counts = [int(each.done.sum()) for trial in panel.measured for each in trial] or [1]
    done, most = min(counts), max(counts)
    runs = f"{done:,} of {design.runs:,} runs" if done < design.runs else counted(done, "run")
    runs = f"at least {runs}" if done < most else runs
    several = design.runs > 1 and not panel.plan.stills
    words = f"Mean of {runs}, with its 95% band" if several else "One run"
    if not done:
        words = "Some lines have no finished run yet" if most else "No run has finished yet"
    words += " for each line" if done and not several and len(trials) > 1 else ""
    if not (trials[0].method.agent or panel.plan.lab):  # a planner leaves nothing to chance
        words = ""
    words += "; overall means dashed" if "means" in panel.plan.show else ""
    if steps := [f"at step {change.step:,}" for change in design.changes]:
        words += f". The level changes {' and '.join(steps)}"
    keyed = len(trials) == 1 == len(design.measure) and not panel.plan.stills  # its key names it
    alone = trials[0].label if len({trial.label for trial in trials}) == 1 and not keyed else ""
    return " ".join(f"{each}." for each in (alone if alone != "Lab" else "", words) if each)


Drawn = tuple[Chart, list[Sequence[Trial | Still]]]


def _curves(panel: PanelResults, key: tuple[str, Any] | None, trials: list[int]) -> Drawn:
    """Return a chart of these trials' curves. `key` is the swept setting that they share."""
    plan, design, times = panel.plan, panel.plan.design, panel.plan.schedule.times
    log = design.x_scale == "log"
    width = 1 if log else max(design.smooth, math.ceil(len(times) / MOST_POINTS))
    lines, x = [each for place in trials for each in panel.measured[place]], binned(times, width)
    series, guides = [], []
    for each, place in zip(lines, _places(lines), strict=True):
        runs = each.so_far
        line = _series(x, binned(runs, width), _label(plan, each, key[0] if key else ""))
        series.append(line.styled(place)._replace(diverged=line.diverged[:1]))
        if "means" in plan.show and len(runs) and not each.diverged:
            guides.append(Guide(float(plan.run_means(runs).mean()), colour=series[-1].colour))
    x_label = plan.unit.lower() + (f" (means of {min(width, len(times)):,})" if width > 1 else "")
    title = ""
    if key:
        title = key[1] if key[0] == LEVEL else f"{plan.known[key[0]].label}: {value_text(key[1])}"
    chart = Chart(title, series, guides, x_label, counts=not log, x_scale=design.x_scale)
    return chart, [[each.trial] for each in lines]


def _sweep(panel: PanelResults, length: int) -> Drawn:
    """Return a chart of the mean over the first episodes or steps, by the first swept setting."""
    plan, design = panel.plan, panel.plan.design
    along = {id(trial): _along(trial) for trial in plan.trials}
    values = sorted(set(along.values()), key=lambda value: (isinstance(value, str), value))
    names = [*map(value_text, values)] if isinstance(values[-1], str) else []
    taken = np.flatnonzero(plan.schedule.times <= length)[-1 if design.until else 0 :]
    lines = [
        sorted(line, key=lambda each: values.index(along[id(each.trial)]))
        for places in plan.sweep_lines().values()
        for line in zip(*(panel.measured[place] for place in places), strict=True)
    ]
    series = []
    for line, place in zip(lines, _places([line[0] for line in lines]), strict=True):
        xs = [along[id(each.trial)] for each in line]
        x = np.array([values.index(value) for value in xs] if names else xs, float)
        done = np.logical_and.reduce([each.done for each in line])
        means = [each.values[:, taken[0] : taken[-1] + 1].mean(axis=1)[done] for each in line]
        label = _label(plan, line[0], next(iter(line[0].trial.swept)))
        series.append(
            _series(x, np.column_stack(means), label).styled(place)._replace(style="points")
        )
    swept = dict.fromkeys(next(iter(trial.swept)) for trial in plan.trials)
    x_label = ", ".join(
        "States" if name == LEVEL else f"{plan.known[name].label} {plan.known[name].symbol}".strip()
        for name in swept
    )
    title = "" if design.until else f"{plan.unit.lower()}s 1 to {length:,}"
    chart = Chart(title, series, (), x_label, x_names=names, counts=False, x_scale=design.x_scale)
    return chart, [[each.trial for each in line] for line in lines]


def _along(trial: Trial) -> Any:
    """Return a trial's place in a sweep: its first swept value, or its level's number of states."""
    name, value = next(iter(trial.swept.items()))
    return int(np.count_nonzero(trial.worlds[0].action_counts)) if name == LEVEL else value


def _values(panel: PanelResults, view: int) -> Drawn:
    """Return a chart of one view's number for each state, with a line for each trial and time."""
    plan, times = panel.plan, len(panel.plan.design.at)
    stills = [s for k, s in enumerate(panel.stills) if k // times % len(plan.design.view) == view]
    chart, series, sources = Chart(x_label="state", counts=False), list[Series](), []
    for place, still in enumerate(stills):
        if not still or still.values is None:
            continue
        states, x, chart.x_names = _state_axis(still.world)
        if still.exact is not None and not series:
            series.append(Series(x, still.exact[states], Role.TEXT, "true values", "thin"))
            sources.append(list[Trial | Still]())
        named = [still.trial.title] if len(plan.trials) > 1 else []
        line = Series(x, still.values[states], label=", ".join([*named, still.when]))
        series.append(line.styled(place)._replace(style="points" if chart.x_names else "line"))
        sources.append([still])
        chart.title = still.view if len(plan.design.view) > 1 else ""
    return replace(chart, series=series), [*sources]


def _state_axis(world: World) -> tuple[Any, Floats, list[str]]:
    """Return the states in which an agent acts, their places on an axis, and any names for those.

    States whose names end in rising numbers stand at those numbers.
    """
    states = np.flatnonzero(world.action_counts)
    names = [world.state_name(state) for state in states.tolist()]
    ends = [name.rpartition(" ")[2] for name in names]
    if all(end.isdecimal() for end in ends) and (np.diff(x := np.array(ends, float)) > 0).all():
        return states, x, []
    return states, np.arange(len(states), dtype=float), names if len(names) <= MOST_NAMED else []


def _series(x: Floats, runs: Floats, label: str) -> Series:
    """Return the mean of some runs as a line, with its 95% band."""
    if not len(runs):
        return Series(x[:0], x[:0], label=label)
    mean, _, high = band(runs)
    return Series(x, mean, label=label, band=high - mean, diverged=x[np.isnan(mean)].tolist())


def _places(lines: list[Measured]) -> list[int]:
    return series_places(
        [each.trial.method.name if each.trial.method.agent else "" for each in lines]
    )


def _limits(lines: list[Series], guides: list[Guide], scale: str) -> tuple[float, float] | None:
    """Return the range of the vertical axis, or None if the lines are flat.

    A linear scale ignores a line that diverges, or the others would look flat.
    """
    shown = [line for line in lines if not line.diverged and scale == "linear"] or lines
    values = np.concatenate([[guide.y for guide in guides], *(line.y for line in shown)])
    values = values[np.isfinite(values)]
    if not len(values) or np.ptp(values) == 0:
        return None
    low, high = float(values.min()), float(values.max())
    if scale == "linear":
        return low - (high - low) / 20, high + (high - low) / (8 if guides else 20)
    return low - abs(low) / 5, high + abs(high) / 5


def _label(plan: Plan, measured: Measured, without: str) -> str:
    """Return a line's label, without the swept setting that a title or an axis gives.

    What all of a panel's lines have in common is left out, if anything else remains.
    """
    trial = measured.trial
    words = [
        f"{plan.known[name].symbol} = {value_text(value)}"
        if name != LEVEL and plan.known[name].symbol
        else worded({name: value})[0]
        for name, value in trial.swept.items()
        if name != without
    ]
    words += [measured.measure.label] if len(plan.design.measure) > 1 else []
    alone = all(other.label == trial.label for other in plan.trials)
    if alone and list(trial.swept) == [SEED.name] != [without] and len(plan.design.measure) == 1:
        return ""  # these are runs of one setup, which need no telling apart
    return ", ".join(words if alone and words else [trial.label, *words])
