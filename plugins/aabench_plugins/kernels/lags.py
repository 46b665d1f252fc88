"""Means of a value over pairs of residues. A pair with an unknown residue is left out."""

import numpy as np

from aabench import compiled
from aabench.toolkit import UNKNOWN

_STRIDE = 32


def lag_means(codes: np.ndarray, offsets: np.ndarray, pair: np.ndarray, lags: int) -> np.ndarray:
    """For each lag from 1, the mean of `pair[a, b]` over residues that far apart, or else 0."""
    return _over_lags(codes, offsets, _padded(pair), int(lags), True)


def lag_sums(codes: np.ndarray, offsets: np.ndarray, pair: np.ndarray, lags: int) -> np.ndarray:
    return _over_lags(codes, offsets, _padded(pair), int(lags), False)


def _padded(pair: np.ndarray) -> np.ndarray:
    table = np.zeros((_STRIDE, _STRIDE))
    table[:UNKNOWN, :UNKNOWN] = pair
    return table.ravel()


@compiled
def _over_lags(
    codes: np.ndarray, offsets: np.ndarray, values: np.ndarray, lags: int, average: bool
) -> np.ndarray:
    means = np.zeros((len(offsets) - 1, lags))
    for row in range(len(means)):
        sequence = codes[offsets[row] : offsets[row + 1]]
        has_unknown = False
        for i in range(len(sequence)):
            has_unknown |= sequence[i] == UNKNOWN
        for lag in range(1, min(lags + 1, len(sequence))):
            later = sequence[lag:]
            total, pairs = 0.0, len(later)
            for i in range(len(later)):
                total += values[np.uint64(sequence[i] * _STRIDE + later[i])]
            if has_unknown:
                for i in range(len(later)):
                    pairs -= sequence[i] == UNKNOWN or later[i] == UNKNOWN
            means[row, lag - 1] = total / max(pairs, 1) if average else total
    return means


@compiled
def onward_means(
    codes: np.ndarray, offsets: np.ndarray, pair: np.ndarray, positions: int
) -> np.ndarray:
    """For each of the first positions, the mean of `pair` with every later residue, or else 0."""
    means = np.zeros((len(offsets) - 1, positions))
    later = np.zeros(UNKNOWN + 1, np.int32)
    for row in range(len(means)):
        sequence = codes[offsets[row] : offsets[row + 1]]
        later[:] = 0
        for code in sequence:
            later[code] += 1
        for i in range(min(positions, len(sequence))):
            later[sequence[i]] -= 1
            pairs = len(sequence) - 1 - i - later[UNKNOWN]
            if sequence[i] != UNKNOWN and pairs:
                total = 0.0
                for other in range(UNKNOWN):
                    total += pair[sequence[i], other] * later[other]
                means[row, i] = total / pairs
    return means
