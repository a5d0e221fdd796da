import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.labs.prediction import Prediction
from playground.labs.problems import long_walk
from playground.runs.algorithm import FOREVER, Diverged
from playground.runs.timeline import Timeline
from playground.worlds.load import load_world
from tests.runs.helpers import world_of

# Episodes start in each of three cells alike, so the cells are visited 1 : 2 : 3. The true values
# are -3, -2 and -1.
CORRIDOR = world_of("grid: S..G\ngamma: 1\ntiles: {G: {reward: -1}}")
ONE_WEIGHT = {"policy": "optimal", "groups": 1}
BEST_FIT, TD_FIXED_POINT = -10 / 6, -2  # half of all steps end, so w = -1 + w / 2


def test_the_closed_forms_of_a_corridor():
    lab = Prediction(ONE_WEIGHT, CORRIDOR)
    assert lab.problem.true_values == pytest.approx([-3, -2, -1, 0])
    assert lab.problem.visits == pytest.approx([1 / 6, 2 / 6, 3 / 6, 0])
    assert lab.error == pytest.approx(((9 + 2 * 4 + 3) / 6) ** 0.5)
    assert [values[0] for values in lab.limits] == pytest.approx([BEST_FIT, TD_FIXED_POINT])


@pytest.mark.parametrize(
    ("target", "weights"), [("td", [-0.5, -1, -1]), ("monte-carlo", [-1.5, -1.75, -1.375])]
)
def test_an_episode_from_the_far_end(target, weights):
    labs = (
        Prediction(ONE_WEIGHT | {"target": target, "alpha": 0.5}, CORRIDOR, k) for k in range(20)
    )
    lab = next(lab for lab in labs if lab.advance(1) or lab.state.latest.state == 0)
    for weight in weights:
        update = lab.state.latest
        assert update.new == lab.values[0] == weight
        assert update.alpha * update.error * update.features == weight - update.old
        lab.advance(1)


@pytest.mark.parametrize(
    ("target", "limit"), [("oracle", BEST_FIT), ("monte-carlo", BEST_FIT), ("td", TD_FIXED_POINT)]
)
def test_linear_learners_approach_their_closed_forms(target, limit):
    lab = Prediction(ONE_WEIGHT | {"target": target, "alpha": 0.002}, CORRIDOR)
    lab.advance(8000)
    assert lab.values[0] == pytest.approx(limit, abs=0.07)


@pytest.mark.slow
def test_td_on_the_long_walk_settles_nearer_its_fixed_point_than_the_best_fit():
    lab, values = Prediction({"alpha": 0.03}), []
    for episodes in range(500, 1500, 10):
        lab.advance(FOREVER, episodes)
        values.append(lab.values)
    best, fixed = (lab.problem.visits @ (np.mean(values, 0) - limit) ** 2 for limit in lab.limits)
    assert fixed**0.5 < 0.03 and best**0.5 > 0.07


def test_the_long_walk_obeys_its_own_equation():
    values = np.concatenate([[-1] * 100, long_walk().true_values, [1] * 100])
    around = np.convolve(values, [1] * 100 + [0] + [1] * 100, "valid") / 200
    assert around == pytest.approx(values[100:-100])


@pytest.mark.parametrize("level", ["four-by-three", "frozen-lake", "cliff-walk", "jumps"])
@pytest.mark.parametrize("policy", ["random", "optimal"])
def test_with_a_table_both_closed_forms_are_the_truth(level, policy):
    lab = Prediction({"features": "one-hot", "policy": policy}, load_world(level))
    for limit in lab.limits:
        assert limit == pytest.approx(lab.problem.true_values)


def test_a_return_that_the_limit_cut_still_bootstraps():
    lab = Prediction({"target": "monte-carlo"}, load_world("jumps"))
    lab.advance(1000)
    target = lab.state.latest.target
    assert lab.state.episodes == 1 and target.discount == 0.9 and target.future != 0


def test_the_oracle_tells_only_the_given_states():
    lab = Prediction({"target": "oracle", "features": "one-hot", "given": 7, "alpha": 1})
    lab.advance(2000)
    assert np.flatnonzero(lab.values).tolist() == lab.given.tolist() and len(lab.given) == 7
    assert lab.values[lab.given] == pytest.approx(lab.problem.true_values[lab.given])


@pytest.mark.parametrize("approximator", ["network", "tree", "neighbours"])
@pytest.mark.parametrize("target", ["monte-carlo", "td"])
def test_a_model_learns_a_corridor(approximator, target):
    chosen = {"policy": "optimal", "approximator": approximator, "target": target}
    chosen |= {"neighbours": 1} if approximator == "neighbours" else {}
    lab = Prediction(chosen, CORRIDOR)
    lab.advance(FOREVER, 20)
    assert lab.error < 0.02


@pytest.mark.parametrize("approximator", ["linear", "network", "tree", "neighbours"])
def test_rewinding_and_fitting_on_a_thread_change_nothing(approximator):
    plain, timeline = (Prediction({"approximator": approximator}) for _ in range(2))
    timeline = Timeline(timeline)
    timeline.seek(600)
    timeline.seek(50)
    while timeline.run.steps < 400:
        timeline.seek(400, wait=False)
    plain.advance(400)
    assert plain.state.episodes > 1 and np.array_equal(plain.values, timeline.run.values)
    assert np.array_equal(plain.state.history.rows, timeline.run.state.history.rows)


def test_a_step_size_that_diverges_stops_with_finite_values():
    lab = Prediction({"target": "monte-carlo", "alpha": 3})
    with pytest.raises(Diverged, match="Lower the step size"):
        lab.advance(10**6)
    assert np.isfinite(lab.error)


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ("gamma: 1\ngrid: S..", "no finite values"),
        ("grid: [S" + "." * 400 + "G" + f", {'.' * 402}" * 4 + "]", "up to 1,600"),
    ],
    ids=["endless", "large"],
)
def test_a_grid_that_does_not_suit_is_refused(level, message):
    with pytest.raises(PlaygroundError, match=message):
        Prediction({}, world_of(level))
