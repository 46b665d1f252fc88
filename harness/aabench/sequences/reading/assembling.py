"""From runs of records to one labelled data set."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from aabench.errors import InputError
from aabench.sequences.dataset import Dataset
from aabench.sequences.reading.label_tables import annotate
from aabench.sequences.reading.labels import parse_labels, some
from aabench.sequences.reading.options import NONE, Reading
from aabench.sequences.reading.records import Records
from aabench.sequences.reading.splits import parse_groups, parse_splits


def assemble(name: str, runs: list[Records], reading: Reading, notes: Sequence[str]) -> Dataset:
    def column(field: str) -> list[Any] | None:
        if all(getattr(run, field) is None for run in runs):
            return None
        return [cell for run in runs for cell in getattr(run, field) or [""] * len(run.ids)]

    def where(row: int) -> str:
        for run in runs:
            if row < len(run.ids):
                break
            row -= len(run.ids)
        return run.where(row)

    ids, cells = column("ids") or [], {role: column(f"{role}s") for role in ("split", "group")}
    if reading.labels is None:
        written = column("labels")
        _require(name, reading, "label", written)
        labels, more = parse_labels(name, written or [()] * len(ids), reading.label_separator)
    else:
        labels, splits, groups, more = annotate(ids, reading)
        cells = {"split": splits or cells["split"], "group": groups or cells["group"]}
    for role, found in cells.items():
        _require(name, reading, role, found)
    splits, split_notes = parse_splits(cells["split"] or [], list(map(bool, labels)), where)
    groups, group_notes = parse_groups(cells["group"] or [])
    notes = (*notes, *more, *split_notes, *group_notes)
    data = Dataset(name, ids, column("sequences") or [], labels, splits, groups, notes=notes)
    return _merged(data, cells["group"])


def _require(name: str, reading: Reading, role: str, found: list[Any] | None) -> None:
    wanted = reading.column(role)
    if found is None and wanted and wanted.lower() != NONE:
        raise InputError(
            f"{name} has no column {wanted!r} for --{role}-column, and no {wanted}= in its headers"
        )


def _merged(data: Dataset, groups: list[str] | None) -> Dataset:
    """A protein that is listed once for each of its labels becomes one row."""
    if len(set(data.ids)) == len(data):
        return data
    rows_of = defaultdict(list)
    for row, name in enumerate(data.ids):
        rows_of[name, data.splits and data.splits[row], groups and groups[row]].append(row)
    labels, dropped, names = list(data.labels), set(), []
    for first, *others in rows_of.values():
        if any(set(labels[row]) != set(labels[first]) for row in others):
            labels[first] = tuple(dict.fromkeys(x for row in (first, *others) for x in labels[row]))
            dropped.update(others)
            names.append(data.ids[first])
    if not names:
        return data
    note = (
        f"{len(names):,} proteins are listed under several labels, and get them all: {some(names)}"
    )
    data = replace(data, labels=labels, notes=(*data.notes, note))
    return data.take(row for row in range(len(data)) if row not in dropped)
