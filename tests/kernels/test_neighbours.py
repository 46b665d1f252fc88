import numpy as np
import pytest
from scipy.spatial.distance import cdist

from aabench_plugins.kernels.neighbours import nearest

SHAPES = {
    "plain": lambda rng: rng.normal(size=(80, 30)),
    "many ties": lambda rng: rng.integers(3, size=(80, 4)) / 7,
    "far from zero": lambda rng: 1e4 + rng.integers(9, size=(80, 5)) / 1024,
    "an outlier": lambda rng: np.vstack([rng.normal(size=(79, 6)), np.full(6, 1e9)]),
    "identical": lambda rng: np.ones((80, 3)),
    "huge": lambda rng: rng.normal(size=(80, 3)) * 1e30,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_nearest_equals_a_stable_sort_of_rounded_distances(shape):
    rows = SHAPES[shape](np.random.default_rng(0))
    distances = cdist(rows, rows).round(10)
    expected = np.argsort(distances[60:, :60], axis=1, kind="stable")[:, :7]
    assert (nearest(rows[:60], 7, rows[60:]) == expected).all()
    np.fill_diagonal(distances, np.inf)
    assert (nearest(rows, 7) == np.argsort(distances, axis=1, kind="stable")[:, :7]).all()
