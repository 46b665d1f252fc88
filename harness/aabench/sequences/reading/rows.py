"""From the rows of a table to records."""

from collections.abc import Iterator
from itertools import count, islice
from statistics import median

from aabench.errors import InputError
from aabench.sequences.reading.columns import NAMES, UNNAMED, Layout, find_layout, headerless_layout
from aabench.sequences.reading.options import Reading
from aabench.sequences.reading.records import Records
from aabench.sequences.reading.tables import Sheet

RUN = 500  # rows
_MISSING = frozenset(("NA", "NAN", "NaN", "nan", "NULL", "null", "None", "none"))


def read_table(sheet: Sheet, reading: Reading, annotated: bool) -> Iterator[Records]:
    layout = _layout(sheet, reading, annotated)
    rows, positions = islice(sheet.rows, layout.has_header, None), count(1)
    while run := list(islice(rows, RUN)):
        records = layout.records(sheet.name, run)
        records.ids = records.ids or list(map(str, islice(positions, len(run))))
        unnamed = "id" not in layout.columns or layout.header[layout.columns["id"]] in UNNAMED
        records.numbered = unnamed and all(map(str.isdecimal, records.ids))
        _refuse_missing(records)
        yield records


def _layout(sheet: Sheet, reading: Reading, annotated: bool) -> Layout:
    roles = list(NAMES) if annotated else ["sequence", "id"]
    if reading.labels is not None and annotated:
        roles.remove("label")
    layout = find_layout(sheet.name, sheet.sample, reading, roles)
    if "sequence" in layout.columns:
        return layout
    if not sheet.score and (bare := headerless_layout(sheet.sample)):
        return bare
    names = ", ".join(repr(cell[:30]) for cell in layout.header[:20])
    raise InputError(
        f"{sheet.name} has no '>' lines of FASTA, and no column of sequences among {names}."
        " Call that column `sequence`, or name it with --sequence-column."
    )


def _refuse_missing(records: Records) -> None:
    """`NA` is a peptide among short peptides. Elsewhere it stands for a missing value."""
    if _MISSING.isdisjoint(records.sequences) or median(map(len, records.sequences)) <= 10:
        return
    row, text = next((i, text) for i, text in enumerate(records.sequences) if text in _MISSING)
    raise InputError(
        f"{records.where(row)} has {text!r} as its sequence, which reads as a missing value."
        f" Remove the row or, if it is a peptide, write it as {' '.join(text)!r}."
    )
