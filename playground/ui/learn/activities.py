"""A learner or a planner at work, as the plain data that the Learn page shows."""

import copy
from collections.abc import Callable
from functools import partial

import numpy as np

from playground.agents.support.policy import epsilon_now
from playground.arrays import evenly
from playground.drawing import boards, theme
from playground.drawing.board import Board
from playground.drawing.boards import ERROR, EXACT, Q_VALUES, VALUES, VISITS
from playground.drawing.card import Card
from playground.drawing.chart import Chart, Guide, Series
from playground.drawing.curves import learning_chart
from playground.drawing.explain import planner_card, run_card
from playground.parameters import Parameter
from playground.planning.rollout import Rollout, roll_out
from playground.runs.evaluation import (
    ReferencePolicy,
    behaviour_policy,
    greedy_policy,
    reference_for,
)
from playground.runs.planned import Planned
from playground.runs.replay import greedy_replay
from playground.runs.run import Run
from playground.runs.settings import parameters_for
from playground.runs.tally import CUT
from playground.runs.timeline import Timeline
from playground.ui.learn.appraisal import Appraisal, Figure, Subject
from playground.wording import number
from playground.worlds.world import FiniteWorld

PLANNER_TITLES = {"value-iteration": "Value iteration", "policy-iteration": "Policy iteration"}
PLANNER_SUMMARIES = {
    "value-iteration": "Knows the world, and sweeps it, giving each state its best action's value.",
    "policy-iteration": "Knows the world. Evaluates a policy, improves it, and starts over.",
}


class Learning:
    lap = "Episode"

    def __init__(self, run: Run) -> None:
        self.run, self.timeline = run, Timeline(run)
        self.title, self.summary = run.agent.title, run.agent.summary
        self.parameters: list[Parameter] = parameters_for(run.world, run.agent, run.settings)
        self.views = [boards.COST, boards.ACTIONS, VISITS]
        self.appraisal = None
        if isinstance(run.world, FiniteWorld):
            self.views = [Q_VALUES, VALUES, VISITS, EXACT, ERROR]
            self.appraisal = Appraisal(run.world.table, run.settings["max_steps"])
        if run.agent.active_features:
            self.views.append(boards.SPREAD)
        self._has_falls = bool(run.state.tally.is_fall.any())

    def update(self) -> bool:
        key, gamma = (self.run.state.loop, self.run.settings), self.run.settings["gamma"]
        return bool(self.appraisal and self.appraisal.follow(key, gamma, self._freeze))

    def board(self, view: str) -> Board:
        return boards.run_board(self.run, view, self.appraisal.exact if self.appraisal else None)

    def card(self) -> Card:
        return run_card(self.run)

    def chart(self) -> Chart:
        return learning_chart(self.run, self.appraisal.best.value if self.appraisal else None)

    def figures(self) -> list[Figure]:
        run, memory = self.run, self.run.state.memory
        so_far = run.latest.total
        rows = [
            (
                f"Return, episode {max(1, run.laps + (run.place.time > 0)):,}",
                number(so_far),
                "Undiscounted, so far.",
            )
        ]
        if memory.decayed[0] != 1:
            rows.append(("ε after decay", number(epsilon_now(memory), 4), ""))
        if self._has_falls:
            rows.append(("Falls", f"{run.counts.falls:,}", "Into a cliff or a hole."))
        else:
            cut = f"{run.state.tally.curve[:, CUT].sum():,.0f}" + f" of {run.laps:,}" * bool(
                run.laps
            )
            rows.append(
                (
                    "Cut by the limit",
                    cut,
                    f"Episodes stopped at {run.settings['max_steps']:,} steps.",
                )
            )
        return rows + (self.appraisal.figures(2) if self.appraisal else [])

    def replay(self) -> Callable[[], Rollout]:
        return partial(greedy_replay, self.still())

    def still(self) -> Run:
        """A copy that holds still, for another thread."""
        twin = copy.copy(self.run)
        twin.restore(self.run.state)
        return twin

    def _freeze(self) -> Callable[[], Subject]:
        """Arrays are copied on the job's thread. If steps go on meanwhile, another job follows."""
        shared = copy.copy(self.run) if self.run.agent.compiles else self.still()

        def subject() -> Subject:
            shared.restore(shared.state)
            known = greedy_policy(shared), behaviour_policy(shared)
            policies = tuple(policy for policy in known if policy is not None)
            return Subject(reference_for(shared), shared.q, policies)

        return subject


class Planning:
    lap = "Sweep"
    views = (Q_VALUES, VALUES, EXACT, ERROR)

    def __init__(self, run: Planned, method: str) -> None:
        self.run, self.timeline, self.planner = run, Timeline(run), run.planner
        self.title, self.summary = PLANNER_TITLES[method], PLANNER_SUMMARIES[method]
        self.parameters = run.parameters
        self.appraisal = Appraisal(run.world.table, run.world.max_steps)

    def update(self) -> bool:
        key = self.planner.last, self.run.steps, self.planner.gamma
        return self.appraisal.follow(key, self.planner.gamma, self._freeze)

    def board(self, view: str) -> Board:
        return boards.planner_board(self.planner, self.run.world, view, self.appraisal.exact)

    def card(self) -> Card:
        return planner_card(self.planner, self.run.world)

    def chart(self) -> Chart:
        changes = np.array(self.planner.changes)
        sweeps = np.arange(self.run.laps + 1 - len(changes), self.run.laps + 1, dtype=float)
        empty = "Each finished sweep adds a point here."
        lines, zero = [Series(sweeps, changes)], [Guide(0, colour=theme.LINE)]
        return Chart("Largest change per sweep", lines, zero, "sweep", empty)

    def figures(self) -> list[Figure]:
        return [
            ("Now", self.planner.phase, ""),
            ("Sweeps finished", f"{self.run.laps:,}", "A sweep backs up every state once."),
            *self.appraisal.figures(1),
        ]

    def replay(self) -> Callable[[], Rollout]:
        frozen, world, rng = self._freeze(), self.run.world, np.random.default_rng(0)
        return lambda: roll_out(world.table, frozen().policies[0], world.max_steps, rng)

    def _freeze(self) -> Callable[[], Subject]:
        planner = self.planner
        reference = ReferencePolicy("the optimal policy", planner.gamma)

        def subject() -> Subject:
            policy = evenly(planner.greedy)
            return Subject(reference, planner.q.copy(), (policy,))

        return subject
