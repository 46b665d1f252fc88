"""Which column of a table holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from aabench.errors import InputError, unknown
from aabench.sequences.reading.options import NONE, Reading
from aabench.sequences.reading.records import Cell, Records
from aabench.sequences.reading.splits import is_split
from aabench.sequences.reading.tables import Numbered, Row

# In lower case, without spaces or punctuation. The first names come before the others.
_NAMES = {
    "sequence": "sequence sequences seq seqs proteinsequence proteinseq aminoacidsequence"
    " aasequence aaseq peptidesequence aminoacids",
    "id": "id ids accession entry acc identifier proteinid sequenceid seqid uniprotid uniprot"
    " uniprotaccession accessionnumber sid name entryname proteinname header protein",
    "label": "label labels class classes classlabel target targets category y location locations"
    " localization localisation subcellularlocation subcellularlocalization"
    " subcellularlocalisation subcellularlocationcc",
    "group": "group groups",
    "split": "split splits set subset partition fold cvfold",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
UNNAMED = ("", "Unnamed: 0")
_PERHAPS_SEQUENCE = ("peptide", "peptides", "protein", "proteins", "aa", "epitope", "fasta")
_RESIDUES = re.compile(r"[A-Z-]+\*?")
_TRUTH = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False, "": False}


@dataclass
class Layout:
    header: Row
    columns: dict[str, int] = field(default_factory=dict)  # by role
    indicators: list[int] = field(default_factory=list)  # a 0/1 column for each label
    has_header: bool = True

    def records(self, source: str, run: Sequence[Numbered]) -> Records:
        """Ids are empty if no column holds them."""
        numbers, rows = [number for number, _ in run], [row for _, row in run]
        ids, sequences, labels, splits, groups = (
            self._pick(role, rows) for role in ("id", "sequence", "label", "split", "group")
        )
        ids = list(map(str.strip, ids or ()))
        return Records(source, "row", numbers, ids, sequences or [], labels, splits, groups)

    def _pick(self, role: str, rows: Sequence[Any]) -> list[Any] | None:
        if role == "label" and self.indicators:
            return [self._indicated(row) for row in rows]
        column = self.columns.get(role)
        return None if column is None else [row[column] for row in rows]

    def _indicated(self, row: Row) -> Cell:
        for column in self.indicators:
            if row[column].strip().lower() not in _TRUTH:
                raise InputError(
                    f"column {self.header[column]!r} holds {row[column]!r}, not 0 or 1"
                )
        return tuple(self.header[i] for i in self.indicators if _TRUTH[row[i].strip().lower()])


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:200].casefold())


def header_score(row: Row, reading: Reading, needed: str) -> int:
    """How many roles a row names, if they include the needed one or are several."""
    keys = set(map(_key, row))
    named = [
        role
        for role, names in NAMES.items()
        if keys.intersection([*names, _key(reading.column(role) or names[0])])
    ]
    return len(named) if needed in named or len(named) > 1 else 0


def find_layout(name: str, sample: list[Row], reading: Reading, roles: Sequence[str]) -> Layout:
    """The columns for `roles`, by the options or else by their usual names."""
    header, *rows = sample
    layout = Layout(header)
    for role in roles:
        if wanted := reading.column(role):
            _take_named(name, layout, role, wanted, reading)
    for role in roles:
        if not reading.column(role):
            _take_usual(name, layout, role, rows)
    unnamed_first = header[0].strip() in UNNAMED and 0 not in layout.columns.values()
    if unnamed_first and not reading.column("id"):
        layout.columns.setdefault("id", 0)  # row names, as pandas and R write them
    return layout


def _take_named(name: str, layout: Layout, role: str, wanted: str, reading: Reading) -> None:
    def matches(text: str) -> list[int]:
        exact = [i for i, cell in enumerate(layout.header) if cell.strip() == text.strip()]
        return exact or [
            i for i, cell in enumerate(layout.header) if _key(cell) == _key(text) != ""
        ]

    if found := matches(wanted):
        layout.columns[role] = _only(name, layout, role, found)
    elif role == "label" and all(parts := [matches(part) for part in wanted.split(",")]):
        layout.indicators = [_only(name, layout, role, found) for found in parts]
    elif wanted.lower() != NONE and (reading.labels is None or role in ("sequence", "label")):
        raise unknown(f"column of {name}", wanted, filter(None, layout.header[:50]))


def _take_usual(name: str, layout: Layout, role: str, rows: list[Row]) -> None:
    free = {i: _key(cell) for i, cell in enumerate(layout.header)}
    free = {i: key for i, key in free.items() if i not in layout.columns.values()}
    found = [i for i, key in free.items() if key in NAMES[role]]
    if role == "sequence" and not found:
        perhaps = [i for i, key in free.items() if key in _PERHAPS_SEQUENCE or "sequence" in key]
        found = [i for i in perhaps if _mostly_residues([row[i] for row in rows])]
    if role == "split":  # `fold` and `set` have other meanings too
        found = [i for i in found if "split" in free[i] or any(is_split(row[i]) for row in rows)]
    if role == "id" and found:
        best = min((free[i] for i in found), key=NAMES[role].index)
        found = [i for i in found if free[i] == best][:1]
    found = [i for i in found if free[i] in NAMES[role][:2]] or found
    if found:
        layout.columns[role] = _only(name, layout, role, found)


def _only(name: str, layout: Layout, role: str, found: list[int]) -> int:
    if len(found) > 1:
        names = " and ".join(repr(layout.header[i]) for i in found)
        raise InputError(
            f"{name} has several columns that could hold the {role}s: {names}."
            f" Pick one with --{role}-column, or rename the others."
        )
    return found[0]


def _mostly_residues(cells: list[str]) -> bool:
    return 2 * sum(bool(_RESIDUES.fullmatch(cell.strip().upper())) for cell in cells) > len(cells)


def headerless_layout(sample: list[Row]) -> Layout | None:
    """Up to three columns: the sequences in capitals, ids, and labels."""
    columns = [[cell.strip() for cell in column] for column in zip(*sample)]
    used = [i for i, column in enumerate(columns) if any(column)]
    if len(used) > 3:
        return None
    sequence = max(used, key=lambda i: sum(len(c) for c in columns[i] if _RESIDUES.fullmatch(c)))
    first, *others = columns[sequence]
    shortest = min(map(len, others), default=10)
    # A first cell much shorter than the others is more likely a name that is not known here.
    if not (_RESIDUES.fullmatch(first) and _mostly_residues(columns[sequence])) or (
        len(first) < min(12, shortest // 2)
    ):
        return None
    used.remove(sequence)
    # Ids come before the sequences, or else show by never repeating.
    has_ids = used and (used[0] < sequence or 2 < len(set(columns[used[0]])) == len(sample))
    roles = ["id", "label"] if has_ids else ["label"]
    if len(used) > len(roles):
        return None
    return Layout(sample[0], {"sequence": sequence, **dict(zip(roles, used))}, has_header=False)
