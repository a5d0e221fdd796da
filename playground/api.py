"""The functions that `import playground` offers: levels in, arrays out, and no window."""

import io
import warnings
from collections.abc import Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from playground.agents.dynamic_programming.answers import SWEEP_COUNT, answer
from playground.agents.parts.settings import GAMMA
from playground.core.arrays import Bools, Floats, Ints, available
from playground.core.errors import PlaygroundError
from playground.presenters.data import Board
from playground.runs.planned import SWEEP
from playground.runs.replay import greedy_action
from playground.runs.run import Run
from playground.runs.settings import SEED, run_settings
from playground.runs.training import train_many, train_steps
from playground.simulation.registry import DEFAULT_AGENT, find_learner, learner, no_table
from playground.simulation.simulation import Simulation
from playground.simulation.suggestions import (
    load_level,
    suggested_episodes,
    suggested_steps,
    with_suggestions,
)
from playground.solvers.given_policy import given_policy
from playground.teaching.grading.report import CheckReport
from playground.teaching.grading.rules import find_rule
from playground.teaching.grading.verdict import judge
from playground.worlds.from_arrays import from_arrays
from playground.worlds.from_table import from_table
from playground.worlds.load import with_rules
from playground.worlds.world import FiniteWorld, World

if TYPE_CHECKING:
    import gymnasium

__all__ = [
    "Simulation",
    "Solved",
    "Trained",
    "World",
    "check",
    "from_arrays",
    "from_table",
    "load",
    "solve",
    "train",
]

AnyLevel: TypeAlias = "str | Path | Mapping[str, Any] | World | gymnasium.Env[Any, Any]"
GIVEN = "given policy"  # the name of one that was not given by name


def _world_png(world: World) -> bytes:
    """Return a picture of a world alone, by which it shows itself in a notebook."""
    from playground.drawing.pictures import picture_of

    return picture_of(world, Board(), "", "light").encoded(".png")


World._repr_png_ = _world_png  # type: ignore[attr-defined]  # worlds know nothing of drawing


@dataclass(frozen=True, eq=False)
class Solved:
    """The exact answer for a world, whose `state_name` and `action_names` label the arrays."""

    world: FiniteWorld = field(repr=False)
    gamma: float
    values: Floats  # per state; 0 where no agent acts
    q: Floats  # states x actions; NaN where there is no such action
    policy: Ints  # per state, a best action; -1 where no agent acts
    optimal: Bools  # states x actions: every best action
    undecided: Bools  # per state: too close to call, so `optimal` has all that cannot be told apart
    _method: str = field(repr=False)
    _policy_name: str | None = field(repr=False)
    _sweeps: int | None = field(repr=False)
    _sweep: str | None = field(repr=False)

    @property
    def start_value(self) -> float:
        """The value of the start, or the mean over the starts by their probabilities."""
        return self.world.table.start_value(self.values)

    def _repr_png_(self) -> bytes:
        return self._planned().picture(None if self._sweeps is None else "values").encoded(".png")

    def _planned(self) -> Simulation:
        """Return the planner that was asked for, where it has this answer."""
        planner, settings = self._method, {}
        if self._policy_name is not None:
            planner, settings = "policy-evaluation", {"policy": self._policy_name}
        if self._sweeps is None:
            simulation = Simulation(self.world, planner, gamma=self.gamma, **settings)
            simulation.algorithm.skip_to_end()
        else:
            settings["sweep"] = self._sweep or "synchronous"
            simulation = Simulation(self.world, planner, gamma=self.gamma, **settings)
            simulation.algorithm.state.sweep_exactly(self._sweeps)
        return simulation


@dataclass(frozen=True, eq=False)
class Trained:
    """The curves of every run, as runs x episodes, and the values that the first run learned."""

    world: World = field(repr=False)
    returns: Floats  # undiscounted
    steps: Ints
    cut: Bools  # by the step limit
    q: Floats  # states x actions; NaN where there is no such action
    v: Floats | None  # of an agent that learns state values, whose `q` is all NaN
    policy: Floats | None  # each action's probability when the agent acts, if that is known
    _first: Run = field(repr=False)

    def act(self, observation: Any) -> Any:
        """Return the first run's greedy action, for an observation as Gymnasium gives it."""
        state, numbers = self.world.locate(observation)
        action = self._first.call(partial(greedy_action, state=state, observation=numbers))
        return self.world.env_action(action)

    def _repr_png_(self) -> bytes:
        return Simulation.from_run(self._first).picture(with_chart=True).encoded(".png")


def load(level: AnyLevel, *, slip: float | None = None, step_reward: float | None = None) -> World:
    """Load a level by its path or name, as a dict, as `gym:ID`, or from a Gymnasium environment.

    `slip` and `step_reward` take the place of a grid's own.
    """
    world = load_level(level)
    for warning in world.warnings if world is not level else ():
        warnings.warn(f"{world.name}: {warning}", stacklevel=2)
    given = {"slip": slip, "step_reward": step_reward}
    return with_rules(world, {name: value for name, value in given.items() if value is not None})


def solve(
    level: AnyLevel,
    *,
    gamma: float | None = None,
    method: str = "value-iteration",
    policy: Any = None,
    sweeps: int | None = None,
    sweep: str | None = None,
    seed: int = 0,
    **settings: float,
) -> Solved:
    """Solve a level by `value-iteration` or `policy-iteration`. Gamma defaults to the level's.

    The values are the optimal ones, or else those of `policy`: a name, each state's action or
    probabilities, or a function of the state. With `sweeps` they are those after so many sweeps
    from zero, which are `synchronous` unless `sweep` is `in-place`. A bandit's arms are those that
    `train` draws with this `seed` and these `settings`.
    """
    loaded = load(level)
    if not (world := loaded.solvable(settings, SEED.check(seed))):
        raise PlaygroundError(no_table(loaded))
    discount: float = GAMMA.check(world.gamma if gamma is None else gamma)
    sweeps = None if sweeps is None else SWEEP_COUNT.check(sweeps)
    sweep = None if sweep is None else SWEEP.check(sweep)
    if policy is not None and not isinstance(policy, str):
        world, policy = replace(world, policies={GIVEN: given_policy(world, policy)}), GIVEN
    found = answer(world, discount, method, sweep, policy, sweeps).solution
    route = np.where(world.action_counts > 0, found.route, -1)
    arrays = found.values, _existing(world, found.q), route, found.optimal, found.undecided
    return Solved(world, discount, *arrays, method, policy, sweeps, sweep)


def train(
    level: AnyLevel,
    agent: str | type = DEFAULT_AGENT,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    runs: int = 1,
    **settings: float | str,
) -> Trained:
    """Train a built-in agent, `FILE.py:Class` or your own class.

    The settings are the flags of `playground train`: `alpha`, `seed`, `max_steps`, `lambda_`...
    What is not given comes from the level's suggestions, else from the agent's defaults.
    """
    method, world = learner(find_learner(agent)), load(level)
    assert method.agent
    chosen = {name.removesuffix("_"): value for name, value in settings.items()}
    if steps is not None and episodes is not None:
        raise PlaygroundError("give either episodes or steps")
    chosen = with_suggestions(world, method, chosen)
    if episodes is None:
        episodes = suggested_episodes(world, method)
        if steps is None:
            steps = suggested_steps(world, method, run_settings(world, method.agent, chosen))
    many, length = (train_many, episodes) if steps is None else (train_steps, steps)
    done = many(world, method.agent, chosen, length, runs)
    run = done.first
    q = (
        _existing(run.world, run.q)
        if run.agent.learns == "q"
        else np.full(run.world.q_shape, np.nan)
    )
    return Trained(run.world, done.returns, done.steps, done.cut, q, run.v, run.own_policy, run)


def _existing(world: World, q: Floats) -> Floats:
    """Return Q-values with NaN where there is no action, since a 0 could pass for the best."""
    return np.where(available(world.action_counts), q, np.nan)


def check(answer: Any, rule: str) -> CheckReport:
    """Check a function or a class against a rule, such as `q-learning` or `value-iteration`.

    The report has a `score` from 0 to 1, which is None if its `status` is `review`. The code runs
    many times, in this process and with no time limit, and what it prints is not shown.
    """
    find_rule(rule)
    if not callable(answer):
        raise PlaygroundError("give check the function or the class itself, without calling it")
    with redirect_stderr(io.StringIO()):  # which takes its standard output too
        return judge(answer, rule)
