"""Counting residues and words. A word that holds an unknown residue is not counted."""

from typing import Literal

import numpy as np

from aabench import Batch, compiled
from aabench.toolkit import UNKNOWN, check_matrix

Normalize = Literal["frequency", "count", "standard"]


def count_residues(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    counts = np.empty((len(offsets) - 1, UNKNOWN))
    _count_residues(codes, offsets, np.empty(UNKNOWN + 1, np.int32), counts)
    return counts


@compiled
def _count_residues(
    codes: np.ndarray, offsets: np.ndarray, tally: np.ndarray, counts: np.ndarray
) -> None:
    for row in range(len(counts)):
        tally[:] = 0
        for code in codes[offsets[row] : offsets[row + 1]]:
            tally[code] += 1
        for code in range(UNKNOWN):
            counts[row, code] = tally[code]


def count_pairs(codes: np.ndarray, offsets: np.ndarray, lag: int) -> np.ndarray:
    """Ordered pairs of residues `lag` positions apart, as 400 columns."""
    return count_words(Batch(codes, offsets), np.arange(UNKNOWN), 2, lag)


def count_words(batch: Batch, letters: np.ndarray, length: int, step: int = 1) -> np.ndarray:
    """Words of `length` letters that stand `step` apart. `letters` numbers each residue's group."""
    size = int(letters.max()) + 1
    check_matrix(batch.size, size**length)
    places = np.full((length, UNKNOWN + 1), -(size**length))  # so an unknown makes a word negative
    places[:, :UNKNOWN] = np.outer(size ** np.arange(length)[::-1], letters)
    counts = np.zeros((batch.size, size**length))
    _count_words(*batch, places, (0,) * length, int(step), counts)
    return counts


@compiled
def _count_words(
    codes: np.ndarray,
    offsets: np.ndarray,
    places: np.ndarray,
    letters: tuple[int, ...],
    step: int,
    counts: np.ndarray,
) -> None:
    """The word's length comes as that of a tuple, which makes it a constant to the compiler."""
    for row in range(len(counts)):
        for start in range(offsets[row], offsets[row + 1] - (len(letters) - 1) * step):
            word = 0
            for place in range(len(letters)):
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
            mean, squares = divisor / len(row), 0.0
            for column in range(len(row)):
                row[column] -= mean
                squares += row[column] * row[column]
            divisor = np.sqrt(squares / len(row))
        if divisor > 0:
            for column in range(len(row)):
                row[column] /= divisor
