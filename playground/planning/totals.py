"""A fixed policy's total reward with gamma 1, where it may circle for ever."""

from typing import Literal

import numpy as np

from playground.arrays import Bools, Floats, Ints
from playground.errors import PlaygroundError
from playground.planning.chains import Chain, Equations, loops
from playground.planning.paths import steps_to

REASONS = {
    "above": "are unbounded above: a loop earns reward for ever",
    "below": "are unbounded below: there is no way to stop paying",
    "oscillating": "oscillate: the total on the best loop swings up and down for ever",
}


class NoFiniteSolution(PlaygroundError):
    """With gamma 1, `state` has no finite value."""

    def __init__(self, kind: Literal["above", "below", "oscillating"], state: int) -> None:
        super().__init__(kind, state)
        self.kind, self.state = kind, state

    def __str__(self) -> str:
        return self.naming("")

    def naming(self, state_name: str) -> str:
        """The message, pointing to the state by the name that users know."""
        place = f" (see state {state_name})" if state_name else ""
        return f"With gamma 1 the values {REASONS[self.kind]}{place}. Use a gamma below 1."


def totals(chain: Chain) -> Floats:
    """Each state's expected total: infinite where it drifts, nan where it has no limit."""
    labels = loops(chain)
    circling = labels >= 0
    middle, swings = loop_totals(chain, labels)
    worth = np.where(swings, np.nan, middle)
    reward = np.where(circling, np.where(np.isfinite(worth), worth, 0.0), chain.reward)
    values = Equations(chain.stopped_at(circling), 1.0).solve(reward)
    for kind, states in (
        (np.inf, worth == np.inf),
        (-np.inf, worth == -np.inf),
        (np.nan, np.isnan(worth)),
    ):
        with np.errstate(invalid="ignore"):
            values[steps_to(states, chain.source, chain.target) >= 0] += kind
    return values


def loop_totals(chain: Chain, labels: Ints) -> tuple[Floats, Bools]:
    """For states on `loops`: the total in the long run, and whether it only swings about that.

    A loop is cut into laps, each from its first state back to that state.
    """
    size = len(labels)
    paying = (labels >= 0) & np.isin(labels, labels[chain.reward != 0])
    if not paying.any():
        return np.zeros(size), paying
    _, firsts, which = np.unique(labels, return_index=True, return_inverse=True)
    home = firsts[which]
    chain = chain.stopped_at(~paying)
    laps = chain._replace(
        target=np.where(chain.target == home[chain.target], size - 1, chain.target)
    )
    until_home = Equations(laps, 1.0).solve
    reward = np.where(paying, chain.reward, 0.0)
    earned = until_home(reward)
    rounding = 1e-13 * until_home(np.abs(reward))[home]
    drifts = np.abs(earned[home]) > rounding
    middle = earned - until_home(earned)[home] / until_home(np.ones(size))[home]
    middle = np.where(drifts, np.copysign(np.inf, earned[home]), middle)
    # The total settles only if every beat of the loop's rhythm pays 0 on average. No fractions
    # but zeros cancel when weighted by the cosines of whole numbers, so one sum tests them all.
    uneven = np.abs(until_home(reward * np.cos(_beats(chain, home)))[home]) > rounding
    return np.where(paying, middle, 0.0), paying & uneven & ~drifts


def _beats(chain: Chain, home: Ints) -> Ints:
    """Each state's place in its loop's period: all 0 in a loop that has no fixed rhythm."""
    steps = steps_to(home == np.arange(len(home)), chain.source, chain.target)
    period = np.zeros(len(home), np.int64)
    np.gcd.at(period, home[chain.source], steps[chain.target] + 1 - steps[chain.source])
    return steps % np.maximum(period[home], 1)
