"""PPO's objective for one stored step, as the probability of its action is dragged."""

import numpy as np
from pygame import FRect, Rect

from playground.core.arrays import Floats
from playground.core.parameters import Parameter, Settings
from playground.core.wording import number, signed
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.lesson_pictures.graph_paper import GraphPaper
from playground.drawing.lesson_pictures.picture import Handle, LessonPicture
from playground.presenters.roles import Role

OLD, CLIP = 0.5, 0.2  # the action's probability when it was taken, and how far ρ may be from 1
PARAMETERS = (
    Parameter("probability", "Probability", OLD, "The new policy's probability of the action"),
    Parameter("advantage", "Advantage", 2.0, "How much better than expected", -2, 2, step=0.1),
    Parameter("clip", "Clip", "off", "Whether the ratio is clipped", choices=("on", "off")),
)


def objectives(probabilities: Floats, settings: Settings) -> Floats:
    """Return ρ times the advantage, or with the clip the lower of that and its clipped form."""
    ratios, advantage = probabilities / OLD, settings["advantage"]
    limited = np.clip(ratios, 1 - CLIP, 1 + CLIP) if settings["clip"] == "on" else ratios
    return np.asarray(np.minimum(ratios * advantage, limited * advantage))


def objective(settings: Settings) -> float:
    """Return the objective at the present probability."""
    return float(objectives(np.array(settings["probability"]), settings))


def draw(canvas: Canvas, rect: Rect, settings: Settings, hidden: frozenset[str]) -> list[Handle]:
    """Draw the objective over the new probability, with a knob at the present one."""
    chance, advantage = settings["probability"], settings["advantage"]
    title = f"One stored step, with an advantage of {signed(advantage)}"
    inner = canvas.panel(
        rect, title + ". The dashed slope has no clip" * (settings["clip"] == "on")
    )
    head = cut(inner, "top", 44, 16)
    cut(inner, "left", 34)
    cut(inner, "right", 14)
    cut(inner, "bottom", 46)
    paper = GraphPaper(canvas, inner, (0, 1), (-4, 0) if advantage < 0 else (0, 4))
    if settings["clip"] == "on":
        corner, end = paper.at(OLD * (1 - CLIP), 4), paper.at(OLD * (1 + CLIP), -4)
        canvas.fill(FRect(corner, end - corner), canvas.theme.mix(Role.PANEL, Role.ACCENT, 0.1))
    paper.rule("The new policy's probability of this action")
    canvas.dashed([paper.at(OLD, -4), paper.at(OLD, 4)], Role.MUTED, 1.5)
    canvas.text("when it was taken", paper.at(OLD, 4) - (0, 10), sizes.LABEL, Role.MUTED, "center")
    chances = np.linspace(0, 1, 101)
    paper.curve(chances, chances / OLD * advantage, Role.MUTED, 2, 1)
    if "curve" not in hidden:
        seen = chances[chances <= OLD] if "right half" in hidden else chances
        paper.curve(seen, objectives(seen, settings), Role.ACCENT, 4)
    asked = "objective" in hidden
    ratio = f"ρ = {number(chance)} / {OLD} = {number(chance / OLD)}"
    canvas.text(ratio, head.midleft, sizes.TITLE, bold=True)
    result = f"Objective: {'?' if asked else number(objective(settings))}"
    canvas.text(result, head.midright, sizes.TITLE, Role.ACCENT, "midright", bold=True)
    if asked:
        return []
    return [Handle("probability", paper.knob(chance, objective(settings), Role.ACCENT), paper.x_at)]


PICTURE = LessonPicture(draw, PARAMETERS, {"objective": objective}, ("curve", "right half"))
