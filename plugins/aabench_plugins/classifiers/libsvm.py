"""LIBSVM machines as plain arrays, so that fits share kernels and models outlive scikit-learn."""

from functools import cache

import numpy as np

# SVC's own binding. On small sets SVC's input checks take several times as long as the solver.
from sklearn.svm import _libsvm

Machine = dict[str, np.ndarray]
CACHE_MB = 600


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    distances = rows @ others.T
    distances *= -2
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)


def train(X: np.ndarray, target: np.ndarray, C: float, gamma: float | None = None) -> Machine:
    """Fit on features with an RBF `gamma`, or on a kernel matrix without. Classes count from 0."""
    classes = np.flatnonzero(np.bincount(target))
    if len(classes) < 2:
        return {"classes": classes, "support": classes[:0], "dual": np.zeros((0, 0))}
    kernel = {"kernel": "precomputed"} if gamma is None else {"kernel": "rbf", "gamma": gamma}
    _libsvm.set_verbosity_wrap(0)
    support, _, counts, dual, intercept, *_ = _libsvm.fit(
        np.ascontiguousarray(X), target.astype(float), C=C, cache_size=CACHE_MB, **kernel
    )
    return {
        "classes": classes,
        "support": support,
        "ends": counts.cumsum(),
        "dual": dual,
        "intercept": intercept,
    }


def is_bounded(machine: Machine, C: float) -> bool:
    """If not, a larger C gives the same machine."""
    return bool(np.abs(machine["dual"]).max(initial=0) >= C)


def binary_scores(machine: Machine, kernel: np.ndarray) -> np.ndarray:
    """Decision values for class 1, from the kernel of rows by training rows."""
    if len(machine["classes"]) == 1:
        return np.full(len(kernel), np.inf if machine["classes"][0] else -np.inf)
    return -(kernel[:, machine["support"]] @ machine["dual"][0] + machine["intercept"][0])


def class_scores(machine: Machine, kernel: np.ndarray) -> np.ndarray:
    """One-against-one votes, plus less than a third of a vote for confidence, to break ties."""
    count = len(machine["classes"])
    if count == 1:
        return np.ones((len(kernel), 1))
    kernel, ends = kernel[:, machine["support"]], machine["ends"]
    parts = map(slice, [0, *ends], ends)
    pulls = np.stack([kernel[:, part] @ machine["dual"][:, part].T for part in parts], axis=1)
    first, second = _pairs(count)
    margins = np.zeros((len(kernel), count, count))
    decisions = pulls[:, first, second - 1] + pulls[:, second, first] + machine["intercept"]
    margins[:, first, second], margins[:, second, first] = decisions, -decisions
    confidence = margins.sum(axis=2)
    return (margins > 0).sum(axis=2) + confidence / (3 * (np.abs(confidence) + 1))


@cache
def _pairs(count: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(count, 1)
