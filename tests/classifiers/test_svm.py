"""Against scikit-learn's and imbalanced-learn's own pipelines."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.decomposition import PCA
from sklearn.model_selection import ParameterGrid
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import aabench
from aabench_plugins.classifiers import svm

rng = np.random.default_rng(0)
CLASS = rng.choice(4, 160, p=[0.4, 0.3, 0.15, 0.15])
X = (rng.normal(size=(160, 8)) + 1.5 * np.eye(8)[CLASS]) * np.arange(1, 9)
SEVERAL = (np.eye(4)[CLASS] + (X[:, 4:] > 8) > 0).astype(int)
TRAIN, TEST = slice(120), slice(120, None)


def scored(spec, y):
    return aabench.classifier(spec).fit(X[TRAIN], y[TRAIN]).predict_scored(X[TEST])


def reference(*steps, gamma=0.5 / 8):
    return make_pipeline(StandardScaler(), *steps, SVC(C=10, gamma=gamma, break_ties=True))


@pytest.mark.parametrize("kernel_rows", [6000, 10])
def test_one_label(kernel_rows, monkeypatch):
    monkeypatch.setattr(svm, "KERNEL_ROWS", kernel_rows)
    expected = reference().fit(X[TRAIN], CLASS[TRAIN])
    predicted, scores = scored("svm:C=10,gamma=0.5", CLASS)
    assert (predicted == expected.predict(X[TEST])).all()
    np.testing.assert_allclose(scores, expected.decision_function(X[TEST]), atol=2e-3)


def test_two_named_classes():
    y = np.array(["in", "out"])[CLASS % 2]
    expected = reference().fit(X[TRAIN], y[TRAIN]).predict(X[TEST])
    assert (scored("svm:C=10,gamma=0.5", y)[0] == expected).all()


def test_pca_and_smote():
    variance = PCA(5).fit_transform(StandardScaler().fit_transform(X[TRAIN])).var(axis=0).sum()
    expected = reference(PCA(5), SMOTE(random_state=3), gamma=0.5 / variance)
    expected.fit(X[TRAIN], CLASS[TRAIN])
    _, scores = scored("svm:C=10,gamma=0.5,pca=5,smote=true,random_state=3", CLASS)
    np.testing.assert_allclose(scores, expected.decision_function(X[TEST]), atol=2e-3)


@pytest.mark.parametrize("smote", [False, True])
def test_several_labels_one_against_rest(smote):
    steps = [SMOTE(random_state=0)] * smote
    expected = OneVsRestClassifier(reference(*steps)).fit(X[TRAIN], SEVERAL[TRAIN])
    predicted, scores = scored(f"svm:C=10,gamma=0.5,smote={smote}", SEVERAL)
    np.testing.assert_allclose(scores, expected.decision_function(X[TEST]), atol=5e-3)
    assert (scores < 0).all(axis=1).any()
    assert (predicted == (scores > 0) | (scores == scores.max(axis=1, keepdims=True))).all()


def test_powerset():
    sets, numbers = np.unique(SEVERAL[TRAIN], axis=0, return_inverse=True)
    expected = sets[reference().fit(X[TRAIN], numbers.ravel()).predict(X[TEST])]
    assert (scored("svm:C=10,gamma=0.5,multilabel=powerset", SEVERAL)[0] == expected).all()


@pytest.mark.parametrize(
    ("spec", "y"),
    [("svm", CLASS), ("svm", SEVERAL), ("svm:smote=true", SEVERAL), ("svm:pca=3", CLASS)],
)
def test_grid_equals_separate_fits(spec, y):
    settings = list(ParameterGrid(svm.SVM.grid))
    shared = aabench.classifier(spec).predict_grid(X[TRAIN], y[TRAIN], X[TEST], settings)
    for setting, predicted in zip(settings, shared, strict=True):
        model = aabench.classifier(spec, **setting).fit(X[TRAIN], y[TRAIN])
        assert (predicted == model.predict(X[TEST])).all()


def test_tiny_classes_and_constant_input():
    y = np.array([0] * 9 + [1, 1, 2])
    model = aabench.classifier("svm:smote=true,pca=500,C=100").fit(X[:12], y)
    assert (model.predict(X[:12]) == y).all()
    assert aabench.classifier("svm").fit(np.ones((12, 2)), y).predict(X[:1, :2]).tolist() == [0]
    always_and_never = np.column_stack([np.ones(12), np.zeros(12), y == 0]).astype(int)
    predicted = aabench.classifier("svm").fit(X[:12], always_and_never).predict(X[20:])
    assert predicted[:, 0].all() and not predicted[:, 1].any()
