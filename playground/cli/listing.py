"""`playground list` prints the lessons, levels, agents and experiments."""

import textwrap
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playground.cli.flags import Parser
from playground.cli.terminal import say, say_json, say_table
from playground.core.errors import PlaygroundError
from playground.core.wording import slug
from playground.experiments.reader import (
    book_of,
    book_order,
    experiment_files,
    read_experiment,
    shipped_experiments,
)
from playground.levels.library import saved_levels, shipped_levels, shipped_name
from playground.simulation.registry import METHODS, methods_by_part
from playground.simulation.suggestions import load_level
from playground.teaching.lessons.reader import (
    lesson_name,
    own_lessons,
    read_lesson,
    shipped_challenges,
    shipped_lessons,
)
from playground.worlds.registry import WORLDS


def list_flags(parser: Parser) -> None:
    parser.runs(list_all)


def list_all(args: Namespace) -> None:
    levels = [_described(path, load_level) for path in shipped_levels()]
    levels += [(key, make().description) for key, make in WORLDS.items()]
    levels = [(shipped_name(name), description) for name, description in levels]
    levels += [_described(path, load_level) for path in saved_levels()]
    agents = [(name, method.summary) for name, method in METHODS.items()]
    experiments = [_described(path, read_experiment) for path in experiment_files()]
    books = [*map(book_of, experiment_files())]
    lessons = [
        (lesson_name(path), _described(path, read_lesson)[1])
        for path in shipped_lessons() + own_lessons()
    ]
    challenges = [
        (lesson_name(path), _described(path, read_lesson)[1]) for path in shipped_challenges()
    ]
    groups = {
        "lessons": lessons,
        "challenges": challenges,
        "levels": levels,
        "agents": agents,
        "experiments": experiments,
    }
    if args.json:
        keys = "name", "description"
        report: dict[str, list[dict[str, Any]]] = {
            k: [dict(zip(keys, row, strict=True)) for row in v] for k, v in groups.items()
        }
        for entry, book in zip(report["experiments"], books, strict=True):
            entry["book"] = book or None
        say_json(report)
        return
    parts = {
        f"Agents: {part}": [(method.name, method.summary) for method in methods]
        for part, methods in methods_by_part().items()
    }
    shipped = {path.stem for path in shipped_experiments()}
    numbered = sorted(zip(books, experiments, strict=True), key=lambda each: book_order(each[0]))
    sections = {"Lessons": lessons, "Challenges": challenges, "Levels": levels, **parts}
    sections["Experiments"] = [
        (name, text) for book, (name, text) in numbered if name != slug(book) or name not in shipped
    ]
    sections["The book's figures"] = [
        (slug(book), text) for book, (name, text) in numbered if book and name in shipped
    ]
    for title, rows in sections.items():
        say(title)
        say_table([(name, textwrap.shorten(text, 200)) for name, text in rows], "<<")
        say()
    say("Try: playground lesson 1, or playground open cliff-walk --agent sarsa")


def _described(path: Path, read: Callable[[Path], Any]) -> tuple[str, str]:
    """Return a file's name and its description, or its error if it is broken."""
    try:
        found = read(path)
    except PlaygroundError as error:
        return path.stem, f"Broken: {error}"
    return path.stem, found.description or found.name
