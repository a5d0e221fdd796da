"""The commands `open` and `lesson`, which report a mistake before any window appears."""

from argparse import Namespace
from pathlib import Path

from playground.cli.flags import Parser
from playground.cli.inputs import VIEW, add_run_flags, setup_of
from playground.files.paths import is_file
from playground.runs.planned import EVALUATION_SWEEPS, SWEEP
from playground.teaching.lessons.reader import find_lesson, read_lesson


def open_flags(parser: Parser) -> None:
    parser.runs(open_level, json=False)
    parser.flag("--view", VIEW, metavar="NAME")
    add_run_flags(parser, SWEEP, EVALUATION_SWEEPS)


def lesson_flags(parser: Parser) -> None:
    parser.runs(open_lesson, json=False)
    parser.add_argument(
        "lesson", metavar="NAME_OR_FILE", help="or its number; see `playground list`"
    )


def open_level(args: Namespace) -> None:
    from playground.ui.app import open_window
    from playground.ui.state.opening import open_file
    from playground.ui.state.recent import RecentRuns
    from playground.ui.state.workspace import Workspace

    values = (getattr(args, flag[2:].replace("-", "_")) for flag in args.flags)
    has_flags = any(value is not None and value is not False for value in values)
    if args.level and not has_flags and is_file(Path(args.level)):
        open_window(open_file(Path(args.level), RecentRuns()))
    elif args.level or has_flags:
        open_window(Workspace.open(setup_of(args, agent=None), RecentRuns()))
    else:
        open_window(None)


def open_lesson(args: Namespace) -> None:
    from playground.ui.app import open_window

    open_window(read_lesson(find_lesson(args.lesson)))
