"""The services that every screen and dialog has: controls, dialogs, notices and tasks."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.tasks import Task, TaskGroup
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.files.paths import user_folder
from playground.presenters.roles import Role
from playground.ui.kit.commands import Action, Command, command_group
from playground.ui.kit.gui import Gui
from playground.ui.kit.notices import Notices
from playground.ui.kit.paint_cache import PaintCache
from playground.ui.kit.widgets import button, progress_bar

T = TypeVar("T")


class Host:
    """The part of the window that screens talk to, to show dialogs, report errors and run tasks."""

    def __init__(self, gui: Gui, notices: Notices) -> None:
        self.gui = gui
        self.notices = notices
        self.paints = PaintCache()
        self.overlays: list[Overlay] = []
        self.tasks = TaskGroup(self.report)
        self.errors: list[Exception] = []  # the latest that were reported
        self.faults: list[str] = []  # the traceback of each error that is this program's fault
        self.folder = Path.cwd()  # where file dialogs open
        self.clock = 0.0  # seconds
        self.held_command = ""  # the name of the command whose key is down
        self.motion = True  # whether things may be animated
        self.spare_seconds = 0.005  # that a frame can spend on other work than drawing
        self.flat_out = False  # such work wants all the time there is, so no frame waits

    def report(self, error: Exception) -> None:
        """Show an error to the user, and log it if it is this program's fault."""
        self.errors = [*self.errors[-20:], error]
        if isinstance(error, PlaygroundError):
            self.notices.say(str(error), bad=True)
        else:
            self._log(error)
            self.notices.say(f"That failed through a fault in this program: {error!r}", bad=True)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Report any error of the block and go on, so that the window and its work outlive it."""
        try:
            yield
        except Exception as error:
            self.report(error)

    def _log(self, error: Exception) -> None:
        """Write a traceback to the terminal and to the log, once, though every frame may fail."""
        text = "".join(traceback.format_exception(error))
        if text in self.faults:
            return
        self.faults.append(text)
        print(text, end="", file=sys.stderr)
        log = user_folder("logs") / "errors.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{text}\n")

    def show(self, overlay: "Overlay") -> None:
        """Lay an overlay over the screen, in the place of any that has the same title."""
        for other in [other for other in self.overlays if other.title == overlay.title]:
            other.dismiss()
        self.overlays.append(overlay)
        overlay.focus_before = self.gui.focus
        self.gui.focus, self.gui.held = "", None

    def wait_for(
        self, title: str, work: Callable[[], T], then: Callable[[T], object], lasting: bool = False
    ) -> None:
        """Do work on a thread, behind a progress bar if it is slow, and then use its result."""
        waiting = Waiting(self, title, lasting)
        waiting.task = self.tasks.start(work, lambda result: waiting.dismiss(lambda: then(result)))
        waiting.task.join(0.02)
        if waiting.task.done:
            self.tasks.poll()
        else:
            self.show(waiting)


class Overlay:
    """A dialog or a menu, which lies over the screen and takes all input."""

    dims = True
    lasting = False  # it stays when the screen changes
    focus_before = ""
    escape: Action | None = None  # what Esc does, besides closing it

    def __init__(self, host: Host, title: str) -> None:
        self.host = host
        self.gui = host.gui
        self.title = title

    def commands(self) -> list[Command]:
        def move(key: int) -> None:
            self.gui.move_focus(1 if key % 2 else -1)

        arrows = command_group("Focus", ("Up", "Down", "Left", "Right"), "", "", move)
        return [Command("Dismiss", lambda: self.dismiss(self.escape), ("Esc",)), *arrows]

    def update(self, seconds: float) -> bool:
        """Advance by some seconds, and return whether anything is moving."""
        return False

    def draw(self, rect: Rect) -> None:
        raise NotImplementedError

    def dismiss(self, then: Action | None = None) -> None:
        """Close the overlay, give the focus back, and call `then`."""
        if self in self.host.overlays:
            self.host.overlays.remove(self)
            self.gui.focus = self.focus_before
        if then:
            then()

    def frame(self, rect: Rect, size: tuple[int, int]) -> Rect:
        """Draw a titled panel in the middle of the screen, and return the room inside it."""
        canvas, frame = self.gui.canvas, Rect(0, 0, *map(min, size, rect.size))
        frame.center = rect.center
        canvas.box(frame.inflate(2, 2), Role.HOVER, sizes.RADIUS + 1)
        inner = canvas.panel(frame).inflate(-12, -14)
        line = cut(inner, "top", 22, 10)
        canvas.text(self.title, line.midleft, sizes.LARGE, bold=True, width=line.width)
        return inner


class Waiting(Overlay):
    """An overlay that blocks input while a task runs. It is seen only if the task is slow."""

    task: Task[Any]

    def __init__(self, host: Host, title: str, lasting: bool) -> None:
        super().__init__(host, title)
        self.lasting = lasting
        self.dims = False
        self._age = 0.0

    def update(self, seconds: float) -> bool:
        self._age += seconds
        self.dims = self._age > 0.3
        if not self.host.tasks.holds(self.task):
            self.dismiss()
        return True

    def draw(self, rect: Rect) -> None:
        if self.dims:
            inner = self.frame(rect, (420, 136))
            share = self.task.progress or self._age / (self._age + 3)
            progress_bar(self.gui, cut(inner, "top", 6), share)
            button(self.gui, cut(cut(inner, "bottom", 32), "right", 90), "Cancel", self.dismiss)

    def dismiss(self, then: Action | None = None) -> None:
        self.task.cancel()
        super().dismiss(then)
