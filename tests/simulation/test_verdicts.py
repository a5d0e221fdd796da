import pytest

from playground import Simulation
from playground.agents.registry import AGENTS
from playground.glossary import terms_in
from playground.presenters.preview import preview_of
from tests.runs.helpers import world_of


def verdict(level, agent, episodes, **settings):
    simulation = Simulation(level, agent, **settings)
    simulation.run(episodes=episodes)
    return " ".join(simulation.display.presenter.verdict(simulation.display.exact_metrics()))


def test_at_first_it_is_lost():
    assert verdict("cliff-walk", "q-learning", 2).startswith("Still lost. After 2 episodes")


def test_q_learning_finds_the_edge_and_says_why_it_still_falls():
    text = verdict("cliff-walk-book", "q-learning", 500)
    assert text.startswith("Found the best route. It earns −13.")
    assert "While it explores it earns only" in text


def test_expected_sarsa_is_safe_on_purpose():
    text = verdict("cliff-walk-book", "expected-sarsa", 500)
    assert text.startswith("Safe on purpose. Its route earns −15. The best route earns −13.")


def test_a_detour_is_a_route_but_not_the_best():
    simulation = Simulation("cliff-walk-book", alpha=1, epsilon=0, initial_q=-100)
    for action in [0, 0, *[1] * 11, 2, 2] * 15:
        simulation.step(action=action)
    found = simulation.display.presenter.verdict(simulation.display.exact_metrics())
    assert found == ("Found a route.", "It earns −15. The best route earns −13.")


@pytest.mark.parametrize(
    ("rules", "now", "later", "driven", "reason"),
    [
        ("gamma: 0.5", 3, 4, [1, 0], "It earns 4, but another policy is better once γ discounts"),
        ("gamma: 0.5", 4, 4, [1, 0], "It earns 4, but γ favours another policy."),
        ("gamma: 1", 4.001, 4, [1, 0], "It earns 4, but another policy is slightly better."),
        ("gamma: 1\nmax_steps: 1", 3, 4, [0], "better once the step limit is lifted."),
    ],
)
def test_it_says_why_a_policy_that_seems_as_good_is_not_the_best(rules, now, later, driven, reason):
    level = f"""{rules}
start: a
states:
  a: {{now: [{{to: end, reward: {now}}}], wait: [{{to: b, reward: 1}}]}}
  b: {{go: [{{to: end, reward: {later - 1}}}]}}
  end:
"""
    simulation = Simulation(world_of(level), alpha=1, epsilon=0, initial_q=0)
    for action in driven:
        simulation.step(action=action)
    assert reason in simulation.display.presenter.verdict(simulation.display.exact_metrics()).reason


@pytest.mark.parametrize(
    ("actions", "said"),
    [
        (  # a sure 5 against half of 12 − 1
            "safe: [{to: b, reward: 5}], "
            "bet: [{to: c, p: 0.5, reward: 12}, {to: d, p: 0.5, reward: -1}]",
            "Found a route. It earns 5 on average. The best route earns 5.5 on average.",
        ),
        (  # 2.4 for each of 1 / 0.25 steps
            "stay: [{to: a, p: 0.75, reward: 2.4}, {to: b, p: 0.25, reward: 2.4}], "
            "quit: [{to: b, reward: 10}]",
            "policy earns 9.60 on average. The best policy earns 10 on average.",
        ),
        ("stay: [{to: a, reward: 1}], quit: [{to: b}]", "Its own earns 50 within 50 steps."),
    ],
)
def test_a_sound_policy_is_told_what_it_earns_and_is_not_called_lost(actions, said):
    level = f"gamma: 1\nmax_steps: 50\nstart: a\nstates: {{a: {{{actions}}}, b: , c: , d: }}"
    simulation = Simulation(world_of(level), alpha=1, epsilon=0, initial_q=0)
    simulation.step(action=0)
    found = simulation.display.presenter.verdict(simulation.display.exact_metrics())
    assert said in " ".join(found)


def test_the_worth_of_several_starts_is_called_a_mean():
    level = world_of("gamma: 1\ngrid: S..SG\ntiles: {G: {reward: 0}}").level
    assert "The starts are worth −1.5 on average." in preview_of(level).message  # of −3 and 0


def test_a_tie_is_called_a_tie():
    simulation = Simulation("cliff-walk", "value-iteration")
    simulation.step()
    assert "tie for best" in simulation.display.card().sentence


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_every_symbol_of_a_rule_is_in_the_glossary(agent):
    rule = agent.rule.translate(str.maketrans("", "", "{}<>"))
    explained = {k for start, end, _ in terms_in(rule) for k in range(start, end)}
    rest = "".join(" " if k in explained else char for k, char in enumerate(rule))
    assert rest.replace("−", "").isascii()
    assert not [word for word in rest.split() if word.isalpha() and len(word) == 1]


@pytest.mark.parametrize(
    ("level", "label"),
    [
        ("cliff-walk", "best possible"),
        ("racing-car", "best possible mean"),
        ("gym:Taxi-v4", "best possible mean"),
    ],
)
def test_the_best_is_called_a_mean_wherever_luck_can_beat_it(level, label):
    assert Simulation(level).display.still("Chart").guides[0].label == label
