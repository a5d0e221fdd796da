"""The list of commands, and the parsing of a command line."""

import argparse
import os
import pkgutil
import re
from collections.abc import Sequence

from playground.cli.flags import Parser
from playground.core.wording import suggestion

# Each has a function that adds its flags, which is imported only if the command is the one typed.
COMMANDS = {
    "open": ("window:open_flags", "open the window on a level or a file"),
    "lesson": ("window:lesson_flags", "open the window on a lesson"),
    "list": ("listing:list_flags", "list the lessons, levels, agents and experiments"),
    "check": ("check:check_flags", "check levels, lessons and experiments"),
    "solve": ("solve:solve_flags", "print optimal values, policy and a sample path"),
    "train": ("train:train_flags", "learn with no window"),
    "render": ("render:render_flags", "draw a picture, or the learning as a GIF"),
    "experiment": ("experiment:experiment_flags", "compare agents, settings and seeds"),
    "new-agent": ("homework:new_agent_flags", "write a starter for homework"),
    "check-agent": ("homework:check_agent_flags", "test your own code against a rule"),
    "grade": ("homework:grade_flags", "mark a class's submissions"),
    "worksheet": ("worksheet:worksheet_flags", "make an exercise to print, and its key"),
}
ONE_DASH = re.compile(r"-(?!-|h$).")  # No flag but -h has a single dash.


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Return the flags of a command line, with the function that carries it out as `command`."""
    parser = top = Parser(
        prog="playground",
        description="A playground for reinforcement learning. With no command, opens the window.",
    )
    top.set_defaults(command=lambda args: top.print_help())
    commands = top.add_subparsers(metavar="COMMAND")
    typed = next((word for word in argv if word in COMMANDS), None)
    for name, (add_flags, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == typed:
            pkgutil.resolve_name(f"playground.cli.{add_flags}")(parser := command)
    args, strays = top.parse_known_args(_with_dashes_protected(argv, parser.switches))
    if strays:
        word = strays[0].partition("=")[0]
        advice = suggestion(word, parser.flags) if word.startswith("--") else ""
        hint = f"; {advice[:-1]}" if advice.endswith("?") else ""  # --help lists all the others
        parser.error(f"{word!r} is not expected here{hint}")
    return args


def _with_dashes_protected(argv: Sequence[str], switches: set[str]) -> list[str]:
    """Respell values such as -1e3 and files such as -a.yaml, which argparse takes for flags."""
    words: list[str] = []
    for word in argv:
        wants_value = words and re.fullmatch(r"--[\w-]+", words[-1]) and words[-1] not in switches
        if ONE_DASH.match(word) and wants_value:
            words[-1] += f"={word}"
        elif ONE_DASH.match(word) and os.path.lexists(word):
            words.append(f"./{word}")
        else:
            words.append(word)
    return words
