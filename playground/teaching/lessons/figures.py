"""The figures that a lesson can name. Each is read from a simulation, never from the file."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.wording import shown, signed, slug, suggestion
from playground.levels.rules import find_rule
from playground.runs.algorithm import StepRecord
from playground.runs.metrics import Metrics
from playground.runs.run import Run
from playground.runs.statistics import RETURN, STEPS, trail_of
from playground.simulation.simulation import Simulation
from playground.simulation.thresholds import RuleScale, thresholds
from playground.solvers.rollout import Rollout
from playground.solvers.solve import Solution, solve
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
