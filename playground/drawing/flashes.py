"""The flash of a value that has just changed."""

from collections.abc import Hashable

import numpy as np

from playground.core.arrays import Floats

DURATION = 0.7  # seconds; a value does not flash again until its last flash is over
CALM = 0.15  # seconds; changes that follow each other faster than this do not flash


class Flashes:
    """A record of when each value on screen changed. A fast run has no flashes."""

    def __init__(self) -> None:
        self._subject: Hashable = None
        self._values: Floats = np.zeros(0)
        self._began: Floats = np.zeros(0)
        self._changed = -np.inf  # when any value last did

    def strengths(self, subject: Hashable, values: Floats, clock: float) -> Floats:
        """Return how brightly each value flashes now, from 0 to 1.

        The `subject` stands for what the values are of. A new one starts with no flashes.
        """
        if subject != self._subject or values.shape != self._values.shape:
            self._subject, self._began = subject, np.full(values.shape, -np.inf)
        elif (changed := ~np.isclose(values, self._values, 1e-9, 0, equal_nan=True)).any():
            if clock - self._changed >= CALM:
                self._began[changed & (clock - self._began >= DURATION)] = clock
            self._changed = clock
        self._values = values
        return np.asarray(np.clip(1.4 * (1 - (clock - self._began) / DURATION), 0, 1))
