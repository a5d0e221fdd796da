"""The commands `open` and `lesson`, which report a mistake before any window appears."""

from argparse import Namespace

from playground.cli.flags import Parser
from playground.cli.inputs import VIEW, add_run_flags, setup_of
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
    from playground.ui.state.recent import RecentRuns
    from playground.ui.state.workspace import Workspace

    values = (getattr(args, flag[2:].replace("-", "_")) for flag in args.flags)
    named = args.level or any(value is not None and value is not False for value in values)
    open_window(Workspace.open(setup_of(args, agent=None), RecentRuns()) if named else None)


def open_lesson(args: Namespace) -> None:
    from playground.ui.app import open_window

    open_window(read_lesson(find_lesson(args.lesson)))
