"""A level's rules on sliders: the run on screen follows them, and each has its thresholds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.core.tasks import Latest, TaskGroup
from playground.files.source import LevelError
from playground.levels.checks import each_problem
from playground.levels.document import Document
from playground.levels.model import Level
from playground.levels.rules import Rule, level_rules
from playground.presenters.value_scales import value_scale
from playground.simulation.comparison import Comparison
from playground.simulation.setup import Tab
from playground.simulation.simulation import Simulation
from playground.simulation.thresholds import MOST_OUTCOMES, RuleScale, Thresholds, thresholds
from playground.ui.state.level_switch import LevelSwitch
from playground.ui.state.workspace import RUN_SCREENS, Workspace
from playground.worlds.load import compile_edited
from playground.worlds.world import World


class Rerun(NamedTuple):
    """A run under changed rules, which is ready to take the place of its source."""

    source: Simulation | Comparison
    successor: Callable[[], Simulation | Comparison]
    others: LevelSwitch  # of the runs on the other pages


class LiveRules:
    """The rules of a level, as sliders change them.

    After a change, learners take as many steps again, and a planner converges again.
    """

    def __init__(self, workspace: Workspace, document: Document, screen: Tab) -> None:
        self.screen = screen  # Learn or Compare, whose run follows the rules
        self.workspace = workspace
        self.document = document
        self.keep_learning = False  # whether a learner goes on from what it knows instead
        # By rule, as far as they are known. A search that failed has None.
        self.thresholds: dict[str, Thresholds | None] = {}
        self._rules: dict[str, Rule] = {}
        self._level: Level | None = None  # from which the rules were read
        self._rewards = RuleScale(1)
        self._gamma = -1.0
        self._changed = False
        self._last_rerun: tuple[Simulation | Comparison | None, int] = None, 0  # and its steps
        self._rerun: Latest[Rerun] = Latest(patience=0.5)
        self._search: Latest[Thresholds] = Latest()

    @property
    def rules(self) -> dict[str, Rule]:
        """The level's present rules, by name."""
        if self.document.level is not self._level:
            self._read()
            self._rescale()
        return self._rules

    @property
    def simulation(self) -> Simulation:
        """The simulation that follows the rules, or the first of a comparison's."""
        run = self.workspace.run_on(self.screen)
        assert run
        return run.simulations[0] if isinstance(run, Comparison) else run

    @property
    def can_keep_learning(self) -> bool:
        """Whether the run can go on from what it knows. A race and a planner start again."""
        return self.screen == "learn" and self.simulation.method.agent is not None

    def scale(self, rule: Rule) -> RuleScale:
        """Return the scale of a rule's slider. All rewards share one."""
        return RuleScale(None) if rule.is_probability else self._rewards

    def set(self, name: str, value: object, dragging: bool = False) -> None:
        """Change a rule. Its own thresholds stay, since they do not depend on its value."""
        if not dragging:
            self._begin_change()
        self.document.edit(self.rules[name].set(value), dragging)
        if self.document.level is self._level:
            return
        self._read()
        self._changed = True
        self.thresholds = {name: self.thresholds[name]} if name in self.thresholds else {}
        rule = self._rules.get(name)
        if rule and not 0 <= self.scale(rule).share(rule.value) <= 1:
            self._rescale()

    def go_on_in(self, level: Level) -> None:
        """Change the level's map. A learner goes on with what it has learned."""
        for problem in each_problem(level):
            raise LevelError(problem.message)
        self.document.edit(level)
        self._reread()

    def undo(self) -> None:
        self.document.undo()
        self._reread()

    def _begin_change(self) -> None:
        """Count the last rerun as the user's own, to be kept, if it has played on since."""
        run, steps = self._last_rerun
        if run and run.timeline.last > steps:
            self._last_rerun = None, 0

    def _reread(self) -> None:
        self._begin_change()
        self._read()
        self.thresholds = {}
        self._changed = True

    def follow(self, tasks: TaskGroup) -> bool:
        """Let the run follow the rules, and return whether it is behind."""
        if rerun := self._rerun.value:
            self._rerun.value = None
            if self.workspace.outdated and rerun.source is self.workspace.run_on(self.screen):
                self._show_rerun(rerun)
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
        """Search for the thresholds of the first of these rules that has none yet."""
        simulation, rules = self.simulation, self.rules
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
        rewards = [
            rule.value
            for rule in self._rules.values()
            if not (rule.is_probability or rule.is_switch)
        ]
        self._rewards, self.thresholds = RuleScale.for_rewards(rewards), {}

    def _prepare(self) -> Callable[[], Rerun]:
        """Return the work of repeating the run under the present rules, for a thread to do."""
        source, level = self.workspace.run_on(self.screen), self.document.level
        assert source
        follow = (
            self._race_again(source) if isinstance(source, Comparison) else self._run_again(source)
        )

        gamma = self.simulation.settings["gamma"]

        def rerun() -> Rerun:
            world = compile_edited(level, source.world)
            value_scale(world, gamma)  # It is cached, so that the frame need not wait for it.
            screens = tuple(each for each in RUN_SCREENS if each != self.screen)
            others = LevelSwitch(self.workspace, world, screens)
            return Rerun(source, follow(world), others)

        return rerun

    def _race_again(self, source: Comparison) -> Callable[[World], Callable[[], Comparison]]:
        steps = source.playback.position

        def follow(world: World) -> Callable[[], Comparison]:
            race = source.in_level(world)
            race.timeline.extend(steps)
            with suppress(PlaygroundError):  # the window reports it, once the race goes on
                race.timeline.seek(steps)
            return lambda: race

        return follow

    def _run_again(self, source: Simulation) -> Callable[[World], Callable[[], Simulation]]:
        by_hand = source.algorithm.driven_by_hand or any(
            change.action is not None for change in source.setup.changes
        )
        maps = (getattr(each, "grid", None) for each in (source.world.level, self.document.level))
        wall_moved = len(set(maps)) > 1
        keep_learning = source.method.agent and (self.keep_learning or by_hand or wall_moved)
        steps = source.steps
        converges = not source.method.agent and (
            source.algorithm.finished or not steps or self._last_rerun == (source, steps)
        )

        def follow(world: World) -> Callable[[], Simulation]:
            if keep_learning:
                return source.prepare_level_change(world)
            simulation = source.in_level(world, keep_learning=False)
            with suppress(PlaygroundError):  # the window reports it, once the run goes on
                if converges:
                    simulation.settle()
                else:
                    simulation.run(steps=steps)
            return lambda: simulation

        return follow

    def _show_rerun(self, rerun: Rerun) -> None:
        """Put a rerun on screen. Of the runs that one drag passes, only the first is kept."""
        source, workspace = rerun.source, self.workspace
        untouched = not source.timeline.events and (
            source.playback.playing or source.timeline.last == self._last_rerun[1]
        )
        successor = rerun.successor()
        successor.playback.follow(source.playback)
        workspace.replace(
            successor, self.screen, keep=not (self._last_rerun[0] is source and untouched)
        )
        errors = rerun.others.finish()
        run = successor.timeline.run
        plans = isinstance(source, Simulation) and not source.method.agent
        partway = plans and not run.finished and run.steps == source.timeline.run.steps
        self._last_rerun = (None, 0) if partway else (successor, run.steps)
        for error in errors:
            raise error
