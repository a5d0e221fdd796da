"""The `playground` command."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from playground.cli.terminal import complain
from playground.core.errors import PlaygroundError

BAD_INPUT, CLOSED_PIPE = 2, 141


def main(argv: Sequence[str] | None = None) -> None:
    # Python's own handler would have to wait for the compiler, or for a long sparse solve.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    for stream in sys.stdout, sys.stderr:  # Windows would give a file a code page that has no ε.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(sys.argv[1:] if argv is None else argv)
    except OSError as error:  # a closed pipe, or a full disk behind `> file`
        _drop_output()
        if error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL):
            sys.exit(CLOSED_PIPE)
        complain(error)
        sys.exit(BAD_INPUT)
    except PlaygroundError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    finally:
        signal.signal(signal.SIGINT, handler)


def _drop_output() -> None:
    """Send standard output nowhere, or Python's own flush at exit would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(argv: Sequence[str]) -> None:
    if not argv:
        gc.set_threshold(10**6)  # importing makes many objects, and no garbage
        from playground.ui.app import open_window

        return open_window(None)
    from playground.cli.parser import parse

    try:
        args = parse(argv)
        args.command(args)
    finally:
        print(end="", flush=True)
