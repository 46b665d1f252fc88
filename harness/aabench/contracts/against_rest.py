"""Several labels from a classifier that knows only one."""

from typing import Any

import numpy as np
from sklearn.base import clone

from aabench.contracts.classifier import Classifier


class AgainstRest(Classifier):
    """One copy of the classifier for each label. Scores are positive for a predicted label."""

    classifier: Any

    threshold = 0

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        self.models_ = [
            clone(self.classifier).fit(X, has.astype(int))
            if has.any() != has.all()
            else bool(has[0])
            for has in truth.T
        ]

    def as_input(self, X: Any) -> np.ndarray:
        return np.asarray(X)

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([_margin(model, X) for model in self.models_])


def _margin(model: Any, X: np.ndarray) -> np.ndarray:
    if isinstance(model, bool):  # every training row had the label, or none did
        return np.full(len(X), np.inf if model else -np.inf)
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(X))
    chance = model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)
    return np.asarray(chance) - 0.5
