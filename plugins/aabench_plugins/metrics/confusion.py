"""Metrics of true and false positives. Means over classes skip those with no held-out protein."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from aabench import Metric


class Counts(NamedTuple):
    """Resamples by classes."""

    hits: ndarray
    actual: ndarray
    called: ndarray
    total: ndarray


def _from_counts(formula: Callable[[Counts], ndarray]) -> Metric:
    def metric(truth: ndarray, predicted: ndarray, scores: ndarray, weights: ndarray) -> ndarray:
        columns = np.hstack([truth & predicted, truth, predicted, np.ones_like(truth)], dtype=float)
        return formula(Counts(*np.hsplit(weights @ columns, 4)))

    return Metric(metric)


def _or_zero(values: ndarray) -> ndarray:
    return np.where(np.isfinite(values), values, 0)


def _class_mean(values: ndarray, c: Counts) -> ndarray:
    return np.where(c.actual > 0, values, 0).sum(axis=1) / (c.actual > 0).sum(axis=1)


def _f1(c: Counts) -> ndarray:
    return 2 * c.hits / (c.actual + c.called)


def _correlation(c: Counts) -> ndarray:
    spread = c.actual * (c.total - c.actual) * c.called * (c.total - c.called)
    return _or_zero((c.hits * c.total - c.actual * c.called) / np.sqrt(spread))


def _overall_correlation(c: Counts) -> ndarray:
    """Gorodkin's coefficient, which sums each class's covariance and variances."""
    covariance = (c.hits * c.total - c.actual * c.called).sum(axis=1)
    actual, called = ((n * (c.total - n)).sum(axis=1) for n in (c.actual, c.called))
    return _or_zero(covariance / np.sqrt(actual * called))


SENSITIVITY = _from_counts(lambda c: c.hits / c.actual)
SPECIFICITY = _from_counts(lambda c: 1 - (c.called - c.hits) / (c.total - c.actual))
PRECISION = _from_counts(lambda c: _or_zero(c.hits / c.called))
CLASS_MCC = _from_counts(_correlation)
BALANCED_ACCURACY = _from_counts(lambda c: _class_mean(c.hits / c.actual, c))
MACRO_F1 = _from_counts(lambda c: _class_mean(_f1(c), c))
MICRO_F1 = _from_counts(lambda c: 2 * c.hits.sum(axis=1) / (c.actual + c.called).sum(axis=1))
MCC = _from_counts(_overall_correlation)
