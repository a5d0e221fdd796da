"""A user's agent in a process of its own: accidents, and steps that the window cannot wait for."""

import gc
import os

import numpy as np
import psutil
import pytest

from playground.core.tasks import TaskGroup
from playground.runs.timeline import Timeline
from playground.runs.transfer import transfer
from playground.student_code import process, remote
from playground.student_code.adapter import find_agent, user_agent
from playground.student_code.code import AgentError
from tests.runs.helpers import assert_same, go, run_of, until, world_of
from tests.teaching.grading.submissions import Q_LEARNING, SARSA, UPDATE, changed, spec_of

# It counts its calls, and changes a far value too, so that a lost or repeated call shows.
COUNTING = changed(SARSA, (UPDATE, f"{UPDATE}; self.q[9][0] += 1"))


def with_line(line):
    return changed(Q_LEARNING, ("        values = self", f"        {line}\n        values = self"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("while True:\n            state += 1", "py:9: it ran past the time limit .* in this loop"),
        ("__import__('time').sleep(1000)", "py:9: it ran past the time limit of 0.2 s"),
        ("9**9**(9 + state)", "py:9: it ran past the time limit"),
        ("__import__('os')._exit(3)", "py: it ended its own process, with exit code 3"),
        ("__import__('faulthandler')._sigsegv()", "py:9: it crashed Python"),
        ("input()", "py:9: EOFError"),
    ],
    ids=["loop", "sleep", "one long call", "exit", "crash", "input"],
)
def test_an_accident_ends_the_agent_with_its_line(line, message, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "STEP_SECONDS", 0.2 if "limit" in message else 60)
    run = run_of("cliff-walk", find_agent(spec_of(tmp_path, with_line(line))))
    for _ in range(2):
        with pytest.raises(AgentError, match=message):
            run.advance(1)
    assert run.steps == 0 and not run.q.any()


def test_runaway_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "MEMORY", 200 * 2**20)
    line = "self.all = [b'x' * 10**6 + bytes(1) for _ in range(300)]; __import__('time').sleep(9)"
    with pytest.raises(AgentError, match=r"it used over .* of memory"):
        run_of("cliff-walk", find_agent(spec_of(tmp_path, with_line(line)))).advance(1)


def test_a_flood_of_output_is_cut_short_and_stays_text(tmp_path, capsys):
    run = run_of(
        "cliff-walk", find_agent(spec_of(tmp_path, with_line("while 1: print('\\x1b' * 999)")))
    )
    with pytest.raises(AgentError, match=r"py:9: .*printed over"):
        run.advance(1)
    out, err = capsys.readouterr()
    assert out == "" and err.startswith("???") and len(err) < 11_000


@pytest.mark.slow
def test_its_process_ends_with_its_last_run(tmp_path, capsys):
    source = "import os; print(os.getpid())\n" + Q_LEARNING
    timeline = Timeline(run_of("cliff-walk", find_agent(spec_of(tmp_path, source))))
    timeline.seek(30)
    process = psutil.Process(int(capsys.readouterr().err))
    assert process.pid != os.getpid() and process.is_running()
    del timeline
    gc.collect()
    until(lambda: not process.is_running())


def test_a_generator_that_it_makes_without_a_seed_follows_the_runs(tmp_path):
    noise = "np.random.default_rng().random() * random.Random().random()"
    source = "import random\n" + changed(Q_LEARNING, ("+= alpha", f"+= {noise} * alpha"))
    agent = find_agent(spec_of(tmp_path, source))
    one, again, other = (go(run_of("cliff-walk", agent, seed=seed), 20).q for seed in (1, 1, 2))
    assert np.array_equal(one, again) and not np.array_equal(one, other)


@pytest.mark.slow
def test_the_time_limit_is_for_a_step_and_not_for_a_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "STEP_SECONDS", 0.3)  # or 0.9 s of sleep
    monkeypatch.setattr(remote, "BATCH_SECONDS", 0.01)
    source = with_line("__import__('time').sleep(0.02)")
    assert go(run_of("cliff-walk", find_agent(spec_of(tmp_path, source))), 60).steps == 60


def test_the_limit_on_output_is_for_a_step_and_not_for_a_batch(tmp_path, capsys):
    go(run_of("cliff-walk", find_agent(spec_of(tmp_path, with_line("print('x' * 999)")))), 50)
    assert capsys.readouterr().err == ("x" * 999 + "\n") * 50


@pytest.mark.parametrize("in_file", [False, True])
def test_global_generators_give_one_run_however_it_is_stepped(in_file, tmp_path):
    # Both modules make normal numbers in pairs, and keep the second for the next call.
    noise = "+= np.random.normal() + random.gauss(0, 1) + alpha"
    source, names = "import random\n" + changed(Q_LEARNING, ("+= alpha", noise)), {"__name__": "a"}
    exec(source, names)
    here = user_agent(names["MyAgent"], "here")
    expected = go(run_of("frozen-lake", here), 301).q
    timeline = Timeline(
        run_of("frozen-lake", find_agent(spec_of(tmp_path, source)) if in_file else here)
    )
    np.random.normal()
    before = np.random.get_state()
    for step in (1, 2, 3, 200, 77, 78, 301):
        timeline.seek(step)
    np.testing.assert_array_equal(timeline.run.q, expected)
    np.testing.assert_equal(np.random.get_state(), before)


def test_it_goes_on_in_an_edited_level_as_the_class_does_and_can_be_rewound_there(tmp_path):
    names, ends = {"__name__": "agent"}, []
    exec(COUNTING, names)
    for agent in (user_agent(names["MyAgent"], "here"), find_agent(spec_of(tmp_path, COUNTING))):
        old, new = (
            run_of(world_of(f"grid: S{'.' * n}G\nstep_reward: -1"), agent, epsilon_decay=0.9)
            for n in (10, 12)
        )
        transfer(go(old, 400), new)
        np.testing.assert_array_equal(new.q[:11], old.q[:11])
        timeline = Timeline(new)
        for step in (450, 410, 600):
            timeline.seek(step)
        ends.append((new.q, new.epsilon, new.counts))
    np.testing.assert_equal(*ends)


def test_the_window_does_not_wait_for_a_slow_step(tmp_path):
    gate = tmp_path / "gate"
    line = f"while not __import__('os').path.exists({str(gate)!r}): pass"
    timeline = Timeline(run_of("cliff-walk", find_agent(spec_of(tmp_path, with_line(line)))))
    for _ in range(3):
        timeline.advance(1, tasks=TaskGroup())
        assert timeline.run.steps == 0 and not timeline.run.copy().q.any()
    gate.touch()
    until(lambda: timeline.seek(1, tasks=TaskGroup()) or timeline.run.steps == 1)
    assert timeline.run.q[36].min() < 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "chosen"),
    [
        ("frozen-lake", {"epsilon_decay": 0.9}),
        ("mountain-car", {"max_steps": 50}),
        ("cliff-walk", {"driver": "dyna-q", "exploration": "ucb"}),
    ],
)
def test_batches_that_were_given_up_leave_no_trace(level, chosen, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "PATIENCE", 0)
    names = {"__name__": "agent"}
    exec(COUNTING, names)
    local = Timeline(run_of(level, user_agent(names["MyAgent"], "local"), **chosen))
    apart = Timeline(run_of(level, find_agent(spec_of(tmp_path, COUNTING)), **chosen))

    def go_to(step):
        local.seek(step)
        until(lambda: apart.seek(step, tasks=TaskGroup()) or apart.run.steps == step)

    for step in (30, 260, 100, 101, 102, 400):
        go_to(step)
        apart.advance(1, tasks=TaskGroup())  # which is seldom answered at once
        go_to(apart.run.steps)
        for timeline in (local, apart):
            timeline.tune({"alpha": step / 500})
            if 100 <= step < 102:
                timeline.steer(1)
    go_to(420)
    np.testing.assert_array_equal(apart.run.q, local.run.q)
    assert apart.run.epsilon == local.run.epsilon
    assert_same(*(each.run.state._replace(agent=()) for each in (apart, local)))
    assert apart.run.q[9, 0] > 0
