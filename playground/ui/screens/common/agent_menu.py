"""The menu of agents, grouped by the parts of Sutton and Barto's book."""

from collections.abc import Callable, Mapping
from functools import partial

from playground.simulation.registry import METHODS, methods_by_part
from playground.ui.kit.commands import Action
from playground.ui.kit.dialogs import Choices, Heading


def agent_menu(titles: Mapping[str, str], choose: Callable[[str], object]) -> Choices:
    """Return the menu of these agents, whose titles are given by name. A user's own come first."""
    groups = {"Your agents": [name for name in titles if name not in METHODS]}
    for part, methods in methods_by_part().items():
        groups[part] = [method.name for method in methods if method.name in titles]
    menu: list[tuple[str, Action | None]] = []
    for part, names in groups.items():
        if names:
            menu += [(Heading(part), None), *((titles[n], partial(choose, n)) for n in names)]
    return menu
