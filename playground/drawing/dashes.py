"""Cutting a line into dashes."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

LONGEST = 1500  # beyond this the dashes grow, since a ragged line would have thousands


@lru_cache(64)
def dashes(points: bytes, lengths: tuple[float, ...]) -> list[list[list[float]]]:
    """`points` are pairs of floats, as bytes so that they can be a key. Dash and gap alternate."""
    path = np.frombuffer(points).reshape(-1, 2)
    ways = np.diff(path, axis=0)
    along = np.append(0, np.hypot(*ways.T).cumsum())
    stretch = max(1.0, along[-1] / LONGEST)
    repeats = int(along[-1] / stretch / sum(lengths)) + 1
    cuts = np.append(0, np.tile(lengths, repeats).cumsum() * stretch)
    bends = np.abs(np.diff(np.arctan2(*ways.T))) > 0.02
    stops = np.union1d(along[[True, *bends, True]], cuts[cuts < along[-1]])
    spots = np.column_stack([np.interp(stops, along, path[:, axis]) for axis in (0, 1)]).tolist()
    ends = list(pairwise(stops.searchsorted(cuts).tolist()))[::2]
    return [spots[start : end + 1] for start, end in ends if start + 1 < len(spots)]
