"""The checks of an update rule: each table that the code ends with is held against the rule."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, product

import numpy as np

from playground.teaching.grading.environment import END, SCRIPTED, Script
from playground.teaching.grading.fitting import (
    any_epsilon,
    fitted_epsilons,
    fitted_gamma,
    rounded,
    with_fitted_epsilon,
)
from playground.teaching.grading.learners import (
    LARGE,
    START_MARGIN,
    Experience,
    Learner,
    Setting,
    steps_off_policy,
)
from playground.teaching.grading.mistakes import NamedMistake, mistakes_in, wrong_counts
from playground.teaching.grading.replay import (
    FUTURES,
    Range,
    StepSize,
    Variant,
    VariantReplay,
    WrongValue,
    example,
    name_of,
)
from playground.teaching.grading.report import Check, as_likeness, shown
from playground.teaching.grading.rules import UPDATE, USUAL_GAMMAS
from playground.teaching.grading.step_sizes import StepSizes, mean

SETTINGS = Setting(0.25, 0.8, 0.9), Setting(0.6, 0.5, 0.3)
NEGLIGIBLE = 5e-5  # Random first values below this only break ties.
LONGEST = 10_000  # steps, in an episode of code that has a step limit of its own
PASSES = {
    "step size": "A value moves toward its target by its step size.",
    "discount": "The future is discounted by γ.",
    "next value": "The target is the rule's.",
    "termination": "There is no future value after termination.",
    "time limit": "The future value still counts after a time limit.",
    "any step": "Every value is right after random episodes, with small rewards and large ones.",
}


def scripts(learner: Learner) -> Iterator[tuple[str, Script, Setting]]:
    """Yield the experiences to learn from, simplest first, each with the check that it makes."""
    rng, (low, high) = random.Random(0), learner.start(0.0)
    unit = round(1e4 * (high - low)) or 1  # which dwarfs any random first values

    def paying(*rewards: float) -> Callable[[int, int], float]:
        return lambda *_: unit * rng.choice(rewards)

    def taught(visits: int, *ending: int) -> list[Sequence[int]]:
        """Return episodes that give a state its values, and then lead to it from a new state."""
        pairs = zip(SCRIPTED[::2], SCRIPTED[1::2], strict=False)
        return [path for a, b in pairs for path in [(a, END)] * visits + [(b, a, *ending)]]

    gains, losses = (2, 4, 6, 10), (-2, -4, -8, -12)
    for setting in SETTINGS:
        states = [1, 2, 3, *[4] * 3, *[5] * 5, *[6, 7] * 16, *SCRIPTED[7:]]
        yield "step size", Script([(s, END) for s in states], paying(*gains, *losses)), setting
    for setting in SETTINGS:
        yield "discount", Script(taught(2, END), paying(*gains)), setting
    for rewards, visits, setting in (
        (losses, 7, SETTINGS[1]),
        ((4,), 3, SETTINGS[0]),  # which makes ties
        (gains + losses, 5, SETTINGS[0]),
    ):
        yield "next value", Script(taught(visits, END), paying(*rewards)), setting
    if {"initial_q", "terminated"} <= learner.takes:
        yield "termination", Script(taught(1, END), paying(*gains)), Setting(initial_q=3.0)
    cuts = learner.knows_time_limits and learner.rule.name in FUTURES
    if cuts:
        yield "time limit", Script(taught(7), paying(*losses)), SETTINGS[1]
    for index, size in enumerate((1, 1, 1, 1e-6, 1e6)):
        paths = [
            [*rng.choices(SCRIPTED[: 3 + 2 * index], k=rng.randint(2, 6)), END] for _ in range(10)
        ]
        paths = [path[:-1] if cuts and rng.random() < 0.3 else path for path in paths]
        pays = paying(*(size * reward for reward in range(-9, 7)))
        width = learner.widths[index % len(learner.widths)]
        yield "any step", Script(paths, pays, width), SETTINGS[index % 2]
    # In these twins only the future counts, so they show even a γ of 0.999 beside a small α.
    large = LARGE * max(1, abs(low))
    for rewards in gains, losses:
        pays = paying(*(large * reward for reward in rewards))
        script = Script(taught(2, END), partial(_only_in_taught_states, pays))
        yield "discount", script, SETTINGS[0]


def _only_in_taught_states(pays: Callable[[int, int], float], state: int, action: int) -> float:
    return pays(state, action) if state in SCRIPTED[::2] else 0.0


class UpdateChecks:
    """The checks of how a student's code learns."""

    def __init__(self, learner: Learner) -> None:
        self._learner, self._rule = learner, learner.rule.name
        self._alphas = StepSizes(learner)
        self._own_gamma, self._own_epsilon = learner.own("gamma"), learner.own("epsilon")
        self._seen = [
            (check, learner.watch(script, s)._replace(start=learner.start(s.initial_q)))
            for check, script, s in scripts(learner)
        ]
        self._twins = self._seen[-2][1], self._seen[-1][1]
        self.mixes_rewards = False  # its returns are of the wrong rewards
        self.is_understood = True  # a known variant accounts for every value
        self.right: Variant | None = None  # the right variant that it follows, if any
        # If Expected Sarsa is right at an ε other than its stated one: that ε in some episodes.
        self.target_epsilons: tuple[Experience, dict[int, float]] | None = None

    def run(self) -> list[Check]:
        """Return every check if all pass, and otherwise only the findings."""
        if finding := self._not_played():
            return [finding]
        is_monte_carlo = self._rule not in FUTURES
        rights = self._rights([*[mean] * is_monte_carlo, self._alphas.steady])
        if found := self._explain(rights, _no_mistake):
            return found
        if is_monte_carlo and (found := self._explain(self._rights([mean]), _wrong_count)):
            return found
        scheduled = self._rights(self._alphas.schedules())
        stages = [(scheduled, _no_mistake), (scheduled, self._one)]
        # A constant α of its own is held to the stated value first, to find 1 − α in its place.
        stages.insert(2 if self._alphas.decays else 0, (rights, self._one))
        if is_monte_carlo and self._alphas.decays:  # A mean is likelier than a schedule like it.
            stages.insert(1, (self._rights([mean]), self._one))
        for stage in stages:
            if found := self._explain(*stage):
                return found
        rights = scheduled + rights
        self._refuse_if_unclear()
        rights.sort(key=lambda each: len(self._mismatches(each)))
        if found := self._explain(rights[:2], self._two):
            return found
        self.is_understood = False
        due = rights[0]
        takes_means = is_monte_carlo and not self._states("alpha")
        if self._alphas.decays and due in scheduled:  # Its α was measured through a wrong update.
            due = due._replace(alpha=mean if takes_means else self._alphas.any_decay)
        elif takes_means and not self._alphas.first(Setting()):  # No α could be measured.
            due = due._replace(alpha=mean)
        check, words = self._example(due)
        words = (words or "Its values fit the rule at no ε.") + self._shared_rows()
        if not self._shared_rows() and (schedule := self._alphas.too_fast_or_growing()):
            check, words = "step size", schedule + words
        elif check in ("step size", "discount"):  # Almost any mistake shows there first.
            check = "any step"
        return [Check(check, False, words, earns_half=self._is_mostly_right(rights[0]))]

    def _rights(self, alphas: Sequence[StepSize]) -> list[Variant]:
        """Return the right variants with these step sizes. An unstated γ or ε is fitted later."""
        is_monte_carlo, epsilons = self._rule not in FUTURES, [self._stated_epsilon]
        if self._rule == "expected-sarsa":
            epsilons = [*epsilons * self._states("epsilon"), any_epsilon]  # type: ignore[list-item]
        orders = list(product(("first", "every"), (False, True)))[: 4 if is_monte_carlo else 1]
        future, gamma = FUTURES.get(self._rule), self._stated_gamma
        return [
            Variant(alpha, gamma, epsilon, future, visits=visits, backward=backward)
            for alpha, epsilon, (visits, backward) in product(alphas, epsilons, orders)
        ]

    def _states(self, setting: str) -> bool:
        return setting in self._learner.takes or self._learner.own(setting) is not None

    def _stated_gamma(self, setting: Setting) -> float:
        return self._own_gamma or setting.gamma

    def _stated_epsilon(self, seen: Experience, *_: object) -> Range:
        return (self._own_epsilon or seen.setting.epsilon,) * 2

    def _explain(
        self,
        rights: Sequence[Variant],
        mistakes_of: Callable[[Variant], Iterable[Sequence[NamedMistake]]],
    ) -> list[Check]:
        """Return the checks for the first right variant that, with some mistakes, fits it all."""
        for right in rights:
            for mistakes in mistakes_of(right):
                for variant in self._with_gammas(right, mistakes):
                    wrong = _with_mistakes(variant, mistakes)
                    if self._fits(wrong):
                        return self._findings(variant, mistakes) or self._passes(variant)
        return []

    def _with_gammas(self, right: Variant, mistakes: Sequence[NamedMistake]) -> list[Variant]:
        """Return the variant at each γ that the code may have, if it makes these mistakes."""
        if self._states("gamma"):
            return [right]
        if any(each.field == "gamma" for each in mistakes):
            return []
        fitted = fitted_gamma(_with_mistakes(right, mistakes), self._twins)
        gammas = dict.fromkeys([fitted] * (0 < fitted <= 1) + list(USUAL_GAMMAS))
        return [right._replace(gamma=partial(_constant, gamma)) for gamma in gammas]

    def _one(self, right: Variant) -> list[Sequence[NamedMistake]]:
        return [[each] for each in (*mistakes_in(self._rule, right), *self._wrong_settings(right))]

    def _two(self, right: Variant) -> list[Sequence[NamedMistake]]:
        pairs = combinations((each for [each] in self._one(right)), 2)
        return [(one, other) for one, other in pairs if one.field != other.field]

    def _wrong_settings(self, right: Variant) -> Iterator[NamedMistake]:
        """Yield the mistakes of using another constant α or γ than the one that is stated."""
        fitted = {}
        if "alpha" in self._learner.takes and not self._alphas.decays:
            fitted["alpha"] = [rounded(self._alphas.first(each)) for each in SETTINGS]
        if self._states("gamma") and right.epsilon is not any_epsilon:
            fitted["gamma"] = [fitted_gamma(right, [seen]) for _, seen in self._seen[2:4]]
        for field, (one, other) in fitted.items():
            check = "step size" if field == "alpha" else "discount"
            words = f"It ignores {field}, and always uses {shown(one)}"
            if abs(one - other) > 1e-3:
                stated = self._learner.own(field) or getattr(SETTINGS[0], field)
                words = f"Its {check} is {shown(one)} where {field} is {shown(stated)}"
            use = _alpha_by_setting if field == "alpha" else _by_setting
            yield NamedMistake(check, words, field, partial(use, one, other))

    def _all_mismatches(
        self, variant: Variant, stop: int | None = None
    ) -> Iterator[tuple[str, WrongValue]]:
        for number, (check, seen) in enumerate(self._seen[:stop]):
            if number == 2 and variant.epsilon is any_epsilon:  # The first two have no futures.
                variant = with_fitted_epsilon(variant, self._twins, self._stated_epsilon)
            yield from ((check, wrong) for wrong in VariantReplay(seen, variant).mismatches())

    def _fits(self, variant: Variant) -> bool:
        return next(self._all_mismatches(variant), None) is None

    def _mismatches(self, variant: Variant) -> list[tuple[str, WrongValue]]:
        return list(self._all_mismatches(variant))

    def _example(self, right: Variant) -> tuple[str, str]:
        """Return the check and the example of the first wrong value with the fewest updates."""
        # The twins' ε is fitted to the values, so it is no true ε where those are wrong.
        wrongs = list(self._all_mismatches(right, -2 if right.epsilon is any_epsilon else None))
        if not wrongs:
            return "next value", ""
        check, wrong = min(wrongs, key=lambda each: len(each[1].updates) or 2)
        return check, example(wrong, self._rule)

    def _passes(self, right: Variant) -> list[Check]:
        learner = self._learner
        if right.gamma(SETTINGS[0]) == 1 and learner.function:
            learner.function.refuse_if_it_should_discount()
        if self._rule == "expected-sarsa" and (right.epsilon is any_epsilon or self._own_epsilon):
            fitted = fitted_epsilons(right, self._twins[0])
            if any(np.allclose(list(fitted.values()), end, atol=1e-4) for end in (0, 1)):
                return self._without_epsilon(right)
            least, most = min(fitted.values()), max(fitted.values())
            # Weights that sum to under 1 act just as a smaller γ and a slightly odd ε do.
            is_odd = most - least < 1e-5 < abs(most - round(most, 3))
            if is_odd and not self._states("gamma") and "epsilon" not in learner.takes:
                raise learner.where.error(
                    f"the weights in the targets of {learner.name} cannot be told from its γ; "
                    "let it take gamma"
                )
            if right.epsilon is any_epsilon:
                self.target_epsilons = self._twins[0], fitted
        if finding := self._random_future(right) or self._steps_past_the_limit():
            return [finding]
        self.right = right
        made = {check for check, _ in self._seen} | ({"termination"} if right.future else set())
        return [Check(name, True, words) for name, words in PASSES.items() if name in made]

    def _random_future(self, right: Variant) -> Check | None:
        """Return a finding if endings that pay nothing do not bring a random first value to 0.

        The other scripts' rewards dwarf the first values, and so hide those of an ending.
        """
        low, high = start = self._learner.start(0.0)
        if low == high or high < START_MARGIN * NEGLIGIBLE or not right.future:
            return None
        script = Script([(1, END)] * (48 if self._alphas.decays else 250), lambda *_: 0)
        for _ in range(3):  # By chance, an ending's value may start near 0.
            seen = self._learner.watch(script, Setting(alpha=0.99))._replace(start=start)
            if wrong := next(VariantReplay(seen, right).mismatches(), None):
                words = (
                    f"{as_likeness('It adds a future value after termination')} State 1 earned 0 "
                    f"and ended the episode {len(script.paths)} times, which should bring a random "
                    f"first value to about 0. In your table {name_of(wrong, self._rule)} ended as "
                    f"{shown(wrong.value)}."
                )
                return Check("termination", False, words, earns_half=True)
        return None

    def _steps_past_the_limit(self) -> Check | None:
        """Return a finding if neither `truncated` nor a step limit of its own ends an episode."""
        episodes = (episode for _, seen in self._seen for episode in seen.episodes)
        if not any(step.truncated for episode in episodes for step in episode[:-1]):
            return None
        script = Script([[1] * (LONGEST + 1) + [END]], lambda *_: 0, abandons=1)
        if len(self._learner.watch(script, Setting()).episodes[0]) <= LONGEST:
            return None
        words = (
            "It steps on after `truncated`, and no limit of its own ends an episode within "
            f"{LONGEST:,} steps. Start a new episode after `terminated` or `truncated`."
        )
        return Check("time limit", False, words, earns_half=True)

    def _without_epsilon(self, right: Variant) -> list[Check]:
        """Return the finding on an Expected Sarsa whose target is the max or the plain mean."""
        stated = right._replace(epsilon=self._stated_epsilon)
        is_clear = self._states("epsilon") and self._own_epsilon != 1
        if is_clear and (found := self._explain([stated], self._one)):
            return found
        raise self._learner.where.error(
            f"the targets of {self._learner.name} are right only if ε is 0 or 1; let it take "
            "epsilon, and start from that value"
        )

    def _findings(self, right: Variant, mistakes: Sequence[NamedMistake]) -> list[Check]:
        learner, findings = self._learner, list[Check]()
        wrong = _with_mistakes(right, mistakes)
        # A schedule is measured through the code's update, so its true α allows for the mistakes.
        due = right._replace(alpha=lambda _, setting, time: right.alpha(wrong, setting, time))
        for mistake in mistakes:
            if mistake.is_another_rule and learner.switches:
                raise learner.where.error(
                    f"{learner.name} follows another rule unless it is told otherwise; "
                    f"give {learner.switches[0]!r} the default that makes it {learner.rule.title}"
                )
            self.mixes_rewards |= mistake.field == "returns"
            words = as_likeness(mistake.words)
            if not findings:
                words = f"{words} {self._example(due)[1]}".strip()
            if mistake.field == "future" and self._rule == "sarsa" and not learner.function:
                words += " Let `learn` take `next_action`." * ("next_action" not in learner.takes)
            findings.append(Check(mistake.check, False, words, mistake.earns_half))
        return findings

    def _not_played(self) -> Check | None:
        """Return a finding if the code does not play the episodes, or learns nothing from them."""
        learner, asked = self._learner, "num_episodes" in self._learner.takes
        changes = any(
            ((seen.table[SCRIPTED] < seen.start[0]) | (seen.table[SCRIPTED] > seen.start[1])).any()
            for _, seen in self._seen
        )
        if not changes and not learner.function and self._rule not in FUTURES:
            raise learner.where.error("no value changes; make the updates in `learn`, at the end")
        plays_elsewhere = (
            learner.function and learner.function.has_a_loop and not self._seen[0][1].episodes
        )
        if not (changes or plays_elsewhere):
            return Check(UPDATE, False, "The table that it ends with shows nothing of its rewards.")
        for _, seen in self._seen:
            played, paths = len(seen.episodes), seen.script.paths
            if played == 1 and asked:
                words = f"It plays only 1 episode of the {1 - seen.extra} that it is asked for."
                return Check(UPDATE, False, words, earns_half=True)
            if played < len(paths) / 2:
                raise learner.where.error(f"let {learner.name} play num_episodes episodes of `env`")
            for episode, path in zip(seen.episodes, paths, strict=False):
                if len(episode) < len(path) - 1:
                    words = f"It leaves an episode after step {len(episode)}, before its end."
                    return Check("termination", False, words, earns_half=True)
            if learner.rule.kind == "prediction" and (step := next(steps_off_policy(seen), None)):
                due = step.state % seen.script.actions
                words = (
                    f"In state {step.state} it took action {step.action}, not the policy's {due}."
                )
                return Check(UPDATE, False, words, earns_half=True)
        return None

    def _refuse_if_unclear(self) -> None:
        """Raise an error if the code may be right in a way that the checker cannot follow."""
        learner = self._learner
        if any(seen.extra > 1 for _, seen in self._seen):
            raise learner.where.error(
                f"{learner.name} plays more episodes than it is asked for; move its tests out of it"
            )
        needed: tuple[str, ...] = ("alpha", "gamma") if self._rule in FUTURES else ("gamma",)
        needed += ("epsilon",) * (self._rule == "expected-sarsa")
        if untold := [name for name in needed if not self._states(name)]:
            raise learner.where.error(
                f"the values of {learner.name} fit the rule at no settings that could be found; "
                f"let it take {' and '.join(untold)}"
            )
        if self._alphas.decays and any(map(self._fits, self._rights([self._alphas.any_decay]))):
            raise learner.where.error(
                f"the weight that {learner.name} gives a new target changes in a way that cannot "
                "be followed; let it fall by one count: of steps, of episodes or of visits"
            )

    def _is_mostly_right(self, right: Variant) -> bool:
        """Return whether the values rise and fall with the right ones, as after one mistake."""
        wrong = [
            each for _, seen in self._seen[:7] for each in VariantReplay(seen, right).mismatches()
        ]
        pairs = np.nan_to_num([(each.value, each.due) for each in wrong if each.updates])
        updated = sum(
            len({step[:2] for episode in seen.episodes for step in episode})
            for _, seen in self._seen[:7]
        )
        return bool(len(pairs) < 0.8 * updated or np.corrcoef(pairs.T)[0, 1] > 0.3) or bool(
            self._shared_rows()
        )

    def _shared_rows(self) -> str:
        """Return advice if all the states end with the same values."""
        table = self._seen[0][1].table[SCRIPTED]
        is_shared = table.shape[1] > 1 and (table == table[0]).all() and np.ptp(table[0]) > 0
        return " The states share one row of the table: make a new row for each." * bool(is_shared)


def _no_mistake(right: Variant) -> list[Sequence[NamedMistake]]:
    return [()]


def _wrong_count(right: Variant) -> list[Sequence[NamedMistake]]:
    return [[each] for each in wrong_counts()]


def _with_mistakes(variant: Variant, mistakes: Sequence[NamedMistake]) -> Variant:
    return variant._replace(**{each.field: each.value for each in mistakes})


def _constant(value: float, _: Setting) -> float:
    return value


def _by_setting(first: float, second: float, setting: Setting) -> float:
    """Return one of two values, by which of the two SETTINGS has this α."""
    return first if setting.alpha == SETTINGS[0].alpha else second


def _alpha_by_setting(
    first: float, second: float, _: Variant, setting: Setting, *__: object
) -> Range:
    return (_by_setting(first, second, setting),) * 2
