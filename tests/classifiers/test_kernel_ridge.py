import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge

import aabench
import synthetic


def problem():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 6))
    return X * rng.lognormal(size=6), np.digitize(X[:, 0] + X[:, 1], [-1, 1.5])


def test_scores_are_the_margins_of_scikit_learns_kernel_ridge():
    X, y = problem()
    train, labels = X[:80], y[:80]
    class_means = np.array([train[labels == label].mean(axis=0) for label in labels])
    explained = class_means.var(axis=0) / train.var(axis=0)
    rows = X / train.std(axis=0) * explained**0.25
    kernel = 1 + 1 / (1 + 0.5 * cdist(rows, rows[:80]) ** 2 / rows[:80].var(axis=0).sum())
    peer = KernelRidge(alpha=0.1, kernel="precomputed").fit(kernel[:80], np.eye(3)[labels])
    estimates = peer.predict(kernel[80:]) / (np.bincount(labels) / 80 + 0.02) ** 0.15
    rivals = np.column_stack([np.delete(estimates, c, axis=1).max(axis=1) for c in range(3)])
    scores = aabench.classifier("kernel-ridge").fit(train, labels).predict_scored(X[80:])[1]
    np.testing.assert_allclose(scores, estimates - rivals, atol=1e-6)


def test_landmarks_that_cover_every_distinct_row_lose_nothing():
    X, y = problem()
    train, labels = np.repeat(X[:12], 10, axis=0), np.repeat(y[:12], 10)
    exact, sampled = (
        aabench.classifier("kernel-ridge", landmarks=count).fit(train, labels)
        for count in (120, 110)
    )
    assert len(sampled.rows_) == 110
    np.testing.assert_allclose(sampled.decision_function(X), exact.decision_function(X), atol=1e-3)


def test_only_label_sets_seen_in_training_are_predicted():
    X, y = problem()
    sets = np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1]])
    predicted = aabench.classifier("kernel-ridge").fit(X[:60], sets[y[:60]]).predict(X[60:])
    assert np.array_equal(np.unique(predicted, axis=0), np.unique(sets, axis=0))


@pytest.mark.parametrize("multilabel", [False, True])
def test_the_recipe_runs_by_name_in_a_jackknife(multilabel):
    data = synthetic.dataset(48, multilabel=multilabel, bias=6)
    results = aabench.run(data, "recommended", "recommended", "jackknife", baselines=False, jobs=1)
    (trial,) = results.trials
    assert trial.right(trial.entries[0]).mean() > 0.7
