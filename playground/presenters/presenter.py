"""What a screen can ask about any algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from playground.agents.pseudocode import SourceFile
from playground.core.arrays import Floats
from playground.files.outputs import Kind
from playground.presenters.data import (
    Arrows,
    Board,
    Card,
    Chart,
    Figure,
    Pseudocode,
    Series,
    Verdict,
)
from playground.presenters.diagrams import MapChoice
from playground.runs.metrics import Metrics, Policies
from playground.runs.replay import Tries
from playground.runs.timeline import Timeline
from playground.solvers.rollout import Rollout


class Export(NamedTuple):
    """A file that can be written. `prepare` copies what it needs, and returns what writes it."""

    title: str
    ending: str  # of its name
    kind: Kind
    prepare: Callable[[], Callable[[Path], object]]


class Presenter(ABC):
    """A source of plain data about one algorithm. Work that it returns runs on a copy."""

    views: Sequence[str]
    view_in_race = ""  # that Compare shows whichever is chosen, if one view holds all the others
    measures: Sequence[str] = ()  # the names of those that it can chart
    map_choice: MapChoice | None = None  # if its boards have a map
    sample = 0  # which sample of a batch its card shows
    policy_kind = "greedy"  # of the policy that its arrows show
    measurable = False  # whether it has policies to hold against the exact answer
    judged_by_tries = False  # whether its verdict is to rest on episodes of its present policy
    quick = True  # whether its policies can be copied within a frame
    slow_board = False  # whether its values take longer than a frame to work out
    inspectable = False  # whether the past of one Q-value can be looked into

    def detached(self) -> "Presenter":
        """Return a presenter of a copy of the run, for a task. A `slow_board` needs one."""
        raise NotImplementedError

    @abstractmethod
    def board(self, view: str, metrics: Metrics) -> Board:
        """Return the board of one of its `views`."""

    @abstractmethod
    def card(self) -> Card:
        """Return the card that works out the latest update."""

    @abstractmethod
    def chart(self, metrics: Metrics) -> Chart:
        """Return the main chart, such as the learning curve."""

    @abstractmethod
    def verdict(self, metrics: Metrics) -> Verdict:
        """Return the words that say how well it has learned so far."""

    def measure_chart(self, name: str) -> Chart:
        """Return the chart of one of its `measures`."""
        raise NotImplementedError

    def pseudocode(self) -> Pseudocode | None:
        """Return the algorithm in a few lines, as its present settings make it."""
        return None

    def source(self) -> list[SourceFile]:
        """Return the files that hold the algorithm's real code."""
        return []

    def figures(self, metrics: Metrics) -> list[Figure]:
        """Return the numbers that Details lists."""
        return []

    def curve(self) -> Series | None:
        """Return the main line of its chart, to set beside those of other runs."""
        return None

    def policies(self) -> Callable[[], Policies]:
        """Return work that finds its policies. It must be `measurable`, in a world with a table."""
        raise NotImplementedError

    def policies_now(self) -> Policies:
        """Return its policies at once, which fits in a frame if it is `quick`."""
        return self.policies()()

    def tries(self) -> Callable[[], Tries]:
        """Return work that plays some episodes of its policy. It must be `judged_by_tries`."""
        raise NotImplementedError

    def arrows(self) -> Arrows | None:
        """Return the present actions of the policy that is judged, unless it is stochastic."""
        return None

    def policy(self) -> Floats | None:
        """Return each action's probability under whoever acts, if that is known."""
        return None

    def derivation(self, timeline: Timeline[Any], state: int) -> Callable[[], Card] | None:
        """Return work that finds the whole backup behind a state's value, if there is one."""
        return None

    def greedy_route(self) -> Callable[[], Rollout] | None:
        """Return work that plays one episode along its arrows, if it has any."""
        return None

    def exports(self) -> list[Export]:
        """Return the files that it can write, other than pictures."""
        return []
