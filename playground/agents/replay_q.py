"""Q-learning with experience replay (Lin, 1992; Sutton and Barto, section 16.5)."""

from typing import NamedTuple

from numpy.random import Generator

from playground.agents.agent import TABULAR, Agent, Explanation, step_sizes, td_rule
from playground.agents.memory import NONE, Memory, StateMap, Transition, Update
from playground.agents.policy import best_action
from playground.agents.support import experience
from playground.agents.support.experience import BUFFER, PLANNING_STEPS, Experience
from playground.agents.support.updates import one_step_record, step_size
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World


class Replay(NamedTuple):
    planning_steps: int
    replay_buffer: Experience


@kernel
def q_learning_update(memory: Memory[Replay], step: Transition) -> Update:
    old = memory.q[step.state, step.action]
    best = best_action(memory, memory.q, step.next_state)
    future = 0.0 if step.terminated else memory.q[step.next_state, best]
    target = step.reward + memory.gamma * future
    alpha = step_size(memory, step.state, step.action)
    new = old + alpha * (target - old)
    memory.q[step.state, step.action] = new
    return one_step_record(memory, step, future, best, old, new)


@kernel
def learn(memory: Memory[Replay], step: Transition, rng: Generator) -> Update:
    planning_steps, buffer = memory.own
    update = q_learning_update(memory, step)
    experience.store(buffer, experience.new_slot(buffer), step)
    for turn in range(planning_steps):
        slot = int(rng.random() * min(buffer.added[0], len(buffer.states)))
        q_learning_update(memory, experience.recall(buffer, slot))
        buffer.replayed[turn] = slot
    buffer.replayed[planning_steps] = NONE
    return update


def own_memory(world: World, settings: Settings) -> Replay:
    return Replay(settings["planning_steps"], experience.new_experience(settings["buffer"]))


def transfer(old: Memory[Replay], new: Memory[Replay], states: StateMap) -> None:
    if states.unchanged:
        experience.copy_experience(old.own.replay_buffer, new.own.replay_buffer)


def explain(memory: Memory[Replay], step: Transition, update: Update) -> Explanation:
    buffer = memory.own.replay_buffer
    marks = experience.replayed_marks(buffer)
    kept = min(buffer.added[0], len(buffer.states))
    note = f"Then {len(marks)} old steps (marked) were replayed, of {kept:,} kept."
    return Explanation(note, marks)


AGENT = Agent(
    name="replay-q",
    title="Q-learning with replay",
    summary="Off-policy, so it can learn again from steps that an older policy took.",
    rule=td_rule("max Q(s′,·)"),
    learn=learn,
    parameters=(*TABULAR, PLANNING_STEPS, BUFFER),
    defaults=step_sizes(certain=0.5, random=0.02),
    explain=explain,
    own_memory=own_memory,
    transfer=transfer,
    is_sound=lambda memory, time: experience.experience_fits(memory.own.replay_buffer, memory.q),
)
