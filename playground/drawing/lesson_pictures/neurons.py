"""Up to three neurons, whose bends and weights are dragged until their sum fits a hill."""

from collections.abc import Callable
from functools import partial

import numpy as np
from pygame import Rect

from playground.core.arrays import Floats
from playground.core.parameters import Parameter, Settings
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import columns, cut
from playground.drawing.lesson_pictures.graph_paper import GraphPaper
from playground.drawing.lesson_pictures.picture import Handle, LessonPicture
from playground.presenters.roles import SERIES, Role

ROAD = (0.0, 10.0)
PLACES = np.linspace(*ROAD, 101)
HEAVIEST = 3.0
PARAMETERS = (
    Parameter("neurons", "Neurons", 3, "How many neurons there are", 1, 3, step=1),
    *(
        Parameter(f"bend_{k}", f"Bend {k}", 2.0 * k, "Where its ramp starts", *ROAD, step=0.1)
        for k in (1, 2, 3)
    ),
    *(
        Parameter(f"weight_{k}", f"Weight {k}", 0.0, "Its slope", -HEAVIEST, HEAVIEST, step=0.1)
        for k in (1, 2, 3)
    ),
)


def true_value(places: Floats) -> Floats:
    """Return the values to be fitted: a smooth hill in the middle of the road."""
    return np.asarray(4 * np.exp(-(((places - 5) / 2) ** 2)))


def error_of(outputs: Floats) -> float:
    """Return the root mean squared gap between the hill and the outputs at `PLACES`."""
    return float(np.sqrt(np.mean((outputs - true_value(PLACES)) ** 2)))


def hill_figures(outputs: Callable[[Settings], Floats]) -> dict[str, Callable[[Settings], float]]:
    """Return the figures `output(0)` to `output(10)` and `error`, from outputs at `PLACES`."""

    def output(place: int, settings: Settings) -> float:
        return float(np.interp(place, PLACES, outputs(settings)))

    figures: dict[str, Callable[[Settings], float]]
    figures = {f"output({place})": partial(output, place) for place in range(11)}
    return figures | {"error": lambda settings: error_of(outputs(settings))}


def ramps(settings: Settings) -> Floats:
    """Return a row for each neuron: its weighted output at each of `PLACES`."""
    return np.array(
        [
            settings[f"weight_{k}"] * np.maximum(0, PLACES - settings[f"bend_{k}"])
            for k in range(1, settings["neurons"] + 1)
        ]
    )


def draw_hill(canvas: Canvas, rect: Rect, outputs: Floats, hidden: frozenset[str]) -> GraphPaper:
    """Draw a panel with the true values, and a network's outputs over them."""
    inner = canvas.panel(rect, "The value of each position on a road")
    head = cut(inner, "top", 26, 6)
    cut(inner, "left", 30)
    cut(inner, "right", 8)
    cut(inner, "bottom", 42)
    paper = GraphPaper(canvas, inner, ROAD, (-2, 6))
    paper.rule("Position")
    name = "The network's V is hidden" if "output" in hidden else "The network's V"
    key = canvas.text(name, head.midleft, sizes.LARGE, Role.ACCENT, bold=True)
    if "hill" not in hidden:
        paper.curve(PLACES, true_value(PLACES), Role.MUTED, 2.5, 1)
        canvas.text("The true values, dashed", key.move(20, 0).midright, sizes.LARGE, Role.MUTED)
    if not hidden & {"hill", "error"}:
        words = f"Error {number(error_of(outputs))}"
        canvas.text(words, head.midright, sizes.LARGE, anchor="midright", bold=True)
    if "output" not in hidden:
        paper.curve(PLACES, outputs, Role.ACCENT, 4)
    return paper


def draw(canvas: Canvas, rect: Rect, settings: Settings, hidden: frozenset[str]) -> list[Handle]:
    """Draw the sum above the neurons. Each has a knob for its bend, and a slider for its weight."""
    handles, outputs = [], ramps(settings)
    panels = columns(cut(rect, "bottom", rect.height * 0.36, sizes.GAP), len(outputs))
    draw_hill(canvas, rect, outputs.sum(axis=0), hidden)
    for k, (ramp, panel) in enumerate(zip(outputs, panels, strict=True), 1):
        bend, weight, colour = settings[f"bend_{k}"], settings[f"weight_{k}"], SERIES[k]
        inner = canvas.panel(panel, f"Neuron {k}: bend {number(bend)}, weight {number(weight)}")
        cut(inner, "bottom", 22)
        cut(inner, "left", 24)
        track = cut(inner, "right", 24, 20).inflate(0, -12)
        paper = GraphPaper(canvas, inner.inflate(0, -12), ROAD, (-6, 6))
        paper.rule()
        paper.curve(PLACES, ramp, colour, 3)
        slider = GraphPaper(canvas, track, (-1, 1), (-HEAVIEST, HEAVIEST))
        canvas.line([track.midtop, track.midbottom], Role.LINE, 4)
        canvas.line([track.center, slider.at(0, weight)], colour, 4)
        canvas.text("weight", track.move(-4, 20).midbottom, sizes.TINY, Role.MUTED, "center")
        handles += [
            Handle(f"bend_{k}", paper.knob(bend, 0, colour), paper.x_at),
            Handle(f"weight_{k}", slider.knob(0, weight, colour), slider.y_at),
        ]
    return handles


PICTURE = LessonPicture(
    draw, PARAMETERS, hill_figures(lambda settings: ramps(settings).sum(axis=0)), ("hill",)
)
