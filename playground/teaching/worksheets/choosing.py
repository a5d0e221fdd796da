"""Chooses steps worth doing by hand, from among those that the agent could take.

A run's own first steps teach little: they bump into walls, reach no ending, and give the same
answers under several rules. So many short walks are tried, and that with the fewest faults is kept.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np

from playground.agents.records import NONE, Transition
from playground.core.errors import PlaygroundError
from playground.teaching.worksheets.working import MONTE_CARLO, WorkedSteps
from playground.worlds.world import FiniteWorld

STEPS_TRIED = 4000  # in all the walks for one sheet
BUMP, REVISIT = 0.1, 3.0  # the weights of hitting a wall and of coming back; going on has 1


class Faults(NamedTuple):
    """The ways in which a walk falls short, the worst first. All are 0 in a good one."""

    alike: int  # rules that would give the same answers
    no_ending: bool
    bumps: int  # into a grid's walls, beyond one step in four


NO_FAULTS = Faults(0, False, 0)


class StepChooser:
    """A chooser of `count` steps in a world, for the agent of an `example` with random values."""

    def __init__(self, world: FiniteWorld, example: WorkedSteps, count: int, decimals: int) -> None:
        self._table, self._count, self._gap = world.table, count, 10.0 ** (1 - decimals)
        columns = world.table.next_state, world.table.terminated, world.table.probability
        self._rows = list(zip(*(column.tolist() for column in columns), strict=True))
        self._whole_episodes = example.agent.name in MONTE_CARLO
        self._has_walls = world.shape is not None
        self._max_steps = example.settings["max_steps"]
        self._distances = self._steps_to_an_ending(example)
        self._can_end = min(self._distances) == 0
        if self._whole_episodes and not self._can_end:
            raise PlaygroundError(
                f"Monte Carlo needs whole episodes, and none ends in {world.name}"
            )

    def best(
        self, begin: Callable[[], WorkedSteps], rng: Random, enough: Faults = NO_FAULTS
    ) -> tuple[WorkedSteps, Faults]:
        """Return the first walk that is good `enough`, or else the best of many.

        Each is worked out by an agent that `begin` makes.
        """
        best: tuple[WorkedSteps, Faults] | None = None
        tries = max(20, STEPS_TRIED // max(8, self._count))
        for attempt in range(tries):
            self._walk(working := begin(), rng, anywhere=attempt > tries // 10)
            if len(working.steps) == self._count:  # or Monte Carlo's last episode did not end
                faults = self._faults(working)
                best = best if best and best[1] <= faults else (working, faults)
                if faults <= enough:
                    break
        if not best:
            raise PlaygroundError("no episodes were found that end in so few steps; take more")
        return best

    def _steps_to_an_ending(self, example: WorkedSteps) -> list[float]:
        """Return how many steps lie before the last one, on each state's shortest way to an end."""
        table = self._table
        taken = np.ones(len(table.reward), np.bool_)
        if example.agent.learns == "v":
            taken = example.learner.policy.ravel()[table.pairs] > 0
        distances = np.full(len(table.action_counts), np.inf)
        for _ in distances:
            onward = np.where(table.terminated, 0, 1 + distances[table.next_state])
            np.minimum.at(distances, table.pairs[taken] // table.width, onward[taken])
        return list(distances.tolist())

    def _walk(self, working: WorkedSteps, rng: Random, anywhere: bool) -> None:
        """Give the agent `count` steps, steered so that an episode ends among them."""
        table, home = self._table, self._start(rng, self._count, anywhere)
        visited: set[int] = set()
        must_end, state, row, time = self._can_end, home, NONE, 0
        for left in range(self._count, 0, -1):
            limit = left if must_end else np.inf
            if row == NONE:
                if self._distances[state] >= limit and must_end:
                    state = self._start(rng, left, anywhere)
                row = self._outcome(working, state, limit, visited, rng)
            visited.add(state)
            after, ended, _ = self._rows[row]
            time, cut = time + 1, not ended and time + 1 == self._max_steps
            if cut and self._whole_episodes:
                return
            next_row = NONE if ended else self._outcome(working, after, limit - 1, visited, rng)
            shown = working.agent.needs_next_action or not (cut or left == 1)
            next_action = self._action(next_row) if shown and not ended else NONE
            reward = float(table.reward[row])
            working.learn(
                Transition(state, self._action(row), reward, after, next_action, ended, cut)
            )
            must_end &= self._whole_episodes or not ended
            state, row, time = (home, NONE, 0) if ended or cut else (after, next_row, time)
            if row != NONE and not working.agent.needs_next_action:
                # Such an agent picks after its update, which may have ruled the action out.
                row = row if self._could_take(working, state, self._action(row)) else NONE

    def _start(self, rng: Random, steps: int, anywhere: bool) -> int:
        """Return one of the level's starts if an ending is near it, and else a state that is."""
        reach = max(1, min(steps - 1, 3 + steps // 3))
        near = [state for state, far in enumerate(self._distances) if far < reach]
        starts = [state for state in self._table.starts.tolist() if state in near or not near]
        return rng.choice(near if near and (anywhere or not starts) else starts)

    def _outcome(
        self, working: WorkedSteps, state: int, limit: float, visited: set[int], rng: Random
    ) -> int:
        """Draw a row of the table, from which an ending is within `limit` steps if it can be."""
        table, weights, in_time = self._table, {}, []
        for action in range(table.action_counts[state]):
            possible = self._could_take(working, state, action)
            for row in table.outcomes(state, action) if possible else ():
                after, ended, probability = self._rows[row]
                bumps = after == state and self._has_walls
                preference = 1 if ended else BUMP if bumps else REVISIT ** (after in visited)
                weights[row] = probability * preference
                if ended or self._distances[after] < limit - 1 or limit == np.inf:
                    in_time.append(row)
        rows = in_time or list(weights)
        return rng.choices(rows, [weights[row] for row in rows])[0]

    def _could_take(self, working: WorkedSteps, state: int, action: int) -> bool:
        if working.agent.learns == "v":
            return bool(working.learner.policy[state, action] > 0)
        if working.settings["epsilon"] > 0:
            return True
        q = working.learner.q[state, : self._table.action_counts[state]]
        first = working.settings["ties"] == "first"
        return bool(action == q.argmax() if first else q[action] == q.max())

    def _action(self, row: int) -> int:
        return int(self._table.first.searchsorted(row, "right") - 1) % self._table.width

    def _faults(self, working: WorkedSteps) -> Faults:
        steps = [each.step for each in working.steps]
        told_apart = {
            rule
            for each in working.steps
            for rule, new in each.others.items()
            if abs(new - each.update.new) > self._gap
        }
        bumps = sum(step.state == step.next_state and not step.terminated for step in steps)
        return Faults(
            len(similar_rules(working) - told_apart),
            self._can_end and not any(step.terminated for step in steps),
            max(0, bumps - len(steps) // 4) if self._has_walls else 0,
        )


def similar_rules(working: WorkedSteps) -> set[str]:
    """Return the rules that a student might follow instead, and that differ at these settings."""
    name, settings = working.agent.name, working.settings
    rules = {"no future", "no γ"} if settings["gamma"] else set()
    if name in MONTE_CARLO:
        rules.add("every visit")
    elif name == "double-q" and rules:
        rules.add("q-learning")
    elif name != "td" and settings["epsilon"] and rules:
        rules |= {"q-learning", "sarsa", "expected-sarsa"} - {name}
    return rules - ({"no γ"} if settings["gamma"] == 1 else set())
