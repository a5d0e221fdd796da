"""An open level or lab: what Learn, Play and Compare hold, and the level that Edit changes.

Whatever run it replaces or leaves goes to the list of recent runs.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings, fitting
from playground.levels.document import Document
from playground.levels.layers import policy_entries
from playground.levels.library import find_level, is_shipped, shipped_name
from playground.levels.model import Level
from playground.simulation.command import command_for
from playground.simulation.comparison import Comparison
from playground.simulation.registry import DEFAULT_AGENT, METHODS
from playground.simulation.setup import Setup, Tab
from playground.simulation.simulation import POLICY_SETTINGS, Simulation
from playground.simulation.suggestions import check_suggestions, first_agent
from playground.ui.state.recent import KeptRun, RecentRuns
from playground.worlds.load import compile_edited, compile_level, load_world, with_rules
from playground.worlds.world import World

RIVALS = ("q-learning", "sarsa", "expected-sarsa", "dyna-q")
RUN_SCREENS: tuple[Tab, ...] = ("learn", "play", "compare")


class Workspace:
    """An open level or lab, with the run of each tab.

    A world with no file has no `document`. A level that cannot run yet has no `world`.
    """

    def __init__(
        self, recent: RecentRuns, name: str, world: World | None, document: Document | None
    ) -> None:
        self.recent = recent
        self.name = name
        self.world = world
        self.document = document
        self.screen: Tab = "edit"
        self.learn: Simulation | None = None
        self.play: Simulation | None = None
        self.comparison: Comparison | None = None
        self.keep_learning = True  # after an edit
        self.own_agents: dict[str, str] = {}  # titles, by FILE.py:Class
        self._compared: Settings = {}  # Learn's settings, when Compare last took them

    @classmethod
    def open(cls, setup: Setup, recent: RecentRuns) -> "Workspace":
        """Return the workspace that a setup describes. This may take long, and is thread-safe."""
        name = setup.level if isinstance(setup.level, str) else ""
        if setup.resume or setup.level is None:
            simulation = Simulation.open(setup)
            return cls.from_run(simulation, "learn", recent, name)
        document = _document(name) if name else Document(setup.level)  # type: ignore[arg-type]
        world = with_rules(load_world(document.level if document else name), setup.rules)
        if document and world.level and setup.rules:
            document.edit(world.level)
        check_suggestions(world, name or None)
        workspace = cls(recent, name, world, document)
        if setup.screen == "compare" and setup.agents:
            workspace.replace(Comparison.open(setup, world), "compare")
        elif setup.agents or setup.changes or setup.step or setup.view:
            screen: Tab = "play" if setup.screen == "play" else "learn"
            workspace.replace(Simulation.open(setup, world), screen)
        workspace.show(setup.screen)
        return workspace

    @classmethod
    def from_run(
        cls, run: Simulation | Comparison, screen: Tab, recent: RecentRuns, name: str
    ) -> "Workspace":
        """Return a workspace around an existing run, with the level's file if it has one."""
        level = None if _is_lab(run) else run.world.level
        document = None
        with suppress(PlaygroundError):
            document = _document(name) if name and level else None
        if level and document:
            document.edit(level)  # where the two differ, the run's level shows as not saved
        elif level:
            document = Document(level)
        workspace = cls(recent, name, run.world, document)
        workspace.replace(run, screen)
        workspace.screen = screen
        return workspace

    @classmethod
    def unfiled(
        cls, recent: RecentRuns, world: World, run: Simulation | Comparison | None, screen: Tab
    ) -> "Workspace":
        """Return a workspace on a level that belongs to no file."""
        if run:
            return cls.from_run(run, screen, recent, "")
        workspace = cls(recent, "", world, Document(world.level) if world.level else None)
        workspace.show(screen)
        return workspace

    @property
    def run(self) -> Simulation | Comparison | None:
        """The run on screen, if the present tab has one."""
        return self.run_on(self.screen)

    @property
    def setup(self) -> Setup:
        """The setup that opens the screen again as it is now."""
        if not self.run:
            return Setup(level=self.document.level if self.document else None, screen=self.screen)
        setup = self.run.setup
        return setup.model_copy(
            update={"screen": self.screen, "level": setup.level or self.name or None}
        )

    @property
    def is_lab(self) -> bool:
        return bool(self.learn and _is_lab(self.learn))

    @property
    def screens(self) -> tuple[Tab, ...]:
        """The tabs that this level or lab has."""
        if self.is_lab:
            return ("learn",)
        return (*RUN_SCREENS, "edit", "policy") if self.document else RUN_SCREENS

    @property
    def title(self) -> str:
        if self.learn and self.is_lab:
            return self.learn.title
        if self.document:
            return self.document.level.name
        return self.world.name if self.world else ""

    @property
    def stem(self) -> str:
        """The start of the names of exported files."""
        if self.document and self.document.path:
            return self.document.path.stem
        return "".join(c if c.isalnum() else "-" for c in self.title.lower()[:60]) or "level"

    @property
    def outdated(self) -> bool:
        """Whether the level has been edited since its world was built."""
        built = self.world.level if self.world else None
        return self.document is not None and self.document.level != built

    def run_on(self, screen: Tab) -> Simulation | Comparison | None:
        """Return the run of a tab, if it has one."""
        return {"learn": self.learn, "play": self.play, "compare": self.comparison}.get(screen)

    def show(self, screen: Tab) -> None:
        """Go to a tab, and set up what it needs. If that fails, the screen stays as it was."""
        if screen not in RUN_SCREENS and not self.document:
            raise PlaygroundError("this world has no level file to edit")
        if screen == "learn" and not self.learn and self.world:
            self.replace(Simulation(self.world, first_agent(self.world)))
        if screen == "play" and not self.play:
            self.new_game()
        if screen == "compare":
            self._compare_as_in_learn()
        self.screen = screen

    def new_game(self) -> None:
        """Start a game in Play, with a seed that nobody knows, in the world that Learn has."""
        assert self.world
        model = self.learn or self.play
        own = fitting(self.world.parameters, model.settings if model else {})
        game = Simulation(self.world, "random", driver="keys", seed=secrets.randbits(32), **own)
        self.replace(game, "play")

    def replace(
        self, run: Simulation | Comparison, screen: Tab = "learn", keep: bool = True
    ) -> None:
        """Put a run in the place of the one on that screen, which is kept."""
        kept = self._keep(screen) if keep else None
        if isinstance(run, Comparison):
            self.comparison = run
        elif screen == "play":
            self.play = run
        else:
            if kept and self.learn and self.learn.method.presenter is run.method.presenter:
                kept.shown = kept.setup.agents != run.setup.agents  # to show what the change did
            self.learn = run
            if ":" in run.method.name:
                self.own_agents[run.method.name] = run.title

    def drop(self, screen: Tab) -> None:
        """Leave that screen with no run. The one that it had is kept."""
        self._keep(screen)
        setattr(self, "comparison" if screen == "compare" else screen, None)

    def suits(self, run: Simulation | Comparison) -> bool:
        """Return whether a kept run is of this very level."""
        if self.is_lab or self.outdated or not self.world or _is_lab(run):
            return False
        alike = self.world.name == run.world.name and self.world.same_rules_as(run.world)
        return alike and same_policies(run, self.world)

    def bring_back(self, kept: KeptRun, run: Simulation | Comparison) -> None:
        """Take a run off the recent list, and show it on its tab."""
        self.recent.release(kept)
        self.replace(run, kept.setup.screen)
        self.screen = kept.setup.screen

    def close(self) -> None:
        """Keep every run, with the one on screen first among the recent ones."""
        for screen in sorted(RUN_SCREENS, key=lambda each: each == self.screen):
            self._keep(screen)

    def move(self, action: int) -> None:
        """Take one step by hand, from the step on screen."""
        simulation = self._before_a_change()
        simulation.playback.pause()
        simulation.timeline.steer(action)
        simulation.playback.step()

    def knock(self, strength: float) -> None:
        """Knock the world, from the step on screen."""
        self._before_a_change().knock(strength)

    def tune(self, settings: Settings) -> None:
        """Change settings in the middle of the run, from the step on screen."""
        self._before_a_change().set(**settings)

    def built(self) -> World:
        """Return the world of the level as it is now. This may take long, and is thread-safe."""
        assert self.document
        world = compile_edited(self.document.level, self.world)
        check_suggestions(world, None)
        return world

    def agent_titles(self, learners_only: bool = False) -> dict[str, str]:
        """Return the titles of the agents that suit the world, by name."""
        assert self.world
        suited = (method for method in METHODS.values() if not method.refusal(self.world))
        return self.own_agents | {m.name: m.title for m in suited if m.agent or not learners_only}

    def rival(self) -> Simulation:
        """Return one more agent for the comparison, at its first step."""
        assert self.comparison
        names = [simulation.method.name for simulation in self.comparison.simulations]
        suited = self.agent_titles()
        offered = [name for name in (*self.comparison.world.rivals, *RIVALS) if name in suited]
        name = next((name for name in offered if name not in names), offered[0])
        return self.comparison.simulations[0].restarted(name)

    def command(self) -> str:
        """Return the command line that repeats the run in Learn."""
        assert self.learn
        return command_for(self.learn, self._name_for_commands())

    def _name_for_commands(self) -> str:
        if self.document is None:
            return shipped_name(self.world.key) if self.world and self.world.key else self.name
        path = self.document.path
        if path is None or self.document.differs_from_file():
            raise PlaygroundError("no command repeats this run until the level is saved")
        if is_shipped(path):
            return shipped_name(path.stem)
        with suppress(PlaygroundError):
            if path.stem[0] != "-" and find_level(path.stem).resolve() == path.resolve():
                return path.stem
        return str(path)

    def _before_a_change(self) -> Simulation:
        """Return the simulation on screen. If it is rewound, keep the future that it will lose."""
        simulation = self.play if self.screen == "play" else self.learn
        assert simulation
        if simulation.steps < simulation.timeline.last:
            self.recent.keep(simulation.forked(), self.screen, self._level_name())
        return simulation

    def _keep(self, screen: Tab) -> KeptRun | None:
        run = self.run_on(screen)
        return self.recent.keep(run, screen, self._level_name()) if run else None

    def _level_name(self) -> str:
        """Return the name by which a kept run finds its file again."""
        return str((self.document and self.document.path) or self.name)

    def _compare_as_in_learn(self) -> None:
        """Set up the comparison, with the settings given in Learn since the last visit."""
        given = self.learn.chosen if self.learn else {}
        given = {name: value for name, value in given.items() if value != "keys"}
        changed = {
            name: value for name, value in given.items() if self._compared.get(name) != value
        }
        if self.comparison is None:
            assert self.world
            usual_pair = RIVALS[:2] if self.world.finite else ("semi-gradient-sarsa", RIVALS[0])
            names = self.world.rivals[:2] or usual_pair
            if self.own_agents:
                usual = DEFAULT_AGENT if DEFAULT_AGENT in self.agent_titles() else names[0]
                names = (next(iter(self.own_agents)), usual)
            first = Simulation(self.world, "random")
            self.comparison = Comparison([first.restarted(name, **given) for name in names])
        elif changed:
            restarted = [each.restarted(**changed) for each in self.comparison.simulations]
            self.replace(self.comparison.replaced(restarted), "compare")
        self._compared = given


def suggestion_problem(level: Level) -> str | None:
    """Return why the level's suggestions would keep it from opening, if they would."""
    if level.suggest:
        world = compile_level(level)
        try:
            check_suggestions(world, None)
            Simulation(world, first_agent(world))
        except PlaygroundError as error:
            return str(error)
    return None


def _is_lab(run: Simulation | Comparison) -> bool:
    return isinstance(run, Simulation) and run.method.home is not None


def _document(name: str) -> Document | None:
    """Return the document of a named level, or None for a world that has no file."""
    try:
        path: Path = find_level(name)
    except PlaygroundError:
        return None
    return Document.open(path)


def same_policies(run: Simulation | Comparison, world: World) -> bool:
    """Return whether the world has the drawn policies that the run follows, unchanged."""

    def drawn(level: Level | None, name: str) -> dict[str, object]:
        return {key: level.policies[key] for key in policy_entries(level, name)} if level else {}

    names = (each.settings.get(key) or "" for each in run.setup.agents for key in POLICY_SETTINGS)
    return all(drawn(run.world.level, name) == drawn(world.level, name) for name in names)
