"""An iterative solver for a chain's equations, where a factorisation would fill in.

The factors of a grid stay sparse, because a few states cut it in two. Those of a chain whose moves
lead anywhere take memory that grows with the square of its states. But such a chain mixes in a few
steps, so an iterative method needs only some dozens of products with its matrix.
"""

from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.tasks import raise_if_cancelled
from playground.solvers.backup import ROUNDING

FEW = 500  # states or moves, which can fill in only a small part of the factors
WIDE = 4  # times the side of a square grid with as many states
HUB = 30  # times the mean number of moves into and out of a state
REDUCTION = 1e-8  # of the residual, in one round


class NoConvergence(Exception):
    """The iteration did not reach the solution."""


def fills_in(size: int, source: Ints, target: Ints) -> bool:
    """Return whether these moves link states so widely that factors would be nearly dense.

    They do if, however the states are numbered, long moves come in many lengths. A grid's moves
    are short, or like the wind's of a few lengths.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    def wide(one: Ints, other: Ints) -> bool:
        lengths = np.abs(one - other)
        return len(np.unique(lengths[lengths > WIDE * size**0.5])) > FEW

    if size <= FEW or not wide(source, target):
        return False
    # A hub, such as the start that every fall leads back to, fills in only one row and column.
    degree = np.bincount(source, minlength=size) + np.bincount(target, minlength=size)
    hub = degree > HUB * max(1, degree.mean())
    ordinary = ~(hub[source] | hub[target])
    source, target = source[ordinary], target[ordinary]
    branches = len(source) - np.count_nonzero(np.bincount(source))  # with none, nothing fills in
    if branches <= FEW or not wide(source, target):
        return False
    links = csr_array((np.ones(len(source), np.bool_), (source, target)), shape=(size, size))
    place = np.argsort(reverse_cuthill_mckee(links))
    return wide(place[source], place[target])


def iterate(moves: Any, paid: Floats) -> Floats:
    """Solve v = paid + moves @ v, until each equation holds but for its own rounding.

    Each round corrects only the equations that do not, so that tiny values get their digits too.
    """
    values, residual, iterations = np.zeros(len(paid)), paid, 2 * len(paid)
    while largest := np.abs(residual).max():
        correction, used = _bicgstab(moves, residual / largest, iterations)
        values += largest * correction
        iterations -= used
        residual = paid + moves @ values - values
        terms = np.abs(paid) + moves @ np.abs(values) + np.abs(values)
        residual[np.abs(residual) <= ROUNDING * terms + np.finfo(float).tiny] = 0.0
    return values


@np.errstate(all="ignore")
def _bicgstab(moves: Any, paid: Floats, most: int) -> tuple[Floats, int]:
    """Return a rough solution by BiCGSTAB (van der Vorst, 1992), and the iterations that it took.

    SciPy's takes `paid` for the shadow vector, and so breaks down where few states pay.
    """
    shadow = np.random.default_rng(0).random(len(paid))
    values, residual, direction = np.zeros(len(paid)), paid.copy(), paid
    rho = _dot(shadow, residual)
    for iteration in range(1, most + 1):
        raise_if_cancelled()
        along = direction - moves @ direction
        alpha = rho / _dot(shadow, along)
        values += alpha * direction
        residual -= alpha * along
        if (largest := np.abs(residual).max()) <= REDUCTION:
            return values, iteration
        if not np.isfinite(largest):
            break
        across = residual - moves @ residual
        omega = _dot(across, residual) / _dot(across, across)
        values += omega * residual
        residual -= omega * across
        before, rho = rho, _dot(shadow, residual)
        direction = residual + (rho / before) * (alpha / omega) * (direction - omega * along)
    raise NoConvergence


def _dot(one: Floats, other: Floats) -> Any:
    """Return the dot product without BLAS, whose sums depend on its number of threads."""
    return np.einsum("i,i", one, other)
