"""`playground check-agent`."""

import sys
from argparse import Namespace

from playground.cli.flags import Parser
from playground.cli.terminal import say, say_json


def add_commands(top: Parser) -> None:
    parser = top.command("check-agent", check_agent, "test your own agent against a rule")
    parser.add_argument("agent", metavar="FILE.py:Class", help="your agent")
    rules = "q-learning, sarsa or expected-sarsa"
    parser.flag("--as", rules, dest="rule", metavar="NAME", required=True)


def check_agent(args: Namespace) -> None:
    from playground.homework import check

    report = check.check_agent(args.agent, args.rule)
    if args.json:
        say_json({"passed": report.passed, "checks": [each._asdict() for each in report.checks]})
    else:
        for name, passed, detail in report.checks:
            say(f"{'pass' if passed else 'FAIL'}  {name}{': ' if detail else ''}{detail}")
        passes = sum(each.passed for each in report.checks)
        say(f"{passes} of {len(report.checks)} checks pass as {args.rule}.")
    if not report.passed:
        sys.exit(1)
