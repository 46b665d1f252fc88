"""From a manifest to its data set: fetch the files, read them, and check the class counts."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from aabench import Dataset, InputError
from aabench.toolkit import clean, fetch, rule_notes


class File(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    sha256: str = ""
    label: str = ""  # of every record in it
    split: str = ""  # of every record in it


class Manifest(msgspec.Struct, forbid_unknown_fields=True):
    summary: str
    credit: str
    order: int
    layout: Literal["file-per-class", "blocks", "table"]
    proteins: int
    classes: dict[str, int]
    files: list[File]
    base_url: str = ""  # without one, the files are part of this package
    folder: str = ""
    protocols: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Record(NamedTuple):
    id: str
    sequence: str
    labels: tuple[str, ...]
    split: str = ""


def read_dataset(path: Path) -> Dataset:
    manifest = msgspec.toml.decode(path.read_bytes(), type=Manifest)

    def text_of(file: File) -> str:
        if not manifest.base_url:
            return (path.parent / file.path).read_text(encoding="utf-8")
        return fetch(manifest.base_url, f"{manifest.folder}/{file.path}", file.sha256).decode()

    with ThreadPoolExecutor(len(manifest.files)) as pool:
        texts = list(pool.map(text_of, manifest.files))
    records = [r for file, text in zip(manifest.files, texts) for r in _read(manifest, file, text)]
    counts = dict(Counter(label for record in records for label in record.labels))
    if (len(records), counts) != (manifest.proteins, manifest.classes):
        raise InputError(
            f"{path.stem} should hold {manifest.proteins} proteins in {manifest.classes},"
            f" but has {len(records)} in {counts}"
        )
    ids, written, labels, splits = map(list, zip(*records))
    sequences = [clean(text, f"{path.stem}: record {name}") for name, text in zip(ids, written)]
    return Dataset(
        path.stem,
        ids,
        sequences,
        labels,
        splits if any(splits) else None,
        class_order=tuple(manifest.classes),
        protocols=manifest.protocols,
        description=f"{manifest.summary}. {manifest.credit}.",
        notes=rule_notes(written),
    )


def _read(manifest: Manifest, file: File, text: str) -> list[Record]:
    if manifest.layout == "file-per-class":
        return [Record(name, sequence, (file.label,)) for name, sequence in _fasta(text)]
    if manifest.layout == "table":
        return [
            Record(
                row["accession"],
                row["sequence"],
                tuple(row["label"].split("|")),
                file.split or row.get("partition", ""),
            )
            for row in csv.DictReader(StringIO(text))
        ]
    # A protein stands once for each of its locations, in consecutive blocks.
    locations = [label for label, count in manifest.classes.items() for _ in range(count)]
    merged: dict[tuple[str, str], tuple[str, ...]] = {}
    for protein, label in zip(_fasta(text), locations):
        merged[protein] = (*merged.get(protein, ()), label)
    return [Record(*protein, labels) for protein, labels in merged.items()]


def _fasta(text: str) -> Iterator[tuple[str, str]]:
    """(Accession, sequence). The files are fixed by their hashes, so their headers are known."""
    for header, sequence in re.findall(r"^>(\S+).*\n([^>]*)", text, re.MULTILINE):
        fields = header.split("|")
        yield fields[3 if fields[0] == "gi" else min(1, len(fields) - 1)], "".join(sequence.split())
