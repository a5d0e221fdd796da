"""Scores a try at a challenge.

A try is an entry: the settings, rules, grid or policy that the step lets a learner change. It is
scored on fresh runs over fixed seeds, just as the file's solution is, so nothing that was done to
the run on screen counts. Only games that are played by hand are scored as they were played.
"""

from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.core.parameters import fitting
from playground.core.tasks import raise_if_cancelled
from playground.core.wording import counted, shown
from playground.levels.model import GridLevel
from playground.levels.rules import level_rules
from playground.presenters.drawn_policy import first_policy
from playground.simulation.setup import AgentSetup
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.controls import WALLS, Controls
from playground.teaching.lessons.figures import Facts
from playground.teaching.lessons.model import (
    LONGEST_RUN,
    Actions,
    LessonTask,
    Opening,
    RunLength,
    Score,
    TaskSolution,
)
from playground.teaching.lessons.scene import Scene, agent_of, by_name, performed


class ScoredTry(NamedTuple):
    """The figure of each run of a try, and the first of those runs as it ended."""

    figures: list[float]
    first: Facts

    @property
    def score(self) -> float:
        """The mean, rounded as it is shown, so that what reads as par is par."""
        return float(f"{fmean(self.figures):.4g}")


def changes_in(own: Scene, usual: Scene, controls: Controls) -> Actions:
    """Return the offered settings and rules that differ between a learner's scene and the usual."""

    def rules(scene: Scene) -> dict[str, str]:
        found = level_rules(scene.world.level) if scene.world.level else {}
        return {name: f"{found[name].value:.12g}" for name in controls.rules if name in found}

    def settings(scene: Scene) -> dict[str, str]:
        found = scene.simulations[0].settings if scene.run else {}
        return {name: str(found[name]) for name in controls.settings if name in found}

    return Actions(
        rules=dict(sorted(rules(own).items() - rules(usual).items())),
        set=dict(sorted(settings(own).items() - settings(usual).items())),
    )


def entry_of(start: Scene, own: Scene, controls: Controls) -> TaskSolution:
    """Return what a learner has changed, or raise an error if the step does not allow it."""
    level, changes = own.world.level, changes_in(own, start, controls)
    entry = TaskSolution(rules=changes.rules, set=changes.set)
    if own.run:
        moved = WALLS in controls.commands and isinstance(level, GridLevel) and list(level.grid)
        return entry.model_copy(update={"grid": moved or None})
    assert level
    if own.screen == "policy":
        return entry.model_copy(update={"draw": level.policies.get(first_policy(level))})
    if isinstance(level, GridLevel):
        entry = entry.model_copy(update={"grid": list(level.grid)})
    allowed = performed(start, entry).world
    if (allowed.gamma, allowed.max_steps) != (own.world.gamma, own.world.max_steps) or not (
        allowed.same_rules_as(own.world)
    ):
        raise PlaygroundError("a rule has been changed that this challenge keeps fixed; undo that")
    return entry


def scored(start: Scene, task: LessonTask, entry: TaskSolution) -> ScoredTry | Facts:
    """Run an entry from its first step with each seed.

    If it does not meet the task's `until`, return the figures that show so.
    """
    score, figures, first = task.score, [], None
    assert score
    by_hand = start.screen == "play"
    _check_changes(entry, score.changes)
    design = performed(start, Actions(rules=entry.rules, grid=entry.grid, draw=entry.draw))
    _check_paint(start, design, score.paint)
    for seed in range(score.seeds if design.run or score.agent else 1):
        raise_if_cancelled(seed / score.seeds)
        fresh = _fresh(design, score, entry, seed)
        before = Facts(fresh if design.run else design)
        if not (by_hand or seed or before.meets(task.until)):
            return before
        if by_hand and not entry.agent:
            end = _played(fresh, entry.moves, score)
        else:
            end = _finished(fresh, score, score.run or (RunLength(episodes=1) if by_hand else None))
        if by_hand and not end.meets(task.until):
            return end
        if by_hand and not is_over(end, score):
            raise PlaygroundError("the solution does not play a whole game")
        figures.append(end.number(score.figure))
        first = first or end
    assert first
    return ScoredTry(figures, first)


def is_over(game: Facts, score: Score) -> bool:
    """Return whether a game by hand has reached its length, which is one episode by default."""
    run, length = game.scene and game.scene.run, score.run or RunLength()
    assert isinstance(run, Simulation)
    over = run.steps >= length.steps if length.steps else run.rounds >= (length.episodes or 1)
    return over or bool(score.stop and game.meets(score.stop))


def _check_changes(entry: TaskSolution, most: int | None) -> None:
    changed = [name.replace("_", " ") for name in (*entry.set, *entry.rules)]
    if most and len(changed) > most:
        raise PlaygroundError(
            f"only {counted(most, 'change')} may be made, and these have changed: "
            f"{', '.join(changed)}"
        )


def _check_paint(start: Scene, design: Scene, paint: str) -> None:
    old, new = start.world.level, design.world.level
    if not (isinstance(old, GridLevel) and isinstance(new, GridLevel)):
        return
    if old.shape != new.shape:
        raise PlaygroundError("the grid must keep its size")
    for row, lines in enumerate(zip(old.grid, new.grid, strict=True)):
        for column, (was, now) in enumerate(zip(*lines, strict=True)):
            if was != now and not (was in paint and now in paint):
                raise PlaygroundError(
                    f"row {row}, column {column} has changed from {shown(was)} to {shown(now)}, "
                    f"and only these tiles may take each other's place: {' '.join(paint)}"
                )


def _fresh(design: Scene, score: Score, entry: TaskSolution, seed: int) -> Scene:
    """Return a run at its first step. Without an agent, an edited level is judged exactly."""
    settings = by_name(score.settings) | by_name(entry.set) | {"seed": seed}
    name = entry.agent or score.agent
    agent = name and agent_of(Opening(), AgentSetup(agent=name)).agent
    if isinstance(design.run, Simulation):
        own = fitting(design.world.parameters, design.run.settings)
        model = Simulation(design.world, agent, **own) if entry.agent and agent else design.run
        run = model.restarted(agent, **settings)
    elif agent:
        run = Simulation(design.world, agent).restarted(agent, **settings)
    else:
        return design
    run.check_settings(by_name(score.settings) | by_name(entry.set))
    return Scene("learn", design.world, run)


def _played(fresh: Scene, moves: tuple[str, ...], score: Score) -> Facts:
    """Return the figures after a game's moves. Those that come after its end are not made."""
    game = Facts(fresh)
    for move in moves:
        if not is_over(game, score):
            game = game.after(Actions(moves=(move,)))
    return Facts(game.scene and replace(game.scene, screen="play", moved_from=0))


def _finished(fresh: Scene, score: Score, length: RunLength | None) -> Facts:
    """Return the figures at the end of a run, which `stop` may end after any episode or sweep."""
    run = fresh.run
    if not isinstance(run, Simulation):
        return Facts(fresh)
    if not length:
        raise PlaygroundError("the score needs a `run`, such as {episodes: 100}")
    if not score.stop:
        return Facts(performed(fresh, Actions(run=length)))
    if not (rounds := length.episodes or length.sweeps):
        raise PlaygroundError("with `stop`, give the run in episodes or sweeps")
    Facts(fresh).check_names(score.stop)
    for _ in range(rounds):
        run.playback.run_now(LONGEST_RUN, run.rounds + 1)
        if Facts(fresh).meets(score.stop):
            break
    return Facts(replace(fresh, moved_from=0))
