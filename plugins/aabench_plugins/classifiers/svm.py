from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from aabench.toolkit import Count, Positive, Seed
from aabench_plugins.classifiers import libsvm
from aabench_plugins.classifiers.label_sets import by_label
from aabench_plugins.classifiers.scaled import Scaled

KERNEL_ROWS = 6000  # up to here the kernel matrix is computed at once; past it, LIBSVM caches rows
VALUES_AT_ONCE = 8_000_000
SMOTE_NEIGHBOURS = 5


class SVM(Scaled):
    """An RBF support vector machine, after optional scaling, PCA and SMOTE.

    `gamma` is divided by the total variance of the features that reach the machine. Several
    labels are learnt one against the rest, or with each label set as a class ("powerset").
    """

    C: Positive | None = None
    gamma: Positive | None = None
    pca: Count | None = None
    smote: bool = False
    multilabel: Literal["ovr", "powerset"] = "ovr"
    random_state: Seed = None

    grid = {"C": (1, 10, 100), "gamma": (1, 0.3, 3, 0.1)}
    threshold = 0
    tuning_rows = 1500

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        C, problems = self.setting("C"), self._problems(X, truth)
        self.gamma_ = self.setting("gamma") / self.variance_
        self.banks_ = []
        for rows, targets in problems:
            if len(rows) > KERNEL_ROWS:
                machines = [libsvm.train(rows, target, C, self.gamma_) for target in targets]
            else:
                kernel = self._kernel(rows, rows)
                machines = [libsvm.train(kernel, target, C) for target in targets]
            kept = np.unique(np.concatenate([machine["support"] for machine in machines]))
            machines = [m | {"support": np.searchsorted(kept, m["support"])} for m in machines]
            self.banks_.append((rows[kept], machines))

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        widest = max(len(self.label_sets_) ** 2, *(len(rows) for rows, _ in self.banks_), 1)
        scores = []
        for part in np.array_split(self._projected(X), len(X) * widest // VALUES_AT_ONCE + 1):
            kernels = [(self._kernel(part, rows), machines) for rows, machines in self.banks_]
            outputs = [self._output(m, kernel) for kernel, machines in kernels for m in machines]
            scores.append(self._combined(outputs))
        return np.vstack(scores)

    def predict_grid(
        self, X: Any, y: Any, X_test: Any, settings: list[dict[str, Any]]
    ) -> list[np.ndarray]:
        """Predictions at each C and gamma, sharing the preprocessing and the kernels."""
        problems = self._problems(*self.start_fit(X, y))
        tested = self._projected(self.as_input(X_test))
        points = [
            tuple(s.get(key) or self.setting(key) for key in ("gamma", "C")) for s in settings
        ]
        outputs: dict[tuple[float, ...], list[np.ndarray]] = {point: [] for point in points}
        for rows, targets in problems:
            distances = [libsvm.squared_distances(part, rows) for part in (rows, tested)]
            for gamma in {gamma for gamma, _ in outputs}:
                kernel, test_kernel = (np.exp(d * (-gamma / self.variance_)) for d in distances)
                for target in targets:
                    bounded = True
                    for C in sorted(C for other, C in outputs if other == gamma):
                        if bounded:
                            machine = libsvm.train(kernel, target, C)
                            output = self._output(machine, test_kernel)
                            bounded = libsvm.is_bounded(machine, C)
                        outputs[gamma, C].append(output)
        return [self.decide(self._combined(outputs[point])) for point in points]

    def _problems(
        self, X: np.ndarray, truth: np.ndarray
    ) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        """Fit the preprocessing. Then each set of training rows, with its machines' targets."""
        self.learn_scale(X)
        self.axes_: np.ndarray | None = None
        if self.pca and len(X) > 1:
            from sklearn.decomposition import PCA

            pca = PCA(min(self.pca, *X.shape), random_state=self.random_state or 0)
            self.axes_ = pca.fit(self._projected(X)).components_.T.copy()
        rows = self._projected(X)
        self.variance_ = float(np.einsum("ij,ij->", rows, rows)) / len(rows) or 1.0
        self.label_sets_ = truth[:0]
        if not self.multilabel_:
            targets = [truth.argmax(axis=1)]
        elif self.multilabel == "powerset":
            self.label_sets_, numbers = np.unique(truth, axis=0, return_inverse=True)
            targets = [numbers.ravel()]
        else:
            targets = list(truth.T.astype(int))
        return (
            (self._oversampled(rows, t) for t in targets) if self.smote else iter([(rows, targets)])
        )

    def _oversampled(
        self, rows: np.ndarray, target: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Raise each class to the size of the largest. One of a single member stays as it is."""
        from imblearn.over_sampling import SMOTE

        counts = np.bincount(target)
        small = np.flatnonzero((counts > 1) & (counts < counts.max()))
        if len(small):
            rows, target = SMOTE(
                sampling_strategy=dict.fromkeys(small.tolist(), int(counts.max())),
                k_neighbors=min(SMOTE_NEIGHBOURS, int(counts[small].min()) - 1),
                random_state=self.random_state or 0,
            ).fit_resample(rows, target)
        return rows, [target]

    def _projected(self, X: np.ndarray) -> np.ndarray:
        rows = self.scaled(X)
        return rows if self.axes_ is None else rows @ self.axes_

    def _kernel(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        kernel = libsvm.squared_distances(rows, others)
        kernel *= -self.gamma_
        return np.exp(kernel, out=kernel)

    def _output(self, machine: libsvm.Machine, kernel: np.ndarray) -> np.ndarray:
        against_rest = self.multilabel_ and self.multilabel == "ovr"
        return (libsvm.binary_scores if against_rest else libsvm.class_scores)(machine, kernel)

    def _combined(self, outputs: list[np.ndarray]) -> np.ndarray:
        scores = np.column_stack(outputs)
        return by_label(scores, self.label_sets_) if len(self.label_sets_) else scores
