"""Labels, splits and groups from a table of their own, matched to the sequences by id."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from aabench.errors import InputError
from aabench.sequences.reading.columns import Layout, find_layout, header_score
from aabench.sequences.reading.ids import aliases
from aabench.sequences.reading.labels import parse_labels, same, some
from aabench.sequences.reading.objects import cell_of, frame_sheet, text_of
from aabench.sequences.reading.options import Reading
from aabench.sequences.reading.records import Records
from aabench.sequences.reading.sources import open_source
from aabench.sequences.reading.tables import Sheet, read_sheet

NAME = "the labels"


class Annotations(NamedTuple):
    """For each sequence. `splits` and `groups` are None if the table has no such column."""

    labels: list[tuple[str, ...]]
    splits: list[str] | None
    groups: list[str] | None
    notes: list[str]


def annotate(ids: list[str], reading: Reading) -> Annotations:
    """A table may give an id several rows, one for each label."""
    given = reading.labels
    if isinstance(given, str | PathLike):
        with open_source(Path(given), whole=True) as source:
            scorer = partial(header_score, reading=reading, needed="id")
            table = _records(read_sheet(source, scorer, reading.sheet), reading, ids)
    elif hasattr(given, "columns"):
        table = _records(frame_sheet(given, reading, NAME), reading, ids)
    elif isinstance(given, Mapping) or (hasattr(given, "items") and given.index.dtype.kind != "i"):
        keys, cells = [text_of(k) for k, _ in given.items()], [cell_of(v) for _, v in given.items()]
        table = Records(NAME, "row", range(1, len(keys) + 1), keys, [], cells)
    else:
        return _in_order(given, len(ids), reading)
    labels, notes = parse_labels(table.source, table.labels or [], reading.label_separator)
    matched = _match(ids, table, notes)
    return Annotations(
        [tuple(dict.fromkeys(label for row in rows for label in labels[row])) for rows in matched],
        _single(table, "splits", matched),
        _single(table, "groups", matched),
        notes,
    )


def _in_order(given: Any, count: int, reading: Reading) -> Annotations:
    cells = [cell_of(value) for value in given] if isinstance(given, Iterable) else []
    if len(cells) != count:
        raise InputError(f"there are {count:,} sequences, but {len(cells):,} labels")
    labels, notes = parse_labels(NAME, cells, reading.label_separator)
    return Annotations(labels, None, None, notes)


def _records(sheet: Sheet, reading: Reading, ids: list[str]) -> Records:
    layout = _layout(sheet, reading, {alias for name in ids for alias in aliases(name)})
    return layout.records(sheet.name, list(islice(sheet.rows, layout.has_header, None)))


def _layout(sheet: Sheet, reading: Reading, known: set[str]) -> Layout:
    """The ids are where the sequences' ids are found. A single other column is the labels."""
    first = sheet.sample[0]
    if not sheet.score and known.intersection(aliases(first[0].strip())):
        layout = Layout(first, has_header=False)
    else:
        layout = find_layout(sheet.name, sheet.sample, reading, ("id", "label", "group", "split"))
    free = [
        column
        for column in range(len(first))
        if column not in layout.columns.values() and any(row[column] for row in sheet.sample)
    ]
    if not reading.column("id") or "id" not in layout.columns:
        usual = [layout.columns["id"]] if "id" in layout.columns else []

        def matches(column: int) -> int:
            cells = {row[column].strip() for row in sheet.sample}
            return sum(not known.isdisjoint(aliases(cell)) for cell in cells)

        if usual or free:
            layout.columns["id"] = max(usual + free, key=matches)
            free = [column for column in free if column != layout.columns["id"]]
    if len(free) == 1 and not layout.indicators:
        layout.columns.setdefault("label", free[0])
    if "id" not in layout.columns or not ("label" in layout.columns or layout.indicators):
        raise InputError(
            f"{sheet.name} needs a column of ids and one of labels, and has"
            f" {some([repr(cell[:30]) for cell in first], 20)}. Name them with --id-column and"
            " --label-column."
        )
    return layout


def _match(ids: list[str], table: Records, notes: list[str]) -> list[list[int]]:
    """The table's rows for each id. `P01308` and `sp|P01308|INS_HUMAN` find each other."""
    exact, shortened = defaultdict(list), defaultdict(list)
    for row, name in enumerate(table.ids):
        exact[name].append(row)
    own = set(ids)
    for name in exact.keys() - own:
        for alias in aliases(name)[1:]:
            shortened[alias].append(name)
    matched = []
    for name in ids:
        found = [alias for alias in aliases(name) if alias in exact][:1] or shortened.get(name, [])
        if len(found) > 1:
            raise InputError(f"{table.source}: {some(sorted(found))} all match the id {name!r}")
        matched.append(exact[found[0]] if found else [])
    missing = [name for name, rows in zip(ids, matched) if not rows]
    if len(missing) == len(ids):
        raise InputError(
            f"no id in {table.source} ({some(table.ids) or 'it has none'}) matches a sequence's"
            f" ({some(ids)})"
        )
    unused = sorted(exact.keys() - {table.ids[rows[0]] for rows in matched if rows})
    if missing:
        notes.append(f"{len(missing):,} ids are not in {table.source}: {some(missing)}")
    if unused:
        notes.append(f"{len(unused):,} ids in {table.source} have no sequence: {some(unused)}")
    return matched


def _single(table: Records, column: str, matched: list[list[int]]) -> list[str] | None:
    cells = getattr(table, column)
    if cells is None:
        return None
    values = [{same(cells[row]): cells[row] for row in rows} for rows in matched]
    for rows, found in zip(matched, values):
        found.pop("", None)
        if len(found) > 1:
            names = " and ".join(map(repr, found.values()))
            raise InputError(f"{table.where(rows[0])} stands in the {column} {names}")
    return [next(iter(found.values()), "") for found in values]
