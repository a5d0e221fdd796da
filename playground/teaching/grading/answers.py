"""This module finds, from a file's text alone, the definitions that could answer a rule."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from playground.student_code.code import AgentError, Where
from playground.student_code.names import METHODS, plain, spellings
from playground.student_code.source import Program, Statement
from playground.teaching.grading.report import CheckReport
from playground.teaching.grading.rules import RULES, HomeworkRule

# How well a definition suits a rule, best first.
EXACT_FUNCTION, NAMED_CLASS, NAMED_FUNCTION, ANY_CLASS, ANY_FUNCTION, SUBCLASS = range(6)
OTHER_ALGORITHMS = {"double", "deep", "dyna", "lambda", "nstep", "linear", "semi", "importance"}
LEVEL_ARGUMENTS = {"env", "environment", "mdp", "p", "t", "transitions"}


class PossibleAnswer(NamedTuple):
    """A function or a class that could be the answer. Answers sort from best to worst."""

    is_untouched: bool  # all that a student has to write is still left out
    rank: int
    name: str
    statement: Statement


def rule_named_in(name: str) -> str | None:
    """Return the rule that a name mentions, as `MySarsa` does `sarsa`. The longest match counts."""
    words = re.findall(r"[a-z]+|[A-Z]+(?![a-z])|[A-Z][a-z]+|\d", name)
    if OTHER_ALGORITHMS & set(map(str.lower, words)):
        return None
    runs = {"".join(words[i:j]).lower() for j in range(len(words) + 1) for i in range(j)}
    matches = [
        (len(spelling), rule.name)
        for rule in RULES.values()
        for spelling in map(plain, rule.functions.split())
        if spelling in runs or (len(spelling) > 4 and spelling in "".join(words).lower())
    ]
    return max(matches)[1] if matches else None


def answers_in(program: Program, rule: HomeworkRule) -> list[PossibleAnswer]:
    """Return the definitions that could answer a rule, best first."""
    latest = {
        each.node.name: each
        for each in program.statements
        if isinstance(each.node, ast.ClassDef | ast.FunctionDef)
    }
    classes = {name: s.node for name, s in latest.items() if isinstance(s.node, ast.ClassDef)}
    found = []
    for name, statement in latest.items():
        if isinstance(node := statement.node, ast.FunctionDef):
            rank, is_untouched = _function_rank(node, rule), _is_left_out(node)
        else:
            rank, is_untouched = _class_rank(classes[name], classes, rule)
        if rank is not None:
            found.append(PossibleAnswer(is_untouched, rank, name, statement))
    return sorted(found, key=lambda answer: answer[:2])


def leftover_raise(program: Program, report: CheckReport) -> AgentError | None:
    """Return the error of a starter's `raise` that was reached after the work that replaces it."""
    for statement in program.statements:
        functions = (n for n in ast.walk(statement.node) if isinstance(n, ast.FunctionDef))
        for line in (line for each in filter(_holds_work, functions) for line in each.body):
            where = Where(statement.file, line.lineno)
            raised = str(where.error("NotImplementedError"))
            if any(check.detail.startswith(raised) for check in report.findings):
                return where.error("delete this `raise`, which is left from the starter")
    return None


def _holds_work(node: ast.FunctionDef) -> bool:
    """Return whether a function loops or changes a table, as none of a starter's does."""
    return any(
        isinstance(each, ast.For | ast.While)
        or (isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store))
        for each in ast.walk(node)
    )


def _function_rank(node: ast.FunctionDef, rule: HomeworkRule) -> int | None:
    named = rule_named_in(node.name)
    arguments = {plain(each.arg) for each in node.args.args + node.args.kwonlyargs}
    if named == "monte-carlo" and arguments & {"policy", "pi"} and "control" not in node.name:
        named = "monte-carlo-prediction"
    if named == rule.name and plain(node.name) in map(plain, rule.functions.split()):
        return EXACT_FUNCTION
    if not LEVEL_ARGUMENTS & arguments:
        return None
    steps = any(isinstance(each, ast.Attribute) and each.attr == "step" for each in ast.walk(node))
    stores = any(
        isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store)
        for each in ast.walk(node)
    )
    if named == rule.name and (stores or not steps):  # One that only plays is a test.
        return NAMED_FUNCTION
    return ANY_FUNCTION if steps and stores and not named and rule.kind != "planning" else None


def _class_rank(
    node: ast.ClassDef, classes: dict[str, ast.ClassDef], rule: HomeworkRule
) -> tuple[int | None, bool]:
    """Return a class's rank, or None if it is no agent, and whether it is untouched."""
    family = list(_with_bases(node, classes))
    methods = {
        plain(each.name): each
        for owner in reversed(family)
        for each in owner.body
        if isinstance(each, ast.FunctionDef)
    }
    acts, learns = ([methods[n] for n in spellings(each) if n in methods] for each in METHODS)
    learns = [each for each in learns if len(each.args.args + each.args.kwonlyargs) > 2]
    bases = {ast.unparse(base) for owner in family for base in owner.bases}
    imports_a_base = any(not re.search(r"Env|Wrapper|object|ABC", b) for b in bases - {*classes})
    if rule.kind != "control" or not (learns or imports_a_base):
        return None, False
    is_base = any(node in list(_with_bases(other, classes))[1:] for other in classes.values())
    left_out = [_is_left_out(each) for each in acts + learns]
    if is_base and (any(left_out) or not acts):
        return None, False
    rank = NAMED_CLASS if rule_named_in(node.name) == rule.name else ANY_CLASS
    return rank if learns or rank == NAMED_CLASS else SUBCLASS, bool(learns) and all(left_out)


def _with_bases(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> Iterator[ast.ClassDef]:
    """Yield a class, and then those of its bases that the file defines."""
    yield node
    others = {name: each for name, each in classes.items() if each is not node}
    for base in map(ast.unparse, node.bases):
        if base in others:
            yield from _with_bases(others[base], others)


def _is_left_out(node: ast.FunctionDef) -> bool:
    """Return whether a function is empty, or holds no work and raises `NotImplementedError`."""
    code = [each for each in node.body if not isinstance(getattr(each, "value", 0), ast.Constant)]
    lines = [ast.unparse(each) for each in code]
    raises = any(line.startswith("raise NotImplemented") for line in lines)
    return set(lines) <= {"pass", "return"} or (raises and not _holds_work(node))
