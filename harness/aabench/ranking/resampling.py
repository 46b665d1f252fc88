"""Intervals and tests that treat a family, not a protein, as one observation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

RESAMPLES = 2000
FLIPS = 5000
ALPHA = 0.05
VALUES_AT_ONCE = 4_000_000


def _portions(total: int, width: int) -> Iterator[int]:
    step = max(1, VALUES_AT_ONCE // width)
    return (min(step, total - start) for start in range(0, total, step))


def bootstrap_weights(units: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Resamples by rows, in portions: how often each row's unit was drawn, with replacement."""
    rng, count = np.random.default_rng(seed), int(units.max()) + 1
    for size in _portions(RESAMPLES, len(units)):
        draws = rng.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
        times = np.bincount(draws.ravel(), minlength=size * count).reshape(size, count)
        yield times.astype(float).take(units, axis=1)


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The central 95% of the resamples in which the value is defined."""
    defined = np.sort(resampled[np.isfinite(resampled)])
    if not len(defined):
        return np.nan, np.nan
    tail = int(len(defined) * ALPHA / 2)
    return float(defined[tail]), float(defined[-1 - tail])


@dataclass(frozen=True)
class PairTests:
    """Entries by entries."""

    p_values: np.ndarray  # corrected over all pairs
    detectable: np.ndarray  # the least difference, as a share of rows, that would be significant


def sign_flip_test(right: np.ndarray, units: np.ndarray, seed: int) -> PairTests:
    """Compare all pairs of entries, given which rows (columns of `right`) each got right.

    A pair's statistic is the sum of its differences by unit over their root sum of squares. Each
    flip swaps the sign of whole units for all pairs at once, and the maximum over the pairs gives
    the null distribution.
    """
    count = int(units.max()) + 1
    totals = np.array([np.bincount(units, weights=row, minlength=count) for row in right])
    products = totals @ totals.T
    spread = np.sqrt(products.diagonal()[:, None] + products.diagonal() - 2 * products)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    rng, maxima = np.random.default_rng(seed), []
    for size in _portions(FLIPS, max(count, len(right))):
        sums = totals @ (rng.integers(2, size=(count, size), dtype=np.int8) * 2.0 - 1)
        by_entry = [
            (np.abs(sums[one:] - sums[one]) * scale[one, one:, None]).max(axis=0)
            for one in range(len(right))
        ]
        maxima.append(np.max(by_entry, axis=0))
    null = np.sort(np.concatenate(maxima))
    observed = np.abs(totals.sum(axis=1)[:, None] - totals.sum(axis=1)) * scale
    as_extreme = len(null) - np.searchsorted(null, observed - 1e-9)
    critical = null[int(len(null) * (1 - ALPHA))]
    return PairTests((1 + as_extreme) / (1 + len(null)), critical * spread / len(units))
