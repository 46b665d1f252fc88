"""Counting residues and words. A word that holds an unknown residue is not counted."""

from typing import Literal

import numpy as np

from aabench import Batch, compiled
from aabench.toolkit import UNKNOWN, check_matrix

Normalize = Literal["frequency", "count", "standard"]


@compiled
def count_residues(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    counts = np.empty((len(offsets) - 1, UNKNOWN))
    tally = np.zeros(UNKNOWN + 1, np.int32)
    for row in range(len(counts)):
        tally[:] = 0
        for code in codes[offsets[row] : offsets[row + 1]]:
            tally[code] += 1
        for code in range(UNKNOWN):
            counts[row, code] = tally[code]
    return counts


@compiled
def count_pairs(codes: np.ndarray, offsets: np.ndarray, lag: int) -> np.ndarray:
    """Ordered pairs of residues `lag` positions apart, as 400 columns."""
    counts = np.zeros((len(offsets) - 1, UNKNOWN * UNKNOWN))
    for row in range(len(counts)):
        sequence = codes[offsets[row] : offsets[row + 1]]
        later = sequence[lag:]
        for i in range(len(later)):
            if sequence[i] != UNKNOWN and later[i] != UNKNOWN:
                counts[row, np.uint64(sequence[i] * UNKNOWN + later[i])] += 1
    return counts


def count_words(batch: Batch, letters: np.ndarray, length: int, step: int = 1) -> np.ndarray:
    """Words of `length` letters that stand `step` apart. `letters` numbers each residue's group."""
    size = int(letters.max()) + 1
    check_matrix(batch.size, size**length)
    places = np.full((length, UNKNOWN + 1), -(size**length))  # so an unknown makes a word negative
    places[:, :UNKNOWN] = np.outer(size ** np.arange(length)[::-1], letters)
    counts = np.zeros((batch.size, size**length))
    _count_words(*batch, places, step, counts)
    return counts


@compiled
def _count_words(
    codes: np.ndarray, offsets: np.ndarray, places: np.ndarray, step: int, counts: np.ndarray
) -> None:
    for row in range(len(counts)):
        for start in range(offsets[row], offsets[row + 1] - (len(places) - 1) * step):
            word = 0
            for place in range(len(places)):
                word += places[place, codes[np.uint64(start + place * step)]]
            if word >= 0:
                counts[row, word] += 1


def normalized(counts: np.ndarray, how: Normalize) -> np.ndarray:
    """Rescale each row in place: to sum 1, or to mean 0 and population SD 1."""
    if how != "count":
        _rescale(counts, how == "standard")
    return counts


@compiled
def _rescale(counts: np.ndarray, standard: bool) -> None:
    for index in range(len(counts)):
        row = counts[index]
        divisor = 0.0
        for column in range(len(row)):
            divisor += row[column]
        if standard:
            row -= divisor / len(row)
            divisor = np.sqrt((row * row).mean())
        if divisor > 0:
            for column in range(len(row)):
                row[column] /= divisor
