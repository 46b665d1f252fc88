"""What every reader yields: a run of records, as they were written."""

from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | tuple[str, ...]  # a cell of labels, or labels that are already apart


@dataclass
class Records:
    source: str
    unit: str  # "record" or "row"
    numbers: Sequence[int]  # of each record in its source
    ids: list[str]
    sequences: list[str]
    labels: Sequence[Cell] | None = None
    splits: Sequence[str] | None = None
    groups: Sequence[str] | None = None
    numbered: bool = False  # whether the ids are only row numbers

    def __post_init__(self) -> None:
        if not all(self.ids):
            self.ids = [name or f"{self.unit}{n}" for name, n in zip(self.ids, self.numbers)]

    def where(self, row: int) -> str:
        return f"{self.source}: {self.unit} {self.numbers[row]} ({self.ids[row][:80]!r})"
