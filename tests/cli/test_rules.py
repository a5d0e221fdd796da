import pytest


def test_slip_and_step_reward_take_the_place_of_a_grid_s_own(cli):
    solved = cli("solve four-by-three --slip 0 --step-reward -1/10 --json").json
    assert solved["values"]["2,0"] == pytest.approx(1 - 5 / 10)
    trained = cli("train cliff-walk --step-reward -2 --json").json
    assert trained["greedy"]["return"] == -24


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("solve racing-car --slip 0.1", "slip applies to grids"),
        ("train mountain-car --step-reward 1", "no level file"),
        ("solve cliff-walk --slip 2", "from 0 to 1"),
    ],
)
def test_where_they_cannot_apply(cli, line, why):
    said = cli(line)
    assert (said.code, why in said.err) == (2, True)


@pytest.mark.slow
def test_a_saved_run_keeps_its_rules(cli):
    cli("train cliff-walk --slip 0.1 --episodes 5 --save a.run")
    assert cli("train cliff-walk --slip 0.1 --resume a.run --episodes 1").code == 0
    assert "other rules" in cli("train --slip 0.2 --resume a.run").err


def test_an_experiment_sweeps_them(cli, tmp_path):
    (tmp_path / "two.yaml").write_text("grid: [S.G]\nmax_steps: 1")
    (tmp_path / "e.yaml").write_text(
        "level: two.yaml\nagents: [q-learning]\nepisodes: 2\nruns: 1\nshow: routes\n"
        "settings: {slip: 0.5}\nsweep: {step-reward: [-3, -7]}"
    )
    table = cli("experiment e.yaml --json").json["table"]
    assert [(row["step_reward"], row["mean"]) for row in table] == [(-3, -3), (-7, -7)]
