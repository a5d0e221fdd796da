"""The flash of a value that has just changed."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from playground.core.arrays import Floats
from playground.drawing.theme import RGB, Theme
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.scales import UNTRIED

DURATION = 0.7  # seconds; a value does not flash again until its last flash is over
CALM = 0.15  # seconds; changes that follow each other faster than this do not flash
FEW, MOST = 12, 0.2  # above both this number and this share of the values, flashes would hide them
FLASHING = UNTRIED + 1  # the shade of a flash, on a map


class Flashes:
    """A record of when each value on screen changed. Changes that are fast or many do not flash."""

    def __init__(self) -> None:
        self._subject: Hashable = None
        self._values: Floats = np.zeros(0)
        self._began: Floats = np.zeros(0)
        self._changed = -np.inf  # when any value last did

    def strengths(self, board: Board, values: Floats, part: Hashable = None) -> Floats:
        """Return how brightly each of these values of a board flashes now, from 0 to 1.

        `part` says what is in sight. Another part, or another scale, starts with no flashes.
        """
        subject, clock = (board.flashes, board.scale, part), board.clock
        if subject != self._subject or values.shape != self._values.shape:
            self._subject, self._began = subject, np.full(values.shape, -np.inf)
        elif (changed := ~np.isclose(values, self._values, 1e-9, 0, equal_nan=True)).any():
            lit = clock - self._began < DURATION
            if clock - self._changed >= CALM and (changed | lit).sum() <= max(FEW, MOST * lit.size):
                self._began[changed & ~lit] = clock
            self._changed = clock
        self._values = values
        peak = 1.4 * (board.flashes and board.motion)
        return np.asarray(np.clip(peak * np.fmax(0, 1 - (clock - self._began) / DURATION), 0, 1))

    def shades(self, board: Board) -> NDArray[np.uint8]:
        """Return each state's place in `value_palette`, for a map that has a colour for each."""
        assert board.values is not None
        shades = board.scale.shades(board.values, board.untried(slice(None), per_action=False))
        shades[self.strengths(board, board.values) > 0.5] = FLASHING
        return shades


def value_palette(theme: Theme, board: Board) -> tuple[RGB, ...]:
    """Return the colours of a board's shades, and after them that of a flash."""
    return *theme.palette(board.scale.palette), theme.rgb(Role.FLASH)
