"""Q-learning with experience replay (Lin, 1992; Sutton and Barto, section 16.5)."""

from typing import NamedTuple

from numpy.random import Generator

from playground.agents import experience, q_learning
from playground.agents.agent import TABULAR, Agent, Inside
from playground.agents.memory import Memory, Transition, Update
from playground.kernels import kernel
from playground.parameters import Parameter, Settings
from playground.worlds.world import World

BUFFER = Parameter(
    "buffer", "Buffer size", 2000, "How many recent steps are kept", 1, 1e6, step=0, live=False
)


class Replay(NamedTuple):
    planning_steps: int
    recent: experience.Experience


@kernel
def learn(memory: Memory[Replay], step: Transition, rng: Generator) -> Update:
    planning_steps, recent = memory.own
    update = q_learning.learn(memory, step, rng)
    experience.store(recent, experience.new_slot(recent), step)
    experience.rehearse(memory, recent, planning_steps, rng)
    return update


def own_memory(world: World, settings: Settings) -> Replay:
    return Replay(settings["planning_steps"], experience.room_for(settings["buffer"]))


def inside(memory: Memory[Replay], step: Transition, update: Update) -> Inside:
    recent = memory.own.recent
    marks, kept = experience.rehearsed_marks(recent), min(recent.added[0], len(recent.states))
    return Inside(f"Then {len(marks)} old steps (marked) were replayed, of {kept:,} kept.", marks)


AGENT = Agent(
    name="replay-q",
    title="Q-learning with replay",
    summary="Off-policy, so it can learn again from steps that an older policy took.",
    rule=q_learning.AGENT.rule,
    learn=learn,
    parameters=(*TABULAR, experience.PLANNING_STEPS, BUFFER),
    own_memory=own_memory,
    inside=inside,
)
