"""Plans what each panel of an experiment measures, or raises an error that gives its line."""

from collections import defaultdict
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.wording import shown, suggestion
from playground.experiments.reader import MOST_PARTS, Experiment, Time
from playground.experiments.trials import LEVEL, PanelTrials, Trial
from playground.runs.many import Schedule, check_size
from playground.runs.measures import MEASURES, RunMeasure, measures_for, of_lab, share_of_action
from playground.simulation.display import PLAIN
from playground.simulation.simulation import Simulation

MOST_LINES = 16  # on one chart
MOST_CHARTS = 9
MOST_ROUTES = 4
MOST_KEPT = 100_000_000  # measurements of a figure, at 8 bytes each
SLOW_POINTS = 100  # for a measure that costs far more to take than an episode does to run
LOG_POINTS, STEP_POINTS = 400, 10_000
CHARTS = ("curves", "sweep", "values")
PLOTS_OF_KEY = {  # for each key that only some plots have a use for
    "early": ("sweep",),
    "smooth": ("curves",),
    "at": ("board", "values"),
    "view": ("board", "values"),
    **dict.fromkeys(
        ("measure", "action", "until", "points", "runs", "x_scale"), ("curves", "sweep")
    ),
    **dict.fromkeys(("scale", "guides", "x_label", "y_label"), CHARTS),
}
PLOT_OF_EXTRA = {"means": "curves", "routes": "curves", "exact": "values"}


class Plan(PanelTrials):
    """A panel's trials, measures and schedule. Making one checks all that can be before a run."""

    def __init__(self, experiment: Experiment, place: int, loaded: dict[object, Any]) -> None:
        super().__init__(experiment, place, loaded)
        design = self.design
        self.stills = design.plot in ("board", "values")  # it shows one run at certain times
        self.show = [extra for extra in design.show if PLOT_OF_EXTRA[extra] == design.plot]
        self.unit = "Step" if design.steps else self.trials[0].start().round_name
        self._check_keys()
        self.parts = self._count_parts()
        self.measures: list[list[RunMeasure]] = []  # for each trial
        self.until: list[RunMeasure | None] = []
        self.measurements = 0  # in all its runs together
        if self.stills:
            self._check_stills()
            return
        for trial in self.trials:
            self.measures.append([self._measure(trial, name, "measure") for name in design.measure])
            self.until.append(self._measure(trial, design.until, "until") if design.until else None)
        self.schedule = self._schedule()
        self.measurements = len(self.schedule.times) * design.runs * sum(map(len, self.measures))

    @property
    def y_label(self) -> str:
        """The name of what the panel measures, if that is one thing."""
        labels = [measure.label for measure in self.measures[0]] if self.measures else []
        return self.design.y_label or (labels[0] if len(labels) == 1 else "Values")

    @property
    def _geometric(self) -> bool:
        """Whether runs are measured at times that are evenly spaced on a logarithmic axis."""
        return self.design.x_scale == "log" and self.design.plot == "curves"

    def run_means(self, values: Floats, last_tenth: bool = False) -> Floats:
        """Return the mean of each run's measurements, over the whole run or its last tenth."""
        times, parts = self.schedule.times, 10 if last_tenth else 1
        if not self._geometric:
            return np.asarray(values[:, -max(1, len(times) // parts) :].mean(axis=1))
        start = times[-1] - max(1, times[-1] // parts)
        spans = np.diff(times[times > start], prepend=start)  # that each measurement stands for
        return np.asarray(np.average(values[:, times > start], axis=1, weights=spans))

    def time_in(self, trial: Trial, time: Time) -> Time:
        """Return a time of `at` with its unit. Only a planner's end stays `end`."""
        rounds = "episode" if trial.method.agent else trial.start().round_name.lower()
        if time.unit == "end" and (trial.method.agent or self.lab):
            steps = self.design.steps
            return Time("step", steps) if steps else Time(rounds, self.design.episodes)
        return time._replace(unit=time.unit or rounds)

    def _check_keys(self) -> None:
        """Refuse what the panel's plot has no use for, unless the panel only inherits it."""
        design, refuse_if = self.design, self.refuse_if
        for key in sorted(self.own_keys & PLOTS_OF_KEY.keys()):
            plots = " or ".join(f"`plot: {plot}`" for plot in PLOTS_OF_KEY[key])
            refuse_if(design.plot not in PLOTS_OF_KEY[key], f"{key} goes with {plots}", key)
        for extra in design.show if "show" in self.own_keys else ():
            message = f"`show: {extra}` goes with `plot: {PLOT_OF_EXTRA[extra]}`"
            refuse_if(extra not in self.show, message, "show")
        if design.range:
            refuse_if(design.range[0] >= design.range[1], "range is [lowest, highest]", "range")
        if "routes" in self.show:
            grids = not self.lab and all(trial.worlds[-1].shape for trial in self.trials)
            message = f"routes are drawn on a grid level, for up to {MOST_ROUTES} trials"
            refuse_if(not grids or len(self.trials) > MOST_ROUTES, message, "show")
        refuse_if(design.until and design.changes, "until cannot go with changes", "until")
        if design.plot == "sweep":
            unswept = not all(trial.swept for trial in self.trials)
            refuse_if(unswept, "`plot: sweep` needs a `sweep`; add one", "plot")

    def _count_parts(self) -> int:
        """Return how many charts or boards the panel has, once they are known to fit."""
        design, count = self.design, len(self.trials)
        crowded = f"a panel holds {MOST_CHARTS} charts of {MOST_LINES} lines; compare fewer"
        if design.plot == "board":
            return count * len(design.at) * len(design.view)
        if design.plot == "values":
            self.refuse_if(count * len(design.at) > MOST_LINES, crowded, "agents")
            return len(design.view)
        groups = self.sweep_lines() if design.plot == "sweep" else self.curve_charts()
        lines = len(groups) if design.plot == "sweep" else max(map(len, groups.values()))
        self.refuse_if(lines * len(design.measure) > MOST_LINES, crowded, "agents")
        if design.plot == "sweep":
            return 2 if design.early else 1
        self.refuse_if(len(groups) > MOST_CHARTS, f"{crowded}, or use `plot: sweep`", "sweep")
        return len(groups)

    def sweep_lines(self) -> dict[object, list[int]]:
        """Return the places of the trials that differ only in their first swept setting."""
        lines = defaultdict[object, list[int]](list)
        for place, trial in enumerate(self.trials):
            lines[trial.label, *list(trial.swept.items())[1:]].append(place)
        return lines

    def curve_charts(self) -> dict[tuple[str, Any] | None, list[int]]:
        """Return the places of each chart's trials, by the value of the first shared sweep.

        There is one chart, unless each value has several trials.
        """
        name = next(iter(self.sweep), "")
        charts = defaultdict[tuple[str, Any] | None, list[int]](list)
        for place, trial in enumerate(self.trials):
            charts[name, trial.swept.get(name)].append(place)
        if len(charts) in (1, len(self.trials)):
            return {None: list(range(len(self.trials)))}
        return charts

    def _check_stills(self) -> None:
        design = self.design
        for trial in self.trials:
            simulation = Simulation.open(trial.setup.until(0), trial.worlds[0])
            for view in filter(None, design.view):
                with self.at("view"):
                    if simulation.display.view_named(view) != PLAIN or design.plot == "values":
                        simulation.display.show(view)
            units = ["step"]
            if not design.changes:
                units += [simulation.algorithm.round_name.lower(), "end"]
                units += [] if simulation.algorithm.improvements is None else ["improvement"]
            for time in (self.time_in(trial, time) for time in design.at):
                counts = f"{trial.label} is counted here only in {'s or '.join(units[:2])}s"
                self.refuse_if(time.unit not in units, f"{counts}, not in {time.unit}s", "at")
                if time.unit == "end":
                    with self.at("at"):
                        simulation.algorithm.check_ends()

    def _measure(self, trial: Trial, typed: str, key: str) -> RunMeasure:
        name = " ".join(typed.lower().replace("-", " ").replace("_", " ").split())
        action, refuse_if, world = self.design.action, self.refuse_if, trial.worlds[0]
        if self.lab:
            table = {"error": MEASURES["error"]} | {
                m.name: of_lab(m) for m in self.lab.lab_measures
            }
            name = name if key in self.design.model_fields_set else "error"
        else:
            table = measures_for(world, trial.method.agent) | {"steps": MEASURES["episode steps"]}
            refuse_if(name == "share" and not action, "share needs `action`; name one", key)
        shares = "share" in map(str.lower, self.design.measure) and not self.lab
        idle = "action" in self.own_keys and not shares
        refuse_if(idle, "action goes with `measure: share`", "action")
        if name == "share" and action and not self.lab:
            return self._share(trial, action)
        missing = f"{trial.method.title} has no measure {shown(typed)} here"
        advice = suggestion(name, table if self.lab else [*table, "share"])
        refuse_if(name not in table, f"{missing}; {advice}", key)
        unsolved = table[name].needs_table and not world.finite
        refuse_if(unsolved, "this level has no exact values; measure return or steps", key)
        return table[name]

    def _share(self, trial: Trial, action: str) -> RunMeasure:
        """Return the share of a first action. Runs record its number, so starts must agree."""
        lists = [
            list(world.action_names(start))
            for world in trial.worlds
            for start in (world.finite.table.starts if world.finite else [0])
        ]
        missing = f"the start has no action {shown(action)}; {suggestion(action, lists[0])}"
        self.refuse_if(action not in lists[0], missing, "action")
        number = lists[0].index(action)
        places = (pair for names in lists for pair in enumerate(names))
        unlike = any((name == action) != (place == number) for place, name in places)
        cause = f"the start states do not all list {shown(action)} in the same place"
        self.refuse_if(unlike, f"{cause}; give them their actions in one order", "action")
        return share_of_action(action, number)

    def _schedule(self) -> Schedule:
        design, runs = self.design, self.design.runs * len(self.trials)
        length, by_step = design.steps or design.episodes, bool(design.steps)
        log = self._geometric
        most = LOG_POINTS if log else STEP_POINTS if by_step else length
        if not (self.lab or design.until or all(m.fast for each in self.measures for m in each)):
            most = SLOW_POINTS
        spaced = Schedule.geometrically if log else Schedule.evenly
        schedule = spaced(length, design.points or most, by_step)
        if design.x_scale == "log" and not log:
            firsts = (next(iter(trial.swept.items())) for trial in self.trials)
            unfit = any(k != LEVEL and (isinstance(x, str) or x <= 0) for k, x in firsts)
            self.refuse_if(unfit, "a log scale needs swept numbers above 0", "x_scale")
        with self.at("runs"):
            if by_step or len(design.measure) > 1:
                check_size(
                    len(schedule.times) * len(design.measure), runs, "measurements", MOST_KEPT
                )
            if not by_step:
                check_size(length, runs, most=MOST_KEPT)
        first, last = schedule.times[[0, -1]]
        outside = design.plot == "sweep" and design.early and not first <= design.early <= last
        self.refuse_if(outside, f"early must be from {first:,} to {last:,}", "early")
        return schedule


def plans_of(experiment: Experiment) -> list[Plan]:
    """Return the plan of each panel, or raise an error that gives the line of the first fault."""
    loaded: dict[object, Any] = {}
    plans = [Plan(experiment, k, loaded) for k in range(len(experiment.design.panels) or 1)]
    for plan in plans:
        for name, given in (plan.shared | plan.sweep).items():
            users = (each for each in plans if (each.shared | each.sweep).get(name) == given)
            if name != LEVEL and not any(name in t.chosen for each in users for t in each.trials):
                raise plan.unused(f"{name} applies to none of these", given)
    if (kept := sum(plan.measurements for plan in plans)) > MOST_KEPT:
        message = f"a figure holds {MOST_KEPT:,} measurements, not {kept:,}; ask for fewer"
        raise experiment.source.error(("panels",), message)
    for key in sorted(experiment.design.model_fields_set & PLOTS_OF_KEY.keys()):
        if not any(plan.design.plot in PLOTS_OF_KEY[key] for plan in plans):
            raise experiment.source.error((key,), f"no panel has a use for {key}; remove it")
    if (parts := sum(plan.parts for plan in plans)) > MOST_PARTS:
        message = f"a figure holds {MOST_PARTS} charts and boards, not {parts:,}; show fewer"
        raise experiment.source.error(("panels",), message)
    return plans
