"""An agent in plain Python, with no table of any kind, to prove that it needs no other edit."""

from dataclasses import dataclass, field

from playground.agents.agent import Agent, Explanation
from playground.agents.records import NO_UPDATE
from playground.core.measures import Measure
from playground.core.parameters import Parameter

WHIM = Parameter("whim", "Whim", 0.2, "How often it takes any action")


@dataclass
class Diary:
    whim: float
    action_counts: list
    rewards: dict = field(default_factory=dict)  # by action, the latest few
    steps: int = 0


def init(world, settings, rng):
    return Diary(settings["whim"], world.action_counts.tolist())


def act(agent, state, observation, rng):
    actions = range(agent.action_counts[state])
    if rng.random() < agent.whim:
        return int(rng.integers(len(actions))), True
    return max(actions, key=lambda action: sum(agent.rewards.get(action, [9]))), False


def learn(agent, step, rng):
    agent.rewards[step.action] = [*agent.rewards.get(step.action, [])[-3:], step.reward]
    agent.steps += 1
    return NO_UPDATE


AGENT = Agent(
    name="diarist",
    title="Diarist",
    summary="Takes the action that has paid the most of late.",
    init=init,
    act=act,
    learn=learn,
    parameters=(WHIM,),
    measures=(Measure("entries", "Entries in the diary", lambda agent: agent.steps),),
    explain=lambda agent, *_: Explanation(f"Its diary has {agent.steps} entries."),
)
