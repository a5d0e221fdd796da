"""A measure is declared once. Details, lessons, experiments and JSON all read the declaration."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Measure:
    """A number that an agent or a world works out from its own state, such as a bandit's regret."""

    name: str  # in lower case, by which lessons and experiments ask for it
    label: str
    read: Callable[[Any], float]  # takes the state that `init` made, and leaves it as it is
    help: str = ""
    compiles: bool = False  # `read` is a @kernel, so an experiment can take it at every step
