"""`playground`, `open` and `lesson`: a mistake is reported before any window appears."""

from argparse import Namespace

from playground.cli.inputs import setup_of
from playground.teaching.lessons.reader import find_lesson, read_lesson
from playground.ui.state.recent import RecentRuns
from playground.ui.state.workspace import Workspace


def gallery(args: Namespace) -> None:
    from playground.ui.app import open_window

    open_window(None)


def open_level(args: Namespace) -> None:
    values = (getattr(args, flag[2:].replace("-", "_")) for flag in args.parser.flags)
    if not args.level and all(value is None or value is False for value in values):
        return gallery(args)
    workspace = Workspace.open(setup_of(args, agent=None), RecentRuns())
    from playground.ui.app import open_window

    return open_window(workspace)


def open_lesson(args: Namespace) -> None:
    lesson = read_lesson(find_lesson(args.lesson))
    from playground.ui.app import open_window

    open_window(lesson)
