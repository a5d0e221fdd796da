import math

import pytest

from playground import Simulation
from playground.agents.parts.exploration import softmax_policy
from playground.agents.registry import AGENTS
from playground.drawing.formula import pieces_of
from playground.presenters.glossary import terms_in
from playground.presenters.preview import preview_of
from tests.agents.training import share_of
from tests.runs.helpers import world_of


def verdict(level, agent, episodes, **settings):
    simulation = Simulation(level, agent, **settings)
    simulation.run(episodes=episodes)
    return " ".join(simulation.verdict)


def prefer(simulation, states, action, preference):
    """Give a policy-gradient agent's action this preference, and the others 0."""
    agent = simulation.algorithm.state.agent
    agent.preferences[states, action] = preference
    agent.policy[:] = softmax_policy(agent.preferences, agent.action_counts)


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
    found = simulation.verdict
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
    assert reason in simulation.verdict.reason


@pytest.mark.parametrize(
    ("actions", "said"),
    [
        (  # a sure 5 against half of 12 − 1
            "safe: [{to: b, reward: 5}], "
            "bet: [{to: c, p: 0.5, reward: 12}, {to: d, p: 0.5, reward: -1}]",
            "Found a route. It earns 5. The best route earns 5.5 on average.",
        ),
        (  # 2.4 for each of 1 / 0.25 steps
            "stay: [{to: a, p: 0.75, reward: 2.4}, {to: b, p: 0.25, reward: 2.4}], "
            "quit: [{to: b, reward: 10}]",
            "policy earns 9.60 on average. The best policy earns 10.",
        ),
        ("stay: [{to: a, reward: 1}], quit: [{to: b}]", "Its own earns 50 within 50 steps."),
    ],
)
def test_a_sound_policy_is_told_what_it_earns_and_is_not_called_lost(actions, said):
    level = f"gamma: 1\nmax_steps: 50\nstart: a\nstates: {{a: {{{actions}}}, b: , c: , d: }}"
    simulation = Simulation(world_of(level), alpha=1, epsilon=0, initial_q=0)
    simulation.step(action=0)
    found = simulation.verdict
    assert said in " ".join(found)


def test_a_policy_gradient_agent_is_judged_by_its_probabilities_and_not_by_their_highest():
    simulation = Simulation(
        world_of("grid: S..G\nstep_reward: 0\ntiles: {G: {reward: 1}}"), "actor-critic"
    )
    prefer(simulation, slice(3), 1, 0.001)
    simulation.step(action=0)
    # A walk that goes each way a quarter of the time takes 4 x (1 + 2 + 3) steps.
    assert simulation.verdict.headline == "Still lost."
    assert "at random and takes 24.0 steps on average" in simulation.verdict.reason
    prefer(simulation, slice(3), 1, 20)
    assert simulation.verdict.headline == "Found the best route."


@pytest.mark.parametrize(
    ("action", "words"),
    [(3, "walks into a wall for ever"), (1, "falls from row 3, column 0 again")],
)
def test_a_policy_that_never_arrives_is_told_so_and_has_no_share(action, words):
    simulation = Simulation("cliff-walk-book", "reinforce", alpha=0)
    prefer(simulation, 36, action, 30)
    simulation.step()
    assert simulation.verdict.headline == "Still lost." and words in simulation.verdict.reason
    assert share_of(simulation.algorithm) <= 0


def test_a_share_is_the_way_from_the_uniform_policy_to_the_best():
    world = world_of("start: a\nstates: {a: {x: [{to: b}], y: [{to: b, reward: 4}]}, b: }")
    simulation = Simulation(world, "reinforce")
    prefer(simulation, 0, 1, math.log(3))
    assert share_of(simulation.algorithm) == pytest.approx((3 - 2) / (4 - 2))


def test_g_is_a_goal_whatever_another_exit_pays():
    world = world_of("tiles: {N: {reward: 10, then: end}}\ngrid: N......SG")
    assert verdict(world, "q-learning", 5) == "Found a route. It earns 0. The best route earns 4."


@pytest.mark.parametrize("agent", ["q-learning", "value-iteration", "actor-critic"])
def test_one_step_finds_no_route(agent):
    simulation = Simulation("two-exits", agent)
    simulation.step()
    assert simulation.verdict.headline == "Still lost."


@pytest.mark.parametrize(("stairs", "headline"), [(1, "Still lost."), (-1, "Not the best yet.")])
def test_a_bad_outcome_is_no_goal_for_sharing_a_state_with_one(stairs, headline):
    roof = f"{{jump: [{{to: ground, reward: -100}}], stairs: [{{to: ground, reward: {stairs}}}]}}"
    world = world_of(f"start: roof\nstates: {{roof: {roof}, ground: }}")
    text = verdict(world, "q-learning", 3, initial_q=-200, epsilon=0, ties="first")
    assert text.startswith(headline)


def test_a_level_with_only_a_trap_is_judged_by_its_returns():
    world = world_of("step_reward: 0\ntiles: {H: {reward: -10}}\ngrid: S..H")
    text = verdict(world, "q-learning", 100, max_steps=50)
    assert text.startswith("Found the best policy. It earns 0 on average within 50 steps,")


def test_a_rare_loop_that_costs_little_is_not_lost():
    level = """start: a
max_steps: 100
states:
  a: {go: [{to: win, p: 0.95, reward: 5}, {to: b, p: 0.05}]}
  b: {wait: [{to: b}], back: [{to: a}]}
  win:
"""
    text = verdict(world_of(level), "q-learning", 1, epsilon=0, ties="first")
    assert text.startswith("Found a route.") and "reaches the goal 95% of the time" in text


def test_with_no_table_it_counts_the_episodes_that_were_cut():
    text = verdict("mountain-car", "q-learning", 3, max_steps=20)
    assert (
        text
        == "Still lost. It did not reach the goal within the step limit in its last 3 episodes."
    )


def test_a_drivers_episodes_are_not_held_against_the_learner():
    assert verdict("mountain-car", "q-learning", 3, max_steps=20, driver="random").startswith(
        "Learning."
    )


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("target error", "The target minus the old value"),
        ("Exploring, it earns", "other actions than the greedy one"),
        ("α", "preference"),
    ],
)
def test_a_tip_holds_wherever_its_term_appears(text, meaning):
    assert meaning in terms_in(text)[0][2]


def test_the_last_step_of_an_episode_has_a_target_error():
    simulation = Simulation(world_of("grid: SG"))
    simulation.step(action=1)
    assert simulation.display.card().rows[1][0] == "target error"


def test_the_worth_of_several_starts_is_called_a_mean():
    level = world_of("gamma: 1\ngrid: S..SG\ntiles: {G: {reward: 0}}").level
    assert "The starts are worth −1.5 on average." in preview_of(level).message  # of −3 and 0


def test_a_tie_is_called_a_tie():
    simulation = Simulation("cliff-walk", "value-iteration")
    simulation.step()
    assert "tie for best" in simulation.display.card().sentence


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_every_symbol_of_a_rule_is_in_the_glossary(agent):
    formula = Simulation("cliff-walk", agent.name).display.card().rule
    rule = " ".join(piece.text for piece in pieces_of(formula) if not piece.shift)
    explained = {k for start, end, _ in terms_in(rule) for k in range(start, end)}
    rest = "".join(" " if k in explained else char for k, char in enumerate(rule))
    assert rest.replace("−", "").replace("s′", "").replace("a′", "").isascii()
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


def test_a_backup_says_how_many_actions_it_leaves_out():
    simulation = Simulation("gambler", "value-iteration")
    simulation.run(steps=50)  # with a capital of 50, there are 50 stakes
    card = simulation.display.card()
    assert card.sentence == "In state 50, the best action is 50."
    assert card.note.startswith("Q(1) = ")
    assert card.note.endswith(", and 46 more")


@pytest.mark.parametrize(
    ("level", "labels"),
    [
        ("gym:FrozenLake-v1", ["0 ←", "1 ↓", "2 →", "3 ↑"]),
        ("gym:CliffWalking-v1", ["0 ↑", "1 →", "2 ↓", "3 ←"]),
        ("cliff-walk", ["up", "right", "down", "left"]),
    ],
)
def test_a_numbered_move_is_named_with_its_arrow(level, labels):
    world = Simulation(level, "q-learning").world
    assert [world.action_label(0, action) for action in range(4)] == labels
