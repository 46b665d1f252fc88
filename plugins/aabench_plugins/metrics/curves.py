"""Areas under each class's curve of held-out scores, averaged over the classes that have one."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from aabench import Metric


def _class_mean_of(area: Callable[[ndarray, ndarray], ndarray]) -> Metric:
    def metric(truth: ndarray, predicted: ndarray, scores: ndarray, weights: ndarray) -> ndarray:
        by_protein = np.ascontiguousarray(weights.T)
        areas = np.array([area(*_steps(*column, by_protein)) for column in zip(truth.T, scores.T)])
        return np.nansum(areas, axis=0) / np.isfinite(areas).sum(axis=0)

    return Metric(metric)


def _steps(truth: ndarray, scores: ndarray, weights: ndarray) -> tuple[ndarray, ndarray]:
    """The weight of positives and of negatives at each distinct score, from the highest."""
    _, step = np.unique(-scores, return_inverse=True)
    places = step, np.arange(len(step))
    positives, negatives = (csr_array((side * 1.0, places)) @ weights for side in (truth, ~truth))
    return positives, negatives


def _roc(positives: ndarray, negatives: ndarray) -> ndarray:
    ordered = (negatives * (positives.cumsum(axis=0) - positives / 2)).sum(axis=0)
    return ordered / (positives.sum(axis=0) * negatives.sum(axis=0))


def _precision_recall(positives: ndarray, negatives: ndarray) -> ndarray:
    precision = positives.cumsum(axis=0) / np.maximum((positives + negatives).cumsum(axis=0), 1)
    return (positives * precision).sum(axis=0) / positives.sum(axis=0)


AUROC = _class_mean_of(_roc)
AUPRC = _class_mean_of(_precision_recall)
