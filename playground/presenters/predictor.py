"""Presents the runs of agents that have no Q-values: they learn V, a policy, or show neither."""

from dataclasses import replace

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.core.parameters import fitting
from playground.core.wording import sentence
from playground.presenters import boards
from playground.presenters.boards import POLICY
from playground.presenters.data import PROMPT, Arrows, Board, Card, Verdict
from playground.presenters.learner import LearnerPresenter
from playground.presenters.scales import PROBABILITIES, error_scale
from playground.presenters.sums import policy_gradient_rows
from playground.presenters.value_scales import value_scale
from playground.presenters.verdicts import error_verdict
from playground.runs.evaluation import greedy_policy
from playground.runs.metrics import Metrics
from playground.runs.run import Run


class PredictorPresenter(LearnerPresenter):
    """A presenter of an agent that learns V. Its arrows grow with their probabilities."""

    value_symbol = "V"
    policy_kind = "fixed"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        exact = [boards.EXACT, boards.ERROR] if run.world.finite else []
        if boards.WORLD not in self.views:
            self.views = [boards.VALUES, boards.VISITS, *exact]

    def verdict(self, metrics: Metrics) -> Verdict:
        accuracy = metrics.accuracy
        if accuracy and accuracy.why_not:
            return Verdict("No true values.", sentence(accuracy.why_not))
        if not self.run.steps:
            return Verdict("Ready.", f"It will learn what each state is worth.{PROMPT}")
        if not accuracy or accuracy.error is None:
            return Verdict("Predicting.", "It learns what each state is worth to whoever acts.")
        return error_verdict(accuracy.error, accuracy.policies.reference.label)

    def _shown_policy(self) -> Floats:
        return greedy_policy(self.run)

    def _values(self, view: str, metrics: Metrics) -> Board:
        if view == boards.VISITS:
            return super()._values(view, metrics)
        counts, accuracy = self.run.world.action_counts, metrics.accuracy
        learned, policy = boards.snapshot(self.run.values), self._shown_policy()
        scale = value_scale(self.run.world, self.run.settings["gamma"])
        board = boards.policy_board(learned, policy, counts, scale)
        if view == boards.VALUES:
            return board
        if view == POLICY and not (self.run.world.bounds or self.run.world.grid_map):
            return Board(None, policy, PROBABILITIES, board.arrows)  # circles are for values only
        if view == POLICY:
            each = policy if self.run.world.grid_map else None
            caption = "These are probabilities: of each action, or else of a state's likeliest one"
            return Board(policy.max(axis=1), each, PROBABILITIES, board.arrows, caption=caption)
        if not accuracy or not accuracy.exact:
            return boards.unsolved_board(accuracy)
        if view == boards.EXACT and accuracy.policies.reference.policy is None:
            return boards.exact_board(accuracy.exact, counts, scale)
        if view == boards.EXACT:
            return Board(accuracy.exact.values, None, scale, board.arrows)
        errors = learned - accuracy.exact.values
        return Board(errors, None, error_scale(scale), board.arrows, caption=boards.ERROR_CAPTION)


class PolicyGradientPresenter(PredictorPresenter):
    """A presenter of an agent that learns a policy, and perhaps V beside it."""

    policy_kind = "greedy"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        needing_values = (boards.VALUES, boards.ERROR) if run.v is None else ()
        if boards.WORLD not in self.views:
            views = [view for view in self.views if view not in needing_values]
            place = views.count(boards.VALUES)  # values come first, as for every other agent
            self.views = [*views[:place], POLICY, *views[place:]]
        self.inspectable &= run.v is not None

    def verdict(self, metrics: Metrics) -> Verdict:
        return LearnerPresenter.verdict(self, metrics)

    def arrows(self) -> Arrows | None:
        return None

    def card(self) -> Card:
        card, run = super().card(), self.run
        update = run.latest.update
        gradient = self._explanation().gradient_step if update.state != NONE else None
        if not gradient:
            return card
        (_, target), (_, error), (_, value) = card.rows
        whole_return = "<" not in card.rule  # its rule reads no future value
        symbol, name = ("G", "return G") if "G" in card.rule else ("r", "reward r")
        rows = [(name if whole_return else "target", target)]
        if run.v is not None:
            rows += [
                (f"δ = {symbol} − V" if whole_return else "TD error δ", error),
                ("new V", value),
            ]
        own = fitting(run.agent.parameters, run.settings)  # the rest may be a driver's
        rows += policy_gradient_rows(
            gradient,
            error_name=symbol if run.v is None else "δ",
            discounted="γ^t" in card.rule,
            log_barrier=own.get("log_barrier", 0),
            actions=run.world.action_counts[update.state],
        )
        return replace(card, rows=rows, blanks=[], number_line=None)

    def _shown_policy(self) -> Floats:
        policy = self.run.own_policy
        assert policy is not None
        return boards.snapshot(policy)


class ActingPresenter(LearnerPresenter):
    """A presenter of an agent with no values and no policy to show, only its moves and returns."""

    measurable = inspectable = False

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.views = [boards.WORLD, boards.VISITS] if run.world.finite else [boards.WORLD]
