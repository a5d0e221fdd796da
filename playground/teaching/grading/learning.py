"""Checks of `learn`: the agent plays whole episodes, and each update is held against the rule."""

import random
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Floats
from playground.student_code.classes import UserClass
from playground.student_code.code import AgentError
from playground.teaching.grading.episodes import InstanceTrial, trials
from playground.teaching.grading.harness import (
    END,
    STATES,
    AgentHarness,
    ScriptedEpisode,
    Setting,
    shown,
)
from playground.teaching.grading.report import UPDATE_CHECKS, Check
from playground.teaching.grading.updates import ObservedUpdate, diagnosis

PASSES = {
    "step size": "A value moves toward its target by α.",
    "discount": "The future value is discounted by γ.",
    "next value": "The future value is the rule's.",
    "termination": "There is no future value after termination.",
    "time limit": "The future value still counts after a time limit.",
    "any step": "Every update of the random episodes was right, with values from 1e-6 to 1e7.",
}


class Played(NamedTuple):
    """The updates of one scripted episode, and any other fault that it showed."""

    check: str
    updates: list[ObservedUpdate]
    fault: str = ""  # other than a wrong update


class LearningChecks:
    """The checks of an agent's updates. If `act` is faulty, the actions are picked for it."""

    def __init__(self, user: UserClass, rule: str, act_is_faulty: bool) -> None:
        self._user = user
        self._rule = rule
        needed = {"state", "action", *(["next_action"] if rule == "sarsa" else [])}
        self._driven = act_is_faulty and needed <= user.learn.takes.keys()
        self._rng = random.Random(0)
        self.wrong: ObservedUpdate | None = None  # the update of the finding

    def run(self) -> list[Check]:
        """Return the checks that pass, up to the first that fails."""
        played: list[Played] = []
        check, complete = UPDATE_CHECKS[0], True
        try:
            AgentHarness(self._user, Setting()).check_it_keeps_fractions()
            for seed, trial in enumerate(trials(self._user)):
                check = trial.check
                played += self._play_trial(trial, seed)
        except AgentError as error:
            played.append(Played(check, [], str(error)))
            complete = False
        failed = next((each for each in played if each.fault or self._wrong_in(each)), None)
        if failed is None:
            return [Check(name, True, words) for name, words in PASSES.items()]
        finding = self._finding(failed, played if complete else [])
        earlier = UPDATE_CHECKS[: UPDATE_CHECKS.index(failed.check)]
        return [*(Check(n, True, PASSES[n]) for n in earlier if n != finding.name), finding]

    def _wrong_in(self, played: Played) -> ObservedUpdate | None:
        return next((update for update in played.updates if not update.follows(self._rule)), None)

    def _finding(self, failed: Played, everything: list[Played]) -> Check:
        if failed.fault:
            return Check(failed.check, False, failed.fault)
        self.wrong = self._wrong_in(failed)
        assert self.wrong
        updates = [update for each in everything for update in each.updates]
        mistake = diagnosis(updates, self._rule) if updates else None
        words = f"{mistake.words}. " if mistake else ""
        name = mistake.check if mistake else failed.check
        detail = f"{words}{self.wrong.example(self._rule)}{self._advice(name)}"
        return Check(name, False, detail)

    def _advice(self, check: str) -> str:
        agent, learn = AgentHarness(self._user, Setting()).agent, self._user.learn.name
        if dropped := agent.dropped("alpha") or agent.dropped("gamma"):
            return f" See {dropped}."
        if untold := [name for name in ("alpha", "gamma") if not agent.can_set(name)]:
            return f" Let `{learn}` take {' and '.join(untold)}."
        if (
            check == "next value"
            and self._rule == "sarsa"
            and "next_action" not in agent.user.takes
        ):
            return f" Let `{learn}` take `next_action`, the action that really comes next."
        return ""

    def _play_trial(self, trial: InstanceTrial, seed: int) -> list[Played]:
        harness, played = AgentHarness(self._user, trial.setting, seed), list[Played]()
        table = harness.agent.table
        # A dictionary's rows may be made in `act`, or start at values that cannot be known.
        needs_rows = not table.predictable or (self._driven and table.missing is not None)
        for rows, episode in trial.episodes:
            if needs_rows and not played:
                rows = {state: [0.0] * trial.setting.actions for state in range(STATES)} | rows
            for state, values in rows.items():
                harness.agent.set_row(state, values)
            played.append(Played(trial.check, *self._play(harness, episode)))
        return played

    def _play(
        self, harness: AgentHarness, episode: ScriptedEpisode
    ) -> tuple[list[ObservedUpdate], str]:
        """Play an episode as a run does: an agent that takes `next_action` acts, then learns."""

        def choose(state: int) -> int:
            return (
                self._rng.randrange(harness.setting.actions) if self._driven else harness.act(state)
            )

        told, actions = "next_action" in self._user.takes, list[int]()
        tables, end_values = [harness.agent.values()], harness.end_values()
        for time, state in enumerate(episode.states[:-1]):
            if len(actions) == time:
                actions.append(choose(state))
            if told and episode.states[time + 1] != END:
                actions.append(choose(episode.states[time + 1]))
            harness.learn(episode, time, actions[time], (*actions, 0)[time + 1])
            tables.append(harness.agent.values())
        updates = _updates(harness.setting, episode, actions, tables[0], tables[-1], end_values)
        return updates, _stray_change(updates, tables) or _late_change(updates, tables)


def _updates(
    setting: Setting,
    episode: ScriptedEpisode,
    actions: list[int],
    before: Floats,
    after: Floats,
    end_values: list[float],
) -> list[ObservedUpdate]:
    q, updates = before.copy(), []
    for time, reward in enumerate(episode.rewards):
        (state, next_state), action = episode.states[time : time + 2], actions[time]
        update = ObservedUpdate(
            setting,
            state,
            action,
            reward,
            next_state,
            next_action=actions[time + 1] if time + 1 < len(actions) else None,
            truncated=next_state != END and time == len(episode.rewards) - 1,
            values=q[state].tolist(),
            next_values=end_values if next_state == END else q[next_state].tolist(),
            new=float(after[state, action]),
        )
        q[state, action] = update.new
        updates.append(update)
    return updates


def _stray_change(updates: list[ObservedUpdate], tables: list[Floats]) -> str:
    changed = tables[0] != tables[-1]
    for update in updates:
        changed[update.state, update.action] = False
    for state, action in np.argwhere(changed).tolist():
        taken = ", then ".join(f"action {u.action} in state {u.state}" for u in updates)
        return (
            f"It changes a value of an action that was not taken. It took {taken}, and "
            f"Q({state}, {action}) went from {shown(tables[0][state, action])} to "
            f"{shown(tables[-1][state, action])}."
        )
    return ""


def _late_change(updates: list[ObservedUpdate], tables: list[Floats]) -> str:
    """Return a finding if a value changed late. An update may wait one step, as Sarsa's may."""
    for update, table in zip(updates, tables[2:], strict=False):
        if (then := table[update.state, update.action]) != update.new:
            return (
                f"It changes a value long after its step. Two steps after action {update.action} "
                f"in state {update.state}, Q({update.state}, {update.action}) was {shown(then)}, "
                f"and at the end of the episode it was {shown(update.new)}."
            )
    return ""
