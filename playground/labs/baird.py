"""Baird's example, and the deadly triad (Sutton and Barto, sections 11.2, 11.3 and 11.7).

Every reward is 0, so every true value is 0. The behaviour policy goes to any of the seven states
with equal chance, and the target policy always goes to the seventh. A step is one sweep: the
expected update, averaged over the states as the behaviour policy visits them. With `sampled` on, a
step is instead one move from a random state, weighted by its importance sampling ratio.
"""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.parts.settings import ALPHA
from playground.approximation.models import rms
from playground.core.arrays import Floats
from playground.core.measures import Measure
from playground.core.parameters import Parameter, Settings, resolve
from playground.core.tasks import TaskGroup, raise_if_cancelled
from playground.labs.history import History
from playground.runs.algorithm import FOREVER, Algorithm, Diverged, StepRecord
from playground.runs.settings import SEED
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
    _switch("tdc", "Gradient correction", "off", "TDC follows a true gradient on average"),
    replace(ALPHA, default=0.5, high=0.5, step=0.005),
    Parameter(
        "beta", "Second step size", 0.5, "For TDC's estimate of the error", 0, 0.5,
        symbol="β", only_with=("tdc", "on"),
    ),
    _switch("sampled", "Sampled moves", "off", "On learns from one random move at a time"),
    replace(SEED, only_with=("sampled", "on")),
)  # fmt: skip


def parameters(chosen: Mapping[str, object]) -> list[Parameter]:
    """Return the parameters, with the book's step sizes when all three switches are on.

    The other cases would barely move with such small steps, but sampled moves need them.
    """
    if all(switch.value_in(chosen) == "on" for switch in TRIAD) or chosen.get("sampled") == "on":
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
    state: int = 0  # that a sampled move began in
    ratio: float = 1.0  # of that move


class BairdState(NamedTuple):
    """The state of the lab: everything in it that changes."""

    settings: Settings
    weights: Floats
    second_weights: Floats  # TDC's, which estimate each state's error
    history: History  # rows of the error, then the weights
    rng: Generator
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

    def __init__(self, chosen: Mapping[str, object], index: int = 0) -> None:
        super().__init__()
        self.world = baird_world()
        settings = resolve(parameters(chosen), chosen)
        shared = settings["approximation"] == "on"
        self.features = FEATURES if shared else np.eye(STATES)
        self.goes_to = TARGET if settings["off_policy"] == "on" else BEHAVIOUR
        self.discount = GAMMA if settings["bootstrapping"] == "on" else 0.0
        weights = FIRST_WEIGHTS.copy() if shared else FEATURES @ FIRST_WEIGHTS
        history = History(np.append(rms(self.features @ weights), weights))
        self.sampled = settings["sampled"] == "on"
        self.round_name = "Episode" if self.sampled else "Sweep"  # an episode is one move
        rng = np.random.default_rng([settings.get("seed", 0), index])
        self.state = BairdState(settings, weights, np.zeros_like(weights), history, rng)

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
        """The latest move, or the first state's part in a sweep, which updates every state."""
        sweep = self.state.latest
        assert sweep
        old, new = float(sweep.old[sweep.state]), float(self.values[sweep.state])
        return StepRecord(sweep.state, old=old, target=sweep.target, new=new)

    @property
    def values(self) -> Floats:
        return self.features @ self.state.weights

    @property
    def error(self) -> float:
        return rms(self.values)

    @property
    def bellman_error(self) -> float:
        """The RMS of the expected TD errors. Projecting them on these features changes nothing."""
        return rms(self.discount * float(self.goes_to @ self.values) - self.values)

    def weight(self, index: int) -> float:
        """Return one weight, counted from 0. A table has no eighth, which then counts as 0."""
        weights = self.state.weights
        return float(weights[index]) if index < len(weights) else 0.0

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
                f"the weights passed a million at {self.round_name.lower()} {self.steps:,}, though "
                "every true value is 0: each update raised its own target more than it closed "
                f"the gap. {cure}"
            )

    def _sweep(self) -> None:
        settings, weights, second_weights, history, rng, steps, _ = self.state
        features, alpha = self.features, settings["alpha"]
        state, ratio, shares, goes_to = 0, 1.0, np.ones(STATES), self.goes_to
        if self.sampled:  # one state then stands for all seven
            state, next_state = rng.integers(STATES, size=2).tolist()
            ratio = float(goes_to[next_state] / BEHAVIOUR[next_state])
            shares, goes_to = STATES * ratio * np.eye(STATES)[state], np.eye(STATES)[next_state]
        old = self.values
        target = self.discount * float(goes_to @ old)
        errors = target - old
        push = (shares * errors) @ features / STATES
        correction = np.zeros(len(weights))
        if settings["tdc"] == "on":
            expected = features @ second_weights
            correction = self.discount * (shares * expected).mean() * (goes_to @ features)
            second_weights = (
                second_weights
                + settings["beta"] * (shares * (errors - expected)) @ features / STATES
            )
        change = alpha * (push - correction)
        sweep = BairdSweep(old, target, errors, alpha, push, correction, change, state, ratio)
        self.state = BairdState(
            settings, weights + change, second_weights, history, rng, steps + 1, sweep
        )

    def tune(self, settings: Settings) -> None:
        self._become(self.state._replace(settings=self.settings | settings))


LAB_MEASURES = (
    Measure("bellman error", "RMS Bellman error", lambda lab: lab.bellman_error),
    *(Measure(f"w{k + 1}", weight_name(k), partial(Baird.weight, index=k)) for k in range(8)),
)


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
