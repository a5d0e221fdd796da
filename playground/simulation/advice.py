"""Judges a finished run for `train`, and offers a remedy that has been tried and works."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from playground.agents.deep.parts import SCHEDULE
from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings
from playground.core.tasks import raise_if_cancelled
from playground.presenters.data import Verdict
from playground.runs.evaluation import stalling_cause
from playground.runs.metrics import Evaluator, Metrics, policies_of
from playground.runs.run import Run
from playground.runs.settings import EPISODES
from playground.simulation.registry import DEFAULT_AGENT, learner
from playground.simulation.simulation import Simulation
from playground.simulation.suggestions import suggested_episodes

MOST_OUTCOMES = 100_000  # of a table that is solved for a report
TRIAL_UPDATES = 4_000_000  # after which a remedy is given up, so that nobody waits long for advice
TUNING = (
    *("alpha", "alpha_v", "step_weight", "log_barrier"),
    *("epsilon", "epsilon_decay", "initial_q", "temperature", "bonus"),
)


class Report(NamedTuple):
    """A report on how good a run's policy is, and what to do about it."""

    verdict: Verdict
    share: float | None = None  # None unless the policy is judged, and the choice of action matters
    advice: str = ""  # empty unless the policy is far from the best


class Remedy(NamedTuple):
    """A set of flags to add to a command, and what to call them."""

    words: str
    episodes: int
    settings: Settings
    agent: str | None = None

    def __str__(self) -> str:
        given = ({"agent": self.agent} if self.agent else {}) | self.settings
        flags = [f"--{name.replace('_', '-')} {value}" for name, value in given.items()]
        return f"{self.words} ({' '.join([*flags, f'--episodes {self.episodes}'])})"


def report_on(run: Run, start: Simulation) -> Report:
    """Judge a run. Remedies are tried on `start`, the simulation that it began as."""
    presenter, world = learner(run.agent).presenter(run), run.world
    if not (world.finite and presenter.measurable):
        tries = presenter.tries()() if presenter.judged_by_tries else None
        return Report(presenter.verdict(Metrics(evaluation=tries)))
    if world.outcome_count > MOST_OUTCOMES:
        reason = (
            f"The level has over {MOST_OUTCOMES:,} outcomes, which take too long to solve here."
        )
        return Report(Verdict("Not judged.", reason))
    evaluator, policies = Evaluator(world.finite, run.settings["max_steps"]), policies_of(run)
    metrics = evaluator.for_verdict(policies)
    advice = []
    if metrics.judgement and (shortfall := metrics.judgement.shortfall):
        advice = [f"The {policies.kind} policy is far from the best: it {shortfall}."]
        advice += [
            stalling_cause(run),
            _short_of_schedule(run),
            _working_remedy(run, start, evaluator),
        ]
    verdict, share = presenter.verdict(metrics), evaluator.share(policies)
    return Report(verdict, share, " ".join(filter(None, advice)))


def _short_of_schedule(run: Run) -> str:
    """Return a sentence if the run has stopped before the end of its agent's schedule."""
    if run.steps >= (length := run.settings.get(SCHEDULE.name, 0)):
        return ""
    return f"It has taken only {run.steps:,} of the {length:,} steps of its {SCHEDULE.flag}."


def _working_remedy(run: Run, start: Simulation, evaluator: Evaluator) -> str:
    """Return the first remedy after which the same seed is no longer far from the best."""
    for remedy in _remedies(run, start):
        try:
            trial = start.restarted(remedy.agent, **remedy.settings).algorithm
            assert isinstance(trial, Run)
            if not _finishes(trial, remedy.episodes):
                continue
        except PlaygroundError:  # it diverged
            continue
        judgement = evaluator.judgement(policies_of(trial))
        if judgement and not judgement.shortfall:
            return f"Try {remedy}. A new run with this seed then does well."
    return ""


def _remedies(run: Run, start: Simulation) -> Iterator[Remedy]:
    """Yield the usual remedies, the plainest first. Only those that are quick to try are given."""
    settings, more = run.settings, min(10 * max(run.rounds, 50), int(EPISODES.high))
    if run.compiles and not (run.agent.fit or run.agent.warm_up):
        yield Remedy("more episodes", more, {})
        usual = suggested_episodes(start.world, start.method)
        if changed := _changed_from_usual(start):
            yield Remedy("the usual settings", max(usual, run.rounds), changed)
        if usual > more:
            yield Remedy("more episodes", more := usual, {})
        if "epsilon" in settings:
            decay = round(1 - 10.0 ** -math.floor(math.log10(more / 5)), 9)
            yield Remedy("more exploring at first", more, {"epsilon": 1, "epsilon_decay": decay})
        if isinstance(alpha := settings.get("alpha"), float) and alpha:
            yield Remedy("a smaller step size", more, {"alpha": float(f"{alpha / 5:.2g}")})
        if isinstance(alpha, float) and alpha <= 0.2:
            yield Remedy("a larger step size", more, {"alpha": float(f"{5 * alpha or 0.1:.2g}")})
    if run.agent.name != DEFAULT_AGENT and run.compiles:
        other = start.restarted(DEFAULT_AGENT)
        if start.chosen.keys() <= other.settings.keys():  # else it would refuse a flag
            episodes = max(run.rounds, suggested_episodes(other.world, other.method))
            yield Remedy("Q-learning", episodes, _changed_from_usual(other), DEFAULT_AGENT)


def _changed_from_usual(start: Simulation) -> Settings:
    """Return the usual values of the step size and the other numbers by which the agent learns."""
    kept = {name: value for name, value in start.chosen.items() if name not in TUNING}
    usual = Simulation(start.world, start.method.name, **kept).settings
    return {k: v for k, v in usual.items() if k in TUNING and v != start.settings[k]}


def _finishes(trial: Run, episodes: int) -> bool:
    """Train for so many episodes, and return whether they took few enough steps."""
    trial.advance(15_000, episodes)  # a trial that is as short as this is not worth compiling
    weights = 10 if trial.agent.active_features else 1
    most = TRIAL_UPDATES // (weights + trial.settings.get("planning_steps", 0))
    while trial.rounds < episodes and trial.steps < most:
        raise_if_cancelled()
        trial.compile()
        trial.advance(100_000, episodes)
    return trial.rounds == episodes
