"""Explains one value by its history, and by the latest updates that made it."""

from functools import partial

import numpy as np

from playground.agents.records import NONE
from playground.core.tasks import Latest, TaskGroup
from playground.core.wording import number
from playground.presenters.data import Chart, Guide, Light, Series
from playground.presenters.roles import Role
from playground.runs.history import NOTICEABLE, ValueChange, ValueHistory, history
from playground.runs.metrics import Metrics
from playground.runs.run import Run
from playground.runs.timeline import Timeline


class Inspection:
    """The past of one value. The action NONE stands for the state's best action."""

    def __init__(self, timeline: Timeline[Run], state: int, action: int) -> None:
        run = timeline.run
        self.state = state
        self.action = action
        self._whole_state = run.agent.learns != "q"
        if self._whole_state:
            self.action = 0
        elif action == NONE:
            self.action = int(np.argmax(run.q[state, : run.world.action_counts[state]]))
        self.past: Latest[ValueHistory] = Latest(ease=3, patience=float("inf"))
        self._timeline = timeline
        self._until = run.steps

    @property
    def light(self) -> Light:
        return Light(self.state, NONE if self._whole_state else self.action, Role.TEXT)

    @property
    def changes(self) -> list[ValueChange]:
        return self.past.value.changes if self.past.value else []

    @property
    def remark(self) -> str:
        """A sentence for the list of updates, which says why if it ends at another value."""
        run, past = self._timeline.run, self.past.value
        if not past:
            return "Replaying…"
        now = number(run.value(self.state, self.action), 4)
        if now == number(past.changes[0].new if past.changes else past.values[0], 4):
            return "Click one to go back to it." if past.changes else "None has changed it yet."
        if past.steps[-1] != run.steps:
            return f"These go up to step {past.steps[-1]:,}. At step {run.steps:,} it is {now}."
        return f"Changes under {NOTICEABLE:.2%} are not listed. They have made it {now}."

    def update(self, tasks: TaskGroup, seeking: bool) -> bool:
        timeline = self._timeline
        listed = any(change.step == timeline.run.steps for change in self.changes)
        if not (listed or seeking) or self._until > timeline.last:
            self._until = timeline.run.steps  # the list stays as it is while one jumps about in it
        return self.past.follow(
            tasks,
            (self._until, timeline.events[-1:]),
            lambda: partial(history, timeline.fork(), self._until, self.state, self.action),
        )

    def chart(self, metrics: Metrics) -> Chart:
        run, past = self._timeline.run, self.past.value
        action = run.world.action_names(self.state)[self.action]
        value = number(run.value(self.state, self.action), 4)
        title = f"Q({run.world.place_name(self.state)}; {action}) = {value}"
        if self._whole_state:
            title = f"V({run.world.place_name(self.state)}) = {value}"
        series = [Series(np.array(past.steps, float), np.array(past.values))] if past else []
        guides = []
        if metrics.accuracy and metrics.accuracy.exact:
            solution = metrics.accuracy.exact
            exact = (
                solution.values[self.state]
                if self._whole_state
                else solution.q[self.state, self.action]
            )
            guides = [Guide(exact, "true value")] if np.isfinite(exact) else []
        return Chart(title, series, guides, "step", "Replaying the run…")
