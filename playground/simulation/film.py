"""Films of a run's learning, as GIFs."""

import numpy as np
from PIL.Image import Image

from playground.core.tasks import raise_if_cancelled
from playground.drawing.gif import gif_of
from playground.drawing.pictures import picture_of
from playground.runs.metrics import Metrics
from playground.simulation.simulation import Simulation

FRAMES = 60
LARGEST = 1100  # the most that a board grows to in a film, which holds all its frames in memory


def film_of_training(simulation: Simulation, episodes: int, theme: str) -> bytes:
    """Train a simulation for so many more episodes, and return a GIF of its learning."""
    frames, first = [], simulation.rounds
    for count in _moments(episodes):
        simulation.run(episodes=first + count - simulation.rounds)
        raise_if_cancelled(count / episodes)
        frames.append(_frame(simulation, theme))
    return gif_of(frames)


def film_so_far(fork: Simulation, until: int, theme: str) -> bytes:
    """Return a GIF of a run up to a step, with its changed settings and manual moves.

    The simulation is moved back and forth in time, so it should be a fork.
    """
    frames: list[Image] = []
    first = fork.timeline.first
    for step in _moments(until - first):
        fork.seek(first + step)
        raise_if_cancelled(len(frames) / FRAMES)
        frames.append(_frame(fork, theme))
    return gif_of(frames)


def _moments(last: int) -> list[int]:
    """Return the counts at which to take a frame, closest together where the most changes."""
    return sorted({round(last * share**2.5) for share in np.linspace(0, 1, FRAMES).tolist()})


def _frame(simulation: Simulation, theme: str) -> Image:
    display = simulation.display
    shown, chart = display.still(display.view), display.presenter.chart(Metrics())
    return picture_of(simulation.world, shown, simulation.caption, theme, chart, LARGEST).image()
