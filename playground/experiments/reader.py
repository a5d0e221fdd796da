"""Finds and reads experiment files. `plan` checks them against the level and the agents."""

import itertools
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from playground.core.errors import PlaygroundError
from playground.core.wording import shown, slug, suggestion
from playground.files.fields import CONTROL, AnyCase, Number, Pairs, Section, Text, Whole, whole
from playground.files.paths import bundled, is_file, typed_path, user_folder, write_atomically
from playground.files.source import Source, read_bytes
from playground.levels.library import SUFFIXES, yaml_files
from playground.levels.model import OneOrMore
from playground.runs.settings import EPISODES, RUNS
from playground.simulation.setup import AgentSetup, NameOrEntry

MOST_CHANGES, MOST_PARTS = 20, 12  # the parts of a figure are its charts and boards
MOST_CAPTION = 1000  # characters
ORIGINALLY = "With the original settings: "  # begins the caption of a figure that was changed
BOOK = re.compile(r"(figure|example|exercise)[ -]+(\d{1,2})\.(\d{1,2})")
MOMENT = re.compile(r"(?:(step|episode|sweep|improvement)s? +)?(\S+)")


class Time(NamedTuple):
    """A time in a run: so many steps, rounds or improvements from its start, or else its end."""

    unit: str = "end"  # or step, episode, sweep, improvement, or "" for the run's own rounds
    number: int = 0

    def __str__(self) -> str:
        return "end" if self.unit == "end" else f"{self.unit} {self.number}".strip()


def _time(typed: object) -> Time:
    text = str(typed).strip().lower()
    if text == "end":
        return Time()
    if not (found := MOMENT.fullmatch(text)) or not found[2][0].isdigit():
        forms = "a number, `end`, or such as `step 5`, `episode 5`, `sweep 5` or `improvement 5`"
        raise ValueError(f"must be {forms}, not {shown(typed)}")
    if (count := whole(found[2])) > EPISODES.high:
        raise ValueError(f"must be at most {EPISODES.high:,.0f}, not {shown(typed)}")
    return Time(found[1] or "", count)


def _book(typed: str) -> str:
    if not (found := BOOK.fullmatch(typed.strip().lower())):
        raise ValueError(f"must be such as `figure 2.2` or `example 6.6`, not {shown(typed)}")
    return "{} {}.{}".format(*found.groups())


def _caption(typed: str) -> str:
    if len(typed.removeprefix(ORIGINALLY)) > MOST_CAPTION:
        raise ValueError(f"must be at most {MOST_CAPTION:,} characters long")
    return typed


Length = Annotated[Whole, Field(ge=1, le=EPISODES.high)]
Extra = Annotated[Literal["means", "routes", "exact"], AnyCase]
AxisScale = Annotated[Literal["linear", "log"], AnyCase]
Names = Annotated[tuple[Text, ...], OneOrMore, Field(min_length=1, max_length=16)]
Times = Annotated[tuple[Annotated[Time, PlainValidator(_time)], ...], OneOrMore]
OneOrMapping = BeforeValidator(lambda typed: [typed] if isinstance(typed, dict) else typed)


class LevelChange(Section):
    """Another level or other rules, which every run has once it has taken so many steps."""

    step: Annotated[Whole, Field(ge=1)]
    level: Any = None
    rules: Pairs[Text, Text] = Field(default_factory=dict)


class Entry(AgentSetup):
    """An entry of `agents`, which may sweep settings of its own."""

    sweep: dict[str, Any] = Field(default_factory=dict)


class Panel(Section):
    """The keys that say what to run and how to plot it."""

    level: Any = None  # a name, a file beside the experiment, or the level itself
    lab: Annotated[Text, AnyCase] | None = None
    agents: Annotated[tuple[Annotated[Entry, NameOrEntry], ...], OneOrMore] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)
    episodes: Length = 500
    steps: Length | None = None  # of each run, in place of `episodes`
    until: Text | None = None  # a measure that ends a run early
    changes: Annotated[tuple[LevelChange, ...], Field(max_length=MOST_CHANGES), OneOrMapping] = ()
    runs: Annotated[Whole, Field(ge=1, le=RUNS.high)] = 10
    measure: Names = ("return",)
    points: Annotated[Whole, Field(ge=1, le=100_000)] | None = None  # the most readings of a run
    action: Text | None = None  # whose share is measured

    title: Text = ""
    plot: Annotated[Literal["curves", "sweep", "board", "values"], AnyCase] = "curves"
    early: Length | None = None
    smooth: Length = 1
    at: Annotated[Times, Field(min_length=1, max_length=16)] = (Time(),)
    view: Names = ("",)
    scale: AxisScale = "linear"
    x_scale: AxisScale = "linear"
    range: Annotated[tuple[Number, ...], Field(min_length=2, max_length=2)] | None = None
    guides: Annotated[Pairs[Text, Number], Field(max_length=4)] = Field(default_factory=dict)
    x_label: Text = ""
    y_label: Text = ""
    show: Annotated[tuple[Extra, ...], OneOrMore] = ()


class Design(Panel):
    """The keys of an experiment file. A panel inherits each key that it does not give itself."""

    name: Text = ""
    description: Text = ""
    book: Annotated[Text, AfterValidator(_book)] = ""
    caption: Annotated[Text, AfterValidator(_caption)] = ""
    panels: Annotated[tuple[Panel, ...], Field(max_length=MOST_PARTS), OneOrMapping] = ()
    columns: Annotated[Whole, Field(ge=1, le=MOST_PARTS)] | None = None

    def panel(self, place: int) -> Panel:
        """Return a panel with the keys that it inherits. With no `panels`, the file is the one."""
        if not self.panels:
            return self
        own = self.panels[place]
        keys = {key: getattr(own, key) for key in own.model_fields_set}
        for key, rival in ("level", "lab"), ("lab", "level"), ("episodes", "steps"):
            if key in keys:
                keys.setdefault(rival, None)
        return self.model_copy(update=keys)


@dataclass(frozen=True)
class Experiment:
    """An experiment file that has been read."""

    name: str
    description: str
    path: Path
    design: Design
    source: Source  # to say on which line a fault is

    @property
    def shipped(self) -> bool:
        return self.path.parent == bundled("levels") / "experiments"

    @property
    def stem(self) -> str:
        """The name for files that are made from it: its number, if it is one of the book's."""
        return slug(self.design.book) if self.design.book and self.shipped else self.path.stem

    @property
    def title(self) -> str:
        """The experiment's name, after its number in the book if it has one."""
        return ": ".join(filter(None, (self.design.book.capitalize(), self.name)))


def shipped_experiments() -> list[Path]:
    """Return the files of the experiments that come with the program."""
    return yaml_files(bundled("levels") / "experiments")


def experiment_files() -> list[Path]:
    """Return the shipped experiments, then the user's own."""
    return shipped_experiments() + yaml_files(user_folder("experiments"))


def find_experiment(name_or_path: str) -> Path:
    """Return the file at this path, or else of this name, or else of this number in the book.

    As with levels, the user's own file comes before a shipped one of the same name.
    """
    path, wanted = typed_path(name_or_path), name_or_path.casefold()
    if is_file(path):
        return path
    files = yaml_files(user_folder("experiments")) + shipped_experiments()
    if named := [file for file in files if file.stem.casefold() == wanted]:
        return named[0]
    numbered = {slug(book): file for file in files if (book := book_of(file))}  # shipped ones win
    if slug(wanted) not in numbered:
        names = dict.fromkeys([*(file.stem for file in files), *numbered])
        advice = suggestion(path.stem if path.suffix in SUFFIXES else path.name, names)
        raise PlaygroundError(f"there is no file or experiment {name_or_path!r}; {advice}")
    return numbered[slug(wanted)]


def book_of(path: Path) -> str:
    """Return an experiment's number in the book, or "" if it has none or is broken."""
    try:
        return read_experiment(path).design.book
    except PlaygroundError:
        return ""


def book_order(book: str) -> tuple[int, int, str]:
    """Return the chapter, number and kind of such as `figure 2.2`, by which to sort."""
    found = BOOK.fullmatch(book)
    return (int(found[2]), int(found[3]), found[1]) if found else (0, 0, "")


def is_experiment(path: Path) -> bool:
    """Return whether a file is meant as an experiment, sound or not."""
    root = Source(read_bytes(path), str(path)).root
    return any(map(root.child, ("level", "lab", "agents", "panels")))


def read_experiment(path: Path) -> Experiment:
    """Read an experiment file, or raise an error that gives the line of its first fault."""
    return parse_experiment(read_bytes(path), path)


def parse_experiment(data: bytes, path: Path) -> Experiment:
    """Read an experiment from what stands, or is to stand, in the file at this path."""
    source = Source(data, str(path))
    design = source.validate(Design)
    name = design.name.strip() or CONTROL.sub("?", path.stem)
    return Experiment(name, design.description.strip(), path, design, source)


def save_copy(experiment: Experiment) -> Path:
    """Write an experiment to a new file, and return its path.

    The copy of a shipped one goes to the user's folder. Any other stays beside its levels.
    """
    folder = user_folder("experiments") if experiment.shipped else experiment.path.parent
    ends = (f"-copy{'' if k == 1 else f'-{k}'}.yaml" for k in itertools.count(1))
    path = next(p for end in ends if not os.path.lexists(p := folder / (experiment.stem + end)))
    write_atomically(path, experiment.source.text.encode())
    return path
