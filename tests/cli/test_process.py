"""What only a real process shows."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

MAIN = str(Path(__file__).parents[2] / "main.py")
ENDLESS = """
import sys

class Endless:
    def __init__(self, action_counts):
        self.q = [[0] * n for n in action_counts]

    def act(self):
        print("began", file=sys.stderr, flush=True)
        while True:
            pass

    def learn(self):
        pass
"""


def start(*words, options=(), **env):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *options, MAIN, *words], env=os.environ | env, **pipes)


@pytest.mark.slow
@pytest.mark.parametrize("word", ["--help", "list"])
def test_help_and_list_import_nothing_heavy(word):
    out, err = start(word, options=("-X", "importtime")).communicate()
    imported = {line.rpartition("|")[2].strip() for line in err.decode().splitlines()}
    assert out and "numpy" in imported
    assert not imported & {"numba", "pygame", "matplotlib", "sklearn", "gymnasium"}


@pytest.mark.slow
def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    level = tmp_path / "level.yaml"
    level.write_text("start: 凉\nstates: {凉: {go: [{to: b, reward: -2}]}, b: {}}", "utf-8")
    out, err = start("solve", str(level), PYTHONIOENCODING="cp1252").communicate()
    assert err == b"" and "凉 go -2 -> b" in out.decode()
    _, err = start("solve", "ε", PYTHONIOENCODING="cp1252").communicate()
    assert "'ε'" in err.decode()


@pytest.mark.slow
def test_a_closed_pipe_ends_it_quietly():
    with start("list") as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_even_an_endless_step(tmp_path):
    (tmp_path / "endless.py").write_text(ENDLESS)
    with start("train", "windy", "--agent", f"{tmp_path}/endless.py:Endless") as process:
        assert process.stderr.readline() == b"began\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"")
    assert process.returncode == -signal.SIGINT


@pytest.mark.slow
def test_render_prints_nothing_but_its_json(tmp_path):
    out = str(tmp_path / "a.png")
    said = start("render", "windy", "--episodes", "1", "--out", out, "--json").communicate()
    assert (json.loads(said[0]), said[1]) == ({"out": out}, b"")


COMPILING = """
from playground.core.kernels import compiled
from playground.runs.loop import diverged
from playground.agents.records import NO_UPDATE
fast = compiled(diverged)
print(fast(NO_UPDATE), sum(fast.stats.cache_hits.values()))
"""


def compile_with(cache, prelude=""):
    """Whether it found the code in the cache."""
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", prelude + COMPILING]
    done = subprocess.run(command, env=env, cwd=Path(MAIN).parent, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return {"False 0": False, "False 1": True}[done.stdout.strip()]


@pytest.mark.slow
def test_only_a_train_that_compiles_says_so_and_its_json_stays_whole(tmp_path):
    words = "train", "windy", "--runs", "3", "--json"
    first, second = (start(*words, NUMBA_CACHE_DIR=str(tmp_path)).communicate() for _ in range(2))
    assert first[1].startswith(b"Compiling.") and first[1].count(b"\n") == 1
    assert second[1] == b"" and json.loads(first[0]) == json.loads(second[0])


@pytest.mark.slow
def test_a_broken_cache_costs_one_compile(tmp_path):
    assert not compile_with(tmp_path)
    for ending, damage in [
        ("nbc", lambda data: b""),
        ("nbi", lambda data: data[:30]),
        ("nbc", lambda data: data[:500] + bytes(500) + data[1000:]),
    ]:
        (file,) = tmp_path.rglob(f"*.{ending}")
        file.write_bytes(damage(file.read_bytes()))
        assert not compile_with(tmp_path)
    assert compile_with(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("failing", ["os.makedirs", "os.replace"], ids=["read-only", "full"])
def test_a_cache_that_cannot_be_written_costs_a_compile(tmp_path, failing):
    prelude = f"import os\ndef fail(*_, **__): raise OSError(28, 'No')\n{failing} = fail"
    assert not compile_with(tmp_path, prelude)


@pytest.mark.slow
def test_it_trains_with_the_compiler_off_as_for_a_debugger():
    words = [sys.executable, MAIN, "train", "racing-car", "--runs", "2", "--json"]
    plain, compiled = (
        subprocess.check_output(words, env=os.environ | {"NUMBA_DISABLE_JIT": off})
        for off in ("1", "0")
    )
    assert plain == compiled
