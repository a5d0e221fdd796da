"""A view of a world as a control: it zooms, pans, and tells what was clicked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.board import Board, View
from playground.drawing.chart import Chart, chart_panel
from playground.drawing.heat import draw_legend
from playground.drawing.tiles import WAYS
from playground.ui.kit.dialogs import dropdown
from playground.ui.kit.gui import Control, Gui, Pointer
from playground.ui.kit.keys import Key, arrow_keys, family
from playground.ui.kit.notices import bubble, bubble_size
from playground.ui.kit.widgets import tabs, tabs_width
from playground.worlds.grid import ACTIONS
from playground.worlds.world import World

if TYPE_CHECKING:
    from playground.ui.app import App

LEGEND = 190  # pixels wide


def board_control(
    gui: Gui,
    rect: Rect,
    view: View,
    board: Board,
    picked: Callable[[int, int], object] | None = None,
    turn: int = 0,
) -> None:
    def drag(pointer: Pointer) -> None:
        view.pan(pointer.moved)
        still = max(abs(a - b) for a, b in zip(pointer.start, pointer.position, strict=True)) < 5
        if pointer.phase == "up" and still and picked and (found := view.pick(pointer.position)):
            picked(*found)

    gui.paint(turn, rect, partial(view.draw, gui.surface, rect, board))
    gui.add(Control("Board", rect, drag=drag, wheel=view.wheel))


def show_chart(gui: Gui, rect: Rect, chart: Callable[[], Chart], turn: int = 1) -> None:
    gui.paint(turn, rect, lambda: chart_panel(gui.surface, rect, chart()))


def board_keys(view: View) -> list[Key]:
    return [
        *family(("+", "-"), "+ and −, wheel", "Zoom in, out", lambda k: view.wheel(1 - 2 * k)),
        *arrow_keys("Pan, as dragging does", lambda way: view.pan(tuple(WAYS[way] * -60)), "Ctrl+"),  # type: ignore[arg-type]
    ]


def view_bar(
    app: "App",
    rect: Rect,
    views: Sequence[str],
    current: str,
    choose: Callable[[str], object],
    board: Board,
) -> None:
    """Which numbers the board shows, and what its colours mean."""
    if tabs_width(views, theme.SMALL) + LEGEND < rect.width:
        tabs(app.gui, rect.topleft, views, current, choose, theme.SMALL)
    else:
        choices = [(view, partial(choose, view)) for view in views]
        dropdown(app, Rect(rect.topleft, (130, rect.height)), "View", current, lambda: choices, "V")
    if board.values is not None:
        draw_legend(app.gui.surface, rect.midright, LEGEND, board.scale)


def banner(
    gui: Gui, rect: Rect, text: str, edge: theme.Colour = theme.LINE, top: bool = False
) -> None:
    """A message across a board."""
    place = bubble_size(text, 13, rect.width - 60)
    place.center = rect.center
    if top:
        place.top = rect.top - 18
    bubble(gui.surface, place, text, 13, edge)


def move_keys(world: World, state: int, act: Callable[[int], object]) -> list[Key]:
    """Arrows go by the actions' names, or else take the first and the last. Digits take any."""
    names = [name.lower() for name in world.action_names(state)]

    def arrow(way: int) -> None:
        if ACTIONS[way] in names:
            act(names.index(ACTIONS[way]))
        elif not set(names) & set(ACTIONS):
            act(len(names) - 1 if way < 2 else 0)
        elif "coast" in names:
            act(names.index("coast"))

    numbers = [str(k + 1) for k in range(min(9, len(names)))]
    shown = f"1 to {len(numbers)}"
    return [*arrow_keys("Move", arrow), *family(numbers, shown, "Take that action", act)]
