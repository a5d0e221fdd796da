"""What every agent in the registry must do."""

import numpy as np
import pytest

from playground.agents.parts.updates import target_value
from playground.agents.records import NONE
from playground.agents.registry import AGENTS
from playground.runs.settings import DRIVERS
from playground.runs.timeline import Timeline
from tests.agents.training import BANDITS
from tests.runs.helpers import assert_same, go, other_live_settings, run_of, world_of

pytestmark = pytest.mark.parametrize("agent", AGENTS)


def lake(agent, **chosen):
    """Slippery, with episodes that terminate and episodes that are cut."""
    return run_of("four-by-three", agent, max_steps=15, **chosen)


def test_one_seed_gives_one_run_stepped_or_compiled(agent):
    stepped, fast = lake(agent), lake(agent)
    for _ in range(200):
        stepped.advance(1)
    go(fast, 33).compile()
    assert_same(go(fast, 167).state, stepped.state)
    assert go(lake(agent, seed=1), 200).state.loop != stepped.state.loop


def test_rewinding_repeats_settings_and_moves_by_hand(agent):
    timeline, states = Timeline(lake(agent)), {}
    for step in range(80):
        if step in (7, 8, 9, 30, 52):
            timeline.steer(step % 4)
        if step in (20, 53):
            timeline.tune({"gamma": step / 100})
        states[step] = timeline.run.snapshot()[0]
        timeline.advance(1)
    for step in (79, 8, 0, 53, 31, 20, 60, 10):
        timeline.seek(step)
        assert_same(timeline.run.state, states[step])


@pytest.mark.slow
def test_any_driver_can_drive_it(agent):
    for driver in sorted(DRIVERS.keys() - {"dqn", "ppo", *BANDITS}):  # Networks compile slowly.
        assert go(lake(agent, driver=driver), 3).steps == 3


def test_looking_at_a_run_does_not_change_it(agent):
    watched = lake(agent)
    for _ in range(60):
        watched.advance(1)
        memory, update = watched.state.agent, watched.latest.update
        inside = watched.agent.explain(memory, watched.state.learned, update)
        assert all(watched.world.action_counts[m.state] > m.action >= NONE for m in inside.marks)
        shown = watched.q[0, 1] if watched.v is None else watched.v[0]
        assert watched.value(0, 1) == pytest.approx(shown)
    assert_same(watched.state, go(lake(agent), 60).state)


def test_the_record_of_an_update_adds_up(agent):
    run = lake(agent)
    for _ in range(100):
        run.advance(1)
        update = run.latest.update
        if update.state != NONE and not np.isnan(update.alpha):  # a network has no step size
            # Features share the step size, and between them make up the whole step.
            alpha = run.settings.get("alpha") if run.agent.learns == "q" else None
            alpha = alpha if isinstance(alpha, float) else update.alpha
            moved = update.old + alpha * (target_value(update.target) - update.old)
            assert update.new == pytest.approx(moved)


def test_only_actions_that_exist_are_taken(agent):
    run = go(run_of("maximization-bias", agent), 200)
    assert not run.state.statistics.visits[~run.world.table.available].any()
    shown = run.own_policy if run.action_values is None else run.q
    assert shown.shape == run.world.q_shape and np.isfinite(shown).all()


def test_it_learns_that_patience_pays(agent):
    states = "{a: {now: [{to: c, reward: 1}], wait: [{to: b}]}, b: {go: [{to: c, reward: 4}]}, c: }"
    if agent in BANDITS:
        pytest.skip("a bandit agent looks only at the next reward")
    learns = AGENTS[agent].learns
    exploring = {"epsilon": 0.5} if learns == "q" and agent != "random" else {}
    exploring |= {"policy": "wait"} if learns == "v" else {}
    if any(parameter.name == "alpha" for parameter in AGENTS[agent].parameters):
        exploring["alpha"] = 0.5
    if AGENTS[agent].warm_up:  # a network, which must learn here from a few hundred steps
        exploring |= {"train_every": 1, "target_every": 10} if learns == "q" else {"rollout": 16}
    run = run_of(world_of(f"start: a\nstates: {states}"), agent, gamma=0.5, **exploring)
    run.train(150)
    if learns == "q":
        assert run.q[0] == pytest.approx([0, 0] if agent == "random" else [1, 2], abs=0.01)
    else:
        assert run.v[0] == pytest.approx(2, abs=0.2)
        assert run.own_policy[0, 1] > 0.9


def test_a_live_setting_acts_as_if_it_had_been_chosen(agent):
    # The optimal policy, as a target, stays the one that the first gamma gave.
    tuned = lake(agent, **{"target_policy": "up"} if agent == "off-policy-prediction" else {})
    chosen = other_live_settings(tuned)
    # A default, such as the initial Q-value, may depend on gamma.
    from_the_start = run_of("four-by-three", agent, **tuned.settings | chosen)
    tuned.tune(chosen)
    assert_same(go(tuned, 60).state, go(from_the_start, 60).state)
