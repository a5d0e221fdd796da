"""A run as a GIF."""

import numpy as np

from playground.core.tasks import raise_if_cancelled
from playground.drawing.pictures import Film, picture_of
from playground.runs.metrics import Metrics
from playground.simulation.simulation import Simulation

FRAMES = 60


def film_of_training(simulation: Simulation, episodes: int, theme: str) -> bytes:
    """Trains it for so many more episodes, and shows it on the way."""
    film, first = Film(), simulation.rounds
    for count in _moments(episodes):
        simulation.run(episodes=first + count - simulation.rounds)
        raise_if_cancelled(count / episodes)
        _add_frame(film, simulation, theme)
    return film.gif()


def film_so_far(fork: Simulation, until: int, theme: str) -> bytes:
    """With its changed settings and manual moves. It moves `fork` about."""
    film, first = Film(), fork.timeline.first
    for frame, step in enumerate(_moments(until - first)):
        fork.seek(first + step)
        raise_if_cancelled(frame / FRAMES)
        _add_frame(film, fork, theme)
    return film.gif()


def _moments(last: int) -> list[int]:
    """Closest together at the start, where the most changes."""
    return sorted({round(last * share**2.5) for share in np.linspace(0, 1, FRAMES).tolist()})


def _add_frame(film: Film, simulation: Simulation, theme: str) -> None:
    display = simulation.display
    shown = display.still(display.view)
    chart = display.presenter.chart(Metrics())
    film.add(picture_of(simulation.world, shown, simulation.caption, theme, chart))
