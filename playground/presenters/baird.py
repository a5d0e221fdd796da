"""Presents Baird's counterexample: its values and weights, the latest sweep, and its error."""

import numpy as np

from playground.agents.agent import Mark
from playground.agents.records import NONE
from playground.core.wording import number
from playground.labs.baird import GAMMA, Baird, weight_name
from playground.presenters.data import PROMPT, Board, Card, Chart, Rows, Series, Verdict
from playground.presenters.presenter import Presenter
from playground.presenters.roles import Role
from playground.presenters.scales import Scale
from playground.presenters.sums import as_shown, bracketed, equals
from playground.runs.metrics import Metrics


class BairdPresenter(Presenter):
    """A presenter of the lab that runs Baird's counterexample."""

    views = ("Values",)

    def __init__(self, lab: Baird) -> None:
        self.lab = lab

    def board(self, view: str, metrics: Metrics) -> Board:
        lab, values = self.lab, self.lab.values
        board = Board(values, scale=Scale(-20, 20))
        board.weights, board.features = lab.state.weights, lab.features
        board.caption = "The policy being evaluated goes to any state, as the agent does"
        if lab.settings["off_policy"] == "on":
            board.caption = "The policy being evaluated always goes to the bottom state"
            board.marks = [Mark(len(values) - 1, NONE)]
        return board

    def card(self) -> Card:
        settings, sweep = self.lab.settings, self.lab.state.latest
        corrected = settings["tdc"] == "on"
        target = "γ <V(s′)>" if settings["bootstrapping"] == "on" else "0"
        sampled = self.lab.sampled
        title = "This update" if sampled else "This sweep"
        rule = f"w ← w + α {'ρ' if sampled else 'mean of'} [ {target} − {{V(s)}} ] x(s)"
        rule += " − correction" if corrected else ""
        words = f"Every reward is 0, so every true value is 0. γ is {GAMMA}."
        if sweep is None:
            return Card(words, rule, title=title)
        k, discount = int(np.argmax(np.abs(sweep.change))), self.lab.discount
        push, future = sweep.push[k] - sweep.correction[k], sweep.target / (discount or 1)
        error = [(f"{number(discount)} × ", Role.TEXT), (bracketed(future), Role.FUTURE)]
        sign = equals(
            discount * as_shown(future) - as_shown(sweep.old[sweep.state]),
            sweep.errors[sweep.state],
        )
        error = error if discount else [("0", Role.TEXT)]
        error += [(" − ", Role.TEXT), (bracketed(sweep.old[sweep.state]), Role.OLD)]
        error.append((sign + number(sweep.errors[sweep.state]), Role.TEXT))
        sign = equals(sweep.alpha * as_shown(push), sweep.change[k], 4)
        moved = f"{number(sweep.alpha, 4)} × {bracketed(push)}{sign}{number(sweep.change[k], 4)}"
        rows: Rows = [
            (f"state {sweep.state + 1} error", error),
            (f"{weight_name(k)} moves", [(moved, Role.TEXT)]),
        ]
        note = f"{weight_name(k)} moved the most: step size × the mean of error × feature"
        if sampled:
            note = f"{weight_name(k)} moved the most: step size × ratio ρ × error × feature"
        note += ", less the gradient correction." if corrected else "."
        if sampled and not sweep.ratio:
            rows, note = rows[:1], "The policy being evaluated never makes this move, so ρ is 0."
        return Card(words, rule, rows, note, title)

    def chart(self, metrics: Metrics) -> Chart:
        unit = self.lab.round_name.lower()
        return Chart("RMS error of the values", [self.curve()], x_label=unit, y_scale="log")

    def curve(self) -> Series:
        history = self.lab.state.history
        return Series(history.times, history.rows[:, 0].copy())

    def verdict(self, metrics: Metrics) -> Verdict:
        lab, errors = self.lab, self.lab.state.history.rows[:, 0]
        error = f"The error is {number(lab.error)}"
        if not lab.steps:
            return Verdict("Ready.", f"The values should all fall to 0.{PROMPT}")
        if lab.error < 0.01:
            return Verdict("Converged.", f"{error}.")
        if lab.error > 2.5 * errors[0]:
            return Verdict("Diverging.", f"{error}: each update raises its own target.")
        if lab.error == errors[0]:
            return Verdict("No change yet.", f"{error}, as at the start.")
        if lab.error >= errors.max():
            return Verdict(
                "Rising.", f"{error}, as the states chase the high value of the bottom one."
            )
        if len(errors) > 100 and lab.error > 0.99 * errors[-len(errors) // 4]:
            return Verdict("Bounded.", f"{error}, and it hardly moves.")
        return Verdict("Falling.", f"{error}, down from {number(errors.max())}.")
