"""Against scikit-learn, on the data and on a resample of it."""

import numpy as np
import pytest
from sklearn import metrics as sk

from aabench.registry import Registry


def per_class(function):
    return lambda t, p, s: [function(*column) for column in zip(t.T, p.T)]


ANY = {
    "macro_f1": lambda t, p, s: sk.f1_score(t, p, average="macro"),
    "micro_f1": lambda t, p, s: sk.f1_score(t, p, average="micro"),
    "sensitivity": per_class(sk.recall_score),
    "specificity": per_class(lambda t, p: sk.recall_score(~t, ~p)),
    "precision": per_class(sk.precision_score),
    "class_mcc": per_class(sk.matthews_corrcoef),
    "auroc": lambda t, p, s: sk.roc_auc_score(t, s),
    "auprc": lambda t, p, s: sk.average_precision_score(t, s),
    "hamming_loss": lambda t, p, s: sk.hamming_loss(t, p),
    "ranking_loss": lambda t, p, s: sk.label_ranking_loss(t, s),
    "coverage": lambda t, p, s: (sk.coverage_error(t, s) - 1) / t.shape[1],
    "average_precision": lambda t, p, s: sk.label_ranking_average_precision_score(t, s),
    "one_error": lambda t, p, s: np.mean([not row[list(x).index(max(x))] for row, x in zip(t, s)]),
}
ONE = {
    "accuracy": lambda t, p, s: sk.accuracy_score(t.argmax(1), p.argmax(1)),
    "balanced_accuracy": lambda t, p, s: sk.balanced_accuracy_score(t.argmax(1), p.argmax(1)),
    "mcc": lambda t, p, s: sk.matthews_corrcoef(t.argmax(1), p.argmax(1)),
}
SEVERAL = {"absolute_true": lambda t, p, s: sk.accuracy_score(t, p)}
ORACLES = ANY | ONE | SEVERAL


def metric(name):
    return Registry().find("metrics", name).load()


def test_every_metric_has_an_oracle():
    assert {o.name for o in Registry().offers("metrics") if o.package == "aabench"} == set(ORACLES)


@pytest.mark.parametrize(
    ("name", "multilabel"), [(n, False) for n in ANY | ONE] + [(n, True) for n in ANY | SEVERAL]
)
def test_agrees_with_scikit_learn(name, multilabel):
    rng = np.random.default_rng(0)
    truth = np.eye(4, dtype=bool)[rng.integers(4, size=90)] | (rng.random((90, 4)) < multilabel / 3)
    scores = (truth * 0.4 + rng.random(truth.shape)).round(1)  # with ties
    predicted = scores > 0.7 if multilabel else np.eye(4, dtype=bool)[scores.argmax(axis=1)]
    arrays = truth, predicted, scores
    np.testing.assert_allclose(metric(name)(*arrays), ORACLES[name](*arrays))
    drawn = rng.integers(90, size=90)
    resampled = metric(name).resampled(*arrays, np.bincount(drawn, minlength=90)[None] * 1.0)
    np.testing.assert_allclose(resampled[0], ORACLES[name](*(array[drawn] for array in arrays)))


def test_means_skip_a_class_that_is_never_held_out():
    truth = np.array([[1, 0, 0], [1, 0, 0], [0, 1, 0]], bool)
    predicted = np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]], bool)
    scores = np.where(predicted, 1, -np.inf)
    assert metric("balanced_accuracy")(truth, predicted, scores) == 0.75
    assert metric("macro_f1")(truth, predicted, scores) == pytest.approx((2 / 3 + 1) / 2)
    assert metric("auroc")(truth, predicted, scores) == (0.75 + 1) / 2
