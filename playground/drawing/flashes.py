"""The flash of a value that has just changed."""

from collections.abc import Hashable

import numpy as np

from playground.core.arrays import Floats
from playground.presenters.data import Board

DURATION = 0.7  # seconds; a value does not flash again until its last flash is over
CALM = 0.15  # seconds; changes that follow each other faster than this do not flash


class Flashes:
    """A record of when each value on screen changed. A fast run has no flashes."""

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
            if clock - self._changed >= CALM:
                self._began[changed & (clock - self._began >= DURATION)] = clock
            self._changed = clock
        self._values = values
        peak = 1.4 * (board.flashes and board.motion)
        return np.asarray(np.clip(peak * np.fmax(0, 1 - (clock - self._began) / DURATION), 0, 1))
