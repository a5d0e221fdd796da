"""A fixed policy's total reward, also with gamma 1 and loops that it never leaves."""

from typing import Literal

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.core.errors import PlaygroundError
from playground.solvers.backup import ROUNDING
from playground.solvers.chains import Chain, Equations, chain_of, loops
from playground.solvers.paths import steps_to
from playground.worlds.table import Table

NEARLY_ONE = 1 - 1e-10  # a gamma that ranks loops by their average reward

REASONS = {
    "above": "are unbounded above: a loop earns reward for ever",
    "below": "are unbounded below: there is no way to stop paying",
    "oscillating": "oscillate: the total on the best loop swings up and down for ever",
}


class NoFiniteSolution(PlaygroundError):
    """An error for a table in which, with gamma 1, `state` has no finite value."""

    def __init__(self, kind: Literal["above", "below", "oscillating"], state: int) -> None:
        super().__init__(kind, state)
        self.kind, self.state = kind, state

    def __str__(self) -> str:
        return self.naming("")

    def naming(self, state_name: str) -> str:
        """Return the message, pointing to the state by the name that users know."""
        place = f" (see state {state_name})" if state_name else ""
        return f"With gamma 1 the values {REASONS[self.kind]}{place}. Use a gamma below 1."


def policy_values(table: Table, gamma: float, policy: Floats | Ints) -> Floats:
    """Return a policy's value in each state.

    With gamma 1, a value is infinite where the total drifts and nan where it has no limit.
    """
    chain = chain_of(table, policy)
    values = _totals(chain) if gamma == 1 else Equations(chain, gamma).solve(chain.reward)
    return values[:-1]


def _totals(chain: Chain) -> Floats:
    labels = loops(chain)
    middle, swings = loop_totals(chain, labels)
    worth = np.where(swings, np.nan, middle)
    beyond = np.zeros(len(labels))
    with np.errstate(invalid="ignore"):
        for kind in (np.inf, -np.inf, np.nan):
            found = np.isclose(worth, kind, equal_nan=True)
            beyond[steps_to(found, chain.source, chain.target) >= 0] += kind
    reward = np.where(beyond != 0, 0.0, np.where(labels >= 0, worth, chain.reward))
    return Equations(chain.stopped_at((labels >= 0) | (beyond != 0)), 1.0).solve(reward) + beyond


def loop_totals(chain: Chain, labels: Ints) -> tuple[Floats, Bools]:
    """Return, for states on `loops`, the long-run total and whether it only swings about that."""
    middle, swings = plain_drift(chain, labels), np.zeros(len(labels), np.bool_)
    undecided = _paying(chain, labels) & (middle == 0)
    if undecided.any():
        by_excursions = _excursion_totals(chain.stopped_at(~undecided), labels, undecided)
        middle[undecided], swings[undecided] = (found[undecided] for found in by_excursions)
    return middle, swings


def plain_drift(chain: Chain, labels: Ints) -> Floats:
    """Return ±inf for each loop whose discounted values have one sign, as most do."""
    drift, paying = np.zeros(len(labels)), _paying(chain, labels)
    if paying.any():
        discounted = Equations(chain.stopped_at(~paying), NEARLY_ONE).solve(chain.reward)
        margin = np.abs(chain.reward[paying]).max()
        for sign in (1, -1):
            drift[paying & ~np.isin(labels, labels[sign * discounted <= margin])] = sign * np.inf
    return drift


def _paying(chain: Chain, labels: Ints) -> Bools:
    return (labels >= 0) & np.isin(labels, labels[chain.reward != 0])


@np.errstate(all="ignore")
def _excursion_totals(chain: Chain, labels: Ints, circling: Bools) -> tuple[Floats, Bools]:
    """Work out `loop_totals` from the excursions between visits to each loop's first state."""
    _, firsts, which = np.unique(labels, return_index=True, return_inverse=True)
    home, end = firsts[which], len(labels) - 1
    excursions = chain._replace(
        target=np.where(chain.target == home[chain.target], end, chain.target)
    )
    until_home = Equations(excursions, 1.0).solve

    def per_excursion(amount: Floats) -> Floats:
        return until_home(np.where(circling, amount, 0.0))[home]

    earned = until_home(np.where(circling, chain.reward, 0.0))
    rounding = 10 * ROUNDING * per_excursion(np.abs(chain.reward))
    drifts = np.abs(earned[home]) > rounding
    middle = earned - per_excursion(earned) / per_excursion(np.ones(len(labels)))
    # The total settles only if every phase of the loop's period pays 0 on average. No fractions
    # but zeros cancel when weighted by the cosines of whole numbers, so one sum tests them all.
    uneven = np.abs(per_excursion(chain.reward * np.cos(_phases(chain, home)))) > rounding
    return np.where(drifts, np.copysign(np.inf, earned[home]), middle), uneven & ~drifts


def _phases(chain: Chain, home: Ints) -> Ints:
    """Return each state's phase in its loop's period, which is 0 throughout an aperiodic loop."""
    steps = steps_to(home == np.arange(len(home)), chain.source, chain.target)
    period = np.zeros(len(home), np.int64)
    np.gcd.at(period, home[chain.source], steps[chain.target] + 1 - steps[chain.source])
    return steps % np.maximum(period[home], 1)
