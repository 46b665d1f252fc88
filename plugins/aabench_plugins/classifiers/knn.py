from typing import Any

import numpy as np

from aabench.toolkit import Count
from aabench_plugins.classifiers.scaled import Scaled
from aabench_plugins.kernels.neighbours import nearest


class KNN(Scaled):
    """Each label's share of the votes of the k nearest training rows, by Euclidean distance.

    Of labels with equal votes, the one with the nearer voters wins. With several labels, those
    with more than half of the votes are predicted.
    """

    k: Count | None = None

    grid = {"k": (5, 1, 3, 9, 15)}

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        self.learn_scale(X)
        self.rows_, self.truth_ = self.scaled(X), truth

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        return _shares(self._voters(X, self.setting("k")))

    def predict_grid(
        self, X: Any, y: Any, X_test: Any, settings: list[dict[str, Any]]
    ) -> list[np.ndarray]:
        """Predictions at each k, from one search."""
        ks = [setting.get("k") or self.setting("k") for setting in settings]
        voters = self.fit(X, y)._voters(self.as_input(X_test), max(ks))
        return [self.decide(_shares(voters[:, :k])) for k in ks]

    def _voters(self, X: np.ndarray, k: int) -> np.ndarray:
        """Labels by [row, neighbour, label], nearest first."""
        return self.truth_[nearest(self.rows_, min(k, len(self.rows_)), self.scaled(X))]


def _shares(voters: np.ndarray) -> np.ndarray:
    """A label loses a trace of its share for each place before its nearest voter."""
    k = voters.shape[1]
    return voters.mean(axis=1) - 1e-6 * voters.argmax(axis=1) / k
