"""n-step Sarsa: n real rewards, then an estimate (Sutton and Barto, section 7.2)."""

from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.episode import Steps, keep, new_steps, steps_fit
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import TABULAR, step_sizes
from playground.agents.parts.states import QState
from playground.agents.parts.updates import step_size, target_record
from playground.agents.pseudocode import n_step
from playground.agents.records import NO_UPDATE, NONE, Transition, Update
from playground.core.kernels import kernel
from playground.core.parameters import Parameter

N = Parameter("n", "Steps", 4, "Real rewards in each target", 1, 64, symbol="n", step=1, live=False)


@kernel
def update_from(agent: QState[Steps], step: Transition, start: int) -> Update:
    """Update the action taken at time `start` with every reward since."""
    window = agent.extra
    n = len(window.states)
    rewards, discount = 0.0, 1.0
    for time in range(step.time, start - 1, -1):
        rewards = window.rewards[time % n] + agent.gamma * rewards
        discount *= agent.gamma
    state, action = window.states[start % n], window.actions[start % n]

    old = agent.q[state, action]
    future = 0.0 if step.terminated else agent.q[step.next_state, step.next_action]
    target = rewards + discount * future
    alpha = step_size(agent, state, action)
    new = old + alpha * (target - old)
    agent.q[state, action] = new

    record = target_record(step, rewards, discount, future, step.next_action)
    return Update(state, action, record, old, alpha, new)


@kernel
def learn(agent: QState[Steps], step: Transition, rng: Generator) -> Update:
    """Update the action that now has n rewards after it, and at the episode's end the rest."""
    keep(agent.extra, step)
    oldest = step.time + 1 - len(agent.extra.states)
    update = update_from(agent, step, oldest) if oldest >= 0 else NO_UPDATE
    if step.terminated or step.truncated:  # no more rewards will come for the rest
        for start in range(max(0, oldest + 1), step.time + 1):
            update = update_from(agent, step, start)
    return update


def explain(agent: QState[Steps], step: Transition, update: Update) -> Explanation:
    window = agent.extra
    n = len(window.states)
    times = range(max(0, step.time + 1 - n), step.time + 1)
    marks = [
        Mark(window.states[time % n], window.actions[time % n], 1, str(place))
        for place, time in enumerate(times, 1)
    ]
    note = f"G adds up the {n} discounted rewards of the marked window."
    if update.state == NONE:
        note = f"The window holds {len(times)} of {n} steps: no update yet."
    elif step.terminated or step.truncated:
        note = "The episode is over, so the whole window was updated. This is the last."
    return Explanation(note, marks)


AGENT = q_agent(
    name="n-step-sarsa",
    title="n-step Sarsa",
    summary="On-policy: waits for n real rewards before it leans on an estimate.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ G + γ^n <Q(s_n,a_n)> − {Q(s,a)} ]",
    pseudocode=lambda settings: n_step(settings["n"], "Q(s′,a′)", "Q(s_τ,a_τ)"),
    learn=learn,
    parameters=(*TABULAR, N),
    estimates="behaviour policy",
    needs_next_action=True,
    defaults=step_sizes(certain=0.1, random=0.02),
    explain=explain,
    init_extra=lambda world, settings: new_steps(settings["n"]),
    is_sound=lambda agent, time: steps_fit(agent.extra, agent.action_counts),
)
