"""The checker's own statement of each rule, applied to the experience that a student's code had.

A value is kept as a range, since random first values, and an action that was chosen but never
taken, are not known exactly. For most code each range is a single number.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import isnan
from typing import NamedTuple, TypeAlias

from playground.agents.worked_update import WorkedUpdate
from playground.teaching.grading.environment import END, SCRIPTED, STATES, Step
from playground.teaching.grading.learners import Experience, Setting
from playground.teaching.grading.report import listed, shown

Range: TypeAlias = tuple[float, float]
Pair: TypeAlias = tuple[int, int]
PREDICTIONS = ("td", "monte-carlo-prediction")


class Ahead(NamedTuple):
    """All that an update could take its future value from."""

    values: Sequence[float]  # of the next state
    own_values: Sequence[float]  # of the state that was left
    action: int
    next_action: int | None  # None if the time limit came first
    epsilon: float


class UpdateTime(NamedTuple):
    """The moment of an update, by each count that a schedule may follow. All start from 1."""

    episodes: int
    steps: int
    updates: int
    terminations: int  # which leaves out the episodes that the time limit cut
    action_visits: int  # the updates of the same value
    state_visits: int  # the updates of any value of the same state


StepSize: TypeAlias = Callable[["Variant", Setting, UpdateTime], Range]


def highest(ahead: Ahead) -> Sequence[float]:
    return [max(ahead.values)]


def taken(ahead: Ahead) -> Sequence[float]:
    return ahead.values if ahead.next_action is None else [ahead.values[ahead.next_action]]


def expected(ahead: Ahead) -> Sequence[float]:
    values, epsilon = ahead.values, ahead.epsilon
    return [epsilon * sum(values) / len(values) + (1 - epsilon) * max(values)]


FUTURES = {"q-learning": highest, "sarsa": taken, "expected-sarsa": expected, "td": highest}


class Variant(NamedTuple):
    """A way of updating a table, right or wrong. The defaults of its fields are right."""

    alpha: StepSize
    gamma: Callable[[Setting], float]
    epsilon: Callable[[Experience, UpdateTime], Range]
    future: Callable[[Ahead], Sequence[float]] | None  # None for Monte Carlo
    target: Callable[[WorkedUpdate], float] | None = None
    new: Callable[[WorkedUpdate], float] | None = None
    ending: str = ""  # a mistake at the end of an episode
    state: str = ""  # a mistake in which value is updated
    visits: str = "every"  # which visits Monte Carlo counts: first, every or last
    backward: bool = False  # Monte Carlo updates from the last step to the first
    returns: str = ""  # a mistake in which rewards a return sums

    def target_of(self, update: WorkedUpdate) -> float:
        return self.target(update) if self.target else update.target

    def new_value(self, update: WorkedUpdate) -> float:
        if self.target:
            update = update._replace(reward=self.target(update), future=0.0)
        return self.new(update) if self.new else update.new


class DueUpdate(NamedTuple):
    """An update that a variant makes. An operand that is known only by its bounds is left out."""

    step: Step
    source: Ahead | Sequence[float] | None  # the next state's values, or the return's rewards
    worked: WorkedUpdate | None
    new: Range


class WrongValue(NamedTuple):
    """A value that the code ended with, and the updates that should have made it."""

    pair: Pair
    value: float
    due: float
    updates: Sequence[DueUpdate]


class VariantReplay:
    """A variant's table over one experience. A value's last update is held against the code's."""

    def __init__(self, seen: Experience, variant: Variant) -> None:
        self._seen, self._variant = seen, variant
        self._table: list[list[float]] = seen.table.tolist()
        self._width = seen.table.shape[1]
        # The sizes are of each value's largest operand, which says how much rounding it may have.
        self._low, self._high, self._sizes = (
            [[x] * self._width for _ in range(STATES)] for x in (*seen.start, abs(seen.start[0]))
        )
        self._episodes = self._terminations = 1
        self._state_updates = [0] * STATES
        self.due: dict[Pair, float] = {}  # the values that have had their last update
        self._gamma = variant.gamma(seen.setting)
        self._made: dict[Pair, list[DueUpdate]] = defaultdict(list)

    def mismatches(self) -> Iterator[WrongValue]:
        """Yield the values that the variant cannot account for, in the order that they settled."""
        episodes = [self._steps_of(episode) for episode in self._seen.episodes]
        left = Counter((step.state, step.action) for episode in episodes for step in episode)
        untouched = [p for p in product(SCRIPTED, range(self._width)) if p not in left]
        time = 0
        for episode in episodes:
            learn = self._temporal_difference if self._variant.future else self._monte_carlo
            for step in learn(episode, time):
                left[pair := (step.state, step.action)] -= 1
                if not left[pair]:
                    yield from self._settle(pair)
            time += len(episode)
            self._episodes += 1
            self._terminations += episode[-1].next_state == END
        for pair in untouched:
            yield from self._settle(pair)

    def _steps_of(self, episode: list[Step]) -> list[Step]:
        """Return the steps, with the state and the action whose value each one updates."""
        if self._width == 1:
            episode = [step._replace(action=0) for step in episode]
        if self._variant.state == "stale state":
            episode = [step._replace(state=episode[0].state) for step in episode]
        return episode

    def _settle(self, pair: Pair) -> Iterator[WrongValue]:
        """Compare a final value. The code's own then takes its place, so no error counts twice."""
        state, action = pair
        low, high, value = (each[state][action] for each in (self._low, self._high, self._table))
        if isnan(value):  # The table has no such entry, so it is still what all start as.
            value = min(max(low, self._seen.start[0]), self._seen.start[1])
        slack = 1e-5 * (self._sizes[state][action] + abs(low)) + 2e-8  # as 32-bit floats need
        self.due[pair] = (low + high) / 2
        if not low - slack <= value <= high + slack:
            yield WrongValue(pair, self._table[state][action], self.due[pair], self._made[pair])
        self._low[state][action] = self._high[state][action] = value

    def _time_of(self, step: Step, steps: int) -> UpdateTime:
        return UpdateTime(
            episodes=self._episodes,
            steps=steps,
            updates=sum(self._state_updates) + 1,
            terminations=self._terminations,
            action_visits=len(self._made[step.state, step.action]) + 1,
            state_visits=self._state_updates[step.state] + 1,
        )

    def _update(
        self,
        step: Step,
        time: UpdateTime,
        futures: Sequence[float],
        source: Ahead | Sequence[float] | None,
    ) -> None:
        state, action, variant = step.state, step.action, self._variant
        alphas = variant.alpha(variant, self._seen.setting, time)
        if variant.ending == "jumps" and step.next_state == END:
            alphas = 1.0, 1.0
        olds = {self._low[state][action], self._high[state][action]}
        corners = [
            WorkedUpdate(old, alpha, step.reward, self._gamma, future)
            for old, alpha, future in product(olds, set(alphas), {min(futures), max(futures)})
        ]
        news = list(map(variant.new_value, corners))
        self._low[state][action], self._high[state][action] = new = min(news), max(news)
        ahead = (
            sum(map(abs, source)) if isinstance(source, list) else max(self._sizes[step.next_state])
        )
        sizes = self._sizes[state]
        sizes[action] = max(sizes[action], alphas[1] * (abs(step.reward) + ahead))
        self._state_updates[state] += 1
        worked = corners[0] if len(corners) == 1 else None
        self._made[state, action].append(DueUpdate(step, source, worked, new))

    def _temporal_difference(self, episode: list[Step], time: int) -> Iterator[Step]:
        """Make an episode's updates, and yield each step once its update is made."""
        variant = self._variant
        assert variant.future
        for index, step in enumerate(episode):
            next_action = episode[index + 1].action if index + 1 < len(episode) else None
            now = self._time_of(step, time + index + 1)
            aheads = [
                Ahead(rows[step.next_state][:], rows[step.state], step.action, next_action, epsilon)
                for rows in (self._low, self._high)
                for epsilon in set(variant.epsilon(self._seen, now))
            ]
            futures = [future for ahead in aheads for future in variant.future(ahead)]
            ends, ending = step.next_state == END, variant.ending
            if (ends and ending != "bootstraps") or (step.truncated and ending == "cuts"):
                futures = [0.0]
            if not {"skips": ends, "only": next_action is not None}.get(ending):
                is_known = len(aheads) == 2 and aheads[0].values == aheads[1].values
                counted = step._replace(reward=0.0) if ends and ending == "unpaid" else step
                self._update(counted, now, futures, aheads[0] if is_known else None)
            yield step

    def _monte_carlo(self, episode: list[Step], time: int) -> Iterator[Step]:
        """Make an episode's updates from its returns, and then yield its steps."""
        variant, rewards = self._variant, [step.reward for step in episode]
        pairs, order = [step[:2] for step in episode], range(len(episode))
        for index in reversed(order) if variant.backward else order:
            others = {"first": pairs[:index], "last": pairs[index + 1 :]}.get(variant.visits, [])
            if pairs[index] in others or (index == 0 and variant.state == "not the first"):
                continue
            summed = {
                "": rewards[index:],
                "whole episode": rewards,
                "so far": rewards[index::-1],
                "reversed": rewards[index:][::-1],
                "from the start": [0.0] * index + rewards[index:],
                "next step on": [*rewards[index + 1 :], 0.0],
            }[variant.returns]
            future = 0.0
            for reward in reversed(summed[1:]):
                future = variant.target_of(WorkedUpdate(0, 1, reward, self._gamma, future))
            step = episode[index]._replace(reward=summed[0])
            self._update(step, self._time_of(step, time + len(episode)), [future], summed)
        yield from episode


def name_of(wrong: WrongValue, rule: str) -> str:
    """Return the name of a value, such as V(2) or Q(2, 0)."""
    return f"V({wrong.pair[0]})" if rule in PREDICTIONS else f"Q{wrong.pair}"


def example(wrong: WrongValue, rule: str) -> str:
    """Return sentences that set a value beside the updates that should have made it."""
    state, action = wrong.pair
    predicts, name = rule in PREDICTIONS, name_of(wrong, rule)
    ended = "has no value" if isnan(wrong.value) else f"ended as {shown(wrong.value)}"
    if not wrong.updates:
        return f"No step should have changed {name}, but it {ended}."
    sentences = []
    for step, source, worked, (low, high) in wrong.updates[-3:]:
        condition = ""
        if isinstance(source, list):
            event = f"was followed by the rewards {listed(source)}"
        elif step.next_state == END:
            event = f"earned {shown(step.reward)} and ended the episode"
        else:
            event = f"earned {shown(step.reward)} and led to state {step.next_state}"
            if isinstance(source, Ahead):
                worth = shown(source.values[0]) if predicts else listed(source.values)
                event += f", which by then should be worth {worth}"
                if rule == "sarsa" and source.next_action is not None:
                    event += f", and the next action was {source.next_action}"
                if rule == "expected-sarsa":
                    condition = f" if ε is still {shown(source.epsilon)}"
            event += ", where the time limit cut the episode" * step.truncated
        due = f"lie between {shown(low)} and {shown(high)}"
        if worked:
            sums = worked.new_text(shown, shown(worked.old), worked.target_text(shown, shown))
            due = f"become {shown(worked.new)} = {sums}"
        elif shown(low) == shown(high):
            due = f"become {shown(low)}"
        sentences.append(f"{event}, so {name} should {due}{condition}.")
    subject = f"A step from state {state}" if predicts else f"Action {action} in state {state}"
    return f"{subject} {' Later it '.join(sentences)} In your table it {ended}."
