import numpy as np
import pytest
from scipy.sparse import csr_array, csr_matrix

import playground
from playground import PlaygroundError, from_arrays

# pymdptoolbox's three-state forest.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
LIKE_P = np.repeat(R.T[:, :, None], 3, axis=2)


def objects(matrices):
    array = np.empty(len(matrices), object)
    array[:] = matrices
    return array


def changed(array, index, value):
    array = array.astype(float)
    array[index] = value
    return array


@pytest.mark.parametrize(
    "p", [P, P.tolist(), tuple(P), [csr_matrix(m) for m in P], objects([csr_array(m) for m in P])]
)
@pytest.mark.parametrize(
    "r", [R, R.tolist(), csr_matrix(R), LIKE_P, [csr_matrix(m) for m in LIKE_P]]
)
def test_the_forest_in_every_shape(p, r):
    values = playground.solve(from_arrays(p, r, gamma=0.9)).values
    assert values == pytest.approx([26.244, 29.484, 33.484])


def test_one_reward_for_each_state():
    world = from_arrays([[[0, 1], [0, 1]]], [3, 1], gamma=0.5, start=0)
    assert playground.solve(world).values == pytest.approx([3 + 0.5 * 2, 2])
    assert playground.Simulation(world).step().reward == 3


@pytest.mark.parametrize(
    ("p", "r", "message"),
    [
        (P[0], R, r"P must be P\[action, state, next state\].*not \(3, 3\)"),
        (P.transpose(1, 0, 2), R, r"P\[0\] must have the shape \(2, 2\).*not \(2, 3\)"),
        ([P[0], P[1, :2, :2]], R, r"P\[1\] must have the shape \(3, 3\)"),
        (changed(P, (0, 2, 1), np.nan), R, r"P\[0, 2, 1\] is nan"),
        (changed(P, (1, 1), [1.5, -0.5, 0]), R, r"P\[1, 1, 1\] is -0.5"),
        (changed(P, (1, 2, 0), 0.9), R, r"row P\[1, 2\] sums to 0.9"),
        (changed(P, (1, 2, 0), 0), R, r"row P\[1, 2\] sums to 0"),
        (P, R.T, r"R must have the shape \(3, 2\).*not \(2, 3\)"),
        (P, changed(R, (2, 1), np.inf), r"R\[2, 1\] is inf"),
        (P, changed(LIKE_P, (1, 0, 2), np.nan), r"R\[1, 0, 2\] is nan"),
        (P, [["a", "b"]] * 3, "R must hold numbers"),
        (P, [[1], [1, 2], [3]], "rows of unequal length"),
        (None, R, "not a NoneType"),
    ],
)
def test_a_fault_is_named_with_its_index(p, r, message):
    with pytest.raises(PlaygroundError, match=message):
        from_arrays(p, r)


def test_transitions_list_the_outcomes():
    world = playground.load("racing-car-lecture")
    assert world.transitions(0, 1) == [(0.5, 0, 2, False), (0.5, 1, 2, False)]
    assert world.transitions(1, 1) == [(1, 2, -10, True)]
    for state, action in ((2, 0), (3, 0), (-1, 0), (0, 2), ("cool", 0)):
        with pytest.raises(PlaygroundError):
            world.transitions(state, action)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    ("rewards", "values"), [([[1, 3], [2, 0]], [6, 4]), ([[1, 2]], [2, 4]), ([[1], [2]], [2, 4])]
)
def test_numpy_matrices_are_arrays_too(rewards, values):
    stay = np.matrix(np.eye(2))
    world = playground.from_arrays([stay, stay], np.matrix(rewards), gamma=0.5)
    assert playground.solve(world).values == pytest.approx(values)
