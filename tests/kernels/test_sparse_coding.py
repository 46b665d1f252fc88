import numpy as np
import pytest
from sklearn.linear_model import orthogonal_mp_gram

from aabench_plugins.kernels.ksvd import _residuals, ksvd
from aabench_plugins.kernels.omp import omp


def unit_rows(rng, count, dimension):
    rows = rng.normal(size=(count, dimension))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def dense(chosen, coefficients, size):
    codes = np.zeros((len(chosen), size))
    np.add.at(codes, (np.arange(len(chosen))[:, None], chosen), coefficients)
    return codes


@pytest.mark.parametrize(("size", "nonzeros"), [(50, 4), (30, 1), (7, 7), (70, 9), (4096, 3)])
def test_omp_agrees_with_scikit_learn(size, nonzeros):
    rng = np.random.default_rng(size)
    atoms, signals = unit_rows(rng, size, 20), rng.normal(size=(300, 20))
    chosen, coefficients = omp(signals, atoms, nonzeros)
    expected = orthogonal_mp_gram(atoms @ atoms.T, atoms @ signals.T, n_nonzero_coefs=nonzeros).T
    np.testing.assert_allclose(dense(chosen, coefficients, size), expected, atol=1e-9)
    residuals = _residuals(signals, atoms, (0,) * nonzeros, chosen, coefficients)
    np.testing.assert_allclose(residuals, signals - expected @ atoms, atol=1e-9)


def test_omp_stops_when_nothing_is_left():
    atoms = unit_rows(np.random.default_rng(0), 3, 20)
    chosen, coefficients = omp(np.array([0 * atoms[0], 2 * atoms[1]]), atoms, 5)
    np.testing.assert_allclose(dense(chosen, coefficients, 3), [[0, 0, 0], [0, 2, 0]], atol=1e-9)


def test_omp_takes_the_earliest_of_equal_atoms_and_none_that_adds_nothing():
    distinct = np.abs(unit_rows(np.random.default_rng(0), 3, 20))
    weights = np.random.default_rng(1).uniform(1, 2, (200, 3))
    codes = dense(*omp(weights @ distinct, np.tile(distinct, (20, 1)), 20), 60)
    np.testing.assert_allclose(codes, np.pad(weights, [(0, 0), (0, 57)]), atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_ksvd_recovers_a_planted_dictionary(seed):
    rng = np.random.default_rng(seed)
    planted = unit_rows(rng, 30, 20)
    picks = np.argsort(rng.random((3000, 30)), axis=1)[:, :3]
    signals = dense(picks, rng.normal(size=picks.shape), 30) @ planted
    signals += rng.normal(scale=0.01, size=signals.shape)
    learnt = ksvd(lambda: [signals], 30, 3, 40, rng)
    assert (np.abs(planted @ learnt.T).max(axis=1) > 0.99).sum() >= 28
