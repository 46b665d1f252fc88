"""Classifiers that serve one label and several through the same code."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError

from aabench.contracts.component import Component
from aabench.errors import InputError

TIE_DECIMALS = 10  # scores equal to this many decimals tie, and the earliest class wins


class Classifier(ClassifierMixin, Component):
    """Subclasses write `learn` and `label_scores`, on a matrix of rows by labels.

    `y` is a vector of classes or a 0/1 matrix. One label: the top score wins. Several: every
    label above `threshold` is predicted, or the top one if none is.
    """

    threshold: ClassVar[float] = 0.5
    grid: ClassVar[dict[str, tuple[Any, ...]]] = {}

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        raise NotImplementedError

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def setting(self, name: str) -> Any:
        """A tuned parameter's value. Outside the harness, None is the first on its grid."""
        value = getattr(self, name)
        return self.grid[name][0] if value is None else value

    def fit(self, X: Any, y: Any) -> Self:
        self.learn(*self.start_fit(X, y))
        return self

    def start_fit(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """Check the input, note its classes, and return it as features and a truth matrix."""
        self.validate()
        X, y = self.as_input(X), np.asarray(y)
        if len(X) != len(y) or not len(y):
            raise InputError(f"got {len(X)} rows of features and {len(y)} of labels")
        self.n_features_in_ = X.shape[-1] if X.ndim > 1 else 1
        self.multilabel_ = y.ndim == 2
        self.classes_ = np.arange(y.shape[1]) if self.multilabel_ else np.unique(y)
        return X, y.astype(bool) if self.multilabel_ else y[:, None] == self.classes_

    def as_input(self, X: Any) -> np.ndarray:
        X = np.ascontiguousarray(X, dtype=float)
        if X.ndim != 2 or not np.isfinite(X).all():
            raise InputError("features must be a matrix of finite numbers")
        return X

    def decide(self, scores: np.ndarray, fill_empty: bool = True) -> np.ndarray:
        """From scores to predictions, in the form that `y` had."""
        scores = scores.round(TIE_DECIMALS)
        top = scores.argmax(axis=1)
        if not self.multilabel_:
            return self.classes_[top]
        chosen = scores > self.threshold
        chosen[np.arange(len(top)), top] |= fill_empty
        return chosen.astype(int)

    def predict_scored(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Predictions, and a score for each class."""
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"fit this {type(self).__name__} first")
        X = self.as_input(X)
        if X.ndim > 1 and X.shape[1] != self.n_features_in_:
            raise InputError(f"fitted on {self.n_features_in_} features, but got {X.shape[1]}")
        scores = self.label_scores(X)
        return self.decide(scores), scores

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_scored(X)[0]

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self.predict_scored(X)[1]
        binary = not self.multilabel_ and scores.shape[1] == 2
        return scores[:, 1] - scores[:, 0] if binary else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
