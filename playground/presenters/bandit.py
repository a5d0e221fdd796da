"""Presents any agent's run on a bandit: its arms, and a verdict by their true means."""

from dataclasses import replace

import numpy as np

from playground.agents.agent import Uncertainty
from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.core.wording import counted, number
from playground.presenters.boards import EXACT
from playground.presenters.data import (
    PROMPT,
    ArmsShown,
    Board,
    Card,
    Chart,
    Figure,
    Guide,
    Light,
    Move,
    Verdict,
)
from playground.presenters.learner import LearnerPresenter
from playground.presenters.roles import Role
from playground.presenters.sums import decimals_for
from playground.runs.evaluation import behaviour_policy
from playground.runs.metrics import Metrics
from playground.runs.run import Run
from playground.worlds.bandit import KEPT, REGRET, Arms, regret

ESTIMATES = "Estimates"


class BanditPresenter(LearnerPresenter):
    """A presenter of a run on a bandit. The agent's `usual` presenter writes out its updates."""

    measurable = False
    view_in_race = EXACT  # the estimates, beside the true means

    def __init__(self, run: Run, usual: LearnerPresenter) -> None:
        super().__init__(run)
        self.views = [ESTIMATES, EXACT]
        self.inspectable = run.agent.value is not None and run.agent.learns == "q"
        self._usual = usual

    @property
    def _arms(self) -> Arms:
        arms: Arms = self.run.state.world
        return arms

    @property
    def _estimating(self) -> bool:
        """Whether the agent keeps an estimate of each arm's mean."""
        return self.run.agent.learns == "q" and not self.run.agent.policy_name

    def board(self, view: str, metrics: Metrics) -> Board:
        """Return the arms. Only the view of the exact answer holds their true means."""
        run, arms, agent = self.run, self._arms, self.run.agent
        if self._estimating:
            estimates = run.q[0].copy()
            uncertainty = agent.uncertainty(run.state.agent, 0) if agent.uncertainty else None
        else:
            pulls = np.where(arms.pulls > 0, arms.pulls, np.nan)
            estimates, uncertainty = arms.paid / pulls, Uncertainty(1 / np.sqrt(pulls))
        policy, v = behaviour_policy(run), run.v
        shown = ArmsShown(
            "estimate" if self._estimating else "mean reward",
            uncertainty,
            np.where(np.arange(KEPT) < arms.pulls[:, None], arms.latest, np.nan),
            chances=None if policy is None else policy[0].copy(),
            baseline=None if v is None else float(v[0]),
            true_means=arms.means.copy() if view == EXACT else None,
        )
        board = Board(run.values.copy(), estimates[None], tries=arms.pulls[None].copy())
        board = replace(board, arms=shown, agent=run.episode[:2], terrain=True)
        if run.moved:
            board.move = Move(run.latest.step, run.latest.row)
            board.marks = self._explanation().marks
            if self._estimating and run.latest.update.action != NONE:
                board.lights.append(Light(0, run.latest.update.action, Role.OLD))
        return board

    def card(self) -> Card:
        self._usual.sample = self.sample
        card, run = self._usual.card(), self.run
        if card.sample or not run.moved:
            return card
        step, _, explored, *_ = run.latest
        who = "You" if run.state.by_hand else "The driver" if run.driver else "It"
        why = " to explore" if explored and not run.behaviour[0].policy_name else ""
        reward = number(step.reward, decimals_for(step.reward, run.latest.update.old))
        card.sentence = f"{who} pulled arm {step.action + 1}{why}, and got {reward}."
        return card if self.inspectable else replace(card, prompt="")

    def chart(self, metrics: Metrics) -> Chart:
        label = "best arm's mean" + " now" * bool(self._arms.drift)
        best = Guide(float(self._arms.means.max()), label, Role.MUTED)
        return replace(super().chart(metrics), title="Reward per pull", guides=[best])

    def verdict(self, metrics: Metrics) -> Verdict:
        run, arms = self.run, self._arms
        if not run.steps:
            first = " Press a number to pull one." if run.driven_by_hand else PROMPT
            return Verdict("Ready.", f"It has not pulled an arm yet.{first}")
        whose = "your" if run.driven_by_hand else "its driver's" if run.driver else "its"
        lost = f"After {counted(run.steps, 'pull')} {whose} regret is {number(regret(arms), 1)}."
        if run.agent.policy_name or run.target_policy:
            headline = "Predicting." if run.target_policy and run.v is not None else "Not learning."
            return Verdict(headline, f"It does not look for the best arm. {lost}")
        ranking, verb = self._ranking()
        favourites, best = np.flatnonzero(ranking == ranking.max()), int(arms.means.argmax())
        arm = int(favourites[0])
        if len(favourites) > 1 or not arms.pulls[arm]:
            tie = f"{len(favourites)} arms tie for first place"
            why = tie if len(favourites) > 1 else f"It has not tried arm {arm + 1} yet"
            return Verdict("No favourite yet.", f"{why}. {lost}")
        own = f"It {verb.format(arm + 1)}, whose true mean is {number(arms.means[arm])}."
        if arm == best:
            return Verdict("Favours the best arm.", f"{own} {lost}")
        better = f"Arm {best + 1} has {number(arms.means[best])}."
        return Verdict("Not the best arm.", f"{own} {better} {lost}")

    def figures(self, metrics: Metrics) -> list[Figure]:
        run, arms = self.run, self._arms
        best, pulls = int(arms.means.argmax()), max(1, run.steps)
        share = f"{arms.pulls[best] / pulls:.0%}"
        figures = [
            Figure("Mean reward", number(run.counts.reward / pulls), "Over all of the pulls."),
            Figure("Best true mean", number(arms.means[best]), f"That of arm {best + 1}."),
            Figure(f"Pulls of arm {best + 1}", share, "The share of the arm that is best now."),
            Figure(REGRET.label, number(regret(arms)), REGRET.help),
        ]
        if self._estimating:
            error = number(float(np.sqrt(np.mean((run.q[0] - arms.means) ** 2))))
            figures.append(Figure("Error in Q", error, "The root mean square over all arms."))
        return figures

    def _ranking(self) -> tuple[Floats, str]:
        """Return numbers that are highest for the agent's favourite arm, and words for that."""
        if (q := self.run.action_values) is not None:
            return q[0], "rates arm {} highest"
        if (policy := self.run.own_policy) is not None:
            return policy[0], "is likeliest to pull arm {}"
        return self._arms.pulls.astype(float), "has pulled arm {} most"
