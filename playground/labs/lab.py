"""What the labs share: checked settings, and a history in bounded memory."""

from collections.abc import Mapping, Sequence

import numpy as np

from playground.arrays import Floats
from playground.errors import PlaygroundError
from playground.parameters import Parameter, Settings
from playground.wording import nearest

HISTORY_LENGTH = 512


def parameters_for(
    parameters: Sequence[Parameter], chosen: Mapping[str, object]
) -> list[Parameter]:
    """Those that apply, given the choices made so far. Each comes after the one that it needs."""
    made: set[tuple[str, str] | None] = {None}
    found = []
    for parameter in parameters:
        if parameter.only_with in made:
            found.append(parameter)
            made.add(
                (parameter.name, parameter.check(chosen.get(parameter.name, parameter.default)))
            )
    return found


def resolve(parameters: Sequence[Parameter], chosen: Mapping[str, object]) -> Settings:
    """Every setting of a lab, checked. One that would do nothing is refused."""
    applying = parameters_for(parameters, chosen)
    settings = {p.name: p.check(chosen.get(p.name, p.default)) for p in applying}
    needs = {p.name: p.only_with for p in parameters}
    for name in chosen:
        if name not in settings:
            if need := needs.get(name):
                raise PlaygroundError(f"{name} does not apply here (it goes with {' '.join(need)})")
            raise PlaygroundError(f"there is no setting {name!r} here{nearest(name, needs)}")
    return settings


class Lab:
    """Plays like a run. It is plain Python, and it has no last step."""

    finished = False

    @property
    def laps(self) -> int:
        return 0

    def compile(self) -> None:
        """There is nothing to compile."""


class History:
    """Rows at evenly spaced times from 0. When it is full, every other row is dropped."""

    def __init__(self, first: Floats) -> None:
        self._rows = np.tile(first, (HISTORY_LENGTH, 1))
        self._kept, self._spacing = 1, 1

    @property
    def times(self) -> Floats:
        return np.arange(self._kept, dtype=float) * self._spacing

    @property
    def rows(self) -> Floats:
        return self._rows[: self._kept]

    def wants(self, time: int) -> bool:
        return time == self._kept * self._spacing

    def add(self, row: Floats) -> None:
        if self._kept == HISTORY_LENGTH:
            self._kept, self._spacing = HISTORY_LENGTH // 2, 2 * self._spacing
            self._rows[: self._kept] = self._rows[::2]
        self._rows[self._kept] = row
        self._kept += 1
