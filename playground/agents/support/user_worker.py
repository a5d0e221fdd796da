"""The process that a user's code runs in: it calls what it is sent, and sends back the result."""

import faulthandler
import io
import os
import pickle
import random
import signal
import sys
import threading
import time
from queue import SimpleQueue
from typing import Any, BinaryIO

from numpy.random import bit_generator

from playground.errors import PlaygroundError

FLOOD = 20_000_000  # characters in one call
SHOWN = 10_000  # of them


class Channel(io.TextIOBase):
    """The way back to the parent. It is also the file that the user's code prints to."""

    encoding = "utf-8"
    printed = 0  # characters, in the call under way

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()

    def send(self, kind: str, content: object) -> None:
        with self._lock:
            self._pipe.write(pickle.dumps((kind, content)))
            self._pipe.flush()

    def write(self, text: str) -> int:
        room = SHOWN - Channel.printed
        Channel.printed += len(text)
        if room > 0:
            self.send("print", text if len(text) < room else f"{text[:room]}\n[and more]\n")
        if Channel.printed > FLOOD:
            raise OSError(f"it printed over {FLOOD:,} characters, and was stopped")
        return len(text)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The three streams move out of reach of the user's code, and `input()` finds nothing to read.
    requests = os.fdopen(os.dup(0), "rb")
    channel, stacks = Channel(os.fdopen(os.dup(1), "wb")), os.dup(2)
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.stdout = sys.stderr = channel
    faulthandler.enable(stacks)
    _seed_new_generators()
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls, stacks), daemon=True).start()
    threading.Thread(target=_report_if_stuck, args=(stacks,), daemon=True).start()
    channel.send("result", os.getpid())
    while True:
        function, arguments = pickle.loads(calls.get())
        Channel.printed = 0
        try:
            channel.send("result", function(*arguments))
        except PlaygroundError as error:
            channel.send("error", error)


def _listen(requests: BinaryIO, calls: SimpleQueue[bytes], stacks: int) -> None:
    """Until the parent hangs up or dies. Then it writes down where the user's code is."""
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        faulthandler.dump_traceback(stacks)
        os._exit(0)


def _report_if_stuck(stacks: int) -> None:
    """One long call into C, as for `9 ** 9 ** 9`, stops all threads but for this timer's."""
    while True:
        faulthandler.dump_traceback_later(1, file=stacks)
        time.sleep(0.2)


def _seed_new_generators() -> None:
    """`default_rng()` and `Random()` take their seeds from `random`, so that they repeat too."""
    seed = random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(128) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign]
    bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
