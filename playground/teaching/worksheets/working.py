"""Works a sheet's steps out with the agent's own `learn`, and by the rules that resemble its."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.records import NONE, Target, Transition, Update
from playground.agents.worked_update import WorkedUpdate
from playground.core.arrays import Floats
from playground.core.parameters import Settings
from playground.worlds.world import FiniteWorld

MONTE_CARLO = ("monte-carlo", "monte-carlo-prediction")


class SheetStep(NamedTuple):
    """A step on a sheet, with the update that it led to."""

    step: Transition
    update: Update
    table: str  # the name of the one that was updated
    others: dict[str, float]  # the new value by each rule that a student might follow instead
    updates: bool = True  # under Monte Carlo, only a first visit does


class WorkedSteps:
    """An agent's tables, and the steps that have changed them so far."""

    def __init__(
        self,
        world: FiniteWorld,
        agent: Agent[Any],
        settings: Settings,
        rng: Generator,
        random_values: bool,
    ) -> None:
        self.agent, self.settings, self._rng = agent, settings, rng
        self.learner = agent.init(world, settings | {"ties": "first"}, rng)
        self.steps: list[SheetStep] = []
        self._episode: list[Transition] = []  # for Monte Carlo, which waits for its end
        self._visits: Counter[tuple[int, ...]] = Counter()
        for table in self.tables.values() if random_values else ():
            table[:] = rng.integers(-9, 10, table.shape)
        if agent.name == "double-q":
            self.learner.q[:] = sum(self.tables.values()) / 2
        self.start = {name: table.copy() for name, table in self.tables.items()}

    @property
    def tables(self) -> dict[str, Floats]:
        """The agent's values, by the names that the sheet gives their tables."""
        if self.agent.name == "double-q":
            return {"A": self.learner.extra.a, "B": self.learner.extra.b}
        return {"V": self.learner.v} if self.agent.learns == "v" else {"Q": self.learner.q}

    def learn(self, step: Transition) -> None:
        """Take a step in. If the rule needs a next action that the step lacks, the agent picks."""
        if self.agent.name in MONTE_CARLO:
            return self._learn_from_returns(step._replace(time=len(self._episode)))
        if self.agent.needs_next_action and step.next_action == NONE and not step.terminated:
            chosen = self.agent.act(self.learner, step.next_state, step.observation, self._rng)
            step = step._replace(next_action=chosen[0])
        futures = self._other_futures(step)
        update, name = self.agent.learn(self.learner, step, self._rng), next(iter(self.tables))
        if self.agent.name == "double-q":
            name = "AB"[self.learner.extra.updated[0]]
            # Ties on paper stay ties.
            self.tables[name][step.state, step.action] = float(f"{update.new:.13g}")
            futures = {"q-learning": futures[f"highest of {name}"]} if futures else {}
        worked = WorkedUpdate.of(update)
        others = {rule: worked._replace(future=value).new for rule, value in futures.items()}
        others |= {"no γ": worked._replace(discount=1).new}
        others |= {"no future": worked._replace(future=0).new}
        self.steps.append(SheetStep(step, update, name, others))

    def _other_futures(self, step: Transition) -> dict[str, float]:
        """Return what the other one-step rules would read at the next state."""
        if step.terminated or self.agent.learns == "v":
            return {}
        count = self.learner.action_counts[step.next_state]
        rows = {name: q[step.next_state, :count].tolist() for name, q in self.tables.items()}
        if "Q" not in rows:
            return {f"highest of {name}": max(row) for name, row in rows.items()}
        row, epsilon = rows["Q"], self.settings["epsilon"]
        futures = {"q-learning": max(row)}
        futures["expected-sarsa"] = (1 - epsilon) * max(row) + epsilon * sum(row) / count
        if step.next_action != NONE:
            futures["sarsa"] = row[step.next_action]
        futures.pop(self.agent.name, None)
        return futures

    def _learn_from_returns(self, step: Transition) -> None:
        """Keep a step, and at the end of its episode work out every step's return."""
        ((name, table),) = self.tables.items()
        before = table.copy() if step.terminated else table
        self.agent.learn(self.learner, step, self._rng)
        self._episode.append(step)
        if not step.terminated:
            return
        episode, self._episode, gamma = self._episode, [], self.settings["gamma"]
        places = [(each.state, each.action)[: table.ndim] for each in episode]
        rewards = np.array([each.reward for each in episode])
        returns = [0.0]
        for reward in rewards[::-1].tolist():
            returns.insert(0, reward + gamma * returns[0])
        self._visits.update(set(places))
        for time, (each, place) in enumerate(zip(episode, places, strict=True)):
            alpha, first = self.settings["alpha"], places.index(place) == time
            alpha = 1 / self._visits[place] if alpha == "1/n" else alpha
            old, new = float((before if first else table)[place]), float(table[place])
            target = Target(each.reward, gamma, returns[time + 1])
            if first:
                targets = {"no γ": rewards[time:].sum(), "no future": each.reward}
            else:
                targets = {"every visit": returns[time]}
            others = {rule: old + alpha * (g - old) for rule, g in targets.items()}
            update = Update(each.state, each.action, target, old, alpha, new)
            self.steps.append(SheetStep(each, update, name, others, first))
