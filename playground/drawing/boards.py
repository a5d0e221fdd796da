"""From a run, a planner or a solution to the board that shows it."""

from functools import reduce

import numpy as np

from playground.agents.agent import Inside
from playground.agents.memory import NONE
from playground.arrays import Floats, Ints
from playground.drawing import theme
from playground.drawing.board import Arrows, Board, Light, Move, best_values
from playground.drawing.heat import count_scale, error_scale, value_scale
from playground.planning.planners import Planner, PolicyIteration
from playground.runs.judge import TIE
from playground.runs.run import Run
from playground.runs.tally import trail_of
from playground.worlds.world import World

Q_VALUES, VALUES, VISITS, EXACT, ERROR = "Q-values", "Values", "Visits", "Exact answer", "Error"
SPREAD, ACTIONS = "Spread", "Greedy action"


def value_board(q: Floats, counts: Ints, tolerance: float = 0.0, first_tie: bool = False) -> Board:
    values = best_values(q, counts)
    some = _some_states(counts)
    others = q[some][np.arange(q.shape[1]) < counts[some, None]]
    scale = value_scale(values[counts > 0], others)
    return Board(values, q, scale, Arrows(q, counts, tolerance, first_tie))


def _some_states(counts: Ints) -> Ints:
    """Enough of the acting states to choose a colour scale by."""
    stride = 1 + 2 * (len(counts) // 4000)
    return np.flatnonzero(counts[::stride]) * stride


def _viewed(board: Board, view: str, counts: Ints, exact: Floats | None) -> Board:
    """The board of learned values, or in its place the exact ones or the difference."""
    if view == VALUES:
        board.q = None
    elif view in (EXACT, ERROR) and exact is None:
        return Board()
    elif view == EXACT and exact is not None:
        return value_board(exact, counts, TIE)
    elif view == ERROR and exact is not None and board.arrows and board.q is not None:
        errors, some = board.q - exact, _some_states(counts)
        values = board.values - best_values(exact, counts)  # type: ignore[operator]
        arrows = Arrows(
            board.arrows.q, counts, board.arrows.tolerance, board.arrows.first_tie, exact
        )
        return Board(values, errors, error_scale(errors[some]), arrows)
    return board


def run_board(run: Run, view: str = Q_VALUES, exact: Floats | None = None) -> Board:
    memory, update = run.state.memory, run.latest.update
    if view == VISITS:
        visits = run.state.tally.visits
        totals = reduce(np.add, visits.T)
        board = Board(totals, visits, count_scale(totals))  # type: ignore[arg-type]
    else:
        learned = value_board(run.q, memory.action_counts, 0.0, memory.first_tie)
        board = _viewed(learned, view, memory.action_counts, exact)
    if view in (Q_VALUES, VALUES) and run.steps:
        board.marks = inside_of(run).marks
        if update.state != NONE:
            board.lights.append(Light(update.state, update.action, theme.OLD))
        if update.target.state != NONE:
            board.lights.append(Light(update.target.state, update.target.action, theme.FUTURE))
    return with_agent(board, run)


def inside_of(run: Run) -> Inside:
    if run.waiting and run.latest.update.state == NONE and run.place.time == 1:
        return Inside("It waits for your next move before it learns from this one.")
    return run.agent.inside(run.state.memory, run.state.learned, run.latest.update)


def with_agent(board: Board, run: Run) -> Board:
    board.agent, board.trail = run.place[:2], trail_of(run.state.tally, run.steps)
    board.move = Move(run.latest.step, run.latest.row) if run.steps else None
    return board


def planner_board(planner: Planner, world: World, view: str, exact: Floats | None) -> Board:
    counts = world.action_counts
    scale = value_scale(planner.values[counts > 0], planner.q[_some_states(counts)].ravel())
    ranking = planner.q
    if isinstance(planner, PolicyIteration):
        ranking = (np.arange(ranking.shape[1]) == planner.policy[:, None]).astype(np.float64)
    board = Board(planner.values, planner.q, scale, Arrows(ranking, counts, 1e-9))
    board = _viewed(board, view, counts, exact)
    if view in (Q_VALUES, VALUES) and (backup := planner.last):
        board.lights = [Light(backup.state, action, theme.OLD) for action in (NONE, backup.action)]
        used = (outcome for outcome in backup.outcomes[:50] if not outcome.terminated)
        board.lights += [Light(outcome.next_state, NONE, theme.FUTURE) for outcome in used]
    return board


def path_trail(world: World, states: list[int], rows: list[int]) -> Floats:
    """A roll-out in the form of a run's trail."""
    return np.column_stack([np.arange(len(rows)), rows, world.points[states[: len(rows)]]])
