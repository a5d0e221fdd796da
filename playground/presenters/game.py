"""What the Play page shows of a run that a person plays by hand."""

from typing import Any, NamedTuple

from playground.core.wording import number
from playground.presenters.boards import WORLD
from playground.presenters.data import Board, Chart, Figure, Guide, Series
from playground.presenters.learner import LearnerPresenter
from playground.presenters.roles import Role
from playground.runs.algorithm import Algorithm
from playground.runs.metrics import Metrics
from playground.runs.run import Run
from playground.runs.statistics import RETURN

HOW = "Move with the arrows or WASD, or click an action."


class Game(NamedTuple):
    """The board, the words and the figures of a game that is played by hand."""

    board: Board
    sentence: str
    result: str  # once a game is over
    score: str
    steps: str
    figures: list[Figure]
    chart: Chart


def game_of(run: Algorithm[Any], metrics: Metrics) -> Game:
    """Return what to show of a game, as it stands after its latest move."""
    assert isinstance(run, Run)
    presenter = LearnerPresenter(run)
    step = run.latest.step
    score = number(run.latest.total)
    over = step.terminated or step.truncated
    label = "Best possible mean" if run.world.is_stochastic else "Best possible"
    best = "…" if run.world.finite else "not known"
    guides = []
    if limits := presenter.limits(metrics):
        best = number(limits.total)
        guides = [Guide(limits.total, "best")]
    steps = f"{step.time + run.moved:,} of {run.settings['max_steps']:,}"
    figures = [
        Figure(label, best, "The highest expected return within the step limit."),
        Figure("Steps", steps),
    ]
    games = Series(run.curve.episodes, run.curve.means[:, RETURN], Role.AGENT, style="points")
    return Game(
        presenter.board(WORLD, metrics),
        presenter.card().sentence if run.moved else HOW,
        f"You scored {score}. Move to play again." if over else "",
        score,
        steps,
        figures,
        Chart("Your games", [games], guides, "game", "No game is finished yet."),
    )
