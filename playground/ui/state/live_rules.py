"""A level's rules on sliders: the run in Learn follows them, and each has its thresholds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.core.tasks import Latest, TaskGroup
from playground.levels.document import Document
from playground.levels.model import Level
from playground.levels.rules import Rule, level_rules
from playground.simulation.simulation import Simulation
from playground.simulation.thresholds import MOST_OUTCOMES, RuleScale, Thresholds, thresholds
from playground.ui.state.level_switch import LevelSwitch
from playground.ui.state.workspace import Workspace
from playground.worlds.load import compile_edited


class Rerun(NamedTuple):
    source: Simulation
    successor: Callable[[], Simulation]
    others: LevelSwitch  # of the runs in Play and Compare


class LiveRules:
    """After a change, a learner takes as many steps again, and a planner converges again."""

    def __init__(self, workspace: Workspace, document: Document) -> None:
        self.workspace = workspace
        self.document = document
        self.keep_learning = False  # a learner goes on from what it knows, in place of that
        # By rule, as far as they are known. A search that failed has None.
        self.thresholds: dict[str, Thresholds | None] = {}
        self._rules: dict[str, Rule] = {}
        self._level: Level | None = None  # that the rules are of
        self._rewards = RuleScale(1)
        self._gamma = -1.0
        self._changed = False
        self._made: tuple[Simulation | None, int] = None, 0  # the latest rerun, and its steps
        self._rerun: Latest[Rerun] = Latest(patience=0.5)
        self._search: Latest[Thresholds] = Latest()

    @property
    def rules(self) -> dict[str, Rule]:
        if self.document.level is not self._level:
            self._read()
            self._rescale()
        return self._rules

    @property
    def pending(self) -> bool:
        """Whether the run has yet to follow the latest change."""
        return self._changed

    def scale(self, rule: Rule) -> RuleScale:
        return RuleScale(None) if rule.is_probability else self._rewards

    def set(self, name: str, value: object, dragging: bool = False) -> None:
        """A rule's thresholds do not depend on its own value, so they stay."""
        self.document.edit(self.rules[name].set(value), dragging)
        if self.document.level is self._level:
            return
        self._read()
        self._changed = True
        self.thresholds = {name: self.thresholds[name]} if name in self.thresholds else {}
        rule = self._rules.get(name)
        if rule and not 0 <= self.scale(rule).share(rule.value) <= 1:
            self._rescale()

    def undo(self) -> None:
        self.document.undo()
        self._read()
        self.thresholds = {}
        self._changed = True

    def follow(self, tasks: TaskGroup) -> bool:
        """Let the run follow the rules. Returns whether it is behind."""
        if rerun := self._rerun.value:
            self._rerun.value = None
            if rerun.source is self.workspace.learn:
                self._adopt(rerun)
            else:
                self._rerun.forget()
        if self._changed and self.workspace.outdated:
            self._changed = self._rerun.follow(tasks, self.document.level, self._prepare)
        else:
            self._changed = False
        if not self._changed:
            self._rerun.forget()
        return self._changed

    def find_thresholds(self, tasks: TaskGroup, names: Sequence[str]) -> None:
        """Of these rules, one after another."""
        simulation, rules = self.workspace.learn, self.rules
        assert simulation
        if (gamma := simulation.settings["gamma"]) != self._gamma:
            self._gamma, self.thresholds = gamma, {}
        name = next((name for name in names if name in rules and name not in self.thresholds), None)
        if name is None or simulation.world.outcome_count > MOST_OUTCOMES:
            return
        work = partial(thresholds, rules[name], self.scale(rules[name]), gamma)
        if not self._search.follow(tasks, (self._level, gamma, name), lambda: work):
            self.thresholds[name] = None if self._search.failed else self._search.value
            self._search.forget()
            self.find_thresholds(tasks, names)

    def _read(self) -> None:
        self._level, self._rules = self.document.level, level_rules(self.document.level)

    def _rescale(self) -> None:
        rewards = [rule.value for rule in self._rules.values() if not rule.is_probability]
        self._rewards, self.thresholds = RuleScale.for_rewards(rewards), {}

    def _prepare(self) -> Callable[[], Rerun]:
        source, level = self.workspace.learn, self.document.level
        assert source
        by_hand = source.algorithm.driven_by_hand or any(
            change.action is not None for change in source.setup.changes
        )
        keep_learning = source.method.agent and (self.keep_learning or by_hand)
        steps = source.steps
        converges = not source.method.agent and (
            source.algorithm.finished or not steps or self._made == (source, steps)
        )

        def rerun() -> Rerun:
            world = compile_edited(level, source.world)
            others = LevelSwitch(self.workspace, world, ("play", "compare"))
            if keep_learning:
                return Rerun(source, source.prepare_level_change(world), others)
            simulation = source.in_level(world, keep_learning=False)
            with suppress(PlaygroundError):  # the window reports it, once the run goes on
                if converges:
                    simulation.settle()
                else:
                    simulation.run(steps=steps)
            return Rerun(source, lambda: simulation, others)

        return rerun

    def _adopt(self, rerun: Rerun) -> None:
        """Of the runs that one drag passes through, only the first is worth keeping."""
        source, workspace = rerun.source, self.workspace
        untouched = not source.timeline.events and (
            source.playback.playing or source.timeline.last == self._made[1]
        )
        successor = rerun.successor()
        successor.playback.follow(source.playback)
        workspace.replace(successor, keep=not (self._made[0] is source and untouched))
        errors = rerun.others.finish()
        partway = (
            not source.method.agent
            and not successor.algorithm.finished
            and successor.steps == source.steps
        )
        self._made = (None, 0) if partway else (successor, successor.steps)
        for error in errors:
            raise error
