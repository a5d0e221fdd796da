"""The command `playground check`, which finds errors in levels, lessons and experiments."""

import glob
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from playground.cli.flags import LEVEL, Parser
from playground.cli.terminal import complain, say, say_json
from playground.core.errors import PlaygroundError
from playground.core.wording import counted
from playground.experiments.plan import plans_of
from playground.experiments.reader import find_experiment, is_experiment, read_experiment
from playground.files.cut_text import cut_text_warnings
from playground.files.paths import is_file, typed_path
from playground.files.source import Source, read_bytes
from playground.levels.library import find_level
from playground.simulation.suggestions import load_level
from playground.teaching.lessons.reader import find_lesson, is_lesson, is_level, read_lesson
from playground.worlds.registry import WORLDS
from playground.worlds.warnings import located_warnings


class CheckedFile(NamedTuple):
    """The report that `check` gives on a file that has no error."""

    summary: str
    counts: dict[str, int]  # for JSON
    warnings: list[str]


def check_flags(parser: Parser) -> None:
    parser.runs(check_levels)
    parser.add_argument(
        "levels", nargs="+", metavar="FILE", help=f"a lesson, an experiment, or {LEVEL}"
    )
    parser.flag("--general", "also try a lesson's general claims on ten seeds", action="store_true")


def check_levels(args: Namespace) -> None:
    """Check every file that is named. A broken one does not stop the others."""
    reports = [_report(name, args.json, args.general) for name in _expanded(args.levels)]
    if args.json:
        say_json({"levels": reports})
    if not all(report["ok"] for report in reports):
        sys.exit(2)


def _expanded(names: list[str]) -> Iterator[str]:
    """Expand patterns such as `*.yaml`, which shells on Windows leave to the program."""
    for name in names:
        wild = set(name) & set("*?") and not is_file(typed_path(name))
        pattern = str(typed_path(name)).replace("[", "[[]")
        matches = sorted(glob.glob(pattern)) if wild else []  # noqa: PTH207
        yield from matches or [name]


def _report(name: str, quietly: bool, general: bool) -> dict[str, Any]:
    try:
        found = _check(name, general)
    except PlaygroundError as error:
        complain(error)
        return {"level": name, "ok": False, "error": str(error)}
    if not quietly:
        for line in found.warnings or [f"{name}: ok, {found.summary}"]:
            say(line)
    return {"level": name, "ok": True, **found.counts, "warnings": found.warnings}


def _check(name: str, general: bool) -> CheckedFile:
    """Check a level, lesson or experiment. A name that several have means the first of these."""
    if path := _found(find_level, name):
        if is_lesson(path):
            return _check_lesson(path, general)
        if is_experiment(path) and not is_level(path):
            return _check_experiment(path)
        return _check_level(name, path)
    if path := _found(find_lesson, name):
        return _check_lesson(path, general)
    if name not in WORLDS and (path := _found(find_experiment, name)):
        return _check_experiment(path)
    return _check_level(name, None)


def _found(find: Callable[[str], Path], name: str) -> Path | None:
    with suppress(PlaygroundError):
        return find(name)
    return None


def _check_level(name: str, path: Path | None) -> CheckedFile:
    world = load_level(name)
    warnings = located_warnings(world, name)
    if path:
        warnings += cut_text_warnings(Source(read_bytes(path), str(path)))
    states = int(np.count_nonzero(world.action_counts))
    words = f"{counted(states, 'state')} to act in" if world.is_discrete else "continuous states"
    return CheckedFile(words, {"states": states}, warnings)


def _check_lesson(path: Path, general: bool) -> CheckedFile:
    # A lesson's pictures need pygame, which other commands do without.
    from playground.teaching.lessons.general_claims import check_general_claims
    from playground.teaching.lessons.staging import check_lesson

    lesson = read_lesson(path)
    check_lesson(lesson)
    if general:
        check_general_claims(lesson)
    steps, warnings = len(lesson.steps), cut_text_warnings(lesson.source)
    kind = "challenge" if lesson.score else "lesson"
    return CheckedFile(f"a {kind} of {counted(steps, 'step')}", {"steps": steps}, warnings)


def _check_experiment(path: Path) -> CheckedFile:
    experiment = read_experiment(path)
    trials = sum(len(plan.trials) for plan in plans_of(experiment))
    warnings = cut_text_warnings(experiment.source)
    return CheckedFile(f"an experiment of {counted(trials, 'trial')}", {"trials": trials}, warnings)
