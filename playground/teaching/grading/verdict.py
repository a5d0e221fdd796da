"""All the checks of one answer, whether it is a function or a class, in a file or in memory."""

import ast
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.wording import suggestion
from playground.student_code.classes import class_line
from playground.student_code.code import WAITING, AgentError, GlobalGenerators, Where, guarded
from playground.student_code.definitions import Definitions, Importer
from playground.student_code.names import plain
from playground.student_code.source import Program, read_program
from playground.teaching.grading.acting import ActingChecks
from playground.teaching.grading.answers import (
    PossibleAnswer,
    answers_in,
    leftover_raise,
    rule_named_in,
)
from playground.teaching.grading.environment import SCRIPTED
from playground.teaching.grading.learners import LARGE, ClassLearner, FunctionLearner, Learner
from playground.teaching.grading.learning import UpdateChecks
from playground.teaching.grading.report import MOST_TRIED, Check, CheckReport, agreed_report
from playground.teaching.grading.rules import RULES, UPDATE, HomeworkRule

# An `epsilon_decay` with no default may be a factor, an amount to subtract, or a number of steps.
DECAYS = (0.999, 1e-4, 1e4)


def judge(answer: Any, rule: str, is_late: Callable[[], bool] = lambda: False) -> CheckReport:
    """Return the report on a function or a class. Its checks are given up once `is_late`."""
    try:
        with GlobalGenerators(0).installed(), warnings.catch_warnings(action="ignore"):
            return _report(answer, RULES[rule], is_late)
    except AgentError as error:
        if isinstance(error.__cause__, NotImplementedError):
            return CheckReport(rule, [Check(UPDATE, False, str(error))])
        return CheckReport(rule, review=str(error))


def _report(answer: Any, rule: HomeworkRule, is_late: Callable[[], bool]) -> CheckReport:
    is_class = isinstance(answer, type)
    if is_class and rule.kind != "control":
        raise class_line(answer).error(f"write {rule.title} as a function, {rule.signature}")
    if rule.kind == "planning":
        # Each submission starts a process, so it imports only the checks that it needs.
        from playground.teaching.grading.planning import PlanningChecks

        return CheckReport(rule.name, PlanningChecks(answer, rule).run())
    reports: list[CheckReport] = []
    for decay in DECAYS:
        learner = (ClassLearner if is_class else FunctionLearner)(answer, rule, is_late)
        learner.decay = decay
        try:
            reports.append(CheckReport(rule.name, _checks_of(learner)))
        except AgentError:
            if not reports:  # A later value may be one that the code rightly refuses.
                raise
        if reports[-1].passed or "epsilon_decay" not in learner.takes:
            break
    return max(reports, key=lambda report: report.score or 0)


def _checks_of(learner: Learner) -> list[Check]:
    """Return the checks of how it learns and acts. An error is a finding of its own method."""
    values = np.nan_to_num(learner.first_run().table[SCRIPTED])
    sign = -1 if values.min() < -LARGE / 1000 < -values.max() else 1
    learning = UpdateChecks(learner)
    updates = [] if "learn" in learner.errors else learning.run()
    acting = ActingChecks(learner, sign, learning.mixes_rewards)
    choices = acting.run() if learner.rule.kind == "control" else []
    explores_rightly = all(check.passed for check in choices if check.name != "ties")
    if learner.rule.name == "expected-sarsa" and learning.right and explores_rightly:
        if learning.target_epsilons:
            finding = acting.wrong_epsilon(*learning.target_epsilons)
        else:
            finding = acting.stale_epsilon(learning.right.gamma)
        updates = [finding] if finding else updates
    if not learning.is_understood:  # Then it is not certain which actions were best.
        choices = [check for check in choices if check.passed or check.name == "ties"]
    if error := learner.errors.get("act"):
        # If only its random choices fail, the others have been checked.
        is_greedy = any(check.name == "greedy" and check.passed for check in choices)
        choices = [check for check in choices if is_greedy and check.name != "exploration"]
        choices.append(Check("exploration" if is_greedy else "act", False, error))
    if (error := learner.errors.get("learn")) and error != learner.errors.get("act"):
        updates = [Check("learn", False, error)]
    return updates + choices


def judge_file(file: str, name: str, rule: str, seconds: float) -> CheckReport:
    """Return the report on a file's answer. Only a `name` that it does not define is an error."""
    used, began = time.process_time(), time.monotonic()

    def is_late() -> bool:
        return max(time.process_time() - used, (time.monotonic() - began) / WAITING) > 0.8 * seconds

    try:
        program = read_program(Path(file))
        answers = answers_in(program, RULES[rule])
        importer = Importer({name, *(answer.name for answer in answers)})
        definitions = importer.definitions(file, program)
        names = [name] if name else _names_to_try(file, program, answers, RULES[rule], definitions)
    except AgentError as error:
        return CheckReport(rule, review=str(error))
    if name and not definitions.sets(name):
        known = [answer.name for answer in answers]
        advice = f"; {suggestion(name, known)}" if known else ""
        raise PlaygroundError(f"{file} has no class or function {name!r}{advice}")

    def report_on(name: str) -> CheckReport:
        try:
            report = judge(guarded(Where(file, 1), lambda: definitions.load(name)), rule, is_late)
        except AgentError as error:
            report = CheckReport(rule, review=str(error))
        doubt = importer.missed_import() or leftover_raise(program, report)
        return CheckReport(rule, review=str(doubt)) if doubt and not report.passed else report

    alike = [each for each in answers if each[:2] == answers[0][:2] and not name]
    if len(alike) > 1:
        reports = [report_on(each.name) for each in alike[:MOST_TRIED]]
        if len(alike) <= MOST_TRIED and (agreed := agreed_report(reports)):
            return agreed
        doubt = f"several definitions could be the answer ({', '.join(a.name for a in alike)})"
        unclear = alike[1].statement.where.error(f"{doubt}; keep one, or name it after {rule}")
        return CheckReport(rule, review=str(unclear))
    first = report_on(names[0])
    for other in names[1:] if first.review else ():  # The first may only drive the real answer.
        report = report_on(other)
        is_meant = len(names) == 2 and rule_named_in(other) in (rule, None) and report.score
        if report.passed or (is_meant and isinstance(definitions.load(other), type)):
            return report
    return first


def _names_to_try(
    file: str,
    program: Program,
    answers: list[PossibleAnswer],
    rule: HomeworkRule,
    definitions: Definitions,
) -> list[str]:
    """Return the names of the definitions that could be the answer, or raise why there is none."""
    for name, error in program.unreadable.items():
        if not answers or answers[0].is_untouched or rule_named_in(name) == rule.name:
            raise error
    if answers:
        return [answer.name for answer in answers]
    if made := [name for name in rule.functions.split() if definitions.sets(name)]:
        return made[:1]
    defined = [s for s in program.statements if isinstance(s.node, ast.ClassDef | ast.FunctionDef)]
    learns = [
        s for s in defined if rule.kind != "planning" and "reward" in plain(ast.unparse(s.node))
    ]
    where = [Where(file, 1), *(each.where for each in defined[:1] + learns[:1])][-1]
    wanted = f"a function {rule.signature}"
    if rule.kind == "control":
        wanted += (
            ", or a class with act(self, state) and "
            "learn(self, state, action, reward, next_state, terminated)"
        )
    raise where.error(f"nothing here can be checked as {rule.title}; write {wanted}")
