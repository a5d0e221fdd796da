"""The command `playground experiment`."""

from argparse import Namespace

from playground.cli.terminal import (
    finite_or_none,
    say,
    say_json,
    say_table,
    say_wrapped,
    with_progress,
)
from playground.core.wording import counted
from playground.experiments.reader import find_experiment, read_experiment
from playground.experiments.report import result_files, summary, table_rows, write_results
from playground.experiments.runner import run_experiment
from playground.files.cut_text import cut_text_warnings
from playground.files.outputs import check_output


def experiment(args: Namespace) -> None:
    """Run an experiment, write its files, and print its table."""
    asked = read_experiment(find_experiment(args.experiment))
    for file, kind in result_files(asked.path, args.out).items():
        check_output(file, kind)
    results = with_progress("Running", lambda: run_experiment(asked))
    files = write_results(results, args.out)
    design, warnings = asked.design, cut_text_warnings(asked.source)
    measure = results.plan.y_label
    if args.json:
        table = [
            {key: finite_or_none(value) for key, value in row.items()} for row in summary(results)
        ]
        report = {"name": asked.name, "measure": measure, "table": table}
        say_json(report | {"files": [*map(str, files)], "warnings": warnings})
        return
    for warning in warnings:
        say(warning)
    say(asked.name)
    say_wrapped(asked.description.split(), " ")
    say()
    margins = ", with 95% margins" if design.runs > 1 else ""
    length = counted(design.steps, "step") if design.steps else f"{design.episodes:,}"
    say(f"{measure}, over {counted(design.runs, 'run')} of {length}{margins}:")
    rows = table_rows(results)
    say_table(rows, "<".ljust(len(rows[0]), ">"))
    say()
    for file in files:
        say(f"Wrote {file}")
