"""The page that shows each tab of an open level."""

from playground.levels.model import GridLevel
from playground.simulation.setup import Tab
from playground.ui.screens.common.page import Page
from playground.ui.screens.compare import ComparePage
from playground.ui.screens.edit.graph import GraphEditor
from playground.ui.screens.edit.grid import GridEditor
from playground.ui.screens.edit.policy import PolicyPage
from playground.ui.screens.learn.page import LearnPage
from playground.ui.screens.play import PlayPage
from playground.ui.screens.play_bandit import BanditPlayPage
from playground.ui.screens.play_in_time import TimedPlayPage
from playground.ui.state.workspace import Workspace
from playground.worlds.bandit import Bandit

PAGES: dict[Tab, type[Page]] = {
    "learn": LearnPage,
    "play": PlayPage,
    "compare": ComparePage,
    "policy": PolicyPage,
}


def page_kind(workspace: Workspace) -> type[Page]:
    """Return the class of page for the present tab. The editor depends on the kind of level."""
    if workspace.screen == "play" and workspace.world and workspace.world.key == Bandit.key:
        return BanditPlayPage
    if workspace.screen == "play" and workspace.world and workspace.world.real_time:
        return TimedPlayPage
    document = workspace.document
    editor = GridEditor if document and isinstance(document.level, GridLevel) else GraphEditor
    return PAGES.get(workspace.screen, editor)
