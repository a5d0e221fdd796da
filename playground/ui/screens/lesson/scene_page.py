"""A lesson's scene on a real page, and whether the learner has met the task there."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.tasks import Latest, TaskGroup
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.controls import KNOCK, WALLS, Controls
from playground.teaching.lessons.figures import Facts
from playground.teaching.lessons.model import LessonTask
from playground.teaching.lessons.scene import Scene
from playground.teaching.lessons.staging import Stage
from playground.teaching.lessons.tries import JudgedTry, judge_try
from playground.ui.kit.commands import Action
from playground.ui.screens.common.page import Page
from playground.ui.screens.edit.saving import confirm_leaving
from playground.ui.screens.lesson.attempt import Attempt
from playground.ui.screens.lesson.controls import control_blocks
from playground.ui.screens.lesson.guide import GuideBlock
from playground.ui.screens.pages import page_kind
from playground.ui.services import Services
from playground.ui.state.workspace import Workspace
from playground.worlds.load import load_world

KNOCK_SPEED = 30  # steps a second, at which a knock can be followed by eye
TASK_SECONDS = 15  # that a task's solution would take, at the speed that its step starts with


def shown_copy(scene: Scene, plays: bool) -> Scene:
    """Return a copy of the scene for the window. If it `plays`, it replays its latest moves."""
    copy = scene.copy()
    if plays and copy.run and scene.moved_from is not None:
        copy.run.playback.replay_from(scene.moved_from)
    return copy


def opening_scene(stage: Stage) -> Scene | None:
    """Return the scene as the step begins, at a speed that suits its task."""
    if stage.step.picture or not stage.scene:
        return None
    scene = shown_copy(stage.scene, plays=not (stage.question or stage.task or stage.step.open))
    if scene.run and stage.task and stage.end and stage.end.run:
        steps = stage.end.run.timeline.last - (stage.end.moved_from or 0)
        scene.run.playback.pace_for(steps, TASK_SECONDS)
    elif scene.run and KNOCK in stage.controls.commands:
        scene.run.playback.pace_for(KNOCK_SPEED, 1)
    elif stage.is_example and isinstance(scene.run, Simulation):
        scene.run.playback.pace_for(scene.run.method.speed(scene.world), 1)
    return scene


def closing_scene(stage: Stage, plays: bool) -> Scene | None:
    """Return a copy of the scene once the step is over, unless a picture has its place."""
    return shown_copy(stage.end, plays) if stage.end and not stage.picture else None


class ScenePage:
    """The ordinary page that shows a step's scene, with the check of the step's task."""

    def __init__(
        self,
        services: Services,
        scene: Scene,
        picked: Callable[[int, int], object],
        before: "ScenePage | None",
    ) -> None:
        self.scene = scene
        self.workspace = Workspace.unfiled(services.recent, scene.world, scene.run, scene.screen)
        self.game_steps: int | None = None  # the length of a challenge's game
        self._services, self._picked = services, picked
        self._last = scene.run.timeline.last if scene.run else 0
        self._check: Latest[JudgedTry | None] = Latest(ease=6, patience=float("inf"))
        self._untouched = self._fingerprint()
        self.page = self._new_page()
        if before and before.page.board and self.page.board:
            self.page.board.view.copy_camera_from(before.page.board.view)

    @property
    def replaying(self) -> bool:
        """Whether the scene's latest moves are still being played back."""
        return bool(self.workspace.run and self.workspace.run.playback.replaying)

    @property
    def present(self) -> Scene:
        """The scene as it is on screen, whose run is the very one that is shown."""
        run = self.workspace.run
        return Scene(self.scene.screen, run.world, run) if run else self.prepare_copy()()

    @property
    def steps(self) -> int:
        """The step of the run that is shown, or 0 if there is none."""
        return int(self.workspace.run.timeline.run.steps) if self.workspace.run else 0

    @property
    def at_end(self) -> bool:
        """Whether it shows the scene as the lesson has it, with nothing changed or rewound."""
        unchanged = self._fingerprint()[::2] == self._untouched[::2]
        return unchanged and self.steps == self._last

    def skip(self) -> None:
        """Go to the end of what is being played back."""
        if self.replaying and self.workspace.run:
            self.workspace.run.playback.skip_replay()

    def restrict(self, attempt: Attempt) -> None:
        """Tell the page what to hide, and what the learner may do with the mouse."""
        page, controls = self.page, attempt.controls
        if page.sliders:
            page.sliders.shows_thresholds = not attempt.open
        page.mask, page.picked, page.game_steps = attempt.mask, self._picked, self.game_steps
        page.moves_walls = WALLS in controls.commands
        for board in page.boards:
            board.may_knock = KNOCK in controls.commands

    def blocks(self, controls: Controls) -> list[GuideBlock]:
        return control_blocks(self.page, controls)

    def update(self, seconds: float) -> bool:
        if type(self.page) is not page_kind(self.workspace):
            self.page.close()
            self.page = self._new_page()
        return self.page.update(seconds)

    def draw(self, rect: Rect, guide: Callable[[Rect], object], locked: bool) -> None:
        """Draw the page with the guide beside it. An editor takes no edits while `locked`."""
        controls = self.page.gui.controls
        first = len(controls)
        guides = []  # the guide's own controls, which stay in use

        def beside(side: Rect) -> None:
            count = len(controls)
            guide(side)
            guides.extend(controls[count:])

        self.page.guide = beside
        self.page.draw(rect)
        if not locked or self.scene.run:
            return
        for control in controls[first:]:
            if control not in guides:
                control.click = control.drag = None
            if control.name == "Board" and self.page.board and control not in guides:
                control.drag = partial(self.page.board.drag, self._picked)

    def judge(
        self, tasks: TaskGroup, task: LessonTask, hidden: frozenset[str]
    ) -> tuple[JudgedTry | None, bool]:
        """Judge the learner's try on a thread. Return the latest result, and whether it is old."""
        if (moment := self._fingerprint()) == self._untouched and not self._check.value:
            return None, False
        if (found := self._check.value) and found.met:
            return found, False
        behind = self._check.follow(tasks, moment, partial(self._prepare, task, hidden))
        return self._check.value, behind

    def prepare_copy(self) -> Callable[[], Scene]:
        """Return a function that makes a copy of the scene on screen, and is safe on a thread."""
        screen, run, document = self.scene.screen, self.workspace.run, self.workspace.document
        fork, level, step = run and run.forked(), document and document.level, self.steps

        def copy() -> Scene:
            if fork:
                fork.timeline.seek(step)
                fork.playback.pause()
            return Scene(screen, fork.world if fork else load_world(level), fork)

        return copy

    def leave(self, then: Action) -> None:
        """Call `then`, after asking about an edited level. A drawn policy or a rule is dropped."""
        document = self.workspace.document
        if document and document.dirty and self.scene.screen == "edit":
            confirm_leaving(self.page.host, document, then)
            return
        if document:
            document.discard()
        then()

    def hand_over(self) -> Workspace:
        """Close the page, and return its workspace for free play."""
        self.page.close()
        return self.workspace

    def close(self) -> None:
        """Close the page. A run that the learner took further is kept among the recent ones."""
        self.page.close()
        if self.workspace.document:
            self.workspace.document.discard()
        run = self.workspace.run
        if run and (run is not self.scene.run or run.timeline.last > self._last):
            self.workspace.close()

    def _new_page(self) -> Page:
        return page_kind(self.workspace)(self._services, self.workspace)

    def _fingerprint(self) -> tuple[object, int, object]:
        """Return something that changes whenever the learner changes the run or the level."""
        run, document = self.workspace.run, self.workspace.document
        return run, self.steps, run.timeline.events[-1:] if run else document and document.level

    def _prepare(self, task: LessonTask, hidden: frozenset[str]) -> Callable[[], JudgedTry | None]:
        copy = self.prepare_copy()

        def check() -> JudgedTry | None:
            try:
                return judge_try(Facts(copy()), task, hidden)
            except PlaygroundError as error:  # such as a level that is half made
                return JudgedTry(None, f"Not yet: {error}.")

        return check
