"""The parser that each command adds its flags to."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from playground.agents.parts.settings import GAMMA
from playground.agents.registry import AGENTS
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.files.paths import typed_path
from playground.levels.rules import GRID_RULES
from playground.runs.settings import ALL_PARAMETERS, MAX_STEPS

LEVEL = "a file, a name from `playground list`, or gym:ID"


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line, like all others."""

    def __init__(self, **options: Any) -> None:
        self.flags: list[str] = []
        self.switches = {"--help"}  # the flags that take no value
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise PlaygroundError(f"{message}; see `{self.prog} --help`")

    def runs(self, command: Callable[[argparse.Namespace], None], json: bool = True) -> None:
        """Name the function that carries the command out, and give it a `--json` flag."""
        self.set_defaults(command=command, flags=self.flags)
        if json:
            self.flag("--json", "print one JSON object and nothing else", action="store_true")

    def flag(self, name: str, help: str, **options: Any) -> None:
        self.flags.append(name)
        if options.get("action") == "store_true":
            self.switches.add(name)
        self.add_argument(name, help=help.replace("%", "%%"), **options)

    def path(self, name: str, help: str, metavar: str, **options: Any) -> None:
        self.flag(name, help, type=typed_path, metavar=metavar, **options)

    def settings(self, *parameters: Parameter, run: bool = False) -> None:
        """Add a flag for each parameter. A `run` checks its own later, by its agent."""
        for each in parameters:
            kind = "|".join(each.choices) if 0 < len(each.choices) < 5 else each.name.upper()
            check = str if each.name in ALL_PARAMETERS and run else each.check
            self.flag(each.flag, _help(each), dest=each.name, type=check, metavar=kind)


def _help(parameter: Parameter) -> str:
    twins = [p for agent in AGENTS.values() for p in agent.parameters if p.name == parameter.name]
    default = f"{parameter.default}"
    if parameter.name in (GAMMA.name, MAX_STEPS.name) or parameter in GRID_RULES:
        default = "the level's"
    elif any(twin.default != parameter.default for twin in twins):
        default += ", or the agent's own"
    values = f": {', '.join(parameter.choices)}" if len(parameter.choices) >= 5 else ""
    return f"{parameter.help[0].lower()}{parameter.help[1:]}{values} (default: {default})"
