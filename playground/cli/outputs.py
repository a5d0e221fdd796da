"""The files that a command is to write, checked before any long work."""

from argparse import Namespace

from playground.cli.terminal import say
from playground.core.errors import PlaygroundError
from playground.files.outputs import CURVES, Q_TABLE, SAVED_RUN, Kind, check_output, identity

RUN_OUTPUTS = {"save": SAVED_RUN, "curves": CURVES, "q_table": Q_TABLE}  # by their flags


def say_written(args: Namespace, *names: str) -> None:
    for name in names:
        if file := getattr(args, name):
            say(f"Wrote {file}")


def check_outputs(args: Namespace, kinds: dict[str, Kind]) -> None:
    """Raise an error unless each file can be written, and no two of them are the same."""
    taken = set()
    for name, kind in kinds.items():
        if file := getattr(args, name):
            check_output(file, kind)
            if identity(file) in taken:
                raise PlaygroundError(f"{file}: this command already uses it; name another file")
            taken.add(identity(file))
