"""A pytest plugin that adds each toy's one line to its registry, before anything reads those."""

from playground.agents.registry import AGENTS
from playground.worlds.registry import WORLDS
from tests.extension import toy_agent, toy_world

WORLDS |= {world.key: world for world in (toy_world.Wells, toy_world.CompiledWells)}
AGENTS[toy_agent.AGENT.name] = toy_agent.AGENT
