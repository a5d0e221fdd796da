import numpy as np
import pytest

from playground import Simulation
from playground.agents.records import Target, Update
from playground.core.wording import compact, number
from playground.drawing.axes import tick_labels
from playground.drawing.fonts import shortened, width_of, wrapped
from playground.presenters.boards import EXACT
from playground.presenters.curves import mean_line, measure_for
from playground.presenters.data import Arrows
from playground.presenters.sums import update_rows
from playground.runs.statistics import RETURN, STEPS, Curve
from playground.worlds.load import load_world


def lines(rows):
    return ["".join(text for text, _ in spans) for _, spans in rows]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-13, "−13"),
        (0.999, "1.00"),
        (-0.0, "0"),
        (0.0004, "0.0004"),
        (2.5e9, "2.5e9"),
        (-np.inf, "−∞"),
    ],
)
def test_a_number_never_passes_for_a_rounder_one(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-8.29, "−8.3"),
        (-9.97, "−10"),
        (0.542, "0.54"),
        (-0.5, "−0.5"),
        (-0.999, "−1.0"),
        (999.7, "1.0k"),
        (7, "7"),
        (-100.0, "−100"),
    ],
)
def test_a_compact_number_is_rounded_and_short(value, text):
    assert compact(value) == text


def test_the_card_says_about_where_rounding_would_look_wrong():
    update = Update(0, 0, Target(-1, 0.5, 2.008, 1, 0), old=3.006, alpha=0.5, new=1.505)
    assert lines(update_rows(update))[:2] == ["−1 + 0.5 × 2.01 ≈ 0.004", "0.004 − 3.01 ≈ −3.00"]
    exact = Update(0, 0, Target(-1, 0.9, 10, 1, 0), old=2, alpha=0.5, new=5)
    assert lines(update_rows(exact)) == ["−1 + 0.9 × 10 = 8", "8 − 2 = 6", "2 + 0.5 × 6 = 5"]


def test_a_backup_shows_each_outcome():
    simulation = Simulation("racing-car-lecture", "value-iteration", gamma=1, sweep="synchronous")
    simulation.run(steps=3)
    expected = ["0.5 × [ 2 + 1 × 2 ]", "+ 0.5 × [ 2 + 1 × 1 ] = 3.5", "2 → 3.5"]
    assert lines(simulation.display.card().rows) == expected


def test_every_tied_arrow_is_drawn_and_the_wrong_ones_are_marked():
    q, accepted = np.array([[1.0, 1, 0, 9]]), np.array([[True, False, True, False]])
    best, wrong = Arrows(q, np.array([3]), accepted=accepted).at(np.array([0]))
    assert best.tolist() == [[True, True, False, False]]
    assert wrong.tolist() == [[False, True, False, False]]


def test_the_moving_mean_weighs_a_half_full_bin_by_half():
    means = np.array([[10.0, 0, 0, 0], [40.0, 0, 0, 0]])  # episodes 1 to 4, then 5 and 6
    assert mean_line(Curve(np.array([2.5, 5.5]), means, 4), RETURN).y.tolist() == [10, 20]


def test_any_text_is_made_to_fit():
    text = "<b>\x00凉" + "x" * 5000
    assert width_of(shortened(text, 14, 200, False), 14, False) <= 200
    assert all(width_of(line, 14, False) <= 200 for line in wrapped(text, 14, 200))


def test_the_curve_counts_steps_only_where_the_return_says_nothing():
    levels = ("dyna-maze", "frozen-lake", "cliff-walk", "racing-car", "mountain-car")
    assert [measure_for(load_world(level)) for level in levels] == [STEPS, *[RETURN] * 4]


def test_a_predicted_policy_shows_its_own_state_values():
    simulation = Simulation("random-walk", "off-policy-monte-carlo", target="uniform")
    board = simulation.display.still(EXACT)
    assert board.values[1:6] == pytest.approx(np.arange(1, 6) / 6)


def test_an_error_too_small_to_see_is_about_zero():
    update = Update(0, 0, Target(-1, 1, -9.00001, 1, 0), old=-10, alpha=0.5, new=-10.000005)
    assert lines(update_rows(update))[1] == "−10.00 − (−10) ≈ 0"


def test_no_two_ticks_read_alike():
    assert len(set(tick_labels([-1001, -1000.5, -1000, -999.5, -999]))) == 5
