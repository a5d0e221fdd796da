"""A walker on the long random walk, whose targets pull at a staircase of weights."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pygame import Rect, Vector2

from playground.core.arrays import Floats, Ints
from playground.core.parameters import Parameter, Settings
from playground.core.wording import counted, number
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.chart import draw_key
from playground.drawing.layout import cut
from playground.drawing.lesson_pictures.graph_paper import GraphPaper
from playground.drawing.lesson_pictures.picture import LessonPicture
from playground.drawing.tiles import draw_agent
from playground.labs.prediction_settings import TARGET
from playground.labs.problems import LONGEST_JUMP, WALK_STATES, long_walk
from playground.presenters.data import Series
from playground.presenters.roles import Role
from playground.runs.settings import SEED

MOST_STEPS, DOTS = 40_000, 400
PARAMETERS = (
    TARGET,
    Parameter("groups", "Groups", 10, "States in one group share a weight", 1, 200, step=1),
    Parameter(
        "alpha", "Step size", 0.05, "How far a weight moves toward each target", 0.0001, 1,
        symbol="α", step=0.0001, log_span=(0.0001, 1),
    ),
    Parameter("steps", "Steps", 0, "How far the walker has come", 0, MOST_STEPS, step=1),
    SEED,
)  # fmt: skip


class WalkUpdates(NamedTuple):
    """The state, the target and the new weight of each update along a walk."""

    states: Ints
    targets: Floats
    weights: Floats


@lru_cache(maxsize=2)
def _walk(seed: int) -> list[tuple[int, int | None, float]]:
    """Return each step's state, its next state unless the episode ends, and its return."""
    rng, steps = np.random.default_rng(seed), list[tuple[int, int | None, float]]()
    size = 2 * MOST_STEPS
    jumps = iter((rng.integers(1, LONGEST_JUMP + 1, size) * rng.choice((-1, 1), size)).tolist())
    while len(steps) < MOST_STEPS:
        states = [WALK_STATES // 2 - 1]
        while 0 <= (landed := states[-1] + next(jumps)) < WALK_STATES:
            states.append(landed)
        reward = -1.0 if landed < 0 else 1.0
        steps += [(s, then, reward) for s, then in zip(states, [*states[1:], None], strict=True)]
    return steps


@lru_cache(maxsize=4)
def _updates(kind: str, groups: int, alpha: float, seed: int) -> WalkUpdates:
    weights, truth, rows = [0.0] * groups, long_walk().true_values.tolist(), []
    for state, next_state, target in _walk(seed):
        if kind == "oracle":
            target = truth[state]
        elif kind == "td" and next_state is not None:
            target = weights[next_state * groups // WALK_STATES]
        group = state * groups // WALK_STATES
        weights[group] += alpha * (target - weights[group])
        rows.append((state, target, weights[group]))
    states, targets, new = np.array(rows).T
    return WalkUpdates(states.astype(np.int64), targets, new)


def updates(settings: Settings) -> WalkUpdates:
    """Return the updates so far."""
    whole = _updates(settings["target"], settings["groups"], settings["alpha"], settings["seed"])
    return WalkUpdates._make(column[: settings["steps"]] for column in whole)


def values(settings: Settings) -> Floats:
    """Return each state's value, which is the latest weight of its group."""
    done, weights = updates(settings), np.zeros(settings["groups"])
    group_of = np.arange(WALK_STATES) * settings["groups"] // WALK_STATES
    weights[group_of[done.states]] = done.weights
    return np.asarray(weights[group_of])


def error(settings: Settings) -> float:
    """Return the root mean square error, with each state weighted by its visits."""
    return long_walk().error(values(settings))


def steepness(settings: Settings) -> float:
    """Return the slope of a line through the values, as a share of the true values' slope."""
    states = np.arange(WALK_STATES)
    learned, true = (
        np.polyfit(states, v, 1)[0] for v in (values(settings), long_walk().true_values)
    )
    return float(learned / true)


def draw(canvas: Canvas, rect: Rect, settings: Settings, hidden: frozenset[str]) -> None:
    """Draw the true values, the staircase, the latest targets and the walker."""
    title = f"After {counted(settings['steps'], 'step')}, with α = {settings['alpha']:g}"
    area = canvas.panel(rect, title).inflate(-12, 0)
    head, states = cut(area, "top", 28, 12), np.arange(WALK_STATES)
    if "error" not in hidden:
        words = f"Error {number(error(settings), 3)}"
        canvas.text(words, head.midright, sizes.TITLE, anchor="midright", bold=True)
    blank = Series(np.zeros(0), np.zeros(0))
    key = [
        blank._replace(colour=Role.MUTED, label="True values", dashes=1),
        blank._replace(label="Learned"),
        blank._replace(colour=Role.FLAME, label="Latest targets", style="dots"),
    ]
    draw_key(canvas, head.move(0, 5), key)
    margin, road = cut(area, "left", 30), cut(area, "bottom", 56, 12)
    at = GraphPaper(canvas, area, (0, WALK_STATES - 1), (-1, 1)).places
    for label, y in (("+1", area.top), ("0", area.centery), ("−1", area.bottom)):
        canvas.line([(area.x, y), (area.right, y)], Role.RAISED)
        canvas.text(label, (margin.x, y), sizes.LABEL, Role.MUTED)
    done = updates(settings)
    dots, colour = at(done.states[-DOTS:], done.targets[-DOTS:]), Role.FLAME
    canvas.dashed(at(states, long_walk().true_values)[::37], Role.MUTED, 2, 1)
    stairs = at(states, learned := values(settings))
    edges = np.flatnonzero(np.diff(learned))
    canvas.line(stairs[np.unique([0, *edges, *edges + 1, WALK_STATES - 1])], Role.ACCENT, 3)
    canvas.dots(dots, 6, colour)
    canvas.line([road.midleft, road.midright], Role.LINE, 3)
    canvas.text("State 1: leaving pays −1", road.bottomleft, sizes.LABEL, Role.MUTED, "bottomleft")
    right = f"State {WALK_STATES:,}: leaving pays +1"
    canvas.text(right, road.bottomright, sizes.LABEL, Role.MUTED, "bottomright")
    walker = Vector2(road.center)
    if len(dots):
        walker.x = dots[-1, 0]
        canvas.line([dots[-1].tolist(), stairs[done.states[-1]].tolist()], colour, 2)
        canvas.disc(dots[-1].tolist(), 7, colour)
    draw_agent(canvas, walker - (0, 6), 13, 1)


PICTURE = LessonPicture(draw, PARAMETERS, {"error": error, "steepness": steepness})
