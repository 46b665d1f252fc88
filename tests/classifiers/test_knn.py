import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import aabench


@pytest.mark.parametrize("k", [1, 4, 9])
def test_shares_of_votes_are_scikit_learns(k):
    rng = np.random.default_rng(k)
    X, y = rng.normal(size=(80, 5)) * [1, 10, 100, 1, 1], rng.integers(2, size=(80, 3))
    peer = make_pipeline(StandardScaler(), KNeighborsRegressor(k)).fit(X[:60], y[:60])
    scores = aabench.classifier("knn", k=k).fit(X[:60], y[:60]).predict_scored(X[60:])[1]
    np.testing.assert_allclose(scores, peer.predict(X[60:]), atol=1e-5)


def test_the_nearest_voter_breaks_a_tie():
    model = aabench.classifier("knn:k=4").fit([[0], [1], [5], [6]], list("aabb"))
    assert model.predict([[2], [4]]).tolist() == ["a", "b"]
