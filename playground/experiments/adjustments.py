"""The values of an experiment that the window can change, and the file that results."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.experiments.plan import Plan
from playground.experiments.reader import ORIGINALLY, Experiment, parse_experiment
from playground.experiments.runner import Results
from playground.experiments.trials import LEVEL, Given, UnusedSetting, setting_name, worded
from playground.files.fields import Keys
from playground.levels.spelling import number_text
from playground.levels.splices import Splicer
from playground.runs.settings import DRIVER, EPISODES, LENGTH, RUNS, SEED

WHOLE = "The whole figure"
TIMES = Parameter("at", "Shown at", "", "Such as 10, step 428 or end")


class Adjustment(NamedTuple):
    """A value that can be changed, with its place in the file."""

    group: str  # the heading that it stands under
    parameter: Parameter
    keys: Keys
    value: Any  # a list, for a sweep


def adjustments_of(results: Results) -> list[Adjustment]:
    """Return the sizes, settings and sweeps of the file, and then the defaults that all share."""
    plans = [panel.plan for panel in results.panels]
    found: dict[Keys, Adjustment] = {}
    for each in (each for plan in plans for each in _given_in(plan)):
        found.setdefault(each.keys, each)
    for each in _defaults(plans):
        found.setdefault(each.keys, each)
    return sorted(found.values(), key=lambda each: each.group != WHOLE)


def adjusted(experiment: Experiment, values: Mapping[Keys, Any]) -> Results:
    """Return the empty results of an experiment with other values.

    A setting that a new choice leaves with no use is removed from it.
    """
    changed = _rewritten(experiment, {**values, **dict(_qualified_words(experiment, values))})
    while True:
        try:
            return Results(changed)
        except UnusedSetting as unused:
            before, changed = changed, _rewritten(changed, {unused.keys: None})
            if not values or changed.source.text == before.source.text:
                raise


def _qualified_words(
    experiment: Experiment, values: Mapping[Keys, Any]
) -> Iterator[tuple[Keys, str]]:
    """Yield new words for each caption and label that the changed values may contradict."""
    design = experiment.design
    for key, text in ("caption", design.caption), ("description", design.description):
        if values and text.strip() and not text.startswith(ORIGINALLY):
            yield (key,), ORIGINALLY + text.strip()
    panels = [(("panels", k), panel) for k, panel in enumerate(design.panels)]
    for keys, panel in [((), design), *panels]:
        for place, entry in enumerate(panel.agents):
            own = (*keys, "agents", place)
            changed = {str(at[-1]): v for at, v in values.items() if at[:-1] == (*own, "settings")}
            if entry.label and changed:
                yield (*own, "label"), f"{entry.label} (changed to {', '.join(worded(changed))})"


def _given_in(plan: Plan) -> Iterator[Adjustment]:
    design = plan.design
    panel = design.title or f"Panel {plan.place + 1}"

    def group(keys: Keys, entry: str = "") -> str:
        return ": ".join(filter(None, (panel if keys[0] == "panels" else "", entry))) or WHOLE

    sizes = [] if plan.stills else [RUNS]
    learns = plan.lab or any(trial.method.agent for trial in plan.trials)
    if not plan.stills or (learns and any(time.unit == "end" for time in design.at)):
        sizes.append(LENGTH if design.steps else replace(EPISODES, label=f"{plan.unit}s"))
    values = {size: getattr(design, size.name) for size in sizes}
    if plan.stills and "at" in design.model_fields_set:
        values[TIMES] = [*map(str, design.at)]
    for size, value in values.items():
        keys: Keys = ("panels", plan.place) if plan.experiment.design.panels else ()
        keys = (*keys, size.name) if size.name in plan.own_keys else (size.name,)
        yield Adjustment(group(keys), replace(size, step=0), keys, value)
    for trial in plan.trials:
        settings = trial.setup.agents[0].settings
        own = {p.name: p for p in trial.method.parameters(trial.worlds[0], settings)}
        givens: Mapping[str, Given] = plan.givens[trial.label]
        for name in (name for name in givens if name != LEVEL and name in trial.chosen):
            listed, keys = givens[name]
            keys = plan.located(keys)
            value = listed if name in trial.swept else listed[0]
            heading = group(keys, trial.label if "agents" in keys else "")
            yield Adjustment(heading, own.get(name, plan.known[name]), keys, value)


def _defaults(plans: list[Plan]) -> list[Adjustment]:
    """Return the settings that the file leaves out, if the trials that have one agree on it."""
    trials = [trial for plan in plans for trial in plan.trials]
    found: dict[str, Adjustment] = {}
    varied = {name for trial in trials for name in trial.chosen} | {DRIVER.name}
    for trial in trials:
        settings = trial.setup.agents[0].settings
        for parameter in trial.method.parameters(trial.worlds[0], settings):
            name, value = parameter.name, settings[parameter.name]
            first = found.setdefault(name, Adjustment(WHOLE, parameter, ("settings", name), value))
            if first.value != value:
                varied.add(name)
    kept = [each for name, each in found.items() if name not in varied]
    return sorted(kept, key=lambda each: each.parameter.name != SEED.name)


def _rewritten(experiment: Experiment, values: Mapping[Keys, Any]) -> Experiment:
    """Return the experiment with these values in its text, or without those that are None."""
    for keys, value in values.items():
        wanted = _with_value(_unshared(experiment.source.root.data), keys, value)
        while (now := _unshared(experiment.source.root.data)) != wanted:  # edits may overlap
            text = Splicer(experiment.source).rewrite(now, wanted)
            if text == experiment.source.text:
                raise PlaygroundError(f"{keys[-1]} can be changed only in the file itself")
            experiment = parse_experiment(text.encode(), experiment.path)
    return experiment


def _unshared(data: Any) -> Any:
    """Return a file's data with tuples for its lists, as the splicer takes it."""
    if isinstance(data, dict):
        return {key: _unshared(value) for key, value in data.items()}
    return tuple(map(_unshared, data)) if isinstance(data, list) else data


def _as_typed(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_as_typed, value))
    return number_text(value) if isinstance(value, float | int) else value


def _with_value(data: Any, keys: Keys, value: Any) -> Any:
    """Return a copy of the data with a value at these keys, however the file spells them."""
    if not keys:
        return _as_typed(value)
    key, rest = keys[0], keys[1:]
    if isinstance(key, int):
        if not isinstance(data, tuple):  # one entry may stand for a list of it
            return _with_value(data, rest, value)
        return (*data[:key], _with_value(data[key], rest, value), *data[key + 1 :])
    data = copy.copy(data) if isinstance(data, dict) else {}
    key = next((typed for typed in data if setting_name(typed) == setting_name(key)), key)
    data[key] = _with_value(data.get(key), rest, value)
    if data[key] in (None, {}):
        del data[key]
    return data
