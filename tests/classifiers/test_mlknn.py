import numpy as np
import pytest
from sklearn.base import clone

import aabench


def problem(seed, multilabel, rows=40):
    rng = np.random.default_rng(seed)
    X = rng.integers(4, size=(rows, 3)) / 3  # distances tie often
    y = (rng.random((rows, 4)) < 0.2 + X[:, :1] / 2).astype(int)
    return X, y if multilabel else np.append(rng.integers(3, size=rows - 1), 3)


def naive_posteriors(X, truth, queries, k, s=1):
    def votes(point, label, skip=None):
        rows = [row for row in range(len(X)) if row != skip]
        rows.sort(key=lambda row: round(float(np.linalg.norm(X[row] - point)), 10))
        return sum(truth[row, label] for row in rows[:k])

    def posterior(point, label):
        count, joint = votes(point, label), []
        for has in (1, 0):
            rows = [row for row in range(len(X)) if truth[row, label] == has]
            alike = sum(own[label][row] == count for row in rows)
            prior = (s + len(rows)) / (2 * s + len(X))
            joint.append(prior * (s + alike) / (s * (k + 1) + len(rows)))
        return joint[0] / sum(joint)

    labels = range(truth.shape[1])
    own = [[votes(X[row], label, row) for row in range(len(X))] for label in labels]
    return np.array([[posterior(point, label) for label in labels] for point in queries])


@pytest.mark.parametrize("k", [1, 3, 10])
def test_posteriors_and_decisions_match_the_definition(k):
    X, y = problem(k, multilabel=True)
    expected = naive_posteriors(X[:30], y[:30], X[30:], k)
    model = aabench.classifier("mlknn", k=k, allow_empty=True).fit(X[:30], y[:30])
    predicted, scores = model.predict_scored(X[30:])
    np.testing.assert_allclose(scores, expected)
    assert (predicted == (expected.round(10) > 0.5)).all()


def test_never_predicts_an_empty_set_by_default():
    X, y = np.arange(20.0)[:, None], np.eye(4, dtype=int)[np.arange(20) % 4]
    assert not aabench.classifier("mlknn:k=4,allow_empty=true").fit(X, y).predict(X + 0.4).all()
    assert (aabench.classifier("mlknn:k=4").fit(X, y).predict(X + 0.4).sum(axis=1) == 1).all()


def test_one_label_takes_the_top_and_k_may_exceed_the_rows():
    X, y = [[0], [1], [2], [10], [11], [12]], list("aaabbb")
    assert aabench.classifier("mlknn:k=2").fit(X, y).predict([[0.5], [11.5]]).tolist() == ["a", "b"]
    assert len(aabench.classifier("mlknn:k=50").fit(X, y).predict(X)) == 6


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_left_out_equals_refitting(seed, multilabel):
    X, y = problem(seed, multilabel)
    folds = np.split(np.random.default_rng(seed).permutation(40), [1, 2, 5, 14, 15, 22, 30])
    model = aabench.classifier("mlknn", k=1 + 2 * seed)
    predicted, scores = clone(model).predict_left_out(X, y, folds)
    refits = [
        clone(model).fit(np.delete(X, f, 0), np.delete(y, f, 0)).predict_scored(X[f]) for f in folds
    ]
    assert (predicted == np.concatenate([p for p, _ in refits])).all()
    np.testing.assert_allclose(
        scores[np.isfinite(scores)], np.concatenate([s.ravel() for _, s in refits])
    )


def test_grid_equals_separate_fits():
    X, y = problem(0, multilabel=True)
    settings = [{"k": k} for k in (10, 1, 50)]
    shared = aabench.classifier("mlknn").predict_grid(X[:30], y[:30], X[30:], settings)
    for setting, predicted in zip(settings, shared):
        model = aabench.classifier("mlknn", **setting).fit(X[:30], y[:30])
        assert (predicted == model.predict(X[30:])).all()
