"""The algorithm's card is true of the agent and its settings, and is set as mathematics."""

import re

import pytest

from playground import Simulation
from playground.drawing.formula import pieces_of
from playground.simulation.registry import METHODS


def lines_of(simulation, only_lit=False):
    code = simulation.display.presenter.pseudocode()
    pairs = zip(code.lines, code.lit(), strict=True)
    return "\n".join(line.text.strip() for line, lit in pairs if lit or not only_lit)


@pytest.mark.parametrize("name", METHODS)
def test_every_agent_and_planner_has_lines_and_source_of_its_own(name):
    simulation = Simulation("cliff-walk", name)
    assert not lines_of(simulation, only_lit=True)
    simulation.step()
    assert lines_of(simulation, only_lit=True)
    assert "its own code" not in lines_of(simulation)
    source = "".join(file.text for file in simulation.display.presenter.source())
    assert f'name="{name}"' in source or f"class {name.title().replace('-', '')}" in source


@pytest.mark.parametrize(
    ("name", "settings", "said", "unsaid"),
    [
        ("q-learning", {}, "with ε", "pick a′"),
        ("q-learning", {"exploration": "softmax"}, "softmax", "ε"),
        ("q-learning", {"driver": "random"}, "the driver, Random walker", "ε"),
        ("sarsa", {"exploration": "ucb"}, "pick a′", "ε"),
        ("td", {}, "r + γ V(s′)", "γ^n"),
        ("td", {"n": 3}, "2 back", "r + γ V"),
        ("dyna-q", {"planning_steps": 7}, "7 times", "buffer"),
        ("off-policy-monte-carlo", {"sampling": "ordinary"}, "ρ G", "Σρ"),
        ("reinforce", {"baseline": "none", "alpha": 0.1}, "α γ^t G", "V(s)"),
        ("value-iteration", {"sweep": "synchronous"}, "next sweep", "at once"),
        ("policy-iteration", {"evaluation_sweeps": 3}, "at most 3 sweeps", "settles"),
    ],
)
def test_the_lines_follow_the_settings(name, settings, said, unsaid):
    lines = lines_of(Simulation("cliff-walk", name, **settings))
    assert said in lines
    assert unsaid not in lines


def test_monte_carlo_lights_its_update_only_at_the_end_of_an_episode():
    simulation = Simulation("cliff-walk", "monte-carlo")
    simulation.step(action=3)
    assert lines_of(simulation, only_lit=True).startswith("keep the step")
    simulation.step(action=1)
    assert lines_of(simulation, only_lit=True).startswith("Q(s,a) ←")


def test_policy_iteration_lights_the_kind_of_backup_that_it_made():
    simulation = Simulation("racing-car", "policy-iteration", evaluation_sweeps=1)
    lit = []
    for _ in range(7):  # a sweep is three backups
        simulation.step()
        lit.append(lines_of(simulation, only_lit=True)[0])
    assert lit == list("VVVπππV")


def test_scripts_are_small_and_off_the_line_and_a_sum_is_large():
    pieces = pieces_of("Σ_[s′,r] γ^t <max_a′ Q>")
    assert [piece.text for piece in pieces] == ["Σ", "s′,r", " γ", "t", " ", "max", "a′", " Q"]
    total, under, _, over, *_ = pieces
    assert under.scale == over.scale < 1 < total.scale
    assert over.shift < 0 < under.shift


def test_an_svg_has_a_real_subscript():
    simulation = Simulation("cliff-walk")
    simulation.step()
    svg = simulation.picture("update").encoded(".svg").decode()
    found = re.findall(r'<text[^>]*?([\d.]+)px[^>]* y="([\d.]+)"[^>]*>(max|a′)<', svg)
    (size, y), (small, lower) = ((float(each[0]), float(each[1])) for each in found)
    assert small < size
    assert lower > y


def test_reinforce_names_its_factors_and_has_no_target():
    simulation = Simulation("cliff-walk", "reinforce", alpha=0.1, alpha_v=0.5)
    simulation.step(action=1)
    rows = [
        (label, "".join(t for t, _ in spans)) for label, spans in simulation.display.card().rows
    ]
    assert rows == [
        ("return G", "−100"),
        ("δ = G − V", "−100 − 0 = −100"),
        ("new V", "0 + 0.5 × (−100) = −50"),
        ("new h", "h + α × γᵗ × δ × (1 − π)"),
        ("", "0 + 0.1 × 1 × (−100) × 0.75 = −7.5"),
    ]


def test_a_state_of_a_policy_gradient_agent_shows_its_value_or_nothing():
    simulation = Simulation("racing-car", "actor-critic")
    simulation.run(steps=20)
    display = simulation.display
    assert display.board().values == pytest.approx(simulation.algorithm.v)
    assert display.still("Policy").values is None
