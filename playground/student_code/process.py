"""A user's code runs in a process of its own, with limits on time and memory.

This guards against accidents. It is no sandbox: the code can do all that its user can.
"""

import ast
import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

import psutil

from playground.core.tasks import raise_if_cancelled
from playground.student_code import watchdog
from playground.student_code.code import WAITING, AgentError, Where, is_users
from playground.student_code.source import read_program

T = TypeVar("T")

# Imports make no garbage, so looking for it among them only delays the start.
PROGRAM = "import gc; gc.disable(); from playground.student_code.worker import main; main()"
MEMORY = 2**30  # bytes
IN_A_LOOP = " in this loop"  # ends the message about code that was stopped in a `while`
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # sets keep one order
    "MPLBACKEND": "agg",  # `plt.show()` waits for nobody
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
CONTROLS = dict.fromkeys({*range(32), *range(127, 160)} - {9, 10}, "?")


class PendingCall(NamedTuple):
    """A pickled call that waits for the process, with its time limit."""

    call: bytes
    seconds: float
    future: Future[Any]


class AgentProcess:
    """A process that calls functions in order. Once it has ended, each call fails with why."""

    def __init__(
        self,
        file: str,
        folder: Path | None = None,
        quiet: bool = False,
        roots: Sequence[Path] = (),
        memory: int = MEMORY,
    ) -> None:
        """Start the process in `folder`. It can also import from `roots`.

        What it prints goes to standard error, unless it is `quiet`.
        """
        self._file = file
        self._folder = folder or Path()
        self._quiet = quiet
        self._memory = min(memory, MEMORY)
        self._jobs: SimpleQueue[PendingCall | None] = SimpleQueue()
        self._job: PendingCall | None = None  # in hand
        self._overrun = ""  # the limit that it was stopped for
        self._stacks = tempfile.TemporaryFile()  # noqa: SIM115
        # Not `multiprocessing`, which would run a user's main script again in the new process.
        self._child = subprocess.Popen(
            [sys.executable, "-B", "-P", "-c", PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stacks,
            cwd=folder,
            env=os.environ | ENVIRONMENT | {"PYTHONPATH": _search_path(roots)},
            start_new_session=True,  # which makes it the leader of a process group
        )
        self._watchdog = subprocess.Popen(
            [sys.executable, "-PS", watchdog.__file__, str(self._child.pid), str(self._memory)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": _search_path(())},
            start_new_session=True,  # so that it outlives a signal to this program's group
        )
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, seconds: float, function: Callable[..., T], *arguments: object) -> Future[T]:
        """Queue a call of a function that can be imported, which has `seconds` to return."""
        future: Future[T] = Future()
        # This protocol keeps read-only arrays read-only.
        call = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        self._jobs.put(PendingCall(call, seconds, future))
        return future

    def close(self) -> None:
        """End the process, and every process that it started."""
        self._kill()
        self._jobs.put(None)

    def _kill(self) -> None:
        assert self._watchdog.stdin
        with suppress(OSError, ValueError):  # The watchdog has done its work already.
            self._watchdog.stdin.write(b"\n")
        with suppress(subprocess.TimeoutExpired):
            self._watchdog.wait(5)
        self._child.kill()

    def _serve(self) -> None:
        """Send each job to the process in turn, and pass its answer to the job's future."""
        ended = ""
        try:
            # On Windows, a virtual environment's Python is a child of the one that was started.
            process = psutil.Process(self._receive()[1])
            threading.Thread(target=self._watch, args=(process,), daemon=True).start()
        except (EOFError, psutil.Error):
            ended = self._why_ended()
        while job := self._jobs.get():
            try:
                kind, content = ("error", AgentError(ended)) if ended else self._exchange(job)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                ended = self._why_ended()
                kind, content = "error", AgentError(ended)
            (job.future.set_result if kind == "result" else job.future.set_exception)(content)
        with suppress(OSError), self._stacks, self._watchdog, self._child:  # which closes the pipes
            pass

    def _exchange(self, job: PendingCall) -> tuple[str, Any]:
        assert self._child.stdin
        self._job = job
        self._child.stdin.write(pickle.dumps(job.call))
        self._child.stdin.flush()
        reply = self._receive()
        self._job = None
        return reply

    def _receive(self) -> tuple[str, Any]:
        assert self._child.stdout
        while True:
            kind, content = pickle.load(self._child.stdout)
            if kind == "overrun":
                self._overrun = content
            elif kind != "print":
                return kind, content
            elif not self._quiet:
                print(content.translate(CONTROLS), end="", file=sys.stderr, flush=True)

    def _watch(self, process: psutil.Process) -> None:
        """Stop the process if it goes over the memory limit, or a job over its time limit."""
        job, waited, used_before = None, 0.0, 0.0
        with suppress(psutil.Error):
            while not self._overrun and self._child.poll() is None:
                time.sleep(0.05)
                used, waited = sum(process.cpu_times()[:2]), waited + 0.05
                if job is None or job is not self._job:
                    job, waited, used_before = self._job, 0.0, used
                if process.memory_info().rss > self._memory:
                    self._overrun = _memory_overrun(self._memory)
                elif job and max(used - used_before, waited / WAITING) > job.seconds:
                    self._overrun = f"it ran past the time limit of {job.seconds:g} s"
            if self._overrun:
                self._stop()

    def _stop(self) -> None:
        """Hang up, which makes the process write down where it is, and then kill it."""
        assert self._child.stdin
        with suppress(OSError):
            self._child.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(0.5 if "memory" in self._overrun else 2)
        self._kill()

    def _why_ended(self) -> str:
        """Return why the process has ended, with the user's line if its stack shows one."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(5)
        self._kill()
        code = self._child.wait()
        if self._watchdog.returncode == watchdog.OUT_OF_MEMORY:
            self._overrun = _memory_overrun(self._memory)
        self._stacks.seek(0)
        stacks = self._stacks.read().decode("ascii", "replace")
        crash = re.search(r"(?:Fatal Python error|Windows fatal exception): (.*)", stacks)
        if not (self._overrun or crash):
            return f"{self._file}: it ended its own process, with exit code {code}"
        message = f"it crashed Python: {crash[1].strip()}" if crash else ""
        message = f"{self._overrun}, and was stopped" if self._overrun else message
        frames = _users_frames(stacks)
        loops = (loop for frame in frames if (loop := _while_around(frame, self._folder)))
        if self._overrun and (loop := next(loops, None)):
            frames, message = [loop], message + IN_A_LOOP
        if self._overrun and any(map(is_users, re.findall(r'File "(.*)".* in <module>', stacks))):
            message += '; put what trains the agent under `if __name__ == "__main__":`'
        return str(frames[0].error(message, self._folder)) if frames else f"{self._file}: {message}"


def result_of(future: Future[T]) -> T:
    """Wait for a result, in such a way that a task can still be cancelled."""
    while not future.done() and not wait([future], 0.05).done:
        raise_if_cancelled()
    return future.result()


def _memory_overrun(limit: int) -> str:
    return f"it used over {limit / 2**30:.2g} GB of memory"


def _search_path(roots: Sequence[Path]) -> str:
    return os.pathsep.join(str(entry.absolute()) for entry in (*map(Path, sys.path), *roots))


def _users_frames(stacks: str) -> list[Where]:
    """Return the user's lines in the last stack that has any, innermost first."""
    for stack in reversed(re.split(r"\(most recent call first\)", stacks)):
        found = re.findall(r'File "(.*)", line (\d+)', stack)
        frames = [Where(_unescaped(file), int(line)) for file, line in found]
        if own := [frame for frame in frames if is_users(frame.file)]:
            return own
    return []


def _unescaped(file: str) -> str:
    escape = r"\\(x[89a-f][0-9a-f]|u[0-9a-f]{4}|U[0-9a-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[1][1:], 16)), file)


def _while_around(frame: Where, folder: Path) -> Where | None:
    """Return the innermost `while` around a line, which does not depend on when it stopped."""
    path = folder / frame.file.partition(", cell ")[0]
    try:
        statements = read_program(path).statements
    except AgentError:  # The file has changed since.
        return None
    cell = [each.node for each in statements if each.file == str(folder / frame.file)]
    nodes = (node for statement in cell for node in ast.walk(statement))
    loops = (node for node in nodes if isinstance(node, ast.While))
    lines = [loop.lineno for loop in loops if loop.lineno <= frame.line <= (loop.end_lineno or 0)]
    return Where(frame.file, max(lines)) if lines else None
