import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import aabench
from aabench_plugins.kernels import logistic


def problem(width, labels, multilabel):
    rng = np.random.default_rng(width)
    X = rng.normal(size=(90, width)) + rng.normal(size=(90, 1))
    logits = X[:, :labels] + rng.normal(size=(90, labels))
    y = (logits > 0.5).astype(int) if multilabel else logits.argmax(axis=1)
    return X * rng.lognormal(size=width) + 5, y


@pytest.mark.parametrize("C", [0.01, 1, 30])
@pytest.mark.parametrize("width", [6, 150])
@pytest.mark.parametrize(("labels", "multilabel"), [(2, False), (4, False), (3, True)])
def test_probabilities_are_scikit_learns(labels, multilabel, width, C):
    X, y = problem(width, labels, multilabel)
    peer = LogisticRegression(C=C, tol=1e-9, max_iter=5000)
    peer = make_pipeline(StandardScaler(), OneVsRestClassifier(peer) if multilabel else peer)
    ours = aabench.classifier("logistic", C=C).fit(X[:70], y[:70]).predict_scored(X[70:])[1]
    np.testing.assert_allclose(ours, peer.fit(X[:70], y[:70]).predict_proba(X[70:]), atol=0.02)


def test_without_scaling_the_penalty_is_on_the_raw_columns():
    X, y = problem(6, 3, False)
    ours = aabench.classifier("logistic:scale=false,C=0.05").fit(X, y).predict_scored(X)[1]
    peer = LogisticRegression(C=0.05, tol=1e-9, max_iter=5000).fit(X, y)
    np.testing.assert_allclose(ours, peer.predict_proba(X), atol=2e-3)


def test_a_matrix_too_large_to_rotate_gives_the_same_model(monkeypatch):
    X, y = problem(20, 3, True)
    rotated = aabench.classifier("logistic").fit(X, y).weights_
    monkeypatch.setattr(logistic, "MAX_ROTATED", 5)
    np.testing.assert_allclose(
        aabench.classifier("logistic").fit(X, y).weights_, rotated, atol=2e-3
    )
