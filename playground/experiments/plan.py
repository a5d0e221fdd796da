"""From an experiment to the trials that it asks for, or to one message that says where it errs."""

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from playground.agents.agent import Agent
from playground.agents.registry import AGENTS
from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings
from playground.core.wording import shown, suggestion
from playground.experiments.labs import LABS
from playground.experiments.reader import Experiment
from playground.experiments.subjects import LabSubject, LevelSubject
from playground.files.fields import COMMA, Keys, is_empty
from playground.files.paths import is_file
from playground.runs.many import check_driver, check_size
from playground.simulation.registry import METHODS
from playground.simulation.setup import AgentSetup
from playground.worlds.load import load_world

MOST_TRIALS = 200
MOST_LINES = 16  # on one chart
MOST_CHARTS = 9
MOST_ROUTES = 4
NO_CODE = "an experiment never imports code"

Subject: TypeAlias = LevelSubject | LabSubject


class Trial(NamedTuple):
    """One entry of `agents`, at one point of the sweep."""

    label: str
    agent: Agent[Any] | None
    chosen: Settings
    swept: Settings

    @property
    def title(self) -> str:
        return ", ".join([self.label, *worded(self.swept)])


class Given(NamedTuple):
    """A setting in the file: one value, or those of a sweep."""

    values: list[Any]
    keys: Keys


def worded(settings: Settings) -> list[str]:
    return [f"{name.replace('_', ' ')} {value_text(value)}" for name, value in settings.items()]


def value_text(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


class Plan:
    """Making one checks everything that can be checked before the long work."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.design = experiment, experiment.design
        self.subject = self._subject()
        self._shared = self._given(self.design.settings, "settings")
        self._sweep = self._given(self.design.sweep, "sweep")
        self._check_figure()
        self.trials = self._trials()

    @contextmanager
    def _at(self, *keys: str | int) -> Iterator[None]:
        try:
            yield
        except PlaygroundError as error:
            raise self.experiment.source.error(keys, str(error)) from None

    def _refuse_if(self, faulty: object, message: str, *keys: str | int) -> None:
        if faulty:
            raise self.experiment.source.error(keys, message)

    def _subject(self) -> Subject:
        design, refuse_if = self.design, self._refuse_if
        refuse_if(not (design.level or design.lab), "an experiment needs `level` or `lab`; add one")
        refuse_if(design.level and design.lab, "give either level or lab; remove one", "lab")
        if design.lab:
            advice = suggestion(design.lab, LABS)
            refuse_if(design.lab not in LABS, f"there is no such lab; {advice}", "lab")
            for key in sorted({"measure", "action"} & design.model_fields_set):
                refuse_if(True, f"a lab has a measure of its own; remove {key}", key)
            return LabSubject(design, LABS[design.lab])
        level = str(design.level)
        beside = self.experiment.path.parent / level
        refuse_if(level.lower().startswith("gym:") and ":" in level[4:], NO_CODE, "level")
        refuse_if(not design.agents, "an experiment needs `agents`; list some", "agents")
        with self._at("level"):
            world = load_world(beside if is_file(beside) else level)
        subject = LevelSubject(design, world)
        self._check_measure(subject)
        return subject

    def _check_measure(self, subject: LevelSubject) -> None:
        measure, action, refuse_if = self.design.measure, self.design.action, self._refuse_if
        unsolved = measure == "error" and not subject.world.finite
        refuse_if(unsolved, "this level has no exact values; measure return or steps", "measure")
        refuse_if(measure == "share" and not action, "share needs `action`; name one", "measure")
        refuse_if(measure != "share" and action, "action goes with `measure: share`", "action")
        if action and action not in subject.first_actions:
            advice = suggestion(action, subject.first_actions)
            refuse_if(True, f"the start has no action {shown(action)}; {advice}", "action")
        if action and not subject.is_numbered_alike(action):
            cause = f"the start states do not all list {shown(action)} in the same place"
            refuse_if(True, f"{cause}; give them their actions in one order", "action")

    def _given(self, typed: dict[str, Any], *place: str | int) -> dict[str, Given]:
        found, known = dict[str, Given](), self.subject.known
        for key, value in typed.items():
            name, keys = key.lower().replace("-", "_"), (*place, key)
            advice = COMMA if key.isdigit() else suggestion(name, known)
            self._refuse_if(name not in known, f"there is no setting {shown(key)}; {advice}", *keys)
            self._refuse_if(name in found, f"{name} is given twice; keep one", *keys)
            if is_empty(value):
                continue
            several = isinstance(value, list)
            self._refuse_if(several and place != ("sweep",), "a list goes under `sweep`", *keys)
            with self._at(*keys):
                values = [known[name].check(each) for each in (value if several else [value])]
                check_driver({name: "keys"} if "keys" in values else {})
            once = values and len(set(values)) == len(values)
            self._refuse_if(not once, f"list the values of {name}, each once", *keys)
            found[name] = Given(values, keys)
        return found

    def _check_figure(self) -> None:
        design, refuse_if = self.design, self._refuse_if
        sizes = [len(given.values) for given in self._sweep.values()]
        count = max(1, len(design.agents)) * math.prod(sizes)
        refuse_if(count > MOST_TRIALS, f"the limit is {MOST_TRIALS} trials, not {count:,}", "sweep")
        with self._at("runs"):
            check_size(design.episodes, design.runs * count)
        along = sizes[0] if sizes and (design.plot == "sweep" or count > sizes[0]) else 1
        crowded = f"a figure holds {MOST_CHARTS} charts of {MOST_LINES} lines; "
        refuse_if(count // along > MOST_LINES, crowded + "compare fewer", "agents")
        if design.plot == "curves":
            refuse_if(along > MOST_CHARTS, crowded + "use `plot: sweep`", "sweep")
            refuse_if(design.early, "early goes with `plot: sweep`", "early")
        else:
            refuse_if(not sizes, "`plot: sweep` needs a `sweep`; add one", "plot")
            for key in sorted({"smooth", "show"} & design.model_fields_set):
                refuse_if(True, f"{key} goes with `plot: curves`", key)
            first, last = self.subject.episodes[[0, -1]]
            outside = design.early and not first <= design.early <= last
            refuse_if(outside, f"early must be from {first:,} to {last:,}", "early")
        if design.range:
            low, high = design.range
            refuse_if(low >= high, "range is [lowest, highest]", "range")
        if "routes" in design.show:
            grid = isinstance(self.subject, LevelSubject) and self.subject.world.shape
            message = f"routes are drawn on a grid level, for up to {MOST_ROUTES} trials"
            refuse_if(not grid or count > MOST_ROUTES, message, "show")

    def _trials(self) -> list[Trial]:
        trials = list[Trial]()
        for index, entry in enumerate(self.design.agents or (AgentSetup(),)):
            new = list(self._trials_of(entry, "agents", index))
            taken = any(trial.label == new[0].label for trial in trials)
            self._refuse_if(taken, "two entries have the same label; change one", "agents", index)
            trials += new
        for name, given in (self._shared | self._sweep).items():
            unused = not any(name in trial.chosen for trial in trials)
            self._refuse_if(unused, f"{name} applies to none of these; remove it", *given.keys)
        return trials

    def _trials_of(self, entry: AgentSetup, *keys: str | int) -> Iterator[Trial]:
        """A shared or swept setting goes to those that have it. An entry's own must apply."""
        agent = self._agent(entry, keys)
        own = self._given(entry.settings, *keys, "settings")
        for name, given in (self._shared | own).items():
            self._refuse_if(name in self._sweep, f"{name} is also swept; keep one", *given.keys)
        fixed = {name: given.values[0] for name, given in (self._shared | own).items()}
        words = worded({name: fixed[name] for name in own})
        label = entry.label or ", ".join([agent.title, *words] if agent else words) or "Lab"
        unused = set(own)
        givens = self._shared | own | self._sweep
        for values in itertools.product(*(given.values for given in self._sweep.values())):
            swept = dict(zip(self._sweep, values, strict=True))
            offered, chosen = fixed | swept, {}
            for parameter in self.subject.parameters(agent, offered):
                if (name := parameter.name) in offered:
                    with self._at(*givens[name].keys):  # the agent's own range may be narrower
                        chosen[name] = parameter.check(offered[name])
            if agent and isinstance(self.subject, LevelSubject):
                with self._at(*keys):
                    self.subject.run(agent, chosen)  # an agent may refuse the level
            unused -= set(chosen)
            yield Trial(" ".join(label.split()), agent, chosen, swept)
        for name in sorted(unused):
            self._refuse_if(True, f"{name} does not apply here; remove it", *own[name].keys)

    def _agent(self, entry: AgentSetup, keys: Keys) -> Agent[Any] | None:
        name = (entry.agent or "").strip().lower()
        keys = (*keys, "agent")
        if self.design.lab:
            self._refuse_if(name, "a lab has no agent; give only label and settings", *keys)
            return None
        self._refuse_if(not name, "this entry needs `agent`; name one", *keys)
        self._refuse_if(".py" in name, f"{NO_CODE}; use `train --agent` for your own agent", *keys)
        self._refuse_if(
            name in METHODS.keys() - AGENTS, f"{name} plans, and has no episodes to measure", *keys
        )
        advice = suggestion(name, AGENTS)
        self._refuse_if(name not in AGENTS, f"there is no agent {shown(name)}; {advice}", *keys)
        return AGENTS[name]
