"""Baird's example, and the deadly triad (Sutton and Barto, sections 11.2, 11.3 and 11.7).

Every reward is 0, so every true value is 0. The behaviour policy goes to any of the seven states
with equal chance, and the target policy always goes to the seventh. A step is one sweep: the
expected update, averaged over the states as the behaviour policy visits them.
"""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from playground.agents.parts.settings import ALPHA
from playground.approximation.models import rms
from playground.core.arrays import Floats
from playground.core.parameters import Parameter, Settings, resolve
from playground.core.tasks import TaskGroup, raise_if_cancelled
from playground.labs.history import History
from playground.runs.algorithm import FOREVER, Algorithm, Diverged, StepRecord
from playground.worlds.graph import numbered_world
from playground.worlds.table import build_table
from playground.worlds.world import World

STATES, GAMMA = 7, 0.99
# The first six states are worth 2 w_i + w_8, and the seventh w_7 + 2 w_8.
FEATURES = np.column_stack([np.diag([2.0] * 6 + [1.0]), [1.0] * 6 + [2.0]])
FIRST_WEIGHTS = np.array([1.0, 1, 1, 1, 1, 1, 10, 1])
BEHAVIOUR, TARGET = np.full(STATES, 1 / STATES), np.eye(STATES)[-1]  # where each policy goes
RUNAWAY = 1e6
BOOK_STEPS = {"alpha": 0.01, "beta": 0.05}


def _switch(name: str, label: str, default: str, text: str) -> Parameter:
    return Parameter(name, label, default, text, choices=("on", "off"), live=False)


TRIAD = (
    _switch("approximation", "Approximation", "on", "Off gives each state a value of its own"),
    _switch("bootstrapping", "Bootstrapping", "on", "Off uses the true return as the target"),
    _switch("off_policy", "Off-policy", "on", "Off evaluates the behaviour policy itself"),
)
PARAMETERS = (
    *TRIAD,
    _switch("tdc", "Gradient correction", "off", "TDC follows a true gradient, so it is stable"),
    replace(ALPHA, default=0.5, high=0.5, step=0.005),
    Parameter(
        "beta", "Second step size", 0.5, "For TDC's estimate of the error", 0, 0.5,
        symbol="β", only_with=("tdc", "on"),
    ),
)  # fmt: skip


def parameters(chosen: Mapping[str, object]) -> list[Parameter]:
    """Return the parameters, with the book's step sizes when all three switches are on.

    The other cases would barely move with such small steps.
    """
    if all(switch.value_in(chosen) == "on" for switch in TRIAD):
        return [replace(p, default=BOOK_STEPS.get(p.name, p.default)) for p in PARAMETERS]
    return list(PARAMETERS)


class BairdSweep(NamedTuple):
    """The operands of one sweep: change = alpha x (push - correction), for each weight."""

    old: Floats  # per state, like `errors`
    target: float  # the same in every state
    errors: Floats
    alpha: float
    push: Floats  # the mean over the states of error x feature
    correction: Floats  # TDC's, or zeros
    change: Floats


class BairdState(NamedTuple):
    """The state of the lab: everything in it that changes."""

    settings: Settings
    weights: Floats
    helper: Floats  # TDC's second weights, which estimate each state's error
    history: History  # rows of the error, then the weights
    steps: int = 0
    latest: BairdSweep | None = None


@cache
def baird_world() -> World:
    """Return Baird's world, where dashed goes to one of six states and solid to the seventh."""
    outcomes = np.arange(STATES**2)
    next_state = outcomes % STATES
    pairs = outcomes // STATES * 2 + (next_state == STATES - 1)
    nothing = np.zeros(len(outcomes))
    table = build_table(
        np.full(STATES, 2), pairs, nothing + 1, next_state, nothing, nothing > 0, BEHAVIOUR
    )
    description = "Baird's example: seven states share eight weights, and every reward is 0."
    return numbered_world(
        table, name="The deadly triad", description=description, gamma=GAMMA, max_steps=1
    )


def weight_name(index: int) -> str:
    """Return a weight's name as the book writes it, such as w₁."""
    return "w" + "₁₂₃₄₅₆₇₈"[index]


class Baird(Algorithm[BairdState]):
    """The lab that sweeps Baird's example, with each part of the deadly triad on or off."""

    round_name = "Sweep"

    def __init__(self, chosen: Mapping[str, object]) -> None:
        super().__init__()
        self.world = baird_world()
        settings = resolve(parameters(chosen), chosen)
        shared = settings["approximation"] == "on"
        self.features = FEATURES if shared else np.eye(STATES)
        self.goes_to = TARGET if settings["off_policy"] == "on" else BEHAVIOUR
        self.discount = GAMMA if settings["bootstrapping"] == "on" else 0.0
        weights = FIRST_WEIGHTS.copy() if shared else FEATURES @ FIRST_WEIGHTS
        history = History(np.append(rms(self.features @ weights), weights))
        self.state = BairdState(settings, weights, np.zeros_like(weights), history)

    @property
    def steps(self) -> int:
        return self.state.steps

    @property
    def rounds(self) -> int:
        return self.state.steps

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def latest_step(self) -> StepRecord:
        """The first state's part in the latest sweep, which updates every state."""
        sweep = self.state.latest
        assert sweep
        return StepRecord(
            0, old=float(sweep.old[0]), target=sweep.target, new=float(self.values[0])
        )

    @property
    def values(self) -> Floats:
        return self.features @ self.state.weights

    @property
    def error(self) -> float:
        return rms(self.values)

    @property
    def diverged(self) -> bool:
        return bool(np.abs(self.state.weights).max() > RUNAWAY)

    def advance(
        self, steps: int, rounds: int = FOREVER, tasks: TaskGroup | None = None, **stop: Any
    ) -> None:
        for _ in range(min(steps, rounds - self.rounds)):
            if self.diverged:
                break
            self._sweep()
            if self.state.history.wants(self.steps):
                self.state.history.add(np.append(self.error, self.state.weights))
        if self.diverged:
            cure = "Turn one of the three switches off, or turn TDC on"
            if self.settings["tdc"] == "on":
                cure = "Lower alpha or raise beta, and start again"
            raise Diverged(
                f"the weights passed a million at sweep {self.steps:,}, though every true value is "
                f"0: each update raised its own target more than it closed the gap. {cure}"
            )

    def _sweep(self) -> None:
        settings, weights, helper, history, steps, _ = self.state
        features = self.features
        alpha = settings["alpha"]
        old = self.values
        target = self.discount * float(self.goes_to @ old)
        errors = target - old
        push = errors @ features / STATES
        correction = np.zeros(len(weights))
        if settings["tdc"] == "on":
            expected = features @ helper
            correction = self.discount * expected.mean() * (self.goes_to @ features)
            helper = helper + settings["beta"] * (errors - expected) @ features / STATES
        sweep = BairdSweep(
            old, target, errors, alpha, push, correction, alpha * (push - correction)
        )
        self.state = BairdState(settings, weights + sweep.change, helper, history, steps + 1, sweep)

    def tune(self, settings: Settings) -> None:
        self._become(self.state._replace(settings=self.settings | settings))


class TriadOutcome(NamedTuple):
    """The result of running one setting of the three switches."""

    switches: Settings
    verdict: Literal["converges", "stays bounded", "diverges"]
    sweeps: int
    error: float


def outcomes(tdc: str = "off") -> list[TriadOutcome]:
    """Run all eight settings of the triad with their default steps, which takes some seconds."""
    names = [switch.name for switch in TRIAD]
    corners = itertools.product(("on", "off"), repeat=len(TRIAD))
    return [_outcome(dict(zip(names, corner, strict=True)), tdc) for corner in corners]


def _outcome(switches: Settings, tdc: str) -> TriadOutcome:
    lab = Baird(switches | {"tdc": tdc})
    try:
        while lab.steps < 20_000 and lab.error > 0.01:
            raise_if_cancelled()
            lab.advance(10)
    except Diverged:
        return TriadOutcome(switches, "diverges", lab.steps, lab.error)
    verdict: Any = "stays bounded" if lab.error > 0.01 else "converges"
    return TriadOutcome(switches, verdict, lab.steps, lab.error)
