"""The prediction lab: one fixed policy, three targets, four approximators (Sutton and Barto, 9).

An episode is played out first. Each step then learns from one of its moves: linear features make
an update, and the other approximators store an example, and are refitted in a last step.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.parts.updates import target_value
from playground.agents.records import NONE, Target
from playground.approximation import models
from playground.approximation.features import (
    FEATURES,
    SIZES,
    Features,
    in_layers,
    make_features,
    matrix,
)
from playground.core.arrays import Floats, Ints
from playground.core.kernels import compiled
from playground.core.measures import Measure
from playground.core.parameters import Settings, resolve
from playground.core.tasks import TaskGroup, raise_if_cancelled
from playground.labs.episodes import REWARD, STATE, THEN, learn, play
from playground.labs.history import History
from playground.labs.prediction_settings import parameters
from playground.labs.problems import (
    STEP_LIMIT,
    PredictionProblem,
    grid_problem,
    long_walk,
    walk_world,
)
from playground.runs.algorithm import FOREVER, Algorithm, StepRecord, overshot
from playground.runs.loop import DIVERGED
from playground.worlds.world import FiniteWorld, World

ORACLE_STEPS = 100  # in what counts as an episode
EXAMPLES = 20_000
BATCH = 100_000  # steps, between two looks at whether the work has been cancelled


class WeightUpdate(NamedTuple):
    """An update, in which each weight in `indices` moved by alpha x error x its feature."""

    state: int
    target: Target
    old: float
    error: float
    alpha: float  # 0, with no features, where the example was only stored
    indices: Ints
    features: Floats
    new: float


class Fit(NamedTuple):
    """The result of refitting a model to the stored examples."""

    rows: int
    before: float  # the RMS distance from the targets
    after: float


@dataclass
class PredictionState:
    """The state of the lab: everything in it that changes."""

    settings: Settings
    rng: Generator
    weights: Floats  # a model's are its predictions, one for each state
    layers: tuple[Floats, ...]
    examples: Floats  # a model's latest ones, in a ring
    history: History  # of the error, by episode
    pending: Floats  # the examples of the present episode
    length: int = 0  # how many those are
    time: int = 0  # how many have been used
    steps: int = 0
    episodes: int = 0
    latest: WeightUpdate | None = None
    fit: Fit | None = None


@lru_cache(4)
def _features_of(
    problem: PredictionProblem, world: World, layout: tuple[Any, ...]
) -> tuple[Features, Any]:
    """Return a problem's features and their matrix, which many runs share."""
    features = make_features(problem.table.points, problem.bounds, dict(layout))
    features = in_layers(features, world.carried)
    return features, matrix(features)


class Prediction(Algorithm[PredictionState]):
    """The lab that learns a fixed policy's values, on the long random walk or on a grid."""

    _logs = False  # whether it keeps the past of its error

    def __init__(
        self, chosen: Mapping[str, object], grid: FiniteWorld | None = None, index: int = 0
    ) -> None:
        super().__init__()
        self.grid = grid
        self.world = grid or walk_world()
        settings = resolve(parameters(grid), chosen)
        problem = self.problem = grid_problem(grid, settings["policy"]) if grid else long_walk()
        self.linear = settings["approximator"] == "linear"
        layout = settings if self.linear else {"features": "one-hot"}
        sizes = tuple((p.name, layout.get(p.name)) for p in (FEATURES, *SIZES))
        self.features, self._matrix = _features_of(problem, self.world, sizes)
        self._n = settings.get("n", STEP_LIMIT)  # a Monte Carlo target holds every reward
        self._play, self._learn = play, learn
        rng = np.random.default_rng([settings["seed"], index])
        self.given = np.flatnonzero(problem.visits)
        if settings["target"] == "oracle":
            self.given = np.sort(rng.permutation(self.given)[: settings["given"]])
        history = History(np.array([problem.error(np.zeros(len(problem.visits)))]))
        examples = np.zeros((0 if self.linear else EXAMPLES, 4))
        weights = np.zeros(self.features.size)
        carried = self.world.carried.shape[1] if settings["approximator"] == "network" else 0
        layers = models.new_network(2 + carried, rng)
        pending = np.zeros((STEP_LIMIT, 4))
        self.state = PredictionState(settings, rng, weights, layers, examples, history, pending)

    @property
    def steps(self) -> int:
        return self.state.steps

    @property
    def rounds(self) -> int:
        return self.state.episodes

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def latest_step(self) -> StepRecord:
        update = self.state.latest
        assert update
        return StepRecord(
            update.state, old=update.old, target=target_value(update.target), new=update.new
        )

    @property
    def values(self) -> Floats:
        return np.where(self.problem.table.action_counts, self._matrix @ self.state.weights, 0.0)

    @property
    def error(self) -> float:
        return self.problem.error(self.values)

    @property
    def true_values(self) -> Floats:
        return self.problem.true_values

    @cached_property
    def limits(self) -> tuple[Floats, ...] | None:
        """The best possible linear fit, and the fixed point of TD unless that takes n steps."""
        if not self.linear:
            return None
        best = self.problem.best_fit(self._matrix)
        one_step = self.settings.get("n", 1) == 1
        return (best, self.problem.td_fixed_point(self._matrix)) if one_step else (best,)

    def advance(
        self, steps: int, rounds: int = FOREVER, tasks: TaskGroup | None = None, **stop: Any
    ) -> None:
        goal = self.steps + steps
        while self.steps < goal and self.rounds < rounds and not self._diverged():
            raise_if_cancelled()
            episodes = self.rounds
            if self.linear:
                self._update_weights(min(goal - self.steps, BATCH), rounds - episodes)
            elif not self._store_or_refit(goal - self.steps, tasks):
                return
            state = self.state
            if self._logs and state.episodes > episodes and state.history.wants(state.episodes):
                state.history.add(np.array([self.error]))
        if self._diverged():
            raise overshot(self.steps)

    def tune(self, settings: Settings) -> None:
        self._become(replace(self.state, settings=self.settings | settings))

    def log_measures(self) -> None:
        self._logs = True

    def compile(self) -> None:
        if self.linear and self._learn is learn:
            twin = self.copy()  # calling the kernel compiles it
            twin.compile_lazily()
            twin._update_weights(1, 1)
            self.compile_lazily()

    def compile_lazily(self) -> None:
        self._play, self._learn = compiled(play), compiled(learn)

    def _begin_episode(self) -> None:
        """Fill the pending examples, from the oracle or by playing an episode."""
        problem, state = self.problem, self.state
        if self.settings["target"] == "oracle":
            shares = problem.visits[self.given]
            drawn = state.rng.choice(self.given, ORACLE_STEPS, p=shares / shares.sum())
            told = state.pending[:ORACLE_STEPS]
            told[:, STATE], told[:, REWARD], told[:, THEN] = drawn, problem.true_values[drawn], NONE
            state.time, state.length = 0, ORACLE_STEPS
        else:
            length = self._play(problem.chain, self._n, state.rng, state.pending)
            state.time, state.length = 0, length

    def _update_weights(self, steps: int, episodes: int) -> None:
        state, (*_, indices, x) = self.state, self.features
        if self.settings["target"] == "oracle":
            episodes = 1
            if state.time == state.length:
                self._begin_episode()
        if self._logs:
            episodes = min(episodes, state.history.due - state.episodes)
        alpha = float(self.settings["alpha"] / x.shape[1])
        episode = state.rng, state.pending, (state.time, state.length)
        model = indices, x, state.weights, alpha
        done = self._learn(self.problem.chain, self._n, *episode, model, (steps, episodes))
        state.steps += done.steps
        state.episodes += int(done.episodes)
        state.time, state.length = done.time + 1, done.length
        here, target = self._example(done.time, done.future)
        old, new = float(done.old), float(done.new)
        error = target_value(target) - old
        active = indices[here], x[here]
        state.latest = WeightUpdate(here, target, old, error, alpha, *active, new)

    def _store_or_refit(self, steps: int, tasks: TaskGroup | None) -> bool:
        """Store some more examples, or after the last one refit. Return whether that is done."""
        if not self.state.length:
            self._begin_episode()
        if left := self.state.length - self.state.time:
            self._store(min(steps, left))
        elif self._worked_on(self._refit, tasks):
            state = self.state
            state.time, state.length = 0, 0
            state.steps, state.episodes = state.steps + 1, state.episodes + 1
        else:
            return False
        return True

    def _store(self, count: int) -> None:
        """Store so many of the pending examples, which takes a step for each."""
        state = self.state
        slots = (state.steps - state.episodes + np.arange(count)) % EXAMPLES
        state.examples[slots] = state.pending[state.time : state.time + count]
        state.time, state.steps = state.time + count, state.steps + count
        then = int(state.pending[state.time - 1, THEN])
        here, target = self._example(state.time - 1, 0.0 if then == NONE else state.weights[then])
        old, no_features = float(state.weights[here]), (np.zeros(0, np.int64), np.zeros(0))
        error = target_value(target) - old
        state.latest = WeightUpdate(here, target, old, error, 0, *no_features, old)

    def _example(self, time: int, future: float) -> tuple[int, Target]:
        """Return the state and the target of one of the pending examples."""
        here, reward, discount, then = self.state.pending[time].tolist()
        return int(here), Target(reward, discount, float(future), int(then))

    def _diverged(self) -> bool:
        return self.state.latest is not None and not abs(self.state.latest.new) < DIVERGED

    @cached_property
    def _inputs(self) -> Floats:
        """Each state as a model sees it: its position, and what is carried there."""
        places = models.positions(self.problem.table.points, self.problem.bounds)
        return np.hstack([places, self.world.carried])

    def _refit(self, state: PredictionState) -> PredictionState:
        """Refit the model, with one row for each stored state: the mean of its targets now."""
        states, rewards, discounts, thens = state.examples[: state.steps - state.episodes].T
        futures = np.where(thens == NONE, 0.0, state.weights[thens.astype(int)])
        rows, targets = models.mean_targets(states.astype(int), rewards + discounts * futures)
        inputs = self._inputs
        match state.settings["approximator"]:
            case "network":
                values = models.fit_network(inputs, rows, targets, state.layers)
            case "tree":
                values = models.fit_tree(inputs, rows, targets, state.settings["leaves"])
            case _:
                values = models.fit_neighbours(inputs, rows, targets, state.settings["neighbours"])
        before, after = (models.rms(v[rows] - targets) for v in (state.weights, values))
        return replace(state, weights=values, fit=Fit(len(rows), before, after))


def _unweighted_error(lab: Prediction) -> float:
    return models.rms((lab.values - lab.true_values)[lab.problem.table.action_counts > 0])


LAB_MEASURES = (Measure("unweighted error", "RMS error over all states", _unweighted_error),)
