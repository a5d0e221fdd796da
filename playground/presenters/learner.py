"""Presents the run of an agent that learns action values: its board, update, curve and verdict."""

import copy
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

import numpy as np

from playground.agents.agent import ActiveFeatures, Explanation
from playground.agents.parts.q_agent import is_tabular
from playground.agents.parts.settings import has_exploring_starts
from playground.agents.pseudocode import Line, Phase, SourceFile, source_of
from playground.agents.records import NONE
from playground.agents.worked_update import WorkedUpdate
from playground.core.arrays import Floats, Observation
from playground.core.wording import number, signed
from playground.files.outputs import CURVES, Q_TABLE, SAVED_RUN
from playground.presenters import boards, maps
from playground.presenters.curves import (
    episode_chart,
    episode_dots,
    log_chart,
    mean_line,
    measure_for,
)
from playground.presenters.data import (
    BY_HAND,
    NO_UPDATE_YET,
    PROMPT,
    Arrows,
    Board,
    Card,
    Chart,
    Figure,
    Light,
    Move,
    NumberLine,
    Pseudocode,
    Series,
    Verdict,
)
from playground.presenters.presenter import Export, Presenter
from playground.presenters.roles import Role
from playground.presenters.scales import change_scale, count_scale
from playground.presenters.sums import (
    blank_rows,
    change_row,
    decimals_for,
    gradient_rows,
    update_rows,
)
from playground.presenters.value_scales import value_scale
from playground.presenters.verdicts import error_verdict, exact_figures, policy_verdict
from playground.runs.csv_files import write_q, write_run_curve
from playground.runs.evaluation import behaviour_policy, stalling_cause
from playground.runs.judge import by_episodes, by_tries
from playground.runs.metrics import Limits, Metrics, Policies, policies_of
from playground.runs.replay import Tries, evaluate, greedy_replay
from playground.runs.run import HostedAgent, Run
from playground.runs.saved import check_savable, save_run
from playground.runs.statistics import CUT, trail_of
from playground.solvers.rollout import Rollout


class LearnerPresenter(Presenter):
    """A presenter of an agent that learns Q-values."""

    measurable = inspectable = True
    value_symbol = "Q"

    def __init__(self, run: Run) -> None:
        self.run = run
        self.views = [boards.COST, boards.ACTIONS, boards.VISITS]
        if run.world.finite:
            self.views = [boards.Q_VALUES, boards.VALUES, boards.VISITS, boards.EXACT, boards.ERROR]
        elif not (run.world.bounds and run.agent.learns != "other"):
            self.views = [boards.WORLD]
        elif not (run.world.maps_values and run.agent.needs_numbered_states):
            self.views = [boards.VALUES, boards.ACTIONS, boards.VISITS]
            self.map_choice = maps.first_choice(run.world)
        if run.agent.active_features and len(self.views) > 1:
            self.views.append(boards.SPREAD)
        if run.agent.table and run.world.finite:
            self.views.insert(2, run.agent.table.name)
        self.measures = [each.name for each in run.measures]
        self.quick = run.agent.compiles
        self.judged_by_tries = (
            bool(run.world.bounds and not run.world.finite and run.world.success != "reach")
            and run.agent.learns in ("q", "policy")
            and not (
                run.agent.policy_name or run.target_policy or isinstance(run.agent, HostedAgent)
            )
        )
        self.inspectable &= run.agent.value is not None and boards.WORLD not in self.views
        self.inspectable &= not self.map_choice
        self._has_falls = bool(run.state.statistics.is_fall.any())

    def board(self, view: str, metrics: Metrics) -> Board:
        """Return a view of the run. The view of the world has only the agent and its trail."""
        run = self.run
        board = Board() if view == boards.WORLD else self._values(view, metrics)
        if self.map_choice and not board.map and view != boards.WORLD:
            board = self._on_map(board, view)
        board.agent, board.world_state = run.episode[:2], run.world.shown_state(run.state.world)
        if not run.moved:
            return board
        board.move = Move(run.latest.step, run.latest.row)
        board.trail = trail_of(run.state.statistics, run.steps)
        if board.map or view in (boards.WORLD, boards.VISITS, boards.EXACT, boards.ERROR):
            return board
        update = run.latest.update
        board.marks = self._explanation().marks
        if run.agent.table and view == run.agent.table.name:  # it has no Q-values to light
            return board
        if view in (boards.SPREAD, boards.COST) and (active := self._active_features()):
            board.boxes = [
                ((x, y), (right, top)) for x, y, right, top in active.rectangles.tolist()
            ]
        if update.state != NONE:
            whole_state = board.q is None and run.v is not None
            board.lights.append(
                Light(update.state, NONE if whole_state else update.action, Role.OLD)
            )
        if update.target.state != NONE:
            board.lights.append(Light(update.target.state, update.target.action, Role.FUTURE))
        return board

    def card(self) -> Card:
        run = self.run
        rule = run.agent.rule_with(run.settings)
        if not run.moved:
            return Card(NO_UPDATE_YET, rule)
        update, step, note = run.latest.update, run.latest.step, self._explanation().note
        if update.state == NONE:
            return Card(self._sentence(), rule, note=note)
        same = update.state == step.state and update.action in (NONE, step.action)
        if not same or run.state.learned != step:
            what = run.world.place_name(update.state)
            if update.action != NONE:
                what = f"{run.world.action_label(update.state, update.action)} in {what}"
            note = f"This updates {what}. {note}"
        elif step.terminated and not note:
            note = "After the end there is no future value."
        elif step.truncated and not note:
            note = "A cut is not an ending, so the future value still counts."
        prompt = "" if self.map_choice else "Click any value to see the updates that made it."
        card = Card(self._sentence(), rule, note=note, prompt=prompt)
        worked = WorkedUpdate.of(update)
        if active := self._active_features():
            card.rows = gradient_rows(worked, active.values, update.new)
        elif math.isnan(update.alpha):  # a user's code made it
            card.rows = [change_row(update.old, update.new)]
        else:
            card.rows = update_rows(update)
            card.blanks = blank_rows(worked, decimals_for(worked.target, worked.old))
            if worked.alpha <= 1:  # with a trace above 1, the value may pass its target
                card.number_line = NumberLine(worked.old, worked.target, worked.alpha)
        return card

    def pseudocode(self) -> Pseudocode:
        """Return the loop's own lines, which choose and move, and then those of `learn`."""
        run = self.run
        learning = run.agent.pseudocode(run.settings)
        choice = (run.driver or run.agent).choice(run.settings)
        if run.driven_by_hand or run.state.by_hand:
            choice = BY_HAND
        elif run.driver:
            choice = f"the action that the driver, {run.driver.title}, picks"
        lines = [Line(f"a = {choice}", Phase.CHOOSE)]
        lines.append(Line("take a; get the reward r and the next state s′", Phase.MOVE))
        if run.agent.needs_next_action and any("a′" in line.text for line in learning):
            lines.append(Line("pick a′ in s′ likewise; it will be the next a", Phase.READ))
        lines = [line._replace(text=f"  {line.text}") for line in (*lines, *learning)]
        start = ", from a random s and a" * has_exploring_starts(run.settings)
        lines.insert(0, Line(f"for each step of each episode{start}:"))
        if not run.moved:
            return Pseudocode(lines)
        refitted = run.agent.fit and run.latest.step.time == 0 and run.steps > 1
        updated = refitted or run.latest.update.state != NONE
        learned = Phase.READ | Phase.UPDATE if updated else Phase.WAIT
        return Pseudocode(lines, Phase.CHOOSE | Phase.MOVE | learned)

    def source(self) -> list[SourceFile]:
        found = self.run.agent.source or source_of(self.run.agent.learn)
        return [found] if found else []

    def chart(self, metrics: Metrics) -> Chart:
        curve, measure = self.run.curve, measure_for(self.run.world)
        series = [episode_dots(curve, measure), mean_line(curve, measure)]
        return episode_chart(self.run.world, series, self.limits(metrics))

    def measure_chart(self, name: str) -> Chart:
        declared = *self.run.world.measures, *self.run.agent.measures
        return log_chart(declared[self.measures.index(name)].label, *self._readings(name))

    def curve(self) -> Series:
        return mean_line(self.run.curve, measure_for(self.run.world))

    def verdict(self, metrics: Metrics) -> Verdict:
        run, accuracy = self.run, metrics.accuracy
        if run.warming_up:
            return Verdict("Getting ready.", "The network is being compiled to machine code.")
        if not run.steps:
            first = " Move with the arrows." if run.driven_by_hand else PROMPT
            return Verdict("Ready.", f"It knows nothing of this level yet.{first}")
        if reason := run.agent.blow_up(run.state.agent, run.settings):
            return Verdict("The values have blown up.", reason)
        if run.agent.policy_name:
            return Verdict("Not learning.", "It acts at random, as a baseline for other agents.")
        if run.target_policy and not (accuracy and accuracy.error is not None):
            return Verdict("Predicting.", f"It learns the values of {run.target_policy.label}.")
        if accuracy and accuracy.error is not None and run.target_policy:
            return error_verdict(accuracy.error, accuracy.policies.reference.label)
        if tries := metrics.evaluation:
            policy = "greedy policy" if run.agent.learns == "q" else "policy"
            dated = metrics.dated or tries.step != run.steps
            metrics = Metrics(judgement=by_tries(run.world, tries, policy, dated))
        elif not (run.world.finite and self.measurable):
            if run.driver or run.driven_by_hand:
                return Verdict(
                    "Learning.", "The episodes are its driver's, so they cannot judge it."
                )
            metrics = Metrics(judgement=by_episodes(run.world, run.curve, run.rounds))
        verdict = policy_verdict(metrics, run.rounds, "episode")
        if metrics.judgement and metrics.judgement.shortfall and (cause := stalling_cause(run)):
            return Verdict("Slow to learn.", cause)
        if metrics.judgement and metrics.judgement.shortfall and run.agent.caveat:
            return verdict._replace(reason=f"{verdict.reason} {run.agent.caveat}")
        return verdict

    def figures(self, metrics: Metrics) -> list[Figure]:
        run = self.run
        total = number(run.latest.total)
        if run.episode.time or not run.moved:
            figures = [Figure("This episode so far", total, "The sum of its rewards.")]
        else:
            figures = [Figure(f"Return of episode {run.rounds:,}", total, "Undiscounted.")]
        if run.epsilon is not None and run.epsilon != run.settings.get("epsilon", run.epsilon):
            figures.append(Figure("ε after decay", number(run.epsilon, 4)))
        if self._has_falls:
            figures.append(Figure("Falls", f"{run.counts.falls:,}", "Into a cliff or a hole."))
        else:
            cut = f"{run.state.statistics.curve[:, CUT].sum():,.0f} of {run.rounds:,}"
            tip = f"Episodes that were stopped at {run.settings['max_steps']:,} steps."
            figures.append(Figure("Cut by the limit", cut, tip))
        figures += [
            Figure(each.label, number(value, 3), each.help) for each, value in run.measures.items()
        ]
        if run.world.finite and self.measurable:
            known = (run.driver or run.agent).policy is not None and not run.driven_by_hand
            known &= not has_exploring_starts(run.settings)
            figures += exact_figures(
                run.world.finite, metrics, known, self.value_symbol, run.agent.learns != "v"
            )
        return figures

    def policies(self) -> Callable[[], Policies]:
        """Return work that copies the run's policies on its own thread, so that no frame waits."""
        shared = copy.copy(self.run) if self.run.agent.compiles else self.run.copy()
        return lambda: policies_of(shared.copy())

    def policies_now(self) -> Policies:
        return copy.deepcopy(policies_of(self.run))  # and not the run, with all its stored steps

    def tries(self) -> Callable[[], Tries]:
        return partial(evaluate, self.run.copy(), greedy=self.run.agent.learns == "q")

    def limits(self, metrics: Metrics) -> Limits | None:
        """Return the best that is possible, if that has been worked out or the world knows it."""
        if has_exploring_starts(self.run.settings):  # the limits are for the world's own starts
            return None
        highest = self.run.world.highest_return(self.run.settings["max_steps"])
        return metrics.limits if highest is None else Limits(highest, None)

    def arrows(self) -> Arrows | None:
        return Arrows(self.run.q, self.run.world.action_counts, self.run.first_tie)

    def policy(self) -> Floats | None:
        policy = behaviour_policy(self.run)
        return None if policy is None else policy.copy()

    def greedy_route(self) -> Callable[[], Rollout]:
        return partial(greedy_replay, self.run.copy())

    def exports(self) -> list[Export]:
        run = self.run

        def saved_run() -> Callable[[Path], object]:
            check_savable(run)
            return partial(save_run, run.copy())

        def curve() -> Callable[[Path], object]:
            return partial(write_run_curve, run=run.copy())

        def q_table() -> Callable[[Path], object]:
            twin = run.copy()  # a user's agent may take a while to hand over its table
            return lambda path: write_q(path, twin.world, twin.q)

        table = Export("Q-table as CSV", "-q.csv", Q_TABLE, q_table)
        return [
            Export("Curve as CSV", "-curve.csv", CURVES, curve),
            *([table] if run.agent.learns == "q" else []),
            Export("Save this run", ".run", SAVED_RUN, saved_run),
        ]

    def _values(self, view: str, metrics: Metrics) -> Board:
        """Return a view's numbers and arrows, without the agent and the marks of its step."""
        run = self.run
        visits = boards.snapshot(run.state.statistics.visits)
        if view == boards.VISITS:
            totals = reduce(np.add, visits.T)
            return Board(totals, visits, count_scale(totals))  # type: ignore[arg-type]
        if view == boards.SPREAD and (active := self._active_features()):
            caption = "How far the last update moved each state's value"
            return Board(active.spread, None, change_scale(active.spread), caption=caption)
        if (table := run.agent.table) and view == table.name:
            return boards.amounts_board(table.read(run.state.agent), table.caption)
        fixed = run.target_policy
        policy = fixed.probabilities if fixed else None
        q = boards.snapshot(run.q)
        # Features give untried actions real values, and so may a user's rule.
        untouched = is_tabular(run.agent) or not (
            run.agent.active_features or run.agent.fit or q[visits == 0].any()
        )
        tries = visits if untouched else None
        scale = value_scale(run.world, run.settings["gamma"])
        learned = boards.value_board(
            q, run.world.action_counts, scale, run.first_tie, policy, tries
        )
        return boards.viewed(learned, view, metrics.accuracy, policy)

    def _readings(self, name: str) -> tuple[Floats, Floats]:
        """Return the steps at which a measure was read, and its values."""
        rows = np.array(self.run.state.log.rows).reshape(-1, 1 + len(self.measures))
        return rows[:, 0], rows[:, 1 + self.measures.index(name)]

    def _on_map(self, board: Board, view: str) -> Board:
        """Return a board of all the cells of a world as one slice through them."""
        run, world = self.run, self.run.world
        assert self.map_choice
        cells = run.settings["cells"]
        side = min(cells * max(1, maps.SIDE // cells), 5 * maps.SIDE)
        shown, samples = maps.empty_map(world, self.map_choice, self._place()[1], side, False)
        of_q = view in (boards.VALUES, boards.ACTIONS)
        if of_q and (q := run.agent.action_values_at(run.state.agent, samples)) is not None:
            best = q.max(axis=1) if view == boards.VALUES else None
            return Board(best, None, board.scale, map=replace(shown, preferences=q))
        states = world.states_at(samples)
        values = (
            None if board.values is None or view == boards.POLICY else board.values[states] * 1.0
        )
        if values is not None and board.tries is not None:
            values[board.tries[states].sum(axis=1) == 0] = np.nan
            shown = replace(shown, note=f"Grey cells are not tried. {shown.note}")
        if arrows := board.arrows:
            shown = replace(
                shown,
                preferences=np.asarray(arrows.q[states], float),
                stochastic=arrows.proportional,
            )
        title = {boards.VISITS: "Where it has been", boards.SPREAD: maps.MOVED}
        return Board(
            values, None, board.scale, map=replace(shown, title=title.get(view, shown.title))
        )

    def _place(self) -> tuple[int, Observation]:
        """Return where the picture shows the agent, or after an ending, where it last acted."""
        run, step = self.run, self.run.latest.step
        if not run.moved:
            return run.episode[:2]
        if step.terminated and run.world.finite:
            return step.state, step.observation
        return step.next_state, step.next_observation

    def _active_features(self) -> ActiveFeatures | None:
        run = self.run
        if not run.agent.active_features:
            return None
        state = run.state
        return run.agent.active_features(run.world, state.agent, state.learned, run.latest.update)

    def _explanation(self) -> Explanation:
        run = self.run
        if run.waiting and run.latest.update.state == NONE and run.episode.time == 1:
            return Explanation("It waits for your next move before it learns from this one.")
        return run.agent.explain(run.state.agent, run.state.learned, run.latest.update)

    def _sentence(self) -> str:
        """Return the card's sentence, which says what happened in the latest step."""
        run, world = self.run, self.run.world
        step, row, explored, *_ = run.latest
        who = "the driver" if run.driver else "it"
        why = " (exploring)" if explored else " (greedy)"
        if run.state.by_hand:
            who, why = "you", ""
        elif (actor := run.driver or run.agent).policy_name or actor.learns != "q":
            why = " at random" if explored else " by its policy"
        action = world.action_label(step.state, step.action)[:24]
        then = world.outcome_words(step.action, row)
        sentence = (
            f"In {world.place_name(step.state, step.observation)} {who} chose {action}{why}{then}"
        )
        sentence += f" and got {signed(step.reward)}."
        if step.terminated:
            return f"{sentence} The episode ended."
        return f"{sentence} The episode was cut by the limit." if step.truncated else sentence
