"""`playground experiment`."""

import math
from argparse import Namespace

from playground.cli.terminal import say, say_json, say_table, say_wrapped, with_progress
from playground.core.wording import counted
from playground.experiments.reader import find_experiment, read_experiment
from playground.experiments.report import result_files, summary, table_rows, write_results
from playground.experiments.runner import run_experiment
from playground.files.cut_text import cut_text_warnings
from playground.files.outputs import check_output


def experiment(args: Namespace) -> None:
    asked = read_experiment(find_experiment(args.experiment))
    for file, kind in result_files(asked.path, args.out).items():
        check_output(file, kind)
    results = with_progress("Running", lambda: run_experiment(asked))
    files = write_results(results, args.out)
    design, warnings = asked.design, cut_text_warnings(asked.source)
    measure = results.subject.axis_labels[1]
    if args.json:
        table = [{key: _finite(value) for key, value in row.items()} for row in summary(results)]
        report = {"name": asked.name, "measure": measure, "table": table}
        say_json(report | {"files": [*map(str, files)], "warnings": warnings})
        return
    for warning in warnings:
        say(warning)
    say(asked.name)
    say_wrapped(asked.description.split(), " ")
    say()
    margins = ", with 95% margins" if design.runs > 1 else ""
    say(f"{measure}, over {counted(design.runs, 'run')} of {design.episodes:,}{margins}:")
    rows = table_rows(results)
    say_table(rows, "<".ljust(len(rows[0]), ">"))
    say()
    for file in files:
        say(f"Wrote {file}")


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value
