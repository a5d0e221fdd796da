"""`playground list`."""

import textwrap
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playground.cli.terminal import say, say_json, say_table
from playground.core.errors import PlaygroundError
from playground.experiments.reader import experiment_files, read_experiment
from playground.levels.library import saved_levels, shipped_levels
from playground.simulation.registry import METHODS
from playground.simulation.suggestions import load_level
from playground.teaching.lessons.reader import (
    lesson_name,
    own_lessons,
    read_lesson,
    shipped_lessons,
)
from playground.worlds.registry import WORLDS


def list_all(args: Namespace) -> None:
    levels = [_described(path, load_level) for path in shipped_levels()]
    levels += [(key, make().description) for key, make in WORLDS.items()]
    levels += [_described(path, load_level) for path in saved_levels()]
    agents = [(name, method.summary) for name, method in METHODS.items()]
    experiments = [_described(path, read_experiment) for path in experiment_files()]
    lessons = [
        (lesson_name(path), _described(path, read_lesson)[1])
        for path in shipped_lessons() + own_lessons()
    ]
    groups = {"lessons": lessons, "levels": levels, "agents": agents, "experiments": experiments}
    if args.json:
        keys = "name", "description"
        say_json({k: [dict(zip(keys, row, strict=True)) for row in v] for k, v in groups.items()})
        return
    for title, rows in groups.items():
        say(title.capitalize())
        say_table([(name, textwrap.shorten(text, 200)) for name, text in rows], "<<")
        say()
    say("Try: playground lesson 1, or playground open cliff-walk --agent sarsa")


def _described(path: Path, read: Callable[[Path], Any]) -> tuple[str, str]:
    """One broken file does not break the list."""
    try:
        found = read(path)
    except PlaygroundError as error:
        return path.stem, f"Broken: {error}"
    return path.stem, found.description or found.name
