"""This module marks a class's submissions, and writes the files that hold the marks."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from playground.files.fields import CONTROL
from playground.files.outputs import ChecksumBeside, ChecksumInside, write_outputs
from playground.runs.csv_files import csv_bytes
from playground.runs.many import in_parallel
from playground.teaching.grading.check import check_submission
from playground.teaching.grading.downloads import Submission
from playground.teaching.grading.feedback import PAGE, page_html, page_path
from playground.teaching.grading.report import CheckReport, with_escapes
from playground.teaching.grading.rules import RULES

MARKS = ChecksumBeside("a file of marks")
RESULTS = ChecksumInside(
    "a results file", lambda text: b',\n  "extra_data": {"checksum": "%b"}' % text, b"\n}"
)
# A spreadsheet would make 7 of 007, and a date of 3-4 or of sep2. It leaves 20261234 as it is.
NOT_TEXT = re.compile(
    r"(?i)(?![1-9]\d{0,10}$)[\s$(]*\.?\d[\d\s.,:/e+%)-]*|true|false"
    r"|[\d\s-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[\s-]*\d+"
)


class StudentMark(NamedTuple):
    """A student's report, with the full score that it is scaled to."""

    name: str
    id: str
    report: CheckReport
    points: float = 1.0

    @property
    def score(self) -> float | None:
        return None if self.report.score is None else round(self.points * self.report.score, 6)

    def as_json(self) -> dict[str, object]:
        return {"name": self.name, "id": self.id} | self.report.as_json() | {"score": self.score}


def grade(
    submissions: dict[str, Submission], rule: str, seconds: float, points: float, jobs: int
) -> list[StudentMark]:
    """Return each student's mark. Each has its own process and folder, so none affects another."""
    names, marks = list(submissions), dict[int, StudentMark]()

    def mark(index: int) -> None:
        submission = submissions[names[index]]
        report = with_escapes(check_submission(submission.entries, rule, seconds))
        marks[index] = StudentMark(names[index], submission.id, report, points)

    in_parallel(mark, len(names), threads=jobs)
    return [marks[index] for index in range(len(names))]


def write_marks(path: Path, rule: str, marks: list[StudentMark]) -> None:
    """Write the marks and each submission's page of feedback: all of them, or none."""
    pages = (
        (page_path(path, name), PAGE, page_html(name, rule, report, points))
        for name, _, report, points in marks
    )
    parts = (part.name for part in RULES[rule].parts)
    columns = "name", "score", "passed", *parts, "findings", "id", "status"
    write_outputs((path, MARKS, csv_bytes(columns, map(_row, marks))), *pages)


def _row(mark: StudentMark) -> list[object]:
    """Return a student's row. The ID stays as the site wrote it, for a gradebook to match."""
    name, site_id, report, points = mark
    findings = report.review or " ".join(f"{each.name}: {each.detail}" for each in report.findings)
    return [
        f"'{name}" if NOT_TEXT.fullmatch(name) else name,
        mark.score,
        "yes" if report.passed else "no",
        *(None if report.review else round(points * report.earned(p), 6) for p in report.parts),
        CONTROL.sub("?", findings),
        site_id,
        report.status,
    ]


def write_gradescope(path: Path, report: CheckReport, points: float) -> None:
    tests = [
        {
            "name": part.name,
            "score": round(points * report.earned(part), 6),
            "max_score": round(points * part.weight, 6),
            "status": "passed" if report.earned(part) == part.weight else "failed",
            "output": report.outcome(part),
        }
        for part in report.parts
    ]
    output = "\n".join(check.detail for check in report.findings) or "Every check passed."
    if report.review:
        output = f"This could not be marked, so please ask for a review. {report.review}"
    results = {
        "score": round(points * (report.score or 0), 6),
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    }
    write_outputs((path, RESULTS, json.dumps(results, indent=2).encode()))
