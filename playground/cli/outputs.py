"""The files that a command is to write, checked before any long work."""

import os
import stat
import tempfile
from argparse import Namespace
from pathlib import Path

from playground.cli.terminal import say
from playground.errors import PlaygroundError
from playground.files import is_file, typed_path


def say_written(args: Namespace, *names: str) -> None:
    for name in names:
        if file := getattr(args, name):
            say(f"Wrote {file}")


def check_outputs(args: Namespace, *names: str) -> None:
    """Each can be written, and would overwrite neither another nor a file that is being read."""
    read = typed_path(args.level or ""), typed_path((args.agent or "").rpartition(":")[0])
    taken = {os.path.realpath(path) for path in read if is_file(path)}
    resumed = args.resume and os.path.realpath(args.resume)
    for name in names:
        if file := getattr(args, name):
            check_writable(file)
            real = os.path.realpath(file)
            if real in taken or (real == resumed and name != "save"):
                raise PlaygroundError(f"{file}: this command already uses it; name another file")
            taken.add(real)


def check_writable(file: Path) -> None:
    target = Path(os.path.realpath(file))
    try:
        if _exists(target) and not stat.S_ISREG(target.stat().st_mode):
            raise PlaygroundError(f"{file}: is a folder, pipe or device; name a file")
        if _exists(target) and not os.access(target, os.W_OK):
            raise PlaygroundError(f"{file}: cannot be written: the file is read-only")
        tempfile.TemporaryFile(dir=next(filter(_exists, target.parents))).close()
    except OSError as error:
        raise PlaygroundError(f"{file}: cannot be written: {error.strerror}") from error


def _exists(file: Path) -> bool:
    """Raises if the name is one that no file could have."""
    try:
        file.lstat()
    except FileNotFoundError:
        return False
    return True
