"""Reading a CSV, TSV or Excel table of features, as people save one."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from aabench import InputError
from aabench.toolkit import check_matrix, notify, numbered, read_rows

ID_COLUMNS = ("id", "accession", "entry", "protein_id", "original_id", "name", "samplename")
# A label that entered as a feature would be the worst of leaks.
NO_FEATURES = {"label", "labels", "class", "target", "sequence", "split", "group", "fold"}
SAMPLE = 100  # rows that tell a column of text
_WORDS = {"true": "1", "false": "0"} | dict.fromkeys(("", "na", "n/a", "#n/a", "null"), "nan")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def feature_columns(header: Sequence[str]) -> tuple[int, list[int]]:
    """The column of ids, and those of features. One with no name is a row number, or empty."""
    plain = [name.strip().lower() for name in header]
    key = next((plain.index(name) for name in ID_COLUMNS if name in plain), 0)
    skipped = {"", "unnamed: 0", "__index_level_0__", *ID_COLUMNS, *NO_FEATURES}
    return key, [i for i, name in enumerate(plain) if i != key and name not in skipped]


def read_table(path: Path) -> tuple[list[str], list[str], np.ndarray]:
    """The ids, the features' names, and their values."""
    rows = read_rows(path)
    header = first = next(rows)
    if not _is_header(first):
        filled = max(column for column, cell in enumerate(first) if cell.strip())
        header, rows = ["id", *numbered(filled)], chain([first], rows)
    key, columns = feature_columns(header)
    sample = list(islice(rows, SAMPLE))
    if notes := [c for c in columns if _is_text([row[c].strip() for row in sample])]:
        notify(f"{path}: left out the text in {', '.join(header[column] for column in notes)}")
        columns = [column for column in columns if column not in notes]
    names = [header[column] for column in columns]
    numbers = _Numbers(path, names)
    ids, vectors = [], []
    for row in chain(sample, rows):
        if row[key].strip() and row != header:  # not units, nor a header that stands again
            ids.append(row[key])
            vectors.append(numbers.read(row[key], [row[column] for column in columns]))
            check_matrix(len(ids), len(names))
    numbers.refuse_ambiguity()
    return ids, names, np.array(vectors)


def _is_text(cells: list[str]) -> bool:
    words = {cell.lower() for cell in cells} - {"nan", "inf", *_WORDS}
    return bool(words) and all(word[0].isalpha() for word in words)


def _is_header(row: list[str]) -> bool:
    """pandas numbers the columns that have no names, so 0, 1, 2 is a header too."""
    cells = [cell.strip() for cell in row[1:] if cell.strip()]
    if row[0].strip().lower() in ("", "#", *ID_COLUMNS) or not cells:
        return True
    try:
        values = np.array([cell.replace(",", ".") for cell in cells], float)
    except ValueError:
        return True
    return len(values) > 2 and cells[0] in "01" and bool((np.diff(values) == 1).all())


class _Numbers:
    """Reads cells as numbers, with a decimal comma where the whole file leaves no doubt of it."""

    def __init__(self, path: Path, names: list[str]) -> None:
        self.path, self.names = path, names
        self.comma = ""  # the first cell with one
        self.point = self.surely_decimal = False

    def read(self, name: str, cells: list[str]) -> np.ndarray:
        self.point = self.point or "." in "".join(cells)
        try:
            return np.array(cells, float)
        except ValueError:
            places = (f"{column} of {name}" for column in self.names)
            return np.array([self._number(cell.strip(), at) for cell, at in zip(cells, places)])

    def _number(self, cell: str, place: str) -> float:
        if "," in cell:
            self.comma = self.comma or f"{place} is {cell!r}"
            self.surely_decimal |= not _THOUSANDS.fullmatch(cell)
        try:
            return float(
                _WORDS.get(cell.lower(), cell).replace(",", ".").replace("\N{MINUS SIGN}", "-")
            )
        except ValueError:
            raise InputError(
                f"{self.path}: {place} is {cell!r}, not a plain number. The table needs a column"
                " of ids, and numbers in the others."
            ) from None

    def refuse_ambiguity(self) -> None:
        if self.comma and (self.point or not self.surely_decimal):
            raise InputError(
                f"{self.path}: {self.comma}, where the comma may mark decimals or thousands."
                " Write numbers with a decimal point and no other mark."
            )
