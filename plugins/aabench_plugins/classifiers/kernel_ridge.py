"""The recipes' classifier and decision rule."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from scipy.linalg import cho_factor, cho_solve, solve, solve_triangular

from aabench.toolkit import Fraction, Positive, Seed
from aabench_plugins.classifiers.label_sets import by_label
from aabench_plugins.classifiers.libsvm import squared_distances
from aabench_plugins.classifiers.scaled import Scaled, lost_with, outside

VALUES_AT_ONCE = 8_000_000
RARE = 0.02  # added to a label set's share, so that the rarest are not favoured without bound


class KernelRidge(Scaled):
    """Kernel ridge regression on label sets; it predicts the set with the highest estimate.

    A column's part in the squared distance d² is weighted by the share of its variance that the
    labels explain, to the power `focus`. The kernel is 1 + 1 / (1 + gamma d² / v), with v the total
    variance: its sharp top lets a close relative decide, and its long tail serves proteins that
    have none. `balance` favours rare sets. Past `landmarks` rows, a random sample of that many
    carries the kernel (Nyström's method).
    """

    penalty: Annotated[float, Meta(ge=1e-6)] = 0.1
    gamma: Positive = 0.5
    focus: Fraction = 0.5
    balance: Fraction = 0.15
    landmarks: Annotated[int, Meta(ge=1, le=20_000)] = 5000
    random_state: Seed = None

    threshold = 0

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        self._learn_metric(X, truth)
        rows, targets = self.scaled(X), self._targets(truth)
        if len(rows) <= self.landmarks:
            self.rows_, self.weights_ = rows, cho_solve(self._factored(rows), targets)
        else:
            rng = np.random.default_rng(self.random_state or 0)
            self.rows_ = rows[np.sort(rng.choice(len(rows), self.landmarks, replace=False))]
            self.weights_ = self._landmark_weights(rows, targets)
        self.weights_ *= self._favour(targets.sum(axis=0))

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        kernels = (self._kernel(self.scaled(X[part]), self.rows_) for part in self._parts(len(X)))
        return np.vstack([by_label(kernel @ self.weights_, self.label_sets_) for kernel in kernels])

    def predict_left_out(
        self, X: Any, y: Any, folds: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """What a refit without each fold predicts, in closed form. The metric saw no fold."""
        X, truth = self.start_fit(X, y)
        shared = outside(folds, len(X))
        if not shared.any() or len(X) > self.landmarks:
            return None
        self._learn_metric(X[shared], truth[shared])
        rows, targets = self.scaled(X), self._targets(truth)
        factor = self._factored(rows)
        held = np.concatenate(folds)
        columns = cho_solve(factor, (np.arange(len(X))[:, None] == held).astype(float))
        estimates, counts = [], targets.sum(axis=0)
        for fold, inverse in zip(folds, np.split(columns.T, np.cumsum(list(map(len, folds))))):
            left = counts - targets[fold].sum(axis=0)
            raw = targets[fold] - solve(inverse[:, fold], inverse @ targets)
            estimates.append(np.where(left > 0, raw * self._favour(left), -np.inf))
        scores = by_label(np.vstack(estimates), self.label_sets_)
        if not self.multilabel_:
            scores[lost_with(folds, truth)] = -np.inf
        return self.decide(scores), scores

    def _learn_metric(self, X: np.ndarray, truth: np.ndarray) -> None:
        self.learn_scale(X)
        rows = self.scaled(X)
        squares = np.einsum("ij,ij->j", rows, rows)
        between = 1 / np.maximum(truth.sum(axis=0), 1) @ (truth.T.astype(float) @ rows) ** 2
        explained = np.divide(between, squares, out=np.zeros_like(squares), where=squares > 0)
        weights = np.maximum(explained, 1e-6) ** self.focus
        self.factor_ *= np.sqrt(weights)
        self.gamma_ = self.gamma / (float(squares @ weights) / len(X) or 1.0)

    def _targets(self, truth: np.ndarray) -> np.ndarray:
        """A 0/1 column for each label set, those with earlier labels first."""
        lacking, numbers = np.unique(~truth, axis=0, return_inverse=True)
        self.label_sets_ = ~lacking
        return (numbers.reshape(-1, 1) == np.arange(len(lacking))).astype(float)

    def _favour(self, counts: np.ndarray) -> np.ndarray:
        return (counts / counts.sum() + RARE) ** -self.balance

    def _kernel(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        kernel = squared_distances(rows, others)
        kernel *= self.gamma_
        kernel += 1
        np.reciprocal(kernel, out=kernel)
        kernel += 1
        return kernel

    def _factored(self, rows: np.ndarray, penalty: float | None = None) -> Any:
        kernel = self._kernel(rows, rows)
        kernel[np.diag_indices(len(rows))] += penalty or self.penalty
        return cho_factor(kernel.T, lower=True, overwrite_a=True, check_finite=False)

    def _landmark_weights(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Ridge regression on the kernel with the landmarks, whitened to keep it well posed."""
        root = self._factored(self.rows_, penalty=1e-6)[0]
        products = self.penalty * np.eye(len(root))
        moments = np.zeros((len(root), targets.shape[1]))
        for part in self._parts(len(rows)):
            whitened = solve_triangular(root, self._kernel(rows[part], self.rows_).T, lower=True)
            products += whitened @ whitened.T
            moments += whitened @ targets[part]
        weights = cho_solve(cho_factor(products.T, overwrite_a=True), moments)
        return np.ascontiguousarray(solve_triangular(root, weights, lower=True, trans="T"))

    def _parts(self, count: int) -> list[slice]:
        step = max(1, VALUES_AT_ONCE // len(self.rows_))
        return [slice(start, start + step) for start in range(0, max(count, 1), step)]
