"""`playground`, `open` and `lesson`: a mistake is reported before any window appears.

The window is imported only here, when it is needed, so that the other commands start at once.
"""

from argparse import Namespace

from playground.cli.inputs import setup_of
from playground.teaching.lessons.reader import find_lesson, read_lesson


def gallery(args: Namespace) -> None:
    from playground.ui.app import open_window

    open_window(None)


def open_level(args: Namespace) -> None:
    from playground.ui.app import open_window
    from playground.ui.state.recent import RecentRuns
    from playground.ui.state.workspace import Workspace

    values = (getattr(args, flag[2:].replace("-", "_")) for flag in args.parser.flags)
    named = args.level or any(value is not None and value is not False for value in values)
    open_window(Workspace.open(setup_of(args, agent=None), RecentRuns()) if named else None)


def open_lesson(args: Namespace) -> None:
    from playground.ui.app import open_window

    open_window(read_lesson(find_lesson(args.lesson)))
