"""What an experiment file says. `plan` checks it against the level and the agents."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from playground.core.errors import PlaygroundError
from playground.core.wording import suggestion
from playground.files.fields import CONTROL, AnyCase, Number, Section, Text, Whole
from playground.files.paths import bundled, is_file, typed_path, user_folder
from playground.files.source import Source, read_bytes
from playground.levels.library import yaml_files
from playground.levels.model import OneOrMore
from playground.runs.settings import EPISODES, RUNS
from playground.simulation.setup import AgentEntry

Episodes = Annotated[Whole, Field(ge=1, le=EPISODES.high)]
Extra = Annotated[Literal["means", "routes"], AnyCase]


class Design(Section):
    name: Text = ""
    description: Text = ""
    level: Text | None = None
    lab: Annotated[Text, AnyCase] | None = None
    agents: Annotated[tuple[AgentEntry, ...], OneOrMore] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)
    episodes: Episodes = 500
    runs: Annotated[Whole, Field(ge=1, le=RUNS.high)] = 10
    measure: Annotated[Literal["return", "steps", "share", "error"], AnyCase] = "return"
    action: Text | None = None  # whose share is measured

    plot: Annotated[Literal["curves", "sweep"], AnyCase] = "curves"
    early: Episodes | None = None
    smooth: Episodes = 1
    scale: Annotated[Literal["linear", "log"], AnyCase] = "linear"
    range: Annotated[tuple[Number, ...], Field(min_length=2, max_length=2)] | None = None
    show: Annotated[tuple[Extra, ...], OneOrMore] = ()


@dataclass(frozen=True)
class Experiment:
    name: str
    description: str
    path: Path
    design: Design
    source: Source  # to say on which line a fault is


def experiment_files() -> list[Path]:
    """The shipped ones, then the user's own."""
    return yaml_files(bundled("levels") / "experiments") + yaml_files(user_folder("experiments"))


def find_experiment(name_or_path: str) -> Path:
    path, files = typed_path(name_or_path), experiment_files()
    named = [file for file in files if file.stem.casefold() == name_or_path.casefold()]
    if is_file(path):
        return path
    if not named:
        advice = suggestion(path.stem, [file.stem for file in files])
        raise PlaygroundError(f"there is no file or experiment {name_or_path!r}; {advice}")
    return named[0]


def is_experiment(path: Path) -> bool:
    """Whether the file is meant as one, sound or not."""
    root = Source(read_bytes(path), str(path)).root
    return any(map(root.child, ("level", "lab", "agents")))


def read_experiment(path: Path) -> Experiment:
    source = Source(read_bytes(path), str(path))
    design = source.validate(Design)
    name = design.name.strip() or CONTROL.sub("?", path.stem)
    return Experiment(name, design.description.strip(), path, design, source)
