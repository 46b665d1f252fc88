"""A data set in memory. A row's position is its key, because ids may repeat."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from aabench.cache import digest
from aabench.errors import InputError

TRAIN, TEST = "train", "test"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    name: str
    ids: Sequence[str]
    sequences: Sequence[str]  # after the sequence rules
    labels: Sequence[tuple[str, ...]]  # empty for an unlabelled row
    splits: Sequence[str] | None = None  # TRAIN, TEST or the name of a fold
    groups: Sequence[str] | None = None  # the user's own families
    class_order: tuple[str, ...] = ()  # alphabetical if not given
    protocols: tuple[str, ...] = ()  # its default protocols; the last one ranks
    description: str = ""
    notes: tuple[str, ...] = ()  # what reading it changed, said once by a run

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} proteins, {len(self.classes)} classes>"

    @cached_property
    def classes(self) -> tuple[str, ...]:
        present = {label for labels in self.labels for label in labels}
        return tuple(
            c for c in dict.fromkeys((*self.class_order, *sorted(present))) if c in present
        )

    @cached_property
    def multilabel(self) -> bool:
        return any(len(labels) > 1 for labels in self.labels)

    @cached_property
    def truth(self) -> np.ndarray:
        """Rows by classes."""
        column = {label: index for index, label in enumerate(self.classes)}
        matrix = np.zeros((len(self), len(column)), bool)
        for row, labels in enumerate(self.labels):
            for label in labels:
                matrix[row, column[label]] = True
        return matrix

    @property
    def y(self) -> np.ndarray:
        """Labels as scikit-learn takes them: class numbers, or a 0/1 matrix."""
        return self.truth.astype(int) if self.multilabel else self.truth.argmax(axis=1)

    @cached_property
    def twins(self) -> np.ndarray:
        """For each row, a number that it shares with the identical sequences."""
        return numbering(self.sequences)

    @cached_property
    def sequence_digest(self) -> str:
        return digest("\n".join(self.sequences).encode())

    @cached_property
    def digest(self) -> str:
        columns = (self.ids, self.labels, self.classes, self.splits or (), self.groups or ())
        return digest(self.sequence_digest, *map(tuple, columns))

    def take(self, rows: Iterable[int]) -> "Dataset":
        rows = list(rows)
        columns = {
            name: getattr(self, name) for name in ("ids", "sequences", "labels", "splits", "groups")
        }
        picked: dict[str, Any] = {
            name: column and [column[row] for row in rows] for name, column in columns.items()
        }
        return replace(self, **picked)

    def labelled(self) -> "Dataset":
        """The rows that can be learnt from."""
        if len(self.classes) < 2:
            raise InputError(
                f"{self.name} has only the class {self.classes[0]!r}; at least two are needed"
                if self.classes
                else f"{self.name} has no labels. Give a table of them with --labels, name their"
                " column with --label-column, or use a folder with one file for each class."
            )
        rows = [row for row, labels in enumerate(self.labels) if labels]
        if len(rows) == len(self):
            return self
        note = f"left out {len(self) - len(rows):,} of {len(self):,} rows that have no label"
        return replace(self.take(rows), notes=(*self.notes, note))


def numbering(values: Iterable[Hashable]) -> np.ndarray:
    """Number equal values alike, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)
