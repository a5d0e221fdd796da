"""The processes that a user's agent starts end with it."""

import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from playground.student_code import process
from playground.teaching.grading.check import check_agent
from tests.runs.helpers import until
from tests.teaching.grading.submissions import Q_LEARNING, changed

# Each child gives up after two minutes, so a failing test leaves nothing behind for long.
PARENT = """
import multiprocessing, os, pathlib, subprocess, sys, time
SLEEP = [sys.executable, "-S", "-c", "import time; time.sleep(120)"]
children = [subprocess.Popen(SLEEP), subprocess.Popen(SLEEP, start_new_session=True)]
children.append(multiprocessing.Process(target=time.sleep, args=(120,)))
children[-1].start()
time.sleep(0.6)
pids = [os.getpid(), *(child.pid for child in children)]
pathlib.Path(__file__).with_name("pids").write_text(" ".join(map(str, pids)))
"""


def on_loading(code):
    """Return a right agent that runs some code as its class is made."""
    return changed(Q_LEARNING, ("class MyAgent:", f"class MyAgent:\n    exec({code!r}, globals())"))


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def assert_all_end(folder):
    pids = [int(pid) for pid in (folder / "pids").read_text().split()]
    assert len(pids) == 4
    until(lambda: not any(map(is_running, pids)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rest", "seconds", "finding"),
    [
        ("", 60, ""),
        ("os._exit(3)", 60, "with exit code 3"),
        ("while True: pass", 2, "time limit"),
        ("while True: print('x' * 9999)", 60, "printed over"),
    ],
    ids=["right", "exit", "loop", "flood"],
)
def test_children_end_with_the_check(rest, seconds, finding, tmp_path):
    (tmp_path / "agent.py").write_text(on_loading(PARENT + rest))
    report = check_agent(str(tmp_path / "agent.py"), "q-learning", seconds)
    assert finding in report.review if finding else report.passed
    assert_all_end(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("rest", ["time.sleep(120)", "__import__('re').match('(a+)+b', 'a' * 32)"])
def test_children_end_when_the_program_is_killed(rest, tmp_path):
    (tmp_path / "agent.py").write_text(on_loading(PARENT + rest))
    check = (
        "from playground.teaching.grading.check import check_agent as c; c(input(), 'sarsa', 100)"
    )
    with subprocess.Popen([sys.executable, "-c", check], stdin=subprocess.PIPE) as program:
        program.stdin.write(f"{tmp_path / 'agent.py'}\n".encode())
        program.stdin.flush()
        until(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text())
        program.kill()
    assert_all_end(tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no process groups to find an orphan by")
def test_a_shells_background_job_ends_too(tmp_path):
    job = f"import os; os.system('sleep 120 & echo $! > \"{tmp_path}/pid\"')\n"
    (tmp_path / "agent.py").write_text(on_loading(job))
    assert check_agent(str(tmp_path / "agent.py"), "q-learning").passed
    until(lambda: not is_running(int((tmp_path / "pid").read_text())))


@pytest.mark.slow
def test_the_memory_limit_holds_for_children(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "MEMORY", 250 * 2**20)
    child = "import time; held = b'x' * 300 * 2**20; time.sleep(120)"
    source = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    (tmp_path / "agent.py").write_text(on_loading(source))
    report = check_agent(str(tmp_path / "agent.py"), "q-learning", 30)
    assert "GB of memory" in report.review
