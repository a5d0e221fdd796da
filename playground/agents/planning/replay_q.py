"""Q-learning with experience replay (Lin, 1992; Sutton and Barto, section 16.5)."""

from typing import NamedTuple

from numpy.random import Generator

from playground.agents.agent import Explanation
from playground.agents.parts import replay_buffer
from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.replay_buffer import BUFFER, PLANNING_STEPS, ReplayBuffer
from playground.agents.parts.settings import TABULAR, step_sizes
from playground.agents.parts.states import QState
from playground.agents.pseudocode import one_step, updates
from playground.agents.records import NONE, StateMap, Transition, Update
from playground.agents.tabular import q_learning
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.worlds.world import World


class Replay(NamedTuple):
    """The replay buffer, and how many of its steps are learned from again at each step."""

    planning_steps: int
    replay_buffer: ReplayBuffer


@kernel
def learn(agent: QState[Replay], step: Transition, rng: Generator) -> Update:
    """Learn from the step, store it, and learn again from random stored steps."""
    planning_steps, buffer = agent.extra
    update = q_learning.learn(agent, step, rng)
    replay_buffer.store(buffer, replay_buffer.new_slot(buffer), step)
    for turn in range(planning_steps):
        slot = int(rng.random() * min(buffer.added[0], len(buffer.states)))
        q_learning.learn(agent, replay_buffer.stored_step(buffer, slot), rng)
        buffer.replayed[turn] = slot
    buffer.replayed[planning_steps] = NONE
    return update


def init_extra(world: World, settings: Settings) -> Replay:
    return Replay(settings["planning_steps"], replay_buffer.new_buffer(settings["buffer"]))


def transfer(old: QState[Replay], new: QState[Replay], states: StateMap) -> None:
    if states.unchanged:
        replay_buffer.copy_buffer(old.extra.replay_buffer, new.extra.replay_buffer)


def explain(agent: QState[Replay], step: Transition, update: Update) -> Explanation:
    buffer = agent.extra.replay_buffer
    marks = replay_buffer.replayed_marks(buffer)
    kept = min(buffer.added[0], len(buffer.states))
    note = f"Then {len(marks)} old steps (marked) were replayed, of {kept:,} kept."
    return Explanation(note, marks)


AGENT = q_agent(
    name="replay-q",
    title="Q-learning with replay",
    summary="Off-policy, so it can learn again from steps that an older policy took.",
    rule=td_rule("max_a′ Q(s′,a′)"),
    pseudocode=lambda settings: [
        *one_step("max_a′ Q(s′,a′)"),
        updates("add s, a, r and s′ to the replay buffer"),
        updates(f"{settings['planning_steps']} times: the same update, on a step from the buffer"),
    ],
    learn=learn,
    parameters=(*TABULAR, PLANNING_STEPS, BUFFER),
    defaults=step_sizes(certain=0.5, random=0.02),
    explain=explain,
    init_extra=init_extra,
    transfer=transfer,
    is_sound=lambda agent, time: replay_buffer.buffer_fits(agent.extra.replay_buffer, agent.q),
)
