"""Several runs kept level, step for step, so that one timeline serves them all."""

from typing import Any

from playground.parameters import Settings
from playground.runs.run import FOREVER, Run, State


class Race:
    finished = False

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs

    @property
    def steps(self) -> int:
        return min(run.steps for run in self.runs)

    @property
    def laps(self) -> int:
        return min(run.laps for run in self.runs)

    def compile(self) -> None:
        for run in self.runs:
            run.compile()

    def advance(self, steps: int, episodes: int = FOREVER, **orders: Any) -> None:
        """The one with the fewest episodes sets the pace, and the others catch up with it."""
        if self.laps < episodes:
            last = min(self.runs, key=lambda run: run.laps)
            last.advance(self.steps + steps - last.steps, episodes, **orders)
            for run in self.runs:
                while (before := run.steps) < last.steps:
                    run.advance(last.steps - before, **orders)
                    if run.steps == before:  # it is fitting a model
                        break

    def tune(self, settings: Settings) -> None:
        for run in self.runs:
            run.tune(settings)

    def snapshot(self) -> tuple[list[State], int]:
        snapshots = [run.snapshot() for run in self.runs]
        return [state for state, _ in snapshots], sum(size for _, size in snapshots)

    def restore(self, states: list[State]) -> None:
        for run, state in zip(self.runs, states, strict=True):
            run.restore(state)
