"""The script that ends an agent's process together with every process that the agent started.

It runs as a process of its own, so it still works when the program has been killed and the agent
is stuck in a call that never returns. To start quickly, it imports nothing of this package.
"""

import os
import signal
import sys
import threading
from contextlib import suppress

import psutil

INTERVAL = 0.2  # seconds between two looks at the processes
OUT_OF_MEMORY = 3  # the script's exit code when the processes together used too much


class ProcessTree:
    """A process and its descendants, including those whose parents have ended since."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._root: psutil.Process | None = None
        self._descendants: set[psutil.Process] = set()
        with suppress(psutil.Error):
            self._root = psutil.Process(pid)

    def is_running(self) -> bool:
        """Return whether the first process is still there."""
        return self._root is not None and self._root.is_running()

    def refresh(self) -> None:
        """Note the descendants that have started, and forget those that have ended."""
        found: set[psutil.Process] = set()
        for process in filter(None, (self._root, *self._descendants)):
            if process not in found and process.is_running():
                with suppress(psutil.Error):
                    found |= {process, *process.children(recursive=True)}
        self._descendants = found - {self._root}

    def descendants_memory(self) -> int:
        """Return the bytes that the descendants use, without the pages that they share."""
        total = 0
        for process in self._descendants:
            with suppress(psutil.Error, OSError):  # Neither may end the watch.
                forks = sys.platform != "win32"  # Only forks share much.
                total += process.memory_full_info().uss if forks else process.memory_info().rss
        return total

    def kill(self) -> None:
        """Kill them all. The first process goes last, so it can call this itself."""
        self.refresh()
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":  # The process group also has the orphans that were never seen.
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
        if self._root:
            with suppress(psutil.Error):
                self._root.kill()


def watch(pid: int, memory: int) -> int:
    """Kill the tree once its first process ends, or standard input gets a byte or closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tree, too_large = ProcessTree(pid), False
    order = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    order.start()
    while order.is_alive() and tree.is_running() and not too_large:
        tree.refresh()
        too_large = tree.descendants_memory() > memory
        order.join(INTERVAL)
    tree.kill()
    return OUT_OF_MEMORY if too_large else 0


if __name__ == "__main__":
    os._exit(watch(int(sys.argv[1]), int(sys.argv[2])))
