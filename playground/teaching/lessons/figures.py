"""The figures that a lesson can name in its texts and conditions.

Each is read from a simulation, never from the file, and nothing here is evaluated as code.
"""

import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.wording import number, shown, signed, slug, suggestion
from playground.files import fields
from playground.levels.rules import find_rule
from playground.presenters.sums import decimals_for
from playground.runs.algorithm import StepRecord
from playground.runs.metrics import Metrics
from playground.runs.run import Run
from playground.runs.statistics import RETURN, STEPS, trail_of
from playground.simulation.simulation import Simulation
from playground.simulation.thresholds import RuleScale, thresholds
from playground.solvers.rollout import Rollout
from playground.solvers.solve import Solution, solve
from playground.teaching.lessons.model import Conditions
from playground.teaching.lessons.scene import Scene
from playground.worlds.world import FiniteWorld, World

T = TypeVar("T")


class Named(NamedTuple):
    """States, actions or other words: by their names, and as a sentence has them."""

    names: tuple[str, ...]
    text: str


Value = float | Named


class Figures:
    """Those of one simulation at one step."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.world = simulation.world

    @cached_property
    def metrics(self) -> Metrics:
        return self.simulation.display.exact_metrics()

    @cached_property
    def optimal(self) -> Solution:
        return solve(self.finite.table, self.simulation.settings.get("gamma", self.world.gamma))

    @cached_property
    def route(self) -> Rollout:
        return _known(self.simulation.display.presenter.greedy_route())()

    @property
    def finite(self) -> FiniteWorld:
        return _known(self.world.finite)

    @property
    def run(self) -> Run:
        algorithm = self.simulation.algorithm
        return _known(algorithm if isinstance(algorithm, Run) else None)

    @property
    def step(self) -> StepRecord:
        return _known(self.simulation.algorithm.latest_step if self.simulation.steps else None)

    @property
    def true(self) -> Solution:
        return _known(_known(self.metrics.accuracy).exact)

    @property
    def rewards(self) -> list[float]:
        """Of the latest episode, finished or not."""
        trail = trail_of(self.run.state.statistics, self.run.steps)
        first = _known(next(iter(np.flatnonzero(trail[:, 0] == 0)[::-1]), None))
        return list(self.finite.table.reward[trail[first:, 1].astype(int)].tolist())

    def state(self, name: str) -> int:
        return find_state(self.world, name)

    def pair(self, names: str) -> tuple[int, int]:
        state, _, action = names.rpartition(",")
        return self.state(state), find_action(self.world, self.state(state), action)

    def states(self, *states: int) -> Named:
        world = self.world
        return Named(
            tuple(map(world.state_name, states)), " or ".join(map(world.place_name, states))
        )

    def best(self, scores: Floats | Any, name: str) -> Named:
        """The actions of a state that score the most."""
        state = self.state(name)
        names = self.world.action_names(state) or _known(None)
        row = np.asarray(scores[state, : len(names)], float)
        return _words(*(names[action] for action in np.flatnonzero(row == row.max()).tolist()))

    def mean(self, column: int, count: str) -> float:
        """Over the latest episodes, or all. A long run's are taken in its curve's bins."""
        curve = self.run.curve
        if not count.isdecimal() and count:
            raise PlaygroundError(f"give a number of episodes, not {shown(count)}")
        means = curve.means[-max(1, int(count or 10**9) // curve.width) :, column]
        return float(_known(means if len(means) else None).mean())

    def threshold(self, name: str) -> float:
        """The nearest to the rule's present value."""
        rule = find_rule(_known(self.world.level), name)
        rewards = self.finite.table.reward.tolist()
        scale = RuleScale(None) if rule.is_probability else RuleScale.for_rewards(rewards)
        found, stopped_at = thresholds(rule, scale, self.simulation.settings["gamma"])
        searched = found and (stopped_at is None or rule.value <= stopped_at)
        return min(_known(found if searched else None), key=lambda value: abs(value - rule.value))

    def setting(self, name: str) -> Value:
        settings, name = self.simulation.settings, slug(name).replace("-", "_")
        if name not in settings:
            raise PlaygroundError(
                f"there is no setting {shown(name)}; {suggestion(name, settings)}"
            )
        return _words(settings[name]) if isinstance(settings[name], str) else settings[name]

    def error(self) -> float:
        """A lab keeps its own."""
        own = getattr(self.simulation.algorithm, "error", None)
        return float(_known(_known(self.metrics.accuracy).error) if own is None else own)


def _known(value: T | None) -> T:
    if value is None:
        raise PlaygroundError("this screen does not have it at this step")
    return value


def _words(*names: str) -> Named:
    return Named(names, " or ".join(names))


def find_state(world: World, name: str) -> int:
    wanted = name.strip(), "".join(name.split())
    for state in range(len(world.action_counts)):
        if world.state_name(state) in wanted:
            return state
    some = [world.state_name(state) for state in range(min(100, len(world.action_counts)))]
    raise PlaygroundError(f"there is no state {shown(wanted[0])}; {suggestion(wanted[0], some)}")


def find_action(world: World, state: int, name: str) -> int:
    names = list(world.action_names(state))
    if name.strip() not in names:
        advice = suggestion(name.strip(), names) if names else "it has none"
        raise PlaygroundError(
            f"{shown(world.state_name(state))} has no action {shown(name.strip())}; {advice}"
        )
    return names.index(name.strip())


def _discounted(f: Figures) -> float:
    return sum(r * f.simulation.settings["gamma"] ** k for k, r in enumerate(f.rewards))


# Those that take something in brackets.
OF: dict[str, Callable[[Figures, str], Value]] = {
    "value": lambda f, s: f.simulation.values[f.state(s)],
    "q": lambda f, pair: _known(f.simulation.q)[f.pair(pair)],
    "probability": lambda f, pair: _known(f.simulation.policy)[f.pair(pair)],
    "greedy action": lambda f, s: f.best(
        f.simulation.policy if f.simulation.q is None else f.simulation.q, s
    ),
    "true value": lambda f, s: f.true.values[f.state(s)],
    "optimal value": lambda f, s: f.optimal.values[f.state(s)],
    "optimal action": lambda f, s: f.best(f.optimal.optimal, s),
    "visits": lambda f, s: int(f.run.state.statistics.visits[f.state(s)].sum()),
    "route visits": lambda f, s: f.route.states.count(f.state(s)),
    "mean return": lambda f, count: f.mean(RETURN, count),
    "mean steps": lambda f, count: f.mean(STEPS, count),
    "setting": Figures.setting,
    "rule": lambda f, name: find_rule(_known(f.world.level), name).value,
    "threshold": Figures.threshold,
}
# Those of the latest update or backup.
UPDATE: dict[str, Callable[[Figures], Value]] = {
    "old value": lambda f: _known(f.step.old),
    "target": lambda f: _known(f.step.target),
    "td error": lambda f: _known(f.step.target) - _known(f.step.old),
    "new value": lambda f: _known(f.step.new),
}
PLAIN: dict[str, Callable[[Figures], Value]] = UPDATE | {
    "state": lambda f: f.states(f.step.state),
    "action": lambda f: _words(f.world.action_names(f.step.state)[_known(f.step.action)]),
    "reward": lambda f: _known(f.step.reward),
    "next state": lambda f: f.states(_known(f.step.next_state)),
    "future value": lambda f: f.run.latest.update.target.future,
    "ratio": lambda f: f.run.latest.update.target.ratio,
    "steps": lambda f: f.simulation.steps,
    "episodes": lambda f: f.simulation.rounds,
    "sweeps": lambda f: f.simulation.rounds,
    "falls": lambda f: int(f.run.counts.falls),
    "rewards": lambda f: _words(", ".join(map(signed, f.rewards))),
    "return": lambda f: f.run.latest.total,
    "discounted return": _discounted,
    "episode steps": lambda f: int(f.run.latest.step.time + f.run.moved),
    "ended": lambda f: _words("yes" if f.simulation.steps and f.step.terminated else "no"),
    "converged": lambda f: _words("yes" if f.simulation.algorithm.finished else "no"),
    "start value": lambda f: f.finite.table.start_value(f.simulation.values),
    "optimal start value": lambda f: f.finite.table.start_value(f.optimal.values),
    "verdict": lambda f: _words(f.simulation.verdict.headline.removesuffix(".")),
    "greedy return": lambda f: _known(f.metrics.returns).greedy.total,
    "greedy steps": lambda f: _known(f.metrics.returns).greedy.steps,
    "exploring return": lambda f: _known(_known(f.metrics.returns).behaviour).total,
    "best return": lambda f: _known(f.metrics.limits).total,
    "error": Figures.error,
    "states": lambda f: int(np.count_nonzero(f.world.action_counts)),
    "states visited": lambda f: int(f.run.state.statistics.visits.any(axis=1).sum()),
    "states with values": lambda f: int(
        np.count_nonzero(np.nan_to_num(_known(f.simulation.q)).any(axis=1))
    ),
}


FIGURE = re.compile(r"([^()]*)(?:\((.*)\))?", re.DOTALL)
BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
CONDITION = re.compile(r"(?:(above|below|at least|at most|not)\s+)?(.*)", re.DOTALL)
COMPARISONS = {
    "above": operator.gt,
    "below": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
}
ROUNDING = 0.005  # within which two figures are equal


def figure_name(text: str) -> str:
    return " ".join(text.partition("(")[0].lower().split())


def template_of(words: str) -> str:
    """Braces that hold no figure's name are doubled, and so stay text."""

    def escaped(found: re.Match[str]) -> str:
        is_figure = found[1] and figure_name(found[1]) in OF | PLAIN
        return found[0] if is_figure else found[0].replace("{", "{{").replace("}", "}}")

    return re.sub(r"\{([^{}]*)\}|[{}]", escaped, words)


def worded(value: Value) -> str:
    if isinstance(value, Named):
        return value.text
    if isinstance(value, Integral) or (abs(value) < 1e7 and float(value).is_integer()):
        return f"{int(value):,}".replace("-", "−")
    return number(value, decimals_for(value))


class Facts:
    def __init__(self, scene: Scene | None) -> None:
        self._scene = scene
        self._figures: dict[int, Figures] = {}

    def value(self, figure: str) -> Value:
        """`name`, or `name(of what)`. In a comparison, the agent comes first in the brackets."""
        name, found = figure_name(figure), FIGURE.fullmatch(figure.strip())
        if not found or name not in OF | PLAIN:
            advice = suggestion(name, OF | PLAIN)
            raise PlaygroundError(f"there is no figure {shown(figure)}; {advice}")
        try:
            figures, argument = self._agent((found[2] or "").strip())
            if name in PLAIN and argument:
                raise PlaygroundError("it takes nothing in brackets")
            value = PLAIN[name](figures) if name in PLAIN else OF[name](figures, argument)
            if not isinstance(value, Named) and not math.isfinite(value):
                raise PlaygroundError("it has no finite value here")
        except PlaygroundError as error:
            raise PlaygroundError(f"the figure {shown(figure)} cannot be read: {error}") from None
        return value

    def number(self, text: str) -> float:
        """A number as typed, or a figure that is one."""
        with suppress(ValueError):
            return fields.number(text)
        if isinstance(value := self.value(text), Named):
            raise PlaygroundError(f"{shown(text)} is a name, where a number is needed")
        return float(value)

    def text(self, template: str) -> str:
        """With each {figure} filled in. Double braces stand for single ones."""

        def filled(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0][0]
            if figure_name(found[1]) not in OF | PLAIN:
                advice = suggestion(figure_name(found[1]), OF | PLAIN)
                hint = advice if advice.endswith("?") else "for braces as text, double them"
                raise PlaygroundError(f"there is no figure {shown(found[1])}; {hint}")
            return worded(self.value(found[1]))

        return BRACES.sub(filled, template).strip()

    def failure(self, conditions: Conditions) -> str:
        """The first that does not hold, in words; or nothing."""
        for figure, demands in conditions.items():
            value = self.value(figure)
            for demand in demands:
                if not self._meets(value, demand):
                    failure = f"{figure} is {worded(value)}, and not {demand}"
                    return failure.replace("not not ", "must not be ")
        return ""

    def _meets(self, value: Value, demand: str) -> bool:
        if not isinstance(value, Named) and demand.strip().startswith(("<", ">", "=")):
            raise PlaygroundError(f"write {shown(demand)} in words: {', '.join(COMPARISONS)}")
        found = CONDITION.fullmatch(demand.strip())
        assert found
        word, other = found.groups()
        if isinstance(value, Named):
            if word in COMPARISONS:
                raise PlaygroundError(
                    f"{shown(value.text)} is a name, and cannot be {word} anything"
                )
            return other not in value.names if word else value.names == (other,)
        bound = self.number(other)
        if word in COMPARISONS:
            return bool(COMPARISONS[word](round(value - bound, 9), 0))
        return (abs(value - bound) <= ROUNDING) != (word == "not")

    def _agent(self, argument: str) -> tuple[Figures, str]:
        if self._scene is None:
            raise PlaygroundError("no screen has been opened yet")
        simulations, place = self._scene.simulations, 0
        if self._scene.screen == "compare":
            agent, _, argument = (part.strip() for part in argument.partition(","))
            places = {each.method.name: k for k, each in reversed(list(enumerate(simulations)))}
            places |= {str(k + 1): k for k in range(len(simulations))}
            if agent not in places:
                raise PlaygroundError(f"say whose it is, in brackets; {suggestion(agent, places)}")
            place = places[agent]
        if place not in self._figures:
            self._figures[place] = Figures(simulations[place])
        return self._figures[place], argument
