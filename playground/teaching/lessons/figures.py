"""The figures that a lesson can name in its texts and conditions.

A figure is a number or a name, such as `value(2,5)`. Each is read from a simulation, never from
the file, and nothing here is evaluated as code.
"""

import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings
from playground.core.wording import number, shown, signed, slug, suggestion
from playground.drawing.lesson_pictures.picture import PictureState
from playground.files import fields
from playground.levels.rules import find_rule
from playground.presenters.sums import decimals_for
from playground.runs.algorithm import StepRecord
from playground.runs.measures import MEASURE_NAMES, Readings, evaluator_for, known, measures_for
from playground.runs.run import Run
from playground.runs.statistics import RETURN, STEPS, trail_of
from playground.simulation.simulation import Simulation
from playground.simulation.thresholds import RuleScale, thresholds
from playground.solvers.rollout import Rollout
from playground.solvers.solve import Solution, solve
from playground.teaching.lessons.avoidable_regret import LONGEST_GAME, avoidable_regret
from playground.teaching.lessons.model import Actions, Conditions
from playground.teaching.lessons.scene import Scene, by_name, performed
from playground.worlds.world import FiniteWorld, World


class Named(NamedTuple):
    """A figure that is states, actions or other words: their names, and a phrase for them."""

    names: tuple[str, ...]
    text: str


Value = float | Named


class Figures:
    """The figures of one simulation at one step."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.world = simulation.world

    @cached_property
    def readings(self) -> Readings:
        algorithm, presenter = self.simulation.algorithm, self.simulation.display.presenter
        if not presenter.measurable:
            return Readings(algorithm)
        return Readings(algorithm, evaluator_for(algorithm), lambda: presenter.policies()())

    @cached_property
    def optimal(self) -> Solution:
        return solve(self.finite.table, self.simulation.settings.get("gamma", self.world.gamma))

    @cached_property
    def route(self) -> Rollout:
        """The greedy policy's route from the start."""
        return known(self.simulation.display.presenter.greedy_route())()

    @property
    def finite(self) -> FiniteWorld:
        return known(self.world.finite)

    @property
    def run(self) -> Run:
        return self.readings.run

    @property
    def step(self) -> StepRecord:
        """The latest step, or the latest backup of a planner."""
        return known(self.simulation.algorithm.latest_step if self.simulation.steps else None)

    @cached_property
    def exact(self) -> Solution:
        """The true values of the policy that the agent estimates."""
        return known(known(self.readings.evaluator).accuracy(self.readings.policies).exact)

    @property
    def rewards(self) -> list[float]:
        """The rewards of the latest episode, finished or not."""
        return list(self.finite.table.reward[self._rows].tolist())

    @property
    def walked(self) -> list[int]:
        """The states of the latest episode, finished or not."""
        table, rows = self.finite.table, self._rows
        return [int(table.pairs[rows[0]] // table.width), *table.next_state[rows].tolist()]

    @property
    def _rows(self) -> Ints:
        trail = trail_of(self.run.state.statistics, self.run.steps)
        first = known(next(iter(np.flatnonzero(trail[:, 0] == 0)[::-1]), None))
        return trail[first:, 1].astype(int)

    def state(self, name: str) -> int:
        """Return the number of the state with this name."""
        return find_state(self.world, name)

    def pair(self, names: str) -> tuple[int, int]:
        """Return the numbers of the state and the action in a text such as "2,5, left"."""
        state, _, action = names.rpartition(",")
        return self.state(state), find_action(self.world, self.state(state), action)

    def states(self, *states: int) -> Named:
        """Return these states as a figure."""
        world = self.world
        return Named(
            tuple(map(world.state_name, states)), " or ".join(map(world.place_name, states))
        )

    def best(self, scores: Floats | Any, name: str) -> Named:
        """Return the actions of a state that score the most."""
        state = self.state(name)
        names = self.world.action_names(state) or known(None)
        row = np.asarray(scores[state, : len(names)], float)
        return _words(*(names[action] for action in np.flatnonzero(row == row.max()).tolist()))

    def mean(self, column: int, count: str) -> float:
        """Return the mean over the latest episodes, or all. A long run has only whole bins."""
        curve = self.run.curve
        if not count.isdecimal() and count:
            raise PlaygroundError(f"give a number of episodes, not {shown(count)}")
        means = curve.means[-max(1, int(count or 10**9) // curve.width) :, column]
        return float(known(means if len(means) else None).mean())

    def avoidable_regret(self, length: str) -> float:
        """Return what the choices so far have cost, in a game of this length on a bandit."""
        settings, steps = self.simulation.settings, self.simulation.steps
        if settings.get("drift") != 0:
            raise PlaygroundError("it needs a bandit with no drift")
        if not (length.isdecimal() and steps <= int(length) <= LONGEST_GAME):
            raise PlaygroundError(f"give the game's length, of {steps} to {LONGEST_GAME} pulls")
        replay, pulls = self.simulation.forked(), []
        for step in range(1, steps + 1):
            replay.timeline.seek(step)
            pull = Figures(replay).step
            pulls.append((known(pull.action), known(pull.reward) - settings["arm_mean"]))
        return avoidable_regret(pulls, settings["arms"], int(length))

    def threshold(self, name: str) -> float:
        """Return the value nearest to a rule's present one at which the best policy changes."""
        rule = find_rule(known(self.world.level), name)
        if rule.is_switch:
            raise PlaygroundError(f"{shown(name)} is on or off, and so has no threshold")
        rewards = self.finite.table.reward.tolist()
        scale = RuleScale(None) if rule.is_probability else RuleScale.for_rewards(rewards)
        found, stopped_at = thresholds(rule, scale, self.simulation.settings["gamma"])
        searched = found and (stopped_at is None or rule.value <= stopped_at)
        return min(known(found if searched else None), key=lambda value: abs(value - rule.value))

    def setting(self, name: str) -> Value:
        """Return the present value of a setting."""
        settings, name = self.simulation.settings, slug(name).replace("-", "_")
        if name not in settings:
            raise PlaygroundError(
                f"there is no setting {shown(name)}; {suggestion(name, settings)}"
            )
        return _words(settings[name]) if isinstance(settings[name], str) else settings[name]

    def measure(self, name: str) -> float:
        """Return the present value of a measure from the table."""
        table = measures_for(self.world, self.simulation.method.agent)
        return known(table.get(name)).read(self.readings)


def _words(*names: str) -> Named:
    return Named(names, " or ".join(names))


def find_state(world: World, name: str) -> int:
    """Return the number of the state with this name."""
    wanted = name.strip(), "".join(name.split()), re.sub(r",\s+", ",", name.strip())
    for state in range(len(world.action_counts)):
        if world.state_name(state) in wanted:
            return state
    some = [world.state_name(state) for state in range(min(100, len(world.action_counts)))]
    raise PlaygroundError(f"there is no state {shown(wanted[0])}; {suggestion(wanted[0], some)}")


def find_action(world: World, state: int, name: str) -> int:
    """Return the number of a state's action with this name."""
    names = list(world.action_names(state))
    if name.strip() not in names:
        advice = suggestion(name.strip(), names) if names else "it has none"
        raise PlaygroundError(
            f"{shown(world.state_name(state))} has no action {shown(name.strip())}; {advice}"
        )
    return names.index(name.strip())


def _discounted(f: Figures) -> float:
    return sum(r * f.simulation.settings["gamma"] ** k for k, r in enumerate(f.rewards))


# The figures that take something in brackets, and then those that do not.
WITH_ARGUMENT: dict[str, Callable[[Figures, str], Value]] = {
    "value": lambda f, s: f.simulation.values[f.state(s)],
    "q": lambda f, pair: known(f.simulation.q)[f.pair(pair)],
    "probability": lambda f, pair: known(f.simulation.policy)[f.pair(pair)],
    "greedy action": lambda f, s: f.best(
        f.simulation.policy if f.simulation.q is None else f.simulation.q, s
    ),
    "true value": lambda f, s: f.exact.values[f.state(s)],
    "optimal value": lambda f, s: f.optimal.values[f.state(s)],
    "optimal action": lambda f, s: f.best(f.optimal.optimal, s),
    "visits": lambda f, s: int(f.run.state.statistics.visits[f.state(s)].sum()),
    "route visits": lambda f, s: f.route.states.count(f.state(s)),
    "episode visits": lambda f, s: f.walked.count(f.state(s)),
    "avoidable regret": Figures.avoidable_regret,
    "mean return": lambda f, count: f.mean(RETURN, count),
    "mean steps": lambda f, count: f.mean(STEPS, count),
    "setting": Figures.setting,
    "rule": lambda f, name: find_rule(known(f.world.level), name).value,
    "threshold": Figures.threshold,
}
WITHOUT_ARGUMENT: dict[str, Callable[[Figures], Value]] = {
    "old value": lambda f: known(f.step.old),
    "target": lambda f: known(f.step.target),
    "td error": lambda f: known(f.step.target) - known(f.step.old),
    "new value": lambda f: known(f.step.new),
    "state": lambda f: f.states(f.step.state),
    "action": lambda f: _words(f.world.action_names(f.step.state)[known(f.step.action)]),
    "reward": lambda f: known(f.step.reward),
    "next state": lambda f: f.states(known(f.step.next_state)),
    "future value": lambda f: f.run.latest.update.target.future,
    "ratio": lambda f: f.run.latest.update.target.ratio,
    "epsilon": lambda f: known(f.run.agent.epsilon(f.run.state.agent)),
    "steps": lambda f: f.simulation.steps,
    "sweeps": lambda f: f.simulation.rounds,
    "rewards": lambda f: _words(", ".join(map(signed, f.rewards))),
    "discounted return": _discounted,
    "ended": lambda f: _words("yes" if f.simulation.steps and f.step.terminated else "no"),
    "converged": lambda f: _words("yes" if f.simulation.algorithm.finished else "no"),
    "optimal start value": lambda f: f.finite.table.start_value(f.optimal.values),
    "verdict": lambda f: _words(f.simulation.verdict.headline.removesuffix(".")),
    "best return": lambda f: known(f.readings.evaluator).limits().total,
    "states": lambda f: int(np.count_nonzero(f.world.action_counts)),
}
WITHOUT_ARGUMENT |= {
    name: partial(Figures.measure, name=name)
    for name in sorted(MEASURE_NAMES - {*WITH_ARGUMENT, *WITHOUT_ARGUMENT})
}
NAMES = (*WITH_ARGUMENT, *WITHOUT_ARGUMENT)
# The routes that a learner can be asked to draw on the board.
ROUTES: dict[str, Callable[[Figures], list[int]]] = {
    "greedy route": lambda f: f.route.states,
    "episode route": lambda f: f.walked,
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
    """Return the name in a figure's text, without what it has in brackets."""
    return " ".join(text.partition("(")[0].lower().split())


def template_of(words: str) -> str:
    """Return a person's words with each brace doubled, unless it holds a figure's name."""

    def escaped(found: re.Match[str]) -> str:
        is_figure = found[1] and figure_name(found[1]) in NAMES
        return found[0] if is_figure else found[0].replace("{", "{{").replace("}", "}}")

    return re.sub(r"\{([^{}]*)\}|[{}]", escaped, words)


def worded(value: Value) -> str:
    """Return a figure's value as a sentence has it."""
    if isinstance(value, Named):
        return value.text
    if isinstance(value, Integral) or (abs(value) < 1e7 and float(value).is_integer()):
        return f"{int(value):,}".replace("-", "−")
    return number(value, decimals_for(value))


class Facts:
    """The figures of one scene, by which its texts are filled in and its conditions checked."""

    def __init__(self, scene: Scene | None, picture: PictureState | None = None) -> None:
        self.scene = scene
        self.picture = picture  # which is shown in the scene's place
        self._figures: dict[int, Figures] = {}
        self._own: dict[str, Callable[[Settings], float | str]] = {}  # the picture's
        if picture:
            self._own = {f"setting({slug(n)})": operator.itemgetter(n) for n in picture.settings}
            self._own |= picture.picture.figures
        self._names = (*map(figure_name, self._own), *NAMES)

    def after(self, actions: Actions) -> "Facts":
        """Return the figures after some actions. A picture that has settings takes the `set`."""
        picture = self.picture
        if picture and picture.settings:
            picture = picture.changed(by_name(actions.set))
            actions = actions.model_copy(update={"set": {}})
        if not self.scene and any(getattr(actions, name) for name in Actions.model_fields):
            raise PlaygroundError("no screen has been opened yet")
        return Facts(self.scene and performed(self.scene, actions), picture)

    @property
    def steps(self) -> int:
        """The steps that the scene's run has taken, or 0 if it has none."""
        return int(self.scene.run.timeline.run.steps) if self.scene and self.scene.run else 0

    def route(self, figure: str) -> tuple[list[int], int]:
        """Return the states along a route, such as `greedy route(sarsa)`, and its agent's place."""
        name, found = figure_name(figure), FIGURE.fullmatch(figure.strip())
        if not found or name not in ROUTES:
            raise PlaygroundError(f"there is no route {shown(figure)}; {suggestion(name, ROUTES)}")
        figures = self._agent((found[2] or "").strip())[0]
        return ROUTES[name](figures), next(k for k, f in self._figures.items() if f is figures)

    def value(self, figure: str) -> Value:
        """Return the figure `name` or `name(of what)`. A comparison names the agent first."""
        name, found = figure_name(figure), FIGURE.fullmatch(figure.strip())
        key = f"{name}({slug(found[2])})" if found and found[2] else name
        if self.picture and key in self._own:
            own = self._own[key](self.picture.settings)
            return _words(own) if isinstance(own, str) else own
        if not found or name not in NAMES:
            advice = suggestion(name, [*self._own, *NAMES])
            raise PlaygroundError(f"there is no figure {shown(figure)}; {advice}")
        try:
            figures, argument = self._agent((found[2] or "").strip())
            if name in WITH_ARGUMENT:
                value = WITH_ARGUMENT[name](figures, argument)
            elif argument:
                raise PlaygroundError("it takes nothing in brackets")
            else:
                value = WITHOUT_ARGUMENT[name](figures)
            if not isinstance(value, Named) and not math.isfinite(value):
                raise PlaygroundError("it has no finite value here")
        except PlaygroundError as error:
            raise PlaygroundError(f"the figure {shown(figure)} cannot be read: {error}") from None
        return value

    def number(self, text: str) -> float:
        """Return a number as typed, or a figure that is one."""
        with suppress(ValueError):
            return fields.number(text)
        if isinstance(value := self.value(text), Named):
            raise PlaygroundError(f"{shown(text)} is a name, where a number is needed")
        return float(value)

    def text(self, template: str) -> str:
        """Return a text with each {figure} filled in. Double braces stand for single ones."""

        def filled(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0][0]
            if figure_name(found[1]) not in self._names:
                advice = suggestion(figure_name(found[1]), self._names)
                hint = advice if advice.endswith("?") else "for braces as text, double them"
                raise PlaygroundError(f"there is no figure {shown(found[1])}; {hint}")
            return worded(self.value(found[1]))

        return BRACES.sub(filled, template).strip()

    def failure(self, conditions: Conditions) -> str:
        """Return in words the first condition that does not hold, or else an empty text."""
        for figure, demands in conditions.items():
            value = self.value(figure)
            for demand in demands:
                if not self._meets(value, demand):
                    failure = f"{figure} is {worded(value)}, and not {demand}"
                    return failure.replace("not not ", "must not be ")
        return ""

    def meets(self, conditions: Conditions) -> bool:
        """Return whether the conditions hold. A figure that cannot be read yet meets none."""
        try:
            return not self.failure(conditions)
        except PlaygroundError:
            return False

    def check_names(self, conditions: Conditions) -> None:
        """Raise an error for a condition on a figure that does not exist, now or later."""
        for figure in conditions:
            if figure_name(figure) not in self._names:
                self.value(figure)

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
        """Return the figures of the agent that a comparison's figure names first, and the rest."""
        if self.scene is None:
            raise PlaygroundError("no screen has been opened yet")
        simulations, place = self.scene.simulations, 0
        if self.scene.screen == "compare":
            agent, _, argument = (part.strip() for part in argument.partition(","))
            places = {each.method.name: k for k, each in reversed(list(enumerate(simulations)))}
            places |= {str(k + 1): k for k in range(len(simulations))}
            if agent not in places:
                raise PlaygroundError(f"say whose it is, in brackets; {suggestion(agent, places)}")
            place = places[agent]
        if place not in self._figures:
            self._figures[place] = Figures(simulations[place])
        return self._figures[place], argument
