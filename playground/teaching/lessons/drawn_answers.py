"""The true route or curve of a question that is answered by drawing."""

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.wording import slug
from playground.levels.model import WALL
from playground.levels.rules import level_rules
from playground.runs.algorithm import FOREVER
from playground.teaching.lessons.answers import CurveAnswer, RouteAnswer
from playground.teaching.lessons.figures import Facts, figure_name
from playground.teaching.lessons.model import Actions, Ask, RunLength

POINTS = 10  # on a curve over time
NEAR = 0.15  # of its range: how far off a curve may be, unless the question says


def route_answer(ask: Ask, then: Facts) -> RouteAnswer:
    """Return the cells of the route that a question asks for."""
    scene = then.scene
    if then.picture or not scene or not scene.world.grid_map or scene.screen == "edit":
        raise PlaygroundError("a route is drawn on a grid, outside the editor")
    level, (states, lane) = scene.world.grid_map.level, then.route(ask.route or "")
    rows, columns = level.shape
    cells = [divmod(state % (rows * columns), columns) for state in states]
    if len(set(cells)) < 2:
        raise PlaygroundError("this route never leaves its first cell, so it cannot be drawn")
    free = (
        (r, c) for r, row in enumerate(level.grid) for c, char in enumerate(row) if char != WALL
    )
    loops = figure_name(ask.route or "") == "greedy route" and states[-1] in states[:-1]
    return RouteAnswer(cells, frozenset(free), ask.within, lane, loops)


def curve_answer(ask: Ask, now: Facts) -> CurveAnswer:
    """Return a figure at even times in the question's run, or for each value of a setting."""
    figure, then = ask.curve or "", ask.then or Actions()
    if ask.across:
        [(name, places)] = ask.across.items()
        key = "rules" if _is_rule(name, now) else "set"
        tries = (then.model_copy(update={key: getattr(then, key) | {name: v}}) for v in places)
        heights = [now.after(each).number(figure) for each in tries]
        steps = [FOREVER] * len(heights)
    else:
        counts = then.run.model_dump(exclude_none=True) if then.run else {}
        if len(counts) != 1 or (length := max(counts.values())) < 2:
            raise PlaygroundError("a curve needs a run of two or more steps, episodes or sweeps")
        [unit], heights, steps = counts, [], []
        ends = np.unique(np.linspace(0, length, POINTS + 1).round().astype(int))
        facts = now.after(then.model_copy(update={"run": None}))
        for more in np.diff(ends).tolist():
            facts = facts.after(Actions(run=RunLength.model_validate({unit: more})))
            heights.append(facts.number(figure))
            steps.append(facts.steps)
        name, places = unit.removesuffix("s"), tuple(f"{end:,}" for end in ends[1:].tolist())
    low, high = ask.range
    label = ask.label or figure_name(figure).capitalize()
    within = ask.within or NEAR * (high - low)
    axis = _axis_name(name, now)
    return CurveAnswer(label, axis, places, heights, steps, (low, high), within, not ask.across)


def _is_rule(name: str, now: Facts) -> bool:
    level = now.scene.world.level if now.scene and not now.picture else None
    return bool(level and name in level_rules(level))


def _axis_name(name: str, now: Facts) -> str:
    """Return a setting's symbol or label, as its slider has it. Any other name stays."""
    parameters = now.picture.picture.parameters if now.picture else ()
    if now.scene and not now.picture:
        parameters = tuple(now.scene.simulations[0].parameters)
    return next(
        (p.symbol or p.label.lower() for p in parameters if slug(p.name) == slug(name)), name
    )
