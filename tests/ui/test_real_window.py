"""The real window, on an X server of its own, worked by real key presses and mouse clicks."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from playground.levels.reader import read_level

ROOT = Path(__file__).parents[2]
PATIENCE = 180  # seconds, which only a failing test uses up
MISSING = [tool for tool in ("Xvfb", "xdotool", "setxkbmap") if not shutil.which(tool)]
pytestmark = pytest.mark.skipif(
    bool(MISSING) and os.environ.get("REAL_WINDOW") != "required",
    reason=f"the real window needs {', '.join(MISSING)}",
)


class RealUser:
    """Each action returns once the window has drawn a frame that took in all of its events."""

    def __init__(self, program, environment, state_file):
        self.program, self.environment, self.state_file = program, environment, state_file
        self.releases = 0
        self.waits_to_see("Free play")
        self.window = self.run("xdotool", "search", "--sync", "--onlyvisible", "--pid", program.pid)
        self.run("xdotool", "windowfocus", "--sync", self.window)

    def run(self, *command):
        words = [str(word) for word in command]
        return subprocess.check_output(
            words, env=self.environment, text=True, timeout=PATIENCE
        ).strip()

    def until(self, condition):
        deadline, state = time.monotonic() + PATIENCE, None
        while not (state and condition(state)):
            assert self.program.poll() is None, "the program has ended"
            assert time.monotonic() < deadline, f"it never happened: {state}"
            time.sleep(0.01)
            if self.state_file.exists():
                state = json.loads(self.state_file.read_text())
                assert not state["faults"], state["faults"][0]
        return state

    def waits_to_see(self, words):
        self.until(lambda state: words in state["text"])

    def act(self, releases, *command):
        self.run("xdotool", *command)
        self.releases += releases
        self.until(lambda state: state["releases"] >= self.releases)

    def press(self, *keys):
        for key in keys:
            self.act(key.count("+") + 1, "key", "--delay", 0, key)

    def enter(self, word):
        self.press(*word, "Return")

    def drag(self, name, right=0):
        """Press the mouse on the middle of a control, and release it so many pixels further."""
        x, y = self.until(lambda state: name in state["controls"])["controls"][name]
        move = "mousemove", "--window", self.window
        self.act(1, *move, x, y, "mousedown", 1, *move, x + right, y, "mouseup", 1)

    def save(self, name):
        self.press("ctrl+s")
        self.enter(name)
        self.waits_to_see(f"{name}.yaml")

    def quit(self):
        self.run("xdotool", "key", "ctrl+q")
        assert self.program.wait(PATIENCE) == 0


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def real_user(tmp_path):
    # With -r no key repeats, however late a busy machine releases it.
    server = "Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset", "-r"
    with running(*server, "-nolisten", "tcp", stdout=subprocess.PIPE, text=True) as xvfb:
        display = xvfb.stdout.readline().strip()
        assert display, "Xvfb did not start"
        environment = os.environ | {
            "DISPLAY": f":{display}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",  # or SDL drops a click just after the focus came
            "XMODIFIERS": "@im=none",
        }
        state_file = tmp_path / "window.json"
        command = sys.executable, "-m", "tests.ui.observed_window", state_file
        with running(*command, env=environment, cwd=ROOT) as program:
            yield RealUser(program, environment, state_file)


@pytest.mark.slow
def test_a_grid_and_a_graph_are_drawn_and_saved(real_user, home):
    user = real_user
    user.press("ctrl+n")
    user.drag("Board", right=120)
    user.save("maze")
    rows = [row for row in read_level(home / "levels" / "maze.yaml").grid if "#" in row]
    assert len(rows) == 1
    assert "##" in rows[0]

    user.press("ctrl+shift+n", "n")
    user.enter("hot")
    user.press("n")
    user.enter("cold")
    user.press("r")
    user.enter("done")
    user.press("Left", "a")
    user.enter("go")
    user.drag("go 1 reward")
    user.enter("7")
    user.waits_to_see("The start is worth 7.")
    user.save("kettle")
    graph = read_level(home / "levels" / "kettle.yaml")
    (outcome,) = graph.states["hot"]["go"]
    assert (list(graph.states), outcome.to, outcome.reward) == (["hot", "done"], "done", 7)
    user.quit()


@pytest.mark.slow
def test_the_clipboard_works_on_a_russian_layout(real_user):
    user = real_user
    user.press("ctrl+shift+n", "n", "o", "k")
    user.run("setxkbmap", "ru")
    a, x, c, v = "37+38", "37+53", "37+54", "37+55"  # X's codes of Ctrl and of each letter's key
    user.press(a, c, v, v, a, x, v, v, "55", "Return")
    user.waits_to_see("State okokokokм")
