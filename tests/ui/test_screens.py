import pytest

from playground.runs.saved import save_run
from playground.simulation.setup import Setup

HEADER = "label,mean,mean_margin,final,final_margin,cut"


def test_play_takes_no_step_alone_and_one_for_a_tap(user):
    user.open("cliff-walk")
    user.click("Play")
    user.idle(5)
    assert user.simulation.steps == 0
    user.press("w")
    user.idle(1)
    assert user.simulation.steps == 1
    user.press(*["right"] * 11, "down")
    assert user.sees("You scored −12")
    assert user.waits_to_see("Best possible −12")


def test_a_slip_shows_the_intended_and_the_actual_move(user, tmp_path):
    (tmp_path / "ice.yaml").write_text("slip: 1\ngrid: [..., .S., ..G]")
    user.open(tmp_path / "ice.yaml")
    user.press("ctrl+2", "up")
    way = "left" if user.simulation.algorithm.latest_step.next_state == 3 else "right"
    assert user.sees(f"you chose up, slipped {way}")


def test_the_racing_car_is_played_by_key_and_by_button(user):
    user.open("racing-car-lecture")
    user.press("ctrl+2", "left", "1")
    assert user.sees("Your score 2")
    while not user.simulation.rounds:
        user.click("fast")
    assert user.sees("got −10")
    assert user.waits_to_see("Overheated: −10")


def test_mountain_car_says_when_the_limit_cut_an_episode(user):
    user.open("mountain-car", "q-learning", max_steps=3)
    user.press("left", "down", "right")
    assert user.sees("cut by the limit")


def test_compare_races_and_many_seeds_show_sarsa_ahead_on_the_cliff(user):
    user.open("cliff-walk-book")
    user.click("Compare", "Add one", "Step", "Step")
    assert [lane.steps for lane in user.simulation.simulations] == [2, 2, 2]
    user.drag(user.control("Remove", 2).rect.center)
    user.click("Many seeds")
    user.type("Seeds", "10")
    user.do("Many seeds")
    user.waits_to_see("means of 10 seeds")
    q_learning, sarsa = (line.y[-25:].mean() for line in user.simulation.chart().series)
    assert q_learning == pytest.approx(-50.2, abs=8)
    assert sarsa == pytest.approx(-26.7, abs=8)


def open_study(user, title):
    user.click("Labs and experiments")
    user.waits_to_see(title)
    user.click(title)


@pytest.mark.slow
def test_the_triad_diverges_only_with_all_three_on(user):
    open_study(user, "The deadly triad")
    user.press(*["page up"] * 14, "space")
    user.waits_to_see("Press R to start again")
    user.waits_to_see("on on on diverges")
    assert user.text.count("diverges") == 1
    user.click("Bootstrapping")
    user.press("space")
    assert user.waits_to_see("Converged.")


@pytest.mark.slow
@pytest.mark.parametrize("world", ["Long random walk", "dyna-maze"])
def test_the_prediction_lab_steps_with_every_approximator(user, world):
    open_study(user, "Prediction lab")
    user.click("World", world, "Step")
    assert user.sees("step size × error × feature")
    for approximator in ("tree", "neighbours", "network"):
        user.click("Approximator", approximator, "Episode")
        user.until(lambda: user.simulation.rounds == 1)
        assert user.waits_to_see("The last fit")


def test_a_dropped_experiment_runs_and_saves_its_results(user, tmp_path):
    file = tmp_path / "tiny.yaml"
    file.write_text("level: cliff-walk\nagents: [q-learning]\nepisodes: 5\nruns: 2")
    user.drop(file)
    user.waits_to_see("Mean of 2 runs")
    user.click("Table")
    assert user.sees("Q-learning")
    user.click("Export", "Figure and CSV…", "Save")
    assert {path.name for path in tmp_path.glob("tiny*.csv")} == {
        "tiny-table.csv",
        "tiny-curves.csv",
    }


def test_saving_an_experiment_asks_before_it_replaces_a_csv_file(user, tmp_path):
    file, table = tmp_path / "tiny.yaml", tmp_path / "tiny-table.csv"
    file.write_text("level: cliff-walk\nagents: [q-learning]\nepisodes: 5\nruns: 2")
    table.write_text(HEADER)
    user.drop(file)
    user.waits_to_see("Mean of 2 runs")
    user.until(lambda: user.app.navigation.screen.results)
    user.click("Export", "Figure and CSV…", "Save")
    assert (user.dialog, table.read_text()) == ("Replace it?", HEADER)


def test_a_broken_experiment_is_explained_as_an_experiment(user, tmp_path):
    file = tmp_path / "tiny.yaml"
    file.write_text("level: cliff-walk\nagents: [q-learning]\nepisodes: many")
    user.drop(file)
    assert "tiny.yaml:3: episodes" in user.app.host.notices.text


def test_a_resumed_run_may_have_any_name(user, tmp_path):
    user.open("cliff-walk")
    user.press("up")
    save_run(user.simulation.algorithm, tmp_path / "monday")
    user.press("r")
    user.app.navigation.open(Setup(resume=str(tmp_path / "monday")))
    user.send([])
    assert user.simulation.steps == 1


@pytest.mark.slow
def test_the_arrow_keys_follow_the_picture_of_gymnasiums_lake(user):
    user.open("gym:FrozenLake-v1")
    user.do("Play")
    user.press("down")
    assert user.simulation.algorithm.latest.step.action == 1  # Gymnasium's DOWN
