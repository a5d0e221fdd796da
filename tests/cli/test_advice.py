"""What `train` says of the policy that it has learned, and whether its advice helps."""

import re
from pathlib import Path

import pytest

from playground import Simulation

FAR = [
    "frozen-lake --episodes 20",
    "cliff-walk --episodes 3",
    "windy --episodes 20 --gamma 0.3",
    "two-exits --initial-q 0 --epsilon 0",
    "dyna-maze --agent actor-critic --alpha 0.1 --episodes 100",
    "cliff-walk-book --agent reinforce --alpha 0.003 --episodes 300",
    "cliff-walk --agent off-policy-monte-carlo --episodes 60",
    "gambler --agent sarsa --episodes 5 --seed 4",
    "racing-car --alpha 0 --episodes 5",
]


@pytest.mark.slow
@pytest.mark.parametrize("line", FAR)
def test_following_the_advice_mends_what_it_complains_of(cli, line):
    before = cli(f"train {line} --json").json
    assert "far from the best" in before["advice"]
    (flags,) = re.findall(r"Try .*\((--.*)\)", before["advice"])
    after = cli(f"train {line} {flags} --json").json
    assert after["advice"] == "" and after["verdict"]["headline"] != "Still lost."
    assert after["share"] is None or after["share"] > before["share"]


@pytest.mark.slow
def test_no_remedy_is_given_that_does_not_work(cli):
    advice = cli(
        "train cliff-walk --gamma 0.9 --driver random --bias 0.95 --episodes 2 --json"
    ).json["advice"]
    assert "far from the best" in advice and "Try" not in advice


@pytest.mark.parametrize("line", ["cliff-walk", "racing-car", "windy --agent random --episodes 1"])
def test_a_good_policy_or_a_baseline_gets_no_advice(cli, line):
    assert "far from" not in cli(f"train {line}").out


def test_a_policy_that_earns_nearly_the_most_gets_no_advice(cli):
    Path("near.yaml").write_text(
        "start: a\nstates: {a: {x: [{to: b, reward: 97}], y: [{to: b, reward: 100}]}, b: }"
    )
    said = cli("train near.yaml --epsilon 0 --ties first --json").json
    assert said["verdict"]["reason"] == "It earns 97. The best route earns 100."
    assert (said["share"], said["advice"]) == (-1, "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "agent"),
    [
        ("cliff-walk", "sarsa"),
        ("windy", "actor-critic"),
        ("random-walk", "td"),
        ("mountain-car", "semi-gradient-sarsa"),
        ("cliff-walk", "off-policy-monte-carlo"),
    ],
)
def test_train_gives_the_verdict_that_a_simulation_does(cli, level, agent):
    simulation = Simulation(level, agent)
    simulation.run(episodes=60)
    line = f"train {level} --agent {agent} --episodes 60"
    assert cli(f"{line} --json").json["verdict"] == simulation.verdict._asdict()
    assert " ".join(simulation.verdict).replace("−", "-") in " ".join(cli(line).out.split())


@pytest.mark.slow
def test_a_stalled_off_policy_monte_carlo_names_the_cause(cli):
    said = cli("train frozen-lake-8x8 --agent off-policy-monte-carlo --json").json
    assert said["verdict"]["headline"] == "Slow to learn."
    assert said["verdict"]["reason"] in said["advice"]
