"""`playground check`."""

import glob
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from playground.cli.terminal import complain, say, say_json
from playground.errors import PlaygroundError
from playground.files import is_file, typed_path
from playground.lessons.reader import find_lesson, is_lesson, read_lesson
from playground.lessons.staging import check_lesson
from playground.levels.library import find_level
from playground.simulation.suggestions import load_level
from playground.wording import counted
from playground.worlds.warnings import located_warnings


def check_levels(args: Namespace) -> None:
    """A broken file does not stop the others from being checked."""
    reports = [_check_level(name, args.json) for name in _expanded(args.levels)]
    if args.json:
        say_json({"levels": reports})
    if not all(report["ok"] for report in reports):
        sys.exit(2)


def _expanded(names: list[str]) -> Iterator[str]:
    """Shells on Windows leave `*.yaml` to the program."""
    for name in names:
        wild = set(name) & set("*?") and not is_file(typed_path(name))
        pattern = str(typed_path(name)).replace("[", "[[]")
        matches = sorted(glob.glob(pattern)) if wild else []  # noqa: PTH207
        yield from matches or [name]


def _check_level(name: str, quietly: bool) -> dict[str, Any]:
    try:
        if lesson := _lesson_named(name):
            return _check_lesson(name, lesson, quietly)
        world = load_level(name)
        found = located_warnings(world, name)
    except PlaygroundError as error:
        complain(error)
        return {"level": name, "ok": False, "error": str(error)}
    states = int(np.count_nonzero(world.action_counts))
    if not quietly:
        for line in found or [f"{name}: ok, {counted(states, 'state')} to act in"]:
            say(line)
    return {"level": name, "ok": True, "states": states, "warnings": found}


def _lesson_named(name: str) -> Path | None:
    """Where a level and a lesson have one name, it means the level."""
    with suppress(PlaygroundError):
        path = find_level(name)
        return path if is_lesson(path) else None
    with suppress(PlaygroundError):
        return find_lesson(name)
    return None


def _check_lesson(name: str, path: Path, quietly: bool) -> dict[str, Any]:
    lesson = read_lesson(path)
    check_lesson(lesson)
    if not quietly:
        say(f"{name}: ok, a lesson of {counted(len(lesson.steps), 'step')}")
    return {"level": name, "ok": True, "steps": len(lesson.steps), "warnings": []}
