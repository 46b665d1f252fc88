"""Data that is already in Python: a DataFrame, a list or a dict."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np

from aabench.errors import InputError
from aabench.sequences.alphabet import as_list
from aabench.sequences.reading.columns import NAMES, header_score
from aabench.sequences.reading.options import Reading
from aabench.sequences.reading.records import Cell, Records
from aabench.sequences.reading.rows import RUN
from aabench.sequences.reading.tables import SAMPLE, Sheet

NAME = "data"


def text_of(value: Any) -> str:
    """A missing value is empty, and a whole number has no decimals."""
    if type(value) is str:
        return value
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def cell_of(value: Any) -> Cell:
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(text_of, value)))
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(text_of, value))
    return text_of(value)


class _Row:
    """A DataFrame's row, whose cells become text only when they are picked."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self._values = values

    def __getitem__(self, column: int) -> str:
        value = self._values[column]
        if isinstance(value, list | tuple | set | frozenset | np.ndarray):
            return repr(list(cell_of(value)))  # as a saved DataFrame has it
        return text_of(value)


def frame_sheet(frame: Any, reading: Reading, name: str = NAME) -> Sheet:
    """A DataFrame as a table, with its index first where that can give the ids."""
    frame = frame.to_pandas() if hasattr(frame, "to_pandas") else frame  # Arrow and Polars
    if not frame.size:
        raise InputError(f"{name} is empty")
    index = frame.index
    header = [text_of(label) for label in (*index.names, *frame.columns)]
    columns = [index.get_level_values(level) for level in range(index.nlevels)]
    columns += [column for _, column in frame.items()]
    is_counter = index.names == [None] and index.dtype.kind in "iu"
    has_role = any(header_score(header[:1], reading, role) for role in NAMES)
    if (is_counter and not index.is_unique) or (has_role and header[0] in header[1:]):
        del header[0], columns[0]
    elif not has_role:
        header[0] = ""  # whatever it is called, it names the rows
    values = (islice(column, SAMPLE) for column in columns)
    sample = [header, *(list(map(text_of, row)) for row in zip(*values))]
    rows: Iterator[Any] = enumerate(map(_Row, zip(*columns)), 1)
    return Sheet(name, sample, chain([(0, header)], rows), score=1)


def read_sequences(data: Any) -> Iterator[Records]:
    """A dict or Series from ids to sequences, or any other collection, numbered from 1."""
    pairs: Iterable[tuple[Any, Any]]
    if isinstance(data, Mapping) or (hasattr(data, "items") and data.index.is_unique):
        pairs = data.items()
    elif isinstance(data, Iterable):
        pairs = enumerate(data if isinstance(data, Iterator) else as_list(data), 1)
    else:
        raise InputError(f"expected a name, a path, a DataFrame or sequences, not {data!r:.80}")
    pairs, count = iter(pairs), 0
    while run := list(islice(pairs, RUN)):
        ids = [text_of(getattr(item, "id", key)) for key, item in run]  # Biopython's records
        sequences = [text_of(getattr(item, "seq", item)) for _, item in run]
        yield Records(NAME, "record", range(count + 1, count + len(run) + 1), ids, sequences)
        count += len(run)
