"""Agents as people write them, in runs."""

import re

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.runs.timeline import Timeline
from playground.runs.transfer import transfer
from playground.student_code.adapter import find_agent, user_agent
from playground.student_code.code import AgentError
from playground.student_code.names import NAMES, OFFERED, spellings
from tests.runs.helpers import go, run_of, world_of
from tests.teaching.grading import right_agents as styles
from tests.teaching.grading.submissions import DOCS, Q_LEARNING, changed, examples_in

DRIVEN = [
    styles.BookForm,
    styles.PassesArgumentsOn,
    styles.WithATrainingLoop,
    styles.SettingsUnderOtherNames,
    styles.TakesAnEnvironment,
    styles.Pairs,
    styles.OptimisticPairs,
    styles.CountedPairs,
    styles.DefaultPairs,
    styles.RowsWhenNeeded,
    styles.NestedDictionaries,
    styles.Sarsa,
    styles.ExpectedSarsa,
]


def run_with(cls, level="frozen-lake", **chosen):
    return run_of(level, user_agent(cls, cls.__name__), **chosen)


@pytest.mark.parametrize("cls", DRIVEN, ids=lambda cls: cls.__name__)
def test_every_style_learns_what_the_built_in_agent_does_through_changes_and_a_rewind(cls):
    chosen = {"driver": "random", "alpha": 0.5, "max_steps": 20}
    own = run_with(cls, "cliff-walk", **chosen)
    built_in = run_of("cliff-walk", cls.rule, initial_q=getattr(cls, "start", 0), **chosen)
    for timeline in map(Timeline, (own, built_in)):
        timeline.seek(150)
        timeline.seek(100)
        timeline.tune({"alpha": 0.2, "gamma": 0.5, "epsilon": 0.7})
        timeline.seek(300)
    np.testing.assert_allclose(own.q, built_in.q, atol=1e-12)


@pytest.mark.parametrize("cls", [styles.Pairs, styles.RowsWhenNeeded, styles.NestedDictionaries])
def test_a_dictionary_moves_to_an_edited_level(cls):
    old = go(run_with(cls, world_of("grid: S.G\nstep_reward: -1")), 40)
    new = run_with(cls, world_of("grid: S..G\nstep_reward: -1"))
    transfer(old, new)
    assert old.q[:2].any()
    np.testing.assert_array_equal(new.q[:2], old.q[:2])


def test_a_setting_that_the_agent_fixes_for_itself_is_left_alone():
    run = run_with(styles.SettingsOfItsOwn, "cliff-walk")
    run.advance(1, action=1)
    assert run.q[36, 1] == 0.1 * -100
    assert "alpha" not in run.settings and not run.agent.takes_gamma


def test_a_setting_that_cannot_reach_the_agent_stops_it_once_it_changes():
    class KeepsTheRest(styles.Lists):
        def __init__(self, n_states, n_actions, alpha):
            super().__init__(n_states, n_actions)
            self.rest = 1 - alpha

        def learn(self, s, a, r, s2, done, gamma):
            super().learn(s, a, r, s2, done, 1 - self.rest, gamma)

    run = go(run_with(KeepsTheRest), 5)
    run.tune({"alpha": 0.3})
    with pytest.raises(AgentError, match=r"alpha has changed.*keep it as self\.alpha"):
        run.advance(1)


def test_a_dictionary_cannot_hide_that_states_differ_in_their_actions():
    with pytest.raises(AgentError, match="take action_counts"):
        run_with(styles.Pairs, "maximization-bias")


def test_keys_that_are_no_states_are_refused():
    class ByText(styles.RowsWhenNeeded):
        def row(self, state):
            return super().row(str(state))

    with pytest.raises(AgentError, match=r"keys of self\._q_table must be states"):
        run_with(ByText)


def test_a_large_table_is_not_read_again_for_each_short_episode():
    reads = []

    class Counted(dict):
        def __getitem__(self, state):
            reads.append(state)
            return super().__getitem__(state)

    class Agent(styles.Lists):
        def __init__(self, n_states, n_actions):
            self.q = Counted({state: [0.0] * n_actions for state in range(n_states)})

    run = run_with(
        Agent, world_of("grid: |\n  SG" + "." * 98 + ("\n  " + "." * 100) * 99), max_steps=1
    )
    reads.clear()
    run.train(20)
    assert len(reads) < 10_000  # one reading of the whole


def test_a_change_to_any_value_shows_even_in_a_large_table():
    class Spreads(styles.Lists):
        def learn(self, reward):
            self.q[1500][2] += 1

    assert go(run_with(Spreads, "mountain-car"), 7).q[1500, 2] == 7


BASE = "class Base:\n    def act(self): raise NotImplementedError\n    def learn(self): pass\n"


def test_a_bare_file_name_finds_the_one_agent_and_the_modules_beside_it(tmp_path):
    (tmp_path / "helpers.py").write_text("START = 3.0\ndef share(x):\n    return 1 / x\n")
    source = changed(
        Q_LEARNING,
        ("class MyAgent:", f"import helpers\n{BASE}class Config: pass\nclass MyAgent(Base):"),
        ("np.zeros(n)", "np.full(n, helpers.START)"),
        ("values = self", "helpers.share(epsilon); values = self"),
    )
    (file := tmp_path / "mine.py").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    run = run_of("cliff-walk", find_agent(str(file)), epsilon=0)
    assert (run.agent.name, run.q[0, 0]) == (f"{file}:MyAgent", 3)
    with pytest.raises(AgentError, match=r"helpers\.py:3: ZeroDivisionError"):
        run.advance(1)


def test_a_file_with_two_agents_asks_which(tmp_path):
    (file := tmp_path / "mine.py").write_text(Q_LEARNING + "class Other(MyAgent): pass")
    with pytest.raises(PlaygroundError, match=r"\(MyAgent, Other\); name the class too"):
        find_agent(str(file))


def test_the_manual_lists_every_accepted_name_and_its_examples_run(capsys):
    page = (DOCS / "your-agent.md").read_text("utf-8")
    section = page.partition("## Names")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|(.*?)\|", section, re.M)
    assert {name: " ".join(re.findall(r"\w+", others)) for name, others in rows} == NAMES
    exec("\n".join(examples_in("your-agent.md")), {"__name__": "example"})
    assert capsys.readouterr().out == "(48, 4)\n"


@pytest.mark.parametrize("method", OFFERED)
def test_no_name_has_two_meanings(method):
    names = [name for meaning in OFFERED[method] for name in set(spellings(meaning))]
    assert len(names) == len(set(names))
