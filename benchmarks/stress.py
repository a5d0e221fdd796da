"""A long run of the tests' random tester, in several processes that share out the places.

`python -m benchmarks.stress [EVENTS] [SEED] [PROCESSES]` prints what it reached. It fails if the
window meets a fault, if an edit, an answer or a run is lost, or if some place gets no event.
"""

import multiprocessing
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path
from random import Random
from unittest.mock import patch

from playground.simulation.playback import Playback
from playground.ui.app import new_app
from tests.ui.places import Place, every_place, ways
from tests.ui.random_tester import RandomTester, Report

DEFAULTS = 200_000, 0, 2
BUSY = "screen", "question"  # These kinds of place have the most to do, and get more visits.


def compile_only_q_learning() -> None:
    """Leave other agents interpreted while they are watched, unless something waits for them.

    Compiling every agent for every world would take longer than all the events. An interpreted
    run has the same results, and also checks its indices.
    """

    def is_behind(playback: Playback) -> bool:
        agent = getattr(playback.timeline.run, "agent", None)
        return bool(vars(playback)["_needs_compiling"] and agent and agent.name == "q-learning")

    behind = property(
        is_behind, lambda playback, value: vars(playback).update(_needs_compiling=value)
    )
    patch.object(Playback, "_needs_compiling", behind, create=True).start()


def tour(events: int, seed: int, places: list[Place]) -> Report:
    """Return the report of one tester, in a window and a home folder of its own."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["PLAYGROUND_HOME"] = home
        (folder := Path(home) / "files").mkdir()
        compile_only_q_learning()
        app = new_app((1024, 640))
        report = RandomTester(app, seed, folder).tour(places, events)
        app.navigation.screen.close()
        return report


def main(events: int, seed: int, processes: int) -> bool:
    """Print each fault as it comes, then each place's events, and return whether all went well."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    places = [*ways(), *(place for place in ways() if place[0] in BUSY for _ in range(3))]
    Random(seed).shuffle(places)
    shares = [places[k::processes] for k in range(processes)]
    seeds = range(seed * processes, (seed + 1) * processes)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        reports = list(pool.map(partial(tour, events // processes), seeds, shares))
    reached = sum((report.reached for report in reports), Counter[Place]())
    faults = {fault for report in reports for fault in report.faults}
    for kind, group in groupby(sorted(every_place()), lambda place: place[0]):
        counts = [f"{place[1]} {reached[place]:,}" for place in group]
        print(f"{kind} ({len(counts)}): {'; '.join(counts)}\n")
    missed = sorted(every_place() - set(reached))
    print(
        f"{sum(report.events for report in reports):,} events, {len(faults)} faults, "
        f"{len(every_place()) - len(missed)} of {len(every_place())} places reached"
    )
    for kind, name in missed:
        print(f"Never reached: {kind} {name}")
    return not (faults or missed)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:]), *DEFAULTS[len(sys.argv) - 1 :]))
