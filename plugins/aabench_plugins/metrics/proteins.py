"""Metrics that are a mean over proteins. Tied scores take the worst rank, as in scikit-learn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from aabench import Metric


def _mean_of(per_protein: Callable[[ndarray, ndarray, ndarray], ndarray], **options: Any) -> Metric:
    def mean(truth: ndarray, predicted: ndarray, scores: ndarray, weights: ndarray) -> ndarray:
        return weights @ per_protein(truth, predicted, scores).astype(float) / weights.sum(axis=1)

    return Metric(mean, **options)


def _ranks(scores: ndarray, among: Any = True) -> ndarray:
    """For each label, how many of the labels `among` score at least as high."""
    return np.column_stack([((scores >= own[:, None]) & among).sum(axis=1) for own in scores.T])


def _exact(truth: ndarray, predicted: ndarray, scores: ndarray) -> ndarray:
    return np.all(truth == predicted, axis=1)


def _hamming(truth: ndarray, predicted: ndarray, scores: ndarray) -> ndarray:
    return (truth != predicted).mean(axis=1)


def _one_error(truth: ndarray, predicted: ndarray, scores: ndarray) -> ndarray:
    return ~truth[np.arange(len(truth)), scores.round(10).argmax(axis=1)]


def _coverage(truth: ndarray, predicted: ndarray, scores: ndarray) -> ndarray:
    return ((_ranks(scores) * truth).max(axis=1) - 1) / truth.shape[1]


def _ranking_loss(truth: ndarray, predicted: ndarray, scores: ndarray) -> ndarray:
    pairs = truth.sum(axis=1) * (~truth).sum(axis=1)
    return (_ranks(scores, ~truth) * truth).sum(axis=1) / np.maximum(pairs, 1)


def _average_precision(truth: ndarray, predicted: ndarray, scores: ndarray) -> ndarray:
    return (_ranks(scores, truth) / _ranks(scores) * truth).sum(axis=1) / truth.sum(axis=1)


ACCURACY = _mean_of(_exact, labels="one")
ABSOLUTE_TRUE = _mean_of(_exact, labels="several")
HAMMING_LOSS = _mean_of(_hamming, higher_is_better=False)
ONE_ERROR = _mean_of(_one_error, higher_is_better=False)
COVERAGE = _mean_of(_coverage, higher_is_better=False)
RANKING_LOSS = _mean_of(_ranking_loss, higher_is_better=False)
AVERAGE_PRECISION = _mean_of(_average_precision)
