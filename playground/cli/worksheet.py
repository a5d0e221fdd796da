"""`playground worksheet`."""

from argparse import Namespace
from functools import partial
from typing import Any

import numpy as np

from playground.agents.records import NONE, Transition
from playground.cli.flags import LEVEL, Parser
from playground.cli.inputs import rules_of
from playground.cli.outputs import check_outputs, say_written
from playground.cli.solve import per_action_json
from playground.cli.terminal import say, say_json, with_progress
from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.core.wording import shown
from playground.files.outputs import PDF, write_outputs
from playground.levels.rules import GRID_RULES
from playground.simulation.registry import DEFAULT_AGENT, SETTINGS
from playground.simulation.suggestions import load_level
from playground.teaching.worksheets import sweeps
from playground.teaching.worksheets.experience import COLUMNS, MOST_STEPS, read_experience
from playground.teaching.worksheets.worksheet import (
    AGENTS,
    EVALUATION_SWEEPS,
    Worksheet,
    check_agent,
    make_worksheet,
    small_world,
)
from playground.worlds.load import with_rules
from playground.worlds.world import FiniteWorld

STEPS = Parameter("steps", "Steps", 8, "How many steps a learner takes", 1, MOST_STEPS)
SWEEPS = Parameter("sweeps", "Sweeps", 3, "How many sweeps a planner makes", 1, 20)
VARIANTS = Parameter("variants", "Variants", 1, "How many different sheets to make", 1, 200)
PAPER = Parameter("paper", "Paper", "a4", "The size of the pages", choices=("a4", "letter"))
SAMPLE = 5  # variants, from which the length of many more is judged
LONGEST = {"title": 100, "instructions": 1500}
RULE_SETTINGS = ("alpha", "gamma", "epsilon", "initial_q", "initial_v", "policy", "ties")
RUN_SETTINGS = (*RULE_SETTINGS, "max_steps", "seed")


def worksheet_flags(parser: Parser) -> None:
    parser.runs(worksheet)
    parser.epilog = "A level may suggest other defaults. The sheet shows the settings in force."
    parser.add_argument("level", metavar="LEVEL", help=LEVEL)
    parser.flag("--agent", f"{', '.join(AGENTS)} (default: {DEFAULT_AGENT})", metavar="NAME")
    parser.path("--out", "the sheet; its key goes to FILE-key.pdf", "FILE.pdf", required=True)
    parser.path("--experience", f"your own steps, in the columns {', '.join(COLUMNS)}", "FILE.csv")
    parser.flag("--random-values", "start from random whole numbers", action="store_true")
    parser.flag("--title", "the heading of each page (default: the level's name)", metavar="TEXT")
    parser.flag("--instructions", "your own words, at the top of each sheet", metavar="TEXT")
    parser.settings(STEPS, SWEEPS, VARIANTS, PAPER, *GRID_RULES)
    parser.settings(*(SETTINGS[name] for name in RUN_SETTINGS), run=True)
    orders = "a planner's order: in-place or synchronous (default: synchronous)"
    parser.flag("--sweep", orders, type=SETTINGS["sweep"].check, metavar="ORDER")
    between = f"policy iteration's sweeps before each that improves (default: {EVALUATION_SWEEPS})"
    parser.flag(
        "--evaluation-sweeps", between, type=SETTINGS["evaluation_sweeps"].check, metavar="K"
    )


def worksheet(args: Namespace) -> None:
    from playground.teaching.worksheets.pages import check_length, printed

    if args.out.suffix.lower() != ".pdf":
        raise PlaygroundError(f"{args.out}: must end in .pdf")
    args.key = args.out.with_stem(f"{args.out.stem}-key")
    check_outputs(args, {"out": PDF, "key": PDF})
    words = {name: (getattr(args, name) or "").strip() for name in LONGEST}
    for name, text in words.items():
        if len(text) > LONGEST[name]:
            raise PlaygroundError(f"{name} is over the limit of {LONGEST[name]:,} characters")
    agent = _agent(args)
    world = small_world(with_rules(load_level(args.level), rules_of(args)))
    planning = agent in sweeps.RULES
    steps, ignored = (_sweeps(args, agent), []) if planning else _steps(args, agent, world)
    typed = {name: getattr(args, name) for name in (*RUN_SETTINGS, "sweep", "evaluation_sweeps")}
    chosen = {name: SETTINGS[name].check(v) for name, v in typed.items() if v is not None}
    paper, variants = PAPER.check(args.paper or PAPER.default), args.variants or 1
    make = partial(make_worksheet, world, agent, chosen, steps, random_values=args.random_values)
    if variants > 4 * SAMPLE:  # Making them all might take minutes, only to be refused.
        check_length(make(SAMPLE), variants, paper)
    made = make(variants)._replace(title=words["title"], instructions=words["instructions"])

    key = with_progress("The key", lambda: printed(made, paper, key=True).encoded())
    sheet = with_progress("The sheet", lambda: printed(made, paper, key=False).encoded())
    write_outputs((args.out, PDF, sheet), (args.key, PDF, key))
    notes = _notes(args, agent, made, steps, ignored)
    if args.json:
        files = {"out": str(args.out), "key": str(args.key)}
        say_json(files | {"agent": agent, "notes": notes} | _json(made))
        return
    for note in notes:
        say(note)
    say_written(args, "out", "key")


def _agent(args: Namespace) -> str:
    if args.agent is not None:
        check_agent(args.agent)
        return str(args.agent)
    if args.sweeps is None:
        return DEFAULT_AGENT if args.policy is None else "td"
    return "value-iteration" if args.policy is None else "policy-evaluation"


def _sweeps(args: Namespace, agent: str) -> int:
    """Return how many sweeps a planner's sheet has. `--steps` counts sweeps too."""
    if args.experience:
        raise PlaygroundError(f"{agent} plans from the rules, so it takes no experience")
    if args.steps and args.sweeps:
        raise PlaygroundError(f"give {agent} either steps or sweeps")
    return int(SWEEPS.check(args.sweeps or args.steps or SWEEPS.default))


def _steps(
    args: Namespace, agent: str, world: FiniteWorld
) -> tuple[int | list[Transition], list[str]]:
    """Return how many steps to take or the teacher's own, and the columns that were ignored."""
    if args.sweeps:
        raise PlaygroundError(f"sweeps goes with a planner; give {agent} --steps")
    if not args.experience:
        return int(args.steps or STEPS.default), []
    steps, ignored = read_experience(args.experience, world)
    if args.steps and args.steps > len(steps):
        raise PlaygroundError(f"{args.experience}: has only {len(steps)} of the {args.steps} steps")
    return steps[: args.steps], ignored


def _notes(
    args: Namespace, agent: str, made: Worksheet, steps: int | list[Transition], ignored: list[str]
) -> list[str]:
    """Return what the teacher did not ask for, and should know before printing."""
    notes = []
    if ignored:
        notes.append(f"Columns that were ignored: {', '.join(map(shown, ignored))}.")
    if made.random_values and not args.random_values:
        notes.append("So that answers differ by sheet and by rule, they start from random values.")
    if agent == "sarsa" and not isinstance(steps, int):
        unknown = [n for n, s in enumerate(steps, 1) if s.next_action == NONE and not s.terminated]
        if unknown:
            notes.append(
                f"The agent chose the next action after step {', '.join(map(str, unknown))}. "
                "To choose it yourself, add a column next_action."
            )
    if made.sheets[0].alike and not made.sheets[0].changes_nothing:
        notes.append("A similar rule gives the same answers. Try more steps, or another level.")
    if made.sheets[0].changes_nothing:
        notes.append("No value changes on this sheet. Try --random-values, or more steps.")
    return notes


def _json(made: Worksheet) -> dict[str, Any]:
    world = made.world

    def named(values: Floats) -> dict[str, Any]:
        if values.ndim == 2:
            return per_action_json(world, values)
        return {
            world.state_name(s): values[s] for s in np.flatnonzero(world.action_counts).tolist()
        }

    sheets = [
        {"start": {name: named(values) for name, values in start.items()}, "steps": steps}
        for _, start, steps, _ in made.sheets
    ]
    return {"settings": made.settings, "sheets": sheets}
