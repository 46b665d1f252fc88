"""Means of a value over pairs of residues. A pair with an unknown residue is left out."""

import numpy as np

from aabench import compiled
from aabench.toolkit import UNKNOWN

AT_ONCE = 6  # lags in one pass over a sequence, as `_sum_lags` spells out


def lag_means(codes: np.ndarray, offsets: np.ndarray, pair: np.ndarray, lags: int) -> np.ndarray:
    """For each lag from 1, the mean of `pair[a, b]` over residues that far apart, or else 0."""
    return _over_lags(codes, offsets, pair, lags, True)


def lag_sums(codes: np.ndarray, offsets: np.ndarray, pair: np.ndarray, lags: int) -> np.ndarray:
    return _over_lags(codes, offsets, pair, lags, False)


def _over_lags(
    codes: np.ndarray, offsets: np.ndarray, pair: np.ndarray, lags: int, average: bool
) -> np.ndarray:
    table = np.zeros((UNKNOWN + 1, UNKNOWN + 1))
    table[:UNKNOWN, :UNKNOWN] = pair
    padded = np.empty(np.diff(offsets).max(initial=0) + AT_ONCE, np.uint8)
    found = np.zeros((len(offsets) - 1, lags))
    _sum_lags(codes, offsets, table, average, padded, found)
    return found


@compiled
def _sum_lags(
    codes: np.ndarray,
    offsets: np.ndarray,
    table: np.ndarray,
    average: bool,
    padded: np.ndarray,
    found: np.ndarray,
) -> None:
    for row in range(len(found)):
        sequence = codes[offsets[row] : offsets[row + 1]]
        has_unknown, lags = False, min(found.shape[1], len(sequence) - 1)
        for i in range(len(sequence)):
            padded[i] = sequence[i]
            has_unknown |= sequence[i] == UNKNOWN
        padded[len(sequence) : len(sequence) + AT_ONCE] = UNKNOWN
        for first in range(1, lags + 1, AT_ONCE):
            later = padded[first:]
            a = b = c = d = e = f = 0.0
            for i in range(len(sequence) - first):
                code = sequence[i]
                if code > UNKNOWN:  # never, but an exit keeps the compiler from slow vector gathers
                    break
                a += table[code, later[i]]
                b += table[code, later[i + 1]]
                c += table[code, later[i + 2]]
                d += table[code, later[i + 3]]
                e += table[code, later[i + 4]]
                f += table[code, later[i + 5]]
            for lag in range(first, min(first + AT_ONCE, lags + 1)):
                pairs, later = len(sequence) - lag, sequence[lag:]
                for i in range(len(later) if has_unknown else 0):
                    pairs -= sequence[i] == UNKNOWN or later[i] == UNKNOWN
                total = (a, b, c, d, e, f)[lag - first]
                found[row, lag - 1] = total / max(pairs, 1) if average else total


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
