"""The checks of a planner: the values that it returns must be left as they are by one more backup.

That holds however they were found, whether by sweeps in place, by synchronous ones or by algebra.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from playground.core.arrays import Bools, Floats
from playground.student_code.code import AgentError
from playground.teaching.grading.environment import END
from playground.teaching.grading.planners import PlannerResult, UserPlanner
from playground.teaching.grading.report import Check, as_likeness, listed, shown
from playground.teaching.grading.rules import UPDATE, USUAL_GAMMAS, HomeworkRule
from playground.teaching.grading.tables import (
    ACTING,
    GOAL,
    acting_last_state,
    mirrored,
    outcome_table,
)


class Outcomes(NamedTuple):
    """The operands of a backup, each as states x actions x outcomes."""

    p: Floats
    reward: Floats
    gamma: float
    future: Floats  # the next state's value, or 0 after an ending
    next_value: Floats  # the next state's value, even after an ending
    own_value: Floats
    ends: Bools

    @property
    def terms(self) -> Floats:
        return self.p * (self.reward + self.gamma * self.future)


Terms: TypeAlias = Callable[[Outcomes], Floats]  # whose sum is an action's value
Combination: TypeAlias = Callable[[Floats, PlannerResult], Floats]  # of Q, which gives V


def best(q: Floats, _: PlannerResult) -> Floats:
    return np.asarray(q.max(axis=1))


def by_policy(q: Floats, plan: PlannerResult) -> Floats:
    return best(q, plan) if plan.policy is None else np.asarray((q * plan.policy).sum(axis=1))


def by_chance(q: Floats, _: PlannerResult) -> Floats:
    return np.asarray(q.mean(axis=1))


def by_some_action(q: Floats, plan: PlannerResult) -> Floats:
    return np.asarray(q[range(len(q)), np.abs(q - plan.values[:, None]).argmin(axis=1)])


# Policy iteration's backup is right if its values are any policy's. The rest is checked apart.
COMBINATIONS: dict[str, tuple[Combination, ...]] = {
    "value-iteration": (best,),
    "policy-iteration": (best, by_policy, by_some_action, by_chance),
    "policy-evaluation": (by_policy,),
}
AFTER_AN_ENDING = (
    "It adds a future value after an ending. An outcome that terminates has none. To ignore that "
    "works only where endings lead nowhere and pay 0, as in FrozenLake but not in Taxi"
)
TERM_MISTAKES: dict[str, Terms] = {
    "The discount is missing": lambda o: o._replace(gamma=1).terms,
    AFTER_AN_ENDING: lambda o: o._replace(future=o.next_value).terms,
    "The future value is missing, or it stops after one sweep": lambda o: o.p * o.reward,
    "The reward is missing": lambda o: o.p * o.gamma * o.future,
    "The reward of an ending is missing": lambda o: o.terms * ~o.ends,
    "The reward is discounted too": lambda o: o.p * o.gamma * (o.reward + o.future),
    "It discounts twice": lambda o: o._replace(gamma=o.gamma**2).terms,
    "The outcomes are not weighted by their probabilities": lambda o: o.terms / o.p,
    "It takes the plain mean of the outcomes": lambda o: o.terms / o.p / o.p.shape[2],
    "The future is not weighted by its probability": lambda o: o.p * o.reward + o.gamma * o.future,
    "The reward is not weighted by its probability": lambda o: o.reward + o.p * o.gamma * o.future,
    "It keeps only the last outcome: = in place of +=": lambda o: o.terms[..., -1:],
    "It takes only the first outcome": lambda o: (o.terms / o.p)[..., :1],
    "It takes only the first outcome's term": lambda o: o.terms[..., :1],
    "It uses this state's value, not the next state's": (
        lambda o: o._replace(future=o.own_value * ~o.ends).terms
    ),
}
COMBINATION_MISTAKES: dict[str, Combination] = {
    "It uses a max that starts from 0": lambda q, _: q.max(axis=1).clip(0),
    "It takes the lowest of the actions' values": lambda q, _: q.min(axis=1),
    "It takes the plain mean of the actions' values": by_chance,
    "It sums the actions' values, with no weights": lambda q, _: q.sum(axis=1),
    "It keeps only the last action's value": lambda q, _: q[:, -1],
    "It leaves out the last action": lambda q, _: q[:, :-1].max(axis=1),
}
EVALUATION_MISTAKES: dict[str, Combination] = {
    "It takes the best action's value, not the policy's": best,
    "It takes only the policy's likeliest action": lambda q, plan: q[
        range(len(q)), plan.level.policy.argmax(axis=1)
    ],
}


class BackupVariant(NamedTuple):
    """A way of backing up a state's value, right or wrong."""

    combination: Combination
    gamma: float | None  # None for the level's
    terms: Terms = lambda outcomes: outcomes.terms
    mistake: str = ""

    def q(self, plan: PlannerResult) -> Floats:
        level, values = plan.level, plan.values
        ahead, gamma = values[level.next_state], self.gamma or level.gamma
        future, own = np.where(level.ends, 0, ahead), values[:, None, None]
        outcomes = Outcomes(level.probability, level.reward, gamma, future, ahead, own, level.ends)
        return np.asarray(self.terms(outcomes).sum(axis=2))

    def change(self, plan: PlannerResult) -> Floats:
        """Return how far one more backup would move each state's value."""
        change = np.abs(self.combination(self.q(plan), plan) - plan.values)[ACTING]
        return np.nan_to_num(change, nan=np.inf)


class PlanningChecks:
    """The checks of a student's value iteration, policy iteration or policy evaluation."""

    def __init__(self, function: object, rule: HomeworkRule) -> None:
        self._rule = rule.name
        self._evaluates = rule.name == "policy-evaluation"
        self._planner = UserPlanner(function, self._evaluates)
        self._user = self._planner.user
        self._combinations = COMBINATIONS[rule.name]
        # Large rewards make up for a tolerance that the code fixes for itself.
        self._unit = unit = 10 if "tol" in self._user.takes else 1000
        levels = [
            outcome_table("one step", unit, 0.9, is_certain=True),
            outcome_table("two steps", unit, 0.8, is_certain=True),
            outcome_table("two steps", unit, 0.5),
            outcome_table("two steps", unit, 0.8, ending=GOAL),
            outcome_table("two steps", -unit, 0.8),
        ]
        self._short = list(map(self._planner.plan, levels))

    def run(self) -> list[Check]:
        """Return the checks, unless the code is right only where the last state is an ending."""
        checks = self._checks()
        # In arrays, which have no `terminated`, the last state is the one that endings lead to.
        if all(check.passed for check in checks) and "R" not in self._user.takes:
            value = self._planner.plan(acting_last_state(self._unit)).values[END]
            if abs(value - self._unit) > 0.01 * self._unit:
                raise self._taken_for_an_ending(END, value)
        return checks

    def _taken_for_an_ending(self, state: int, value: float) -> AgentError:
        return self._user.where.error(
            f"{self._user.name} leaves V({state}) at {shown(value)}, as if that state were an "
            "ending; sweep every state, and take the endings from the outcomes"
        )

    def _checks(self) -> list[Check]:
        """Return the checks. Stopping is measured by the backup, so that must be known first."""
        if all(len(set(plan.values[ACTING].tolist())) == 1 for plan in self._short):
            return [Check(UPDATE, False, "All states get one value, whatever the rewards are.")]
        for state in ACTING:
            if not any(plan.values[state] for plan in self._short):
                raise self._taken_for_an_ending(state, 0)
        rights = list(self._rights())
        backups = (*rights, *(mistake for right in rights for mistake in self._mistakes(right)))
        backup = next((each for each in backups if not self._unsettled(each, self._short)), None)
        if backup is None and not self._is_cut_short(rights[0]):
            return [self._unnamed(rights[0])]
        backup = backup or rights[0]
        mirror = [self._planner.plan(mirrored(self._unit, self._evaluates))]
        if self._unsettled(backup, mirror) and not self._unsettled(rights[0], mirror):
            # Its backup is right there, so it only looked like a mistake by stopping at once.
            backup = rights[0] if backup.mistake else backup
        if backup.gamma and not self._unsettled(backup._replace(gamma=0.123), self._short):
            self._refuse_if_gamma_is_unknown(rights[0])  # Its values show no γ.
        if backup.gamma == 1 and not backup.mistake:
            self._user.refuse_if_it_should_discount()
        # With a mistake, values that go round a loop may never settle.
        shapes = ("chain",) if backup.mistake else ("chain", "loops")
        levels = (outcome_table(s, u, 0.9) for s in shapes for u in (self._unit, -self._unit))
        plans = self._short + list(map(self._planner.plan, levels))
        plans += [] if backup.mistake else mirror
        if self._rule == "policy-iteration" and backup.combination in self._combinations:
            others = (backup._replace(combination=each) for each in self._combinations)
            backup = min(others, key=lambda each: len(self._unsettled(each, plans)))
        update = Check(UPDATE, True, "Its backup is the rule's.")
        if backup.mistake:
            right = rights[0]._replace(gamma=backup.gamma if rights[0].gamma else None)
            shows = self._example(right, self._unsettled(right, plans)[0])
            update = Check(UPDATE, False, f"{as_likeness(backup.mistake)} {shows}", earns_half=True)
        stopping = self._stopping(backup, plans)
        if self._evaluates:
            return [update, stopping]
        policy = self._policy(backup, plans)
        if self._rule == "policy-iteration" and not policy.passed:
            return [update, policy if stopping.passed else stopping]  # Either explains the other.
        if self._rule == "policy-iteration" and stopping.passed and not backup.mistake:
            stopping = self._stopping(backup._replace(combination=best), plans, "greedy backup")
        return [update, stopping, policy]

    def _rights(self) -> Iterator[BackupVariant]:
        """Yield the right backups, at the γ that the code is given or may have fixed for itself."""
        gammas: Sequence[float | None] = [None]
        if "gamma" not in self._user.takes:
            plan, combination = self._short[1], self._combinations[0]
            grid = (np.arange(1000, 0, -1) / 1000).tolist()
            fitted = min(
                grid, key=lambda gamma: BackupVariant(combination, gamma).change(plan).max()
            )
            gammas = [own] if (own := self._user.constant("gamma")) else [fitted, *USUAL_GAMMAS]
        for gamma in gammas:
            yield from (BackupVariant(each, gamma) for each in self._combinations)

    def _mistakes(self, right: BackupVariant) -> Iterator[BackupVariant]:
        yield from (right._replace(terms=terms, mistake=w) for w, terms in TERM_MISTAKES.items())
        combinations = COMBINATION_MISTAKES | (EVALUATION_MISTAKES if self._evaluates else {})
        yield from (right._replace(combination=c, mistake=w) for w, c in combinations.items())
        for gamma in USUAL_GAMMAS if right.gamma is None else ():
            yield right._replace(
                gamma=gamma, mistake=f"It ignores gamma, and always uses {gamma:g}"
            )

    def _allowed(self, plan: PlannerResult) -> float:
        """Return how far a right value may move. Rounding and `np.allclose` allow more."""
        is_rounded = (plan.values == plan.values.round(2)).all()
        relative = 2e-5 * float(np.abs(np.nan_to_num(plan.values, posinf=0, neginf=0)).max())
        return max(2e-4 * self._unit + relative, 0.011 * is_rounded)

    def _unsettled(
        self, backup: BackupVariant, plans: Sequence[PlannerResult]
    ) -> list[PlannerResult]:
        return [plan for plan in plans if backup.change(plan).max() > self._allowed(plan)]

    def _is_cut_short(self, right: BackupVariant) -> bool:
        """Return whether the backup is right wherever the next states' values were ready."""
        shows_a_future = False
        for plan in self._short:
            settled = right.change(plan) <= self._allowed(plan)
            if not settled[1::2].all():  # These states end the episode at once.
                return False
        for plan in self._short[1:4]:
            due = right.combination(right.q(plan), plan)[ACTING]
            at_once = right.combination(right.q(plan._replace(values=0 * plan.values)), plan)
            if (plan.values[ACTING] > due + self._allowed(plan)).any():  # These values only rise.
                return False
            is_settled = right.change(plan) <= self._allowed(plan)
            shows_a_future |= (is_settled & (due != at_once[ACTING])).any()
        return bool(shows_a_future)

    def _refuse_if_gamma_is_unknown(self, right: BackupVariant) -> None:
        user = self._user
        if right.gamma and not user.constant("gamma"):
            raise user.where.error(
                f"the values of {user.name} fit the rule at no γ that could be found; "
                "let it take gamma"
            )

    def _unnamed(self, right: BackupVariant) -> Check:
        self._refuse_if_gamma_is_unknown(right)
        first = self._short[0]
        follows = np.corrcoef(
            first.values[ACTING], right.combination(right.q(first), first)[ACTING]
        )
        words = self._example(right, self._unsettled(right, self._short)[0])
        return Check(UPDATE, False, words, earns_half=bool(follows[0, 1] > 0.3))

    def _stopping(
        self, backup: BackupVariant, plans: Sequence[PlannerResult], what: str = "backup"
    ) -> Check:
        if not (unsettled := self._unsettled(backup, plans)):
            return Check("stopping", True, "It goes on until the values have settled.")
        words = f"One more {what} still changes its values"
        state = int(backup.change(plan := unsettled[0]).argmax())
        old, new = plan.values[state], backup.combination(backup.q(plan), plan)[state]
        if abs(new - old) > self._unit and all(each.level.reward.max() <= 0 for each in unsettled):
            words += " when they fall, as if it did not measure each change by its absolute size"
        words += f". It gave V({state}) = {shown(old)}, which one more backup makes {shown(new)}."
        return Check("stopping", False, words)

    def _policy(self, backup: BackupVariant, plans: Sequence[PlannerResult]) -> Check:
        """Return the check that its policy is greedy for its own values, among any ties."""
        if all(plan.policy is None for plan in plans):
            return Check("policy", True, "It returns no policy, so its values stand for one.")

        def faults(by: BackupVariant) -> Iterator[str]:
            for plan in plans:
                q, policy = by.q(plan), plan.policy
                is_worse = q < q.max(axis=1, keepdims=True) - 20 * self._allowed(plan)
                for state in ACTING if policy is not None else ():
                    assert policy is not None
                    if policy[state] @ is_worse[state] > 1e-6 or not policy[state].any():
                        yield (
                            f"Its policy is not greedy for its own values. In state {state} they "
                            f"make the actions worth {listed(q[state])}, and its probabilities "
                            f"are {listed(policy[state], 3)}."
                        )

        plain = BackupVariant(best, backup.gamma if "gamma" not in self._user.takes else None)
        if (fault := next(faults(plain), None)) and next(faults(backup), None):
            return Check("policy", False, fault)
        return Check("policy", True, "Its policy is greedy for its values.")

    def _example(self, right: BackupVariant, plan: PlannerResult) -> str:
        """Return sentences that set a value beside the backup of the code's own next values."""
        level, q = plan.level, right.q(plan)
        is_wrong = right.change(plan) > self._allowed(plan)
        state = int(is_wrong[1::2].argmax() * 2 + 1 if is_wrong[1::2].any() else is_wrong.argmax())
        evaluates = self._evaluates and plan.policy is not None
        weights = plan.policy if evaluates and plan.policy is not None else q
        action, gamma = int(weights[state].argmax()), shown(right.gamma or level.gamma)
        terms = " + ".join(
            f"{shown(p)} × ({shown(reward)}{'' if ends else f' + {gamma} × V({ahead})'})"
            for p, ahead, reward, ends in level.as_lists()[state][action]
        )
        aheads = sorted(set(level.next_state[state, action].tolist()) & set(ACTING))
        known = " and ".join(f"V({ahead}) = {shown(plan.values[ahead])}" for ahead in aheads)
        due = f"The policy's probabilities are {listed(weights[state])}" * evaluates
        due = f"{due or 'The best one counts'}, so V({state}) should be"
        return (
            f"In state {state}, action {action} is worth {terms} = {shown(q[state, action])}, "
            f"{f'with your {known}' if known else 'since it ends the episode'}. Likewise the "
            f"actions are worth {listed(q[state])}. {due} "
            f"{shown((by_policy if evaluates else best)(q, plan)[state])}, but it is "
            f"{shown(plan.values[state])}."
        )
