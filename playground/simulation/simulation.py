"""A simulation is one learner, planner or lab on one level, with its settings and timeline."""

import copy
from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from playground.core.arrays import Floats, available, constant
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter, Settings, fitting, resolve
from playground.core.tasks import TaskGroup
from playground.core.wording import counted, slug
from playground.levels.edits import policy_name_after
from playground.presenters.data import PROMPT, Verdict
from playground.presenters.rules import rules_of
from playground.runs.algorithm import FOREVER, Algorithm, StepRecord
from playground.runs.metrics import Metrics
from playground.runs.run import Run
from playground.runs.saved import load_run
from playground.runs.timeline import Event, Timeline
from playground.simulation.display import PLAIN, Display
from playground.simulation.playback import Playback
from playground.simulation.registry import DEFAULT_AGENT, SETTINGS, Method, find_method, learner
from playground.simulation.setup import AgentSetup, Change, Setup
from playground.simulation.suggestions import first_agent, load_level, with_suggestions
from playground.worlds.load import with_rules
from playground.worlds.world import World

if TYPE_CHECKING:
    from PIL.Image import Image

    from playground.drawing.film import Film
    from playground.drawing.pictures import Picture

MOST_SWEEPS = 2000  # that a planner makes by itself after a change
POLICY_SETTINGS = "policy", "target_policy"  # those that may name a drawn policy
KNOCK = Parameter("strength", "Knock", 0.0, "How hard the world is knocked", -1, 1)


class Simulation:
    """A run that can be stepped, rewound and drawn: `Simulation("windy", "sarsa", alpha=0.5)`.

    The settings are the flags of `playground train`. What is not given comes from the level's
    suggestions, else from the agent's defaults. A lab takes None for its level.
    """

    def __init__(self, level: object, agent: str | type = DEFAULT_AGENT, **settings: Any) -> None:
        method = find_method(agent)
        world = method.home() if level is None and method.home else load_level(level)
        name = str(level) if isinstance(level, str | Path) else None
        self._begin(method, world, _without_underscores(settings), name)

    @classmethod
    def open(cls, setup: Setup, world: World | None = None) -> "Simulation":
        """Return a Setup's first agent, at its step. Giving `world` saves loading its level."""
        if setup.resume:
            simulation = cls.from_run(load_run(setup.resume))
        else:
            if setup.level is not None:
                world = world or with_rules(load_level(setup.level), setup.rules)
            first, *_ = setup.agents or [AgentSetup(agent=first_agent(world or load_level(None)))]
            simulation = cls(world, first.agent, **first.settings)
        name = setup.level if isinstance(setup.level, str) else None
        simulation._origin = simulation._origin.model_copy(
            update={"level": simulation._origin.level or name, "resume": setup.resume}
        )
        for change in setup.changes:
            if change.restarts:
                simulation.seek(change.step)
                edited = load_level(change.level) if change.level else simulation.world
                simulation = simulation.prepare_level_change(edited, True, change.settings)()
            else:
                simulation._schedule(change)
        simulation.timeline.extend(setup.last_step)
        simulation.seek(max(setup.step, simulation.timeline.first))
        if setup.view:
            simulation.display.show(setup.view)
        return simulation

    @classmethod
    def from_run(cls, run: Run) -> "Simulation":
        """Return a simulation of a run that has begun, whose timeline starts at its step."""
        simulation = cls.__new__(cls)
        simulation._begin(learner(run.agent), run.world, run.settings, None, run)
        return simulation

    def _begin(
        self,
        method: Method,
        world: World,
        chosen: Settings,
        level_name: str | None,
        algorithm: Algorithm[Any] | None = None,
    ) -> None:
        """Set the simulation up, and start an algorithm unless one is given."""
        if reason := method.refusal(world):
            raise PlaygroundError(reason)
        if algorithm is None:
            wanted = with_suggestions(world, method, chosen)
            parameters = method.parameters(world, wanted)
            algorithm = method.start(
                world, resolve(parameters, wanted, method.name, SETTINGS.values())
            )
        algorithm.log_measures()
        self.method = method
        self.chosen = chosen  # the settings that a person gave, which outlast a change of agent
        self._origin = Setup(
            level=world.level or level_name,
            agents=(AgentSetup(agent=method.name, settings=algorithm.settings),),
        )
        self._use(Timeline(algorithm))

    def _use(self, timeline: Timeline[Algorithm[Any]]) -> None:
        self.timeline = timeline
        self.algorithm = timeline.run
        self.world = self.algorithm.world
        self.playback = Playback(timeline, self.method.speed(self.world))
        self.display = Display(self.method.presenter(self.algorithm), self.playback)

    @property
    def title(self) -> str:
        return self.method.title

    @property
    def caption(self) -> str:
        if self.algorithm.finished:
            return f"{self.title}, converged"
        return f"{self.title}, {counted(self.rounds, self.algorithm.round_name.lower())}"

    @property
    def rules(self) -> str:
        """The level's rules, in one line."""
        return rules_of(self.world, self.algorithm.settings.get("gamma", self.world.gamma))

    @property
    def edited(self) -> bool:
        """Whether it has gone on in a level that was changed on the way."""
        return any(change.level for change in self._origin.changes)

    @property
    def settings(self) -> Settings:
        """The settings that are in force at this step."""
        return dict(self.algorithm.settings)

    @property
    def parameters(self) -> list[Parameter]:
        return self.method.parameters(self.world, self.algorithm.settings)

    @property
    def steps(self) -> int:
        return int(self.algorithm.steps)

    @property
    def rounds(self) -> int:
        """The episodes, or sweeps, that are finished."""
        return int(self.algorithm.rounds)

    @property
    def q(self) -> Floats | None:
        """A read-only copy of the Q-values, if it has any, with NaN where there is none."""
        q, exists = self.algorithm.action_values, available(self.world.action_counts)
        return None if q is None else constant(np.where(exists, q, np.nan))

    @property
    def policy(self) -> Floats | None:
        """A read-only copy of each action's probability under whoever acts, if that is known."""
        policy = self.display.presenter.policy()
        return None if policy is None else constant(policy.copy())

    @property
    def values(self) -> Floats:
        """A read-only copy of the states' values, with 0 where no agent acts."""
        return constant(self.algorithm.values.copy())

    @property
    def verdict(self) -> Verdict:
        """The `headline` and `reason` that stand above the board at this step."""
        verdict = self.display.exact_verdict()
        return verdict._replace(reason=verdict.reason.removesuffix(PROMPT))

    @property
    def setup(self) -> Setup:
        """The Setup that opens this simulation again as it is now."""
        events = (Change(**e._asdict()) for e in self.timeline.events)
        now = {
            "step": self.playback.position,
            "last_step": self.timeline.last,
            "view": slug(self.display.view),
        }
        return self._origin.model_copy(update=now | {"changes": (*self._origin.changes, *events)})

    def step(self, action: int | None = None) -> StepRecord:
        """Take one step, with `action` in place of the agent's own choice if it is given."""
        if action is not None:
            self.timeline.steer(self._checked_action(action))
        before = self.steps
        self.playback.run_now(1, FOREVER)
        if self.steps == before:
            raise PlaygroundError(f"{self.title} has converged, and has no step left to take")
        return self.algorithm.latest_step

    def run(
        self, *, episodes: int | None = None, steps: int | None = None, sweeps: int | None = None
    ) -> None:
        """Run so many more episodes, steps or sweeps. With none, a planner runs to convergence."""
        unit = f"{self.algorithm.round_name.lower()}s"
        given = {"episodes": episodes, "steps": steps, "sweeps": sweeps}
        counts = {name: _count(name, count) for name, count in given.items() if count is not None}
        if len(counts) > 1 or not counts.keys() <= {"steps", unit}:
            raise PlaygroundError(f"give {self.title} either steps or {unit}")
        if not counts:
            self.algorithm.check_ends()
        self.playback.run_now(
            counts.get("steps", FOREVER), min(FOREVER, self.rounds + counts.get(unit, FOREVER))
        )

    def settle(self) -> None:
        """Let a planner converge. Values that have no limit get a few sweeps, to show them grow."""
        try:
            self.algorithm.check_ends()
        except PlaygroundError:
            self.run(sweeps=30)
        else:
            self.run(sweeps=MOST_SWEEPS)

    def seek(self, step: int) -> None:
        """Go to a step, past or future. Going forward repeats the moves and changes made before."""
        step = _count("step", step)
        if step < self.timeline.first:
            raise PlaygroundError(f"this run's timeline starts at step {self.timeline.first:,}")
        if step != self.steps:
            self.timeline.rewind_toward(step)
        self.playback.run_now(step - self.steps, FOREVER)

    def set(self, **settings: Any) -> None:
        """Change settings from the next step on. If it has been rewound, that drops the future."""
        changed = self._checked_settings(_without_underscores(settings))
        decays = self.settings.get("epsilon_decay", 1) != 1
        if "epsilon" in changed and decays and "epsilon_decay" not in self.chosen | changed:
            changed["epsilon_decay"] = 1.0  # a suggested decay suits only the suggested epsilon
        if changed:
            self.chosen = self.chosen | changed
            self.playback.stop_seeking()
            self.timeline.tune(changed)

    def knock(self, strength: float) -> None:
        """Knock the pole in the next step, from -1 (hard to the left) to 1. It drops any future."""
        checked = self._checked_knock(strength)
        self.playback.stop_seeking()
        self.timeline.knock(checked)

    def check_settings(self, changed: Settings) -> Settings:
        """Return these settings typed and in range, or raise why no run could start with them."""
        kept = fitting(self.method.parameters(self.world, self.settings | changed), self.settings)
        parameters = self.method.parameters(self.world, kept | changed)
        checked = resolve(parameters, kept | changed, self.method.name, SETTINGS.values())
        return {name: checked[name] for name in changed}

    def changes_live(self, changed: Settings) -> bool:
        """Return whether these settings can change in the middle of the run."""
        now, new = self.settings, self.check_settings(changed)
        live = {p.name for p in self.parameters if p.changes_live(now[p.name], new.get(p.name))}
        return live >= new.keys()

    def restarted(self, agent: str | type | None = None, **settings: Any) -> "Simulation":
        """Return a new simulation at step 0, with those of the given settings that still apply.

        A user's own agent is read from its file anew.
        """
        method = self.method
        if agent or ":" in method.name:
            method = find_method(agent or method.name)
        return self._successor(
            method, self.world, self._chosen_now() | _without_underscores(settings)
        )

    def in_level(self, world: World, keep_learning: bool = True) -> "Simulation":
        """Return a new simulation in an edited world, whose gamma or step limit wins if edited."""
        return self.prepare_level_change(world, keep_learning)()

    def prepare_level_change(
        self, world: World, keep_learning: bool = True, given: Settings | None = None
    ) -> Callable[[], "Simulation"]:
        """Do the slow half of `in_level`, which is safe on a thread, and return the other half.

        Settings that are `given` hold in the new world, whatever it has of its own.
        """
        edited = {
            key for key in ("gamma", "max_steps") if getattr(world, key) != getattr(self.world, key)
        }

        def carried_over(settings: Settings) -> Settings:
            kept = {name: value for name, value in settings.items() if name not in edited}
            for name in POLICY_SETTINGS:
                if name in kept and self.world.level and world.level:
                    policy = policy_name_after(self.world.level, world.level, kept.pop(name))
                    kept |= {name: policy} if policy else {}
            return kept | (given or {})

        chosen = carried_over(self._chosen_now())
        if not keep_learning or not self.steps or not self.method.agent:
            fresh = self._successor(self.method, world, chosen)
            return lambda: fresh
        in_force = carried_over(self.settings)
        algorithm = self.method.start(
            world, fitting(self.method.parameters(world, in_force), in_force)
        )
        return partial(self._continued_in, algorithm, world, chosen, given or {})

    def relabel(self, world: World) -> None:
        """Go on just as before, in a world that has the same rules under other words."""
        self.world = self.algorithm.world = world
        self.display.presenter = self.method.presenter(self.algorithm)

    def forked(self) -> "Simulation":
        """Return an independent copy, on its way to the end of the timeline."""
        twin = self.with_timeline(self.timeline.fork(self.timeline.last))
        twin.playback.seek(self.timeline.last)
        return twin

    def with_timeline(self, timeline: Timeline[Algorithm[Any]]) -> "Simulation":
        """Return a copy of this simulation that runs on the given timeline."""
        twin = copy.copy(self)
        twin._use(timeline)
        twin.display.copy_choices_from(self.display)
        return twin

    def picture(
        self, view: str | None = None, theme: str = "light", with_chart: bool = False
    ) -> "Picture":
        """Return a picture of a view of the board, the `plain` world, the `chart` or the `update`.

        A measure's name gives its chart. The picture can be saved as PNG, SVG or PDF, and shows
        itself in a notebook.
        """
        from playground.drawing.pictures import picture_of

        name = self.display.view_named(view or self.display.view)
        chart = self.display.presenter.chart(Metrics()) if with_chart else None
        caption = "" if name == PLAIN else f"{self.caption}: {name}"
        return picture_of(self.world, self.display.still(name), caption, theme, chart)

    def _repr_png_(self) -> bytes:
        return self.picture(with_chart=self.method.agent is not None).encoded(".png")

    def film(self, view: str | None = None, theme: str = "light") -> "Film":
        """Return a film of the run up to this step, with its changed settings and manual moves.

        It can be saved as a GIF, and plays in a notebook.
        """
        from playground.drawing.film import film_of

        twin, first = self.forked(), self.timeline.first
        twin.display.show(view or self.display.view)

        def frame_at(steps: int) -> "Image":
            twin.seek(first + steps)
            return twin.film_frame(theme)

        return film_of(self.steps - first, frame_at)

    def film_frame(self, theme: str) -> "Image":
        """Return the board above the learning curve, as one frame of a film."""
        from playground.drawing.film import LARGEST
        from playground.drawing.pictures import picture_of

        shown = self.display.still(self.display.view)
        chart = self.display.presenter.chart(Metrics())
        return picture_of(self.world, shown, self.caption, theme, chart, LARGEST).image()

    def update(self, seconds: float, budget: float, tasks: TaskGroup) -> bool:
        """Do one frame's running and following, and return whether anything moves."""
        return self.playback.update(seconds, budget, tasks) | self.display.update(seconds, tasks)

    def _checked_action(self, action: object) -> int:
        moves = self.algorithm.moves
        if not moves:
            raise PlaygroundError(f"{self.title} makes no moves, so it takes no action")
        if not (isinstance(action, Integral) and 0 <= int(action) < len(moves)):
            raise PlaygroundError(f"action must be from 0 to {len(moves) - 1} here, not {action!r}")
        return int(action)

    def _checked_knock(self, strength: object) -> float:
        if not self.world.can_be_knocked:
            raise PlaygroundError(f"{self.world.name} cannot be knocked; cartpole can")
        return float(KNOCK.check(strength))

    def _checked_settings(self, changed: Settings) -> Settings:
        for name, value in (checked := self.check_settings(changed)).items():
            if not self.changes_live({name: value}):
                raise PlaygroundError(f"{name} cannot change during a run: use `restarted`")
        return checked

    def _schedule(self, change: Change) -> None:
        """Make a change at its step, when the timeline comes to that."""
        if change.action is not None:  # compiled code checks no bounds, so it is checked there
            self.seek(change.step)
            self._checked_action(change.action)
        knock = change.knock and self._checked_knock(change.knock)
        settings = self._checked_settings(change.settings)
        self.chosen = self.chosen | settings
        self.timeline.schedule(Event(change.step, settings, change.action, knock))

    def _chosen_now(self) -> Settings:
        """Return the settings that a person gave, with their values at this step."""
        return self.chosen | {k: v for k, v in self.settings.items() if k in self.chosen}

    def _continued_in(
        self, algorithm: Algorithm[Any], world: World, chosen: Settings, given: Settings
    ) -> "Simulation":
        """Return a simulation of a new algorithm, which takes over what this one has learned."""
        self.method.transfer(self.algorithm, algorithm)
        successor = self._successor(self.method, world, chosen, algorithm)
        if algorithm.steps:
            before = [change for change in self.setup.changes if change.step <= self.steps]
            level = world.level if world is not self.world else None
            changes = (*before, Change(step=self.steps, settings=given, restarts=True, level=level))
            successor._origin = self._origin.model_copy(update={"changes": changes})
        return successor

    def _successor(
        self,
        method: Method,
        world: World,
        chosen: Settings,
        algorithm: Algorithm[Any] | None = None,
    ) -> "Simulation":
        """Return a new simulation that is watched as this one is, with the settings that fit it."""
        successor = Simulation.__new__(Simulation)
        name = self._origin.level
        usable = fitting(method.parameters(world, chosen), chosen)
        successor._begin(method, world, usable, name if isinstance(name, str) else None, algorithm)
        successor.chosen = chosen
        successor.playback.follow(self.playback)
        successor.display.copy_choices_from(self.display)
        return successor


def _without_underscores(settings: Settings) -> Settings:
    """Return settings by their own names, since Python has `lambda` written as `lambda_`."""
    return {name.removesuffix("_"): value for name, value in settings.items()}


def _count(name: str, count: object) -> int:
    """Return a count as an int. It may be given as a float, such as 1e3."""
    if not (isinstance(count, Real) and float(count).is_integer() and float(count) >= 0):
        raise PlaygroundError(f"{name} must be a whole number, 0 or more, not {count!r}")
    return int(float(count))
