"""Every shipped lesson, played to its end through the window's events."""

import pytest

from playground.levels.arrows import ARROWS
from playground.teaching.lessons.answers import NameAnswer
from playground.teaching.lessons.reader import lesson_name, shipped_lessons
from playground.ui.display import SMALLEST
from tests.ui.legibility import faults, show_on

KEYS = ("up", "right", "down", "left")


def attempt(user):
    return user.app.navigation.screen.attempt


def calm(user):
    """Skips the replay of what a step has run."""
    if (run := user.simulation) and run.playback.playing:
        run.playback.seek(run.timeline.last)
    user.send([])


def give(user, question, right):
    answer = question.answer
    if not isinstance(answer, NameAnswer):
        number = answer.exact if right else answer.exact + 7.77
        user.enter(f"{number:.3f}".replace("-", "−").replace(".", ","))
    elif answer.options:
        place = next(k for k, text in enumerate(answer.options) if (text in answer.rights) == right)
        user.click(f"Option {place + 1}")
    else:
        user.type("Answer", answer.rights[0] if right else "nowhere")


def carry_out(user, task):
    """The task's solution, by keys and clicks."""
    solution, screen = task.solution, user.app.navigation.screen
    for name, value in solution.rules.items():
        user.type(f"{screen.shown.page.sliders.live.rules[name].label} value", value)
    for name, value in solution.set.items():
        set_by_hand(user, next(p for p in user.simulation.parameters if p.name == name), value)
    for row, arrows in enumerate((solution.draw or "").split()):
        for column, arrow in enumerate(arrows):
            if arrow in ARROWS:
                way = [(0, -1), (1, 0), (0, 1), (-1, 0)][ARROWS.index(arrow)]
                user.drag(user.camera.position((column + 0.3 * way[0], row + 0.3 * way[1])))
    for _ in range(solution.improve):
        user.press("i")
    for move in solution.moves:
        user.press(move) if move in KEYS else user.click(move)
    if solution.run:
        user.press(*["."] * 11, "space")


def set_by_hand(user, parameter, value):
    label = f"{parameter.label} {parameter.symbol}".strip()
    if set(parameter.choices) == {"on", "off"}:
        user.click(label)
    elif parameter.choices:
        user.click(parameter.label, parameter.title_of(value))
    else:
        user.type(f"{label} value" if parameter.step else parameter.label, value)


def looked_at(user):
    """In the smallest window and in Present, with nothing clipped and no need to scroll."""
    calm(user)
    found = []
    for _ in range(2):
        found += faults(user) + ["scrolls" for c in user.app.gui.controls if c.name == "Scroll"]
        user.do("Present")
        show_on(user, (1920, 1080) if user.app.navigation.screen.presenting else SMALLEST)
    return [(attempt(user).stage.index + 1, fault) for fault in found]


@pytest.mark.slow
@pytest.mark.parametrize("path", shipped_lessons(), ids=lesson_name)
def test_a_lesson_from_start_to_finish(user, path):
    show_on(user, SMALLEST)
    user.drop(path)
    found = []
    for index in range(len(user.app.navigation.screen.lesson.steps)):
        stage = attempt(user).stage
        assert (stage.index, stage.scene is not None) == (index, True), stage.text
        assert len(stage.text.split()) < 60
        if attempt(user).open:
            assert user.app.gui.commands["Next"].action is None
        if question := stage.question:
            give(user, question, right=False)
            assert attempt(user).open
            assert user.sees(attempt(user).reply[:20])
            found += looked_at(user)
            if not isinstance(question.answer, NameAnswer) and not user.app.gui.entry:
                user.click("Answer")
            give(user, question, right=True)
            assert attempt(user).outcome.startswith("Correct")
        elif stage.task:
            found += looked_at(user)
            carry_out(user, stage.task)
            user.until(lambda: attempt(user).outcome == "Done")
        found += looked_at(user)
        user.press("return")
    assert user.waits_to_see("1 of 12 finished")
    assert not found, "\n".join(map(str, found))
