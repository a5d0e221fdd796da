import numpy as np
import pytest

from playground.labs.baird import Baird, outcomes
from playground.runs.algorithm import Diverged
from playground.runs.timeline import Timeline


def after(sweeps, **chosen):
    lab = Baird(chosen)
    lab.advance(sweeps)
    return lab


def errors_of(settings):
    lab = Baird(settings)
    return np.array([lab.advance(1) or lab.error for _ in range(3000)])


def test_one_sweep():
    sweep = after(1, alpha=0.07).state.latest
    assert sweep.errors == pytest.approx([0.99 * 12 - 3] * 6 + [0.99 * 12 - 12])
    assert sweep.change == pytest.approx([0.1776] * 6 + [-0.0012, 0.01 * (6 * 8.88 - 0.24)])


@pytest.mark.parametrize(
    ("switch", "target"),
    [("approximation", 11.88), ("bootstrapping", 0), ("off_policy", 0.99 * 30 / 7)],
)
def test_each_switch_keeps_the_first_values_and_sets_the_target(switch, target):
    sweep = after(1, **{switch: "off"}).state.latest
    assert sweep.old.tolist() == [3] * 6 + [12] and sweep.target == pytest.approx(target)


def test_tdc_subtracts_its_estimate_along_the_next_states_features():
    # With beta 0.07 the second weights become the change of `test_one_sweep`.
    estimates = 6 * (2 * 0.1776 + 0.5304) + (-0.0012 + 2 * 0.5304)
    sweep = after(2, tdc="on", beta=0.07).state.latest
    assert sweep.correction == pytest.approx(0.99 * estimates / 7 * np.array([0] * 6 + [1, 2]))


def test_the_weights_after_1000_sweeps():
    assert after(1000).state.weights == pytest.approx([114.43] * 6 + [6.85, 335.00], abs=0.005)


def test_tdc_stays_near_its_known_error():
    assert errors_of({"tdc": "on"})[500:] == pytest.approx(1.9, abs=0.05)


def test_only_all_three_together_diverge():
    table = outcomes()
    assert len({tuple(row.switches.values()) for row in table}) == 8
    for row in table:
        assert row.verdict == ("converges" if "off" in row.switches.values() else "diverges")


@pytest.mark.parametrize("switch", ["approximation", "bootstrapping", "off_policy"])
def test_what_is_said_to_converge_is_seen_to_with_its_default_steps(switch):
    errors = errors_of({switch: "off"})
    assert errors[-1] < errors[0] / 3 and errors[-1] <= errors[1999] / 2 + 1e-12


@pytest.mark.slow
def test_with_tdc_none_does():
    assert {row.verdict for row in outcomes(tdc="on")} == {"converges", "stays bounded"}


def test_divergence_stops_with_a_reason_and_can_be_rewound():
    timeline = Timeline(Baird({}))
    for _ in range(2):
        with pytest.raises(Diverged, match="Turn one of the three switches off"):
            timeline.advance(10**9)
        assert 1e6 < timeline.run.state.weights.max() < 1.01e6
    timeline.seek(1000)
    assert np.array_equal(timeline.run.state.weights, after(1000).state.weights)
    assert np.array_equal(timeline.run.state.history.rows, after(1000).state.history.rows)


def test_a_sampled_move_is_weighted_by_its_ratio():
    firsts = [after(1, sampled="on", seed=seed).state.latest for seed in range(40)]
    assert {first.ratio for first in firsts} == {0, 7}
    for first in (first for first in firsts if first.ratio and first.state < 6):
        expected = np.zeros(8)
        expected[[first.state, 7]] = 0.01 * 7 * (0.99 * 12 - 3) * np.array([2, 1])
        assert first.change == pytest.approx(expected)
    assert not any(first.change.any() for first in firsts if not first.ratio)
