"""Does a user's agent follow a rule? It is tried in a process of its own, within a time limit."""

import os
from contextlib import closing
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.core.wording import suggestion
from playground.files.paths import typed_path
from playground.student_code.adapter import OWN_AGENT, existing
from playground.student_code.code import AgentError
from playground.student_code.process import AgentProcess, result_of
from playground.teaching.grading.report import RULES, TIME_LIMIT, CheckReport, failure
from playground.teaching.grading.submissions import agent_file
from playground.teaching.grading.verdict import judge


def check_rule(rule: str) -> None:
    if rule not in RULES:
        raise PlaygroundError(f"there is no check for {rule!r}; {suggestion(rule, RULES)}")


def check_agent(spec: str, rule: str, seconds: float = TIME_LIMIT) -> CheckReport:
    """Return the report on an agent. Only a wrong file, class or rule name raises an error."""
    check_rule(rule)
    if os.path.isdir(typed_path(spec)):  # noqa: PTH112 (no name is too odd for this one)
        return check_submission(typed_path(spec), rule, seconds, quiet=False)
    if not (own := OWN_AGENT.fullmatch(spec)):
        raise PlaygroundError(f"name your own agent as FILE.py or FILE.py:Class, not {spec!r}")
    file = existing(own[1])
    return _verdict(AgentProcess(file), seconds, file, own[2] or "", rule, "")


def check_submission(path: Path, rule: str, seconds: float, quiet: bool = True) -> CheckReport:
    """Return the report on a file or a folder, which runs in its own folder and may be empty."""
    try:
        file = agent_file(path, rule)
        roots = [folder for folder in file.parents[1:] if folder.is_relative_to(path)]
        process = AgentProcess(file.name, file.parent, quiet, roots)
        return _verdict(process, seconds, file.name, "", rule, rule)
    except PlaygroundError as error:
        return failure("loads", error)


def _verdict(process: AgentProcess, seconds: float, *arguments: str) -> CheckReport:
    """Return the report, with no marks if it timed out: how far it got depends on the machine."""
    with closing(process):
        try:
            return result_of(process.submit(seconds, judge, *arguments))
        except AgentError as error:
            return failure("finishes", error)
