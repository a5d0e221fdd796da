"""A network of one hidden layer that learns a hill by gradient descent, from a replay buffer."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pygame import Rect

from playground.core.arrays import Floats
from playground.core.parameters import Parameter, Settings
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.lesson_pictures.neurons import PLACES, draw_hill, hill_figures, true_value
from playground.drawing.lesson_pictures.picture import LessonPicture
from playground.drawing.tiles import draw_agent
from playground.presenters.roles import Role
from playground.runs.settings import SEED

UPDATES, BATCH, RATE, MOMENTUM = 1000, 16, 0.05, 0.9
VISITS = ("anywhere", "left part", "left to right")
PARAMETERS = (
    Parameter("updates", "Updates", 0, "How long it has learned", 0, UPDATES, step=10),
    Parameter("neurons", "Neurons", 20, "How many neurons there are", 1, 40, step=1),
    Parameter("bends", "Bends", "on", "Whether each neuron has a bend", choices=("on", "off")),
    Parameter("visits", "Visits", VISITS[0], "Where the agent goes", choices=VISITS),
    Parameter("buffer", "Buffer", UPDATES, "How many steps are kept", 10, UPDATES, step=10),
    SEED,
)


class Training(NamedTuple):
    """The agent's place at each update, and the batch and the network's layers at that time."""

    walk: Floats
    batches: Floats
    layers: Floats  # the rows are each neuron's input weight, its bias and its output weight


def _features(layers: Floats, places: Floats, bends: str) -> Floats:
    sums = np.outer((places - 5) / 2.5, layers[0]) + layers[1]
    return np.asarray(np.maximum(sums, 0) if bends == "on" else sums)


@lru_cache(maxsize=16)
def _trained(neurons: int, bends: str, visits: str, buffer: int, seed: int) -> Training:
    """Return the course of gradient descent, with momentum, on each batch's squared error."""
    rng, times = np.random.default_rng(seed), np.arange(UPDATES + 1)
    walk = rng.uniform(0, 4 if visits == "left part" else 10, len(times))
    if visits == "left to right":
        walk = 10 * times / UPDATES
    ages = rng.random((len(times), BATCH)) * np.minimum(times + 1, buffer)[:, None]
    batches = walk[times[:, None] - ages.astype(int)]
    ways = np.resize([1.0, -1.0], neurons)
    layers = np.array([ways, -ways * rng.uniform(-2, 2, neurons), rng.normal(0, 0.1, neurons)])
    history, velocity = [], np.zeros_like(layers)
    for places, targets in zip(batches, true_value(batches), strict=True):
        history.append(layers)
        features = _features(layers, places, bends)
        errors = (features @ layers[2] - targets) / BATCH
        slopes = np.outer(errors, layers[2]) * (features != 0)
        gradient = np.array([(places - 5) / 2.5 @ slopes, slopes.sum(axis=0), errors @ features])
        velocity = MOMENTUM * velocity + gradient
        layers = layers - RATE / (neurons + 2) * velocity
    return Training(walk, batches, np.array(history))


def _training(settings: Settings) -> Training:
    return _trained(*(settings[parameter.name] for parameter in PARAMETERS[1:]))


def outputs(settings: Settings) -> Floats:
    """Return the network's values at `PLACES`, after as many updates as the settings say."""
    layers = _training(settings).layers[settings["updates"]]
    return np.asarray(_features(layers, PLACES, settings["bends"]) @ layers[2])


def draw(canvas: Canvas, rect: Rect, settings: Settings, hidden: frozenset[str]) -> None:
    """Draw the fit, with the latest batch on the hill and the buffer's states below it."""
    training, now = _training(settings), settings["updates"]
    caption = cut(rect, "bottom", 24)
    paper = draw_hill(canvas, rect, outputs(settings), hidden)
    words = f"Update {now:,}. The green dots are one batch, drawn from the states that have ticks."
    canvas.text(words, caption.center, sizes.LABEL, anchor="center")
    kept = np.unique(training.walk[max(0, now + 1 - settings["buffer"]) : now + 1].round(1))
    canvas.lines([[paper.at(x, -2), paper.at(x, -1.8)] for x in kept], Role.GOOD, 2)
    for x, y in zip(training.batches[now], true_value(training.batches[now]), strict=True):
        canvas.disc(paper.at(x, y), 5, Role.GOOD)
    if settings["visits"] == "left to right":
        draw_agent(canvas, paper.at(float(training.walk[now]), -1.4), 13, 1)


PICTURE = LessonPicture(draw, PARAMETERS, hill_figures(outputs), ("output",))
