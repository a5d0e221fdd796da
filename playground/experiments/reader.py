"""Finds and reads experiment files. `plan` checks them against the level and the agents."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from playground.core.errors import PlaygroundError
from playground.core.wording import suggestion
from playground.files.fields import CONTROL, AnyCase, Number, Pairs, Section, Text, Whole
from playground.files.paths import bundled, is_file, typed_path, user_folder
from playground.files.source import Source, read_bytes
from playground.levels.library import yaml_files
from playground.levels.model import OneOrMore
from playground.runs.settings import EPISODES, RUNS
from playground.simulation.setup import AgentEntry

MOST_CHANGES = 20

Length = Annotated[Whole, Field(ge=1, le=EPISODES.high)]
Extra = Annotated[Literal["means", "routes"], AnyCase]
OneOrMapping = BeforeValidator(lambda typed: [typed] if isinstance(typed, dict) else typed)


class LevelChange(Section):
    """Another level or other rules, which every run has once it has taken so many steps."""

    step: Annotated[Whole, Field(ge=1)]
    level: Text | None = None
    rules: Pairs[Text, Text] = Field(default_factory=dict)


class Design(Section):
    """The keys of an experiment file."""

    name: Text = ""
    description: Text = ""
    level: Text | None = None
    lab: Annotated[Text, AnyCase] | None = None
    agents: Annotated[tuple[AgentEntry, ...], OneOrMore] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)
    episodes: Length = 500
    steps: Length | None = None  # of each run, in place of `episodes`
    changes: Annotated[tuple[LevelChange, ...], Field(max_length=MOST_CHANGES), OneOrMapping] = ()
    runs: Annotated[Whole, Field(ge=1, le=RUNS.high)] = 10
    measure: Text = "return"
    action: Text | None = None  # whose share is measured

    plot: Annotated[Literal["curves", "sweep"], AnyCase] = "curves"
    early: Length | None = None
    smooth: Length = 1
    scale: Annotated[Literal["linear", "log"], AnyCase] = "linear"
    range: Annotated[tuple[Number, ...], Field(min_length=2, max_length=2)] | None = None
    show: Annotated[tuple[Extra, ...], OneOrMore] = ()


@dataclass(frozen=True)
class Experiment:
    """An experiment file that has been read."""

    name: str
    description: str
    path: Path
    design: Design
    source: Source  # to say on which line a fault is


def experiment_files() -> list[Path]:
    """Return the shipped experiments, then the user's own."""
    return yaml_files(bundled("levels") / "experiments") + yaml_files(user_folder("experiments"))


def find_experiment(name_or_path: str) -> Path:
    """Return the file at this path, or else that of the experiment with this name."""
    path, files = typed_path(name_or_path), experiment_files()
    named = [file for file in files if file.stem.casefold() == name_or_path.casefold()]
    if is_file(path):
        return path
    if not named:
        advice = suggestion(path.stem, [file.stem for file in files])
        raise PlaygroundError(f"there is no file or experiment {name_or_path!r}; {advice}")
    return named[0]


def is_experiment(path: Path) -> bool:
    """Return whether a file is meant as an experiment, sound or not."""
    root = Source(read_bytes(path), str(path)).root
    return any(map(root.child, ("level", "lab", "agents")))


def read_experiment(path: Path) -> Experiment:
    """Read an experiment file, or raise an error that gives the line of its first fault."""
    source = Source(read_bytes(path), str(path))
    design = source.validate(Design)
    name = design.name.strip() or CONTROL.sub("?", path.stem)
    return Experiment(name, design.description.strip(), path, design, source)
