"""Rewinds a run, by keeping checkpoints within a byte budget and replaying from the nearest."""

import copy
import math
import time
from bisect import bisect_right
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings

BUDGET = 96 * 2**20  # bytes of checkpoints
RECENT_SPACING = 0.1  # seconds of computing between recent checkpoints


class Replayable(Protocol):
    """The methods that a timeline needs of its run."""

    @property
    def steps(self) -> int: ...
    def advance(self, steps: int, **options: Any) -> None: ...
    def stride_seconds(self, in_frame: bool) -> float: ...
    def tune(self, settings: Settings) -> None: ...
    def knock(self, strength: float) -> None: ...
    def snapshot(self) -> tuple[Any, int]: ...
    def restore(self, state: Any) -> None: ...
    def copy(self, state: Any) -> Self: ...


R = TypeVar("R", bound=Replayable)


class Checkpoint(NamedTuple):
    """A copy of a run's state at one step, and its size in bytes."""

    step: int
    state: Any
    size: int


class Event(NamedTuple):
    """A person's act at one step: a change of settings, and perhaps a knock and the next move."""

    step: int
    settings: Settings
    action: int | None = None
    knock: float = 0.0

    def after(self, earlier: "Event | None") -> "Event":
        """Return this event, with the settings and the knock of an earlier one at the same step."""
        if not earlier:
            return self
        settings, knock = earlier.settings | self.settings, self.knock or earlier.knock
        return self._replace(settings=settings, knock=knock)


class Timeline(Generic[R]):
    """A run with its past. Going forward from an earlier step repeats what happened."""

    def __init__(self, run: R) -> None:
        self.run = run
        self.first = self.last = run.steps
        self.events: list[Event] = []
        self._checkpoints: list[Checkpoint] = []
        # Checkpoints are spaced by computing time, which is what a seek has to spend again.
        self._spacing, self._unsaved = 0.01, 0.0
        # Once they are far apart, two recent ones besides keep a short step back quick.
        self._recent: tuple[Checkpoint, ...] = ()
        self._since_recent = 0.0
        self._stride = 1
        self._spent = 0.0  # seconds, on strides since the last that took a step

    @property
    def checkpoints(self) -> list[Checkpoint]:
        self._ensure_first_checkpoint()
        return self._checkpoints

    @property
    def steered(self) -> bool:
        """Whether the next step is a person's move."""
        return bool((event := self._event()) and event.action is not None)

    @property
    def size(self) -> int:
        """The size in bytes of the checkpoints and the run's own state."""
        return sum(each.size for each in (*self.checkpoints, *self._recent, self.checkpoints[-1]))

    def fork(self, near: int = 0) -> "Timeline[R]":
        """Return a copy, at a checkpoint, that can go through the same past on another thread."""
        twin = copy.copy(self)
        twin.run = self.run.copy(self._nearest(near).state)
        twin.events, twin._checkpoints = list(self.events), list(self.checkpoints)
        twin._apply_event()
        return twin

    def thin(self, budget: int) -> None:
        """Drop every second checkpoint until they fit in so many bytes. The first always stays."""
        while (
            len(self.checkpoints) > 1 and len(self.checkpoints) * self.checkpoints[-1].size > budget
        ):
            del self.checkpoints[1::2]
            self._spacing, self._recent = 2 * self._spacing, ()

    def extend(self, last: int) -> None:
        """Count the steps up to `last` as having happened. They are taken on a seek."""
        self.last = max(self.last, last)

    def schedule(self, event: Event) -> None:
        """Add what was done at a step that is not before the present one, or any earlier event."""
        if event.step < max([self.run.steps, *(each.step for each in self.events[-1:])]):
            raise PlaygroundError("the changes must be in the order of their steps")
        if self.events and self.events[-1].step == event.step:
            earlier = self.events.pop()
            action = earlier.action if event.action is None else event.action
            event = event.after(earlier)._replace(action=action)
        self._ensure_first_checkpoint()  # before anything changes
        self.events.append(event)
        self.extend(event.step)
        self._apply_event()

    def rewind_toward(self, step: int) -> None:
        """Go to the best place from which to advance to `step`."""
        nearest = self._nearest(step)
        if not nearest.step <= self.run.steps <= max(step, self.first):
            self._restore(nearest)

    def tune(self, settings: Settings) -> None:
        """Change settings, which starts a new future."""
        self._branch(settings, None)

    def steer(self, action: int) -> None:
        """Make the next step take this action, which starts a new future."""
        self._branch({}, action)

    def knock(self, strength: float) -> None:
        """Knock the world in the next step, which starts a new future."""
        self._branch({}, None, strength)

    def seek(self, step: int, seconds: float = math.inf, **options: Any) -> None:
        """Go to a step, past or future, or as far toward it as `seconds` and `options` allow."""
        deadline, step = time.perf_counter() + seconds, max(step, self.first)
        self.rewind_toward(step)
        self.advance(step - self.run.steps, deadline - time.perf_counter(), **options)

    def advance(self, steps: int, seconds: float = math.inf, **options: Any) -> None:
        """Go forward through every step on the way, so that `options` can stop it early."""
        goal, deadline = self.run.steps + steps, time.perf_counter() + seconds
        while self.run.steps < goal and self.stride(goal, **options):
            if time.perf_counter() > deadline:
                break

    def stride(self, goal: int, **options: Any) -> bool:
        """Take about a millisecond of steps toward `goal`, and return whether any was taken."""
        before = self.run.steps
        self._ensure_first_checkpoint()
        began = time.perf_counter()
        steps = min(self._stride, goal - before)
        upcoming = bisect_right(self.events, before, key=_step)
        if upcoming < len(self.events):
            steps = min(steps, self.events[upcoming].step - before)
        if (event := self._event()) and event.action is not None:
            steps, options = 1, options | {"action": event.action}
        try:
            self.run.advance(steps, **options)
        finally:
            self.last = max(self.last, self.run.steps)
        taken = self.run.steps - before
        self._spent += time.perf_counter() - began
        if taken:
            spent, self._spent = self._spent, 0.0
            allowed = self.run.stride_seconds(in_frame="tasks" in options)
            if taken == self._stride or spent > allowed:
                self._stride = max(1, min(4 * taken, int(taken * allowed / max(spent, 1e-6))))
            self._save_if_due(spent)
            self._save_recent_if_due(spent)
            self._apply_event()
        return taken > 0

    def _ensure_first_checkpoint(self) -> None:
        """Take the first checkpoint only when needed, since some users' agents cannot be copied."""
        if not self._checkpoints:
            self._checkpoints.append(Checkpoint(self.run.steps, *self.run.snapshot()))

    def _nearest(self, step: int) -> Checkpoint:
        found = self.checkpoints[max(0, bisect_right(self.checkpoints, step, key=_step) - 1)]
        return max([found, *(each for each in self._recent if each.step <= step)], key=_step)

    def _event(self) -> Event | None:
        place = bisect_right(self.events, self.run.steps, key=_step)
        event = self.events[place - 1] if place else None
        return event if event and event.step == self.run.steps else None

    def _apply_event(self) -> None:
        if (event := self._event()) and event.knock:
            self.run.knock(event.knock)
        if event and event.settings:
            self.run.tune(event.settings)
            self._stride = min(self._stride, 500)  # a step may now cost much more

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.run.restore(checkpoint.state)
        self._since_recent = 0.0
        self._stride = min(self._stride, 500)
        self._apply_event()

    def _branch(self, settings: Settings, action: int | None, knock: float = 0.0) -> None:
        now, earlier = self.run.steps, self._event()
        del self.events[bisect_right(self.events, now - 1, key=_step) :]
        del self.checkpoints[bisect_right(self.checkpoints, now, key=_step) :]
        self._recent = tuple(each for each in self._recent if each.step <= now)
        self.events.append(Event(now, settings, action, knock).after(earlier))
        self.last = now
        self._apply_event()

    def _save_if_due(self, spent: float) -> None:
        if self.run.steps > self.checkpoints[-1].step:
            self._unsaved += spent
        if self._unsaved >= self._spacing:
            began = time.perf_counter()
            self.checkpoints.append(Checkpoint(self.run.steps, *self.run.snapshot()))
            # A state that is slow to copy is copied less often.
            self._unsaved = min(0.0, self._spacing - 12 * (time.perf_counter() - began))
            self.thin(BUDGET)

    def _save_recent_if_due(self, spent: float) -> None:
        self._since_recent += spent
        due = min(self._since_recent, self._spacing) > RECENT_SPACING
        if due and self.checkpoints[-1].size <= BUDGET // 16:
            self._recent = (*self._recent[-1:], Checkpoint(self.run.steps, *self.run.snapshot()))
            self._since_recent = 0.0


def _step(item: Checkpoint | Event) -> int:
    return item.step
