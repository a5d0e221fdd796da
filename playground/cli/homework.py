"""`playground new-agent`, `check-agent` and `grade`."""

import sys
from argparse import Namespace
from functools import partial

from playground.cli.flags import Parser
from playground.cli.terminal import say, say_json, say_table, with_progress
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.core.wording import counted, number
from playground.files.outputs import check_output, identity
from playground.files.paths import typed_path
from playground.teaching.grading import feedback
from playground.teaching.grading.check import check_agent as checked
from playground.teaching.grading.downloads import submissions_in
from playground.teaching.grading.grade import (
    MARKS,
    RESULTS,
    StudentMark,
    grade,
    write_gradescope,
    write_marks,
)
from playground.teaching.grading.private_copy import unpacked_download
from playground.teaching.grading.report import TIME_LIMIT, CheckReport
from playground.teaching.grading.rules import RULES, find_rule
from playground.teaching.grading.starter import write_starter

SECONDS = Parameter("time_limit", "Time limit", TIME_LIMIT, "Seconds for each agent", 0.1, 3600)
POINTS = Parameter("points", "Points", 1.0, "The full score", 0, 1e6)
JOBS = Parameter("jobs", "Jobs", 1, "", 1, 256)
NO_SANDBOX = "The limits guard against accidents. This is no sandbox: the code runs as you."


def new_agent_flags(parser: Parser) -> None:
    parser.runs(new_agent, json=False)
    parser.add_argument("file", type=typed_path, metavar="FILE", help="a .py or .ipynb to write")
    _rule_flag(parser)


def check_agent_flags(parser: Parser) -> None:
    parser.runs(check_agent)
    parser.add_argument("agent", metavar="FILE[:NAME]", help="a .py, a .ipynb, or their folder")
    _rule_flag(parser)
    parser.settings(SECONDS)
    parser.path("--gradescope", "also write Gradescope's results file", "FILE.json")
    parser.settings(POINTS)
    parser.epilog = NO_SANDBOX


def grade_flags(parser: Parser) -> None:
    parser.runs(grade_folder)
    each = "a course site's download, or a folder with a file, zip or subfolder for each student"
    parser.add_argument("folder", type=typed_path, metavar="FOLDER_OR_ZIP", help=each)
    _rule_flag(parser)
    where = "the marks; the feedback goes to FILE-feedback (default: marks.csv)"
    parser.path("--out", where, "FILE.csv", default="marks.csv")
    jobs = "how many to mark at once (default: one for each core that this program may use)"
    parser.flag("--jobs", jobs, type=JOBS.check, metavar="N")
    parser.settings(SECONDS, POINTS)
    parser.epilog = NO_SANDBOX


def _rule_flag(parser: Parser) -> None:
    parser.flag("--as", ", ".join(RULES), dest="rule", metavar="RULE", required=True)


def new_agent(args: Namespace) -> None:
    find_rule(args.rule)
    write_starter(args.file, args.rule)
    say(f"Wrote {args.file}. Fill in the parts marked TODO, then test it with `check-agent`.")


def check_agent(args: Namespace) -> None:
    find_rule(args.rule)
    points = POINTS.default if args.points is None else args.points
    if args.gradescope:
        check_output(args.gradescope, RESULTS)
    elif args.points is not None:
        raise PlaygroundError("--points goes with --gradescope")
    try:
        report = checked(args.agent, args.rule, args.time_limit or TIME_LIMIT)
    except PlaygroundError as error:
        if args.gradescope:  # a student who misnamed the file must be told so
            write_gradescope(
                args.gradescope, CheckReport(args.rule, review=str(error)), float(points)
            )
        raise
    if args.gradescope:
        write_gradescope(args.gradescope, report, float(points))
    if args.json:
        say_json(report.as_json())
    else:
        for line in report.lines():
            say(line)
    if not report.passed:
        sys.exit(1)


def grade_folder(args: Namespace) -> None:
    from joblib import cpu_count  # which heeds a container's share of the cores

    find_rule(args.rule)
    if args.out.suffix.lower() != ".csv":
        raise PlaygroundError(f"{args.out}: name a file that ends in .csv")
    check_output(args.out, MARKS)
    points = float(POINTS.default if args.points is None else args.points)
    limits = args.time_limit or TIME_LIMIT, points, args.jobs or cpu_count()
    with unpacked_download(args.folder) as folder:
        submissions, others = submissions_in(folder)
        if not submissions:
            raise PlaygroundError(f"{args.folder}: holds no .py file, notebook, zip or subfolder")
        for name in submissions:
            check_output(feedback.page_path(args.out, name), feedback.PAGE)
        marks = with_progress("Marking", partial(grade, submissions, args.rule, *limits))
    write_marks(args.out, args.rule, marks)
    skipped = [path.name for path in others if identity(path) != identity(args.out)]
    if args.json:
        say_json({"submissions": [mark.as_json() for mark in marks], "skipped": skipped})
        return
    _say_marks(marks)
    if skipped:
        say(f"Passed over, as they look like nobody's work: {', '.join(skipped)}")
    say(f"Wrote {args.out}, and a page for each in {feedback.feedback_folder(args.out)}")


def _say_marks(marks: list[StudentMark]) -> None:
    rows = [
        (
            mark.name,
            "review" if mark.score is None else f"{mark.score:g}",
            mark.report.review[:80] or ", ".join(check.name for check in mark.report.findings),
        )
        for mark in marks
    ]
    say_table([("name", "score", "findings"), *rows], "<><")
    scores = [mark.score for mark in marks if mark.score is not None]
    right = sum(mark.report.passed for mark in marks)
    mean = f" Mean score: {number(sum(scores) / len(scores))}" if scores else ""
    say(f"{counted(len(marks), 'submission')}, {right} right.{mean}")
    if len(scores) < len(marks):
        say(f"For your review, with no score and not in the mean: {len(marks) - len(scores)}")
