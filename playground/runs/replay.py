"""One episode of what a run has learned, with no exploring, and no effect on the run."""

import numpy as np
from numpy.random import Generator

from playground.planning.rollout import Rollout, roll_out
from playground.runs.evaluation import greedy_policy
from playground.runs.run import Run
from playground.tasks import check_in
from playground.worlds.world import FiniteWorld, World

MOST_STEPS = 1_000_000  # a step limit may be far more than anyone would wait for


def greedy_replay(run: Run) -> Rollout:
    """The same run always gives the same replay: its chance has a stream of its own."""
    rng = np.random.default_rng([run.settings["seed"], run.index, 1])
    limit = min(run.settings["max_steps"], MOST_STEPS)
    if isinstance(run.world, FiniteWorld):
        return roll_out(run.world.table, greedy_policy(run), limit, rng)
    return _continuous_replay(run, limit, rng)


def _continuous_replay(run: Run, limit: int, rng: Generator) -> Rollout:
    """Values are read at the exact point, which a table of cells would blur."""
    memory = run.state.memory
    data, start, move = run.world.dynamics
    state, point = start(data, rng)
    path = Rollout([state], [point])
    while path.outcome != "end" and len(path.actions) < limit:
        check_in()
        actions = range(memory.action_counts[state])
        values = np.array([run.agent.value(memory, state, point, action) for action in actions])
        best = np.flatnonzero(values == values.max())
        action = int(best[0] if memory.first_tie or len(best) == 1 else rng.choice(best))
        outcome = move(data, state, point, action, rng)
        path.add(action, outcome)
        state, point = outcome.next_state, outcome.next_point
        path.outcome = "end" if outcome.terminated else "limit"
    return path


def action_names(world: World, path: Rollout) -> list[str]:
    steps = zip(path.states, path.actions, strict=False)
    return [world.action_names(state)[action] for state, action in steps]
