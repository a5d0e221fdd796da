"""n-step Sarsa: n real rewards, then an estimate (Sutton and Barto, section 7.2)."""

from numpy.random import Generator

from playground.agents.agent import TABULAR, Agent, Inside, Mark
from playground.agents.episode import Steps, keep, room_for
from playground.agents.memory import NO_UPDATE, NONE, Memory, Transition, Update
from playground.agents.updates import move_toward, one_step, one_step_earlier
from playground.kernels import kernel
from playground.parameters import Parameter

N = Parameter("n", "Steps", 4, "Real rewards in each target", 1, 64, symbol="n", step=1, live=False)


@kernel
def update_from(memory: Memory[Steps], step: Transition, start: int) -> Update:
    """Update the action taken at time `start` with every reward since."""
    window, n = memory.own, len(memory.own.states)
    future = 0.0 if step.terminated else memory.q[step.next_state, step.next_action]
    target = one_step(memory, step, future, step.next_action)
    for time in range(step.time - 1, start - 1, -1):
        target = one_step_earlier(target, window.rewards[time % n], memory.gamma)
    state, action = window.states[start % n], window.actions[start % n]
    return move_toward(memory.q, state, action, target, memory.alpha)


@kernel
def learn(memory: Memory[Steps], step: Transition, rng: Generator) -> Update:
    keep(memory.own, step)
    oldest = step.time + 1 - len(memory.own.states)
    update = update_from(memory, step, oldest) if oldest >= 0 else NO_UPDATE
    if step.terminated or step.truncated:  # no more rewards will come for the rest
        for start in range(max(0, oldest + 1), step.time + 1):
            update = update_from(memory, step, start)
    return update


def inside(memory: Memory[Steps], step: Transition, update: Update) -> Inside:
    window, n = memory.own, len(memory.own.states)
    times = range(max(0, step.time + 1 - n), step.time + 1)
    marks = [
        Mark(window.states[time % n], window.actions[time % n], 1, str(place))
        for place, time in enumerate(times, 1)
    ]
    if update.state == NONE:
        return Inside(f"The window holds {len(times)} of {n} steps: no update yet.", marks)
    if step.terminated or step.truncated:
        return Inside(
            f"The episode is over, so all {len(times)} were updated. This is the last.", marks
        )
    return Inside(f"G adds up the {n} discounted rewards of the marked window.", marks)


AGENT = Agent(
    name="n-step-sarsa",
    title="n-step Sarsa",
    summary="On-policy: waits for n real rewards before it leans on an estimate.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ G + γⁿ <Q(sₙ,aₙ)> − {Q(s,a)} ]",
    learn=learn,
    parameters=(*TABULAR, N),
    learns="driver",
    waits=True,
    own_memory=lambda world, settings: room_for(settings["n"]),
    inside=inside,
)
