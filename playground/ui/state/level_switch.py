"""The move of a workspace's runs into its edited level."""

from collections.abc import Callable
from contextlib import suppress

from playground.core.errors import PlaygroundError
from playground.simulation.comparison import Comparison
from playground.simulation.setup import Tab
from playground.simulation.simulation import Simulation
from playground.ui.state.workspace import RUN_SCREENS, Workspace, same_policies
from playground.worlds.world import World


class LevelSwitch:
    """The runs of a workspace, set up again in an edited world.

    It is made on a thread, since agents may be slow to set up, and finished between frames.
    """

    def __init__(
        self, workspace: Workspace, world: World, screens: tuple[Tab, ...] = RUN_SCREENS
    ) -> None:
        self.workspace = workspace
        self.world = world
        self._runs = {screen: workspace.run_on(screen) for screen in screens}
        self._relabelled: list[Simulation | Comparison] = []
        self._successors: dict[Tab, Callable[[], Simulation | Comparison]] = {}
        self._errors: dict[Tab, PlaygroundError] = {}
        for screen in screens:
            try:
                self._set_up(screen)
            except PlaygroundError as error:
                self._errors[screen] = error

    def finish(self) -> list[PlaygroundError]:
        """Put the new runs in place, and return why any agent no longer suits the level."""
        workspace = self.workspace
        if any(workspace.run_on(screen) is not run for screen, run in self._runs.items()):
            return LevelSwitch(workspace, self.world, tuple(self._runs)).finish()
        workspace.world = self.world
        for run in self._relabelled:
            run.relabel(self.world)
        for screen, successor in self._successors.items():
            try:
                workspace.replace(successor(), screen)
            except PlaygroundError as error:
                self._errors[screen] = error
        for screen in self._errors:
            workspace.drop(screen)
        if workspace.screen in self._errors:
            wanted, workspace.screen = workspace.screen, "edit"
            with suppress(PlaygroundError):
                workspace.show(wanted)
        return list(self._errors.values())

    def _set_up(self, screen: Tab) -> None:
        run, world = self._runs[screen], self.world
        if run and _only_words_differ(run, world):
            self._relabelled.append(run)
        elif isinstance(run, Comparison):
            race = run.in_level(world)
            self._successors[screen] = lambda: race
        elif run:
            keep_learning = self.workspace.keep_learning and screen == "learn"
            self._successors[screen] = run.prepare_level_change(world, keep_learning)


def _only_words_differ(run: Simulation | Comparison, world: World) -> bool:
    """Return whether the rules, the names and the run's policies are all as they were."""
    if not run.world.same_rules_as(world):
        return False
    before, after = world.states_shared_with(run.world)
    same_names = len(before) == len(run.world.action_counts) and bool((before == after).all())
    return same_names and same_policies(run, world)
