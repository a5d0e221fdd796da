"""This module makes code that fixes its own seed draw other numbers in each of the checker's runs.

Otherwise a hundred runs would tell no more of how it explores than one does. Within a run, one seed
still gives one sequence, so seeding at every step remains the mistake that it is.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

_shift: ContextVar[int | None] = ContextVar("shift", default=None)  # None outside a run


def _shifted(seed: Any) -> Any:
    if (shift := _shift.get()) is None or not isinstance(seed, int | None):
        return seed
    return random.getrandbits(32) if seed is None else (seed + shift) % 2**32


def _stand_in(original: Any) -> Any:
    """Return a function or a class like the original, but for the seed that it is given."""
    if not isinstance(original, type):
        return lambda seed=None, *rest, **named: original(_shifted(seed), *rest, **named)

    class AcceptsTheOriginal(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, original)

    def start(self: Any, seed: Any = None, **named: Any) -> None:
        seed = named.pop("entropy", seed)  # as SeedSequence calls it
        original.__init__(self, _shifted(seed), **named)  # type: ignore[misc]

    return AcceptsTheOriginal(original.__name__, (original,), {"__init__": start})


STAND_INS = [
    (module, name, _stand_in(getattr(module, name)))
    for module, names in (
        (random, "seed Random"),
        (np.random, "seed RandomState default_rng SeedSequence"),  # Gymnasium uses the last.
    )
    for name in names.split()
]


@contextmanager
def shifting_seeds(run: int) -> Iterator[None]:
    """Shift the seeds that this thread gives to `random` and NumPy, by the number of a run."""
    originals = [(module, name, getattr(module, name)) for module, name, _ in STAND_INS]
    token = _shift.set(run * 1_000_003)
    try:
        for replacement in STAND_INS:
            setattr(*replacement)
        yield
    finally:
        _shift.reset(token)
        for original in originals:
            setattr(*original)
