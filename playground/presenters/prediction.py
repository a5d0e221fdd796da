"""Presents the prediction lab: true values, their approximation, and the error between them."""

import numpy as np

from playground.agents.agent import Mark
from playground.agents.records import NONE, Update
from playground.agents.worked_update import WorkedUpdate
from playground.core.arrays import Floats
from playground.core.wording import number
from playground.labs.prediction import Prediction
from playground.presenters.boards import VISITS
from playground.presenters.data import (
    NO_UPDATE_YET,
    PROMPT,
    Board,
    Card,
    Chart,
    Guide,
    Light,
    Series,
    Verdict,
)
from playground.presenters.presenter import Presenter
from playground.presenters.roles import Role
from playground.presenters.scales import error_scale
from playground.presenters.sums import gradient_rows, target_rows
from playground.presenters.value_scales import value_scale
from playground.runs.metrics import Metrics

LEARNED, BEST, FIXED = "Approximation", "Best linear fit", "TD fixed point"
LOOKS = {
    LEARNED: ("now", Role.ACCENT),
    BEST: ("best fit", Role.GOOD),
    FIXED: ("TD point", Role.OLD),
}
TARGETS = {"oracle": "<v(s)>", "monte-carlo": "G", "td": "r + γ <V(s′)>"}


class PredictionPresenter(Presenter):
    """A presenter of the prediction lab."""

    def __init__(self, lab: Prediction) -> None:
        self.lab = lab
        self._limits = dict(zip((BEST, FIXED), lab.limits or (), strict=False))
        self.views = [LEARNED, *self._limits] if lab.grid else [LEARNED, VISITS]

    def board(self, view: str, metrics: Metrics) -> Board:
        if view == VISITS:
            shares = self.lab.problem.visits
            line = Series(np.arange(1.0, len(shares) + 1), shares)
            return Board(shares, parts=[Chart("Expected share of all steps", [line], (), "state")])
        values = {LEARNED: self.lab.values} | self._limits
        return Board(parts=self._grids(view, values[view]) if self.lab.grid else self._walk(values))

    def card(self) -> Card:
        lab, update = self.lab, self.lab.state.latest
        target = TARGETS[lab.settings["target"]]
        if lab.settings.get("n", 1) > 1:
            target = "G + γ^n <V(s_n)>"
        rule = (
            f"w ← w + α [ {target} − {{V(s)}} ] x(s)" if lab.linear else f"fit {{V(s)}} to {target}"
        )
        if update is None:
            return Card(NO_UPDATE_YET, rule)
        place = lab.world.place_name(update.state)
        worked = WorkedUpdate.of(
            Update(update.state, NONE, update.target, update.old, update.alpha, update.new)
        )
        if lab.linear:
            rows = gradient_rows(worked, update.features, update.new)
            return Card(
                f"In {place}, each active weight moves by step size × error × feature.", rule, rows
            )
        note = "The model is fitted again after each episode."
        if fit := lab.state.fit:
            note = f"The last fit, to {fit.rows:,} states, took its RMS distance from the targets "
            note += f"from {number(fit.before, 3)} to {number(fit.after, 3)}."
        rows = target_rows(worked)
        return Card(f"In {place}, the example is stored.", rule, rows, note)

    def chart(self, metrics: Metrics) -> Chart:
        error = self.lab.problem.error
        guides = [
            Guide(error(values), name, LOOKS[name][1]) for name, values in self._limits.items()
        ]
        return Chart("RMS error, weighted by visits", [self.curve()], guides, "episode")

    def curve(self) -> Series:
        history = self.lab.state.history
        return Series(history.times, history.rows[:, 0].copy())

    def verdict(self, metrics: Metrics) -> Verdict:
        lab = self.lab
        task = "It learns what each state is worth to a walker who jumps at random."
        if lab.grid:
            task = f"It learns what each cell is worth under the {lab.settings['policy']} policy."
        if not lab.steps:
            return Verdict("Ready.", task + PROMPT)
        return Verdict(f"Error {number(lab.error, 3)}.", task)

    def _given(self) -> list[int]:
        return self.lab.given.tolist() if self.lab.settings["target"] == "oracle" else []

    def _walk(self, values: dict[str, Floats]) -> list[Chart]:
        true, given = self.lab.problem.true_values, self._given()
        x, some = np.arange(1, len(true) + 1, dtype=float), slice(None, None, 4)
        truth = Series(x[some], true[some], Role.TEXT, style="thin")
        told = Series(x[given], true[given], Role.AGENT, "given" if given else "", "dots")

        def lines(less: Floats) -> list[Series]:
            return [
                Series(
                    x[some],
                    (each - less)[some],
                    LOOKS[name][1],
                    LOOKS[name][0],
                    dashes=place,
                    limit=name != LEARNED,
                )
                for place, (name, each) in enumerate(values.items())
            ][::-1]

        return [
            Chart(
                "True values", [truth._replace(style="line"), told], (), "state", y_range=(-1, 1)
            ),
            Chart(LEARNED, [truth, *lines(0 * true)], (), "state", y_range=(-1, 1)),
            Chart("Error", lines(true), (), "state"),
        ]

    def _grids(self, view: str, values: Floats) -> list[Board]:
        true, update = self.lab.problem.true_values, self.lab.state.latest
        scale, error = value_scale(self.lab.world, self.lab.problem.gamma), values - true
        lights = [Light(update.state, NONE, Role.OLD)] if update else []
        if update and update.target.state != NONE:
            lights.append(Light(update.target.state, NONE, Role.FUTURE))
        marks = [Mark(state, NONE) for state in self._given()]
        return [
            Board(true, scale=scale, marks=marks, caption="True values"),
            Board(values, scale=scale, lights=lights, caption=view),
            Board(error, scale=error_scale(scale), caption="Error"),
        ]
