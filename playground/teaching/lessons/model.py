"""The keys of a lesson file. `staging` checks them against the simulation."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from playground.core.wording import capitalised
from playground.files.fields import AnyCase, Many, Misfit, Number, Pairs, Section, Text, Whole
from playground.levels.model import OneOrMore
from playground.simulation.setup import AgentEntry, Change, Tab

VERSION = 1
MOST_STEPS = 200  # of a lesson
LONGEST_RUN = 20_000_000  # steps of a simulation
LONGEST_TEXT = 1200  # characters
MOST_CHOICES = 6  # that the guide has room for

Words = Annotated[Text, Field(max_length=LONGEST_TEXT)]
Count = Annotated[Whole, Field(ge=0, le=LONGEST_RUN)]
Names = Annotated[Many[Text], OneOrMore, Field(max_length=1000)]
Conditions = Pairs[Text, Names]  # by figure
Yes = Annotated[bool, AnyCase]


class Opening(Section):
    """A description of a new screen, from which its Setup is made."""

    level: Any = None  # a name, a file beside the lesson, or the level itself
    screen: Annotated[Tab, AnyCase] | None = None
    agent: Annotated[Text, AnyCase] | None = None
    agents: Many[AgentEntry] = ()
    settings: Pairs[Text, Text] = Field(default_factory=dict)
    rules: Pairs[Text, Text] = Field(default_factory=dict)
    changes: Many[Change] = ()
    step: Count = 0

    @model_validator(mode="after")
    def _agents_are_named(self) -> "Opening":
        for place, entry in enumerate(self.agents):
            if not entry.agent:
                raise Misfit("is missing; add it", "agents", place, "agent")
            if entry.label:
                raise Misfit("is for experiments; remove it", "agents", place, "label")
        return self


class RunLength(Section):
    """The length of a run in a lesson. With none of the three counts, it runs to convergence."""

    steps: Count | None = None
    episodes: Count | None = None
    sweeps: Count | None = None


def _run(typed: Any) -> Any:
    if isinstance(typed, str) and typed.strip().lower() != "converge":
        raise ValueError("must be `converge`, or such as {steps: 5}, {episodes: 5} or {sweeps: 5}")
    return {} if isinstance(typed, str) else typed


Running = Annotated[RunLength, BeforeValidator(_run)]


class Actions(Section):
    """The things that are done to a screen, in this order."""

    rules: Pairs[Text, Text] = Field(default_factory=dict)
    grid: Any = None  # new rows for the level
    set: Pairs[Text, Text] = Field(default_factory=dict)
    draw: Any = None  # a policy, as a level has it
    improve: Annotated[Whole, Field(ge=0, le=100)] = 0
    moves: Names = ()
    run: Running | None = None


class Choice(Section):
    """A choice is one of the answers that a question offers."""

    text: Words
    right: Yes = False
    holds: Conditions = Field(default_factory=dict)
    general: Conditions = Field(default_factory=dict)
    reply: Words = ""


PARTS_TO_HIDE = ("values", "arrows", "verdict", "chart", "update", "limits", "sums")
Parts = Annotated[Many[Annotated[Text, AnyCase]], OneOrMore]  # some of those, or of a picture's


class Ask(Section):
    """A question. It has `choices`, or else one of the next five keys names its figure."""

    text: Words
    number: Text | None = None
    cell: Text | None = None
    action: Text | None = None
    route: Text | None = None
    curve: Text | None = None
    choices: Annotated[
        Many[
            Annotated[Choice, BeforeValidator(lambda c: {"text": c} if isinstance(c, str) else c)]
        ],
        Field(max_length=MOST_CHOICES),
    ] = ()
    then: Actions | None = None  # what happens once it is answered, and before the figure is read
    within: Annotated[Number, Field(ge=0)] = 0
    calculation: Yes | None = None  # a wrong number gets another try, and does not run
    range: Annotated[Many[Number], Field(max_length=2)] = ()  # of a curve's vertical axis
    across: Pairs[Text, Names] = Field(default_factory=dict)  # a setting that a curve is drawn over
    label: Annotated[Text, Field(max_length=60)] = ""  # of a curve
    hide: Parts = ()
    hint: Words = ""
    replies: Pairs[Text, Words] = Field(default_factory=dict)  # by wrong answer
    explain: Words = ""
    holds: Conditions = Field(default_factory=dict)
    general: Conditions = Field(default_factory=dict)

    @model_validator(mode="after")
    def _one_kind(self) -> "Ask":
        kinds = self.number, self.cell, self.action, self.route, self.curve, self.choices
        if sum(map(bool, kinds)) != 1:
            raise ValueError("needs just one of number, cell, action, route, curve and choices")
        if self.curve and not (len(self.range) == 2 and self.range[0] < self.range[1]):
            raise Misfit("needs `range`, from low to high, such as [0, 100]", "curve")
        if self.curve and not (self.across or (self.then and self.then.run)):
            raise Misfit("needs `across`, or `then` with a `run`", "curve")
        if len(self.across) > 1 or any(not 2 <= len(v) <= 12 for v in self.across.values()):
            raise Misfit("takes one setting, with 2 to 12 values", "across")
        if self.choices and sum(choice.right for choice in self.choices) != 1:
            raise Misfit("need just one with `right: true`", "choices")
        return self


class TaskSolution(Actions):
    """A solution is a set of actions that meets a task."""

    agent: Annotated[Text, AnyCase] | None = None  # who plays a challenge's games, with `set`


class TaskReply(Section):
    """A reply to a try that fails in a foreseen way."""

    when: Annotated[Conditions, Field(min_length=1)]
    say: Words


class Score(Section):
    """A challenge's score, which is the mean of a figure over fresh runs, and the par for it."""

    figure: Text
    better: Annotated[Literal["higher", "lower"], AnyCase]
    par: Number
    label: Annotated[Text, Field(max_length=60)] = ""
    seeds: Annotated[Whole, Field(ge=1, le=100)] = 5
    run: Running | None = None
    stop: Conditions = Field(default_factory=dict)  # that end a run early
    agent: Annotated[Text, AnyCase] | None = None  # who runs in a level that was edited
    settings: Pairs[Text, Text] = Field(default_factory=dict)
    paint: Text = "#."  # the tiles that may be put in place of each other
    changes: Annotated[Whole, Field(ge=1)] | None = None  # the most settings and rules to change

    @property
    def aim(self) -> str:
        """The score's name and its direction, as in "Error: lower is better"."""
        name = self.label or capitalised(self.figure.partition("(")[0].strip())
        return f"{name}: {self.better} is better"

    def is_better(self, score: float, than: float) -> bool:
        """Return whether one score beats another."""
        return score > than + 1e-9 if self.better == "higher" else score < than - 1e-9

    def meets_par(self, score: float) -> bool:
        """Return whether a score is par or better."""
        return not self.is_better(self.par, score)


class LessonTask(Section):
    """A task that the student works at until its conditions hold, or its score meets par."""

    text: Words
    until: Conditions = Field(default_factory=dict)
    score: Score | None = None
    solution: TaskSolution
    replies: Annotated[Many[TaskReply], Field(max_length=20)] = ()
    hide: Parts = ()  # until it is met
    hint: Words = ""
    explain: Words = ""
    general: Conditions = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_an_aim(self) -> "LessonTask":
        if not (self.until or self.score):
            raise ValueError("needs `until`, or a `score`")
        if self.solution.agent and not self.score:
            raise Misfit("is for a task that has a `score`", "solution", "agent")
        return self


class Highlight(Section):
    """A state, action or control that a step points at."""

    state: Text | None = None
    action: Text | None = None
    control: Text | None = None


class LessonStep(Actions):
    """A lesson's step can open a level, act in it, say something and ask a question."""

    title: Annotated[Text, Field(max_length=80)] = ""
    say: Words = ""
    formula: Words = ""  # in LaTeX
    open: Opening | None = None
    terms: Names = ()  # that are new, and shown in bold
    picture: Annotated[Text, AnyCase] | None = None
    view: Text = ""
    chart: Text = ""
    point: Annotated[
        Many[Highlight],
        BeforeValidator(lambda typed: [typed] if isinstance(typed, dict) else typed),
    ] = ()
    hide: Parts = ()
    controls: Names = ()
    holds: Conditions = Field(default_factory=dict)
    general: Conditions = Field(default_factory=dict)  # that hold for nearly every seed
    ask: Ask | None = None
    task: LessonTask | None = None

    @model_validator(mode="after")
    def _one_thing(self) -> "LessonStep":
        if self.ask and self.task:
            raise Misfit("goes in a step of its own, without `ask`", "task")
        if self.picture and (self.open or self.point or (self.task and self.task.score)):
            raise Misfit("takes the screen's place; leave out open, point and score", "picture")
        return self


def _few_enough(typed: Any) -> Any:
    if isinstance(typed, list) and len(typed) > MOST_STEPS:
        raise ValueError(f"has {len(typed):,} entries; the limit is {MOST_STEPS}")
    return typed


class LessonFile(Section):
    """A whole lesson, as its file has it."""

    version: Annotated[Whole, Field(ge=1, le=VERSION)] = VERSION
    title: Annotated[Text, Field(max_length=200)] = ""
    description: Words = ""
    steps: Annotated[Many[LessonStep], BeforeValidator(_few_enough), Field(min_length=1)]
