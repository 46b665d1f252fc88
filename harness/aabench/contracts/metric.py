"""Metrics: functions of held-out predictions."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Metric:
    """A function of (truth, predicted, scores), each a matrix of proteins by classes.

    It returns a number, or one for each class. For fast intervals it may take a fourth argument,
    `weights`: a matrix of resamples by proteins, giving one result for each resample.
    """

    function: Callable[..., Any]
    higher_is_better: bool = True
    labels: Literal["any", "one", "several"] = "any"

    def suits(self, multilabel: bool) -> bool:
        return self.labels in ("any", "several" if multilabel else "one")

    def __call__(self, truth: np.ndarray, predicted: np.ndarray, scores: np.ndarray) -> Any:
        return self.resampled(truth, predicted, scores, np.ones((1, len(truth))))[0]

    def resampled(
        self, truth: np.ndarray, predicted: np.ndarray, scores: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            if "weights" in inspect.signature(self.function).parameters:
                return np.asarray(self.function(truth, predicted, scores, weights), dtype=float)
            picks = (np.repeat(np.arange(len(truth)), counts.astype(int)) for counts in weights)
            return np.array(
                [self.function(truth[i], predicted[i], scores[i]) for i in picks], float
            )
