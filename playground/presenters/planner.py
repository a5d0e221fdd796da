"""A planner's sweeps, for people."""

import copy
from collections.abc import Callable

import numpy as np

from playground.agents.memory import NONE
from playground.arrays import evenly
from playground.planning.planners import Backup
from playground.planning.rollout import Rollout, roll_out
from playground.presenters import boards
from playground.presenters.data import (
    Arrows,
    Board,
    Card,
    Chart,
    Figure,
    Guide,
    Light,
    Rows,
    Series,
    Verdict,
)
from playground.presenters.presenter import Presenter
from playground.presenters.roles import Role
from playground.presenters.sums import as_shown, bracketed, change_row, decimals_for, equals
from playground.presenters.verdicts import exact_figures, policy_verdict
from playground.runs.evaluation import ReferencePolicy
from playground.runs.metrics import Metrics, Policies
from playground.runs.planned import Planned
from playground.wording import counted, number

MOST_TERMS = 3


class PlannerPresenter(Presenter):
    views = (boards.Q_VALUES, boards.VALUES, boards.EXACT, boards.ERROR)
    measurable = True

    def __init__(self, planned: Planned) -> None:
        self.planned = planned
        self.world = planned.world

    def board(self, view: str, metrics: Metrics) -> Board:
        planner, counts = self.planned.state, self.world.action_counts
        values, q = boards.unchanging(planner.values), boards.unchanging(planner.q)
        arrows = Arrows(planner.ranking, counts)
        board = Board(values, q, boards.scale_of(values, q, counts), arrows)
        board = boards.viewed(board, view, metrics.accuracy)
        if view in (boards.Q_VALUES, boards.VALUES) and (backup := planner.last):
            board.lights = [
                Light(backup.state, action, Role.OLD) for action in (NONE, backup.action)
            ]
            used = (outcome for outcome in backup.outcomes[:50] if not outcome.terminated)
            board.lights += [Light(outcome.next_state, NONE, Role.FUTURE) for outcome in used]
        return board

    def card(self) -> Card:
        planner = self.planned.state
        backup = planner.last
        maximises = backup.maximised if backup else planner.improving
        rule = f"{{V(s)}} ← {'max over a of ' if maximises else ''}Σ p [ r + γ <V(s′)> ]"
        if backup is None:
            return Card(
                "Press Run or Step, and each backup appears here.", rule, title="This backup"
            )
        names, d = self.world.action_names(backup.state), decimals_for(backup.new, backup.old)
        shown = [number(value, d) for value in backup.action_values]
        ties = [
            name
            for name, value in zip(names, backup.action_values, strict=True)
            if value == backup.new
        ]
        choice = f"the {'best' if maximises else 'policy’s'} action is {names[backup.action]}"
        if maximises and len(ties) > 1:
            choice = (
                f"{' and '.join(ties) if len(ties) == 2 else f'{len(ties)} actions'} tie for best"
            )
        others = ", ".join(f"{name} {value}" for name, value in zip(names[:8], shown, strict=False))
        rows = [*_terms(backup, names[backup.action], d), change_row(backup.old, backup.new)]
        sentence = f"In {self.world.place_name(backup.state)}, {choice}."
        return Card(sentence, rule, rows, planner.note or f"All actions: {others}", "This backup")

    def chart(self, metrics: Metrics) -> Chart:
        empty, zero = "Each finished sweep adds a point here.", [Guide(0, colour=Role.LINE)]
        return Chart("Largest change per sweep", [self._changes()], zero, "sweep", empty)

    def verdict(self, metrics: Metrics) -> Verdict:
        planner = self.planned.state
        after = f"After {counted(planner.sweeps, 'sweep')}" if planner.sweeps else "So far"
        if planner.converged:
            return Verdict(
                "Converged.", "Every value is the true one, and every arrow is a best action."
            )
        if not planner.backups:
            return Verdict(
                "Ready.", "It knows the rules, and starts every value at 0. Press Run or Step."
            )
        verdict = policy_verdict(self.world, metrics, after, self.world.max_steps)
        if metrics.performance and metrics.performance.is_optimal:
            return verdict._replace(reason="Its values are still moving toward the true ones.")
        return verdict

    def figures(self, metrics: Metrics) -> list[Figure]:
        return [
            Figure("Now", self.planned.state.phase),
            Figure("Sweeps finished", f"{self.planned.rounds:,}"),
            *exact_figures(self.world, metrics, explores=False),
        ]

    def policies(self) -> Callable[[], Policies]:
        shared = copy.copy(self.planned.state)

        def policies() -> Policies:
            planner = shared.copy()
            reference = ReferencePolicy("the optimal policy", planner.gamma)
            return Policies(reference, planner.q, evenly(planner.greedy))

        return policies

    def greedy_route(self) -> Callable[[], Rollout]:
        policy, rng = evenly(self.planned.state.greedy), np.random.default_rng(0)
        return lambda: roll_out(self.world.table, policy, self.world.max_steps, rng)

    def _changes(self) -> Series:
        changes, last = np.array(self.planned.state.changes), self.planned.rounds
        return Series(np.arange(last + 1 - len(changes), last + 1, dtype=float), changes)


def _terms(backup: Backup, name: str, d: int) -> Rows:
    rows: Rows = []
    by_hand, gamma = 0.0, number(backup.gamma, 4)
    for probability, reward, _, future, ended in backup.outcomes[:MOST_TERMS]:
        spans = [
            (f"{'+ ' if rows else ''}{number(probability, 3)} × [ {number(reward, d)}", Role.TEXT)
        ]
        if not ended:
            spans += [(f" + {gamma} × ", Role.TEXT), (bracketed(future, d), Role.FUTURE)]
        rows.append(("" if rows else name, [*spans, (" ]", Role.TEXT)]))
        outcome = as_shown(reward, d) + backup.gamma * as_shown(future, d)
        by_hand += as_shown(probability, 3) * outcome
    ending = equals(by_hand, backup.new, d), Role.TEXT
    if (more := len(backup.outcomes) - MOST_TERMS) > 0:
        ending = f" + {more} more = ", Role.MUTED
    rows[-1] = rows[-1][0], [*rows[-1][1], ending, (number(backup.new, d), Role.OLD)]
    return rows
