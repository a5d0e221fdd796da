"""The labs that an experiment can name in place of a level."""

from collections.abc import Callable
from typing import NamedTuple

from playground.core.arrays import Floats
from playground.core.parameters import Parameter, Settings
from playground.labs import baird, prediction, prediction_settings


class Lab(NamedTuple):
    parameters: tuple[Parameter, ...]
    # From the settings, episodes and index: one number per episode, NaN from where it diverged.
    curve: Callable[[Settings, int, int], Floats]
    x_label: str
    y_label: str


LABS = {
    "prediction": Lab(prediction_settings.parameters(), prediction.curve, *prediction.AXES),
    "baird": Lab(baird.PARAMETERS, baird.curve, *baird.AXES),
}
