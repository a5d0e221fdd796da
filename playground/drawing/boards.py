"""From a run, a planner or a solution to the board that shows it."""

from dataclasses import replace
from functools import reduce

import numpy as np

from playground.agents.agent import ActiveFeatures, Explanation
from playground.agents.memory import NONE
from playground.arrays import Array, Floats, Ints
from playground.drawing import theme
from playground.drawing.board import Arrows, Board, Light, Move, best_values
from playground.drawing.heat import Scale, count_scale, error_scale, value_scale
from playground.planning.planners import Planner
from playground.planning.rollout import Rollout, roll_out
from playground.planning.solve import Solution
from playground.runs.evaluation import fixed_policy
from playground.runs.run import Run
from playground.runs.tally import trail_of
from playground.worlds.world import FiniteWorld, World

Q_VALUES, VALUES, VISITS, EXACT, ERROR = "Q-values", "Values", "Visits", "Exact answer", "Error"
COST, ACTIONS, SPREAD = "Cost-to-go", "Greedy action", "Spread"
SAMPLE = 4000  # states


def value_board(
    q: Floats, counts: Ints, first_tie: bool = False, policy: Floats | None = None
) -> Board:
    values = _state_values(q, counts, policy)
    scale = _scale_of(values, q, counts)
    return Board(values, q, scale, Arrows(q, counts, first_tie))


def exact_board(exact: Solution, counts: Ints, policy: Floats | None = None) -> Board:
    board = value_board(exact.q, counts, policy=policy)
    return replace(board, arrows=Arrows(exact.optimal, counts))


def _state_values(q: Floats, counts: Ints, policy: Floats | None) -> Floats:
    """A state is worth its best action, unless a fixed policy picks the actions."""
    if policy is None:
        return best_values(q, counts)
    with np.errstate(invalid="ignore"):  # exact values may be infinite both ways
        return np.asarray(np.einsum("sa,sa->s", policy, q))


def _steady(array: Array) -> Array:
    """A board may be painted a frame later. A huge one is not worth copying for that."""
    return array.copy() if len(array) < SAMPLE else array


def _some_states(counts: Ints) -> Ints:
    """Enough of the acting states to choose a colour scale by."""
    stride = 1 + 2 * (len(counts) // SAMPLE)
    return np.flatnonzero(counts[::stride]) * stride


def _scale_of(values: Floats, q: Floats, counts: Ints) -> Scale:
    some = _some_states(counts)
    scale = value_scale(values[some], q[some][np.arange(q.shape[1]) < counts[some, None]])
    return replace(scale, open_top=scale.open_top or len(counts) >= SAMPLE)


def _viewed(
    board: Board, view: str, counts: Ints, exact: Solution | None, policy: Floats | None = None
) -> Board:
    """The board of learned values, or another view of them."""
    q, values, arrows = board.q, board.values, board.arrows
    assert q is not None and values is not None and arrows
    if view in (EXACT, ERROR) and exact is None:
        return Board()
    if view == EXACT and exact is not None:
        return exact_board(exact, counts, policy)
    if view == ERROR and exact is not None:
        errors, misses = q - exact.q, values - _state_values(exact.q, counts, policy)
        scale = error_scale(errors[_some_states(counts)])
        return Board(misses, errors, scale, replace(arrows, accepted=exact.optimal))
    if view == COST:
        return Board(-values, None, value_scale(-values, -q.ravel()), arrows)
    if view == ACTIONS:
        return Board(arrows=arrows)
    return replace(board, q=None) if view == VALUES else board


def first_view(run: Run) -> str:
    return Q_VALUES if isinstance(run.world, FiniteWorld) else COST


def run_board(run: Run, view: str, exact: Solution | None = None) -> Board:
    memory, update = run.state.memory, run.latest.update
    touched = active_features_of(run) if view in (SPREAD, COST) else None
    if view == VISITS:
        visits = _steady(run.state.tally.visits)
        totals = reduce(np.add, visits.T)
        board = Board(totals, visits, count_scale(totals))  # type: ignore[arg-type]
    elif view == SPREAD and touched:
        board = Board(touched.spread, None, error_scale(touched.spread, 1.0, 1e-9))
    else:
        counts, fixed = memory.action_counts, fixed_policy(run)
        policy = fixed.probabilities if fixed else None
        learned = value_board(_steady(run.q), counts, memory.first_tie, policy)
        board = _viewed(learned, view, counts, exact, policy)
    if view not in (VISITS, EXACT, ERROR) and run.moved:
        board.marks = explanation_of(run).marks
        if touched:
            board.boxes = [
                ((x, y), (right, top)) for x, y, right, top in touched.rectangles.tolist()
            ]
        if update.state != NONE:
            board.lights.append(Light(update.state, update.action, theme.OLD))
        if update.target.state != NONE:
            board.lights.append(Light(update.target.state, update.target.action, theme.FUTURE))
    return with_agent(board, run)


def active_features_of(run: Run) -> ActiveFeatures | None:
    """What the latest update touched, if the agent has features."""
    if run.agent.active_features:
        return run.agent.active_features(
            run.world, run.state.memory, run.state.learned, run.latest.update
        )
    return None


def explanation_of(run: Run) -> Explanation:
    if run.waiting and run.latest.update.state == NONE and run.place.time == 1:
        return Explanation("It waits for your next move before it learns from this one.")
    return run.agent.explain(run.state.memory, run.state.learned, run.latest.update)


def with_agent(board: Board, run: Run) -> Board:
    board.agent = run.place[:2]
    if run.moved:
        board.move = Move(run.latest.step, run.latest.row)
        board.trail = trail_of(run.state.tally, run.steps)
    return board


def solution_board(world: FiniteWorld, solution: Solution, most_steps: int) -> Board:
    """The optimal values, and one sample of the best route."""
    board = exact_board(solution, world.action_counts)
    path = roll_out(world.table, solution.route, most_steps, np.random.default_rng(0))
    board.trail = path_trail(path)
    return board


def planner_board(planner: Planner, world: World, view: str, exact: Solution | None) -> Board:
    counts = world.action_counts
    scale = _scale_of(planner.values, planner.q, counts)
    arrows = Arrows(planner.greedy, counts)
    board = Board(_steady(planner.values), _steady(planner.q), scale, arrows)
    board = _viewed(board, view, counts, exact)
    if view in (Q_VALUES, VALUES) and (backup := planner.last):
        board.lights = [Light(backup.state, action, theme.OLD) for action in (NONE, backup.action)]
        used = (outcome for outcome in backup.outcomes[:50] if not outcome.terminated)
        board.lights += [Light(outcome.next_state, NONE, theme.FUTURE) for outcome in used]
    return board


def path_trail(path: Rollout) -> Floats:
    """A roll-out in the form of a run's trail."""
    points = np.array(path.points)[:-1]
    return np.column_stack([np.arange(len(path.rows)), path.rows, points])
