"""TD prediction, from one reward or from n (Sutton and Barto, sections 6.1 and 7.1)."""

from dataclasses import replace

from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.episode import Steps, keep, new_steps, steps_fit
from playground.agents.parts.states import VState
from playground.agents.parts.updates import step_size, target_record
from playground.agents.pseudocode import n_step
from playground.agents.records import NO_UPDATE, NONE, Transition, Update
from playground.agents.tabular import n_step_sarsa
from playground.agents.tabular.prediction import PREDICTING, predictor
from playground.core.kernels import kernel

N = replace(n_step_sarsa.N, default=1, high=512, step=0)


@kernel
def update_from(agent: VState[Steps], step: Transition, start: int) -> Update:
    """Update the state of time `start` with every reward since."""
    v, steps = agent.v, agent.extra
    n = len(steps.states)
    rewards, discount = 0.0, 1.0
    for time in range(step.time, start - 1, -1):
        rewards = steps.rewards[time % n] + agent.gamma * rewards
        discount *= agent.gamma
    state = steps.states[start % n]

    old = v[state]
    future = 0.0 if step.terminated else v[step.next_state]
    target = rewards + discount * future
    alpha = step_size(agent, state, 0)
    v[state] = old + alpha * (target - old)

    record = target_record(step, rewards, discount, future, NONE)
    return Update(state, NONE, record, old, alpha, v[state])


@kernel
def learn(agent: VState[Steps], step: Transition, rng: Generator) -> Update:
    """Update the state that now has n rewards after it, and at the episode's end the rest."""
    keep(agent.extra, step)
    oldest = step.time + 1 - len(agent.extra.states)
    update = update_from(agent, step, oldest) if oldest >= 0 else NO_UPDATE
    if step.terminated or step.truncated:  # no more rewards will come for the rest
        for start in range(max(0, oldest + 1), step.time + 1):
            update = update_from(agent, step, start)
    return update


def explain(agent: VState[Steps], step: Transition, update: Update) -> Explanation:
    states = agent.extra.states
    if (n := len(states)) == 1:
        return Explanation()
    times = range(max(0, step.time + 1 - n), step.time + 1)
    marks = [Mark(states[time % n], NONE, 1, str(place)) for place, time in enumerate(times, 1)]
    if update.state == NONE:
        return Explanation(f"The window holds {len(times)} of {n} steps: no update yet.", marks)
    return Explanation(f"Here r adds up as many as {n} discounted rewards, and γ is γⁿ.", marks)


AGENT = predictor(
    lambda world, settings: new_steps(settings["n"]),
    name="td",
    title="TD prediction",
    summary="Learns what each state is worth under a fixed policy, from its next guess.",
    rule="{V(s)} ← {V(s)} + α [ r + γ <V(s′)> − {V(s)} ]",
    pseudocode=lambda settings: n_step(settings["n"], "V(s′)", "V(s_τ)"),
    learn=learn,
    parameters=(*PREDICTING, N),
    explain=explain,
    is_sound=lambda agent, time: steps_fit(agent.extra, agent.action_counts),
)
