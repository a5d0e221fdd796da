"""The process that a user's code runs in calls what it is sent, and sends back the result."""

import faulthandler
import gc
import io
import os
import pickle
import random
import signal
import sys
import threading
import time
from functools import partial
from queue import SimpleQueue
from typing import Any, BinaryIO

from numpy.random import bit_generator

from playground.core.errors import PlaygroundError

FLOOD = 20_000_000  # bytes in one call
SHOWN = 10_000  # of them


class Channel(io.BufferedIOBase):
    """The pipe back to the parent, which is also the file that the user's code prints to."""

    name = "<stderr>"
    printed = 0  # bytes, in the call under way

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()

    def send(self, kind: str, content: object) -> None:
        """Send the parent one message: a result, an error, printed text or an overrun limit."""
        with self._lock:
            self._pipe.write(pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL))
            self._pipe.flush()

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Do nothing, so that the channel stays open for the next call."""

    def write(self, data: Any) -> int:
        room = SHOWN - Channel.printed
        Channel.printed += len(data)
        if room > 0:
            text = bytes(data[:room]).decode("utf-8", "replace")
            self.send("print", text if len(data) < room else f"{text}\n[and more]\n")
        if Channel.printed > FLOOD:
            self.send("overrun", f"it printed over {FLOOD // 10**6} MB")
            threading.Event().wait()  # to be stopped
        return len(data)


def main() -> None:
    """Serve the parent's calls until it hangs up."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The three streams move out of reach of the user's code, and `input()` finds nothing to read.
    requests = os.fdopen(os.dup(0), "rb")
    replies, stacks = os.dup(1), os.dup(2)
    channel = Channel(os.fdopen(replies, "wb"))
    _disconnect(0, 1, 2)
    if sys.platform != "win32":  # The parent would wait for as long as a fork kept its pipes open.
        os.register_at_fork(after_in_child=partial(_disconnect, requests.fileno(), replies, stacks))
    sys.stdout = sys.stderr = io.TextIOWrapper(
        channel, "utf-8", "replace", "\n", write_through=True
    )
    faulthandler.enable(stacks)
    _seed_new_generators()
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls, stacks), daemon=True).start()
    threading.Thread(target=_report_if_stuck, args=(stacks,), daemon=True).start()
    channel.send("result", os.getpid())
    while True:
        function, arguments = pickle.loads(calls.get())
        if not gc.isenabled():  # The first call has now imported all that the others need.
            gc.freeze()
            gc.enable()
        Channel.printed = 0
        try:
            channel.send("result", function(*arguments))
        except PlaygroundError as error:
            channel.send("error", error)


def _disconnect(*descriptors: int) -> None:
    """Point the file descriptors at the null device."""
    with open(os.devnull, "r+b", buffering=0) as null:  # noqa: PTH123
        for descriptor in descriptors:
            os.dup2(null.fileno(), descriptor)


def _listen(requests: BinaryIO, calls: SimpleQueue[bytes], stacks: int) -> None:
    """Queue calls until the parent hangs up or dies, then write down the stack and end."""
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        faulthandler.dump_traceback(stacks)
        # This is imported only now, since psutil would add a tenth to the time that a start takes.
        from playground.student_code.watchdog import ProcessTree

        ProcessTree(os.getpid()).kill()


def _report_if_stuck(stacks: int) -> None:
    """Have the stack written down if one long call into C, as `9**9**9`, stops all threads."""
    while True:
        faulthandler.dump_traceback_later(1, file=stacks)
        time.sleep(0.2)


def _seed_new_generators() -> None:
    """Make `default_rng()` and `Random()` take their seeds from `random`, so that they repeat."""
    seed = random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(128) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign]
    bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
