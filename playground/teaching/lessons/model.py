"""The keys of a lesson file. `staging` checks them against the simulation."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from playground.files.fields import AnyCase, Many, Misfit, Number, Pairs, Section, Text, Whole
from playground.levels.model import OneOrMore
from playground.simulation.setup import AgentEntry, Change, Screen

VERSION = 1
MOST_STEPS = 200  # of a lesson
LONGEST_RUN = 20_000_000  # steps of a simulation
LONGEST_TEXT = 1200  # characters

Words = Annotated[Text, Field(max_length=LONGEST_TEXT)]
Count = Annotated[Whole, Field(ge=0, le=LONGEST_RUN)]
Names = Annotated[Many[Text], OneOrMore, Field(max_length=1000)]
Conditions = Pairs[Text, Names]  # by figure
Yes = Annotated[bool, AnyCase]


class Opening(Section):
    """A Setup, as people write it."""

    level: Any = None  # a name, a file beside the lesson, or the level itself
    screen: Annotated[Screen, AnyCase] | None = None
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


class Actions(Section):
    """The things that are done to a screen, in this order."""

    rules: Pairs[Text, Text] = Field(default_factory=dict)
    set: Pairs[Text, Text] = Field(default_factory=dict)
    draw: Any = None  # a policy, as a level has it
    improve: Annotated[Whole, Field(ge=0, le=100)] = 0
    moves: Names = ()
    run: Annotated[RunLength, BeforeValidator(_run)] | None = None


class Choice(Section):
    """A choice is one of the answers that a question offers."""

    text: Words
    right: Yes = False
    holds: Conditions = Field(default_factory=dict)
    reply: Words = ""


Part = Annotated[
    Literal["values", "arrows", "verdict", "chart", "update", "limits", "sums"], AnyCase
]


class Ask(Section):
    """A question. It has `choices`, or `number`, `cell` or `action` names its answer's figure."""

    text: Words
    number: Text | None = None
    cell: Text | None = None
    action: Text | None = None
    choices: Annotated[
        Many[
            Annotated[Choice, BeforeValidator(lambda c: {"text": c} if isinstance(c, str) else c)]
        ],
        Field(max_length=6),
    ] = ()
    then: Actions | None = None  # what happens once it is answered, and before the figure is read
    within: Annotated[Number, Field(ge=0)] = 0
    hide: Annotated[Many[Part], OneOrMore] = ()
    hint: Words = ""
    replies: Pairs[Text, Words] = Field(default_factory=dict)  # by wrong answer
    explain: Words = ""
    holds: Conditions = Field(default_factory=dict)

    @model_validator(mode="after")
    def _one_kind(self) -> "Ask":
        if sum(map(bool, (self.number, self.cell, self.action, self.choices))) != 1:
            raise ValueError("needs just one of number, cell, action and choices")
        if self.choices and sum(choice.right for choice in self.choices) != 1:
            raise Misfit("need just one with `right: true`", "choices")
        return self


class LessonTask(Section):
    """A task that the student works at until its conditions hold."""

    text: Words
    until: Annotated[Conditions, Field(min_length=1)]
    solution: Actions
    hint: Words = ""
    explain: Words = ""


class Highlight(Section):
    """A state, action or control that a step points at."""

    state: Text | None = None
    action: Text | None = None
    control: Text | None = None


class LessonStep(Actions):
    """A lesson's step can open a level, act in it, say something and ask a question."""

    title: Annotated[Text, Field(max_length=80)] = ""
    say: Words = ""
    open: Opening | None = None
    picture: Annotated[Literal["table-sizes", "convergence"], AnyCase] | None = None
    view: Text = ""
    point: Annotated[
        Many[Highlight],
        BeforeValidator(lambda typed: [typed] if isinstance(typed, dict) else typed),
    ] = ()
    hide: Annotated[Many[Part], OneOrMore] = ()
    controls: Names = ()
    holds: Conditions = Field(default_factory=dict)
    ask: Ask | None = None
    task: LessonTask | None = None

    @model_validator(mode="after")
    def _one_thing(self) -> "LessonStep":
        if self.ask and self.task:
            raise Misfit("goes in a step of its own, without `ask`", "task")
        if self.picture and (self.open or self.task or self.controls or self.point):
            raise Misfit(
                "takes the screen's place; leave out open, task, controls and point", "picture"
            )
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
