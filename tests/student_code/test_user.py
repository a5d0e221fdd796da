import random
import sys

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.runs.evaluation import reference_for
from playground.runs.history import history
from playground.runs.saved import save_run
from playground.runs.timeline import Timeline
from playground.runs.training import train_many
from playground.student_code.adapter import find_agent, user_agent
from playground.student_code.code import AgentError
from tests.runs.helpers import go, run_of
from tests.teaching.grading.submissions import (
    EXPECTED_SARSA,
    Q_LEARNING,
    SARSA,
    UPDATE,
    changed,
    spec_of,
)


@pytest.fixture
def start(tmp_path):
    def start(source, level="cliff-walk", **chosen):
        return run_of(level, find_agent(spec_of(tmp_path, source)), **chosen)

    return start


def start_here(source, level="cliff-walk", **chosen):
    """As a class in this process, which is quicker."""
    names = {"__name__": "my_agent"}
    exec(compile(source, "my_agent.py", "exec"), names)
    return run_of(level, user_agent(names["MyAgent"], "MyAgent"), **chosen)


@pytest.mark.parametrize("level", ["frozen-lake", "maximization-bias", "mountain-car"])
@pytest.mark.parametrize(
    ("source", "name"), [(Q_LEARNING, "q-learning"), (SARSA, "sarsa")], ids=[0, 1]
)
def test_from_the_same_moves_it_learns_what_the_built_in_agent_does(source, name, level):
    chosen = {"driver": "random", "max_steps": 7}
    own, built_in = start_here(source, level, **chosen), run_of(level, name, **chosen)
    for run in (own, built_in):
        go(run, 300).tune({"alpha": 0.2, "gamma": 0.5})
        go(run, 300)
    np.testing.assert_array_equal(own.q, built_in.q)
    assert own.counts == built_in.counts


@pytest.mark.slow
def test_it_finds_the_edge_of_the_cliff(start):
    run = start(Q_LEARNING, "cliff-walk-book")
    run.train(300)
    assert run.q[36].max() == pytest.approx(-13, abs=0.01)


def test_the_update_holds_the_old_and_new_value_and_invents_no_target(start):
    run = start(Q_LEARNING)
    run.advance(1, action=1)
    update = run.latest.update
    assert (update.state, update.action, update.old, update.new) == (36, 1, 0, -50)
    assert np.isnan(update.target.future)


def test_epsilon_arrives_with_its_decay_and_prints_go_to_standard_error(start, capsys):
    source = changed(Q_LEARNING, ("values = self", "print(epsilon); values = self"))
    start("print('hello')\n" + source, max_steps=1, epsilon=0.5, epsilon_decay=0.5).train(3)
    print("result")
    assert capsys.readouterr() == ("result\n", "hello\n0.5\n0.25\n0.125\n")


def test_it_is_judged_by_what_it_says_it_learns():
    labels = [reference_for(start_here(s)).label for s in (Q_LEARNING, SARSA, EXPECTED_SARSA)]
    assert labels == ["the optimal policy", *["the best ε-greedy policy"] * 2]


@pytest.mark.slow
def test_rewind_repeats_it_and_history_sees_its_changes(start):
    timeline = Timeline(start(SARSA))
    timeline.seek(400)
    late, cursor = timeline.run.q.copy(), timeline.run.state.loop
    timeline.seek(0)
    assert not timeline.run.q.any()
    timeline.seek(400)
    np.testing.assert_equal((timeline.run.q, timeline.run.state.loop), (late, cursor))
    assert history(timeline.fork(), 400, 36, 0).changes[0].new == late[36, 0]


def test_global_random_numbers_follow_the_seed_and_are_left_as_they_were():
    swaps = [(", rng", ""), ("rng.integers", "random.randrange"), ("rng.", "np.random.")]
    source = "import random\n" + changed(Q_LEARNING, *swaps, ("np.zeros", "np.random.rand"))
    before = random.getstate(), np.random.get_state()
    one, again, other = (go(start_here(source, seed=seed), 200).q for seed in (1, 1, 2))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)
    np.testing.assert_equal((random.getstate(), np.random.get_state()), before)


def test_global_random_numbers_follow_the_seed_in_an_agent_that_also_takes_rng():
    source = "import random\n" + changed(Q_LEARNING, ("+= alpha", "+= random.random() * alpha"))
    one, again = (go(start_here(source), 50).q for _ in range(2))
    assert np.array_equal(one, again)


def test_runs_of_an_agent_that_never_takes_rng_differ_from_each_other(start):
    swaps = [(", rng", ""), ("rng.integers", "np.random.randint"), ("rng.", "np.random.")]
    run = start(changed(Q_LEARNING, *swaps), epsilon=1)
    first, second = train_many(run.world, run.agent, run.settings, 10, 2).steps.tolist()
    assert first != second and len(set(first)) > 1


LATE = "if self.q[36].sum() < -55: "


@pytest.mark.parametrize(
    ("swap", "message"),
    [
        ((UPDATE, f"{UPDATE}\n        {LATE}1 / 0"), "17: ZeroDivisionError"),
        ((UPDATE, f"{UPDATE}\n        {LATE}raise SystemExit"), "17: SystemExit$"),
        ((UPDATE, f"{UPDATE}\n        {LATE}raise KeyboardInterrupt"), "17: KeyboardInterrupt$"),
        ((UPDATE, f"{UPDATE}\n        {LATE}np.zeros(0).max()"), "17: ValueError"),
        (
            (UPDATE, f"{UPDATE}\n        {LATE}self.q[0][0] = np.nan"),
            r"\d+: self.q\[\d+\] is .*nan",
        ),
        ((UPDATE, f"{UPDATE}\n        {LATE}self.q[state] = 3"), "6: self.q must hold 4"),
        (("values = self", f"{LATE}return 4\n        values = self"), "8: act returned 4 in"),
        (("values = self", f"{LATE}return -1\n        values = self"), "8: act returned -1 in"),
        (("values = self", f"{LATE}return\n        values = self"), "8: act returned None in"),
    ],
)
def test_a_failure_names_its_line_and_leaves_the_run_consistent(swap, message, start):
    timeline = Timeline(run := start(changed(Q_LEARNING, swap)))
    for _ in range(2):
        with pytest.raises(AgentError, match=rf"my_agent\.py:{message}"):
            timeline.advance(5000)
    assert 0 < run.steps == run.state.statistics.visits.sum() == timeline.last
    assert np.isfinite(run.q).all()
    timeline.seek(1)
    assert run.steps == 1


@pytest.mark.parametrize(
    ("swap", "message"),
    [
        (("epsilon:", "epsilon"), r"py:10: SyntaxError"),
        (("import numpy", "import absent_module"), r"py:1: ModuleNotFoundError"),
        (("import numpy as np", "\nraise SystemExit(3)"), r"py:2: SystemExit: 3"),
        (("np.zeros(n)", "np.zeros(n + 1)"), "py:6: self.q must hold 4 numbers"),
        (("self.q = ", "self.store = "), "py:9: AttributeError"),
        (("[np.zeros(n) for n in action_counts]", "[[0.0] * 4] * 48"), "py:6: .* share one row"),
        (("next_state, term", "nextstat, term"), r"py:14: .* did you mean 'next_state'"),
        (
            ("learn(self, ", "learn(self, step):\n        pass\n    def old("),
            "py:14: .* one by one",
        ),
        (("def learn", "def improve"), "py:4: MyAgent needs a method `learn`"),
        (("state, action, reward", "s2, action, reward"), "py:14: .* both stand for next_state"),
    ],
)
def test_a_class_that_cannot_start_says_why(swap, message, start):
    with pytest.raises(AgentError, match=message):
        Timeline(start(changed(Q_LEARNING, swap))).advance(1)


def test_padding_cannot_pass_for_an_action(start):
    source = changed(Q_LEARNING, ("np.zeros(n)", "np.zeros(max(action_counts))"))
    with pytest.raises(AgentError, match="one for each action of that state"):
        start(source, "maximization-bias")


def test_a_wrong_class_name_gets_the_right_one(tmp_path):
    with pytest.raises(PlaygroundError, match="did you mean 'MyAgent'"):
        find_agent(spec_of(tmp_path, Q_LEARNING).replace(":MyAgent", ":Myagent"))


def test_an_agent_that_cannot_be_copied_runs_and_says_why_it_cannot_rewind(start):
    timeline = Timeline(start(changed(Q_LEARNING, ("self.q = ", "self.np = np; self.q = "))))
    timeline.seek(5)
    with pytest.raises(AgentError, match="py:5: rewind copies the agent"):
        timeline.seek(2)


def test_a_drive_letter_is_part_of_the_path():
    with pytest.raises(PlaygroundError, match=r"there is no file .?C:.*absent\.py"):
        find_agent(r"C:\work\absent.py:MyAgent")


@pytest.mark.slow
def test_finding_it_again_reloads_it_and_leaves_nothing_behind(start, tmp_path):
    before = list(sys.path)
    for value in (1, 2):
        assert start(changed(Q_LEARNING, ("np.zeros(n)", f"np.full(n, {value})"))).q[0, 0] == value
    assert [path.name for path in tmp_path.iterdir()] == ["my_agent.py"]
    assert sys.path == before


def test_its_run_cannot_be_saved(start, tmp_path):
    with pytest.raises(PlaygroundError, match="your own agent cannot be saved"):
        save_run(start(Q_LEARNING), tmp_path / "own.run")
