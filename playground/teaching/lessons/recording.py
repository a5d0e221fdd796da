"""Adds the screen on show to a lesson file, as its last step."""

import os
import re
from pathlib import Path
from textwrap import indent
from typing import Any

from playground.core.errors import PlaygroundError
from playground.files.paths import typed_path, user_folder, write_atomically
from playground.files.source import read_bytes
from playground.levels.library import SHIPPED, SUFFIXES, safe_stem, shipped_levels
from playground.levels.model import Level
from playground.levels.reader import read_level
from playground.levels.spelling import fresh_text, inline
from playground.simulation.registry import LABS, METHODS
from playground.simulation.setup import Setup
from playground.teaching.lessons.figures import template_of
from playground.teaching.lessons.model import VERSION
from playground.teaching.lessons.reader import Lesson, comes_with_program, parse_lesson
from playground.teaching.lessons.staging import Staging
from playground.worlds.registry import WORLDS


def lesson_path(typed: str) -> Path:
    """Return the typed path, or for a bare name a file in the user's folder."""
    path = typed_path(typed.strip().strip('"'))
    if not typed.strip():
        raise PlaygroundError("give the lesson a name")
    if path.suffix.lower() in SUFFIXES and path.parent != Path():
        return path
    return user_folder("lessons") / f"{safe_stem(typed)}.yaml"


def add_step(path: Path, setup: Setup, title: str, words: str, name: str = "") -> int:
    """Add a step, and return its number. The rest of the file stays as it is, byte for byte.

    `name` is the title of a new lesson, if that is not to be the file's.
    """
    if comes_with_program(path):
        raise PlaygroundError(f"{path.name} is a shipped lesson; name one of your own")
    step = _step_text(setup, title, words)
    if os.path.lexists(path):
        before = parse_lesson(read_bytes(path), path)
        data, number = _appended(before, step), len(before.steps) + 1
    else:
        head = f"version: {VERSION}\ntitle: {inline(name or path.stem, flow=False)}\nsteps:\n"
        data, number = (head + indent(step, "  ")).encode(), 1
    lesson = parse_lesson(data, path)
    if len(lesson.steps) != number:
        raise PlaygroundError(f"{path}: the step cannot be added to this layout")
    Staging(lesson).stage(number - 1)
    write_atomically(path, data)
    return number


def _appended(lesson: Lesson, step: str) -> bytes:
    source = lesson.source
    steps, text = source.root.child("steps"), source.text
    assert steps
    if steps.style != "block":
        raise source.error(("steps",), "to add a step, write the steps as lines that start with -")
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    end = len(text[: steps.end].rstrip())
    end += len(re.split(r"[\r\n]", text[end:], maxsplit=1)[0])
    added = "\n" + indent(step, " " * steps.column).rstrip("\n")
    return lesson.encoded(text[:end] + added.replace("\n", newline) + text[end:])


def _step_text(setup: Setup, title: str, words: str) -> str:
    """Return a step as YAML with every setting, so that it does not depend on any default."""
    if setup.resume or not all(each.agent in METHODS | LABS for each in setup.agents):
        raise PlaygroundError("a lesson cannot hold a saved run, or an agent of your own")
    opening: dict[str, Any] = {"screen": setup.screen}
    agents = [{"agent": each.agent, "settings": each.settings} for each in setup.agents]
    if setup.screen == "compare":
        opening["agents"] = agents
    elif agents:
        opening |= agents[0]
    changes = [
        change.model_dump(mode="json", exclude_defaults=True)
        for change in setup.changes
        if change.step <= setup.step
    ]
    opening |= {"changes": changes, "step": setup.step}
    controls = {
        "learn": ["Run", "Views"],
        "compare": ["Run", "Many seeds"],
        "play": ["Move"],
        "policy": ["Improve"],
    }
    keys = setup.screen == "learn" and setup.agents[0].settings.get("driver") == "keys"
    parts = {
        "title": title.strip(),
        "say": template_of(words.strip()),
        "view": setup.view if setup.screen == "learn" else "",
        "controls": ["Move", "Views"] if keys else controls.get(setup.screen),
    }
    level = _level_text(setup.level)
    text = _lines(parts) + "open:\n" + indent(level + _lines(opening), "  ")
    return "- " + indent(text, "  ")[2:]


def _lines(entries: dict[str, Any]) -> str:
    return "".join(
        f"{key}: {inline(value, flow=False)}\n" for key, value in entries.items() if value
    )


def _level_text(level: str | Level | None) -> str:
    """Return a shipped level's name, or any other level whole, so that the lesson travels alone."""
    if isinstance(level, str) and level.casefold() in WORLDS:
        level = SHIPPED + level
    if level is None or isinstance(level, str):
        return _lines({"level": level})
    for path in shipped_levels():
        if level.name.encode() in path.read_bytes() and read_level(path) == level:
            return _lines({"level": SHIPPED + path.stem})
    return "level:\n" + indent(fresh_text(level), "  ")
