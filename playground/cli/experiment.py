"""The command `playground experiment`."""

from argparse import Namespace

from playground.cli.flags import Parser
from playground.cli.terminal import (
    finite_or_none,
    say,
    say_json,
    say_table,
    say_wrapped,
    with_progress,
)
from playground.core.wording import slug
from playground.experiments.reader import find_experiment, read_experiment
from playground.experiments.report import result_files, summary, tables, write_results
from playground.experiments.runner import Results
from playground.files.cut_text import cut_text_warnings
from playground.files.outputs import check_output


def experiment_flags(parser: Parser) -> None:
    parser.runs(experiment)
    parser.add_argument("experiment", metavar="NAME_OR_FILE", help="see `playground list`")
    where = "where the figure and CSV go (default: results)"
    parser.path("--out", where, "FOLDER", default="results")
    formats = ("png", "svg", "pdf")
    parser.add_argument("--format", choices=formats, default="png", help="of the figure")


def experiment(args: Namespace) -> None:
    """Run an experiment, write its files, and print its table."""
    asked = read_experiment(find_experiment(args.experiment))
    design, results = asked.design, Results(asked)
    by_number = design.book and slug(args.experiment) == slug(design.book)
    figure = args.out / f"{slug(design.book) if by_number else asked.path.stem}.{args.format}"
    for file, kind in result_files(results, figure).items():
        check_output(file, kind)
    with_progress("Running", results.run)
    files, warnings = write_results(results, figure), cut_text_warnings(asked.source)
    if args.json:
        table = [
            {key: finite_or_none(value) for key, value in row.items()} for row in summary(results)
        ]
        measure = next((panel.plan.y_label for panel in results.panels if panel.measured), None)
        report = {"name": asked.name, "book": design.book or None, "caption": design.caption}
        report |= {"measure": measure}
        say_json(report | {"table": table, "files": [*map(str, files)], "warnings": warnings})
        return
    for warning in warnings:
        say(warning)
    say(asked.title)
    say_wrapped((design.caption or asked.description).split(), " ")
    say()
    for title, rows in tables(results):
        say(f"{title}:")
        say_table(rows, "<".ljust(len(rows[0]), ">"))
        say()
    for file in files:
        say(f"Wrote {file}")
