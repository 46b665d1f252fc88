"""Fitting any scikit-learn classifier, and reading its output as matrices of rows by classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils import get_tags

from aabench.contracts.against_rest import AgainstRest
from aabench.contracts.encoder import fit_with_groups
from aabench.errors import InputError


@dataclass(frozen=True)
class Labelled:
    """A classifier's input for all rows of a data set, with their labels."""

    X: np.ndarray
    truth: np.ndarray
    multilabel: bool
    groups: np.ndarray
    pairwise: bool = False  # X is rows by rows, and its columns follow the training rows

    def features(self, rows: np.ndarray, train: np.ndarray) -> np.ndarray:
        return self.X[np.ix_(rows, train)] if self.pairwise else self.X[rows]

    def y(self, rows: np.ndarray) -> np.ndarray:
        return self.truth[rows].astype(int) if self.multilabel else self.truth[rows].argmax(axis=1)


def fit_classifier(classifier: Any, data: Labelled, train: np.ndarray) -> Any:
    """A fitted copy. A classifier that knows only one label becomes one-against-rest."""
    y = data.y(train)
    if not data.multilabel and y.min() == y.max():
        model = DummyClassifier()
    elif data.multilabel and not _serves_several_labels(classifier):
        model = AgainstRest(classifier)
    else:
        model = clone(classifier)
    return fit_with_groups(model, data.features(train, train), y, data.groups[train])


def _serves_several_labels(classifier: Any) -> bool:
    tags = get_tags(classifier).classifier_tags
    return tags is not None and bool(tags.multi_label)


def predict_matrices(model: Any, X: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Predictions and scores. A class that the model never saw scores minus infinity."""
    if hasattr(model, "predict_scored"):
        predicted, scores = model.predict_scored(X)
    else:
        predicted = np.asarray(model.predict(X))
        scores = _scores(model, X, multilabel=predicted.ndim == 2)
    if len(predicted) != len(X):
        raise InputError(f"the classifier returned {len(predicted)} predictions for {len(X)} rows")
    return as_matrices(predicted, scores, getattr(model, "classes_", None), classes)


def as_matrices(
    predicted: np.ndarray, scores: np.ndarray | None, seen: Any, classes: int
) -> tuple[np.ndarray, np.ndarray]:
    chosen = as_truth(predicted, classes)
    if scores is None:
        return chosen, chosen.astype(float)
    if np.isnan(scores).any():
        raise InputError("the classifier returned NaN as a score")
    if scores.shape[1] == classes:
        return chosen, scores
    spread = np.full(chosen.shape, -np.inf)
    spread[:, seen] = scores
    return chosen, spread


def as_truth(predicted: np.ndarray, classes: int) -> np.ndarray:
    valid = (0, 1) if predicted.ndim == 2 else np.arange(classes)
    if predicted.shape[1:] not in ((), (classes,)) or not np.isin(predicted, valid).all():
        raise InputError(
            "the classifier's predictions are not labels of the form that it was given"
        )
    return predicted.astype(bool) if predicted.ndim == 2 else predicted[:, None] == valid


def _scores(model: Any, X: np.ndarray, multilabel: bool) -> np.ndarray | None:
    if hasattr(model, "decision_function"):
        scores = np.asarray(model.decision_function(X), dtype=float)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    if not hasattr(model, "predict_proba"):
        return None
    chances = model.predict_proba(X)
    if multilabel and isinstance(chances, list):  # one matrix for each label
        return np.column_stack([each @ values for each, values in zip(chances, model.classes_)])
    return np.asarray(chances, dtype=float)
