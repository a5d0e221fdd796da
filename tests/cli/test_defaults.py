"""What someone who passes no flags is given, and told."""

from pathlib import Path

import numpy as np
import pytest

import playground
from playground.levels.rules import set_rules
from playground.simulation.command import command_for
from playground.simulation.setup import AgentSetup, Setup
from playground.ui.state.level_switch import LevelSwitch
from playground.ui.state.recent import RecentRuns
from playground.ui.state.workspace import Workspace
from tests.agents.training import shares, trained
from tests.levels.examples import save

LEVEL = """grid: S.G
suggest:
  agent: Value-Iteration
  episodes: 7
  settings: {alpha: 0.3, epsilon: 0.6, Epsilon-Decay: 9/10, n: 2, lambda: }
  agents: {sarsa: {alpha: 0.2, episodes: 4}}
"""


@pytest.mark.parametrize(
    ("flags", "episodes", "settings"),
    [
        ("", 7, {"alpha": 0.3, "epsilon": 0.6, "epsilon_decay": 0.9, "initial_q": 0}),
        ("--agent sarsa", 4, {"alpha": 0.2, "epsilon": 0.6}),
        ("--agent sarsa --alpha 0,7 --episodes 2", 2, {"alpha": 0.7, "epsilon_decay": 0.9}),
        ("--agent n-step-sarsa", 7, {"n": 2}),
        ("--epsilon 0.2", 7, {"epsilon": 0.2, "epsilon_decay": 1}),
        ("--epsilon 0.2 --epsilon-decay 0.5", 7, {"epsilon_decay": 0.5}),
    ],
)
def test_a_flag_comes_first_then_the_agents_suggestion_then_the_general(
    cli, flags, episodes, settings
):
    Path("lv.yaml").write_text(LEVEL)
    said = cli(f"train lv.yaml --json {flags}").json
    assert len(said["returns"][0]) == episodes
    assert said["settings"].items() >= settings.items()


def test_python_follows_the_suggestions_and_experiments_and_resumed_runs_do_not(cli):
    Path("lv.yaml").write_text(LEVEL)
    assert playground.train("lv.yaml").returns.shape == (1, 7)
    cli("train lv.yaml --epsilon 0.1 --save a.run")
    said = cli("train lv.yaml --resume a.run --json").json
    assert (len(said["returns"][0]), said["settings"]["epsilon"]) == (507, 0.1)
    Path("e.yaml").write_text("level: lv.yaml\nagents: q-learning\nruns: 1")
    usual = playground.train("lv.yaml", episodes=500, alpha=0.5, epsilon=0.1).returns.mean()
    assert cli("experiment e.yaml --json").json["table"][0]["mean"] == pytest.approx(usual)


def settings_of(cli, line):
    said = cli(f"train {line} --json").json
    return said["settings"] | {"episodes": len(said["returns"][0])}


@pytest.mark.parametrize(
    ("flags", "alpha", "episodes"),
    [
        ("--slip 0.2", 0.05, 5000),
        ("--slip 0", 0.3, 7),
        ("--step-reward -2", 0.3, 7),
        ("--gamma 0.5", 0.3, 7),
    ],
)
def test_a_certain_levels_step_size_and_episodes_do_not_outlive_slip(cli, flags, alpha, episodes):
    Path("lv.yaml").write_text(LEVEL)
    wanted = {"alpha": alpha, "episodes": episodes, "epsilon": 0.6}
    assert settings_of(cli, f"lv.yaml {flags}").items() >= wanted.items()


def test_a_random_levels_suggestions_outlive_another_slip(cli):
    Path("lv.yaml").write_text(f"slip: 0.1\n{LEVEL}")
    assert settings_of(cli, "lv.yaml --slip 0.3").items() >= {"alpha": 0.3, "episodes": 7}.items()


def test_monte_carlo_learns_the_books_cliff_with_slips():
    world = playground.load("cliff-walk-book", slip=0.5)
    assert np.median(shares(world, [trained(world, "monte-carlo", s) for s in range(3)])) >= 0.95


def test_the_window_drops_them_too_and_its_command_repeats_the_run(cli):
    Path("lv.yaml").write_text(LEVEL)
    agents = (AgentSetup(agent="sarsa"),)
    setup = Setup(level="lv.yaml", rules={"slip": 0.2}, agents=agents)
    workspace = Workspace.open(setup, RecentRuns())
    assert workspace.learn.settings["alpha"] == 0.05
    for slip, alpha in (0, 0.2), (0.3, 0.05):
        workspace.document.edit(set_rules(workspace.document.level, {"slip": slip}))
        LevelSwitch(workspace, workspace.built()).finish()
        assert workspace.learn.settings["alpha"] == alpha
    save(workspace.document, "slippery")
    workspace.learn.run(episodes=2)
    repeated = cli(f"{workspace.command().removeprefix('playground ')} --json").json
    assert repeated["settings"] == workspace.learn.settings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "chosen"),
    [
        ("windy", {"gamma": 0.9}),
        ("windy", {"gamma": 0.9, "alpha": 0.0002}),
        ("windy", {"max_steps": 20, "alpha": 0.0002}),
        ("gym:CliffWalking-v1", {"gamma": 0.99}),
    ],
)
def test_a_command_repeats_a_step_size_whose_default_depends_on_other_flags(cli, level, chosen):
    simulation = playground.Simulation(level, "reinforce", **chosen)
    simulation.run(episodes=1)
    line = command_for(simulation, level).removeprefix("playground ")
    assert cli(f"{line} --json").json["settings"] == simulation.settings


@pytest.mark.usefixtures("cli")
@pytest.mark.parametrize(
    ("agent", "name", "own"),
    [("actor-critic", "alpha", 0.1), ("off-policy-monte-carlo", "initial_q", -10)],
)
def test_a_default_that_an_agent_needs_yields_only_to_a_suggestion_for_it(agent, name, own):
    def value(suggest):
        Path("lv.yaml").write_text(f"gamma: 0.8\ngrid: S.G\nsuggest: {{{suggest}}}")
        return playground.Simulation("lv.yaml", agent).settings[name]

    assert value(f"settings: {{{name}: 0.7}}") == own
    assert value(f"settings: {{{name}: 0.7}}, agent: {agent}") == 0.7
    assert value(f"agents: {{{agent}: {{{name}: 0.7}}}}") == 0.7


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("agent: sarsaa", "did you mean 'sarsa'"),
        ("agent: mine.py:Mine", "no agent"),
        ("agents: {sarsaa: {}}", "did you mean 'sarsa'"),
        ("agents: {sarsa: {n: 2}}", "no setting 'n'"),
        ("agents: {sarsa: {alpha: 2}}", "alpha must be"),
        ("agents: {sarsa: {driver: nobody}}", "driver must be"),
        ("agents: {semi-gradient-q: {features: none}}", "features must be"),
        ("agents: {off-policy-monte-carlo: {target: none}}", "target must be"),
        ("settings: {alhpa: 1}", "did you mean 'alpha'"),
        ("settings: {alpha: 0,5}", "decimal point"),
        ("settings: {alpha: [1]}", "one number or word"),
        ("settings: {gamma: 1}", "key of the level"),
        ("episodes: 0", "at least 1"),
        ("setings: {}", "did you mean 'settings'"),
    ],
)
@pytest.mark.parametrize("command", ["check", "train"])
def test_a_faulty_suggestion_gets_its_line(cli, command, line, cause):
    Path("lv.yaml").write_text(f"grid: S.G\nsuggest:\n  {line}")
    said = cli(f"{command} lv.yaml")
    assert said.code == 2 and said.err.startswith("lv.yaml:3: ") and cause in said.err


def test_train_warns_as_check_does(cli):
    Path("shut.yaml").write_text("grid: |\n  S#G")
    (warning,) = cli("check shut.yaml").out.splitlines()
    assert "cannot be reached" in warning
    assert warning in cli("train shut.yaml --episodes 1").out
    assert cli("train shut.yaml --episodes 1 --json").json["warnings"] == [warning]


def test_a_state_that_only_stays_put_is_taken_for_a_meant_ending(cli):
    Path("a.yaml").write_text(
        "start: a\nstates:\n  a: {go: [{to: home}]}\n  home: {rest: [{to: home}]}"
    )
    assert "a.yaml:4: warning: 'home' looks like an ending" in cli("check a.yaml").out


def test_check_expands_a_pattern_that_the_shell_left(cli):
    for name in "ab":
        Path(f"{name}.yaml").write_text("grid: SG")
    levels = cli("check *.yaml --json").json["levels"]
    assert [level["level"] for level in levels] == ["a.yaml", "b.yaml"]


def test_solve_names_the_states_that_are_too_close_to_call(cli):
    Path("far.yaml").write_text(f"gamma: 0.1\ngrid: S{'.' * 398}G")
    said = cli("solve far.yaml --json").json
    assert "0,0" in said["undecided"] and len(said["policy"]["0,0"]) == 4
    assert "0,200" not in said["undecided"] and said["policy"]["0,200"] == ["right"]
    assert "too close to call" in cli("solve far.yaml").out
    assert playground.solve("far.yaml").undecided.sum() == len(said["undecided"])
