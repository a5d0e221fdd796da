"""The command that repeats the run on screen."""

import os
import re
import shlex

import numpy as np

from playground.errors import PlaygroundError
from playground.parameters import Settings
from playground.runs.run import Run, State
from playground.runs.settings import EPISODES, parameters_for, run_settings
from playground.runs.suggestions import suggested_episodes, with_suggestions
from playground.runs.timeline import Timeline
from playground.worlds.mountain_car import MountainCar
from playground.worlds.world import World


def command_for(level: str, timeline: Timeline[Run]) -> str:
    """`playground train ...` through the run's finished episodes, with no flag at its default."""
    run = timeline.run
    settings = _settings_throughout(timeline)
    flags = {} if run.agent.name == "q-learning" else {"--agent": run.agent.name}
    world, chosen = _as_loaded(run), dict[str, object]()
    if run.counts.episodes != suggested_episodes(world, run.agent):
        flags["--episodes"] = str(run.counts.episodes)
    for parameter in parameters_for(world, run.agent, settings):  # a flag can change later defaults
        so_far = run_settings(world, run.agent, with_suggestions(world, run.agent, chosen))
        if (value := settings[parameter.name]) != so_far[parameter.name]:
            chosen[parameter.name] = value
            flags[parameter.flag] = str(value).removesuffix(".0")
    words = ["playground", "train", f"./{level}" if level.startswith("-") else level]
    for flag, value in flags.items():
        words += [flag, value]
    return " ".join(map(windows_quoted if os.name == "nt" else shlex.quote, words))


def windows_quoted(word: str) -> str:
    """For PowerShell and the command prompt alike, but for the signs that PowerShell expands."""
    if re.fullmatch(r"[\w.:/\\=-]+", word):
        return word
    return "'" + word.replace("'", "''") + "'" if set(word) & set("$`") else f'"{word}"'


def _as_loaded(run: Run) -> World:
    """A run cuts mountain car to its own setting, which is then no guide to the default."""
    return MountainCar() if isinstance(run.world, MountainCar) else run.world


def _settings_throughout(timeline: Timeline[Run]) -> Settings:
    """Only what happened before the last finished episode ended has to be repeated."""
    run = timeline.run
    first: State = timeline.checkpoints[0].state
    if timeline.first > 0 or run.index > 0:
        raise _none("it did not start here from step 0")
    if run.counts.episodes == 0:
        raise _none("no episode has finished yet")
    if run.counts.episodes > EPISODES.high:
        raise _none(f"`train` takes at most {EPISODES.high:,} episodes")
    if run.settings["driver"] == "keys":
        raise _none("your keys drive it")
    settings = first.settings
    if not np.array_equal(run.agent.table(first.memory), Run(run.world, run.agent, settings).q):
        raise _none("it started with values that were learned before")
    for event in timeline.events:
        if event.step >= run.steps - run.place.time:
            break
        if event.action is not None:
            raise _none(f"the move after step {event.step:,} was made by hand")
        if event.step > 0 and settings | event.settings != settings:
            raise _none(f"its settings were changed at step {event.step:,}")
        settings = settings | event.settings
    return settings


def _none(reason: str) -> PlaygroundError:
    return PlaygroundError(f"no command repeats this run, because {reason}")
