"""The composition of sliding windows, made a few at a time."""

from collections.abc import Iterator

import numpy as np

from aabench import Batch, compiled
from aabench.toolkit import UNKNOWN

CHUNK = 2048  # windows; small enough to stay in the processor's cache


class Windows:
    """A batch's windows at stride 1, numbered from 0. A shorter sequence is one window."""

    def __init__(self, batch: Batch, size: int) -> None:
        self.batch, self.size = batch, int(size)
        self.per_sequence = np.maximum(batch.lengths - size + 1, 1)
        self._first = np.concatenate([[0], self.per_sequence.cumsum()])

    def __len__(self) -> int:
        return int(self._first[-1])

    def take(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For ascending window numbers: their sequences, and their residue frequencies."""
        owners, frequencies = np.empty(len(numbers), np.int64), np.empty((len(numbers), UNKNOWN))
        if len(numbers):
            owner = np.searchsorted(self._first, numbers[0], side="right") - 1
            _compositions(*self.batch, self._first, self.size, numbers, owner, owners, frequencies)
        return owners, frequencies

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return self.take(np.sort(rng.choice(len(self), min(count, len(self)), replace=False)))[1]

    def chunks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for start in range(0, len(self), CHUNK):
            yield self.take(np.arange(start, min(start + CHUNK, len(self))))


@compiled
def _compositions(
    codes: np.ndarray,
    offsets: np.ndarray,
    first: np.ndarray,
    size: int,
    numbers: np.ndarray,
    owner: int,
    owners: np.ndarray,
    frequencies: np.ndarray,
) -> None:
    tally = np.empty(UNKNOWN + 1, np.int32)
    for row, number in enumerate(numbers):
        while number >= first[owner + 1]:
            owner += 1
        start = offsets[owner] + number - first[owner]
        end = min(start + size, offsets[owner + 1])
        if row and owners[row - 1] == owner and numbers[row - 1] == number - 1:
            tally[codes[start - 1]] -= 1
            tally[codes[end - 1]] += 1
        else:
            tally[:] = 0
            for code in codes[start:end]:
                tally[code] += 1
        owners[row] = owner
        share = 1 / max(end - start - tally[UNKNOWN], 1)
        for code in range(UNKNOWN):
            frequencies[row, code] = tally[code] * share
