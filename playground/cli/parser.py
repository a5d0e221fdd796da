"""The commands and their flags. Those of the settings come from the parameters themselves."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from playground.agents.agent import GAMMA
from playground.agents.registry import AGENTS
from playground.cli import check, experiment, listing, render, solve, train, window
from playground.errors import PlaygroundError
from playground.files import typed_path
from playground.parameters import Parameter
from playground.planning.answers import SWEEP_COUNT
from playground.planning.policies import POLICY
from playground.planning.solve import METHODS
from playground.runs.planned import EVALUATION_SWEEPS, SWEEP
from playground.runs.settings import ALL_PARAMETERS, EPISODES, MAX_STEPS, RUNS, SEED
from playground.simulation.registry import DEFAULT_AGENT
from playground.wording import suggestion

LEVEL = "a file, a name from `playground list`, or gym:ID"
METHOD = Parameter("method", "Method", METHODS[0], "How to solve", choices=METHODS)
THEME = Parameter("theme", "Theme", "light", "The colours", choices=("light", "dark"))
VIEW = "what to show, such as q-values, values, visits, exact or error"
COUNTED = "the values after K sweeps from zero, which are synchronous unless --sweep is given"
NEGATIVE = re.compile(r"(?i)-([\d.]|inf|nan)")


class Parser(argparse.ArgumentParser):
    """Its errors are one line, like all others."""

    def __init__(self, **options: Any) -> None:
        self.flags: list[str] = []
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise PlaygroundError(f"{message}; see `{self.prog} --help`")

    def flag(self, name: str, help: str, **options: Any) -> None:
        self.flags.append(name)
        self.add_argument(name, help=help.replace("%", "%%"), **options)

    def path(self, name: str, help: str, metavar: str, **options: Any) -> None:
        self.flag(name, help, type=typed_path, metavar=metavar, **options)

    def settings(self, *parameters: Parameter, run: bool = False) -> None:
        """Those of a `run` are checked later, since their ranges depend on the agent."""
        for each in parameters:
            kind = "|".join(each.choices) if 0 < len(each.choices) < 5 else each.name.upper()
            check = str if each.name in ALL_PARAMETERS and run else each.check
            self.flag(each.flag, _help(each), dest=each.name, type=check, metavar=kind)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    args, strays = _parser().parse_known_args(_with_negatives_attached(argv))
    if strays:
        word = strays[0].partition("=")[0]
        advice = suggestion(word, args.parser.flags) if word.startswith("--") else ""
        hint = f"; {advice[:-1]}" if advice.endswith("?") else ""  # --help lists all the others
        args.parser.error(f"{word!r} is not expected here{hint}")
    return args


def _with_negatives_attached(argv: Sequence[str]) -> list[str]:
    """argparse would take a value such as -1e3 or -1/2 for a flag."""
    words: list[str] = []
    for word in argv:
        if NEGATIVE.match(word) and words and re.fullmatch(r"--[\w-]+", words[-1]):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def _parser() -> Parser:
    top = Parser(
        prog="playground",
        description="A playground for reinforcement learning. With no command, opens the window.",
    )
    top.set_defaults(command=window.gallery, parser=top)
    commands = top.add_subparsers(metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], None], help: str) -> Parser:
        parser = commands.add_parser(name, help=help, description=help)
        parser.set_defaults(command=run, parser=parser)
        if name != "open":
            parser.flag("--json", "print one JSON object and nothing else", action="store_true")
        return parser

    parser = command("open", window.open_level, "open the window on a level")
    parser.flag("--view", VIEW, metavar="NAME")
    _run_flags(parser, SWEEP, EVALUATION_SWEEPS)

    command("list", listing.list_all, "list the levels, agents and experiments")

    parser = command("check", check.check_levels, "check level files")
    parser.add_argument("levels", nargs="+", metavar="LEVEL", help=LEVEL)

    parser = command("solve", solve.solve_level, "print optimal values, policy and a sample path")
    parser.add_argument("level", metavar="LEVEL", help=LEVEL)
    parser.settings(GAMMA, METHOD, SWEEP, SEED)
    parser.flag(
        "--policy", "give this policy's values: " + POLICY.help.partition(": ")[2], metavar="NAME"
    )
    parser.flag("--sweeps", COUNTED, type=SWEEP_COUNT.check, metavar="K")

    parser = command("train", train.train, "learn with no window")
    parser.epilog = "A level may suggest other defaults. The summary shows the settings in force."
    _training_flags(parser)

    parser = command("render", render.render, "draw a picture, or the learning as a GIF")
    parser.path("--out", "a .png, .svg, .pdf or .gif file", "FILE", required=True)
    parser.flag("--view", f"{VIEW}; or the chart, or the update", metavar="NAME")
    themes = "light or dark (default: light for .svg and .pdf, else dark)"
    parser.flag("--theme", themes, type=THEME.check, metavar="NAME")
    parser.flag("--sweeps", COUNTED, type=SWEEP_COUNT.check, metavar="K")
    _training_flags(parser, SWEEP, EVALUATION_SWEEPS)

    parser = command("experiment", experiment.experiment, "compare agents, settings and seeds")
    parser.add_argument("experiment", metavar="NAME_OR_FILE", help="see `playground list`")
    where = "where the figure and CSV go (default: results)"
    parser.path("--out", where, "FOLDER", default="results")

    parser = command("check-agent", check.check_agent, "test your own agent against a rule")
    parser.add_argument("agent", metavar="FILE.py:Class", help="your agent")
    rules = "q-learning, sarsa or expected-sarsa"
    parser.flag("--as", rules, dest="rule", metavar="NAME", required=True)
    return top


def _run_flags(parser: Parser, *more: Parameter) -> None:
    parser.add_argument("level", nargs="?", metavar="LEVEL", help=LEVEL)
    agents = f"a name from `playground list`, or FILE.py:Class (default: {DEFAULT_AGENT})"
    parser.flag("--agent", agents, metavar="NAME")
    parser.path("--resume", "go on with a saved run; needs no LEVEL", "FILE")
    parser.settings(*sorted((*ALL_PARAMETERS.values(), *more), key=lambda p: p.name), run=True)


def _training_flags(parser: Parser, *more: Parameter) -> None:
    parser.settings(EPISODES, RUNS)
    parser.path("--save", "save the first run, to resume it", "FILE")
    parser.path("--curves", "write every episode's return and steps", "FILE.csv")
    parser.path("--q-table", "write the first run's Q-values", "FILE.csv")
    _run_flags(parser, *more)


def _help(parameter: Parameter) -> str:
    twins = [p for agent in AGENTS.values() for p in agent.parameters if p.name == parameter.name]
    default = f"{parameter.default}"
    if parameter.name in (GAMMA.name, MAX_STEPS.name):
        default = "the level's"
    elif any(twin.default != parameter.default for twin in twins):
        default += ", or the agent's own"
    values = f": {', '.join(parameter.choices)}" if len(parameter.choices) >= 5 else ""
    return f"{parameter.help[0].lower()}{parameter.help[1:]}{values} (default: {default})"
