"""The cards of the Learn page that follow the run: the algorithm, the update and the chart."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pygame import Rect

from playground.core.wording import capitalised
from playground.drawing import sizes
from playground.drawing.card import Pill, counter_place, draw_card, draw_flights, draw_pseudocode
from playground.drawing.chart import draw_chart_and_key
from playground.drawing.layout import cut
from playground.drawing.view import View
from playground.presenters.curves import measure_for
from playground.presenters.data import Card, Chart, Moment, Pseudocode, StepStage
from playground.presenters.diagrams import LearnedMap, MapChoice
from playground.presenters.maps import with_axis
from playground.presenters.mask import Mask
from playground.presenters.presenter import Presenter
from playground.presenters.roles import Role
from playground.runs.statistics import STEPS
from playground.simulation.simulation import Simulation
from playground.ui.kit.dialogs import Heading, dropdown, open_menu
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import button, tabs, tabs_width
from playground.ui.screens.common.board import chart_card, has_points
from playground.ui.screens.common.layout import BOARD, CardSlot
from playground.ui.screens.learn.source import SourceDialog

SAMPLE_BUTTONS = (
    (-1, "left", "‹", "Sample before", "Shift+J"),
    (1, "right", "›", "Next sample", "J"),
)


class LearnCards:
    """The cards that have something to show, each of which can be drawn in a given rectangle.

    The page draws them after the board. A card that the user opens has priority 3.
    """

    def __init__(self, host: Host) -> None:
        self.host = host
        self.gui = host.gui
        self._pills: list[Pill] = []  # on this frame's update card
        self._states_rule = False  # this frame's algorithm card has found room

    def slots(
        self, simulation: Simulation, moment: Moment, chart: Chart, mask: Mask
    ) -> list[CardSlot]:
        """Return the cards from left to right. `chart` has been masked, and `moment` has not."""
        self._pills, self._states_rule, slots = [], False, []
        if code := mask.pseudocode(moment.pseudocode):
            draw = partial(self._draw_algorithm, simulation, code, moment.stage)
            slots.append(CardSlot("Algorithm", draw, (370, 170), priority=0, turn=BOARD))
        if "update" not in mask.hidden:
            draw = partial(self._draw_update, simulation, mask.card(moment.card), moment.stage)
            slots.append(CardSlot("Update", draw, (370, 170), priority=2, turn=BOARD))
        # A lone chart takes its room at the first step, so that the board then holds still.
        awaited = not slots and simulation.steps and not (mask.asking or "chart" in mask.hidden)
        display = simulation.display
        if (
            display.presenter.measures
            and simulation.steps
            and not (mask.hidden or display.inspection)
        ):
            draw = partial(self._draw_charts, simulation, chart)
            slots.append(chart_card(self.gui.canvas, chart)._replace(draw=draw, least=(250, 150)))
        elif has_points(chart) or awaited:
            slots.append(chart_card(self.gui.canvas, chart))
        return slots

    def draw_flights(self, view: View, stage: StepStage | None) -> None:
        """Draw the numbers that travel between the board and the update card, over both."""
        if stage:
            draw_flights(self.gui.canvas, self._pills, stage, view.position_of)

    def turn_sample(self, simulation: Simulation, card: Card, way: int) -> None:
        """Pause the run, and let the card work out the batch's next sample, or the one before."""
        assert card.sample
        simulation.playback.pause()
        presenter = simulation.display.presenter
        presenter.sample = (presenter.sample + way) % card.sample[1]

    def draw_axes_menu(self, line: Rect, presenter: Presenter, shown: LearnedMap) -> None:
        """Draw the menu that chooses a map's slice, if the world has more than two variables."""
        choice, names = shown.choice, shown.names
        if len(names) < 3 or line.width < 40:
            return

        def entries() -> Iterator[tuple[str, MapChoice | None]]:
            for upright, way in enumerate(("across", "up")):
                yield Heading(way.title()), None
                for k, name in enumerate(names):
                    yield f"{name} {way}", with_axis(choice, bool(upright), k)
            yield Heading("The other variables"), None
            yield "follow the agent", choice._replace(follows=True)
            yield "stay at mid-range", choice._replace(follows=False)

        def show_axes() -> None:
            choose = partial(setattr, presenter, "map_choice")
            choices = [(label, each and partial(choose, each)) for label, each in entries()]
            open_menu(
                self.host, place, choices, *(label for label, each in entries() if each == choice)
            )

        place, tip = cut(line.copy(), "right", 42), "Choose which variables the map shows."
        button(self.gui, place, "Axes", show_axes, "raised", tip, size=sizes.SMALL)

    def show_source(self, simulation: Simulation) -> None:
        """Pause the run, and show the code of its algorithm."""
        simulation.playback.pause()
        title, files = f"The code of {simulation.title}", simulation.display.presenter.source()
        self.host.show(SourceDialog(self.host, title, files))

    def _draw_algorithm(
        self, simulation: Simulation, code: Pseudocode, stage: StepStage | None, rect: Rect
    ) -> None:
        canvas, self._states_rule = self.gui.canvas, True
        inner = canvas.panel(rect)
        top = cut(inner, "top", 18, 5)
        canvas.text("The algorithm", top.midleft, sizes.SMALL, Role.MUTED, bold=True)
        place = cut(top, "right", 72).inflate(0, 6).move(8, 0)
        show, tip = partial(self.show_source, simulation), "Show the code that really runs."
        button(self.gui, place, "Python ›", show, "flat", tip, "Source", sizes.SMALL)
        inner.height += 3
        draw_pseudocode(canvas, inner, code, stage)

    def _draw_charts(self, simulation: Simulation, chart: Chart, rect: Rect) -> None:
        """Draw the chart under a choice of measures: as tabs, or as a menu if those do not fit."""
        gui, display, inner = self.gui, simulation.display, self.gui.canvas.panel(rect)
        main = "Steps" if measure_for(simulation.world) == STEPS else "Return"
        names = {main: ""} | {capitalised(name): name for name in display.presenter.measures}
        current = capitalised(display.measure) or main

        def choose(label: str) -> None:
            display.measure = names[label]

        top = cut(inner, "top", 18, 6).inflate(12, 4)
        width = tabs_width(gui, [*names], sizes.SMALL)
        titled = gui.canvas.width_of(chart.title, sizes.SMALL, True) + 16
        if width + titled <= top.width:
            gui.canvas.text(chart.title, (inner.x, top.centery), sizes.SMALL, Role.MUTED, bold=True)
            tabs(gui, cut(top, "right", width), [*names], current, choose, sizes.SMALL)
        elif width <= top.width:
            tabs(gui, top, [*names], current, choose, sizes.SMALL)
        else:
            choices = [(label, partial(choose, label)) for label in names]
            dropdown(self.host, top, "Measure", current, lambda: choices, chart.title)
        draw_chart_and_key(gui.canvas, inner, chart)

    def _draw_update(
        self, simulation: Simulation, card: Card, stage: StepStage | None, rect: Rect
    ) -> None:
        if self._states_rule and card.rows and rect.height < 230:
            card = replace(card, rule="")
        self._pills = draw_card(self.gui.canvas, rect, card, stage)
        if card.sample:
            place = counter_place(rect).inflate(44, 6)
            for way, side, sign, name, key in SAMPLE_BUTTONS:
                turn, tip = partial(self.turn_sample, simulation, card, way), f"{name} ({key})"
                button(self.gui, cut(place, side, 22), sign, turn, "flat", tip, name, sizes.LARGE)
