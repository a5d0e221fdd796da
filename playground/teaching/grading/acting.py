"""The checks of how a student's code picks its actions, by counting its choices.

Each episode passes through two states, in which an action always earns the same reward. The first
state's rewards dwarf the second's, so in both the rewards alone say which actions are best.
Where ε decays fast or is small, one run shows little, so fresh runs are added until they tell.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import chain, pairwise
from math import log
from typing import NamedTuple

import numpy as np

from playground.student_code.code import AgentError
from playground.teaching.grading.environment import END, Script
from playground.teaching.grading.learners import FEWEST_EPISODES, Experience, Learner, Setting
from playground.teaching.grading.report import Check, listed, shown

SCALES = {3: 1e7, 6: 1.0}  # of the rewards in the two states
PATH = (*SCALES, END)
HIGH, LOW, CALM = 0.9, 0.3, 0.1  # the values of ε that are given
EPISODES = 600  # of a long run
EARLY = 300  # choices
OPENING = 20  # episodes of a short run
MOST_EPISODES = 10_000  # in all the runs that are added for one question
ENOUGH, TOO_FEW = 150, 70  # choices of a worse action, to tell whether it explores evenly
SURPRISE = 16  # By Chernoff's bound, chance gives a count so unlikely at most e^-16 of the time.
HINT = 4  # Less evidence than that is enough in a student's favour.
INVERTED = "It explores with probability 1 − ε, not ε"
NOT_THE_BEST = "Exploring must pick among all actions, the best too"
LAST = " when that is the last one"
# The rewards of the four actions. The best stays the best, however often each has been tried.
GREEDY_CASES = {
    "": (1, -10, -20, -30),
    LAST: (-30, -20, -10, 1),
    " when all are negative: start a search for it from the first value": (-2e3, -1, -3e3, -4e3),
    ": values that are close are no tie, so neither round nor add noise": (
        -4e-8,
        -4e-8,
        4e-8,
        -4e-8,
    ),
}
TIED_CASES = ((0, 0, 0, 0), (-1, 0, -1, 0), (0, 0, 0, -1))


class ActionChoice(NamedTuple):
    """An action that the code took, and the actions that had the highest value then."""

    state: int
    action: int
    best: tuple[int, ...]


class Share(NamedTuple):
    """A count of successes among trials."""

    successes: int
    trials: int

    @property
    def value(self) -> float:
        return self.successes / max(1, self.trials)

    def surprise(self, probability: float) -> float:
        """Return the log-likelihood ratio against a probability, negative if the share is less."""
        pairs = (self.value, probability), (1 - self.value, 1 - probability)
        ratio = self.trials * sum(p * log(p / max(q, 1e-300)) for p, q in pairs if p)
        return ratio if self.value > probability else -ratio

    def exceeds(self, other: "Share", evidence: float = SURPRISE) -> bool:
        """Return whether this share is larger than another by more than chance."""
        pooled = Share(self.successes + other.successes, self.trials + other.trials).value
        return self.surprise(pooled) - other.surprise(pooled) > evidence


def worse(choices: Sequence[ActionChoice]) -> Share:
    """Return the share of the choices that did not take a best action."""
    return Share(sum(each.action not in each.best for each in choices), len(choices))


class ActingChecks:
    """The checks of the greedy choice, of ties and of exploration."""

    def __init__(self, learner: Learner, sign: float, mixes_rewards: bool) -> None:
        """Prepare to watch code in which a reward of this sign raises a value.

        If it `mixes_rewards` from earlier steps into a return, only first steps are counted.
        """
        self._learner = learner
        self._states = PATH[: 1 if mixes_rewards else 2]
        self._alpha = 0.5 if sign > 0 else 0.01  # Values that move away soon overflow.
        self._start = learner.start(0.0)
        self._unit = sign * max(100, 1e4 * max(map(abs, self._start)))
        self._is_given = "epsilon" in learner.takes
        self._long_runs, self._openings = cache(self._long_run), cache(self._short_runs)
        self._is_steady = cache(self._follows_epsilon)
        self._width = learner.widths[-1]  # of the runs that measure exploration
        self._random = 1 - 1 / self._width  # the share of worse actions in random play

    def _watch(
        self, payoff: Callable[[int, int], float], epsilon: float, episodes: int, width: int = 4
    ) -> list[ActionChoice]:
        """Return the choices in those of the two states whose final values are in the due order."""
        script = Script(
            [PATH] * episodes,
            lambda s, a: self._unit * SCALES[s] * payoff(s, a) or self._start[0],
            width,
            abandons=EPISODES if episodes <= OPENING else 0,
        )
        seen = self._learner.watch(script, Setting(self._alpha, 0.5, epsilon))
        known, choices = {state: [0.0] * width for state in SCALES}, []
        best = dict.fromkeys(SCALES, tuple(range(width)))
        for state, action, *_ in (step for episode in seen.episodes for step in episode):
            choices.append(ActionChoice(state, action, best[state]))
            if known[state][action] != (value := payoff(state, action)):
                known[state][action] = value
                best[state] = _best_of(known[state])
        choices = [choice for choice in choices if choice.state in self._states]
        if script.abandons:
            return choices
        table = np.nan_to_num(seen.table, nan=self._start[0]).tolist()
        is_due = {state: _best_of(table[state]) == best[state] for state in SCALES}
        return [choice for choice in choices if is_due[choice.state]]

    def _first_is_best(self, epsilon: float, episodes: int, width: int = 0) -> list[ActionChoice]:
        """Return the later choices, where the first action that is tried in a state is the best."""
        choices = self._watch(partial(_first_pays, {}), epsilon, episodes, width or self._width)
        return [choice for choice in choices if len(choice.best) == 1]

    def _long(self, epsilon: float) -> list[ActionChoice]:
        """Return the choices of a long run. Code that takes no ε gets just one, but longer."""
        return self._long_runs(epsilon if self._is_given else HIGH)

    def _long_run(self, epsilon: float) -> list[ActionChoice]:
        return self._first_is_best(epsilon, EPISODES if self._is_given else 4 * EPISODES)

    def _short_run(self, epsilon: float, width: int = 0) -> list[ActionChoice]:
        """Return the choices of a short run, in states whose values follow the rewards."""
        states = {choice.state for choice in self._long(HIGH)[-4:]}
        return [c for c in self._first_is_best(epsilon, OPENING, width) if c.state in states]

    def _short_runs(self, epsilon: float) -> list[list[ActionChoice]]:
        return [self._short_run(epsilon) for _ in range(100)]

    def _at_first(self, epsilon: float) -> Share:
        """Return the share of worse actions in three episodes, before ε has had time to decay."""
        return worse([c for run in self._openings(epsilon) for c in run[: max(1, len(run) // 6)]])

    @cached_property
    def _repeats_itself(self) -> bool:
        """Whether it explores at the same turns of every run, as with a generator of its own."""
        turns = [worse(turn).value for turn in zip(*self._openings(HIGH), strict=False)]
        return bool({0, 1} & set(turns)) and not any(0 < turn < 0.55 for turn in turns)

    def _fresh_runs(self, width: int) -> Iterator[list[ActionChoice]]:
        """Yield runs that each add evidence. Code that repeats itself gets one long run."""
        if self._repeats_itself:
            yield self._first_is_best(HIGH, MOST_EPISODES // 2, width)
            return
        for _ in range(MOST_EPISODES // OPENING):
            yield self._short_run(HIGH, width)

    def _too_little(self, what: str) -> AgentError:
        advice = "`seed`" if self._is_given or self._repeats_itself else "epsilon"
        return self._learner.where.error(
            f"{self._learner.name} {what}, so its choices cannot be judged; let it take {advice}"
        )

    def run(self) -> list[Check]:
        """Return the checks that can be made. The others are measured by the greedy choice."""
        high, low = worse(self._long(HIGH)), worse(self._long(LOW))
        is_inverted = low.exceeds(high) and high.value < self._random / 3
        calm = HIGH if is_inverted else CALM
        if not (high.trials and low.trials):  # Its values do not follow the rewards.
            return self._ties(calm, TIED_CASES[:1], 1)
        late = (worse(self._long(each)[-EARLY:]) for each in (HIGH, LOW))
        if not any(map(self._prefers_best, (high, low, *late))):
            if self._is_given and self._at_first(CALM).exceeds(self._at_first(HIGH)):
                is_inverted, calm = True, HIGH  # Its ε decays so fast that only the start shows it.
            starts = self._at_first(calm)
            if low.surprise(self._random) > SURPRISE or not self._prefers_best(starts):
                return [self._never_greedy(low)]
        exploration = self._kept_action() or self._exploration(INVERTED if is_inverted else "")
        stretch = self._stretch() if exploration.passed else 1
        greedy = self._greedy(calm, stretch)
        if LAST in greedy.detail:  # It may not heed the values at all.
            return [greedy]
        return [greedy, *self._ties(calm, TIED_CASES, stretch), exploration]

    def _kept_action(self) -> Check | None:
        """Return a finding if a step repeats the action before it. That step is no choice."""
        for state, step in zip(SCALES, ("first", "second"), strict=True):
            pairs = [(a, b) for a, b in pairwise(self._long(HIGH)) if a.state != b.state == state]
            varies = worse([before for before, _ in pairs]).successes > SURPRISE
            if varies and all(before.action == now.action for before, now in pairs):
                self._states = tuple(each for each in SCALES if each != state)
                words = (
                    f"It must choose anew in each state. At the {step} step of an episode it "
                    f"repeated its last action, in all of {len(pairs):,} episodes."
                )
                return Check("exploration", False, words)
        return None

    def _stretch(self) -> int:
        """Return how many times longer a run must be to show its greedy choices among the rest."""
        if self._is_given and self._is_steady(LOW):
            return 1
        for stretch in (1, 2, 4, 8, 16, 32):
            greedy = 1 - worse(self._first_is_best(CALM, 100 * stretch)).value / self._random
            if stretch * greedy**2 > 0.6:
                return stretch
        raise self._too_little("nearly always explores")

    def _prefers_best(self, share: Share) -> bool:
        return share.surprise(self._random) < -SURPRISE

    def _never_greedy(self, share: Share) -> Check:
        words = f"It took a worse action than its best in {share.value:.0%} of its choices"
        words += f", with ε {shown(LOW)}." if self._is_given else "."
        if share.surprise(self._random) > SURPRISE:
            return Check("greedy", False, f"It does not take the action of highest value. {words}")
        if not self._is_given:
            raise self._learner.where.error(
                f"{self._learner.name} acts at random throughout; let it take epsilon"
            )
        cause = "It acts at random: it always explores, or does not read this state's values."
        return Check("exploration", False, f"{cause} {words}")

    def _greedy(self, epsilon: float, stretch: int) -> Check:
        """Return the check that it misses the best action no more in one case than in another."""
        fewest: Share | None = None  # among the earlier cases, since ε may decay from run to run
        for case, rewards in GREEDY_CASES.items():
            if "close" in case and self._start != (0, 0):
                continue
            if "negative" in case and self._unit < 0:  # Its values run away, and change places.
                continue
            choices = self._watch(partial(_paid, rewards), epsilon, 100 * stretch)
            shares = [worse([c for c in choices if c.state == state]) for state in SCALES]
            for share, scale in zip(shares, SCALES.values(), strict=True):
                if fewest and share.exceeds(fewest):
                    paid = listed(self._unit * scale * reward for reward in rewards)
                    return Check(
                        "greedy",
                        False,
                        f"It does not always take the action of highest value{case}. Where the "
                        f"actions earn {paid}, it took a worse one in {share.value:.0%} of its "
                        f"choices, against {fewest.value:.0%} elsewhere.",
                    )
            most = max(shares, key=lambda share: share.value)
            if choices and (fewest is None or most.value < fewest.value):
                fewest = most
        return Check("greedy", True, "When it does not explore, it takes a best action.")

    def _ties(self, epsilon: float, cases: Sequence[Sequence[float]], stretch: int) -> list[Check]:
        if not any(part.name == "ties" for part in self._learner.rule.parts):
            return []
        if self._start[0] != self._start[1]:
            return [Check("ties", True, "Its values start at random, so that none are tied.")]
        for rewards in cases:
            choices = self._watch(partial(_paid, rewards), epsilon, 160 * stretch)
            if self._start[0] or any(rewards):  # Then future values break the first state's ties.
                choices = [choice for choice in choices if choice.state == PATH[1]]
            tied = _best_of(rewards)
            if len(tied) == len(rewards) and len(choices) < 50:
                # A mistake in its update breaks the ties, but every run starts with one.
                runs = (self._watch(partial(_paid, rewards), epsilon, 1) for _ in range(200))
                choices = [choice for run in runs for choice in run[:1]]
            for states in ([PATH[0]], [PATH[1]], PATH):
                picks = [c.action for c in choices if c.state in states and c.best == tied]
                picks = [action for action in picks if action in tied]
                shares = [Share(picks.count(action), len(picks)) for action in tied]
                if any(abs(share.surprise(1 / len(tied))) > SURPRISE for share in shares):
                    words = (
                        f"Ties are biased: pick at random among the best. Where the actions "
                        f"{listed(tied)} had the same value, their shares of {len(picks)} choices "
                        f"were {listed((share.value for share in shares), 2)}."
                    )
                    return [Check("ties", False, words)]
        return [Check("ties", True, "It picks evenly among tied actions.")]

    def _exploration(self, mistake: str) -> Check:
        for epsilon in (HIGH, LOW):
            choices = self._long(epsilon)
            if words := self._uneven(choices):
                return Check("exploration", False, words)
            if mistake := mistake or self._wrong_rate(epsilon):
                words = (
                    f"{mistake}. Among {self._width} actions, it took a worse one than its best in "
                    f"{worse(choices).value:.1%} of {len(choices):,} choices"
                )
                if stated := self._stated(epsilon):
                    words += f", where ε {shown(stated)} gives {stated * self._random:.1%}"
                return Check("exploration", False, f"{words}.")
        is_as_given = self._is_given and self._is_steady(HIGH) and not self._falls(HIGH)
        if not is_as_given and (words := self._uneven(self._more_choices()) or self._skips_best()):
            return Check("exploration", False, words)
        if not (self._is_given or self._is_steady(HIGH)):
            _, early, late = self._windows(HIGH)
            if late.surprise(self._random / 2) > SURPRISE and not early.exceeds(late, 2 * HINT):
                raise self._too_little("explores most of the time, perhaps with 1 − ε for ε")
        return Check("exploration", True, "It picks any action with probability ε.")

    def _more_choices(self) -> list[ActionChoice]:
        """Return the choices of as many runs as it takes to see which actions it explores."""
        choices, count = [], 0
        openings = [] if self._repeats_itself else self._openings(HIGH)
        for run in chain(openings, self._fresh_runs(self._width)):
            choices += run
            if (count := count + worse(run).successes) >= ENOUGH:
                break
        if count < TOO_FEW:
            raise self._too_little("hardly explores")
        return choices

    def _skips_best(self) -> str:
        """Return a finding if exploring leaves out the best action, whatever the schedule of ε.

        Only right code takes a worse action less often among 2 actions than among 16.
        """
        among_2 = (1 / 2) / (1 / 2 + 15 / 16)  # the share of right code's worse choices
        few = many = 0
        evidence = 0.0  # the log-likelihood ratio in favour of the mistake
        if not (self._learner.function or len(self._learner.widths) > 1):
            return ""
        with suppress(AgentError):  # Code that is made for 4 actions may fail with others.
            for one, other in zip(self._fresh_runs(2), self._fresh_runs(16), strict=True):
                few, many = few + worse(one).successes, many + worse(other).successes
                evidence = few * log(0.5 / among_2) + many * log(0.5 / (1 - among_2))
                if not -8 < evidence < 12:
                    break
        if evidence >= 12:
            return (
                f"{NOT_THE_BEST}. It took a worse action {few} times among 2 actions, and in as "
                f"many choices {many} times among 16. The first should be about half as many."
            )
        return ""

    def _stated(self, epsilon: float) -> float | None:
        return epsilon if self._is_given else self._learner.own("epsilon")

    def _uneven(self, choices: Sequence[ActionChoice]) -> str:
        """Return a finding if it explores some actions, or in some states, more than others."""
        shares, even = [], 1 / (self._width - 1)
        for action in range(self._width):
            picks = [c.action for c in choices if c.best[0] not in (c.action, action)]
            shares.append(Share(picks.count(action), len(picks)))
        odd = max(shares, key=lambda share: abs(share.surprise(even)))
        if abs(odd.surprise(even)) > SURPRISE:
            return (
                f"Exploring must pick evenly among all actions. Of {odd.trials} choices of one of "
                f"{self._width - 1} worse actions, {odd.successes} were action {shares.index(odd)}."
            )
        first, later = (worse([c for c in choices if c.state == state]) for state in SCALES)
        if first.exceeds(later) or later.exceeds(first):
            return (
                f"It must explore alike at every step. It took a worse action in {first.value:.0%} "
                f"of the first steps of its episodes, and in {later.value:.0%} of the second."
            )
        return ""

    def _windows(self, epsilon: float) -> tuple[Share, Share, Share]:
        """Return the share of worse actions in a whole long run, early in it, and late."""
        choices = self._long(epsilon)
        half = len(choices) // 2
        return worse(choices), worse(choices[: min(EARLY, half)]), worse(choices[half:])

    def _follows_epsilon(self, epsilon: float) -> bool:
        """Return whether it explores throughout as its ε says."""
        due = (self._stated(epsilon) or 0) * self._random
        return all(abs(share.surprise(due)) < SURPRISE for share in self._windows(epsilon))

    def _wrong_rate(self, epsilon: float) -> str:
        """Return what is wrong with how often it explores. A schedule or a floor is right."""
        learner, (whole, early, late) = self._learner, self._windows(epsilon)
        if not self._ever_explores():
            if learner.switches:
                raise learner.where.error(
                    f"{learner.name} never explores; give {learner.switches[0]!r} the default "
                    "that it has while it learns"
                )
            return "It never explores"
        if late.exceeds(early):
            return "It explores more and more, where ε should stay or decay"
        stated = self._stated(epsilon)
        if stated is None or self._is_steady(epsilon):
            return ""
        due, falls = stated * self._random, self._falls(epsilon)
        if early.surprise(self._random) > SURPRISE or whole.surprise(self._random) > SURPRISE:
            return NOT_THE_BEST
        if not self._is_given:  # Its own ε is judged at the value that it has, as under a floor.
            is_opposite = abs(whole.surprise(self._random - due)) < SURPRISE
            return INVERTED * (is_opposite and not self._at_first(HIGH).exceeds(whole, 2 * HINT))
        if whole.surprise(due) > SURPRISE and not falls:
            return "It explores more often than ε says"
        if epsilon == HIGH:
            return self._wrong_start(due, early, falls)
        first_half = worse(self._long(LOW)[:EPISODES])
        is_rare = self._is_steady(HIGH) and first_half.surprise(0.7 * due) < -SURPRISE
        return "It explores less often than ε says" * is_rare

    def _ever_explores(self) -> bool:
        """Return whether it explores at all, if only at first or with a tiny ε of its own."""
        runs = chain([self._long(HIGH)], [] if self._is_given else self._fresh_runs(self._width))
        return any(worse(run).successes for run in runs)

    def _wrong_start(self, due: float, early: Share, falls: bool) -> str:
        """Return what is wrong with how often it explores at first, given that ε may decay."""
        if self._repeats_itself:
            if falls or early.surprise(0.8 * due) > -SURPRISE:
                return ""
            raise self._too_little("explores less than ε says, and fixes its own seed")
        start = self._at_first(HIGH)
        if start.surprise(0.8 * due) > -SURPRISE:
            return ""
        soon = worse([choice for run in self._openings(HIGH) for choice in run[-16:]])
        decays_fast = start.exceeds(soon, HINT) and soon.value < 0.8 * start.value
        if decays_fast and start.surprise(0.12 * due) > -SURPRISE:
            return ""
        return "It explores less often than ε says, from its first steps on"

    def wrong_epsilon(self, seen: Experience, epsilons: dict[int, float]) -> Check | None:
        """Return a finding if Expected Sarsa's targets assume another ε than it explores with.

        The `epsilons` are those of its targets for the last step of some episodes of a script.
        """
        if self._repeats_itself:
            raise self._too_little("fixes its own seed")
        share, due = Share(0, 0), np.mean(list(epsilons.values())) * 3 / 4
        is_steady = np.ptp(list(epsilons.values())) < 1e-5  # Then any early step shows its ε.
        for _ in range(MOST_EPISODES // OPENING * 2):
            more = (
                worse(self._short_run(HIGH, 4)) if is_steady else self._last_steps(seen, epsilons)
            )
            share = Share(share.successes + more.successes, share.trials + more.trials)
            if share.successes >= 6 * ENOUGH:
                break
        if abs(share.surprise(min(due, 1))) < SURPRISE or abs(share.value - due) < 0.15 * due:
            return None
        return _not_its_own_policy(float(due), share)

    def stale_epsilon(self, gamma: Callable[[Setting], float]) -> Check | None:
        """Return a finding if Expected Sarsa's targets keep the first ε while its own decays.

        Only one action of the second state pays, so the first state's value ends as its weight.
        """
        if self._is_steady(HIGH):
            return None
        setting, first = Setting(0.5, 0.5, HIGH), dict[int, int]()

        def reward(state: int, action: int) -> float:
            return self._unit * 1e4 * (state == PATH[1] and _first_pays(first, state, action) > 0)

        seen = self._learner.watch(Script([PATH] * EPISODES, reward), setting)
        before, after = np.nan_to_num(seen.table[list(SCALES)]).max(axis=1)
        late = [episode[1].action != first[PATH[1]] for episode in seen.episodes[EPISODES // 2 :]]
        share, due = Share(sum(late), len(late)), (self._stated(HIGH) or 0) * 3 / 4
        is_stale = np.isclose(before, gamma(setting) * (1 - due) * after, rtol=1e-4)
        is_off = abs(share.surprise(due)) > SURPRISE
        return _not_its_own_policy(due, share) if is_stale and is_off else None

    def _last_steps(self, seen: Experience, numbers: Iterable[int]) -> Share:
        """Return the share of worse actions at the ends of some episodes, in a script's rerun."""
        first: dict[int, int] = {}
        pays = partial(_times, self._unit, partial(_first_pays, first))
        script = Script(seen.script.paths, pays, abandons=FEWEST_EPISODES)
        episodes = self._learner.watch(script, seen.setting).episodes
        steps = [episodes[number - 1][-1] for number in numbers]
        return Share(sum(step.action != first[step.state] for step in steps), len(steps))

    def _falls(self, epsilon: float) -> bool:
        """Return whether it explores less often late in a run than at first."""
        choices, late = self._long(epsilon), self._windows(epsilon)[2]
        return any(worse(choices[:count]).exceeds(late, HINT) for count in (8, 40, EARLY))


def _not_its_own_policy(weight: float, share: Share) -> Check:
    words = (
        f"Its mean is not under its own policy. Its targets give the worse actions {weight:.1%} "
        f"of the weight, but it took one in {share.value:.1%} of its choices at that time."
    )
    return Check("next value", False, words, earns_half=True)


def _paid(rewards: Sequence[float], state: int, action: int) -> float:
    return rewards[action]


def _first_pays(first: dict[int, int], state: int, action: int) -> float:
    """Return a gain for the first action that was tried in a state, and a loss for any other."""
    return 1 if first.setdefault(state, action) == action else -10


def _times(unit: float, payoff: Callable[[int, int], float], state: int, action: int) -> float:
    return unit * payoff(state, action)


def _best_of(values: Sequence[float]) -> tuple[int, ...]:
    top = max(values)
    return tuple(action for action, value in enumerate(values) if value == top)
