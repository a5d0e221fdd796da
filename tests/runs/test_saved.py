import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from playground.agents.registry import AGENTS
from playground.core.errors import PlaygroundError
from playground.runs import saved
from playground.runs.saved import load_run, save_run
from playground.runs.statistics import RETURN
from playground.runs.training import resume
from playground.worlds.load import load_world
from tests.runs.helpers import assert_same, go, other_live_settings, run_of, world_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "one.run"


def assert_resumes(run, path, steps=60):
    save_run(run, path)
    loaded = load_run(path)
    assert_same(loaded.state, run.state)
    assert_same(go(loaded, steps).state, go(run, steps).state)
    return loaded


def rewrite(path, change):
    """Edit a saved run, leaving its checksums right."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["run.json"])
    change(document, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"run.json": json.dumps(document)}).items():
            archive.writestr(name, data)


@pytest.mark.parametrize("steps", [0, 20, 47])
@pytest.mark.parametrize("agent", AGENTS)
def test_every_agent_goes_on_as_if_never_stopped(agent, steps, path):
    assert_resumes(go(run_of("four-by-three", agent, max_steps=10), steps), path)


@pytest.mark.parametrize("agent", AGENTS)
def test_every_changed_setting_is_kept(agent, path):
    run = go(run_of("four-by-three", agent, max_steps=10), 15)
    run.tune(other_live_settings(run))
    assert_resumes(go(run, 12), path)


@pytest.mark.parametrize("driver", ["random", "dyna-q", "n-step-sarsa"])
def test_the_driver_is_kept(driver, path):
    assert_resumes(go(run_of("frozen-lake", "sarsa", driver=driver, epsilon_decay=0.9), 33), path)


def test_a_move_by_hand_that_awaits_its_update_is_kept(path):
    run = run_of("cliff-walk", "sarsa")
    run.advance(1, action=0)
    assert assert_resumes(run, path, 1).q[36, 0] == -0.5


@pytest.mark.parametrize("level", ["maximization-bias", "jumps", "windy", "gym:Taxi-v4"])
def test_every_kind_of_world_is_kept(level, path):
    run = go(run_of(level), 30)
    loaded = assert_resumes(run, path)
    np.testing.assert_equal(loaded.world.table, run.world.table)
    assert (loaded.world.name, loaded.world.level) == (run.world.name, run.world.level)


def test_mountain_car_keeps_its_cells_and_exact_position(path):
    run = go(run_of("mountain-car", "semi-gradient-sarsa", cells=7), 30)
    assert assert_resumes(run, path).q.shape == (49, 3)


def test_names_that_look_like_other_things_are_kept(path):
    world = world_of("name: '~'\nstart: 'null'\nstates: {'null': {on: [{to: 010}]}, 010: {}}")
    assert assert_resumes(run_of(world), path).world.states == ("null", "010")


def test_a_loaded_run_compiles_to_the_same_run(path):
    run = go(run_of("cliff-walk"), 25)
    save_run(run, path)
    loaded = load_run(path)
    loaded.compile()
    assert_same(go(loaded, 500).state, go(run, 500).state)


def test_it_opens_after_the_level_file_is_gone(tmp_path, path):
    level = tmp_path / "mine.yaml"
    level.write_text("grid: S.G")
    save_run(run_of(load_world(level)), path)
    level.unlink()
    assert load_run(path).world.level.grid == ("S.G",)


def test_the_curve_of_a_short_run_has_room_to_go_on(path):
    short, whole = run_of("cliff-walk", bins=2), run_of("cliff-walk")
    short.train(2)
    save_run(short, path)
    (loaded := load_run(path)).train(50)
    whole.train(50)
    assert_same(loaded.state, whole.state)


def test_a_file_of_version_1_still_opens():
    """Sarsa(λ) on `S..G`, after moving right twice by hand. Never write this file again."""
    run = load_run(Path(__file__).parents[1] / "released/runs-1/by-hand.run")
    assert (run.steps, run.episode.state, run.q[0, 1]) == (2, 2, -0.5)
    run.advance(1, action=1)
    # The second step's error of -1 reaches the first through a trace of gamma x lambda.
    assert run.q[:3, 1] == pytest.approx([-0.5 - 0.5 * 0.9 * 0.8, -0.5, 0])


def test_a_field_newer_than_the_file_keeps_its_default(path):
    def older(document, members):
        del document["loop"]["counts"]["falls"], document["settings"]["ties"]
        document["arrays"].remove("statistics.visits")

    save_run(go(run_of("cliff-walk"), 5), path)
    rewrite(path, older)
    assert load_run(path).steps == 5


@pytest.mark.slow
def test_damage_to_any_byte_is_caught_or_harmless(path):
    run = go(run_of(world_of("grid: S.G")), 9)
    save_run(run, path)
    whole, caught = path.read_bytes(), 0
    for place in range(0, len(whole), 5):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x14]) + whole[place + 1 :])
        try:
            assert_same(load_run(path).state, run.state)
        except PlaygroundError:
            caught += 1
    assert caught > len(whole) / 10


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_file_cut_short_gets_a_message(kept, path):
    save_run(run_of("cliff-walk"), path)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(PlaygroundError, match=r"one\.run: is damaged"):
        load_run(path)


def other_q(array):
    data = io.BytesIO()
    np.save(data, array)
    return lambda document, members: members.update({"agent.q.npy": data.getvalue()})


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        other_q(np.zeros((1, 4))),
        other_q(np.zeros((16, 4), np.float32)),
        other_q(np.full((16, 4), None)),
        lambda document, _: document["loop"]["episode"].update(state=16),
        lambda document, _: document["loop"]["episode"].update(state=-2),
        lambda document, _: document["loop"]["episode"].update(state=0.5),
        lambda document, _: document["loop"]["episode"].update(action=4),
        lambda document, _: document["loop"]["episode"].update(time=100),
        lambda document, _: document["loop"]["counts"].update(bin_width=0),
        lambda document, _: document["loop"]["counts"].update(episodes=2000, steps=9000),
        lambda document, _: document["settings"].update(alpha=7),
        lambda document, _: document["world"]["table"]["next_state"].__setitem__(0, 99),
        lambda document, _: document["world"]["table"]["first"].pop(3),
    ],
)
def test_parts_that_do_not_fit_get_a_message(change, path):
    save_run(run_of("gym:FrozenLake-v1"), path)
    rewrite(path, change)
    with pytest.raises(PlaygroundError, match="is damaged"):
        load_run(path)


def test_a_newer_file_asks_for_an_upgrade(path):
    save_run(run_of("cliff-walk"), path)
    rewrite(path, lambda document, _: document.update(version=4))
    with pytest.raises(PlaygroundError, match="upgrade"):
        load_run(path)


def test_a_missing_file_and_one_over_the_limit_are_named(path, monkeypatch):
    with pytest.raises(PlaygroundError, match="no such file"):
        load_run(path)
    save_run(run_of("cliff-walk"), path)
    monkeypatch.setattr(saved, "MOST_BYTES", 1000)
    with pytest.raises(PlaygroundError, match="over the limit"):
        load_run(path)


@pytest.mark.parametrize("bins", [4, 10, 100])
def test_further_episodes_are_exact_however_the_curve_is_binned(bins):
    whole, run = run_of("frozen-lake-8x8"), run_of("frozen-lake-8x8", bins=bins)
    whole.train(31)
    run.train(10)
    earlier = 0 if bins >= 10 else 10  # where it kept only means, they are left out
    trained, rows = resume(run, 21), whole.curve.means[earlier:]
    np.testing.assert_array_equal(np.vstack(trained[:3]).T, rows[:, :3])
    reference = run_of("frozen-lake-8x8", bins=4 if bins == 4 else 32)
    reference.train(31)
    np.testing.assert_equal(run.curve, reference.curve)


def test_an_episode_in_progress_is_the_first_further_one():
    whole = run_of("cliff-walk-book")
    whole.train(2)
    further = resume(go(run_of("cliff-walk-book"), 5), 2)
    assert further.returns[0].tolist() == whole.curve.means[:, RETURN].tolist()


@pytest.mark.parametrize(
    ("agent", "member", "index"),
    [
        ("dyna-q", "model.outcomes.next_states", 48),
        ("dyna-q", "model.heads", 192),
        ("replay-q", "replay_buffer.added", -5),
        ("thompson", "variance", -2),
        ("monte-carlo", "steps.actions", 4),
        ("sarsa-lambda", "states", 0),  # the same trace many times over
    ],
)
def test_an_index_that_would_leave_its_array_is_refused(agent, member, index, path):
    def spoil(document, members):
        name, data = f"agent.extra.{member}.npy", io.BytesIO()
        np.save(data, np.full_like(np.load(io.BytesIO(members[name])), index))
        members[name] = data.getvalue()

    save_run(go(run_of("windy" if agent == "sarsa-lambda" else "cliff-walk", agent), 60), path)
    rewrite(path, spoil)
    with pytest.raises(PlaygroundError, match="damaged"):
        load_run(path)
