"""A level that is being edited, solved as far as it can be."""

from typing import NamedTuple

from playground.errors import PlaygroundError
from playground.levels.checks import Cell, problems
from playground.levels.model import Level
from playground.planning.solve import solve
from playground.presenters.boards import solution_board
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.wording import number, sentence
from playground.worlds.grid import GridWorld
from playground.worlds.load import compile_level
from playground.worlds.warnings import warnings
from playground.worlds.world import FiniteWorld

LONGEST_ROUTE = 5000  # steps that are drawn


class Preview(NamedTuple):
    message: str
    colour: Role
    cells: tuple[Cell, ...] = ()  # what the message is about
    world: FiniteWorld | None = None
    board: Board | None = None


def preview_of(level: Level) -> Preview:
    for problem in problems(level):
        return Preview(sentence(problem.message), Role.BAD, problem.cells)
    world = compile_level(level)
    try:
        solution = solve(world.table, world.gamma)
    except PlaygroundError as error:
        found = Preview(sentence(str(error)), Role.OLD, world=world)
    else:
        board = solution_board(world, solution, min(LONGEST_ROUTE, world.max_steps))
        value = number(world.table.start_value(solution.values))
        text = (
            f"Optimal values, discounted by γ {number(world.gamma, 6)}. The start is worth {value}."
        )
        found = Preview(text, Role.MUTED, world=world, board=board)
    for warning in warnings(world):
        states = warning.states.tolist() if isinstance(world, GridWorld) else []
        cells = tuple(divmod(state, world.shape[1]) for state in states)  # type: ignore[attr-defined]
        return found._replace(message=sentence(warning.message), colour=Role.OLD, cells=cells)
    return found
