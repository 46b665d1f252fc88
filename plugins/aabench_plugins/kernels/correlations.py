"""Autocorrelations of residue properties. A pair with an unknown residue is left out."""

import numpy as np

from aabench import Batch, compiled
from aabench.toolkit import UNKNOWN, check_matrix

PRODUCT, MORAN, GEARY = range(3)


def autocorrelations(batch: Batch, properties: np.ndarray, lags: int, kind: int) -> np.ndarray:
    """Sequences by properties by lags from 1; 0 without a pair, or a variance to divide by.

    `properties` has a row for each residue.
    """
    check_matrix(batch.size, properties.shape[1] * lags)
    scales = np.zeros((properties.shape[1], UNKNOWN + 1))
    scales[:, :UNKNOWN] = properties.T
    found = np.zeros((batch.size, len(scales), lags))
    values, known = np.empty((2, batch.lengths.max(initial=0)))
    _correlate(*batch, scales, kind, values, known, np.empty(lags), found)
    return found


@compiled
def _correlate(
    codes: np.ndarray,
    offsets: np.ndarray,
    scales: np.ndarray,
    kind: int,
    all_values: np.ndarray,
    all_known: np.ndarray,
    pairs: np.ndarray,
    found: np.ndarray,
) -> None:
    for row in range(len(found)):
        sequence = codes[offsets[row] : offsets[row + 1]]
        values, known = all_values[: len(sequence)], all_known[: len(sequence)]
        lags = min(len(pairs), len(sequence) - 1)
        for i in range(len(sequence)):
            known[i] = sequence[i] != UNKNOWN
        count = _dot(known, known)
        for lag in range(lags):
            pairs[lag] = _dot(known, known[lag + 1 :])
        for scale in range(len(scales)):
            for i in range(len(sequence)):
                values[i] = scales[scale, sequence[i]]
            divisor = 1.0
            if kind != PRODUCT:
                squares = _centre(values, known, count)
                divisor = squares / count if kind == MORAN else 2 * squares / (count - 1)
            for lag in range(lags):
                if pairs[lag] and divisor > 1e-20:  # below that, a constant's rounding noise
                    later = values[lag + 1 :]
                    if kind == GEARY and count == len(sequence):
                        total = _squared_steps(values, later)
                    elif kind == GEARY:
                        total = _known_squared_steps(values, later, known, known[lag + 1 :])
                    else:
                        total = _dot(values, later)
                    found[row, scale, lag] = total / (pairs[lag] * divisor)


@compiled
def _centre(values: np.ndarray, known: np.ndarray, count: float) -> float:
    """Take the mean off the known values, and return their sum of squares."""
    mean = _dot(values, known) / count
    for i in range(len(values)):
        values[i] -= mean * known[i]
    return _dot(values, values)


@compiled
def _dot(earlier: np.ndarray, later: np.ndarray) -> float:
    total = 0.0
    for i in range(len(later)):
        total += earlier[i] * later[i]
    return total


@compiled
def _squared_steps(earlier: np.ndarray, later: np.ndarray) -> float:
    total = 0.0
    for i in range(len(later)):
        total += (earlier[i] - later[i]) * (earlier[i] - later[i])
    return total


@compiled
def _known_squared_steps(
    earlier: np.ndarray, later: np.ndarray, known: np.ndarray, known_later: np.ndarray
) -> float:
    total = 0.0
    for i in range(len(later)):
        step = (earlier[i] - later[i]) * known[i] * known_later[i]
        total += step * step
    return total
