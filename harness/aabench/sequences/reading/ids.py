"""What an id stands for."""

from array import array
from bisect import bisect_right

import numpy as np

from aabench.errors import InputError
from aabench.sequences.reading.records import Records

# The tags that open UniProt's and NCBI's ids.
DATABASES = frozenset(
    ("sp", "tr", "gi", "ref", "gb", "emb", "dbj", "pdb", "pir", "prf", "lcl", "gnl", "tpg", "tpe")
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


class IdCheck:
    """Refuses one id with different sequences. It keeps ids and hashes, not the sequences."""

    def __init__(self) -> None:
        self._ids, self._sequences, self._numbers = array("q"), array("q"), array("q")
        self._starts: list[int] = []
        self._runs: list[tuple[str, str, str]] = []  # source, unit, and the ids joined
        self._checked = 0

    def add(self, records: Records) -> None:
        self._starts.append(len(self._ids))
        self._runs.append((records.source, records.unit, "\0".join(records.ids)))
        self._ids.fromlist(list(map(hash, records.ids)))
        self._sequences.fromlist(list(map(hash, records.sequences)))
        self._numbers.fromlist(list(records.numbers))
        if len(self._ids) >= 4 * self._checked:  # early, at a cost that stays in proportion
            self.check()

    def check(self) -> None:
        self._checked = len(self._ids)
        ids, sequences = np.array(self._ids), np.array(self._sequences)
        if np.diff(np.sort(ids)).all():
            return
        order = np.argsort(ids, kind="stable")
        clashes = np.flatnonzero((np.diff(ids[order]) == 0) & (np.diff(sequences[order]) != 0))
        for clash in clashes[np.argsort(order[clashes + 1])]:
            (name, first), (other, second) = map(self._find, order[clash : clash + 2].tolist())
            if name == other:
                raise InputError(
                    f"the id {name!r} has different sequences in {first} and {second}. Give each"
                    " sequence an id of its own (in FASTA, the id is the header's first word)."
                )

    def _find(self, position: int) -> tuple[str, str]:
        run = bisect_right(self._starts, position) - 1
        source, unit, ids = self._runs[run]
        name = ids.split("\0")[position - self._starts[run]]
        return name, f"{unit} {self._numbers[position]} of {source}"
