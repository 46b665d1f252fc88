from typing import Any

import numpy as np

from aabench.toolkit import Positive
from aabench_plugins.classifiers.scaled import Scaled, lost_with, outside
from aabench_plugins.kernels.logistic import chances, rotated, solve

VALUES_AT_ONCE = 400_000  # in each of the solver's arrays, so that they stay in the CPU's cache


class Logistic(Scaled):
    """Logistic regression with an L2 penalty; `C` means what it does in scikit-learn.

    One label is multinomial, and several are each against the rest. Scores are probabilities.
    """

    C: Positive | None = None

    grid = {"C": (0.1, 0.01, 1, 0.001)}

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        (self.weights_,), (self.intercepts_,) = self._path(X, truth, [self.setting("C")])

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        return self._chances(self.scaled(X) @ self.weights_.T + self.intercepts_)

    def predict_grid(
        self, X: Any, y: Any, X_test: Any, settings: list[dict[str, Any]]
    ) -> list[np.ndarray]:
        """Predictions at each C, solved together."""
        Cs = [setting.get("C") or self.setting("C") for setting in settings]
        path = self._path(*self.start_fit(X, y), Cs)
        rows = self.scaled(self.as_input(X_test))
        return [self.decide(self._chances(rows @ w.T + intercepts)) for w, intercepts in zip(*path)]

    def predict_left_out(
        self, X: Any, y: Any, folds: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """A refit without each fold. The scaler and the first guess saw none of the folds."""
        X, truth = self.start_fit(X, y)
        shared = outside(folds, len(X))
        if not shared.any():
            return None
        self.learn_scale(X[shared])
        Z, _ = rotated(self.scaled(X).astype(np.float32))
        C = self.setting("C")
        start = self._solve(Z, truth, [C], shared[None])
        logits, step = [], max(1, VALUES_AT_ONCE // truth.size)
        for first in range(0, len(folds), step):
            some = folds[first : first + step]
            used = np.array([outside([fold], len(X)) for fold in some])
            weights = self._solve(Z, truth, [C] * len(some), used, start)
            logits += [Z[fold] @ own.T for fold, own in zip(some, weights)]
        scores = self._chances(np.vstack(logits).astype(float))
        if not self.multilabel_:
            scores[lost_with(folds, truth)] = -np.inf
        return self.decide(scores), scores

    def _path(
        self, X: np.ndarray, truth: np.ndarray, Cs: list[float]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Weights and intercepts for each C."""
        self.learn_scale(X)
        Z, back = rotated(self.scaled(X).astype(np.float32))
        solved = self._solve(Z, truth, Cs, np.ones((len(Cs), len(X)), bool))
        return back(solved[:, :, 1:]).astype(float), solved[:, :, 0].astype(float)

    def _solve(
        self, Z: np.ndarray, truth: np.ndarray, Cs: list[float], used: np.ndarray, start: Any = None
    ) -> np.ndarray:
        exclusive = not self.multilabel_
        # Two softmax weights, w/2 and -w/2, bear half the penalty of one sigmoid's w.
        share = 0.5 if exclusive and truth.shape[1] == 2 else 1.0
        return solve(Z, truth, exclusive, share * np.array(Cs), used, start)

    def _chances(self, logits: np.ndarray) -> np.ndarray:
        return chances(logits, exclusive=not self.multilabel_)
