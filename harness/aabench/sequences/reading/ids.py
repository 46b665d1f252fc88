"""What an id stands for."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aabench.errors import InputError
from aabench.sequences.reading.records import Records

# The tags that open UniProt's and NCBI's ids.
DATABASES = frozenset(
    ("sp", "tr", "UniProt/Swiss-Prot", "gi", "ref", "gb", "emb", "dbj", "pdb", "pir", "lcl", "gnl")
)


def aliases(name: str) -> list[str]:
    """The id itself, and then the shorter names by which another table may know it."""
    word = (name.removeprefix(">").split() or [name])[0]
    fields = word.split("|")
    if fields[0] in DATABASES:
        parts = [field for field in fields if len(field) > 1 and field not in DATABASES]
    else:
        parts = fields[:1]
    return list(dict.fromkeys([name, word, *parts]))


class _Run(NamedTuple):
    source: str
    unit: str
    numbers: Sequence[int]
    ids: str  # joined


class IdCheck:
    """Refuses one id with different sequences. It keeps ids and hashes, not the sequences."""

    def __init__(self) -> None:
        self._runs: list[_Run] = []
        self._ids: list[np.ndarray] = []
        self._sequences: list[np.ndarray] = []
        self._count = self._checked = 0

    def add(self, records: Records) -> None:
        numbers = records.numbers
        numbers = numbers if isinstance(numbers, range) else array("q", numbers)
        self._runs.append(_Run(records.source, records.unit, numbers, "\0".join(records.ids)))
        for hashes, texts in ((self._ids, records.ids), (self._sequences, records.sequences)):
            hashes.append(np.fromiter(map(hash, texts), np.int64, len(texts)))
        self._count += len(numbers)
        if self._count >= 4 * self._checked:  # early, at a cost that stays in proportion
            self.check()

    def check(self) -> None:
        self._checked = self._count
        ids = np.concatenate(self._ids)
        if np.diff(np.sort(ids)).all():
            return
        order = np.argsort(ids, kind="stable")
        differs = np.diff(np.concatenate(self._sequences)[order]) != 0
        clashes = np.flatnonzero((np.diff(ids[order]) == 0) & differs)
        for clash in clashes[np.argsort(order[clashes + 1])]:
            (name, first), (other, second) = map(self._find, order[clash : clash + 2].tolist())
            if name == other:
                raise InputError(
                    f"the id {name!r} has different sequences in {first} and {second}. Give each"
                    " sequence an id of its own (in FASTA, the id is the header's first word)."
                )

    def _find(self, position: int) -> tuple[str, str]:
        for run in self._runs:
            if position < len(run.numbers):
                break
            position -= len(run.numbers)
        return run.ids.split("\0")[position], f"{run.unit} {run.numbers[position]} of {run.source}"
