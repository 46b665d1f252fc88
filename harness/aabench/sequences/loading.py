"""From a name, a path or a table to a `Dataset`, whole or in batches."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from aabench.errors import InputError, unknown
from aabench.notices import notify
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.sequences.alphabet import Cleaner
from aabench.sequences.dataset import Dataset
from aabench.sequences.reading import objects
from aabench.sequences.reading.assembling import assemble
from aabench.sequences.reading.files import read_file, read_folder
from aabench.sequences.reading.ids import IdCheck
from aabench.sequences.reading.options import Reading
from aabench.sequences.reading.records import Records
from aabench.sequences.reading.rows import read_table
from aabench.sequences.reading.sources import STDIN, stem

BATCH_ROWS = 10_000


def load(data: Any, *, plugins: PluginFiles = (), **reading: Any) -> Dataset:
    """The data set for a registered name, a path, a DataFrame, or a list or dict of sequences.

    The keywords are `labels` (a table of ids and labels), `id_column`, `sequence_column`,
    `label_column`, `group_column`, `split_column`, `label_separator` and `sheet`.
    """
    return resolve(data, Registry(plugins), Reading(**reading))


def resolve(
    data: Any,
    registry: Registry,
    reading: Reading | None = None,
    store: Callable[[list[str]], list[Any]] = list,
) -> Dataset:
    """`store` may put sequences away as they are read, and return what stands for them."""
    if isinstance(data, Dataset):
        return data
    if _is_registered(data, registry):
        offer = registry.find("datasets", data)
        if os.path.isfile(data):  # noqa: PTH113
            notify(f"{data} is the registered data set; write ./{data} for the file of that name")
        source = offer.load()
        return replace(resolve(source() if callable(source) else source, registry), name=offer.name)
    reading, cleaner = reading or Reading(), Cleaner()
    name, runs = _read(data, registry, reading, whole=True)
    checked = _checked(name, runs, cleaner)
    cleaned = [replace(run, sequences=store(run.sequences)) for run in checked]
    return assemble(name, cleaned, reading, cleaner.notes)


def stream(
    data: Any, registry: Registry, reading: Reading | None = None, residues: int = 1_000_000
) -> Iterator[Dataset]:
    """Every record of `data` in order, without labels, in batches of about so many residues."""
    if isinstance(data, Dataset) or _is_registered(data, registry):
        whole = resolve(data, registry)
        name, notes = whole.name, whole.notes
        yield from _batches(name, [(whole.ids, whole.sequences)], residues)
    else:
        cleaner = Cleaner()
        name, runs = _read(data, registry, reading or Reading(), whole=False)
        pairs = ((run.ids, run.sequences) for run in _checked(name, runs, cleaner))
        yield from _batches(name, pairs, residues)
        notes = cleaner.notes
    for note in notes:
        notify(f"{name}: {note}")


def _is_registered(data: Any, registry: Registry) -> bool:
    return isinstance(data, str) and registry.has("datasets", data)


def _read(
    data: Any, registry: Registry, reading: Reading, whole: bool
) -> tuple[str, Iterator[Records]]:
    if hasattr(data, "columns"):
        return objects.NAME, read_table(objects.frame_sheet(data, reading), reading, whole)
    if not isinstance(data, str | os.PathLike):
        return objects.NAME, objects.read_sequences(data)
    path = os.path.expanduser(data)  # noqa: PTH111
    if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (it takes any text)
        raise unknown("data set or file", path[:200], (o.name for o in registry.offers("datasets")))
    if path != STDIN and Path(path).is_dir():
        return stem(path), read_folder(Path(path), reading, whole)
    return stem(path), read_file(path, reading, whole)


def _checked(name: str, runs: Iterable[Records], cleaner: Cleaner) -> Iterator[Records]:
    """The records after the sequence rules."""
    ids, empty = IdCheck(), True
    for run in runs:
        run.sequences, empty = cleaner.clean(run.sequences, run.where), False
        ids.add(run)
        yield run
    if empty:
        raise InputError(f"{name} is empty")
    ids.check()


def _batches(
    name: str, runs: Iterable[tuple[Sequence[str], Sequence[str]]], residues: int
) -> Iterator[Dataset]:
    ids: list[str] = []
    sequences: list[str] = []
    size = 0
    for more_ids, more in runs:
        ends, start = [0, *accumulate(map(len, more))], 0
        while start < len(more):
            if ids and (size >= residues or len(ids) == BATCH_ROWS):
                yield Dataset(name, ids, sequences, [()] * len(ids))
                ids, sequences, size = [], [], 0
            full = bisect_left(ends, ends[start] + residues - size)
            stop = min(max(full, start + 1), start + BATCH_ROWS - len(ids), len(more))
            ids += more_ids[start:stop]
            sequences += more[start:stop]
            size, start = size + ends[stop] - ends[start], stop
    if ids:
        yield Dataset(name, ids, sequences, [()] * len(ids))
