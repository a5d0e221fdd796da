"""Presents a planner's sweeps: its values, the latest backup, and how near it is to converging."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from math import isclose

import numpy as np

from playground.agents.agent import Mark
from playground.agents.dynamic_programming.planners import Backup
from playground.agents.pseudocode import Phase, SourceFile, source_of
from playground.agents.records import NONE
from playground.core.arrays import Floats, evenly
from playground.core.wording import brief, number, sentence
from playground.presenters import boards
from playground.presenters.data import (
    PROMPT,
    Arrows,
    Board,
    Card,
    Chart,
    Figure,
    Guide,
    Light,
    Pseudocode,
    Rows,
    Series,
    Spans,
    Verdict,
)
from playground.presenters.presenter import Presenter
from playground.presenters.roles import Role
from playground.presenters.sums import as_shown, bracketed, change_row, decimals_for, equals
from playground.presenters.value_scales import value_scale
from playground.presenters.verdicts import exact_figures, policy_verdict, start_worth
from playground.runs.evaluation import ReferencePolicy
from playground.runs.judge import BEST, BEST_POLICY
from playground.runs.metrics import Metrics, Policies
from playground.runs.planned import Planned
from playground.runs.timeline import Timeline
from playground.solvers.backup import action_values, back_up
from playground.solvers.best_actions import TIE
from playground.solvers.rollout import Rollout, roll_out
from playground.worlds.world import World

GREEDY = "Greedy policy"  # the view of the arrows that would improve on a fixed policy
MOST_NOTED = 4  # actions whose values are noted below a backup
MOST_TERMS, MOST_LISTED = 3, 50  # on the card, and in a whole backup
LOOK_AHEAD_CAPTIONS = {
    boards.Q_VALUES: "Each Q-value looks one step ahead from the values after these sweeps",
    boards.VALUES: "Each arrow is the best action, looking one step ahead from these values",
}


class PlannerPresenter(Presenter):
    """A presenter of value iteration or policy iteration."""

    views: Sequence[str] = (boards.Q_VALUES, boards.VALUES, boards.EXACT, boards.ERROR)
    measurable = True

    def __init__(self, planned: Planned) -> None:
        self.planned = planned
        self.world = planned.world
        if planned.state.phases:
            self.policy_kind = "present"

    def board(self, view: str, metrics: Metrics) -> Board:
        planner = self.planned.state
        values, q = boards.snapshot(planner.values), boards.snapshot(planner.q)
        arrows = self.arrows()
        scale = value_scale(self.world, self.planned.settings["gamma"])
        board = Board(values, q, scale, arrows, pending=planner.pending, flashes=True)
        board.earlier_values = [each for each in planner.earlier_values if each[0] < planner.sweeps]
        board.earlier_policies = planner.earlier_policies
        board.policy_number = planner.improvements
        board = boards.viewed(board, view, metrics.accuracy, planner.fixed_policy)
        if planner.fixed_policy is not None and board.arrows:
            board.arrows = arrows
            if view == boards.ERROR:  # a fixed policy has no wrong arrows
                board.caption = boards.ERROR_CAPTION
        if view in (boards.Q_VALUES, boards.VALUES) and planner.looks_ahead:
            if view == boards.Q_VALUES or planner.fixed_policy is None:
                board.caption = LOOK_AHEAD_CAPTIONS[view]
        elif view in (boards.Q_VALUES, boards.VALUES) and (backup := planner.last):
            board.lights = [
                Light(backup.state, action, Role.OLD) for action in (NONE, backup.action)
            ]
            replaced = self._replaced(backup)
            current = (s for s in _values_read(backup) if s == backup.state or s not in replaced)
            board.lights += [Light(state, NONE, Role.FUTURE) for state in current]
            board.marks = [
                Mark(state, NONE, label=f"was {number(value)}" if view == boards.VALUES else "")
                for state, value in replaced.items()
            ]
        return board

    def card(self) -> Card:
        planner = self.planned.state
        backup = planner.last
        maximises = backup.maximised if backup else planner.improving
        rule = f"{{V(s)}} ← {'max_a ' if maximises else ''}Σ_[s′,r] p [ r + γ <V(s′)> ]"
        if backup is None:
            return Card(
                "Each backup will appear here, with its numbers.", rule, title="This backup"
            )
        names = [self.world.action_label(backup.state, a) for a in range(len(backup.action_values))]
        d = decimals_for(backup.new, backup.old)
        ties = [
            name
            for name, value in zip(names, backup.action_values, strict=True)
            if isclose(value, backup.new, rel_tol=TIE)
        ]
        choice = f"the {'best' if maximises else 'policy’s'} action is {names[backup.action]}"
        if maximises and len(ties) > 1:
            many = f"there are {len(ties)} actions that"  # a bare number would run into "column 3,"
            choice = f"{' and '.join(ties) if len(ties) == 2 else many} tie for best"
        listed = zip(names[:MOST_NOTED], backup.action_values, strict=False)
        others = ", ".join(f"Q({name}) = {number(value, d)}" for name, value in listed)
        if len(names) > MOST_NOTED:
            others += f", and {len(names) - MOST_NOTED:,} more"
        rows = [*_terms(backup, names[backup.action], d), change_row(backup.old, backup.new)]
        return Card(
            self._sentence(backup, choice), rule, rows, planner.note or others, "This backup"
        )

    def pseudocode(self) -> Pseudocode:
        planner = self.planned.state
        phases = Phase.READ | Phase.UPDATE if planner.last else Phase.NEVER
        return Pseudocode(planner.pseudocode(), phases)

    def source(self) -> list[SourceFile]:
        return [*filter(None, map(source_of, (back_up, type(self.planned.state))))]

    def chart(self, metrics: Metrics) -> Chart:
        empty, zero = "Each finished sweep adds a point here.", [Guide(0, colour=Role.LINE)]
        return Chart("Largest change per sweep", [self._changes()], zero, "sweep", empty)

    def verdict(self, metrics: Metrics) -> Verdict:
        planner = self.planned.state
        if planner.converged:
            return Verdict(
                "Converged.", "Every value is the true one, and every arrow is a best action."
            )
        if not planner.backups:
            return Verdict("Ready.", f"It knows the rules, and starts every value at 0.{PROMPT}")
        verdict = policy_verdict(metrics, planner.sweeps, "sweep")
        if planner.phases:
            return Verdict(f"{planner.phase}.", " ".join(verdict))
        if verdict.headline in (BEST, BEST_POLICY):
            return verdict._replace(reason="It sweeps on until its values stop changing.")
        return verdict

    def figures(self, metrics: Metrics) -> list[Figure]:
        return [
            Figure("Now", self.planned.state.phase),
            Figure("Sweeps finished", f"{self.planned.rounds:,}"),
            *exact_figures(self.world, metrics, explores=False, kind=self.policy_kind),
        ]

    def policies(self) -> Callable[[], Policies]:
        shared = copy.copy(self.planned.state)

        def policies() -> Policies:
            planner = shared.copy()
            reference = ReferencePolicy("the optimal policy", planner.gamma)
            q, greedy = np.nan_to_num(planner.q), evenly(planner.greedy)
            return Policies(reference, q, greedy, learned=greedy, kind=self.policy_kind)

        return policies

    def policy(self) -> Floats:
        return evenly(self.planned.state.greedy)

    def derivation(self, timeline: Timeline[Planned], state: int) -> Callable[[], Card]:
        step, fork = self.planned.state.step_that_set(state), timeline.fork()
        title = f"The value of {self.world.place_name(state)}"

        def derive() -> Card:
            if not step:
                words = "Not worked out yet. Until its first backup, its value is the starting 0."
                return Card(words, title=title)
            fork.seek(step)
            backup = fork.run.state.last
            assert backup
            return _derivation(self.world, backup, step, title)

        return derive

    def arrows(self) -> Arrows:
        planner = self.planned.state
        meaning = "the policy's action" if planner.phases else "the greedy action"
        return Arrows(
            boards.snapshot(planner.ranking),
            self.world.action_counts,
            meaning=meaning,
            tolerance=TIE,
        )

    def greedy_route(self) -> Callable[[], Rollout]:
        policy, rng = self.policy(), np.random.default_rng(0)
        return lambda: roll_out(self.world.table, policy, self.world.max_steps, rng)

    def _replaced(self, backup: Backup) -> dict[int, float]:
        """Return the values that a backup read, of the states that now show newer ones.

        That may be its own state, and in a synchronous sweep any that was backed up before it.
        """
        now = self.planned.state.values
        return {
            state: value
            for state, value in _values_read(backup).items()
            if number(value, 3) != number(now[state], 3)
        }

    def _sentence(self, backup: Backup, choice: str) -> str:
        words = f"In {self.world.place_name(backup.state)}, {choice}."
        others_replaced = self._replaced(backup).keys() - {backup.state}
        return f"{words} It reads the last sweep’s values." if others_replaced else words

    def _changes(self) -> Series:
        changes, last = np.array(self.planned.state.changes), self.planned.rounds
        return Series(np.arange(last + 1 - len(changes), last + 1, dtype=float), changes)


class EvaluationPresenter(PlannerPresenter):
    """A presenter of the planner that evaluates a fixed policy."""

    views = (boards.VALUES, boards.Q_VALUES, GREEDY, boards.EXACT, boards.ERROR)
    policy_kind = "fixed"

    def board(self, view: str, metrics: Metrics) -> Board:
        if view != GREEDY:
            return super().board(view, metrics)
        planner, board = self.planned.state, super().board(boards.VALUES, metrics)
        ahead = action_values(self.world.table, planner.gamma, planner.values)
        arrows = Arrows(ahead, self.world.action_counts, tolerance=TIE)
        return replace(board, arrows=arrows, caption=LOOK_AHEAD_CAPTIONS[boards.VALUES])

    def card(self) -> Card:
        backup, rule = self.planned.state.last, "{V(s)} ← Σ_a π Σ_[s′,r] p [ r + γ <V(s′)> ]"
        if backup is None:
            return replace(super().card(), rule=rule)
        words = self._sentence(backup, "each action counts by its probability")
        rows = [_mean_row(backup), change_row(backup.old, backup.new)]
        prompt = "Click any value to see the whole backup that made it."
        return Card(words, rule, rows, self.planned.state.note, "This backup", prompt)

    def verdict(self, metrics: Metrics) -> Verdict:
        planner, accuracy = self.planned.state, metrics.accuracy
        if accuracy and accuracy.why_not:
            return Verdict("No true values.", sentence(accuracy.why_not))
        if not planner.backups:
            return super().verdict(metrics)
        worth = start_worth(self.world, number(self.world.table.start_value(planner.values)))
        if planner.converged:
            return Verdict("Converged.", f"Under this policy {worth}.")
        return Verdict("Evaluating.", f"So far {worth} under this policy.")

    def figures(self, metrics: Metrics) -> list[Figure]:
        sweeps = Figure("Sweeps finished", f"{self.planned.rounds:,}")
        return [sweeps, *exact_figures(self.world, metrics, False, "V", chooses=False)]

    def policies(self) -> Callable[[], Policies]:
        policy, values = self.policy(), self.planned.values.copy()
        reference = ReferencePolicy("the fixed policy", self.planned.state.gamma, policy=policy)
        return lambda: Policies(reference, None, policy, v=values)

    def policy(self) -> Floats:
        assert self.planned.state.fixed_policy is not None
        return self.planned.state.fixed_policy

    def arrows(self) -> Arrows:
        return boards.policy_arrows(self.policy(), self.world.action_counts)


def _values_read(backup: Backup) -> dict[int, float]:
    """Return the values of the next states that went into a backup's new value, up to a limit."""
    actions = np.flatnonzero(backup.weights).tolist()
    each = (replace(backup, action=action) for action in actions) if actions else [backup]
    outcomes = (outcome for one in each for outcome in one.outcomes if not outcome.terminated)
    return {outcome.next_state: outcome.next_value for outcome in islice(outcomes, MOST_LISTED)}


def _mean_row(backup: Backup) -> tuple[str, Spans]:
    """Return the row that weighs the actions' values by the policy's probabilities."""
    d = decimals_for(backup.new, backup.old)
    pairs = [pair for pair in zip(backup.weights, backup.action_values, strict=True) if pair[0]]
    if len({weight for weight, _ in pairs}) == 1 and 1 < len(pairs) <= 4:
        terms = " + ".join(number(value, d) for _, value in pairs).replace("+ −", "− ")
        sums = f"({terms}) / {len(pairs)}"
        sign = equals(sum(as_shown(value, d) for _, value in pairs) / len(pairs), backup.new, d)
    else:
        sums = " + ".join(
            f"{number(p, 3)} × {bracketed(value, d)}" for p, value in pairs[:MOST_TERMS]
        )
        by_hand = sum(as_shown(p, 3) * as_shown(value, d) for p, value in pairs)
        more = len(pairs) - MOST_TERMS
        sign = f" + {more} more = " if more > 0 else equals(by_hand, backup.new, d)
    return "mean", [(sums + sign, Role.TEXT), (number(backup.new, d), Role.OLD)]


def _derivation(world: World, backup: Backup, step: int, title: str) -> Card:
    """Return a card of a whole backup, with a row for each outcome of each action."""
    rows: Rows = []
    d, names = decimals_for(backup.new, backup.old), world.action_names(backup.state)
    for action, name in enumerate(names[:MOST_LISTED]):
        one = replace(backup, action=action, new=backup.action_values[action])
        for (label, spans), outcome in zip(
            _terms(one, name, d, MOST_LISTED), one.outcomes, strict=False
        ):
            where = "the end" if outcome.terminated else world.place_name(outcome.next_state)
            rows.append((label, [(f"to {brief(where)}:  ", Role.MUTED), *spans]))
    if backup.weights:
        rows.append(_mean_row(backup))
    taken = f"the {'best' if backup.maximised else 'policy’s'} action, {names[backup.action]}"
    taken = "the mean of its actions" if backup.weights else taken
    words = f"Backup {step:,} gave it {taken}. Each line is p × [ r + γ V(s′) ]."
    return Card(words, "", [*rows, change_row(backup.old, backup.new)], title=title)


def _terms(backup: Backup, name: str, d: int, most: int = MOST_TERMS) -> Rows:
    """Return a row for each outcome of the backup's action, with `d` decimals and their sum."""
    rows: Rows = []
    by_hand, gamma = 0.0, number(backup.gamma, 4)
    for probability, reward, _, future, ended in backup.outcomes[:most]:
        spans = [
            (f"{'+ ' if rows else ''}{number(probability, 3)} × [ {number(reward, d)}", Role.TEXT)
        ]
        if not ended:
            spans += [(f" + {gamma} × ", Role.TEXT), (bracketed(future, d), Role.FUTURE)]
        rows.append(("" if rows else name, [*spans, (" ]", Role.TEXT)]))
        outcome = as_shown(reward, d) + backup.gamma * as_shown(future, d)
        by_hand += as_shown(probability, 3) * outcome
    ending = equals(by_hand, backup.new, d), Role.TEXT
    if (more := len(backup.outcomes) - most) > 0:
        ending = f" + {more} more = ", Role.MUTED
    rows[-1] = rows[-1][0], [*rows[-1][1], ending, (number(backup.new, d), Role.OLD)]
    return rows
