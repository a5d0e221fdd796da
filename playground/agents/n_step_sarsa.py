"""n-step Sarsa: n real rewards, then an estimate (Sutton and Barto, section 7.2)."""

from numpy.random import Generator

from playground.agents.agent import TABULAR, Agent, Explanation, Mark, step_sizes
from playground.agents.memory import NO_UPDATE, NONE, Memory, Transition, Update
from playground.agents.support.episode import Steps, keep, new_steps, steps_fit
from playground.agents.support.updates import step_size, target_record
from playground.kernels import kernel
from playground.parameters import Parameter

N = Parameter("n", "Steps", 4, "Real rewards in each target", 1, 64, symbol="n", step=1, live=False)


@kernel
def update_from(memory: Memory[Steps], step: Transition, start: int) -> Update:
    """Update the action taken at time `start` with every reward since."""
    window = memory.own
    n = len(window.states)
    rewards, discount = 0.0, 1.0
    for time in range(step.time, start - 1, -1):
        rewards = window.rewards[time % n] + memory.gamma * rewards
        discount *= memory.gamma
    state, action = window.states[start % n], window.actions[start % n]

    old = memory.q[state, action]
    future = 0.0 if step.terminated else memory.q[step.next_state, step.next_action]
    target = rewards + discount * future
    alpha = step_size(memory, state, action)
    new = old + alpha * (target - old)
    memory.q[state, action] = new

    record = target_record(step, rewards, discount, future, step.next_action)
    return Update(state, action, record, old, alpha, new)


@kernel
def learn(memory: Memory[Steps], step: Transition, rng: Generator) -> Update:
    keep(memory.own, step)
    oldest = step.time + 1 - len(memory.own.states)
    update = update_from(memory, step, oldest) if oldest >= 0 else NO_UPDATE
    if step.terminated or step.truncated:  # no more rewards will come for the rest
        for start in range(max(0, oldest + 1), step.time + 1):
            update = update_from(memory, step, start)
    return update


def explain(memory: Memory[Steps], step: Transition, update: Update) -> Explanation:
    window = memory.own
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


AGENT = Agent(
    name="n-step-sarsa",
    title="n-step Sarsa",
    summary="On-policy: waits for n real rewards before it leans on an estimate.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ G + γⁿ <Q(sₙ,aₙ)> − {Q(s,a)} ]",
    learn=learn,
    parameters=(*TABULAR, N),
    estimates="behaviour policy",
    needs_next_action=True,
    defaults=step_sizes(certain=0.1, random=0.02),
    explain=explain,
    own_memory=lambda world, settings: new_steps(settings["n"]),
    is_sound=lambda memory, time: steps_fit(memory.own, memory.q),
)
