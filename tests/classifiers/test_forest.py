import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

import aabench


@pytest.mark.parametrize("multilabel", [False, True])
def test_the_stored_trees_score_as_scikit_learns_own(multilabel):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 9)).round(1)
    truth = X[:, :3] > 0 if multilabel else np.eye(3, dtype=bool)[X[:, :3].argmax(axis=1)]
    y = truth.astype(int) if multilabel else truth.argmax(axis=1)
    model = aabench.classifier("forest:trees=15,leaf=2,random_state=4").fit(X[:80], y[:80])
    peer = RandomForestRegressor(15, min_samples_leaf=2, max_features="sqrt", random_state=4)
    expected = peer.fit(X[:80], truth[:80]).predict(X[80:])
    np.testing.assert_allclose(model.predict_scored(X[80:])[1], expected, atol=1e-6)
