"""Every one of the book's figures is shipped, and runs by its number."""

import json
import runpy
from dataclasses import replace

import pytest

from playground.drawing.theme import THEMES
from playground.experiments.reader import (
    Time,
    book_of,
    find_experiment,
    read_experiment,
    shipped_experiments,
)
from playground.experiments.report import write_results
from playground.experiments.runner import run_experiment
from playground.experiments.stills import opened_at
from playground.files.paths import bundled
from playground.runs.measures import Readings, evaluator_for
from playground.ui.screens.gallery.thumbnails import miniature_file

FIGURES = "2.2 2.3 2.4 2.5 2.6 3.2 3.5 4.1 4.2 4.3 5.1 5.2 5.3 5.4 6.3 6.5 7.2 8.2 8.4 8.5 9.1 9.2"
FIGURES += " 9.10 10.1 10.2 11.2 11.5 12.6"
BOOK = [f"figure {number}" for number in FIGURES.split()]
BOOK += [f"example {number}" for number in ("6.2", "6.5", "6.6", "8.4")]


def test_each_is_shipped_once_with_a_caption_and_a_current_miniature():
    found = [read_experiment(path) for path in shipped_experiments() if book_of(path)]
    assert sorted(each.design.book for each in found) == sorted(BOOK)
    for each in found:
        assert "book" in each.design.caption, f"{each.stem} does not say how it differs"
        assert all(miniature_file(each.stem, theme).is_file() for theme in THEMES.values())
    make = runpy.run_path(str(bundled("assets") / "figures" / "make.py"))
    drawn = json.loads(make["DIGESTS"].read_text("utf-8"))
    stale = [each.stem for each in found if drawn.get(each.stem) != make["digest"](each)]
    assert not stale, f"run: python assets/figures/make.py {' '.join(stale)}"


def shorter(panel):
    """Return a panel, or a whole design, with at most two runs of at most 1,000 episodes."""
    less = {"runs": min(panel.runs, 2), "episodes": min(panel.episodes, 1000)}
    less["at"] = tuple(Time(unit, min(number, 1000)) for unit, number in panel.at)
    return panel.model_copy(update={key: less[key] for key in less.keys() & panel.model_fields_set})


@pytest.mark.slow
@pytest.mark.parametrize("book", BOOK)
def test_each_runs_by_its_number(book, tmp_path):
    experiment = read_experiment(find_experiment(book.replace(" ", "-")))
    panels = tuple(map(shorter, experiment.design.panels))
    design = shorter(experiment.design).model_copy(update={"panels": panels})
    results = run_experiment(replace(experiment, design=design))
    assert all(each.done.all() for each in results.measured)
    assert all(all(panel.stills) for panel in results.panels)
    for panel in (panel for panel in results.panels if panel.measured):
        last, schedule = panel.measured[-1][-1], panel.plan.schedule
        if not panel.plan.design.until:  # the run that a click opens is the one that was measured
            run = opened_at(last.trial, schedule.length, schedule.by_step).algorithm
            assert last.measure.read(Readings(run, evaluator_for(run))) == last.values[0, -1]
    *_, figure = write_results(results, tmp_path / "figure.png")
    assert design.book == book and figure.read_bytes().startswith(b"\x89PNG")
