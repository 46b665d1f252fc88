"""A labelled data set whose sequences wait on disk, since labels are known only at its end."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import IO, Any

import numpy as np

from aabench.errors import InputError
from aabench.limits import MAX_SEQUENCE_LENGTH
from aabench.notices import notify
from aabench.registry import Registry
from aabench.sequences.dataset import TEST, Dataset
from aabench.sequences.loading import resolve
from aabench.sequences.reading.options import Reading

BATCH_ROWS, BATCH_RESIDUES = 10_000, 1_000_000
SAMPLE_ROWS, SAMPLE_RESIDUES = 20_000, 5_000_000
_STEP = MAX_SEQUENCE_LENGTH + 1  # a stored sequence is one number: its offset * _STEP + its length


class Spilled:
    """Reads `data` once, so standard input works too."""

    def __init__(self, data: Any, registry: Registry, reading: Reading, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._data = resolve(data, registry, reading, self._store)
        for note in self._data.notes:
            notify(f"{self._data.name}: {note}")
        places: Iterable[Any] = self._data.sequences
        lengths = (len(place) if isinstance(place, str) else place % _STEP for place in places)
        self._lengths = np.fromiter(lengths, np.int64, len(self._data))

    def batches(self) -> Iterator[Dataset]:
        rows = np.arange(len(self._data))
        numbers = self._lengths.cumsum() // BATCH_RESIDUES + rows // BATCH_ROWS
        return map(self._take, np.split(rows, np.flatnonzero(np.diff(numbers)) + 1))

    def sample(self, seed: int) -> Dataset:
        """Rows to learn from: no test rows and, if there are classes, only labelled ones."""
        data = self._data
        rows = np.flatnonzero([split != TEST for split in data.splits or [""] * len(data)])
        if not len(rows):
            raise InputError(
                f"all of {data.name} is marked as test, so the encoder has nothing to learn from."
                " Pass a trained --model, or --split-column none."
            )
        labelled = len({label for row in rows.tolist() for label in data.labels[row]}) > 1
        if labelled:
            rows = rows[[bool(data.labels[row]) for row in rows.tolist()]]
        rows = np.random.default_rng(seed).permutation(rows)[:SAMPLE_ROWS]
        sample = self._take(np.sort(rows[self._lengths[rows].cumsum() <= SAMPLE_RESIDUES]))
        return sample if labelled else replace(sample, labels=[()] * len(sample))

    def _store(self, sequences: list[str]) -> list[int]:
        offsets = accumulate(map(len, sequences), initial=self._scratch.tell())
        self._scratch.write("".join(sequences).encode())
        return [offset * _STEP + len(sequence) for offset, sequence in zip(offsets, sequences)]

    def _take(self, rows: np.ndarray) -> Dataset:
        part = self._data.take(rows.tolist())
        return replace(part, sequences=list(map(self._fetch, part.sequences)), notes=())

    def _fetch(self, place: int | str) -> str:
        if isinstance(place, str):  # of a data set that was in memory already
            return place
        offset, length = divmod(place, _STEP)
        self._scratch.seek(offset)
        return self._scratch.read(length).decode()
