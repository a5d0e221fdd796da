"""A level that is being edited, solved as far as it can be."""

from typing import NamedTuple

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.wording import number, sentence
from playground.levels.checks import MAX_PAIRS, Cell, Problem, problems
from playground.levels.model import CLIFF, HOLE, GraphLevel, GridLevel, Level
from playground.presenters.boards import solution_board
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.verdicts import start_worth
from playground.solvers.solve import Solution, solve
from playground.solvers.totals import policy_values
from playground.worlds.graph import outline_graph
from playground.worlds.load import compile_level
from playground.worlds.world import FiniteWorld

LONGEST_ROUTE = 5000  # steps that are drawn


class Preview(NamedTuple):
    """What the editor shows of a level: a message, and the board as far as it is solved."""

    message: str
    colour: Role
    cells: tuple[Cell, ...] = ()  # what the message is about: a grid's, or (state, action)
    world: FiniteWorld | None = None  # with no board, it may be only a graph's outline
    board: Board | None = None
    label: str = "Mend this"  # of the cells


def preview_of(level: Level) -> Preview:
    """Return a level's first fault or warning, or else its optimal values and best route."""
    if faults := problems(level):
        found = Preview(sentence(faults[0].message), Role.BAD, faults[0].cells)
        return _with_outline(found, level, faults) if isinstance(level, GraphLevel) else found
    world = compile_level(level)
    try:
        solution = solve(world.table, world.gamma)
    except PlaygroundError as error:
        found = Preview(sentence(str(error)), Role.OLD, world=world)
    else:
        board = solution_board(world, solution, min(LONGEST_ROUTE, world.max_steps))
        worth = start_worth(world, number(world.table.start_value(solution.values)))
        text = f"Optimal values, discounted by γ {number(world.gamma, 6)}. {sentence(worth)}"
        if world.shape and world.is_stochastic:
            text += " The line is one sample episode."
        found = Preview(text, Role.MUTED, world=world, board=board)
        if isinstance(level, GridLevel):
            found = _with_hazards(found, level, world, solution)
    for warning in world.find_warnings():
        cells = (
            tuple(divmod(state, world.shape[1]) for state in warning.states) if world.shape else ()
        )
        return found._replace(
            message=sentence(warning.message), colour=Role.OLD, cells=cells, label="Out of reach"
        )
    return found


def _with_outline(found: Preview, level: GraphLevel, faults: list[Problem]) -> Preview:
    """Add the states and actions of a graph that cannot run, and the actions that need mending."""
    if not 0 < len(level.states) * max([1, *map(len, level.states.values())]) <= MAX_PAIRS:
        return found
    world, faulty = outline_graph(level), {fault.keys[:3] for fault in faults}
    cells = tuple(
        (state, action)
        for state, state_name in enumerate(world.states)
        for action, name in enumerate(world.actions[state])
        if ("states", state_name, name) in faulty
    )
    return found._replace(world=world, cells=cells)


def _with_hazards(
    found: Preview, level: GridLevel, world: FiniteWorld, solution: Solution
) -> Preview:
    """Add a warning if the best route is more likely to end in a cliff or a hole than not."""
    table, cells = world.table, np.array(list("".join(level.grid)))
    tiles = np.resize(cells, len(table.action_counts))  # of each state, in every layer
    hazard = table.terminated & np.isin(tiles, (CLIFF, HOLE))[table.next_state]
    route = table.pairs % table.width == solution.route[table.pairs // table.width]
    if not (hazard & route).any():
        return found
    risk = table.start_value(
        policy_values(table._replace(reward=hazard.astype(float)), 1, solution.route)
    )
    if risk <= 0.5:
        return found
    followed = table._replace(next_state=np.where(route, table.next_state, table.starts[0]))
    ends = np.unique(
        table.next_state[hazard & route & followed.reachable()[table.pairs // table.width]]
    )
    what = "a hole" if tiles[ends[0]] == HOLE else "a fall"
    how = "" if risk > 0.995 else f" {risk:.0%} of the time"
    message = f"The best route ends in {what}{how}. Make that cost more, or the goal pay more."
    places = tuple(divmod(cell, level.shape[1]) for cell in np.unique(ends % len(cells)).tolist())
    return found._replace(message=message, colour=Role.OLD, cells=places, label="Ends here")
