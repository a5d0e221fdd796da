"""Boards of values, and the other views that are made from them."""

from dataclasses import replace
from functools import reduce

import numpy as np

from playground.agents.records import NONE
from playground.core.arrays import Array, Floats, Ints, best_values
from playground.core.wording import counted, number
from playground.presenters.data import Arrows, Board
from playground.presenters.scales import Scale, error_scale, rounded_up
from playground.presenters.value_scales import value_scale
from playground.runs.metrics import Accuracy
from playground.solvers.rollout import Rollout, roll_out
from playground.solvers.solve import Solution
from playground.worlds.world import FiniteWorld, World

Q_VALUES, VALUES, VISITS, EXACT, ERROR = "Q-values", "Values", "Visits", "Exact answer", "Error"
COST, ACTIONS, SPREAD, WORLD = "Cost-to-go", "Greedy action", "Spread", "World"
POLICY, NETWORK = "Policy", "Network"
ERROR_CAPTION = "Learned value minus true value"
MOST_COPIED = 4000  # states


def value_board(
    q: Floats,
    counts: Ints,
    scale: Scale,
    first_tie: bool = False,
    policy: Floats | None = None,
    tries: Ints | None = None,
) -> Board:
    """Return a board of Q-values. A state is worth its best action, or what `policy` expects."""
    values = _state_values(q, counts, policy)
    return Board(values, q, scale, Arrows(q, counts, first_tie), tries, flashes=True)


def amounts_board(amounts: Floats, caption: str) -> Board:
    """Return a board of an amount for each action. A state shows its highest."""
    highest = reduce(np.maximum, amounts.T)
    scale = Scale(0, rounded_up(float(highest.max())) or 1, "error")
    return Board(highest, amounts, scale, caption=caption)


def policy_board(values: Floats, policy: Floats, counts: Ints, scale: Scale) -> Board:
    """Return a board of state values, with a policy's probabilities as its arrows."""
    return Board(values, None, scale, policy_arrows(policy, counts), flashes=True)


def policy_arrows(policy: Floats, counts: Ints) -> Arrows:
    """Return arrows whose lengths show a policy's probabilities."""
    return Arrows(policy, counts, meaning="the policy's likeliest action", proportional=True)


def exact_board(exact: Solution, counts: Ints, scale: Scale, policy: Floats | None = None) -> Board:
    """Return a board of the exact values, with an arrow for every optimal action."""
    board = value_board(exact.q, counts, scale, policy=policy)
    if undecided := int(exact.undecided.sum()):
        board.caption = f"{undecided:,} far states are too close to call, and show every such arrow"
    return replace(board, arrows=Arrows(exact.optimal, counts), flashes=False)


def unsolved_board(accuracy: Accuracy | None) -> Board:
    """Return an empty board that says why the exact answer is not on it."""
    return Board(caption=accuracy.why_not if accuracy else "Working out the exact answer…")


def solution_board(world: FiniteWorld, solution: Solution, most_steps: int) -> Board:
    """Return a board of the optimal values, with one sample of the best route."""
    board = exact_board(solution, world.action_counts, value_scale(world, world.gamma))
    path = roll_out(world.table, solution.route, most_steps, np.random.default_rng(0))
    board.trail = path_trail(path)
    return board


def viewed(
    board: Board, view: str, accuracy: Accuracy | None, policy: Floats | None = None
) -> Board:
    """Return the named view of a board of learned Q-values."""
    q, values, arrows = board.q, board.values, board.arrows
    assert q is not None and values is not None and arrows
    if view == VALUES:
        return replace(board, q=None)
    if view == COST:
        scale = replace(board.scale, low=-board.scale.high, high=-board.scale.low, palette="cost")
        caption = "Minus the best Q-value: less is better"
        return Board(-values, None, scale, arrows, board.tries, flashes=True, caption=caption)
    if view == ACTIONS:
        return Board(arrows=arrows)
    if view not in (EXACT, ERROR):
        return board
    if not accuracy or not accuracy.exact:
        return unsolved_board(accuracy)
    if view == EXACT:
        return exact_board(accuracy.exact, arrows.counts, board.scale, policy)
    errors = q - accuracy.exact.q
    return Board(
        values - _state_values(accuracy.exact.q, arrows.counts, policy),
        errors,
        error_scale(board.scale),
        replace(arrows, accepted=accuracy.accepted),
        caption=f"{ERROR_CAPTION}. A ring marks a wrong arrow",
        pending=board.pending,
    )


def described(world: World, board: Board, state: int, action: int) -> str:
    """Return a sentence that gives the number at one place on a board in full."""
    if board.values is None or not world.action_counts[state]:
        return ""
    place = world.place_name(state)
    if board.pending is not None and board.pending[state]:
        return f"In {place}: not worked out yet"
    if board.q is None or action == NONE:
        text = f"In {place}: {number(float(board.values[state]), 4)}"
        if board.arrows and board.arrows.proportional:
            pairs = zip(world.action_names(state)[:8], board.arrows.q[state], strict=False)
            text += ". It takes " + ", ".join(f"{name} {p:.0%}" for name, p in pairs if p)
        return text
    text = f"In {place}, {world.action_label(state, action)}: {number(board.q[state, action], 4)}"
    if board.tries is not None:
        tries = int(board.tries[state, action])
        text += f", tried {counted(tries, 'time')}" if tries else ", not tried yet"
    return text


def snapshot(array: Array) -> Array:
    """Return a copy, since a board may be painted a frame later. A huge array is not copied."""
    return array.copy() if len(array) < MOST_COPIED else array


def path_trail(path: Rollout) -> Floats:
    """Return a roll-out in the form of a run's trail."""
    points = np.array(path.observations)[:-1]
    return np.column_stack([np.arange(len(path.rows)), path.rows, points])


def _state_values(q: Floats, counts: Ints, policy: Floats | None) -> Floats:
    if policy is None:
        return best_values(q, counts)
    with np.errstate(invalid="ignore"):  # exact values may be infinite both ways
        return np.asarray(np.einsum("sa,sa->s", policy, q))
