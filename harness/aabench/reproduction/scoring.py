"""From finished jobs to numbers, and from numbers to a status."""

from dataclasses import dataclass

import numpy as np

from aabench.cache import Arrays
from aabench.contracts.metric import Metric
from aabench.errors import InputError, TaskFailed, cause
from aabench.reproduction.claims import Printed
from aabench.reproduction.jobs import FEATURES, Wanted
from aabench.reproduction.outcome import Status

CLOSE = 0.015
NOISE = 1e-9


@dataclass(frozen=True)
class Measurement:
    values: tuple[float, ...]  # one for each seed
    row: float = 0.0  # for a per-class score, the most that one row can move it

    @property
    def mean(self) -> float:
        return float(np.mean(self.values))


def measure(wanted: Wanted) -> Measurement:
    """Raises `TaskFailed` if a job or the metric failed."""
    if wanted.error:
        raise TaskFailed(wanted.error)
    try:
        values, rows = zip(
            *(_read(job.result, wanted.metric, wanted.column) for job in wanted.jobs)
        )
    except Exception as error:
        raise TaskFailed(cause(error)) from error
    if not np.isfinite(values).all():
        raise TaskFailed("the metric is undefined for these predictions")
    return Measurement(tuple(map(float, values)), float(max(rows)))


def _read(result: Arrays, metric: Metric | str, column: int | None) -> tuple[float, float]:
    """The value, and the worth of one row."""
    if metric == FEATURES:
        return result[FEATURES], 0
    truth = result["truth"]
    strata = np.asarray(result.get("strata", truth))
    rows = np.ones(len(truth), bool) if column is None else strata[:, column]
    if isinstance(metric, str):
        return rows.sum(), 0
    predicted, scores = result["predicted"], result["scores"]
    value = metric(truth, predicted, scores)
    if column is None:
        if np.ndim(value):
            raise InputError("the metric gives a figure for each class: write name[class]")
        return value, 0
    if not np.ndim(value):  # an overall metric, over the rows of one class
        return metric(truth[rows], predicted[rows], scores[rows]), 1 / max(rows.sum(), 1)
    _, examples = np.unique(2 * truth[:, column] + predicted[:, column], return_index=True)
    moves = []
    for row in examples:  # one each of the true and false positives and negatives
        flipped = predicted.copy()
        flipped[row, column] ^= True
        moves.append(abs(metric(truth, flipped, scores)[column] - value[column]))
    return value[column], np.nan_to_num(moves).max()


def status(printed: Printed, measured: Measurement) -> Status:
    gap, rounding = abs(measured.mean - printed.value), printed.unit / 2 + NOISE
    if gap < printed.unit * (1 - NOISE):
        return "exact"
    within_seeds = (
        min(measured.values) - rounding <= printed.value <= max(measured.values) + rounding
    )
    near = gap <= CLOSE + NOISE or gap <= measured.row + rounding
    return "close" if near or within_seeds else "differs"
