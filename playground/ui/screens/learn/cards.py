"""The cards of the Learn page that follow the run: the update and the chart."""

from functools import partial

from playground.drawing.card import draw_card
from playground.presenters.data import Chart, Moment
from playground.presenters.mask import Mask
from playground.simulation.simulation import Simulation
from playground.ui.kit.host import Host
from playground.ui.screens.common.board import chart_card, has_points
from playground.ui.screens.common.layout import BOARD, CardSlot


class LearnCards:
    """Says which cards have something to show, and how each is drawn in a given rectangle.

    The page draws them after the board. A card that the user opens has priority 3.
    """

    def __init__(self, host: Host) -> None:
        self.host = host
        self.gui = host.gui

    def slots(
        self, simulation: Simulation, moment: Moment, chart: Chart, mask: Mask
    ) -> list[CardSlot]:
        """Return the cards from left to right. `chart` has been masked, and `moment` has not."""
        slots = []
        if "update" not in mask.hidden:
            draw = partial(draw_card, self.gui.canvas, card=mask.card(moment.card))
            slots.append(CardSlot("Update", draw, (370, 170), priority=2, turn=BOARD))
        # A lone chart takes its room at the first step, so that the board then holds still.
        awaited = not slots and simulation.steps and "chart" not in mask.hidden
        if has_points(chart) or awaited:
            slots.append(chart_card(self.gui.canvas, chart))
        return slots
