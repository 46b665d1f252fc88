"""What a data set holds, and what in it could mislead a benchmark."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from aabench.cache import Cache
from aabench.errors import InputError, unknown
from aabench.plugin_files import PluginFiles
from aabench.reporting.findings import COLUMNS, finding_tables, tidy_findings
from aabench.reporting.formats import ROW_FORMATS, render_tables
from aabench.sequences.alphabet import AMBIGUOUS, RESIDUES
from aabench.sequences.dataset import TEST, TRAIN, Dataset
from aabench.sequences.families import IDENTITY, Aligner, Relatives
from aabench.sequences.loading import load
from aabench.sequences.reading.labels import some

ENOUGH_RESIDUES = 2_000  # here even W, at 1% of residues, is expected 20 times


@dataclass(eq=False, repr=False)
class Inspection:
    """Findings as numbers. Those about families are absent if the set was too large to align."""

    data: Dataset
    summary: dict[str, float]
    classes: dict[str, dict[str, int]]  # proteins and families
    splits: dict[str, dict[str, int]]  # proteins, and those with a copy or a relative in training
    residues: dict[str, int]
    duplicates: list[list[int]]  # the rows that share a sequence
    conflicts: list[list[int]]  # those among them whose labels differ
    families: np.ndarray | None
    notes: list[str]

    def render(self, format: str = "table") -> str:
        """As table, csv, json, markdown or latex."""
        if format in ROW_FORMATS:
            return ROW_FORMATS[format](COLUMNS, tidy_findings(self))
        return render_tables([table for table in finding_tables(self) if table.rows], format)

    def __repr__(self) -> str:
        return self.render()


def inspect(
    data: Any,
    *,
    aligner: Aligner | None = None,
    identity: float = IDENTITY,
    jobs: int | None = None,
    cache: bool = True,
    plugins: PluginFiles = (),
    **reading: Any,
) -> Inspection:
    """Count classes, lengths, duplicates, families and residues, and relatives across a split.

    Without an `aligner`, families are found only where exact alignment is quick. Other keywords
    are those of `aabench.load`.
    """
    if aligner not in (None, *get_args(Aligner)):
        raise unknown("aligner", str(aligner), get_args(Aligner))
    if not 0 <= identity <= 1:
        raise InputError(f"identity is a fraction from 0 to 1, not {identity}")
    data = load(data, plugins=plugins, **reading)
    if not len(data):
        raise InputError(f"{data.name} is empty")
    relatives = Relatives(data, Cache(cache), max(jobs or 0, 0))
    notes = [data.description, *(f"{note[0].upper()}{note[1:]}." for note in data.notes)]
    families = None
    if aligner or relatives.known:
        families = relatives.families(identity, aligner or "opal")
        threshold = f", identity {identity:g}" * (data.groups is None)
        notes.append(f"Families: {relatives.method(aligner or 'opal')}{threshold}.")
    else:
        notes.append(
            "Families are left out: the set is too large to align quickly. Use --aligner mmseqs2,"
            " or --aligner opal for exact alignment, or add a `group` column."
        )
    duplicates = _duplicates(data)
    conflicts = [
        rows
        for rows in duplicates
        if len({frozenset(data.labels[r]) for r in rows} - {frozenset()}) > 1
    ]
    residues = _residues(data)
    summary = _summary(data, duplicates, conflicts, families)
    classes, splits = _classes(data, families), _splits(data, families)
    notes += _cautions(classes, splits, residues)
    return Inspection(
        data,
        summary,
        classes,
        splits,
        residues,
        duplicates,
        conflicts,
        families,
        [*filter(None, notes)],
    )


def _duplicates(data: Dataset) -> list[list[int]]:
    rows = defaultdict(list)
    for row in np.flatnonzero(np.bincount(data.twins)[data.twins] > 1).tolist():
        rows[data.twins[row]].append(row)
    return list(rows.values())


def _residues(data: Dataset) -> dict[str, int]:
    counts = np.zeros(256, np.int64)
    for start in range(0, len(data), 500):  # bincount widens every byte to eight
        text = "".join(data.sequences[start : start + 500]).encode()
        counts += np.bincount(np.frombuffer(text, np.uint8), minlength=256)
    found = {letter: int(counts[ord(letter)]) for letter in RESIDUES + AMBIGUOUS}
    return {letter: count for letter, count in found.items() if count or letter in RESIDUES}


def _summary(
    data: Dataset,
    duplicates: list[list[int]],
    conflicts: list[list[int]],
    families: np.ndarray | None,
) -> dict[str, float]:
    lengths = np.array([len(sequence) for sequence in data.sequences])
    median = float(np.median(lengths))
    summary = {
        "proteins": len(data),
        "classes": len(data.classes),
        "unlabelled proteins": sum(not labels for labels in data.labels),
        "proteins with several labels": sum(len(labels) > 1 for labels in data.labels),
        "shortest length": int(lengths.min()),
        "median length": median if median % 1 else int(median),
        "longest length": int(lengths.max()),
        "distinct sequences": int(data.twins.max()) + 1,
        "duplicated sequences": len(duplicates),
        "sequences with conflicting labels": len(conflicts),
        "repeated ids": sum(count > 1 for count in Counter(data.ids).values()),
        "proteins with X, B, Z or J": sum(
            any(letter in sequence for letter in AMBIGUOUS) for sequence in data.sequences
        ),
    }
    if families is not None:
        sizes = np.bincount(families)
        summary["families"] = len(sizes)
        summary["largest family"] = int(sizes.max())
        summary["proteins with no relative"] = int((sizes == 1).sum())
    return summary


def _classes(data: Dataset, families: np.ndarray | None) -> dict[str, dict[str, int]]:
    members = defaultdict(list)
    for row, labels in enumerate(data.labels):
        for label in labels:
            members[label].append(row)
    return {
        label: {"proteins": len(members[label])}
        | ({} if families is None else {"families": len(set(families[members[label]].tolist()))})
        for label in data.classes
    }


def _splits(data: Dataset, families: np.ndarray | None) -> dict[str, dict[str, int]]:
    """The test rows are held out against all others, or else each fold is."""
    splits = np.array(data.splits or (), str)
    names = sorted(set(splits.tolist()), key=lambda name: (name == TEST, name != TRAIN, name))
    kinships = {"with a copy in training": data.twins, "with a relative in training": families}
    findings = {}
    for name in names:
        inside = splits == name
        findings[name] = {"proteins": int(inside.sum())}
        if name == TEST or (TEST not in names and name != TRAIN):
            for measure, kin in kinships.items():
                if kin is not None:
                    findings[name][measure] = int(np.isin(kin[inside], kin[~inside]).sum())
    return findings


def _cautions(
    classes: dict[str, dict[str, int]], splits: dict[str, dict[str, int]], residues: dict[str, int]
) -> list[str]:
    cautions = []
    if absent := [letter for letter, count in residues.items() if not count]:
        enough = sum(residues.values()) >= ENOUGH_RESIDUES
        verdict = "a sign of a corrupt file" if enough else "perhaps by chance, in so few residues"
        cautions.append(f"Residues that never occur: {', '.join(absent)} ({verdict}).")
    if lone := [name for name, counts in classes.items() if 1 in counts.values()]:
        cautions.append(
            f"Classes with one protein or one family, which can't be predicted: {some(lone, 10)}."
        )
    if related := sum(counts.get("with a relative in training", 0) for counts in splits.values()):
        cautions.append(
            f"Held-out proteins with a relative in training: {related:,}. The split may flatter"
            " an encoder; compare it with -p family."
        )
    return cautions
