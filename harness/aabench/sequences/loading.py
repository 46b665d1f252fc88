"""From a name, a path or a table to a `Dataset`."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from aabench.errors import InputError, unknown
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.sequences.alphabet import clean
from aabench.sequences.dataset import Dataset
from aabench.sequences.reading.options import Reading


def load(data: Any, *, plugins: PluginFiles = (), **reading: Any) -> Dataset:
    """The data set for a registered name or a path."""
    return resolve(data, Registry(plugins), Reading(**reading))


def resolve(data: Any, registry: Registry, reading: Reading | None = None) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, str) and registry.has("datasets", data):
        offer = registry.find("datasets", data)
        source = offer.load()
        return replace(resolve(source() if callable(source) else source, registry), name=offer.name)
    if not Path(data).exists():
        raise unknown("data set or file", str(data), (o.name for o in registry.offers("datasets")))
    return read_table(Path(data))


def stream(
    data: Any, registry: Registry, reading: Reading | None = None, residues: int = 1_000_000
) -> Iterator[Dataset]:
    """Every record of `data` in order, in batches of about so many residues."""
    if isinstance(data, list):
        data = {str(row + 1): text for row, text in enumerate(data)}
    if isinstance(data, dict):
        data = Dataset("data", list(data), list(map(clean, data.values())), [()] * len(data))
    whole = resolve(data, registry, reading)
    step = max(1, residues * len(whole) // sum(map(len, whole.sequences)))
    for start in range(0, len(whole), step):
        yield whole.take(range(start, min(start + step, len(whole))))


def read_table(path: Path) -> Dataset:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t" if "\t" in "".join(lines[:1]) else ","))
    if not rows or not {"id", "labels", "sequence"} <= set(rows[0]):
        raise InputError(f"{path} needs the columns id, labels and sequence")
    return Dataset(
        path.stem,
        [row["id"] for row in rows],
        [clean(row["sequence"], f"{path}: record {row['id']}") for row in rows],
        [tuple(filter(None, row["labels"].split(";"))) for row in rows],
        splits=[row["split"] for row in rows] if "split" in rows[0] else None,
        groups=[row["group"] for row in rows] if "group" in rows[0] else None,
    )
