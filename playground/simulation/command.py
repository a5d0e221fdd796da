"""Works out the command that repeats a simulation."""

import os
import re
import shlex
from dataclasses import replace

from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings, resolve
from playground.runs.settings import EPISODES
from playground.simulation.registry import DEFAULT_AGENT
from playground.simulation.setup import Setup
from playground.simulation.simulation import Simulation
from playground.simulation.suggestions import (
    OWN_KEYS,
    suggested_episodes,
    suggested_steps,
    with_suggestions,
)


def command_for(simulation: Simulation, level: str) -> str:
    """Return the `playground train` command for the finished episodes, with no needless flag."""
    method, episodes = simulation.method, simulation.rounds
    world = replace(simulation.world.as_loaded(), was_random=None)  # as the command will load it
    if method.agent is None:
        raise _no_command("it has no episodes to train for")
    if not episodes:
        raise _no_command("no episode has finished yet")
    if episodes > EPISODES.high:
        raise _no_command(f"`train` takes at most {EPISODES.high:,} episodes")
    settings = _settings_until(
        simulation.setup, simulation.steps - simulation.algorithm.steps_in_round
    )
    if simulation.timeline.first:
        raise _no_command("it did not start here from step 0")
    words = ["playground", "train", f"./{level}" if level.startswith("-") else level]
    if method.name != DEFAULT_AGENT:
        words += _flag("--agent", method.name)
    if episodes != suggested_episodes(world, method) or suggested_steps(world, method, settings):
        words += [EPISODES.flag, str(episodes)]
    chosen: Settings = {}
    parameters = method.parameters(world, settings)
    # A flag can change the later defaults, and those of the level's own keys can change any.
    for parameter in sorted(parameters, key=lambda each: each.name not in OWN_KEYS):
        so_far = with_suggestions(world, method, chosen)
        defaults = resolve(method.parameters(world, so_far), so_far)
        if settings[parameter.name] != defaults[parameter.name]:
            chosen[parameter.name] = settings[parameter.name]
    for parameter in parameters:
        if parameter.name in chosen:
            words += _flag(parameter.flag, chosen[parameter.name])
    return " ".join(map(windows_quoted if os.name == "nt" else shlex.quote, words))


def _flag(flag: str, value: object) -> list[str]:
    """Return the words that give a flag its value, which must not look like another flag."""
    if not isinstance(value, str):
        return [flag, str(value).removesuffix(".0")]
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]


def windows_quoted(word: str) -> str:
    """Quote a word for both PowerShell and the command prompt, or if it has $ or `, the first."""
    if re.fullmatch(r"[\w.:/\\=-]+", word):
        return word
    return "'" + word.replace("'", "''") + "'" if set(word) & set("$`") else f'"{word}"'


def _settings_until(setup: Setup, end: int) -> Settings:
    """Return the settings that held until step `end`, or raise an error if they changed."""
    settings = setup.agents[0].settings
    if settings["driver"] == "keys":
        raise _no_command("your keys drive it")
    for change in setup.changes:
        if change.restarts:
            raise _no_command(f"its level was edited at step {change.step:,}")
        if change.step < end:
            if change.action is not None:
                raise _no_command(f"the move after step {change.step:,} was made by hand")
            if change.knock:
                raise _no_command(f"it was knocked after step {change.step:,}")
            if change.step > 0 and change.settings:
                raise _no_command(f"its settings were changed at step {change.step:,}")
            settings = settings | change.settings
    return settings


def _no_command(reason: str) -> PlaygroundError:
    return PlaygroundError(f"no command repeats this run, because {reason}")
