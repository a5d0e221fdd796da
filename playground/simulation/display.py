"""Holds what a simulation shows: its view, a value under inspection, and its exact figures."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from playground.agents.records import NONE
from playground.core.errors import PlaygroundError
from playground.core.tasks import Latest, TaskGroup
from playground.core.wording import slug, suggestion
from playground.presenters.boards import ERROR, EXACT, MOST_COPIED, path_trail
from playground.presenters.data import Board, Card, Chart, Figure, Moment, Verdict
from playground.presenters.phases import staged
from playground.presenters.presenter import Presenter
from playground.presenters.verdicts import WORKING
from playground.runs.metrics import Evaluator, Metrics
from playground.runs.replay import Tries
from playground.simulation.greedy_replay import GreedyReplay
from playground.simulation.inspection import Inspection
from playground.simulation.live_metrics import Identity, LiveMetrics
from playground.simulation.playback import Playback

CHART, UPDATE, PLAIN = "Chart", "Update", "Plain"  # views for pictures, beside those of the board
PAUSE_TO_JUDGE = Verdict("", "Pause, and it works out how good the policy is.")


class BoardKey(NamedTuple):
    """A key of all that a board depends on."""

    view: str
    run: tuple[int, object]  # the step and the settings
    sample: int
    accuracy: Identity


class Display:
    """The view that a simulation shows, with any inspection or greedy replay over it."""

    def __init__(self, presenter: Presenter, playback: Playback) -> None:
        self.presenter = presenter
        self.view = presenter.views[0]
        self.measure = ""  # the name of what the chart shows, or "" for the learning curve
        self.inspection: Inspection | None = None
        self.replay: GreedyReplay | None = None
        self._playback = playback
        self._shown: dict[tuple[int, str], Moment] = {}  # the latest one or two, by step and view
        self._algorithm: Any = playback.timeline.run
        self._live: LiveMetrics | None = None
        self._tries: Latest[Tries] = Latest(ease=36, patience=math.inf)
        self._slow_board: Latest[tuple[BoardKey, Board]] = Latest(ease=1, patience=math.inf)
        self._followed = 0  # the step at which the tries were last asked for
        world = self._algorithm.world
        if world.finite and presenter.measurable:
            limit = self._algorithm.settings.get("max_steps", world.max_steps)
            self._live = LiveMetrics(Evaluator(world.finite, limit))

    @property
    def metrics(self) -> Metrics:
        """The metrics, as far as `update` has worked them out."""
        return self._live.metrics if self._live else Metrics()

    def copy_choices_from(self, other: "Display") -> None:
        """Show the view, the measure and the map that another display shows, where they apply."""
        presenter = self.presenter
        if other.view in presenter.views:
            self.view = other.view
        if other.measure in presenter.measures:
            self.measure = other.measure
        if presenter.map_choice and self._algorithm.world.name == other._algorithm.world.name:
            presenter.map_choice = other.presenter.map_choice or presenter.map_choice

    def view_named(self, name: str) -> str:
        """Return the view with this name, as the command line or the window spells it."""
        names = *self.presenter.views, CHART, UPDATE, PLAIN, *self.presenter.measures
        views = {slug(view): view for view in names}
        wanted = slug(EXACT) if slug(name) == "exact" else slug(name)
        if wanted not in views:
            raise PlaygroundError(f"there is no view {name!r} here; {suggestion(wanted, views)}")
        return views[wanted]

    def show(self, name: str) -> None:
        """Let the board show this view."""
        if (view := self.view_named(name)) not in self.presenter.views:
            raise PlaygroundError(f"{name} is a view for pictures only")
        self.view = view

    def show_measure(self, name: str) -> None:
        """Let the chart show this measure."""
        if (measure := self.view_named(name)) not in self.presenter.measures:
            raise PlaygroundError(f"{name} is no measure that this agent charts")
        self.measure = measure

    def next_view(self) -> None:
        views = self.presenter.views
        self.view = views[(views.index(self.view) + 1) % len(views)]

    def next_measure(self) -> None:
        """Let the chart show the next measure, and after the last, the main one again."""
        names = "", *self.presenter.measures
        self.measure = names[(names.index(self.measure) + 1) % len(names)]

    def close_latest(self) -> None:
        """Close the greedy replay, or else the inspection."""
        if self.replay:
            self.replay = None
        else:
            self.inspect()

    def board(self) -> Board:
        board = self._from_task() or self.presenter.board(self.view, self.metrics)
        self._playback.animate(board)
        if self.replay:
            self.replay.overlay(board)
        if self.inspection:
            board.lights.insert(0, self.inspection.light)
        return board

    def moment(self, in_phases: bool = False) -> Moment:
        """Return what to show now. With `in_phases`, a slow step is shown part by part."""
        pseudocode = None if self.replay else self.presenter.pseudocode()
        now = Moment(self.board(), self.card(), self.verdict(), pseudocode)
        steps, progress = self._playback.timeline.run.steps, self._playback.progress
        before = self._shown.get((steps - 1, self.view))
        self._shown = {(steps, self.view): now}
        if not (before and in_phases and progress < 1) or self.replay:
            return now
        if before.board.values is not None and len(before.board.values) >= MOST_COPIED:
            return now  # so large a board is no copy, and has lost its old values
        self._shown[steps - 1, self.view] = before
        return staged(before, now, progress)

    def still(self, view: str) -> Board | Card | Chart:
        """Return a view for a picture, and wait for any exact figures that it needs."""
        if view == PLAIN:
            return Board()
        if view == UPDATE:
            return self.presenter.card()
        if view in self.presenter.measures:
            return self.presenter.measure_chart(view)
        if view == CHART:
            limits = self._live.evaluator.limits() if self._live else None
            return self.presenter.chart(Metrics(limits=limits))
        metrics = Metrics()
        if self._live and view in (EXACT, ERROR):
            metrics = Metrics(self._live.evaluator.accuracy(self.presenter.policies()()))
            if metrics.accuracy and metrics.accuracy.why_not:
                raise PlaygroundError(metrics.accuracy.why_not)
        board = self.presenter.board(view, metrics).without_card()
        if self._algorithm.finished and (route := self.presenter.greedy_route()):
            return replace(board, trail=path_trail(route()), lights=[], marks=())
        return board

    def card(self) -> Card:
        return (self.replay or self.presenter).card()

    def chart(self) -> Chart:
        if self.measure and not self.inspection:
            return self.presenter.measure_chart(self.measure)
        return (self.inspection or self.presenter).chart(self.metrics)

    def verdict(self) -> Verdict:
        """Return as much of this step's verdict as is known without waiting."""
        if not self._live:
            tries = self._tries.value
            tries = tries if tries and tries.step <= self._algorithm.steps else None
            return self.presenter.verdict(Metrics(evaluation=tries, dated=self._playback.running))
        gamma, playing = self._algorithm.settings["gamma"], self._playback.playing
        metrics = self._live.for_verdict(self._key, gamma, self.presenter, playing)
        verdict = self.presenter.verdict(metrics)
        if verdict == WORKING and playing:
            return PAUSE_TO_JUDGE
        return verdict

    def exact_verdict(self) -> Verdict:
        """Return this step's verdict, and wait for the exact figures that it needs."""
        return self.presenter.verdict(self.prepare_exact_metrics()())

    def prepare_exact_metrics(self) -> Callable[[], Metrics]:
        """Copy the present policy, and return the work of judging it, which is safe on a thread."""
        if self.presenter.judged_by_tries and self._algorithm.steps:
            tries = self.presenter.tries()
            return lambda: Metrics(evaluation=tries())
        if not self._live or not self._algorithm.steps:
            return Metrics
        evaluator, policies = self._live.evaluator, self.presenter.policies()
        return lambda: evaluator.for_verdict(policies())

    @property
    def _key(self) -> tuple[int, object]:
        """A key that changes whenever the run does."""
        return self._algorithm.steps, self._playback.timeline.events[-1:]

    def figures(self) -> list[Figure]:
        return self.presenter.figures(self.metrics)

    def inspect(self, state: int = NONE, action: int = NONE) -> None:
        """Inspect a value. With no state, or one that has no actions, end the inspection."""
        if self.inspection:
            self.inspection.past.forget()
        self.inspection = None
        if (
            self.presenter.inspectable
            and state != NONE
            and self._algorithm.world.action_counts[state]
        ):
            self.inspection = Inspection(self._playback.timeline, state, action)

    def inspect_next(self) -> None:
        """Inspect the latest step's value or, during an inspection, its state's next action."""
        if now := self.inspection:
            self.inspect(
                now.state, (now.action + 1) % self._algorithm.world.action_counts[now.state]
            )
        else:
            step = self._algorithm.latest_step
            self.inspect(*(step.updated or (step.state, NONE)))

    def inspect_beside(self, way: int) -> None:
        assert self.inspection
        self.inspect(self._algorithm.world.state_beside(self.inspection.state, way))

    def derivation(self, state: int) -> Callable[[], Card] | None:
        """Return work that finds the sums which made a state's value, if one step made it."""
        if not self._algorithm.world.action_counts[state]:
            return None
        return self.presenter.derivation(self._playback.timeline, state)

    def update_limits(self, tasks: TaskGroup) -> bool:
        """Work out only what is best possible, and return whether that is still to come."""
        return bool(self._live and self._live.follow_limits(tasks))

    def update(self, seconds: float, tasks: TaskGroup) -> bool:
        """Follow the run, and return whether anything is behind or moving."""
        algorithm, busy = self._algorithm, False
        if self._live:
            gamma = algorithm.settings["gamma"]
            busy = self._live.follow(tasks, self._key, gamma, self.presenter.policies)
        if self.presenter.judged_by_tries:
            busy = self._follow_tries(tasks)
        if self.presenter.slow_board:
            busy |= self._slow_board.follow(tasks, self._board_key, self._prepare_board)
        if self.replay and self.replay.step != algorithm.steps:
            self.replay = None
        busy |= bool(self.replay and self.replay.update(seconds))
        return busy | bool(
            self.inspection and self.inspection.update(tasks, self._playback.seeking)
        )

    @property
    def _board_key(self) -> BoardKey:
        return BoardKey(
            self.view, self._key, self.presenter.sample, Identity(self.metrics.accuracy)
        )

    def _prepare_board(self) -> Callable[[], tuple[BoardKey, Board]]:
        """Copy the run, and return the work of making its board, which is safe on a thread."""
        key, presenter, metrics = self._board_key, self.presenter.detached(), self.metrics
        return lambda: (key, presenter.board(key.view, metrics))

    def _from_task(self) -> Board | None:
        """Return a slow board if a task has made it. In a running playback it says its step."""
        if not self._slow_board.value:
            return None
        key, board = self._slow_board.value
        if self._playback.playing and key.view == self.view:
            caption = ". ".join(
                filter(None, (f"The board shows step {key.run[0]:,}", board.caption))
            )
            return replace(board, lights=[*board.lights], caption=caption)
        return replace(board, lights=[*board.lights]) if key == self._board_key else None

    def _follow_tries(self, tasks: TaskGroup) -> bool:
        """Keep the evaluation up to date. In plain Python it would slow a run, so it waits."""
        run, before = self._algorithm, self._followed
        waits = self._playback.seeking or (self._playback.running and not run.fast)
        self._followed = run.steps
        if run.steps < before or (self._playback.running and not run.fast):
            self._tries.forget()
        return (
            bool(run.steps)
            and not waits
            and self._tries.follow(tasks, self._key, self.presenter.tries)
        )
