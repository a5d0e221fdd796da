"""DQN and PPO: their targets, advantages and gradients by hand, and what a run of them must do."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

import playground
from playground.agents.deep import dqn, ppo
from playground.agents.deep.parts import gather, scheduled_rate, store_step
from playground.agents.records import NONE, Transition
from playground.agents.registry import AGENTS
from playground.approximation.network import backward, forward, layer
from playground.core.errors import PlaygroundError
from playground.core.tasks import TaskGroup
from playground.levels import edits
from playground.runs.algorithm import Diverged
from playground.runs.saved import load_run, save_run
from playground.runs.transfer import transfer
from playground.simulation.command import command_for
from playground.simulation.simulation import Simulation
from playground.worlds.load import compile_level
from tests.agents.gradients import finite_differences
from tests.runs.helpers import assert_same, go, run_of, until, world_of

BOTH = pytest.mark.parametrize("agent", ["dqn", "ppo"])
OFTEN = {"dqn": {"target_every": 7, "buffer": 30}, "ppo": {"rollout": 20, "batch": 8}}
# State 0 has three actions, and state 1 only two.
FORK = """
start: a
gamma: 0.5
states:
  a: {x: [{to: b, reward: 1}], y: [{to: end}], z: [{to: a}]}
  b: {x: [{to: a}], y: [{to: end}]}
  end: {}
"""


def state_of(agent, steps, **chosen):
    """A fresh agent on the fork, with these steps stored and in its batch."""
    length = {"buffer" if agent == "dqn" else "rollout": len(steps), "batch": len(steps)}
    own = run_of(world_of(FORK), agent, hidden="4", **length, **chosen).state.agent
    stored = own.replay_buffer if agent == "dqn" else own.stored
    for step in steps:
        store_step(stored, step)
    own.last_batch.slots[:] = range(len(steps))
    gather(stored, own.last_batch.slots, own.last_batch.samples)
    return own


def set_outputs(network, outputs):
    network.weights[:] = 0
    layer(network.sizes, network.weights, 1)[1][:] = outputs


def in_double_precision(network):
    return network._replace(weights=np.random.default_rng(1).normal(size=len(network.weights)))


@pytest.mark.parametrize(
    ("switches", "future"),
    [({}, 10), ({"double": "off"}, 20), ({"target_network": "off"}, 4)],
)
def test_dqn_targets_by_hand(switches, future):
    steps = [
        Transition(0, 0, 1.0, 1),
        Transition(0, 0, 1.0, 1, truncated=True),
        Transition(0, 1, 3.0, 2, terminated=True),
    ]
    agent = state_of("dqn", steps, **switches)
    set_outputs(agent.network, [4, 2, 99])  # the next state lacks the third action
    set_outputs(agent.target, [10, 20, 99])
    dqn.set_targets(agent, 3)
    assert agent.last_batch.targets.tolist() == [1 + future / 2, 1 + future / 2, 3]


def test_dqn_follows_the_gradient_of_the_squared_td_error():
    agent = state_of("dqn", [Transition(0, 2, 0.0, 0), Transition(1, 1, 0.0, 2)])
    network, inputs = in_double_precision(agent.network), np.eye(3)[:2]
    agent.last_batch.targets[:] = 3, -1

    def loss():
        return np.mean((forward(network, inputs)[-1][[0, 1], [2, 1]] - [3, -1]) ** 2)

    activations = forward(network, inputs)
    gradient = backward(network, activations, dqn.loss_slopes(agent.last_batch, activations[-1]))
    assert gradient == pytest.approx(finite_differences(network, loss), abs=1e-6)
    assert dqn.loss(agent) == pytest.approx(loss())


def test_without_replay_a_batch_is_the_newest_steps():
    run = go(run_of("cliff-walk", "dqn", replay="off", buffer=10), 12)
    batch = run.state.agent.last_batch
    assert batch.slots[: batch.samples.steps.added[0]].tolist() == [1, 0, 9, 8]


def test_the_target_network_holds_still_between_copies():
    run = run_of("cliff-walk", "dqn", target_every=20)
    agent, first = run.state.agent, run.state.agent.network.weights.copy()
    go(run, 19)
    assert np.array_equal(agent.target.weights, first)
    go(run, 1)
    assert np.array_equal(agent.target.weights, agent.network.weights)
    assert not np.array_equal(agent.target.weights, first)


def test_the_schedule_is_its_own_setting():
    run = go(run_of("cliff-walk", "dqn", schedule=100, epsilon=0.2, learning_rate=0.01), 25)
    assert run.epsilon == pytest.approx(0.6)
    go(run, 100)
    assert (run.epsilon, scheduled_rate(run.state.agent)) == pytest.approx((0.2, 0.0002))


def test_gae_by_hand_over_an_ending_a_cut_and_the_end_of_the_rollout():
    steps = [
        Transition(0, 0, 1.0, 1, time=3),
        Transition(1, 1, 2.0, 2, time=4, terminated=True),
        Transition(0, 0, 0.0, 1, time=0),
        Transition(1, 0, 1.0, 0, time=1, truncated=True),
        Transition(0, 0, 3.0, 1, time=0),
    ]
    values, next_values = np.c_[[2.0, 4, 2, 4, 2]], np.c_[[4.0, 99, 4, 2, 4]]
    advantages = np.zeros(5)
    ppo.gae(state_of("ppo", steps).stored, values, next_values, 0.5, 0.8, advantages)
    # The TD errors are 1, -2, 0, -2 and 3, and γλ is 0.4.
    assert advantages == pytest.approx([0.2, -2, -0.8, -2, 3])


@pytest.mark.parametrize(
    ("ratio", "advantage", "clip", "objective", "clipped"),
    [
        (1.1, 2, 0.2, 2.2, False),
        (1.5, 2, 0.2, 2.4, True),
        (0.5, 2, 0.2, 1.0, False),
        (0.5, -2, 0.2, -1.6, True),
        (1.5, -2, 0.2, -3.0, False),
        (1.5, 2, math.inf, 3.0, False),
    ],
)
def test_the_clipped_objective_by_hand(ratio, advantage, clip, objective, clipped):
    assert ppo.clipped_objective(ratio, advantage, clip) == (pytest.approx(objective), clipped)


def test_ppo_follows_the_gradients_of_both_its_losses():
    states, actions = [0, 1, 0, 1], [2, 1, 0, 0]
    steps = [Transition(s, a, 0.0, 0) for s, a in zip(states, actions, strict=True)]
    agent, inputs = state_of("ppo", steps, entropy=0.3), np.eye(3)[states]
    actor, critic = map(in_double_precision, (agent.actor, agent.critic))
    exists, advantages = np.arange(3) < np.c_[[3, 2, 3, 2]], np.array([1, -2, 0.5, 1.5])

    def policy():
        return softmax(np.where(exists, forward(actor, inputs)[-1], -np.inf), axis=1)

    def actor_loss():
        pi = policy()
        ratios = pi[range(4), actions] / agent.estimates.probabilities
        objective = np.minimum(ratios * advantages, ratios.clip(0.8, 1.2) * advantages)
        entropy = -(pi * np.log(np.where(exists, pi, 1))).sum(axis=1)
        return -np.mean(objective + 0.3 * entropy)

    def critic_loss():
        return np.mean((forward(critic, inputs)[-1][:, 0] - [1, 2, 3, 4]) ** 2)

    agent.estimates.advantages[:], agent.estimates.returns[:] = advantages, [1, 2, 3, 4]
    agent.estimates.probabilities[:] = policy()[range(4), actions] / [1.5, 1.5, 1.1, 0.5]
    for network, slopes, loss in (
        (actor, ppo.actor_slopes, actor_loss),
        (critic, ppo.critic_slopes, critic_loss),
    ):
        activations = forward(network, inputs)
        gradient = backward(network, activations, slopes(agent, activations[-1]))
        assert gradient == pytest.approx(finite_differences(network, loss), abs=1e-6)
    assert agent.last_batch.clipped.tolist() == [True, False, False, False]


@BOTH
def test_a_time_limit_bootstraps(agent):
    world = world_of("start: a\ngamma: 0.5\nmax_steps: 1\nstates: {a: {x: [{to: a, reward: 1}]}}")
    run = go(run_of(world, agent, schedule=1000, **OFTEN[agent]), 1000)
    assert run.values[0] == pytest.approx(2, abs=0.05)


@BOTH
def test_updates_are_the_same_stepped_compiled_or_saved(agent, tmp_path):
    stepped, fast = (run_of("four-by-three", agent, **OFTEN[agent]) for _ in range(2))
    for _ in range(70):
        stepped.advance(1)
    save_run(go(fast, 33), tmp_path / "a.run")
    fast = load_run(tmp_path / "a.run")
    fast.compile()
    assert_same(go(fast, 37).state, stepped.state)
    assert all(value for each, value in stepped.measures.items() if each.name == "loss")


@BOTH
def test_the_board_shows_the_values_that_it_acts_on(agent):
    run = go(run_of("cliff-walk", agent, inputs="position", **OFTEN[agent]), 40)
    update = run.latest.update
    shown = run.q[update.state, update.action] if agent == "dqn" else run.v[update.state]
    assert shown == pytest.approx(update.new, rel=1e-4)
    assert update.new != update.old


@BOTH
@pytest.mark.parametrize("part", ["states", "next_states", "actions", "added"])
def test_a_saved_index_outside_the_world_is_refused(agent, part, tmp_path):
    run = run_of("four-by-three", agent)
    getattr(run.state.agent.last_batch.samples.steps, part)[0] = 10**6
    save_run(run, tmp_path / "a.run")
    with pytest.raises(PlaygroundError, match="damaged"):
        load_run(tmp_path / "a.run")


@BOTH
def test_its_values_outlive_an_edit_of_the_grid_and_its_rewards(agent):
    old = go(run_of("cliff-walk", agent, **OFTEN[agent]), 40)
    level = edits.set_key(edits.resize(old.world.level, 5, 14), "step_reward", -500)
    new = run_of(compile_level(level), agent, **OFTEN[agent])
    transfer(old, new)
    kept = new.values.reshape(5, 14)[:3, :12]
    assert kept == pytest.approx(old.values.reshape(4, 12)[:3], abs=1e-3)


@BOTH
def test_the_window_takes_no_step_until_a_task_has_compiled_the_network(agent):
    compiled = threading.Event()
    run = run_of("four-by-three", replace(AGENTS[agent], warm_up=lambda own: compiled.wait(60)))
    with TaskGroup() as tasks:
        run.advance(1, tasks=tasks)
        until(lambda: run.warming_up)
        assert run.steps == 0
        compiled.set()
        until(lambda: run.advance(1, tasks=tasks) or run.steps)


@BOTH
def test_values_that_blow_up_are_explained(agent):
    simulation = Simulation("cliff-walk", agent, gamma=0.5, **OFTEN[agent])
    own = simulation.algorithm.state.agent
    network = own.network if agent == "dqn" else own.critic
    network.weights[-network.sizes[-1] :] = 1000
    simulation.run(steps=20)
    assert simulation.verdict.headline == "The values have blown up."
    assert "add up to 200 at most" in simulation.verdict.reason
    network.weights[:] = 1e20
    with pytest.raises(Diverged, match="Lower the learning rate"):
        simulation.run(steps=20)


@pytest.mark.parametrize(
    ("level", "chosen", "message"),
    [
        ("cartpole", {"hidden": "64,x"}, "such as 64,64"),
        ("cartpole", {"hidden": "0"}, "from 1 to 1,024"),
        ("cartpole", {"hidden": "100000"}, "from 1 to 1,024"),
        ("cartpole", {"hidden": "8,8,8,8,8"}, "up to 4"),
        ("cartpole", {"hidden": "1024,1024"}, "1,056,770 weights"),
        ("cartpole", {"hidden": "1024", "rollout": 100_000}, "smaller batch or rollout"),
        ("cartpole", {"inputs": "one-hot"}, "does not apply"),
        ("racing-car", {"inputs": "position"}, "use inputs one-hot"),
    ],
)
def test_networks_that_cannot_be_made_are_refused(level, chosen, message):
    with pytest.raises(PlaygroundError, match=message):
        run_of(level, "ppo", **chosen)


def test_hidden_sizes_may_be_a_tuple_and_the_clip_may_be_off():
    run = go(run_of("cliff-walk", "ppo", hidden=(8, 4), clip="off", **OFTEN["ppo"]), 20)
    assert run.state.agent.actor.sizes.tolist() == [48, 8, 4, 4]
    assert run.latest.update.state != NONE and not run.state.agent.last_batch.clipped.any()


def test_with_no_length_a_run_lasts_as_long_as_its_schedule():
    trained = playground.train("four-by-three", "ppo", schedule=300)
    assert 200 < trained.steps.sum() <= 300
    simulation = Simulation("four-by-three", "ppo")
    simulation.run(episodes=500)
    assert "--episodes 500" in command_for(simulation, "four-by-three")


@BOTH
def test_it_takes_steps_in_a_bandit_which_has_no_observations(agent):
    assert go(run_of("bandit", agent, **OFTEN[agent]), 20).latest.update.state == 0
