"""Writing batches of rows in each format, with memory that doesn't grow with their number.

Text holds the shortest digits that read back as the same float. orjson formats them straight
from the array, three to four times as fast as pyarrow's CSV writer or msgspec.
"""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
import orjson

from aabench.errors import InputError
from aabench.limits import check_matrix
from aabench.notices import notify
from aabench.reporting.delimited import as_text
from aabench.using.output import opened, scratch_beside

ROW_GROUP_VALUES, ROW_GROUP_ROWS = 30_000_000, 200_000
MAX_COLUMN_CHUNKS = 200_000  # Parquet holds 1 kB for each until the file is closed


@dataclass(frozen=True)
class Rows:
    """A batch: columns of text, `id` first, and then named columns of numbers."""

    text: dict[str, Sequence[str]]
    names: Sequence[str]
    values: np.ndarray
    labels: Sequence[tuple[str, ...]] = ()  # the true ones, which only LIBSVM holds


def deliver(batches: Iterable[Rows], output: str | Path | None, format: str | None) -> Any:
    """Write the rows or, with no output, return them as a table."""
    if output is None:
        return _as_frame(batches)
    with opened(output) as file:
        WRITERS[format or "csv"](file, batches)
    return None


def _as_frame(batches: Iterable[Rows]) -> Any:
    """A pandas table, indexed by id."""
    import pandas as pd

    kept, count = [], 0
    for rows in batches:
        kept.append(rows)
        check_matrix(count := count + len(rows.values), len(rows.names))
    text = {name: [cell for rows in kept for cell in rows.text[name]] for name in kept[0].text}
    values = np.vstack([rows.values for rows in kept])
    frame = pd.DataFrame(values, pd.Index(text.pop("id"), name="id"), kept[0].names, copy=False)
    for place, (name, cells) in enumerate(text.items()):
        frame.insert(place, name, cells)
    return frame


def _numbers(values: np.ndarray) -> bytes:
    """A vector with commas between its numbers."""
    return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def _cells(texts: Sequence[str], separator: str) -> Iterable[str]:
    special = re.compile(f'["\r\n{separator}]').search
    cells = list(map(as_text, texts))
    if not special("".join(cells)):
        return cells
    return ['"' + cell.replace('"', '""') + '"' if special(cell) else cell for cell in cells]


def _write_delimited(file: IO[bytes], batches: Iterable[Rows], separator: str) -> None:
    gap = separator.encode()
    for index, rows in enumerate(batches):
        if not index:
            file.write(separator.join(_cells([*rows.text, *rows.names], separator)).encode())
            file.write(b"\n")
        lines: Iterable[bytes] = map(_numbers, np.ascontiguousarray(rows.values))
        if not np.isfinite(rows.values).all():  # a score may be infinite, which JSON can't say
            lines = (",".join(map(repr, row)).encode() for row in rows.values.tolist())
        if gap != b",":
            lines = (line.replace(b",", gap) for line in lines)
        text = (map(str.encode, _cells(column, separator)) for column in rows.text.values())
        file.write(b"\n".join([*map(gap.join, zip(*text, lines)), b""]))


def _write_parquet(file: IO[bytes], batches: Iterable[Rows]) -> None:
    import pyarrow.parquet as pq

    tables = _row_groups(batches)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema, use_dictionary=False, write_statistics=False) as out:
        for groups, table in enumerate(chain([first], tables), 1):
            if groups > 1 and groups * table.num_columns > MAX_COLUMN_CHUNKS:
                raise InputError(
                    f"so many proteins by {table.num_columns:,} columns are too many to stream"
                    " as Parquet. Write NPZ, CSV or LIBSVM, which take any number."
                )
            out.write_table(table)


def _row_groups(batches: Iterable[Rows]) -> Iterator[Any]:
    """Arrow tables that share one buffer, so each must be written before the next is made."""
    import pyarrow as pa

    first = next(batches := iter(batches))
    width = len(first.names)
    size = min(ROW_GROUP_VALUES // width, ROW_GROUP_ROWS)
    columns = np.empty((width, size), first.values.dtype)
    text: dict[str, list[str]] = {name: [] for name in first.text}

    def table() -> Any:
        arrays = [*text.values(), *columns[:, : len(text["id"])]]
        return pa.table(arrays, names=[*text, *first.names])

    for rows in chain([first], batches):
        start = 0
        while start < len(rows.values):
            if (filled := len(text["id"])) == size:
                yield table()
                text, filled = {name: [] for name in text}, 0
            part = slice(start, min(start + size - filled, len(rows.values)))
            columns[:, filled : filled + part.stop - start] = rows.values[part].T
            for name, cells in text.items():
                cells += rows.text[name][part]
            start = part.stop
    yield table()


def _write_npz(file: IO[bytes], batches: Iterable[Rows]) -> None:
    """An array's shape comes before its values, so they wait in scratch files until it is known."""
    with scratch_beside(file) as values, scratch_beside(file) as ids:
        count, longest = 0, 1
        for rows in batches:
            values.write(np.ascontiguousarray(rows.values).data)
            ids.write(orjson.dumps(list(rows.text["id"])) + b"\n")
            count, longest = count + len(rows.values), max(longest, *map(len, rows.text["id"]))
        ids.seek(0)
        values.seek(0)
        with ZipFile(file, "w") as archive:
            with _npy(archive, "ids", f"<U{longest}", (count,)) as member:
                for line in ids:
                    member.write(np.array(orjson.loads(line), f"<U{longest}").tobytes())
            shape = (count, len(rows.names))
            with _npy(archive, "features", rows.values.dtype.str, shape) as member:
                shutil.copyfileobj(values, member, 2**20)
            with archive.open("names.npy", "w") as member:
                np.save(member, np.array(rows.names, str))


def _npy(archive: ZipFile, name: str, dtype: str, shape: tuple[int, ...]) -> IO[bytes]:
    member = archive.open(f"{name}.npy", "w", force_zip64=True)
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(member, header)
    return member


def _write_libsvm(file: IO[bytes], batches: Iterable[Rows]) -> None:
    """Classes are numbered in alphabetical order, so lines wait until all classes are known."""
    label_sets: dict[tuple[str, ...], int] = {}
    with scratch_beside(file) as waiting:
        for rows in batches:
            for labels, line in zip(rows.labels, _sparse_lines(rows.values)):
                waiting.write(b"%d|%b\n" % (label_sets.setdefault(labels, len(label_sets)), line))
        targets = _targets(list(label_sets))
        waiting.seek(0)
        for line in waiting:
            label_set, _, features = line.partition(b"|")
            file.write(targets[int(label_set)] + features)


def _sparse_lines(values: np.ndarray) -> Iterator[bytes]:
    """For each row, ` column:value` for all that aren't zero. Columns count from 1."""
    present = values != 0
    columns = np.array([b" %d:" % (column + 1) for column in range(values.shape[1])], object)
    for kept, row in zip(present, values):
        pieces = [b""] * (2 * int(np.count_nonzero(kept)))
        if pieces:
            pieces[::2], pieces[1::2] = columns[kept].tolist(), _numbers(row[kept]).split(b",")
        yield b"".join(pieces)


def _targets(label_sets: list[tuple[str, ...]]) -> list[bytes]:
    """Labels that are whole numbers stay. An unlabelled row gets a number that no class has."""
    classes = sorted(set(chain.from_iterable(label_sets)))
    if all(re.fullmatch("0|-?[1-9][0-9]{0,8}", label) for label in classes):
        numbers = {label: int(label) for label in classes}
    else:
        numbers = {label: number for number, label in enumerate(classes, 1)}
        notify("LIBSVM classes: " + ", ".join(f"{n} is {label}" for label, n in numbers.items()))
    unlabelled = min(0, min(numbers.values(), default=1) - 1)
    if classes and () in label_sets:
        notify(f"proteins with no label have the LIBSVM class {unlabelled}")
    return [
        b",".join(b"%d" % n for n in sorted(numbers[label] for label in labels) or [unlabelled])
        for labels in label_sets
    ]


WRITERS: dict[str, Callable[[IO[bytes], Iterable[Rows]], None]] = {
    "csv": partial(_write_delimited, separator=","),
    "tsv": partial(_write_delimited, separator="\t"),
    "parquet": _write_parquet,
    "npz": _write_npz,
    "libsvm": _write_libsvm,
}
