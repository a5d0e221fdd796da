"""What `import playground` offers: levels in, arrays out, and no window."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from playground.agents.agent import GAMMA
from playground.agents.registry import find_agent
from playground.agents.user import user_agent
from playground.arrays import Bools, Floats, Ints, available
from playground.errors import PlaygroundError
from playground.planning import solve as planning
from playground.runs.many import train_many
from playground.runs.run import Run
from playground.worlds.load import load_world
from playground.worlds.world import FiniteWorld, World

__all__ = ["Solved", "Trained", "World", "load", "solve", "train"]


@dataclass(frozen=True, eq=False)
class Solved:
    """The exact answer. `world.state_name` and `world.action_names` name the rows and columns."""

    world: FiniteWorld = field(repr=False)
    gamma: float
    values: Floats  # per state; 0 where no agent acts
    q: Floats  # states x actions; NaN where there is no such action
    policy: Ints  # per state, a best action; -1 where no agent acts
    optimal: Bools  # states x actions: every action within 1e-6 of the best

    def _repr_png_(self) -> bytes:
        from playground.drawing.pictures import solution_png

        return solution_png(self.world, self.gamma)


@dataclass(frozen=True, eq=False)
class Trained:
    """The curves of every run, as runs x episodes, and the values that the first run learned."""

    world: World = field(repr=False)
    returns: Floats  # undiscounted
    steps: Ints
    cut: Bools  # by the step limit
    q: Floats  # states x actions; NaN where there is no such action
    _first: Run = field(repr=False)

    def _repr_png_(self) -> bytes:
        from playground.drawing.pictures import run_png

        return run_png(self._first)


def load(level: str | Path | World) -> World:
    """A level file's path, a level's name, `mountain-car` or `gym:ID`."""
    return level if isinstance(level, World) else load_world(level)


def solve(
    level: str | Path | World, *, gamma: float | None = None, method: str = "value-iteration"
) -> Solved:
    """Optimal values, by `value-iteration` or `policy-iteration`. Gamma defaults to the level's."""
    world = load(level)
    if not isinstance(world, FiniteWorld):
        raise PlaygroundError(f"{world.name} has no transition table to solve; use `train`")
    discount: float = GAMMA.check(world.gamma if gamma is None else gamma)
    found = planning.solve(world.table, discount, method)
    policy = np.where(world.action_counts > 0, found.route, -1)
    return Solved(world, discount, found.values, _existing(world, found.q), policy, found.optimal)


def train(
    level: str | Path | World,
    agent: str | type = "q-learning",
    *,
    episodes: int = 500,
    runs: int = 1,
    **settings: float | str,
) -> Trained:
    """Train a built-in agent, `FILE.py:Class` or your own class.

    The settings are the flags of `playground train`: `alpha`, `seed`, `max_steps`, `lambda_`...
    """
    if not isinstance(agent, str | type):
        raise PlaygroundError("give the agent's name or its class, not an instance of it")
    learner = find_agent(agent) if isinstance(agent, str) else user_agent(agent, agent.__name__)
    chosen = {name.removesuffix("_"): value for name, value in settings.items()}
    done = train_many(load(level), learner, chosen, episodes, runs)
    world, q = done.first.world, done.first.q
    return Trained(world, done.returns, done.steps, done.cut, _existing(world, q), done.first)


def _existing(world: World, q: Floats) -> Floats:
    """A 0 for an action that does not exist would pass for the best of negative values."""
    return np.where(available(world.action_counts), q, np.nan)
