"""A view of a world as a control: it zooms, pans, and tells what was clicked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import Rect
from pygame.typing import Point

from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.chart import chart_panel
from playground.drawing.network import Tips
from playground.drawing.panels import Panels, draw_board
from playground.drawing.tiles import WAYS
from playground.drawing.view import View
from playground.drawing.views import editable_view, view_for
from playground.presenters.boards import described
from playground.presenters.data import Board, Chart
from playground.ui.kit.commands import Command, arrow_commands, command_group, digit_commands
from playground.ui.kit.gui import Control, Pointer
from playground.ui.kit.host import Host
from playground.ui.screens.common.layout import BOARD, CHART, CardSlot
from playground.worlds.grid import ACTIONS
from playground.worlds.world import World

FULL_PULL = 160  # the length of the drag that gives the hardest knock


class BoardControl:
    """The view of a world, with the mouse's zooming, panning and picking."""

    def __init__(
        self, host: Host, world: World, board: Board | None = None, editing: bool = False
    ) -> None:
        self.host = host
        self.world = world
        self._view_for = editable_view if editing else view_for
        self.view = self._view_for(world, board)
        self.view.live = True
        self._tips: Tips = []  # of its network
        self.panels = Panels(Board(), Rect())  # as they were last painted
        self.may_knock = True  # which a lesson can forbid
        self.knock: Callable[[float], object] | None = None  # on a page that lets a drag do so

    @property
    def moving(self) -> bool:
        """Whether the view needs more frames, even if the run is paused."""
        return self.view.animating or self.view.pending

    def follow(self, world: World, board: Board | None = None) -> None:
        """Show this world from now on. An edited level keeps its zoom."""
        if world is not self.world:
            before = self.view
            self.world, self.view = world, self._view_for(world, board)
            self.view.live = True
            self.view.copy_camera_from(before)

    def drag(self, picked: Callable[[int, int], object] | None, pointer: Pointer) -> None:
        """Pan the view, or if the drag was only a click, tell `picked` what is there."""
        if self.knock and self.view.knocks and self.panels.world.collidepoint(pointer.start):
            pull = max(-1, min(1, round((pointer.position.x - pointer.start.x) / FULL_PULL, 2)))
            self.view.pull = 0 if pointer.phase == "up" else pull
            if pointer.phase == "up" and pull and not pointer.is_click:
                self.knock(pull)
            return
        self.view.pan(pointer.moved)
        if not pointer.is_click or self.view.click(pointer.position):
            return
        if picked and (found := self.pick(pointer.position)):
            picked(*found)

    def draw(
        self,
        rect: Rect,
        board: Board,
        picked: Callable[[int, int], object] | None = None,
        turn: int = BOARD,
    ) -> None:
        host, view = self.host, self.view
        view.knocks = bool(self.knock and self.may_knock and self.world.can_be_knocked)
        view.pull *= bool(host.gui.held)  # a dialog may have ended the drag

        if not host.motion:
            board = replace(
                board, motion=False, move=board.move and board.move._replace(progress=1)
            )
        board.clock = host.clock

        def paint() -> None:
            self.panels = draw_board(host.gui.canvas, rect, board, view)

        host.paints.in_turn(host.gui, turn, rect.inflate(4, 4), paint)
        if place := self.panels.network:  # in a fast run, it is painted in another frame
            later = CHART if turn in host.paints.hurried else turn
            host.paints.in_turn(host.gui, later, place.inflate(4, 4), self._paint_network)
        control = Control("Board", rect, drag=partial(self.drag, picked), wheel=view.wheel)
        if host.gui.add(control):
            found = self.pick(host.gui.mouse)
            tip = self.panels.tip_at(host.gui.mouse, self._tips)
            control.tip = described(self.world, board, *found) if found else tip

    def knock_commands(self) -> list[Command]:
        """Return the commands that knock the world, if it can be knocked here."""
        if not ((knock := self.knock) and self.world.can_be_knocked):
            return []
        keys = "Shift+Left", "Shift+Right"
        return command_group(
            "Knock", keys, "Shift+arrows, drag", "Knock it", lambda k: knock(k - 0.5)
        )

    def pick(self, position: Point) -> tuple[int, int] | None:
        """Return the state and the action that are drawn at a position, if any are."""
        return self.view.pick(position) if self.panels.world.collidepoint(position) else None

    def _paint_network(self) -> None:
        self._tips = self.panels.draw_network(self.host.gui.canvas)


def has_points(chart: Chart) -> bool:
    """Return whether the chart has anything to draw."""
    return any(len(series.x) for series in chart.series)


def chart_card(canvas: Canvas, chart: Chart, turn: int = CHART) -> CardSlot:
    """Return the card that shows a chart."""
    width = min(400, max(230, round(canvas.width_of(chart.title, sizes.TINY, bold=True)) + 32))
    return CardSlot("Chart", lambda rect: chart_panel(canvas, rect, chart), (width, 150), 1, turn)


def camera_commands(view: View) -> list[Command]:
    """Return the commands that zoom and pan. Alt pans too, since a Mac takes Ctrl and arrows."""

    def pan(way: int) -> None:
        view.pan(WAYS[way] * -60)

    layer = Command(
        "Next layer", view.next_layer, ("K",), "Show another layer, or follow the agent"
    )
    return [
        *([layer] if view.has_layers else []),
        *command_group(
            "Zoom", "+-", "+ and −, wheel", "Zoom in, out", lambda k: view.wheel(1 - 2 * k)
        ),
        *arrow_commands("Pan", "Pan, as dragging does", pan, "Alt+"),
        *arrow_commands("Pan", "", pan, "Ctrl+"),
    ]


def move_commands(world: World, moves: list[str], act: Callable[[int], object]) -> list[Command]:
    """Return the commands that take an action by hand.

    Arrows go by the actions' names, or else take the first and the last. Digits take any.
    """
    names = [name.lower() for name in moves]
    if names and world.grid_map:
        names = [ACTIONS[way] for way in world.grid_map.directions]

    def arrow(way: int) -> None:
        if ACTIONS[way] in names:
            act(names.index(ACTIONS[way]))
        elif not set(names) & set(ACTIONS):
            act(len(names) - 1 if way < 2 else 0)
        elif "coast" in names:
            act(names.index("coast"))

    digits = digit_commands("Action", len(names), "Take that action", act)
    return [*arrow_commands("Move", "Make the next move", arrow), *digits] if names else []
