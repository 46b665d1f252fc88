"""What logistic, knn, forest and kernel-ridge all promise."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

import aabench
import synthetic

NAMES = ["logistic", "knn", "forest:trees=10", "kernel-ridge"]


def problem(multilabel, count=60):
    data = synthetic.dataset(count, multilabel=multilabel)
    return aabench.encoder("aac").transform(data.sequences), data.y


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_it_learns_and_keeps_only_plain_arrays(name, multilabel):
    X, y = problem(multilabel, 120)
    model = aabench.classifier(name).fit(X[:90], y[:90])
    assert (model.predict(X[90:]) == y[90:]).reshape(30, -1).all(axis=1).mean() > 0.7
    for value in (value for key, value in vars(model).items() if key.endswith("_")):
        assert np.asarray(value).dtype.kind in "biuf"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_degenerate_training_sets(name):
    model = aabench.classifier(name)
    for width in (2, 9):  # constant features: narrower, then wider, than the rows are many
        flat = np.ones((5, width))
        assert model.fit(flat, list("abbbb")).predict(flat[:1]).tolist() == ["b"]
    assert model.fit([[1.0, 2.0]], ["only"]).predict([[3.0, 4.0]]).tolist() == ["only"]
    always_and_never = np.tile([1, 0], (6, 1))
    assert model.fit(np.eye(6), always_and_never).predict(np.ones((1, 6))).tolist() == [[1, 0]]


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize("name", ["logistic", "knn"])
def test_a_grid_predicts_as_separate_fits_do(name, multilabel):
    X, y = problem(multilabel)
    model = aabench.classifier(name)
    settings = list(ParameterGrid(model.grid))
    together = model.predict_grid(X[:40], y[:40], X[40:], settings)
    for setting, predicted in zip(settings, together, strict=True):
        alone = clone(model).set_params(**setting).fit(X[:40], y[:40]).predict(X[40:])
        assert np.array_equal(predicted, alone)


FOLDS = [np.array([7]), np.array([0, 3, 30]), np.array([11, 12])]


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("logistic:C=1", 5e-3),
        ("kernel-ridge:focus=0", 1e-7),
    ],
)
def test_leaving_out_is_a_refit_under_a_scaler_that_saw_no_fold(name, error, multilabel):
    X, y = problem(multilabel)
    predicted, scores = aabench.classifier(name).predict_left_out(X, y, FOLDS)
    shared = np.delete(X, np.concatenate(FOLDS), axis=0)
    X = (X - shared.mean(axis=0)) / shared.std(axis=0)
    expected = []
    for fold in FOLDS:
        rest = np.delete(X, fold, axis=0)
        model = aabench.classifier(name, scale=False)
        if hasattr(model, "gamma"):
            model.gamma *= rest.var(axis=0).sum() / X.shape[1]
        expected.append(model.fit(rest, np.delete(y, fold, axis=0)).predict_scored(X[fold]))
    assert np.array_equal(predicted, np.concatenate([each for each, _ in expected]))
    np.testing.assert_allclose(scores, np.vstack([each for _, each in expected]), atol=error)


@pytest.mark.parametrize("name", ["logistic", "kernel-ridge"])
def test_a_held_out_label_changes_nothing_and_a_lost_class_is_never_predicted(name):
    X, y = problem(multilabel=False)
    model = aabench.classifier(name)
    before = model.predict_left_out(X, y, FOLDS)[1][0]
    y = y.copy()
    y[7] = (y[7] + 1) % 3
    np.testing.assert_allclose(model.predict_left_out(X, y, FOLDS)[1][0], before, atol=1e-5)
    y[7] = 3
    predicted, scores = model.predict_left_out(X, y, FOLDS)
    assert predicted[0] == before.argmax() and scores[0, 3] == -np.inf
