"""The plain data that views paint."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from playground.agents.agent import Mark, Uncertainty
from playground.agents.pseudocode import Line, Phase
from playground.agents.records import NONE, Transition
from playground.core.arrays import Bools, Floats, Ints, Observation, Point, highest
from playground.presenters.diagrams import LearnedMap, NetworkDiagram
from playground.presenters.roles import SERIES, Role
from playground.presenters.scales import Scale

Spans: TypeAlias = Sequence[tuple[str, Role]]  # one line of text in several colours
Rows: TypeAlias = list[tuple[str, Spans]]


BY_HAND = "the action that is picked by hand"
NO_UPDATE_YET = "Each update will appear here, with its numbers."
PROMPT = " Press Run or Step."  # ends a verdict before the first step


class Verdict(NamedTuple):
    """How the agent is doing: a few words, and the sentence that bears them out."""

    headline: str
    reason: str = ""

    def without_prompt(self) -> "Verdict":
        """Return the verdict for a screen on which Run and Step cannot be pressed."""
        return self._replace(reason=self.reason.removesuffix(PROMPT))


class Figure(NamedTuple):
    """A labelled number for a panel, with a tip that explains it."""

    label: str
    value: str
    tip: str = ""


class NumberLine(NamedTuple):
    """A value that moves the share `alpha` of the way from `old` to `target`."""

    old: float
    target: float
    alpha: float


@dataclass
class Card:
    """A card explains one update with a sentence, the rule, and its sums in real numbers."""

    sentence: str
    rule: str = ""  # {braces} mark the value that changes, and <angles> the future
    rows: Rows = field(default_factory=list)
    note: str = ""
    title: str = "This update"
    prompt: str = ""  # what can be done next, said where there is no note
    blanks: Rows = field(default_factory=list)  # the rows before their results are known
    number_line: NumberLine | None = None
    sample: tuple[int, int] | None = None  # which of a batch's samples it shows, and of how many


class Pseudocode(NamedTuple):
    """An algorithm in a few lines, and the phases that its latest step went through."""

    lines: Sequence[Line]
    phases: Phase = Phase.NEVER

    def lit(self, phase: Phase = Phase.UPDATE) -> list[bool]:
        """Return which lines are lit in a phase. Where none belongs to it, the latest before."""
        order = Phase.WAIT, Phase.UPDATE, Phase.READ, Phase.MOVE, Phase.CHOOSE
        reached = order if phase == Phase.UPDATE else order[order.index(phase) :]
        lights = ([each in line.phase & self.phases for line in self.lines] for each in reached)
        return next(filter(any, lights), [False] * len(self.lines))


class Series(NamedTuple):
    """A line, or a set of dots, on a chart."""

    x: Floats
    y: Floats  # NaN where there is nothing to draw
    colour: Role = Role.ACCENT
    label: str = ""
    style: Literal["line", "dense", "thin", "dots", "faint", "points"] = "line"
    band: Floats | None = None  # half the height of a band around it
    dashes: int = 0  # which pattern; 0 is a solid line
    diverged: Sequence[float] = ()  # where to draw a cross
    limit: bool = False  # it shows where learning will end

    def styled(self, place: int) -> "Series":
        """Return this series with the colour and dashes of one line among several."""
        return self._replace(
            colour=SERIES[place % len(SERIES)], dashes=place + place // len(SERIES)
        )


class Guide(NamedTuple):
    """A dashed horizontal line across a chart."""

    y: float
    label: str = ""
    colour: Role = Role.OLD


@dataclass
class Chart:
    """A chart as plain data: its series, its guides and its axes."""

    title: str = ""
    series: Sequence[Series] = ()
    guides: Sequence[Guide] = ()
    x_label: str = ""
    empty: str = ""  # said while there is nothing to draw
    y_scale: Literal["linear", "log", "symlog"] = "linear"
    y_range: tuple[float, float] | None = None
    x_names: Sequence[str] = ()  # for x = 0, 1, 2..., if they are words
    counts: bool = True  # x counts something from 0
    legend: bool = True
    direct_labels: bool = False  # each line has its label on it, in place of a key
    x_scale: Literal["linear", "log"] = "linear"


class Light(NamedTuple):
    """A value that is picked out as on the update card. The action NONE is the whole state."""

    state: int
    action: int
    colour: Role


class Move(NamedTuple):
    """A step that the board shows, and how far its animation has come."""

    step: Transition
    row: int
    progress: float = 1.0  # of its animation


@dataclass(frozen=True)
class Arrows:
    """The best actions by `q`. Any that is not among the `accepted` is marked wrong."""

    q: Floats | Bools
    counts: Ints
    first_tie: bool = False
    accepted: Bools | None = None
    meaning: str = "the greedy action"
    proportional: bool = False  # `q` holds probabilities, and each arrow's length shows its own
    tolerance: float = 0.0  # the relative difference within which values tie

    def at(self, states: Ints) -> tuple[Bools, Bools]:
        """Return which actions of these states have an arrow, and which of those are wrong."""
        available = np.arange(self.q.shape[1]) < self.counts[states, None]
        best = highest(self.q[states], available, self.tolerance)
        if self.first_tie:
            best &= best.cumsum(axis=1) == 1
        if self.accepted is None:
            return best, np.zeros_like(best)
        return best, best & ~self.accepted[states]


class ArmsShown(NamedTuple):
    """What a bandit's board shows of each arm, beside its estimate (`q`) and pulls (`tries`)."""

    meaning: str  # of the estimates
    uncertainty: Uncertainty | None
    rewards: Floats  # arms x their latest rewards, with NaN where there are fewer
    chances: Floats | None = None  # of being pulled next
    baseline: float | None = None
    true_means: Floats | None = None


@dataclass
class Board:
    """What to show on a picture of the world."""

    values: Floats | None = None  # one number per state; NaN shows as a question mark
    q: Floats | None = None  # one per action, shown where there is room
    scale: Scale = field(default_factory=lambda: Scale(-1, 1))
    arrows: Arrows | None = None
    tries: Ints | None = None  # per state and action, if untried ones are to look so
    lights: list[Light] = field(default_factory=list)
    marks: Sequence[Mark] = ()
    boxes: Sequence[tuple[Point, Point]] = ()  # the active features, in the world's coordinates
    agent: tuple[int, Observation] | None = None  # where it stands when there is no `move`
    move: Move | None = None
    trail: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # see `trail_of`
    trail_colour: Role = Role.AGENT
    other_trails: Sequence[Floats] = ()  # drawn faintly
    caption: str = ""  # what the numbers are, if the view's name does not say
    parts: "Sequence[Chart | Board]" = ()  # to draw side by side, in place of this one
    weights: Floats | None = None  # of Baird's example, with
    features: Floats | None = None  # each state's features
    map: LearnedMap | None = None  # beside the world, which then shows no values itself
    network: NetworkDiagram | None = None
    arms: ArmsShown | None = None  # of a bandit
    world_state: Any = None  # as much of it as the world's view needs
    replayed: Sequence[int] = ()  # the actions that a greedy replay has taken from there
    terrain: bool = False  # states have their tiles' colours, and not their values'
    unlabelled: bool = False  # with no numbers on its rows and columns
    flashes: bool = False  # its values are being learned or edited, so those that change flash
    motion: bool = True  # whether a value that changes may flash
    clock: float = 0.0  # seconds, for what moves on its own
    pending: Bools | None = None  # per state: a planner has not worked it out yet
    earlier_values: Sequence[tuple[int, Floats]] = ()  # a planner's, each after so many sweeps
    earlier_policies: Sequence[Ints] = ()  # the last few that policy iteration has improved on
    policy_number: int = 0  # how many policies came before its present one

    @property
    def bare(self) -> bool:
        """Whether the board shows the world alone, as a thumbnail does."""
        return self.values is None and self.agent is None

    def without_card(self) -> "Board":
        """Return the board for a place that has no card, so that its map points to none."""
        return replace(self, map=replace(self.map, sample=None)) if self.map else self

    def lit(self, state: int, action: int = NONE) -> Role | None:
        """Return the colour in which a value is lit, if it is."""
        matches = (light for light in self.lights if light[:2] == (state, action))
        return next((light.colour for light in matches), None)

    def untried(self, states: Ints | slice, per_action: bool) -> Bools | None:
        """Return which actions of these states are untried, or which states' values are."""
        if self.pending is not None:  # these look as untried values do
            return self.pending[states]
        if self.tries is None or self.arrows is None:
            return None
        untried = self.tries[states] == 0
        if per_action:
            return np.asarray(untried)
        exists = np.arange(untried.shape[1]) < self.arrows.counts[states, None]
        q = np.where(exists, self.arrows.q[states], -np.inf)
        return np.asarray((untried | (q < q.max(axis=1, keepdims=True))).all(axis=1))

    def episodes(self) -> tuple[Floats, Floats]:
        """Return the trail of the episode before the latest, and that of the latest."""
        starts = [0, 0, *np.flatnonzero(self.trail[:, 0] == 0).tolist()]
        return self.trail[starts[-2] : starts[-1]], self.trail[starts[-1] :]


class StepStage(NamedTuple):
    """The point that a slow step has reached in its phases."""

    phase: Phase
    progress: float  # within the phase
    numbers: Sequence[tuple[Light, set[str]]]  # the lit values, each as a card may write it


class Moment(NamedTuple):
    """What the screen says of one step. Its parts are painted together, so that they agree."""

    board: Board
    card: Card
    verdict: Verdict
    pseudocode: Pseudocode | None = None
    stage: StepStage | None = None  # while the step is played in phases
