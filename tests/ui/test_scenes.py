import pygame
import pytest

from benchmarks.stress import stress
from playground.runs.saved import save_run
from playground.ui.kit.keys import names_of
from playground.ui.opening import open_path


def test_play_takes_no_step_alone_and_one_for_a_tap(user):
    user.open("cliff-walk")
    user.click("Play")
    user.idle(5)
    assert user.run.steps == 0
    user.press("w")
    user.idle(1)
    assert user.run.steps == 1
    user.press(*["right"] * 11, "down")
    user.until(lambda: user.page.best.fresh)
    assert user.sees("You scored −12")
    assert user.sees("−12 Best possible")


def test_a_slip_shows_the_intended_and_the_actual_move(user, tmp_path):
    (tmp_path / "ice.yaml").write_text("slip: 1\ngrid: [..., .S., ..G]")
    user.open(tmp_path / "ice.yaml")
    user.press("ctrl+2", "up")
    way = "left" if user.run.place.state == 3 else "right"
    assert user.sees(f"you chose up, slipped {way}")


def test_the_racing_car_is_played_by_key_and_by_button(user):
    user.open("racing-car-lecture")
    user.press("ctrl+2", "left", "1")
    assert user.run.latest.total == 2
    while not user.run.laps:
        user.click("fast")
    assert user.run.latest.step.reward == -10
    assert user.sees("on fire")


def test_mountain_car_says_when_the_limit_cut_an_episode(user):
    user.open("mountain-car", "q-learning", max_steps=3)
    user.press("left", "down", "right")
    assert user.sees("cut by the limit")


@pytest.mark.parametrize(
    ("key", "scancode", "first"),
    [(pygame.K_z, pygame.KSCAN_W, "Up"), (ord("т"), pygame.KSCAN_N, "N")],
    ids=["AZERTY", "Russian"],
)
def test_keys_go_by_position_on_other_layouts(user, key, scancode, first):
    assert names_of(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, mod=0))[0] == first


def test_compare_races_and_many_seeds_show_sarsa_ahead_on_the_cliff(user):
    user.open("cliff-walk-book")
    user.click("Compare", "Add one", "Step", "Step")
    assert [run.steps for run in user.page.runs] == [2, 2, 2]
    user.drag(user.control("Remove", 2).rect.center)
    user.type("Seeds", "10")
    user.click("Many seeds")
    user.until(lambda: user.page.seeds.results)
    q_learning, sarsa = (result.mean[-25:].mean() for result in user.page.seeds.results)
    assert q_learning == pytest.approx(-50.2, abs=8)
    assert sarsa == pytest.approx(-26.7, abs=8)


def open_study(user, title):
    user.click("Labs and experiments")
    user.until(lambda: user.app.scene.studies.fresh)
    user.click(title)


def test_the_triad_diverges_only_with_all_three_on(user):
    open_study(user, "The deadly triad")
    scene = user.app.scene
    user.press(*["page up"] * 7, "space")
    user.until(lambda: scene.player.error and scene.table.fresh)
    assert [outcome.verdict for outcome in scene.table.value].count("diverges") == 1
    user.click("Bootstrapping")
    user.press("space")
    user.until(lambda: scene.lab.error < 0.1)
    assert not scene.player.error


@pytest.mark.parametrize("world", ["Long random walk", "dyna-maze"])
def test_the_prediction_lab_steps_with_every_approximator(user, world):
    open_study(user, "Prediction lab")
    user.click("World", world, "Step")
    assert user.sees("step size × error × feature")
    for approximator in ("tree", "neighbours", "network"):
        user.click("Approximator", approximator, "Episode")
        user.until(lambda: user.app.scene.lab.laps == 1)
        assert user.app.scene.lab.state.fit.rows > 0


def test_a_dropped_experiment_runs_and_saves_its_results(user, tmp_path):
    file = tmp_path / "tiny.yaml"
    file.write_text("level: cliff-walk\nagents: [q-learning]\nepisodes: 5\nruns: 2")
    user.send([pygame.Event(pygame.DROPFILE, file=str(file))])
    user.until(lambda: user.app.scene.figure.fresh)
    user.click("Table")
    assert user.sees("Q-learning")
    user.click("Export", "Figure and CSV…", "Save")
    assert {path.name for path in tmp_path.glob("tiny*.csv")} == {
        "tiny-table.csv",
        "tiny-curves.csv",
    }


def test_a_random_tester_raises_nothing(user, tmp_path):
    assert len(stress(user.app, 2500, seed=0, folder=tmp_path)) >= 3


def test_saving_an_experiment_asks_before_it_replaces_a_csv_file(user, tmp_path):
    file, table = tmp_path / "tiny.yaml", tmp_path / "tiny-table.csv"
    file.write_text("level: cliff-walk\nagents: [q-learning]\nepisodes: 5\nruns: 2")
    table.write_text("mine")
    user.send([pygame.Event(pygame.DROPFILE, file=str(file))])
    user.until(lambda: user.app.scene.results)
    user.click("Export", "Figure and CSV…", "Save")
    assert (user.dialog, table.read_text()) == ("Replace it?", "mine")


def test_a_broken_experiment_is_explained_as_an_experiment(user, tmp_path):
    file = tmp_path / "tiny.yaml"
    file.write_text("level: cliff-walk\nagents: [q-learning]\nepisodes: many")
    user.send([pygame.Event(pygame.DROPFILE, file=str(file))])
    assert "tiny.yaml:3: episodes" in user.app.notices.text


def test_a_resumed_run_may_have_any_name(user, tmp_path):
    user.open("cliff-walk")
    user.press("up")
    save_run(user.run, tmp_path / "monday")
    user.press("r")
    open_path(user.app, tmp_path / "monday", saved=True)
    user.send([])
    assert user.run.steps == 1
