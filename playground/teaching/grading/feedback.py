"""This module writes the page of feedback for one submission."""

import re
from html import escape
from pathlib import Path

from playground.files.outputs import ChecksumInside, markup_comment
from playground.teaching.grading.private_copy import FEEDBACK
from playground.teaching.grading.report import CheckReport

HEAD = """<!doctype html>
<meta name="generator" content="RL Playground feedback">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<style>
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em }
  table { border-collapse: collapse; width: 100% }
  th, td { border-bottom: 1px solid #ccc; padding: .3em .8em .3em 0; text-align: left }
  .finding { border-left: 4px solid #b3261e; padding-left: 1em; overflow-wrap: anywhere }
</style>
"""
PAGE = ChecksumInside("a page of feedback", markup_comment, b"<style>")


def feedback_folder(marks: Path) -> Path:
    return marks.parent / (marks.stem + FEEDBACK)


def page_path(marks: Path, name: str) -> Path:
    return feedback_folder(marks) / f"{name}.html"


def _in_words(message: str) -> str:
    """Return a message as HTML, with `cell 3:13:` written out as `cell 3, line 13:`."""
    return escape(re.sub(r"(\.py|, cell \d+):(\d+): ", r"\1, line \2: ", message, count=1))


def page_html(name: str, rule: str, report: CheckReport, points: float = 1) -> bytes:
    """Return the page that tells one student their score and findings."""
    score = f"Score: {points * (report.score or 0):g} of {points:g}"
    score = "No score yet: this needs a review" if report.review else score
    lines = [
        f"<title>{escape(name)}</title>",
        f"<h1>{escape(name)}</h1>",
        f"<p>Checked as {escape(rule)}. <strong>{score}</strong></p>",
        "<table><tr><th>Part<th>Earned<th>Of<th>Result",
    ]
    failed = {check.part for check in report.findings}
    for part in report.parts:
        result = "See below." if part.name in failed else report.outcome(part)
        earned = "" if report.review else f"{points * report.earned(part):g}"
        lines.append(f"<tr><td>{part.name}<td>{earned}<td>{points * part.weight:g}<td>{result}")
    lines.append("</table>")
    if report.review:
        lines += ["<h2>What to change</h2>", f'<p class="finding">{_in_words(report.review)}</p>']
    if failed:
        lines.append("<h2>What to mend</h2>")
        lines += [
            f'<p class="finding"><strong>{check.name}:</strong> {_in_words(check.detail)}</p>'
            for check in report.findings
        ]
    if not report.passed:
        lines.append(f"<p>To check again: <code>playground check-agent FILE --as {rule}</code>")
    if passes := [check for check in report.checks if check.passed]:
        items = (f"<li><strong>{check.name}:</strong> {escape(check.detail)}" for check in passes)
        lines += ["<h2>What is right</h2>", "<ul>", *items, "</ul>"]
    return (HEAD + "\n".join(lines) + "\n").encode()
