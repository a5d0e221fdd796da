import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import TransformObservation, TransformReward

import playground
from playground.core.errors import PlaygroundError
from playground.runs.saved import load_run, save_run
from playground.solvers.solve import solve
from playground.worlds.load import load_world
from playground.worlds.mountain_car import MountainCar
from tests.runs.helpers import run_of


class Tiny(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(1)

    def __init__(self, table):
        self.P = table

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = 1
        return 1, {}

    def step(self, action):
        _, self.state, reward, terminated = self.P[self.state][action][0]
        return self.state, reward, terminated, False, {}


def tiny(monkeypatch, table):
    spec = gymnasium.envs.registration.EnvSpec("Tiny-v0", Tiny, kwargs={"table": table})
    monkeypatch.setitem(gymnasium.registry, "Tiny-v0", spec)
    return load_world("gym:Tiny-v0")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "limit", "acting"),
    [("Taxi-v4", 200, 500), ("FrozenLake-v1", 100, 11), ("CliffWalkingSlippery-v1", 1000, 47)],
)
def test_values_satisfy_the_bellman_equation_of_gymnasiums_table(name, limit, acting):
    world, env = load_world(f"gym:{name}"), gymnasium.make(name).unwrapped
    values, states = solve(world.table, 0.99).values, np.flatnonzero(world.action_counts)
    assert (world.gamma, world.max_steps, len(states)) == (0.99, limit, acting)
    for state in states:
        q = [
            sum(p * (r + 0.99 * values[after] * (not ends)) for p, after, r, ends in outcomes)
            for outcomes in env.P[state].values()
        ]
        assert values[state] == pytest.approx(max(q), abs=1e-6)
    starts = env.initial_state_distrib
    assert world.table.starts.tolist() == np.flatnonzero(starts).tolist()
    assert world.table.start_probability == pytest.approx(starts[starts > 0])


def test_termination_into_a_state_with_actions_has_no_future(monkeypatch):
    world = tiny(monkeypatch, [[[(1.0, 1, 5, True)]], [[(1.0, 0, 1, False)]]])
    assert solve(world.table, 0.5).values == pytest.approx([5, 3.5])
    run = run_of(world, alpha=1, gamma=0.5)
    run.train(3)
    assert run.q[:, 0].tolist() == [5, 3.5]
    assert (world.table.starts.tolist(), world.states, world.actions[0]) == (
        [1],
        ("0", "1"),
        ("0",),
    )


@pytest.mark.parametrize(
    "outcomes",
    [[(0.5, 0, 0, False)], [(1.0, 2, 0, False)], [(1.0, 0, np.nan, False)], [(1, 0)], []],
)
def test_a_faulty_table_is_refused(outcomes, monkeypatch):
    with pytest.raises(PlaygroundError, match=r"gym:Tiny-v0 cannot be a level: P\["):
        tiny(monkeypatch, [[outcomes], [[(1.0, 0, 1, False)]]])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Pendulum-v1", "actions are continuous"),
        ("Taxy-v4", "Did you mean"),
        ("Taxi-v3", "Taxi-v4"),
    ],
)
def test_a_bad_id_gets_one_line_and_no_warning(name, reason, recwarn):
    with pytest.raises(PlaygroundError, match=reason) as caught:
        load_world(f"gym:{name}")
    assert "\n" not in str(caught.value)
    assert not recwarn


@pytest.mark.slow
def test_a_saved_run_does_not_carry_the_module(tmp_path):
    save_run(run_of("gym:gymnasium.envs:FrozenLake-v1"), tmp_path / "lake.run")
    assert load_run(tmp_path / "lake.run").world.name == "FrozenLake-v1"


def test_a_file_wins_over_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert isinstance(load_world("mountain-car"), MountainCar)
    (tmp_path / "mountain-car").write_text("grid: SG")
    assert load_world("mountain-car").shape == (1, 2)


def lake(**options):
    return gymnasium.make("FrozenLake-v1", **options)


class Sticky(gymnasium.ActionWrapper):
    """One action in five is replaced by the next, which on ice only shifts the probabilities."""

    def action(self, action):
        return (action + 1) % 4 if action % 2 and self.np_random.random() < 0.2 else action


class Impatient(gymnasium.Wrapper):
    def step(self, action):
        state, reward, terminated, truncated, info = super().step(action)
        return state, reward, terminated, truncated or state == 10, info


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: TransformReward(lake(is_slippery=False), lambda r: r - 0.1), "paid -0.1"),
        (lambda: TransformReward(lake(map_name="8x8"), lambda r: 2 * r), "paid 2, where P says 1"),
        (lambda: gymnasium.make("Taxi-v4", fickle_passenger=True), "does not allow"),
        (lambda: TransformObservation(lake(), lambda s: s / 2, None), "no such state"),
        (lambda: Sticky(lake()), "P"),
        (lambda: Impatient(lake()), "cut one episode short"),
    ],
)
def test_an_environment_whose_step_belies_its_table_is_not_solved(make, cause):
    with pytest.warns(UserWarning, match=f"not what its step does: .*{cause}"):
        world = playground.load(make())
    with pytest.raises(PlaygroundError, match="no true table"):
        playground.solve(world)


@pytest.mark.slow
def test_a_table_with_the_wrong_probabilities_is_not_used():
    env = gymnasium.Wrapper(lake(success_rate=0.4))
    env.P = lake().unwrapped.P
    with pytest.warns(UserWarning, match=r"probability of 0\.333"):
        assert playground.load(env).finite is None


@pytest.mark.slow
def test_an_environment_object_is_solved_and_trained_on():
    env = lake(is_slippery=False, max_episode_steps=5000, render_mode="ansi")
    solved = playground.solve(env)
    assert solved.values[0] == pytest.approx(0.99**5)
    assert (solved.world.max_steps, env.render_mode) == (5000, "ansi")
    assert playground.train(solved.world, episodes=3).returns.shape == (1, 3)


@pytest.mark.slow
def test_a_table_that_a_wrapper_adds_is_used_and_may_end_outside_its_states():
    env = TransformReward(lake(is_slippery=False), lambda reward: reward - 0.1)
    env.P = [
        [[(p, -1 if ends else s, r - 0.1, ends) for p, s, r, ends in each] for each in row.values()]
        for row in env.unwrapped.P.values()
    ]
    assert playground.solve(env, gamma=1).values[0] == pytest.approx(0.4)


@pytest.mark.slow
def test_a_wrapper_that_moves_the_start_is_believed():
    class Moved(gymnasium.Wrapper):
        def reset(self, **options):
            super().reset(**options)
            self.unwrapped.s = 14
            return 14, {}

    assert playground.load(Moved(lake())).table.starts.tolist() == [14]


def test_moves_that_could_not_be_checked_are_owned_up_to():
    env = Tiny([[[(1.0, 0, 0, True)]], [[(1 - 1e-9, 1, 0, True), (1e-9, 0, 0, False)]]])
    with pytest.warns(UserWarning, match="1 of its moves"):
        playground.load(env)


@pytest.mark.slow
@pytest.mark.parametrize(("outer", "limit"), [(700, 100), (60, 60)])
def test_the_lowest_of_nested_time_limits_cuts(outer, limit):
    env = gymnasium.wrappers.TimeLimit(lake(), outer)
    assert playground.load(env).max_steps == limit


ONE_STEP = [[[(1.0, 0, 0, True)]], [[(1.0, 0, 1, True)]]]


def tiny_with(**methods):
    return type("Odd", (Tiny,), methods)(ONE_STEP)


def plain_object(**methods):
    return type("Odd", (), {"P": ONE_STEP} | methods)()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gymnasium.make_vec("FrozenLake-v1", 2), "is a vector environment"),
        (lambda: tiny_with(reset=gymnasium.Env.reset), "has no reset"),
        (lambda: tiny_with(step=gymnasium.Env.step), "has no step"),
        (plain_object, "has no reset"),
        (lambda: plain_object(unwrapped=None, reset=lambda self: 1), "old Gym API"),
        (lambda: tiny_with(reset=lambda self: 1), "old Gym API: its reset takes no seed"),
        (lambda: tiny_with(reset=lambda self, **options: 1), "old Gym API: its reset does not"),
        (lambda: tiny_with(step=lambda self, action: (0, 1, True, {})), "old Gym API: its step"),
    ],
)
def test_an_environment_of_another_kind_is_told_why(make, cause):
    with pytest.raises(PlaygroundError, match=f"cannot be a level: .*{cause}"):
        playground.load(make())


def test_the_old_api_is_named_through_the_wrappers_that_make_adds(monkeypatch):
    monkeypatch.setattr(Tiny, "step", lambda self, action: (0, 1, True, {}))
    with pytest.raises(PlaygroundError, match="old Gym API"):
        tiny(monkeypatch, ONE_STEP)
