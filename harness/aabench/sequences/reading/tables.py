"""Tables as rows of text."""

import csv
from collections.abc import Iterator
from pathlib import Path


def read_rows(path: str | Path) -> Iterator[list[str]]:
    """The non-empty rows of a table from its header on, with cells as written."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        delimiter = max("\t,;", key=file.readline().count)
        file.seek(0)
        yield from filter(any, csv.reader(file, delimiter=delimiter))
