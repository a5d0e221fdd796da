"""Several processes kept level, step for step, so that one timeline serves them all."""

from typing import Any, Self

from playground.core.parameters import Settings
from playground.runs.algorithm import FOREVER, Algorithm


class Race:
    round_name = "Episode"
    finished = False
    driven_by_hand = False

    def __init__(self, processes: list[Algorithm[Any]]) -> None:
        self.processes = processes

    @property
    def steps(self) -> int:
        return min(process.steps for process in self.processes)

    @property
    def rounds(self) -> int:
        return min(process.rounds for process in self.processes)

    def compile(self) -> None:
        for process in self.processes:
            process.compile()

    def advance(self, steps: int, rounds: int = FOREVER, **options: Any) -> None:
        """The one with the fewest episodes sets the pace, and the others catch up with it."""
        if self.rounds < rounds:
            last = min(self.processes, key=lambda process: process.rounds)
            last.advance(self.steps + steps - last.steps, rounds, **options)
            for process in self.processes:
                while (before := process.steps) < last.steps:
                    process.advance(last.steps - before, **options)
                    if process.steps == before:  # it is fitting a model
                        break

    def tune(self, settings: Settings) -> None:
        for process in self.processes:
            process.tune(settings)

    def snapshot(self) -> tuple[list[Any], int]:
        snapshots = [process.snapshot() for process in self.processes]
        return [state for state, _ in snapshots], sum(size for _, size in snapshots)

    def restore(self, states: list[Any]) -> None:
        for process, state in zip(self.processes, states, strict=True):
            process.restore(state)

    def copy(self, states: list[Any]) -> Self:
        return type(self)([p.copy(state) for p, state in zip(self.processes, states, strict=True)])
