"""The prediction lab: true values, their approximation, and the error between them."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import Rect

from playground.agents.agent import Mark
from playground.agents.memory import NONE
from playground.arrays import Floats
from playground.drawing import theme
from playground.drawing.board import Board, Light
from playground.drawing.card import Card
from playground.drawing.chart import Chart, Guide, Series
from playground.drawing.explain import gradient_rows, target_rows
from playground.drawing.grid_view import GridView
from playground.drawing.heat import draw_legend, error_scale, value_scale
from playground.drawing.shapes import panel
from playground.errors import PlaygroundError
from playground.labs.prediction import Prediction
from playground.labs.prediction_settings import parameters
from playground.levels.library import saved_levels
from playground.parameters import Parameter, Settings, fitting, in_effect
from playground.ui.kit.boards import board_control, show_chart
from playground.ui.kit.dialogs import Choices, dropdown
from playground.ui.kit.gui import Gui
from playground.ui.kit.layout import columns, cut
from playground.ui.kit.parameters import parameter_rows
from playground.ui.labs.scene import LabScene
from playground.wording import number
from playground.worlds.grid import GridWorld
from playground.worlds.load import load_world

if TYPE_CHECKING:
    from playground.ui.app import App

TITLE = "Prediction lab"
SUMMARY = "Approximate a fixed policy's values. See the bias of TD, and the noise of Monte Carlo."
WALK = "Long random walk"
GRIDS = ("frozen-lake-8x8", "dyna-maze", "windy", "cliff-walk", "four-by-three", "jumps")
LEARNED, BEST, FIXED = "Approximation", "Best linear fit", "TD fixed point"
SHORT = {LEARNED: "now", BEST: "best fit", FIXED: "TD point"}
COLOURS = {LEARNED: theme.ACCENT, BEST: theme.GOOD, FIXED: theme.OLD}
TARGETS = {"oracle": "<v(s)>", "monte-carlo": "G", "td": "r + γ <V(s′)>"}


def build(chosen: Settings, grid: GridWorld | None) -> Prediction:
    """Slow, since it works out the closed forms too."""
    lab = Prediction(fitting(parameters(grid), chosen), grid)
    _ = lab.limits
    return lab


def open_prediction(app: "App") -> None:
    app.wait_for(
        "Solving the walk",
        partial(build, {}, None),
        lambda lab: app.go(partial(PredictionScene, app, lab)),
    )


class PredictionScene(LabScene[Prediction]):
    title, lap = TITLE, "Episode"

    def __init__(self, app: "App", lab: Prediction) -> None:
        super().__init__(app, lab, 10_000)
        self.grid: GridWorld | None = None
        self.view: GridView | None = None
        self.middle = LEARNED

    def parameters(self) -> list[Parameter]:
        return in_effect(parameters(self.grid), self.lab.settings)

    def restart(self, chosen: Settings) -> None:
        self.app.wait_for("Solving", partial(build, chosen, self.grid), partial(self.load, chosen))

    def move_to(self, level: str) -> None:
        def work() -> tuple[GridWorld | None, Prediction]:
            grid = None if level == WALK else load_world(level)
            if grid is None or isinstance(grid, GridWorld):
                return grid, build(self.chosen, grid)
            raise PlaygroundError("the prediction lab needs a grid, and this level is a graph")

        def arrive(found: tuple[GridWorld | None, Prediction]) -> None:
            self.grid, self.view = found[0], GridView(found[0].level) if found[0] else None
            self.load(self.chosen, found[1])

        self.app.wait_for("Solving", work, arrive)

    def card(self) -> Card:
        lab, update, target = self.lab, self.lab.state.latest, TARGETS[self.lab.settings["target"]]
        rule = (
            f"w ← w + α [ {target} − {{V(s)}} ] x(s)" if lab.linear else f"fit {{V(s)}} to {target}"
        )
        if update is None:
            return Card(
                "Press Run or Step. Each weight moves by step size × error × feature.", rule
            )
        name = self.grid.state_name(update.state) if self.grid else f"state {update.state + 1}"
        if lab.linear:
            rows = gradient_rows(
                update.target, update.old, update.alpha, update.features, update.new
            )
            return Card(
                f"In {name}. Each active weight moves by step size × error × feature.", rule, rows
            )
        note = "The model is fitted again after each episode."
        if fit := lab.state.fit:
            note = f"The last fit, to {fit.rows:,} states, took its distance from the targets "
            note += f"from {number(fit.before, 3)} to {number(fit.after, 3)}."
        return Card(
            f"In {name}. The example is stored.", rule, target_rows(update.target, update.old), note
        )

    def draw_parts(self, gui: Gui, board: Rect, chart: Rect, side: Rect) -> None:
        lab, app = self.lab, self.app
        dropdown(
            app,
            cut(side, "top", theme.ROW, 8),
            "World",
            self.grid.name if self.grid else WALK,
            self._worlds,
        )
        parameter_rows(app, side, self.parameters(), lab.settings, self.change)
        values = {LEARNED: lab.values} | dict(zip((BEST, FIXED), lab.limits or (), strict=False))
        if self.view:
            self._draw_grids(gui, columns(board, 3, 8), self.view, values)
        else:
            self._draw_walk(gui, columns(board, 3, 8), values)
        show_chart(gui, chart, partial(self._error_chart, values))

    def _error_chart(self, values: dict[str, Floats]) -> Chart:
        lab, history = self.lab, self.lab.state.history
        line = Series(history.times, history.rows[:, 0], label=f"now {number(lab.error, 3)}")
        limits = (name for name in values if name != LEARNED)
        guides = [Guide(lab.problem.error(values[name]), name, COLOURS[name]) for name in limits]
        return Chart("RMS error, weighed by visits", [line], guides, "episode")

    def _worlds(self) -> Choices:
        own = [(path.stem, str(path)) for path in saved_levels()]
        return [
            (label, partial(self.move_to, name))
            for label, name in [*((n, n) for n in (WALK, *GRIDS)), *own]
        ]

    def _given(self) -> list[int]:
        return self.lab.given.tolist() if self.lab.settings["target"] == "oracle" else []

    def _draw_walk(self, gui: Gui, places: list[Rect], values: dict[str, Floats]) -> None:
        true, given = self.lab.problem.true_values, self._given()
        x, some = np.arange(1, len(true) + 1, dtype=float), slice(None, None, 4)
        truth = Series(x[some], true[some], theme.TEXT, style="thin")
        told = Series(x[given], true[given], theme.AGENT, "given to it" * bool(given), "dots")

        def lines(less: Floats) -> list[Series]:
            return [
                Series(
                    x[some],
                    (v - less)[some],
                    COLOURS[name],
                    SHORT[name],
                    "line" if name == LEARNED else "thin",
                )
                for name, v in reversed(values.items())
            ]

        charts = (
            Chart(
                "True values", [truth._replace(style="line", label="true"), told], y_range=(-1, 1)
            ),
            Chart(LEARNED, [truth, *lines(0 * true)], y_range=(-1, 1)),
            Chart("Error", lines(true)),
        )
        for turn, place, chart in zip((0, 0, 1), places, charts, strict=True):
            show_chart(gui, place, partial(replace, chart, x_label="state", key_below=True), turn)

    def _draw_grids(
        self, gui: Gui, places: list[Rect], view: GridView, values: dict[str, Floats]
    ) -> None:
        true, update = self.lab.problem.true_values, self.lab.state.latest
        acting, shown = (
            self.lab.problem.table.action_counts > 0,
            self.middle if self.middle in values else LEARNED,
        )
        scale, error = value_scale(true[acting], true[acting]), values[shown] - true
        lights = [Light(update.state, NONE, theme.OLD)] if update else []
        if update and update.target.state != NONE:
            lights.append(Light(update.target.state, NONE, theme.FUTURE))
        boards = (
            ("True values", Board(true, scale=scale, marks=[Mark(s, NONE) for s in self._given()])),
            (" ", Board(values[shown], scale=scale, lights=lights)),
            ("Error", Board(error, scale=error_scale(error[acting]))),
        )
        for place, (title, board) in zip(places, boards, strict=True):
            inner = panel(gui.surface, place, title).inflate(10, 0)
            draw_legend(
                gui.surface, cut(inner, "bottom", 14, 6).move(-5, 0).midright, 180, board.scale
            )
            board_control(gui, inner, view, board)
        choices = [(name, partial(setattr, self, "middle", name)) for name in values]
        dropdown(
            self.app,
            Rect(places[1].x + 9, places[1].y + 7, 150, 26),
            "Shown",
            shown,
            lambda: choices,
        )
