"""CSV, TSV and Excel files as rows of text."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path

from aabench.errors import InputError
from aabench.sequences.reading.sources import Source, open_source
from aabench.sequences.reading.workbooks import sheets

SAMPLE = 100  # the rows in which the header and the delimiter are looked for
DELIMITERS = "\t;,"

Row = list[str]
Numbered = tuple[int, Row]
Scorer = Callable[[Row], int]  # how surely a row is the header; 0 if it has no known names


@dataclass
class Sheet:
    """The non-empty rows of a table, from its header on."""

    name: str
    sample: list[Row]  # the first few
    rows: Iterator[Numbered]  # all, the first few included
    score: int


def read_rows(path: str | Path) -> Iterator[Row]:
    """The non-empty rows of a table from its header on, with cells as written."""
    with open_source(path) as source:
        yield from (row for _, row in read_sheet(source).rows)


def read_sheet(source: Source, scorer: Scorer = lambda row: 0, choice: str | None = None) -> Sheet:
    """The table in a text file, or in the chosen or only fitting sheet of a workbook."""
    if not source.is_workbook:
        return delimited(source.name, source.blocks(), scorer)
    found = {
        title: sheet
        for title, rows in sheets(source, choice)
        if (sheet := _below_titles(source.name, _filled(rows), scorer, ""))
    }
    if not found:
        raise InputError(f"{source.name} is empty")
    fitting = [title for title, sheet in found.items() if sheet.score]
    if len(fitting) > 1:
        raise InputError(
            f"{source.name} has data on the sheets {', '.join(fitting)}. Pick one with --sheet."
        )
    return found[next(iter(fitting or found))]


def delimited(name: str, blocks: Iterator[str], scorer: Scorer) -> Sheet:
    first = next((block for block in blocks if block.strip()), "")
    lines = list(islice(filter(str.strip, first.split("\n")), SAMPLE))
    delimiter = max(DELIMITERS, key=lambda candidate: _fit(lines, candidate, scorer))
    rows = _filled(_split(name, chain([first], blocks), delimiter))
    if sheet := _below_titles(name, rows, scorer, delimiter):
        return sheet
    raise InputError(f"{name} is empty")


def _fit(lines: list[str], delimiter: str, scorer: Scorer) -> tuple[int, int]:
    """The right delimiter shows a header with known names, or else rows of one width."""
    rows = [line.split(delimiter) for line in lines]
    unquoted = ("".join(line.split('"')[::2]) for line in lines)
    widths = Counter(line.count(delimiter) + 1 for line in unquoted)
    del widths[1]
    return max(map(scorer, rows), default=0), max(widths.values(), default=0)


def _split(name: str, blocks: Iterator[str], delimiter: str) -> Iterator[Row]:
    """Plain splitting, which is faster, until the first quotation mark."""
    count = 0
    for block in blocks:
        if '"' in block:
            break
        rows = [line.split(delimiter) for line in block.split("\n")[:-1]]
        count += len(rows)
        yield from rows
    else:
        return
    lines = (line + "\n" for text in chain([block], blocks) for line in text.split("\n")[:-1])
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            count += 1
            yield row
    except csv.Error as error:
        raise InputError(
            f"{name}: row {count + 1} has a stray quotation mark or too long a cell ({error})"
        ) from None


def _filled(rows: Iterable[Row]) -> Iterator[Numbered]:
    return (
        (number, row)
        for number, row in enumerate(rows, 1)
        if row and (row[0].strip() or any(map(str.strip, row)))
    )


def _below_titles(
    name: str, rows: Iterator[Numbered], scorer: Scorer, delimiter: str
) -> Sheet | None:
    sample = list(islice(rows, SAMPLE))
    if not sample:
        return None
    scores = [scorer(row) for _, row in sample]
    sample = sample[scores.index(max(scores)) if max(scores) else _count_titles(sample) :]
    margin = min(next(i for i, cell in enumerate(row) if cell.strip()) for _, row in sample)
    edge = max(_extent(row) for _, row in sample)
    checked = _checked(name, chain(sample, rows), delimiter, named=max(scores) > 0)
    if margin or edge < len(sample[0][1]):  # empty columns at the sides
        checked = ((number, row[margin:edge]) for number, row in checked)
    sample = list(islice(checked, len(sample)))
    return Sheet(name, [row for _, row in sample], chain(sample, checked), max(scores))


def _extent(row: Row) -> int:
    return next(i for i in range(len(row), 0, -1) if row[i - 1].strip())


def _count_titles(sample: list[Numbered]) -> int:
    """A title fills at most half a row, or is a short row above a gap, or is a short comment."""
    usual = Counter(_extent(row) for _, row in reversed(sample)).most_common(1)[0][0]
    for index, ((number, row), (following, _)) in enumerate(pairwise(sample)):
        set_apart = following > number + 1 or row[0].startswith("#")
        if 2 * _extent(row) > usual and not (set_apart and len(row) < usual):
            return index
    return len(sample) - 1


def _checked(
    name: str, rows: Iterator[Numbered], delimiter: str, named: bool
) -> Iterator[Numbered]:
    """Rows as wide as the header. A header that stands again, as in joined files, is skipped."""
    number, header = next(rows)
    yield number, header
    width, extent = len(header), _extent(header)
    for number, row in rows:
        if len(row) != width:
            if len(row) > width and delimiter and any(map(str.strip, row[extent:])):
                raise InputError(
                    f"{name}: row {number} has {len(row)} cells, but the header has {width}."
                    f" If a cell holds {delimiter!r}, as between labels, put it in double quotes."
                )
            row = row[:width] + [""] * (width - len(row))
        if not (named and row == header):
            yield number, row
