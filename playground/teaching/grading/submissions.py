"""This module finds the files of a submission that could hold its answer, without running any."""

import ast
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.student_code.code import AgentError
from playground.student_code.source import SUFFIXES, read_program
from playground.teaching.grading.answers import (
    ANY_CLASS,
    NAMED_CLASS,
    answers_in,
    rule_named_in,
)
from playground.teaching.grading.downloads import REPLACED, as_text
from playground.teaching.grading.private_copy import files_in
from playground.teaching.grading.rules import RULES


class AnswerFile(NamedTuple):
    """A script or a notebook, and what its text shows of its best answer to a rule."""

    path: Path
    has_answer: bool = False  # or a definition that cannot be parsed
    is_untouched: bool = False  # nothing has been filled in
    rank: int = ANY_CLASS
    name: str = ""
    bases: frozenset[str] = frozenset()


def answer_files(folder: Path, rule: str) -> list[Path]:
    """Return the files that are likeliest to hold the answer. Usually there is just one."""
    files = files_in(folder)
    found = [_read(file, rule) for file in files if file.suffix.lower() in SUFFIXES]
    if not found:
        others = ", ".join(as_text(file.name) for file in files[:5]) or "nothing"
        raise PlaygroundError(f"it holds {others}, and no code; hand in a .py or an .ipynb file")
    latest = [file for file in found if REPLACED not in file.path.relative_to(folder).parts]
    if any(file.has_answer and rule_named_in(file.name) in (rule, None) for file in latest):
        found = latest
    preferences: list[Callable[[AnswerFile], bool]] = [
        lambda file: not re.fullmatch(r"test_.*|.*_tests?|conftest", file.path.stem),
        lambda file: file.has_answer and not file.is_untouched,
        lambda file: file.has_answer,
        lambda file: file.rank <= NAMED_CLASS or rule_named_in(file.path.stem) == rule,
        lambda file: rule_named_in(file.name) in (rule, None),
        lambda file: rule_named_in(file.path.stem) in (rule, None),
        lambda file: not any(file.name in other.bases for other in found if other is not file),
        lambda file: file.rank <= ANY_CLASS,
    ]
    for preference in preferences:
        found = list(filter(preference, found)) or found
    return [file.path for file in found[: None if found[0].has_answer else 1]]


def _read(path: Path, rule: str) -> AnswerFile:
    try:
        program = read_program(path)
    except AgentError:  # which checking it will report
        return AnswerFile(path, has_answer=True)
    for is_untouched, rank, name, statement in answers_in(program, RULES[rule]):
        bases = statement.node.bases if isinstance(statement.node, ast.ClassDef) else []
        names = frozenset(ast.unparse(base).rpartition(".")[2] for base in bases)
        return AnswerFile(path, True, is_untouched, rank, name, names)
    return AnswerFile(path, has_answer=bool(program.unreadable))
